"""What the two modules have in common."""

from __future__ import annotations

import sys
from functools import cache
from typing import Any

import hullsmith
import numpy as np


@cache
def announce(replaced: str) -> None:
    """Says once in each process whose hulls these are."""
    way_back = "To go back, set HULLSMITH_DROPIN=0 or uninstall hullsmith-dropin."
    print(f"Hullsmith {hullsmith.__version__} is standing in for {replaced}. {way_back}", file=sys.stderr)


def longest_side(mesh: hullsmith.Mesh) -> float:
    """The longest side of the bounding box, by which both libraries scale their lengths."""
    if not len(mesh.faces):
        raise ValueError("the mesh has no triangles")
    return float(np.ptp(mesh.vertices[mesh.faces.ravel()], axis=0).max())


def require_one_of(name: str, value: Any, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name}: {value!r} is not one of {', '.join(choices)}")
