"""Whole levels, and ragdolls of skinned characters."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import _inputs, _native
from ._inputs import Length, PathLike
from ._reports import LevelReport, RagdollReport
from ._settings import Settings

if TYPE_CHECKING:
    from typing_extensions import Unpack

Role = Literal["skip", "static", "kinematic", "dynamic"]


class Rule(Settings, total=False):
    """Changes for some nodes of a level: any setting of `decompose`, and these."""

    role: Role
    apart: bool
    """Whether the nodes are never joined with their neighbours."""
    density: float
    mass: float
    """The kilograms of each dynamic body."""


def _with_mates(settings: dict[str, object]) -> dict[str, object]:
    mates = settings.get("clear") or []
    if not isinstance(mates, list | tuple):
        raise TypeError(f"clear: expected a list of meshes, not {type(mates).__name__}")
    return settings | {"clear": [_inputs.native(mate, settings) for mate in mates]}


def scene(
    path: PathLike,
    output: PathLike | None = None,
    *,
    rules: Mapping[str, Role | Literal["apart"] | Rule] | None = None,
    backing: Length | None = None,
    cache: bool = True,
    density: float | None = None,
    visual: bool = False,
    physics: bool = False,
    scale: float | None = None,
    up: str | Sequence[float] | None = None,
    preview: PathLike | None = None,
    **settings: Unpack[Settings],
) -> LevelReport:
    """Gives every node of a level its colliders, and writes it to `output` as .glb, .obj, .stl, .json, .xml or .usda.

    The settings are those of `decompose`, and by default the tolerance is 2% of each mesh and at most 5 cm. `rules`
    changes them by pattern, as in {"*tree*": "skip", "crate*": {"role": "dynamic", "shapes": ["box"]}}.
    """
    general = _inputs.known(settings, Settings.__optional_keys__)
    by_pattern = []
    for pattern, rule in (rules or {}).items():
        given = rule if isinstance(rule, Mapping) else {"apart": True} if rule == "apart" else {"role": rule}
        own = _inputs.known(given, Rule.__optional_keys__)
        changes = {name: value for name, value in own.items() if name in Settings.__optional_keys__}
        by_pattern.append((pattern, own, _with_mates(general | changes) if changes else None))
    options = _with_mates(general) | {"output": output, "preview": preview, "cache": cache, "scale": scale, "up": up}
    options |= {"density": density, "visual": visual, "physics": physics}
    options["backing"] = None if backing is None else str(backing)
    report: LevelReport = json.loads(_native.scene(Path(path), options, by_pattern))
    return report


def skeleton(
    path: PathLike,
    output: PathLike | None = None,
    *,
    bones: Mapping[str, Literal["join", "keep"] | Settings] | None = None,
    least_share: float | None = None,
    max_limbs: int | None = None,
    slack: float | None = None,
    mass: float | None = None,
    density: float | None = None,
    scale: float | None = None,
    up: str | Sequence[float] | None = None,
    preview: PathLike | None = None,
    **settings: Unpack[Settings],
) -> RagdollReport:
    """Makes a ragdoll of a skinned character, and writes it to `output` as .glb, .xml, .json, .obj or .stl.

    Each limb is one capsule or hull, unless the settings of `decompose` say otherwise. `bones` changes that by
    pattern, as in {"neck*": "join", "foot*": {"shapes": ["box"]}}.
    """
    general = _inputs.known(settings, Settings.__optional_keys__)
    by_bone, joined = [], []
    for pattern, own in (bones or {}).items():
        if isinstance(own, Mapping):
            by_bone.append((pattern, _with_mates(general | _inputs.known(own, Settings.__optional_keys__))))
        elif own in ("join", "keep"):
            joined.append((pattern, own == "join"))
        else:
            raise ValueError(f"bones: {own!r} is not 'join', 'keep' or a mapping of settings")
    options = _with_mates(general) | {"output": output, "preview": preview, "scale": scale, "up": up, "joined": joined}
    options |= {"least_share": least_share, "max_limbs": max_limbs, "slack": slack, "mass": mass, "density": density}
    report: RagdollReport = json.loads(_native.skeleton(Path(path), options, by_bone))
    return report
