"""GLB files, by Khronos's validator."""

import json
import subprocess
from pathlib import Path

import pytest
import trimesh

PICTURE = Path(__file__).parents[2] / "docs" / "mug.png"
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
        ["decompose", "--per-object", "--physics", "--visual", "--up", "z"],
        ["fracture", "--physics"],
        ["decompose", "--static-body", "--shapes", "hull,box,capsule,cylinder"],
        ["decompose", "--engine", "godot", "--shapes", "box"],
        ["fracture", "--rough", "1%", "--cap-color", "1,0.5,0", "--cap-image", str(PICTURE)],
        ["slice", "--plane=0,1,0,0.03", "--no-caps"],
    ],
    ids=lambda line: " ".join(line[:6]),
)
def test_the_validator_finds_no_fault(hullsmith, awkward, textured, tmp_path, line):
    for model in ("mug.obj", awkward, textured):
        hullsmith(line[0], model, "-o", "out.glb", *line[1:])
        command = ["node", "--eval", VALIDATE, tmp_path / "out.glb"]
        report = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
        # Godot's boxes are shapes without a mesh.
        assert (report["info"]["totalTriangleCount"] > 0) == ("box" not in line)
        assert (report["issues"]["numErrors"], report["issues"]["numWarnings"]) == (0, 0), report["issues"]


@pytest.mark.parametrize(
    "line",
    [
        ["scene", "examples/scenes/yard.glb", "--rule", "crate*=dynamic --shapes box", "--scale", "2"],
        ["scene", "examples/scenes/yard.glb", "--engine", "unreal"],
        ["scene", "tests/exported/meshopt-ext.glb"],
        ["scene", "data/mug.obj"],
        ["skeleton", "examples/scenes/figure.glb"],
        ["skeleton", "tests/exported/bending.fbx"],
    ],
    ids=lambda line: " ".join(line[:3]),
)
def test_the_validator_finds_no_error_in_a_scene_with_colliders(hullsmith, tmp_path, line):
    hullsmith(line[0], Path(__file__).parents[2] / line[1], "-o", "out.glb", *line[2:])
    command = ["node", "--eval", VALIDATE, tmp_path / "out.glb"]
    report = json.loads(subprocess.check_output(command, cwd=Path(__file__).parent))
    assert report["issues"]["numErrors"] == 0 and report["info"]["totalTriangleCount"] > 0, report["issues"]


def test_a_rigid_body_has_a_convex_shape_for_each_hull(hullsmith, tmp_path):
    report = hullsmith("decompose", "mug.obj", "-o", "mug.glb", "--physics", "--visual", "--mass", 0.3)
    content = (tmp_path / "mug.glb").read_bytes()
    root = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])
    (body,) = (root["nodes"][top] for top in root["scenes"][0]["nodes"])
    motion = body["extensions"]["OMI_physics_body"]["motion"]
    x, y, z, w = body["rotation"]
    centre = trimesh.transformations.quaternion_matrix([w, x, y, z])[:3, :3] @ motion["centerOfMass"]
    assert [motion["mass"], *centre] == pytest.approx([0.3, *report["center"]], abs=1e-7)
    visual, *hulls = (root["nodes"][child] for child in body["children"])
    assert "mesh" in visual and len(hulls) == report["hulls"]
    for hull in hulls:
        shape = root["extensions"]["OMI_physics_shape"]["shapes"][
            hull["extensions"]["OMI_physics_body"]["collider"]["shape"]
        ]
        assert root["meshes"][shape["convex"]["mesh"]]["name"] == hull["name"] and "mesh" not in hull
