"""The extension in the Blender program that BLENDER names, with real events. Without a screen, use xvfb-run."""

import json
import os
import subprocess

import pytest
from conftest import ROOT


@pytest.mark.skipif("BLENDER" not in os.environ, reason="needs the Blender program")
def test_escape_cancels_and_the_keys_undo_and_redo(archive, tmp_path):
    flags = ["--factory-startup", "--enable-event-simulate", "--window-geometry", "0", "0", "1300", "800"]
    script = ["--python", ROOT / "blender/tests/window.py", "--", archive, ROOT / "data/mug.obj", tmp_path]
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path)}
    subprocess.run([os.environ["BLENDER"], *flags, *script], env=environment, check=True, timeout=400)
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert "failure" not in seen, seen["failure"]
    assert seen["cancelled"] == seen["undone"] == ["Cube", "mug"]
    assert seen["made"] == seen["redone"] and "UCX_mug_09" in seen["made"] and seen["pieces"] == 20
