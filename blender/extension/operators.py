"""The operators. From a button they work in the background, and from a script they return when they are done.

The scene changes only once every object's work has succeeded, so a run is one step of undo, or none.
"""

from typing import Any

import bpy

from . import colliders, pieces
from .job import Job, Task

SECONDS_BETWEEN_REDRAWS = 0.1

_running: Job | None = None


def running() -> Job | None:
    return _running


def forget_job() -> None:
    global _running
    _running = None


def sources(context: Any) -> list[Any]:
    return [each for each in context.selected_objects if each.type == "MESH" and not colliders.is_collider(each)]


def _redraw(context: Any) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


class _OnSelection(bpy.types.Operator):
    bl_options = {"UNDO"}

    def task(self, context: Any, source: Any) -> Task:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        if _running:
            cls.poll_message_set("Hullsmith is still working")
        elif context.mode != "OBJECT" or not sources(context):
            cls.poll_message_set("Select a mesh in Object Mode")
        else:
            return True
        return False

    def execute(self, context: Any) -> set[str]:
        if not self._prepare(context):
            return {"CANCELLED"}
        self._job.run()
        return self._apply(context)

    def invoke(self, context: Any, event: Any) -> set[str]:
        global _running
        if not self._prepare(context):
            return {"CANCELLED"}
        _running = self._job
        self._job.start()
        self._timer = context.window_manager.event_timer_add(SECONDS_BETWEEN_REDRAWS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if self._job.is_cancelled or (event.type, event.value) == ("ESC", "PRESS"):
            self.cancel(context)
            self.report({"INFO"}, "Cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"PASS_THROUGH"}
        _redraw(context)
        # Other modes have undo steps of their own, and a move in progress holds objects that may be replaced.
        if self._job.is_running() or context.mode != "OBJECT" or _is_transforming(context):
            return {"PASS_THROUGH"}
        self._stop_watching(context)
        return self._apply(context)

    def cancel(self, context: Any) -> None:
        """Blender also calls this when it closes the window or opens another file."""
        self._job.cancel()
        self._stop_watching(context)

    def _stop_watching(self, context: Any) -> None:
        forget_job()
        context.window_manager.event_timer_remove(self._timer)
        _redraw(context)

    def _prepare(self, context: Any) -> bool:
        tasks, self._identities = [], []
        for source in sources(context):
            try:
                tasks.append(self.task(context, source))
            except ValueError as error:
                self.report({"ERROR"}, f"{source.name}: {error}")
                return False
            # This number outlasts renaming and undo, which a reference to the object does not.
            self._identities.append(source.session_uid)
        self._job = Job(self.bl_label, tasks)
        return True

    def _apply(self, context: Any) -> set[str]:
        if self._job.failure:
            self.report({"ERROR"}, self._job.failure)
            return {"CANCELLED"}
        objects = {each.session_uid: each for each in bpy.data.objects}
        made, warnings = [], []
        for task, identity in zip(self._job.tasks, self._identities, strict=True):
            if identity in objects:
                made.append(f"{task.name}: {task.apply(objects[identity], task.result)}")
            else:
                task.warnings.append("it was deleted during the work")
            warnings += [f"{task.name}: {warning}" for warning in task.warnings]
        # The status bar shows only the last report.
        for level, lines in (("INFO", made), ("WARNING", warnings)):
            for line in lines:
                self.report({level}, line)
        return {"FINISHED"} if made else {"CANCELLED"}


def _is_transforming(context: Any) -> bool:
    return any(each.bl_idname.startswith("TRANSFORM_OT") for each in context.window.modal_operators)


class MakeColliders(_OnSelection):
    bl_idname = "hullsmith.make_colliders"
    bl_label = "Make Colliders"
    bl_description = "Cover each selected mesh with convex hulls, in place of any that Hullsmith gave it before"

    def task(self, context: Any, source: Any) -> Task:
        return colliders.task(context, source)


class Fracture(_OnSelection):
    bl_idname = "hullsmith.fracture"
    bl_label = "Fracture"
    bl_description = "Break each selected mesh into pieces, and hide it"

    def task(self, context: Any, source: Any) -> Task:
        return pieces.task(context, source)


class Cancel(bpy.types.Operator):
    bl_idname = "hullsmith.cancel"
    bl_label = "Cancel"
    bl_description = "Stop the work, and leave the scene as it is (Esc)"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _running is not None

    def execute(self, context: Any) -> set[str]:
        if _running:
            _running.cancel()
        return {"FINISHED"}
