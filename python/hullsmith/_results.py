"""What the functions return."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._inputs import ExportSettings, PathLike, Point, known

if TYPE_CHECKING:
    from typing_extensions import Unpack

Hull: TypeAlias = tuple[NDArray[np.float64], NDArray[np.int64]]
T = TypeVar("T")


class _Result(Sequence[T]):
    _items: list[T]
    _source: str | None
    _engine: object
    _units: object

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        return self._items[index]

    def _output(self, path: PathLike, settings: ExportSettings) -> tuple[Path, dict[str, object]]:
        name = Path(self._source).stem if self._source else None
        defaults = {"name": name, "input": self._source, "engine": self._engine, "units": self._units}
        return Path(path), defaults | known(settings, ExportSettings.__optional_keys__)


@dataclass(frozen=True, eq=False)
class Primitive:
    """A box, a sphere, a capsule or a cylinder. A capsule or a cylinder runs along its own z axis."""

    kind: Literal["box", "sphere", "capsule", "cylinder"]
    center: NDArray[np.float64]
    rotation: NDArray[np.float64]
    """The 3 x 3 matrix whose columns are its own axes."""
    half_extents: NDArray[np.float64]
    """How far it reaches from its centre along those. For a box these are the half sides."""
    radius: float
    """Zero for a box."""
    half_length: float
    """Along its own z axis, without a capsule's round ends."""


class Decomposition(_Result[Hull]):
    """Convex hulls, largest first, each as a (vertices, faces) pair. Lengths are in the mesh's units."""

    primitives: list[Primitive | None]
    """For each hull, the primitive that the part really is, if it is one. The hull is then a polyhedron around it."""
    error: float
    """An upper bound on how far any part reaches from the mesh."""
    reach: float | None
    """If given, the error counts only what stands in the way of a ball of this radius."""
    tolerance: float
    within_tolerance: bool
    """Only `max_hulls` can make this false, or a margin of over five tolerances."""
    volume: float
    """The solid's own, so that overlapping hulls do not count twice."""
    center: NDArray[np.float64]
    """The centre of mass."""
    inertia: NDArray[np.float64]
    """The 3 x 3 tensor about that centre, at a density of one."""

    def __init__(
        self, native: _native.Decomposition | str, source: str | None, engine: object, units: object = None
    ) -> None:
        self._native = _native.Decomposition(native) if isinstance(native, str) else native
        fields = self._native.fields()
        self._items = fields.pop("hulls")
        self.primitives = [own and Primitive(**own) for own in fields.pop("primitives")]
        self._source, self._engine, self._units = source, engine, units
        vars(self).update(fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return Decomposition, (self._native.stored(), self._source, self._engine, self._units)

    def __repr__(self) -> str:
        return f"<Decomposition: {len(self)} hulls, error {self.error:.4g}>"

    def save(self, path: PathLike, **settings: Unpack[ExportSettings]) -> None:
        """Writes .obj, .stl, .json, .glb, .xml (MJCF), .urdf or .usda, or a preview as .png or .html."""
        self._native.save(*self._output(path, settings))


@dataclass(frozen=True, eq=False, repr=False)
class Piece:
    """One piece of a mesh, in that mesh's frame. It can be passed wherever a mesh can."""

    vertices: NDArray[np.float64]
    faces: NDArray[np.int64]
    normals: NDArray[np.float32] | None
    uv: NDArray[np.float32] | None
    """With v counted from the top of an image, as in glTF."""
    materials: NDArray[np.int64]
    """For each face, an index into `material_names`. It is empty if there are none."""
    material_names: list[str]
    hulls: list[Hull]
    volume: float
    center: NDArray[np.float64]
    inertia: NDArray[np.float64]
    overlaps: bool = False
    """Whether its hulls could not be kept out of another piece's."""
    uv_sets: tuple[NDArray[np.float32], ...] = ()
    """Every set of texture coordinates. The first is `uv`."""
    colors: NDArray[np.float32] | None = None
    """For each vertex, red, green and blue in linear light, and opacity."""

    def __repr__(self) -> str:
        return f"<Piece: {len(self.faces)} faces, {len(self.hulls)} hulls, volume {self.volume:.4g}>"


class Pieces(_Result[Piece]):
    """The pieces of a slice or a fracture, largest first."""

    def __init__(
        self,
        native: _native.Pieces | str,
        source: str | None,
        engine: object,
        units: object = None,
        cap_material: str | None = None,
    ) -> None:
        self._cap_material = cap_material
        self._native = _native.Pieces(native) if isinstance(native, str) else native
        self._items = [Piece(**fields) for fields in self._native.fields()]
        self._source, self._engine, self._units = source, engine, units

    def __reduce__(self) -> tuple[Any, ...]:
        return Pieces, (self._native.stored(), self._source, self._engine, self._units, self._cap_material)

    def __repr__(self) -> str:
        return f"<Pieces: {len(self)}>"

    def save(
        self,
        path: PathLike,
        *,
        cap_color: Point | None = None,
        cap_image: PathLike | None = None,
        **settings: Unpack[ExportSettings],
    ) -> None:
        """Writes the pieces as .obj, .glb or .json, or a preview as .png or .html.

        An OBJ or a GLB keeps the materials of the file that the pieces came from, if that is still there.
        The caps get `cap_color` (red, green and blue from 0 to 1) or `cap_image` (a PNG or JPEG file).
        """
        output, options = self._output(path, settings)
        options |= {"cap_color": cap_color, "cap_image": cap_image, "cap_material": self._cap_material}
        self._native.save(output, options)

    def save_colliders(self, path: PathLike, **settings: Unpack[ExportSettings]) -> None:
        """Writes the pieces' hulls as .obj, .stl, .glb, .xml (MJCF) or .usda."""
        self._native.save_colliders(*self._output(path, settings))


@dataclass(frozen=True)
class Measurement:
    """How well hulls stand for a mesh. Lengths are in the mesh's units."""

    hulls: int
    vertices: int
    max_vertices: int
    error: float
    """The larger of `excess` and `missing`."""
    excess: float
    """How far the hulls reach from the mesh."""
    missing: float
    """How far the mesh reaches from the hulls."""
    iou: float
    """The volume in both over the volume in either."""
    diagonal: float
    reach: float | None = None
    """If given, `excess` counts only what stands in the way of a ball of this radius."""
    concavity: float = math.nan
    """That of the worst part, as CoACD's paper defines it, with the mesh's longest side counted as 2."""
