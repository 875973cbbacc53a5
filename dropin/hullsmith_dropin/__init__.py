"""Makes `import coacd` and `import vhacdx` give modules that call Hullsmith.

`hullsmith_dropin.pth` calls `activate` whenever Python starts, so this file imports next to nothing. The real
packages' files are left alone, so they can be installed before or after this one, and work again once it is gone.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in ("coacd", "vhacdx") or os.environ.get("HULLSMITH_DROPIN") == "0":
            return None
        from importlib.machinery import PathFinder

        return PathFinder.find_spec(name, __path__)


_FINDER = _Finder()


def activate() -> None:
    """Puts this package's `coacd` and `vhacdx` ahead of any others that have not yet been imported."""
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
