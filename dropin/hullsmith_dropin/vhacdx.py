"""Hullsmith, behind the interface of vhacdx 0.1. This is not V-HACD: uninstall hullsmith-dropin to get that back."""

from __future__ import annotations

import math

import hullsmith
import numpy as np
from numpy.typing import ArrayLike, NDArray

from hullsmith_dropin._shared import announce, longest_side, require_one_of

__version__ = "0.1.1+hullsmith"


def _tolerance(side: float, voxels: int, volume_percent: float) -> float:
    """A distance for V-HACD's two limits on the fit: the coarser of its voxels and its error in volume."""
    voxels_along = max(32, int(1.5 * math.pow(voxels, 0.33)))
    voxel_diagonal = math.sqrt(3) * side / voxels_along
    # A layer of this depth adds that share to the volume of a cube or a ball.
    layer = volume_percent / 100 * side / 6
    return max(voxel_diagonal, layer)


def compute_vhacd(
    points: ArrayLike,
    faces: ArrayLike,
    maxConvexHulls: int = 64,
    resolution: int = 400_000,
    minimumVolumePercentErrorAllowed: float = 1.0,
    maxRecursionDepth: int = 10,
    shrinkWrap: bool = True,
    fillMode: str = "flood",
    maxNumVerticesPerCH: int = 64,
    asyncACD: bool = True,
    minEdgeLength: int = 2,
    findBestPlane: bool = False,
) -> list[tuple[NDArray[np.float64], NDArray[np.uint32]]]:
    """The hulls, each as (vertices, triangles). `faces` has four numbers for each triangle: 3, and its corners.

    `shrinkWrap`, `minEdgeLength` and `findBestPlane` only tune V-HACD's work on its voxels, and have no effect.
    """
    require_one_of("fillMode", fillMode, ("flood", "raycast", "surface"))
    for name, value in (("resolution", resolution), ("maxRecursionDepth", maxRecursionDepth)):
        if value < 0:
            raise ValueError(f"{name}: must not be negative, but is {value}")
    counted = np.ravel(faces)
    if len(counted) % 4 or (counted[::4] != 3).any():
        raise ValueError("faces: each triangle must be four numbers, of which the first is 3")
    announce("V-HACD")
    mesh = hullsmith.Mesh(points, counted.reshape(-1, 4)[:, 1:])
    hulls = hullsmith.decompose(
        mesh,
        tolerance=_tolerance(longest_side(mesh), resolution, minimumVolumePercentErrorAllowed),
        # V-HACD halves its parts once more than the depth says.
        max_hulls=min(maxConvexHulls, 2 << min(maxRecursionDepth, 32)),
        max_vertices=maxNumVerticesPerCH,
        method="surface" if fillMode == "surface" else "solid",
        keep_cavities=fillMode == "raycast",
        # Simulators add up the hulls' masses, so these must not overlap.
        disjoint=True,
        threads=None if asyncACD else 1,
    )
    return [(vertices, triangles.astype(np.uint32)) for vertices, triangles in hulls]
