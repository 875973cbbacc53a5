"""A mesh from arrays, with polygons of any size, and normals, UVs, colours and materials."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import points, polygons, table, whole_numbers


class Mesh:
    """A mesh with the attributes that its pieces should keep. It can be passed wherever a mesh can.

    `faces` is a table, or a list of polygons of any sizes. With `sizes`, it is one flat list of all their corners.

    `normals`, `uv` and `colors` have a row for each vertex, or with `per_corner` one for each corner of each
    face in turn. `uv` counts v from the top of an image, and may be a list of several sets. `colors` are red, green
    and blue in linear light, and perhaps opacity. `materials` has an index into `material_names` for each face.
    """

    vertices: NDArray[np.float64]
    """With `per_corner`, a vertex is repeated for each of the values that its corners have."""
    faces: NDArray[np.uint32]
    """The triangles."""

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike | Sequence[Sequence[int]],
        *,
        sizes: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        uv: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        per_corner: bool = False,
        materials: ArrayLike | None = None,
        material_names: Sequence[str] | None = None,
    ) -> None:
        self.vertices = points(vertices, "vertices")
        corners, counts = polygons(faces, sizes)
        triangles = _native.triangulate(self.vertices, corners, counts)

        owners = (len(corners), "corner") if per_corner else (len(self.vertices), "vertex")
        sets = [] if uv is None else list(np.asarray(uv)) if _is_several(uv) else [uv]
        tables = {f"uv {index}": _rows(own, "uv", (2,), *owners) for index, own in enumerate(sets)}
        if normals is not None:
            tables["normals"] = _rows(normals, "normals", (3,), *owners)
        if colors is not None:
            given = _rows(colors, "colors", (3, 4), *owners)
            tables["colors"] = np.pad(given, [(0, 0), (0, 4 - given.shape[1])], constant_values=1)

        if per_corner:
            keys = np.column_stack([corners, *(own.view(np.uint32) for own in tables.values())])
            _, firsts, merged = np.unique(keys, axis=0, return_index=True, return_inverse=True)
            tables = {name: own[firsts] for name, own in tables.items()}
            self.vertices, corners = self.vertices[corners[firsts]], merged.ravel().astype(np.uint32)
        self.faces = corners[triangles]

        sources = np.repeat(np.arange(len(counts)), counts)[triangles[:, 0]]
        self._attributes: dict[str, object] = {
            "normals": tables.pop("normals", None),
            "colors": tables.pop("colors", None),
            "uv_sets": list(tables.values()),
            "materials": _materials(materials, material_names, len(counts), sources),
        }

    def __repr__(self) -> str:
        return f"<Mesh: {len(self.vertices)} vertices, {len(self.faces)} triangles>"


def _is_several(uv: Any) -> bool:
    try:
        return np.ndim(uv) == 3
    except ValueError as error:
        raise ValueError(f"uv: {error}") from None


def _rows(values: Any, name: str, widths: tuple[int, ...], count: int, owner: str) -> NDArray[np.float32]:
    with np.errstate(over="ignore"):
        rows = np.array(table(values, name, *widths), np.float32, order="C")
    if len(rows) != count:
        raise ValueError(f"{name} needs {count} rows, one for each {owner}, but has {len(rows)}")
    if len(wrong := np.argwhere(~np.isfinite(rows))):
        raise ValueError(f"{name}: the row of {owner} {wrong[0, 0]} is not finite")
    return rows


def _materials(
    materials: Any, names: Sequence[str] | None, faces: int, sources: NDArray[Any]
) -> tuple[list[str], NDArray[np.uint32]] | None:
    """The names, and the slot of each triangle, which is that of the face in `sources`."""
    if materials is None and names is None:
        return None
    if materials is None or names is None:
        raise TypeError("materials and material_names must be given together")
    if isinstance(names, str) or not all(isinstance(name, str) for name in names):
        raise TypeError("material_names must be a list of texts")
    slots = whole_numbers(materials, "materials")
    if len(slots) != faces:
        raise ValueError(f"materials needs {faces} entries, one for each face, but has {len(slots)}")
    if len(wrong := np.flatnonzero(slots >= len(names))):
        raise ValueError(f"materials: face {wrong[0]} has {slots[wrong[0]]}, but there are only {len(names)} names")
    return list(names), slots[sources]
