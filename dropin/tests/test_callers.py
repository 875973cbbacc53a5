"""Real programs on the installed package, beside the real CoACD and V-HACD."""

import multiprocessing
import os
import re
import shutil
import subprocess
import sys
from ast import literal_eval
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import files, version
from pathlib import Path

import coacd
import hullsmith
import mujoco
import pytest
import trimesh

DATA = Path(__file__).parents[2] / "data"
NOTICE = "is standing in for"


def python(code, **environment):
    line = [sys.executable, "-c", code]
    return subprocess.run(line, env=os.environ | environment, check=True, capture_output=True, text=True)


def test_obj2mjcf_makes_a_model_that_mujoco_loads(tmp_path):
    shutil.copy(DATA / "mug.obj", tmp_path)
    line = [Path(sys.executable).with_name("obj2mjcf"), "--obj-dir", tmp_path, "--decompose", "--save-mjcf"]
    done = subprocess.run(
        [*line, "--coacd-args.max-convex-hull", "12"], check=True, capture_output=True, text=True, timeout=120
    )
    assert f"{NOTICE} CoACD" in done.stderr
    hulls = [trimesh.load_mesh(path) for path in tmp_path.glob("mug/mug_collision_*.obj")]
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "mug/mug.xml"))
    assert 6 < len(hulls) == (model.geom_contype != 0).sum() <= 12
    assert hullsmith.measure(DATA / "mug.obj", hulls).missing < 1e-6


def test_trimesh_gets_the_table_exactly():
    table = trimesh.load_mesh(DATA / "table.off")
    hulls = table.convex_decomposition()
    assert len(hulls) == 5 and all(hull.is_convex for hull in hulls)
    assert sum(hull.volume for hull in hulls) == pytest.approx(table.volume)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_child_process_gets_the_same_hulls(method):
    gear = trimesh.load_mesh(DATA / "gear.obj")
    mesh = coacd.Mesh(gear.vertices, gear.faces)
    ours = coacd.run_coacd(mesh)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        theirs = pool.submit(coacd.run_coacd, mesh).result(120)
    assert [vertices.tolist() for vertices, _ in theirs] == [vertices.tolist() for vertices, _ in ours]


def test_it_says_once_what_it_is_unless_told_to_be_quiet():
    call = "coacd.run_coacd(coacd.Mesh([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]));"
    said = python(f"import coacd; {call * 2}")
    assert said.stdout == "" and said.stderr.count(NOTICE) == 1 and "HULLSMITH_DROPIN=0" in said.stderr
    assert python(f"import coacd; coacd.set_log_level('error'); {call}").stderr == ""


def test_the_real_packages_are_whole_and_can_be_switched_back_to():
    code = "import coacd, vhacdx; print(coacd.__file__, vhacdx.__file__, sep='\\n')"
    ours, real = (set(map(Path, python(code, HULLSMITH_DROPIN=on).stdout.splitlines())) for on in "10")
    own, theirs = (
        {Path(file.locate()) for name in names for file in files(name)}
        for names in (["hullsmith-dropin"], ["coacd", "vhacdx"])
    )
    assert ours < own and real < theirs and not own & theirs


def test_the_arguments_are_those_of_the_real_packages():
    listed = "print([(own.name, own.default) for own in inspect.signature({}).parameters.values()][{}:])"
    of_coacd = "import coacd, inspect;" + listed.format("coacd.run_coacd", 0)
    assert python(of_coacd).stdout == python(of_coacd, HULLSMITH_DROPIN="0").stdout
    # The real function is compiled, and has its signature only as text.
    text = python("import vhacdx; print(vhacdx.compute_vhacd.__doc__)", HULLSMITH_DROPIN="0").stdout
    real = [(name, literal_eval(default)) for name, default in re.findall(r"(\w+): [\w. |]+ = ([^,)]+)", text)]
    assert literal_eval(python("import vhacdx, inspect;" + listed.format("vhacdx.compute_vhacd", 2)).stdout) == real


def test_starting_python_loads_no_library():
    assert python("import sys; print({'numpy', 'hullsmith'} & set(sys.modules))").stdout.strip() == "set()"


def test_the_version_is_hullsmiths():
    assert version("hullsmith-dropin") == hullsmith.__version__
