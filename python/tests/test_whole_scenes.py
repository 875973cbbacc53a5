"""Levels and ragdolls."""

import json
from pathlib import Path

import hullsmith
import pytest

SCENES = Path(__file__).parents[2] / "examples/scenes"


def test_a_level_follows_its_rules_and_keeps_a_cache(tmp_path):
    rules = {"*tree*": "skip", "Floors": "apart", "crate*": {"role": "dynamic", "mass": 5, "shapes": ["box"]}}
    output, preview = tmp_path / "yard.json", tmp_path / "yard.png"
    first = hullsmith.scene(SCENES / "yard.glb", output, rules=rules, backing="30cm", preview=preview)
    assert (first["skipped"], first["joined"], first["bodies"], first["cached"]) == (2, 4, 4, 0)
    level = json.loads(output.read_text())
    shapes = {own["name"]: level["shapes"][own["shape"]] for own in level["instances"]}
    assert shapes["crate_0"]["primitives"][0]["kind"] == "box" and preview.exists()
    assert shapes["tile_0_0"]["thickness"] == pytest.approx(0.3 / 2, rel=1e-5)
    with pytest.warns(UserWarning, match="nothing matches `moat`"):
        again = hullsmith.scene(SCENES / "yard.glb", output, rules=rules | {"moat": "skip"}, backing=0.3)
    assert (again["decomposed"], again["cached"]) == (0, first["decomposed"])
    with pytest.raises(ValueError, match="`wobbly` is not"):
        hullsmith.scene(SCENES / "yard.glb", rules={"crate*": "wobbly"})


def test_a_ragdoll_follows_its_rules(tmp_path):
    bones = {"head": "join", "foot*": {"shapes": ["box"]}}
    report = hullsmith.skeleton(SCENES / "figure.glb", tmp_path / "a.json", bones=bones, scale=2)
    limbs = {limb["name"]: limb for limb in json.loads((tmp_path / "a.json").read_text())["limbs"]}
    assert list(limbs) == report["limbs"] and "head" not in limbs
    assert limbs["foot_l"]["parts"]["primitives"][0]["kind"] == "box"
    assert limbs["hips"]["pose"]["position"][1] == pytest.approx(1.8)
    assert [pose["name"] for pose in report["poses"]] == ["rest pose", "walk", "wave"]
    with pytest.raises(ValueError, match="no skinned mesh"):
        hullsmith.skeleton(SCENES / "yard.glb")
