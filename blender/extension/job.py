"""Work that can run on a thread of its own, with progress and cancelling. Nothing here touches Blender's data."""

import threading
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Progress = Callable[[float], None]


@dataclass
class Task:
    """The work for one object."""

    name: str
    compute: Callable[[Progress], Any]
    """Calls Hullsmith, on any thread."""
    apply: Callable[[Any, Any], str]
    """Takes the object and the result, on Blender's thread. It changes the scene and says what it made."""
    result: Any = None
    warnings: list[str] = field(default_factory=list)


class _Cancelled(Exception):
    pass


class Job:
    def __init__(self, label: str, tasks: list[Task]) -> None:
        self.label, self.tasks = label, tasks
        self.name, self.progress = tasks[0].name, 0.0
        self.failure: str | None = None
        self.is_cancelled = False
        self._thread = threading.Thread(target=self.run, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def is_running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        self.is_cancelled = True

    def run(self) -> None:
        for done, task in enumerate(self.tasks):
            self.name = task.name
            try:
                with warnings.catch_warnings(record=True) as caught:
                    warnings.simplefilter("always", UserWarning)
                    task.result = task.compute(self._listener(done))
            except _Cancelled:
                return
            except Exception as error:
                # On its own thread, an exception would reach only the console.
                self.failure = f"{task.name}: {error}"
                return
            task.warnings = [str(warning.message) for warning in caught]

    def _listener(self, done: int) -> Progress:
        def listen(share: float) -> None:
            if self.is_cancelled:
                raise _Cancelled
            self.progress = (done + share) / len(self.tasks)

        return listen
