"""Packs the extension around the wheel in HULLSMITH_WHEEL, and installs it in a Blender with no settings of its own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    line = [sys.executable, ROOT / "blender/build.py", os.environ["HULLSMITH_WHEEL"], "--out", folder]
    return Path(subprocess.check_output(line, text=True).strip())


@pytest.fixture(scope="session")
def installed(archive, tmp_path_factory):
    # Blender reads this when it is first imported.
    os.environ["BLENDER_USER_RESOURCES"] = str(tmp_path_factory.mktemp("blender"))
    import bpy

    bpy.ops.extensions.package_install_files(filepath=str(archive), repo="user_default", enable_on_install=True)
    return bpy


@pytest.fixture
def bpy(installed):
    """Blender with the extension, and an empty scene."""
    installed.ops.wm.read_homefile(use_empty=True)
    return installed
