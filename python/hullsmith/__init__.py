"""Turns any triangle mesh into a few convex hulls for a physics engine, with a measured error.

    parts = hullsmith.decompose("mug.obj", tolerance="2%")
    for vertices, faces in parts:
        ...
    parts.save("mug.xml", density=2400)

A mesh is a path, a (vertices, faces) pair, a `Mesh`, or anything with `.vertices` and `.faces`. Bad input
raises ValueError or TypeError. Other threads run while hullsmith works, and Ctrl-C stops it.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _inputs, _native
from ._inputs import ExportSettings, HasMesh, Length, MeshLike, Method, PathLike
from ._mesh import Mesh
from ._reports import LevelReport, RagdollReport, RobotReport
from ._results import Decomposition, Hull, Measurement, Piece, Pieces, Primitive
from ._scenes import Rule, scene, skeleton
from ._settings import FractureSettings, Settings, SliceSettings

if TYPE_CHECKING:
    from typing_extensions import Unpack

__version__ = version("hullsmith")
__all__ = [
    "Decomposition",
    "ExportSettings",
    "FileError",
    "FractureSettings",
    "LevelReport",
    "Measurement",
    "Mesh",
    "Piece",
    "Pieces",
    "Primitive",
    "RagdollReport",
    "RobotReport",
    "Rule",
    "Settings",
    "SliceSettings",
    "decompose",
    "extrude",
    "fracture",
    "measure",
    "robot",
    "scene",
    "skeleton",
    "slice",
]

# Pickles name a class by its module, and only this one's name is sure to last.
for _result in (Decomposition, Measurement, Mesh, Piece, Pieces, Primitive):
    _result.__module__ = __name__


class FileError(OSError, ValueError):
    """A file could not be read or written."""


def _checked(mesh: MeshLike, settings: Settings, names: frozenset[str]) -> dict[str, object]:
    options = _inputs.known(settings, names)
    if options.get("units") is None and (path := _inputs.path_of(mesh)):
        options["units"] = _native.unit_of(path)
    mates = settings.get("clear")
    if mates is not None and not isinstance(mates, list | tuple):
        raise TypeError(f"clear: expected a list of meshes, not {type(mates).__name__}")
    options["clear"] = [_inputs.native(mate, options) for mate in mates or []]
    return options


def _origin(mesh: MeshLike, options: dict[str, object]) -> tuple[str | None, object, object]:
    """What a result keeps for saving: its source, its engine and its units."""
    path = _inputs.path_of(mesh)
    return str(path.absolute()) if path else None, options.get("engine"), options.get("units")


def decompose(mesh: MeshLike, **settings: Unpack[Settings]) -> Decomposition:
    """Covers a mesh with few convex hulls, none of which reaches farther from it than the tolerance.

    `tolerance` is a number in the mesh's units, or a text such as "2%" of its diagonal, which is the
    default. `max_hulls` wins over it. `Settings` lists the rest.
    """
    options = _checked(mesh, settings, Settings.__optional_keys__)
    return Decomposition(_inputs.native(mesh, options).decompose(options), *_origin(mesh, options))


def slice(mesh: MeshLike, planes: ArrayLike, **settings: Unpack[SliceSettings]) -> Pieces:
    """Cuts a mesh by planes, each given as (nx, ny, nz, d) for the points with n . x = d.

    The pieces are closed, and each gets hulls by the settings of `decompose`. `SliceSettings` lists the rest.
    """
    options = _checked(mesh, settings, SliceSettings.__optional_keys__)
    pieces = _inputs.native(mesh, options).slice(_arrays.table(planes, "planes", 4).tolist(), options)
    return Pieces(pieces, *_origin(mesh, options), settings.get("cap_material"))


def fracture(mesh: MeshLike, pieces: int | None = None, **settings: Unpack[FractureSettings]) -> Pieces:
    """Breaks a mesh into pieces, by default 20. Islands may add to their number.

    Voronoi cells are spread evenly, or gathered at an `impact` (point, radius), or laid flat for a pane
    of `glass` with that normal, or put around your own `sites`. `FractureSettings` lists the rest.
    """
    options = _checked(mesh, settings, FractureSettings.__optional_keys__) | {"pieces": pieces}
    broken = _inputs.native(mesh, options).fracture(options)
    return Pieces(broken, *_origin(mesh, options), settings.get("cap_material"))


def robot(
    path: PathLike,
    output: PathLike | None = None,
    *,
    links: Mapping[str, Length | Settings] | None = None,
    sources: Mapping[str, Literal["visual", "collision", "keep"]] | None = None,
    from_collisions: bool = False,
    budget: int | None = None,
    keyframe: str | None = None,
    rest: Mapping[str, float] | None = None,
    density: float | None = None,
    scale: float | None = None,
    package_paths: Sequence[PathLike] = (),
    package: str | None = None,
    free_joint: bool = False,
    samples: int | None = None,
    preview: PathLike | None = None,
    **settings: Unpack[Settings],
) -> RobotReport:
    """Gives every link of a URDF or MJCF robot its colliders, and writes it to `output` as .urdf or .xml,
    or in spheres for a planner as .yml or .xrdf.

    The settings are those of `decompose`, in metres. `links` changes them for the links whose names match
    a pattern, as in {"finger*": "0.2mm", "base": {"max_hulls": 4}}. `sources` says in the same way what their hulls
    are made from, or that they keep their colliders.
    """
    general = _inputs.known(settings, Settings.__optional_keys__)
    by_link = []
    for pattern, own in (links or {}).items():
        changes = own if isinstance(own, Mapping) else {"tolerance": own}
        by_link.append((pattern, general | _inputs.known(changes, Settings.__optional_keys__)))
    options = general | {"from_collisions": from_collisions, "package": package, "free_joint": free_joint}
    options |= {"package_paths": package_paths, "samples": samples, "budget": budget, "keyframe": keyframe}
    options |= {"rest": list((rest or {}).items()), "density": density, "scale": scale}
    by_source = list((sources or {}).items())
    text = _native.robot(Path(path), _optional(output), _optional(preview), options, by_link, by_source)
    report: RobotReport = json.loads(text)
    return report


def _optional(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _clouds(hulls: Iterable[object]) -> list[NDArray[np.float64]]:
    return [_arrays.points(_inputs.arrays(hull)[0], f"hull {index}") for index, hull in enumerate(hulls)]


def extrude(
    hulls: Iterable[tuple[ArrayLike, ArrayLike] | HasMesh], depth: float, *, max_vertices: int = 64
) -> list[Hull]:
    """Pushes hulls into each other by `depth` where they touch face to face, as `disjoint` ones do."""
    return _native.extrude(_clouds(hulls), depth, max(max_vertices, 0))


def measure(
    mesh: MeshLike,
    hulls: PathLike | Iterable[tuple[ArrayLike, ArrayLike] | HasMesh],
    *,
    method: Method = "solid",
    keep_cavities: bool = False,
    reach: Length | None = None,
    threads: int | None = None,
    outside_files: bool = False,
) -> Measurement:
    """Judges anyone's hulls against a mesh: a file of them, or a mesh for each, whose convex hull is taken.

    The primitives of a `Decomposition`, or of its JSON file, are judged as the true round shapes.
    """
    parts = hulls._native if isinstance(hulls, Decomposition) else None
    path = _inputs.path_of(hulls)
    if not path and not isinstance(hulls, Iterable):
        raise TypeError(f"hulls must be a path or a list of meshes, not {type(hulls).__name__}")
    each = hulls if not path and not parts and isinstance(hulls, Iterable) else []
    clouds = _clouds(each)
    options: dict[str, object] = {"method": method, "keep_cavities": keep_cavities, "threads": threads}
    options |= {"outside_files": outside_files, "reach": reach}
    return Measurement(**_inputs.native(mesh, options).measure(parts, path, clouds, options))
