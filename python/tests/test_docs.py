"""The examples in Python in the README and the manual."""

import re
import shutil
from pathlib import Path

import hullsmith
import pytest
import trimesh

ROOT = Path(__file__).parents[2]
BLOCKS = [
    pytest.param(code, id=page.stem)
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    # The tests of the extension run Blender's.
    if page.stem != "blender"
    for code in re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("code", BLOCKS)
def test_an_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mesh = trimesh.load(ROOT / "data/table.off")
    for name in ("vase.glb", "crate.glb"):
        mesh.export(name)
    shutil.copy(ROOT / "docs/mug.png", "pine.png")
    shutil.copytree(ROOT / "examples/scenes", "examples/scenes")
    hullsmith.robot(ROOT / "examples/arm/urdf/arm.urdf", "arm.urdf", samples=0)
    names = {"mesh": mesh, "vertices": mesh.vertices, "faces": mesh.faces, "other_hulls": [mesh]}
    # A line that is marked so shows another library's call.
    exec(re.sub(r".*# before\n", "", code), {"hullsmith": hullsmith, **names})
