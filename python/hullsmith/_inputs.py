"""What callers pass, in the forms that the native module takes."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import points, polygons
from ._mesh import Mesh


class HasMesh(Protocol):
    """Anything with vertices and faces, such as a trimesh."""

    @property
    def vertices(self) -> Any: ...
    @property
    def faces(self) -> Any: ...


PathLike: TypeAlias = str | os.PathLike[str]
MeshLike: TypeAlias = PathLike | tuple[ArrayLike, ArrayLike | Sequence[Sequence[int]]] | HasMesh
Length: TypeAlias = float | str
"""A number in the mesh's units, or a text such as "2%" of its diagonal or "0.1mm"."""
Point: TypeAlias = Sequence[float] | NDArray[Any]
Engine: TypeAlias = Literal["physx", "unity", "jolt", "mujoco", "unreal", "godot", "box3d"]
Unit: TypeAlias = Literal["mm", "cm", "m", "in"]
Method: TypeAlias = Literal["solid", "surface"]


class CommonSettings(TypedDict, total=False):
    """What every job takes besides the library's settings."""

    outside_files: bool
    """Lets a model name buffers and images outside its own folder."""
    threads: int | None
    """By default one for each core."""
    progress: Callable[[float], object] | None
    """Is called about twenty times a second with the share that is done. An exception from it cancels the job."""


class ExportSettings(TypedDict, total=False):
    """The settings for files."""

    density: float
    """Kilograms per cubic metre. By default 1,000."""
    mass: float | None
    """The kilograms of the whole, in place of the density."""
    units: Unit | None
    """The mesh's. MJCF, URDF, USD and GLB are converted from them to metres."""
    up: Literal["x", "y", "z"] | Point | None
    """The mesh's upward direction, which is turned to the format's own."""
    visual: bool
    """Adds the mesh itself, to look at."""
    package: str | None
    """In URDF, names the meshes by package://."""
    physics: bool
    """In GLB, makes rigid bodies that Godot reads."""
    static_body: bool
    """In GLB and USD, makes bodies that never move."""
    engine: Engine | None
    name: str | None
    file_per_hull: bool
    free_joint: bool


def known(settings: Mapping[str, object], names: frozenset[str]) -> dict[str, object]:
    if unknown := sorted(settings.keys() - names):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}; the settings are {', '.join(sorted(names))}")
    return dict(settings)


def path_of(value: object) -> Path | None:
    return Path(os.fsdecode(value)) if isinstance(value, str | bytes | os.PathLike) else None


def arrays(mesh: Any) -> tuple[Any, Any]:
    if hasattr(mesh, "vertices") and hasattr(mesh, "faces"):
        return mesh.vertices, mesh.faces
    if isinstance(mesh, tuple | list) and len(mesh) == 2:
        return mesh[0], mesh[1]
    raise TypeError(f"expected a path, a (vertices, faces) pair or an object with both, not {type(mesh).__name__}")


def native(mesh: MeshLike, settings: dict[str, object]) -> _native.Mesh:
    if path := path_of(mesh):
        return _native.Mesh.load(path, settings)
    vertices, faces = arrays(mesh)
    vertices, (corners, sizes) = points(vertices, "vertices"), polygons(faces)
    triangles = corners if (sizes == 3).all() else corners[_native.triangulate(vertices, corners, sizes)]
    bare = _native.Mesh(vertices, triangles.reshape(-1, 3))
    return bare.with_attributes(mesh._attributes) if isinstance(mesh, Mesh) else bare
