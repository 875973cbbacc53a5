"""Whole robots, in MuJoCo, Pinocchio and PyBullet."""

import os
from pathlib import Path

import mujoco
import numpy as np
import pinocchio
import pybullet
import pytest
import yaml

ARM = Path(__file__).parents[2] / "examples/arm"
URDF = str(ARM / "urdf/arm.urdf")


def followers(model):
    """Each joint that mimics another, with that other, the offset and the factor."""
    return {
        one: (other, *terms[:2])
        for one, other, terms in zip(model.eq_obj1id, model.eq_obj2id, model.eq_data, strict=True)
    }


def drive(model, start, joint, goal):
    """Pushes one joint from `start` to `goal` while the others are held, and gives the simulation's data."""
    data, target = mujoco.MjData(model), start.copy()
    data.qpos = start
    for step in range(3000):
        target[joint] = np.interp(step, [0, 2500], [start[joint], goal])
        for follower, (leader, offset, factor) in followers(model).items():
            target[follower] = offset + factor * target[leader]
        mujoco.mj_step1(model, data)
        mujoco.mj_mulM(model, data, data.qfrc_applied, 400 * (target - data.qpos) - 40 * data.qvel)
        data.qfrc_applied += data.qfrc_bias - data.qfrc_passive
        mujoco.mj_step2(model, data)
    return data


def test_mujoco_drives_every_joint_through_its_range(hullsmith, tmp_path):
    hullsmith("robot", URDF, "-o", "out/robot.xml")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "out/robot.xml"))
    model.dof_frictionloss = 0
    ranges = np.where(model.jnt_limited[:, None], model.jnt_range, [-np.pi, np.pi])
    # The boom is raised first, or its hand would meet the post that it rests on.
    start = np.array([0.5 if model.joint(joint).name == "lift" else 0 for joint in range(model.njnt)], float)
    for joint in set(range(model.njnt)) - followers(model).keys():
        for goal in ranges[joint]:
            data = drive(model, start, joint, goal)
            touching = {tuple(model.body(body).name for body in model.geom_bodyid[pair]) for pair in data.contact.geom}
            assert data.qpos[joint] == pytest.approx(goal, abs=0.01 * np.ptp(ranges[joint])), (joint, touching)


def test_the_converted_robot_moves_and_weighs_as_in_pinocchio(hullsmith, tmp_path):
    hullsmith("robot", URDF, "-o", "robot.xml")
    model, theirs = mujoco.MjModel.from_xml_path(str(tmp_path / "robot.xml")), pinocchio.buildModelFromUrdf(URDF)
    data, their_data = mujoco.MjData(model), theirs.createData()
    order = [theirs.joints[theirs.getJointId(model.joint(joint).name)].idx_v for joint in range(model.njnt)]
    assert sorted(order) == list(range(theirs.nv))
    for joint in np.flatnonzero(model.jnt_limited):
        at = theirs.joints[theirs.getJointId(model.joint(joint).name)].idx_q
        assert model.jnt_range[joint] == pytest.approx([theirs.lowerPositionLimit[at], theirs.upperPositionLimit[at]])

    for moves in np.random.default_rng(0).uniform(-2, 2, (10, theirs.nv)):
        data.qpos = moves[order]
        mujoco.mj_forward(model, data)
        pose = pinocchio.integrate(theirs, pinocchio.neutral(theirs), moves)
        pinocchio.framesForwardKinematics(theirs, their_data, pose)
        for body in range(1, model.nbody):
            frame = their_data.oMf[theirs.getBodyId(model.body(body).name)]
            assert data.xpos[body] == pytest.approx(frame.translation, abs=1e-9)
            assert data.xmat[body] == pytest.approx(frame.rotation.ravel(), abs=1e-9)
        inertia = np.zeros((model.nv, model.nv))
        for row, unit in zip(inertia, np.eye(model.nv), strict=True):
            mujoco.mj_mulM(model, data, row, unit)
        assert inertia == pytest.approx(pinocchio.crba(theirs, their_data, pose)[np.ix_(order, order)], abs=1e-8)


def test_the_arm_rests_on_its_post_alone_and_its_fingers_move_as_one(hullsmith, tmp_path):
    hullsmith("robot", URDF, "-o", "arm.xml")
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "arm.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    touching = {tuple(model.body(body).name for body in model.geom_bodyid[pair]) for pair in data.contact.geom}
    assert touching <= {("base", "boom")} and (data.contact.dist > -5e-4).all()
    assert followers(model) == {model.joint("grip_mirror").id: (model.joint("grip").id, 0, -1)}
    assert_covered(model, data)


def test_links_that_mujoco_would_refuse_are_mended(hullsmith, tmp_path):
    impossible = " ".join(f'i{axes}="1e-6"' for axes in ("xx", "xy", "xz", "yy", "yz", "zz"))
    (tmp_path / "odd.urdf").write_text(f"""<robot name="a &amp; b">
      <link name="world"/><link name="bare &quot;"/>
      <link name="odd"><inertial><mass value="1"/><inertia {impossible}/></inertial></link>
      <joint name="free" type="floating"><parent link="world"/><child link="odd"/></joint>
      <joint name="flat" type="planar"><parent link="odd"/><child link="bare &quot;"/><axis xyz="0 0 1"/></joint>
    </robot>""")
    assert len(hullsmith("robot", tmp_path / "odd.urdf", "-o", "odd.xml")["warnings"]) == 2
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "odd.xml"))
    assert (model.nv, model.body("odd").mass[0], model.body('bare "').mass[0]) == (9, 1, 0.001)


def test_pybullet_loads_the_urdf(hullsmith, tmp_path):
    report = hullsmith("robot", URDF, "-o", "out/arm.urdf")
    client = pybullet.connect(pybullet.DIRECT)
    arm = pybullet.loadURDF(str(tmp_path / "out/arm.urdf"), useFixedBase=True)
    shapes = [len(pybullet.getCollisionShapeData(arm, link)) for link in range(-1, pybullet.getNumJoints(arm))]
    pybullet.disconnect(client)
    # The palm keeps its box.
    assert shapes == [link["hulls"] + (link["name"] == "palm") for link in report["links"]]


def corners(model, data, geom):
    mesh = model.geom_dataid[geom]
    own = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    return own @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]


def assert_covered(model, data):
    """In every direction, each body's hulls reach as far as its meshes, and little farther."""
    directions = np.random.default_rng(0).normal(size=(3, 200))
    directions /= np.linalg.norm(directions, axis=0)
    meshes = np.flatnonzero(model.geom_type == mujoco.mjtGeom.mjGEOM_MESH)
    for body in set(model.geom_bodyid[meshes]):
        own = meshes[model.geom_bodyid[meshes] == body]
        hulls = [geom for geom in own if model.geom_contype[geom]]
        shown = [geom for geom in own if model.geom_group[geom] < 3]
        reach, wanted = (
            (np.vstack([corners(model, data, geom) for geom in some]) @ directions).max(0) for some in (hulls, shown)
        )
        assert (reach > wanted - 1e-6).all(), model.body(body).name
        if (model.geom_bodyid == body).sum() == len(own):
            assert (reach < wanted + 0.008).all(), model.body(body).name


SCENE = """<mujoco model="cell">
  <!-- A note that must stay. -->
  <compiler meshdir="{meshes}" eulerseq="zYx"/>
  <include file="parts/classes.xml"/>
  <asset>
    <mesh file="base.stl"/>
    <mesh name="boom" file="boom.obj" scale="1 1 -1" refpos="0.01 0 0.02" refquat="2 1 0 1"/>
    <mesh name="finger" file="finger.obj" scale="1 1 1"/>
    <mesh name="rough" vertex="0 0 0 90 0 0 0 90 0 0 0 90"/>
  </asset>
  <worldbody>
    <geom name="floor" type="plane" size="1 1 1" pos="0 0 -1"/>
    <geom mesh="base"/>
    <include file="parts/arm.xml"/>
    <body name="crate" pos="0 0 -0.041"><freejoint/><geom name="crate" mesh="base" euler="0 0 15"/></body>
  </worldbody>
  <contact><pair geom1="pad" geom2="floor" friction="3 3"/></contact>
  <actuator><position joint="pan" kp="7"/></actuator>
  <sensor><framepos objtype="geom" objname="tip"/></sensor>
</mujoco>"""
CLASSES = """<mujocoinclude><default>
  <mesh scale="0.001 0.001 0.001"/><geom type="mesh" friction="0.7 0.02 0.003"/>
  <default class="look"><geom contype="0" conaffinity="0" group="2" density="100"/></default>
  <default class="touch"><geom group="3" condim="4" contype="3" solref="0.004 1"/>
    <default class="pad"><geom type="capsule" size="0.005" fromto="0 0.005 0 0 0.005 0.08" friction="1.5"/></default>
  </default>
</default></mujocoinclude>"""
BODIES = """<mujoco>
  <body pos="0 0 0.04" childclass="look">
    <joint name="pan" range="-90 90"/>
    <frame pos="0 0 0.1" euler="30 20 10"><geom mesh="boom" pos="0.01 0 0" axisangle="1 1 0 40"/></frame>
    <geom class="touch" mesh="boom"/>
    <body name="hand" pos="0.4 0 0.2" xyaxes="0 1 1 -1 0 0">
      <joint axis="0 1 0"/>
      <inertial pos="0 0 0" mass="0.2" diaginertia="1e-4 1e-4 1e-4"/>
      <geom mesh="finger" zaxis="0 0.1 1"/><geom mesh="finger" pos="0.2 0 0" quat="1 2 3 4"/>
      <geom name="pad" class="pad"/>
      <geom class="touch" mesh="rough" pos="0.2 0 0"/>
      <geom name="tip" class="touch" type="sphere" size="0.001" pos="0.2 0 0.01"/>
    </body>
  </body>
</mujoco>"""


def test_an_mjcf_keeps_its_masses_and_contact_settings(hullsmith, tmp_path):
    (folder := tmp_path / "in/parts").mkdir(parents=True)
    (tmp_path / "in/cell.xml").write_text(SCENE.format(meshes=os.path.relpath(ARM / "meshes", folder.parent)))
    (folder / "classes.xml").write_text(CLASSES)
    (folder / "arm.xml").write_text(BODIES)
    old = mujoco.MjModel.from_xml_path(str(tmp_path / "in/cell.xml"))
    # The hand's colliders differ in friction, so they are replaced only on request.
    unasked = hullsmith("robot", tmp_path / "in/cell.xml")
    assert [link["source"] for link in unasked["links"] if link["name"] == "hand"] == ["kept"]
    assert any("contact settings" in warning for warning in unasked["warnings"])
    counts = []
    for source, output in [("in/cell.xml", "out/deep/cell.xml"), ("out/deep/cell.xml", "again.xml")]:
        report = hullsmith("robot", tmp_path / source, "-o", output, "--link", "*=--from visual")
        assert "<!-- A note that must stay. -->" in (tmp_path / output).read_text()
        model = mujoco.MjModel.from_xml_path(str(tmp_path / output))
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        assert_covered(model, data)
        for name in ("body_mass", "body_inertia", "body_ipos", "jnt_range", "actuator_gainprm", "sensor_type"):
            assert np.array_equal(getattr(model, name), getattr(old, name)), name

        colliders = [model.geom(geom) for geom in np.flatnonzero(model.geom_contype)]
        # The floor stays, and so does the tip, as a sensor reads its place.
        assert len(colliders) == report["hulls"] + 2 and model.geom("tip").contype
        in_hand = [geom for geom in colliders if geom.bodyid == model.body("hand").id]
        assert {tuple(geom.friction) for geom in in_hand} == {(1.5, 0.02, 0.003), (0.7, 0.02, 0.003)}
        assert {(geom.condim[0], geom.contype[0], geom.solref[0]) for geom in in_hand} == {(4, 3, 0.004)}
        assert (
            model.npair == sum(geom.friction[0] == 1.5 for geom in in_hand) and (model.pair_friction[:, 0] == 3).all()
        )
        # The crate lies against the base, but is a thing of its own.
        assert not any("crate" in exclusion["links"] for exclusion in report["excluded"])
        counts.append((model.ngeom, model.nmesh, model.nexclude))
    assert counts[0] == counts[1]


BAR = '<mesh name="bar" file="bar.msh"/>'
LOOK = '<geom type="mesh" mesh="bar" contype="0" conaffinity="0" group="2" mass="0"/>'


def settled(path):
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 300)
    return model, data


@pytest.mark.parametrize(
    ("head", "attributes", "tail", "is_kept"),
    [
        ("", "", '<sensor><contact geom1="old" geom2="floor" data="force" reduce="netforce"/></sensor>', True),
        ("", 'surfacevel="0.1 0 0"', "", True),
        ("", 'contype="0" conaffinity="0"', '<contact><pair name="p" geom1="old" geom2="floor"/></contact>', False),
        ("", 'pos="0.01 0 0"', '<sensor><framepos objtype="geom" objname="old"/></sensor>', False),
        ('<option density="900"/>', 'fluidshape="ellipsoid"', "", False),
        ('<compiler discardvisual="true"/>', "", "", False),
        ('<default><mesh maxhullvert="4"/></default>', "", "", False),
    ],
)
def test_what_names_a_collider_keeps_working(hullsmith, tmp_path, head, attributes, tail, is_kept):
    corners = np.array(np.meshgrid([-0.2, 0.2], [-0.05, 0.05], [-0.02, 0.02], indexing="ij"), "<f4").reshape(3, 8).T
    quads = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)], "<i4")
    parts = [np.array([8, 0, 0, 12], "<i4"), corners, quads[:, [0, 1, 2, 0, 2, 3]]]
    (tmp_path / "bar.msh").write_bytes(b"".join(part.tobytes() for part in parts))
    (tmp_path / "in.xml").write_text(f"""<mujoco>{head}<asset>{BAR}</asset><worldbody>
      <geom name="floor" type="plane" size="1 1 1"/>
      <body name="pan & tilt" pos="0 0 0.03"><freejoint/>{LOOK}
        <geom name="old" type="box" size="0.2 0.05 0.02" group="3" {attributes}/>
      </body></worldbody>{tail}</mujoco>""")
    report = hullsmith("robot", tmp_path / "in.xml", "-o", "out/out.xml")
    (old, before), (new, after) = settled(tmp_path / "in.xml"), settled(tmp_path / "out/out.xml")
    assert (report["hulls"] == 0) == is_kept
    assert after.qpos == pytest.approx(before.qpos, abs=0.002)
    assert after.sensordata == pytest.approx(before.sensordata, abs=0.002)
    assert new.body_mass == pytest.approx(old.body_mass) and new.npair >= old.npair
    assert new.geom("old").contype == old.geom("old").contype


def test_planners_get_spheres_that_cover_each_link(hullsmith, tmp_path):
    for name in ("arm.yml", "arm.xrdf"):
        report = hullsmith("robot", URDF, "-o", name, "--budget", 60, "--rest", "lift=0.5")
    curobo = yaml.safe_load((tmp_path / "arm.yml").read_text())["robot_cfg"]["kinematics"]
    xrdf = yaml.safe_load((tmp_path / "arm.xrdf").read_text())
    assert curobo["collision_spheres"] == xrdf["geometry"]["spheres"]["spheres"]
    assert sum(map(len, curobo["collision_spheres"].values())) == report["hulls"] <= 60
    assert (tmp_path / curobo["urdf_path"]).samefile(URDF) and "turret" in xrdf["self_collision"]["ignore"]["base"]
    assert xrdf["default_joint_positions"] == {"pan": 0, "lift": 0.5, "wrist": 0, "grip": 0}
    lines = (ARM / "meshes/boom.obj").read_text().splitlines()
    corners = np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)
    gaps = [
        np.linalg.norm(corners - own["center"], axis=1) - own["radius"] for own in curobo["collision_spheres"]["boom"]
    ]
    assert np.min(gaps, axis=0).max() < 1e-6


def test_a_scaled_object_is_weighed_and_keeps_its_texture(hullsmith, tmp_path, textured):
    link = f'<link name="a"><visual><geometry><mesh filename="{textured.name}"/></geometry></visual></link>'
    (tmp_path / "in.urdf").write_text(f'<robot name="r">{link}</robot>')
    options = ["--scale", 0.5, "--density", 600]
    hullsmith("robot", tmp_path / "in.urdf", "-o", "out/r.xml", "--free-joint", *options)
    hullsmith("robot", tmp_path / "in.urdf", "-o", "out/r.urdf", *options)
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "out/r.xml"))
    assert model.body("a").mass[0] == pytest.approx(600 * 0.5**3 / 6) and (model.ntex, model.nmat) == (1, 2)
    theirs = pinocchio.buildModelFromUrdf(str(tmp_path / "out/r.urdf"), pinocchio.JointModelFreeFlyer())
    assert theirs.inertias[1].mass == pytest.approx(12.5) and theirs.inertias[1].lever == pytest.approx([0.125] * 3)
