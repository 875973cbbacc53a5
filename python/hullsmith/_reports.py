"""What `robot`, `scene` and `skeleton` return. A robot's lengths are in metres, and a scene's in its units."""

from __future__ import annotations

from typing import Literal, TypedDict


class LinkReport(TypedDict):
    name: str
    source: Literal["visual", "collision", "kept"]
    """What the hulls were made from. `kept` means that the link keeps the colliders that it had."""
    triangles: int
    hulls: int
    vertices: int
    error: float
    tolerance: float
    within_tolerance: bool
    refined: bool
    """Whether the hulls are finer in places, to keep clear of another link."""


class Exclusion(TypedDict):
    links: list[str]
    reason: Literal["adjacent", "touching", "enclosed", "inseparable"]


class FalseContact(TypedDict):
    links: list[str]
    poses: int


class RobotReport(TypedDict):
    """The same figures as the command's `--json`."""

    links: list[LinkReport]
    hulls: int
    excluded: list[Exclusion]
    samples: int
    false_contacts: int
    """The random poses in which the colliders of some pair touch, though its meshes do not."""
    false_pairs: list[FalseContact]
    missed_contacts: int
    """The random poses in which the visuals of some pair cross, and a simulator would find no contact."""
    missed_pairs: list[FalseContact]
    warnings: list[str]
    seconds: float
    sampling_seconds: float


class LevelReport(TypedDict):
    nodes: int
    skipped: int
    decomposed: int
    cached: int
    joined: int
    bodies: int
    hulls: int
    distinct_hulls: int
    error: float
    within_tolerance: bool
    warnings: list[str]


class PoseError(TypedDict):
    name: str
    error: float
    """How far a collider reaches from the character's solid."""
    uncovered: float
    """How far the skin stands out of its limb's collider."""


class RagdollReport(TypedDict):
    bones: int
    limbs: list[str]
    hulls: int
    excluded: list[list[str]]
    volume: float
    poses: list[PoseError]
    warnings: list[str]
