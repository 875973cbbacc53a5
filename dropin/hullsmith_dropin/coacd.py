"""Hullsmith, behind the interface of CoACD 1.0. This is not CoACD: uninstall hullsmith-dropin to get that back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import hullsmith
import numpy as np
from numpy.typing import ArrayLike, NDArray

from hullsmith_dropin._shared import announce, longest_side, require_one_of

_TALKATIVE = ("debug", "info")
_QUIET = ("warn", "warning", "error", "err", "critical", "off")
# CoACD has no limit unless it decimates. This one is its default when it does.
_MOST_VERTICES = 256
# What CoACD multiplies a threshold by, if that is a length.
_REAL_METRIC_SHARE = 0.8

_log_level = "info"


class Mesh:
    """Vertices, and triangles that index them."""

    def __init__(self, vertices: ArrayLike | None = None, indices: ArrayLike | None = None) -> None:
        self.vertices = np.ascontiguousarray(np.empty((0, 3)) if vertices is None else vertices, np.float64)
        self.indices = np.ascontiguousarray(np.empty((0, 3)) if indices is None else indices, np.int32)


def set_log_level(level: str) -> None:
    """Any level above "info" silences the line which says that Hullsmith is standing in."""
    global _log_level
    require_one_of("level", level, _TALKATIVE + _QUIET)
    _log_level = level


def run_coacd(
    mesh: Mesh,
    threshold: float = 0.05,
    max_convex_hull: int = -1,
    preprocess_mode: str = "auto",
    preprocess_resolution: int = 50,
    resolution: int = 2000,
    mcts_nodes: int = 20,
    mcts_iterations: int = 150,
    mcts_max_depth: int = 3,
    pca: bool = False,
    merge: bool = True,
    decimate: bool = False,
    max_ch_vertex: int = 256,
    extrude: bool = False,
    extrude_margin: float = 0.01,
    apx_mode: str = "ch",
    seed: int = 0,
    real_metric: bool = False,
) -> list[list[NDArray[Any]]]:
    """The hulls, each as [vertices, triangles].

    The resolutions, the `mcts_` arguments, `pca` and `seed` only tune CoACD's search, and have no effect.
    """
    require_one_of("apx_mode", apx_mode, ("ch", "box"))
    if not threshold > 0:
        raise ValueError(f"threshold: must be positive, not {threshold}")
    if _log_level in _TALKATIVE:
        announce("CoACD")
    source = hullsmith.Mesh(mesh.vertices, mesh.indices)
    # CoACD's lengths are those of a mesh whose longest side is 2.
    unit = longest_side(source) / 2
    depth = extrude_margin * unit if extrude else 0.0
    most_vertices = max_ch_vertex if decimate else _MOST_VERTICES
    settings: hullsmith.Settings = {
        "tolerance": threshold * (_REAL_METRIC_SHARE if real_metric else unit),
        # CoACD reaches its limit by merging, and ignores it otherwise.
        "max_hulls": max_convex_hull if merge and max_convex_hull > 0 else None,
        # Its remeshing fills what is sealed off.
        "keep_cavities": preprocess_mode != "on",
    }
    hulls: Sequence[tuple[NDArray[Any], NDArray[Any]]]
    if apx_mode == "box":
        settings.update({"shapes": ["box"], "margin": depth or None})
        hulls = hullsmith.decompose(source, **settings)
    else:
        # Simulators add up the hulls' masses, so these must not overlap where CoACD's would not.
        settings.update({"disjoint": True, "max_vertices": most_vertices})
        hulls = hullsmith.decompose(source, **settings)
        if depth:
            hulls = hullsmith.extrude(hulls, depth, max_vertices=most_vertices)
    return [[vertices, faces.astype(np.int32)] for vertices, faces in hulls]
