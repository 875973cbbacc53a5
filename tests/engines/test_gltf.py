"""GLB files, by Khronos's validator."""

import json
import subprocess
from pathlib import Path

import pytest

VALIDATE = """
const bytes = new Uint8Array(require("fs").readFileSync(process.argv[1]));
require("gltf-validator").validateBytes(bytes).then((report) => console.log(JSON.stringify(report)));
"""


@pytest.mark.parametrize(
    "line",
    [
        ["decompose"],
        ["decompose", "--per-object", "--engine", "unreal"],
        ["fracture", "--engine", "godot"],
        ["slice", "--plane=0,1,0,0.03", "--no-caps"],
    ],
    ids=" ".join,
)
def test_the_validator_finds_no_fault(hullsmith, awkward, tmp_path, line):
    for model in ("mug.obj", awkward):
        hullsmith(line[0], model, "-o", "out.glb", *line[1:])
        command = ["node", "--eval", VALIDATE, tmp_path / "out.glb"]
        report = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
        assert report["info"]["totalTriangleCount"] > 0
        assert (report["issues"]["numErrors"], report["issues"]["numWarnings"]) == (0, 0), report["issues"]
