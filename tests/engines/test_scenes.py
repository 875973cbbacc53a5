"""Levels and ragdolls in MuJoCo and USD."""

import mujoco
import numpy as np
import pytest
from conftest import ROOT
from pxr import Usd, UsdGeom, UsdPhysics

YARD, FIGURE = ROOT / "examples/scenes/yard.glb", ROOT / "examples/scenes/figure.glb"


def corners_of_obj(path):
    """Each object's vertices, turned from y up to z up."""
    found = {}
    for words in map(str.split, path.read_text().splitlines()):
        if words[0] == "o":
            found[words[1]] = own = []
        elif words[0] == "v":
            x, y, z = map(float, words[1:])
            own.append([x, -z, y])
    return {name: np.array(points) for name, points in found.items()}


def assert_same_bounds(points, expected):
    np.testing.assert_allclose([points.min(0), points.max(0)], [expected.min(0), expected.max(0)], atol=1e-4)


def test_a_level_in_mujoco_shares_its_meshes_and_stands_still(hullsmith, tmp_path):
    report = hullsmith("scene", YARD, "-o", "yard.xml", "--visual", "--rule", "crate*=dynamic --mass 20")
    hullsmith("scene", YARD, "-o", "yard.obj", "--rule", "crate*=dynamic")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "yard.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    assert model.geom_contype.sum() == report["hulls"] and 2 * model.nmesh < model.ngeom
    assert model.nmocap == 1 and model.body("yard_crate_0").mass[0] == pytest.approx(20)
    for name, expected in corners_of_obj(tmp_path / "yard.obj").items():
        geom = data.geom(f"yard_{name}")
        mesh = model.geom_dataid[geom.id]
        points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
        assert_same_bounds(points @ geom.xmat.reshape(3, 3).T + geom.xpos, expected)
    mujoco.mj_step(model, data, 1000)
    assert np.abs(data.qpos - model.qpos0).max() < 0.01


def test_a_level_in_usd_keeps_its_instances(hullsmith, tmp_path):
    hullsmith("scene", YARD, "-o", "yard.usda", "--visual", "--rule", "crate*=dynamic --mass 20")
    hullsmith("scene", YARD, "-o", "yard.obj", "--rule", "crate*=dynamic")
    stage, expected = Usd.Stage.Open(str(tmp_path / "yard.usda")), corners_of_obj(tmp_path / "yard.obj")
    prims = list(stage.Traverse(Usd.TraverseInstanceProxies()))
    colliders = [prim for prim in prims if prim.HasAPI(UsdPhysics.CollisionAPI)]
    assert len(colliders) == len(expected) and all(prim.IsInstanceProxy() for prim in colliders)
    assert 2 * len(stage.GetPrototypes()) < sum(prim.IsInstance() for prim in prims)
    for prim in colliders:
        world = np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(0))
        points = np.array(UsdGeom.Mesh(prim).GetPointsAttr().Get()) @ world[:3, :3] + world[3, :3]
        assert_same_bounds(points, expected[f"{prim.GetParent().GetName()}_hull_{prim.GetName().rpartition('_')[2]}"])
    bodies = [UsdPhysics.RigidBodyAPI(prim) for prim in prims if prim.HasAPI(UsdPhysics.RigidBodyAPI)]
    assert [body.GetKinematicEnabledAttr().Get() for body in bodies] == [False, False, False, True]


def on_a_floor(path):
    spec = mujoco.MjSpec.from_file(str(path))
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[9, 9, 1], pos=[0, 0, -0.3])
    model = spec.compile()
    return model, mujoco.MjData(model)


@pytest.mark.parametrize("seed", range(4))
def test_a_ragdoll_in_mujoco_starts_clear_and_comes_to_rest(hullsmith, tmp_path, seed):
    hullsmith("skeleton", FIGURE, "-o", "figure.xml", "--mass", 70)
    model, data = on_a_floor(tmp_path / "figure.xml")
    mujoco.mj_forward(model, data)
    assert data.ncon == 0 and not data.efc_pos.any(), "nothing touches, and no joint is at its limit"
    assert model.body_mass.sum() == pytest.approx(70) and data.body("figure_head").xpos[2] > 1.4
    data.qvel[:6] = np.random.default_rng(seed).uniform(-1.5, 1.5, 6)
    mujoco.mj_step(model, data, 5000)
    before = data.xpos.copy()
    mujoco.mj_step(model, data, 500)
    assert np.abs(data.xpos - before).max() < 0.003 and data.xpos[1:, 2].max() < 0.4
    assert not any(warning.number for warning in data.warning)


def test_a_knee_in_mujoco_bends_backward_as_far_as_the_walk_does(hullsmith, tmp_path):
    hullsmith("skeleton", FIGURE, "-o", "figure.xml", "--slack", 0)
    model, data = on_a_floor(tmp_path / "figure.xml")
    knee = model.joint("figure_shin_l_bend")
    data.qpos[knee.qposadr] = max(knee.range, key=abs)
    mujoco.mj_forward(model, data)
    _, behind, up = data.body("figure_foot_l").xpos - data.body("figure_shin_l").xpos
    assert np.arctan2(behind, -up) == pytest.approx(1.2, abs=0.02)
