"""The installed package, as its users call it."""

import json
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import hullsmith
import numpy as np
import pytest
import trimesh

ROOT = Path(__file__).parents[2]
MUG, TABLE, KNOT = (ROOT / "data" / name for name in ("mug.obj", "table.off", "knot.off"))
# The command that cargo built, and the one that came with the wheel.
COMMANDS = [os.environ.get("HULLSMITH", ROOT / "target/debug/hullsmith"), Path(sys.executable).with_name("hullsmith")]
VERTICES = np.array([[0, 0, 0], [6, 0, 0], [0, 6, 0], [0, 0, 6]])
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])


def listed(hulls):
    return [(vertices.tolist(), faces.tolist()) for vertices, faces in hulls]


@pytest.mark.parametrize("command", COMMANDS)
def test_the_hulls_and_files_equal_the_commands(command, tmp_path):
    parts = hullsmith.decompose(MUG, tolerance=0.004, max_vertices=40, engine="unreal")
    for suffix in (".json", ".obj", ".glb", ".xml", ".urdf", ".png"):
        theirs, ours = (tmp_path / side / f"out{suffix}" for side in ("theirs", "ours"))
        for path in (theirs, ours):
            path.parent.mkdir(exist_ok=True)
        flags = ["--tolerance=0.004", "--max-vertices=40", "--engine=unreal", "--density=2400"]
        subprocess.run(
            [command, "decompose", MUG, "--preview" if suffix == ".png" else "-o", theirs, *flags], check=True
        )
        parts.save(ours, density=2400)
        assert ours.read_bytes() == theirs.read_bytes()
    stored = json.loads((tmp_path / "theirs/out.json").read_text())
    assert listed(parts) == [(hull["vertices"], hull["triangles"]) for hull in stored["hulls"]]
    assert (parts.error, parts.inertia.tolist()) == (stored["error"], stored["mass"]["inertia"])

    subprocess.run([command, "fracture", TABLE, "-o", tmp_path / "theirs.json", "--pieces=6", "--seed=3"], check=True)
    hullsmith.fracture(TABLE, 6, seed=3).save(tmp_path / "ours.json")
    assert (tmp_path / "ours.json").read_bytes() == (tmp_path / "theirs.json").read_bytes()
    assert subprocess.run([command, "info", tmp_path / "missing.obj"]).returncode == 1


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "g", "i1", ">i4", "u8"])
def test_any_dtype_and_layout_is_the_same_mesh(dtype):
    expected = listed(hullsmith.decompose((VERTICES.tolist(), FACES.tolist())))
    layouts = (np.asfortranarray, lambda array: np.repeat(array[::-1], 2, axis=1)[::-1, ::2])
    for layout in layouts:
        assert listed(hullsmith.decompose([layout(array.astype(dtype)) for array in (VERTICES, FACES)])) == expected


def test_trimesh_goes_in_and_comes_out():
    table = trimesh.load(TABLE)
    parts = hullsmith.decompose(table, max_hulls=np.int64(8), fine_spheres=[(np.zeros(3), 0.1, "1%")])
    hulls = [trimesh.Trimesh(*hull) for hull in parts]
    assert len(parts) == 5 and parts.within_tolerance and all(hull.is_watertight for hull in hulls)
    assert parts.volume == pytest.approx(table.volume) and parts.center == pytest.approx(table.center_mass)
    assert hullsmith.measure(table, hulls).iou > 0.999
    assert hullsmith.measure(TABLE, parts[:1]).missing > 0.5


def test_slices_and_fractures_add_up(tmp_path):
    large, small = hullsmith.slice((VERTICES, FACES), [(0, 0, 1, 3)])
    assert (large.volume, small.volume) == pytest.approx((31.5, 4.5))
    assert small.material_names[small.materials[-1]] == "inside" and len(hullsmith.decompose(small)) == 1
    pieces = hullsmith.fracture((VERTICES, FACES), 9, impact=((1, 1, 1), 0.5))
    assert len(pieces) == 9 and sum(piece.volume for piece in pieces) == pytest.approx(36)
    pieces.save_colliders(tmp_path / "hulls.obj")
    assert hullsmith.measure((VERTICES, FACES), tmp_path / "hulls.obj").error < 0.01


@pytest.mark.parametrize(
    "look",
    [
        {"rough": "1%", "rough_scale": 0.3},
        {"wood": (1, 0, 0), "min_size": "10%"},
        {"bricks": (2, 1, 1), "up": (0, 0, 1)},
        {"glass": (0, 0, 1), "impact": ((1, 1, 0), 0.3)},
        {"within": ((0, 0, 0), 2)},
    ],
    ids=" ".join,
)
def test_each_look_changes_the_pieces_and_keeps_the_mass(look):
    plain, pieces = hullsmith.fracture((VERTICES, FACES)), hullsmith.fracture((VERTICES, FACES), **look)
    assert sum(piece.volume for piece in pieces) == pytest.approx(36) and not any(piece.overlaps for piece in pieces)
    assert [piece.volume for piece in pieces] != [piece.volume for piece in plain]


def test_pieces_keep_their_materials(tmp_path):
    (tmp_path / "wood.mtl").write_text("newmtl oak\nKd 0.5 0.25 0\n")
    lines = [f"v {x} {y} {z}" for x, y, z in VERTICES] + [f"f {a} {b} {c}" for a, b, c in np.add(FACES, 1)]
    (tmp_path / "block.obj").write_text("\n".join(["mtllib wood.mtl", "usemtl oak", *lines]))
    hullsmith.fracture(tmp_path / "block.obj", 3).save(tmp_path / "pieces.obj", cap_color=(1, 0, 0))
    _checksum, library = (tmp_path / "pieces.mtl").read_text().split("\n", 1)
    assert library == "newmtl inside\nKd 1 0 0\nnewmtl oak\nKd 0.5 0.25 0\n"


def test_the_settings_of_pieces_are_the_commands(tmp_path):
    settings = {"pattern": "planes", "axes": "xz", "uv_scale": (2, 3), "cap_material": "pith", "memory_limit": 64}
    pieces = pickle.loads(pickle.dumps(hullsmith.fracture(TABLE, 4, **settings)))
    pieces.save(tmp_path / "ours.json")
    flags = ["--pattern=planes", "--axes=xz", "--uv-scale=2,3", "--cap-material=pith", "--memory-limit=64"]
    subprocess.check_call([COMMANDS[0], "fracture", TABLE, "-o", tmp_path / "theirs.json", "--pieces=4", *flags])
    assert (tmp_path / "ours.json").read_bytes() == (tmp_path / "theirs.json").read_bytes()
    pieces.save(tmp_path / "pieces.obj", cap_color=(1, 0, 0))
    assert "newmtl pith\nKd 1 0 0" in (tmp_path / "pieces.mtl").read_text()
    assert len(hullsmith.fracture((VERTICES, FACES), sites=np.array([[1.0, 1, 1], [3, 1, 1]]))) == 2


@pytest.mark.parametrize(
    ("mesh", "settings", "kind", "cause"),
    [
        (None, {}, TypeError, "not NoneType"),
        ("missing.obj", {}, ValueError, "missing.obj"),
        ((VERTICES[:, :2], FACES), {}, ValueError, r"shape \(n, 3\)"),
        ((VERTICES + 1j, FACES), {}, TypeError, "complex"),
        (([[0, 0, 0], [1]], FACES), {}, (ValueError, TypeError), "vertices"),
        ((VERTICES * np.nan, FACES), {}, ValueError, "vertex 0"),
        ((VERTICES, FACES - 1), {}, ValueError, "face 0 has -1"),
        ((VERTICES, FACES + 2**32), {}, ValueError, "face 0 has 4294967296"),
        ((VERTICES, FACES + 0.5), {}, ValueError, "face 0 has 0.5"),
        ((VERTICES, FACES + 1), {}, ValueError, "uses vertex 4"),
        ((VERTICES, FACES[:0]), {}, ValueError, "no triangles"),
        (TABLE, {"tolerance": "wide"}, ValueError, "tolerance"),
        (TABLE, {"tolerance": [1]}, TypeError, "tolerance"),
        (TABLE, {"tolerance": float("nan")}, ValueError, "tolerance"),
        (TABLE, {"max_hulls": -1}, ValueError, "max_hulls"),
        (TABLE, {"max_hulls": 2.5}, TypeError, "max_hulls"),
        (TABLE, {"memory_limit": 2**31}, ValueError, "in MiB"),
        (TABLE, {"fine_boxes": [((0, 0), (1, 1, 1, 1), "1%")]}, ValueError, "fine_boxes: expected 3"),
        (TABLE, {"threads": 10**6}, ValueError, "threads"),
        (TABLE, {"threshold": 0.05}, TypeError, "'threshold'"),
    ],
)
def test_bad_input_names_its_cause(mesh, settings, kind, cause):
    with pytest.raises(kind, match=cause):
        hullsmith.decompose(mesh, **settings)


def test_the_input_is_never_replaced(tmp_path):
    path = shutil.copy(MUG, tmp_path)
    with pytest.raises(ValueError, match="never replaced"):
        hullsmith.decompose(path).save(path)
    assert Path(path).read_bytes() == MUG.read_bytes()


def test_no_hull_is_written_over_the_input(tmp_path):
    hullsmith.decompose(TABLE).save(tmp_path / "my table.urdf")
    (hull,) = tmp_path.glob("*_meshes/hull_0.obj")
    before = hull.read_bytes()
    with pytest.raises(ValueError, match="never replaced"):
        hullsmith.decompose(hull, margin="5%").save(tmp_path / "my table.urdf")
    assert hull.read_bytes() == before


def test_real_units_reach_the_tolerance_and_the_file(tmp_path):
    block = (VERTICES * 10, FACES)
    parts = pickle.loads(pickle.dumps(hullsmith.decompose(block, units="mm", tolerance="0.1cm")))
    assert parts.tolerance == pytest.approx(1)
    parts.save(tmp_path / "block.urdf", up="y", mass=2)
    (hull,) = tmp_path.glob("block_meshes/*.obj")
    assert trimesh.load(hull).bounds.ravel() == pytest.approx([0, -0.06, 0, 0.06, 0, 0.06])
    with pytest.raises(ValueError, match="units"):
        hullsmith.decompose(block, tolerance="1mm")
    with pytest.warns(UserWarning, match="103.9 m across"):
        hullsmith.decompose(block).save(tmp_path / "block.xml")
    parts.save(tmp_path / "block.glb")
    assert hullsmith.decompose(tmp_path / "block.glb", tolerance="1mm").tolerance == 0.001


def test_a_robot_equals_the_commands(tmp_path):
    arm, links = ROOT / "examples/arm/urdf/arm.urdf", {"finger*": "0.2mm", "base": {"max_hulls": 1}}
    report = hullsmith.robot(arm, tmp_path / "ours/arm.xml", tolerance="1mm", links=links, preview=tmp_path / "arm.png")
    flags = ["--tolerance=1mm", "--link=finger*=0.2mm", "--link=base=--max-hulls 1", "--json"]
    theirs = json.loads(subprocess.check_output([COMMANDS[0], "robot", arm, "-o", tmp_path / "theirs/arm.xml", *flags]))
    assert (tmp_path / "ours/arm.xml").read_bytes() == (tmp_path / "theirs/arm.xml").read_bytes()
    assert report["links"] == theirs["links"] and report.keys() == hullsmith.RobotReport.__required_keys__
    assert (tmp_path / "arm.png").exists()
    with pytest.raises(ValueError, match="elbow"):
        hullsmith.robot(arm, links={"elbow": 0.001})


def test_results_pickle():
    parts, pieces = hullsmith.decompose(MUG), hullsmith.fracture(MUG, 3)
    found = hullsmith.measure(MUG, parts)
    copies = pickle.loads(pickle.dumps((parts, pieces, pieces[0], found)))
    assert (listed(copies[0]), copies[0].error) == (listed(parts), parts.error)
    assert listed(copies[1][0].hulls) == listed(copies[2].hulls) == listed(pieces[0].hulls)
    assert copies[3] == found


def test_version_1_pickles_open():
    parts, pieces = pickle.loads((ROOT / "tests/fixtures/results-v1.pickle").read_bytes())
    assert (len(parts), parts.volume, pieces[1].volume) == pytest.approx((1, 36, 4.5))


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_process_can_work_too():
    expected = listed(hullsmith.decompose(TABLE))
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert listed(pool.apply_async(hullsmith.decompose, (TABLE,)).get(120)) == expected


def test_another_thread_runs_meanwhile_and_ctrl_c_cancels():
    knot = trimesh.load(KNOT)
    # A shell starts background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer needs the GIL, and this job takes far longer.
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt) as caught:
        hullsmith.decompose(knot, tolerance="0.02%", effort="best")
    assert caught.traceback[-1].name == "decompose"
    assert len(hullsmith.decompose(TABLE)) == 5


def test_a_dask_cluster_converts_a_folder_with_a_bad_file(tmp_path):
    (meshes := tmp_path / "meshes/kitchen").mkdir(parents=True)
    for model in (MUG, TABLE):
        shutil.copy(model, meshes)
    (meshes / "bad.obj").write_text("v 0 0\n")
    line = [sys.executable, ROOT / "python/examples/dask_folder.py", meshes.parent, tmp_path / "out", "--workers=2"]
    done = subprocess.run(line, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1 and "bad.obj:1: a vertex needs three" in done.stdout, done.stderr
    assert sorted(path.name for path in (tmp_path / "out/kitchen").iterdir()) == ["mug.obj.xml", "table.off.xml"]
    assert "table.off: 5 hulls" in done.stdout


def test_the_settings_for_contact():
    usual = hullsmith.decompose(MUG)
    assert usual.reach is None and len(hullsmith.decompose(MUG, loose=True)) < len(usual)
    filled = hullsmith.decompose(MUG, reach=0.06)
    assert filled.reach == 0.06 and len(filled) < len(usual)
    assert hullsmith.measure(MUG, filled, reach=0.06).excess < hullsmith.measure(MUG, filled).excess
    simple = hullsmith.decompose(MUG, fewest_vertices=True)
    assert sum(len(vertices) for vertices, _ in simple) < sum(len(vertices) for vertices, _ in usual)
    assert len(hullsmith.decompose(TABLE, tolerance=0)) == 5
    with pytest.raises(ValueError, match="mate 0 enters"):
        hullsmith.decompose((VERTICES, FACES), clear=[(VERTICES + 1, FACES)])
    with pytest.warns(UserWarning, match="mate 0 touches nothing"):
        hullsmith.decompose((VERTICES, FACES), clear=[(VERTICES + 100, FACES)])


def test_primitives_have_their_pose_and_are_measured_as_round(tmp_path):
    turn = trimesh.transformations.rotation_matrix(0.7, (1, 2, 3))
    wheel = trimesh.creation.cylinder(0.5, 0.2, sections=64, transform=turn)
    parts = pickle.loads(pickle.dumps(hullsmith.decompose(wheel, shapes=["hull", "cylinder"], max_vertices=12)))
    (found,) = parts.primitives
    assert (found.kind, found.radius, found.half_length) == ("cylinder", pytest.approx(0.5), pytest.approx(0.1))
    assert abs(found.rotation[:, 2] @ turn[:3, 2]) == pytest.approx(1)
    assert hullsmith.measure(wheel, parts).error < 0.001 < 0.05 < hullsmith.measure(wheel, list(parts)).error
    with pytest.warns(UserWarning, match="no cylinder"):
        parts.save(tmp_path / "wheel.obj")
    assert hullsmith.decompose(TABLE).primitives == [None] * 5
    with pytest.raises(ValueError, match="cone"):
        hullsmith.decompose(wheel, shapes=["cone"])
    with pytest.raises(TypeError, match="shapes"):
        hullsmith.decompose(wheel, shapes="box")
