"""Runs the command for tests that load its files in other programs."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMAND = Path(os.environ.get("HULLSMITH", ROOT / "target/debug/hullsmith")).resolve()
AWKWARD_NAME = "café <\"x'> & co"


@pytest.fixture
def hullsmith(tmp_path):
    """Runs a subcommand in a scratch folder, on a model in data/ or any path, and gives its report."""

    def run(subcommand, model, *options):
        line = [COMMAND, subcommand, ROOT / "data" / model, *map(str, options), "--json"]
        return json.loads(subprocess.run(line, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout)

    return run


@pytest.fixture
def awkward(tmp_path):
    """Two textured tetrahedra and a sheet, all with a name that would break careless XML or HTML."""
    corners = "v {0} 0 0\nv {1} 0 0\nv {0} 1 0\nv {0} 0 1\n"
    faces = ["f -4/1/1 -2/2/1 -3/1/2", "f -4 -3 -1", "f -4 -1 -2", "f -3 -2 -1"]
    objects = [(0, faces), (2, faces), (4, faces[:1])]
    head = f"o {AWKWARD_NAME}\nusemtl {AWKWARD_NAME}\n"
    text = "".join(head + corners.format(x, x + 1) + "\n".join(own) + "\n" for x, own in objects)
    path = tmp_path / f"{AWKWARD_NAME}.obj"
    path.write_text("vt 0 0\nvt 1 1\nvn 0 0 -2\nvn 0 0 0\n" + text, encoding="utf-8")
    return path
