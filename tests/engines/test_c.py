"""The installed C library, under the address sanitizer."""

import json
import os
import re
import shlex
import subprocess

import pytest
from conftest import ROOT

FLAGS = "-fsanitize=address -Wall -Wextra -Werror"


def run(*line, **options):
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    build, prefix = tmp_path_factory.mktemp("build"), tmp_path_factory.mktemp("prefix")
    target = os.environ.get("CARGO_TARGET_DIR", ROOT / "target")
    run("cmake", "-S", ROOT / "c", "-B", build, f"-DCARGO_TARGET_DIR={target}", "-DCMAKE_INSTALL_LIBDIR=lib")
    run("cmake", "--build", build)
    run("cmake", "--install", build, "--prefix", prefix)
    return prefix


def test_the_example_links_both_ways_with_cmake(prefix, tmp_path):
    run("cmake", "-S", ROOT / "c/examples", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DCMAKE_C_FLAGS={FLAGS}")
    run("cmake", "--build", tmp_path)
    static, shared = run(tmp_path / "step"), run(tmp_path / "step_shared")
    assert static == shared
    assert [line.split(", hulls")[0] for line in static.splitlines()] == [
        "decompose: bodies 1, volume 3.000",
        "slice: bodies 2, volume 3.000",
        "fracture: bodies 8, volume 3.000",
    ]


def test_wrong_calls_fail_and_the_hulls_are_the_commands(prefix, hullsmith, tmp_path):
    found = run("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/hullsmith.pc")
    flags = [*FLAGS.split(), *shlex.split(found), f"-Wl,-rpath,{prefix}/lib"]
    run("cc", ROOT / "c/tests/calls.c", "-o", tmp_path / "calls", *flags)
    rows = [line.split() for line in (ROOT / "data/mug.obj").read_text().splitlines()]
    vertices = [" ".join(row[1:]) for row in rows if row[:1] == ["v"]]
    corners = [vertices[int(corner.split("/")[0]) - 1] for row in rows if row[:1] == ["f"] for corner in row[1:]]
    printed = run(tmp_path / "calls", input="\n".join(corners))

    hullsmith("decompose", "mug.obj", "-o", "mug.json")
    hulls = json.loads((tmp_path / "mug.json").read_text())["hulls"]
    expected = [[along for vertex in hull["vertices"] for along in vertex] for hull in hulls]
    assert [list(map(float.fromhex, line.split())) for line in printed.splitlines()] == expected


def test_mingw_gets_the_files_that_rust_makes_for_it(tmp_path):
    # To CMake, GCC on Windows is MinGW. Nothing is linked here, so any GCC will do.
    windows = {"SYSTEM_NAME": "Windows", "C_COMPILER": "gcc", "RC_COMPILER": "true"}
    windows |= {"TRY_COMPILE_TARGET_TYPE": "STATIC_LIBRARY", "INSTALL_LIBDIR": "lib"}
    run("cmake", "-S", ROOT / "c", "-B", tmp_path, *(f"-DCMAKE_{name}={value}" for name, value in windows.items()))
    target = "x86_64-pc-windows-gnu"
    crate = ["--crate-name=hullsmith", "--crate-type=cdylib,staticlib", f"--target={target}"]
    shared, static = run("rustc", *crate, "--print=file-names", "-", input="").split()
    # rustc does not list the import library, which it names after the DLL.
    made = {shared, static, f"lib{shared}.a"}
    assert set(re.findall(rf'/{target}/release/([^"]+)"', (tmp_path / "cmake_install.cmake").read_text())) == made
    assert set(re.findall(r'/(?:bin|lib)/([^"]+)"', (tmp_path / "hullsmith-config.cmake").read_text())) == made


def test_the_example_in_the_manual_runs(prefix, tmp_path):
    (code,) = re.findall(r"```c\n(.*?)```", (ROOT / "docs/c.md").read_text(encoding="utf-8"), re.DOTALL)
    (tmp_path / "manual.c").write_text(f"""
        #include <stdio.h>
        #include <hullsmith.h>
        int main(void) {{
            const float positions[] = {{0, 0, 0, 1, 0, 0, 0, 1, 0}};
            const uint32_t indices[] = {{0, 1, 2}};
            const size_t vertex_count = 3, triangle_count = 1;
            {code}
            printf("%zu", hullsmith_result_part_count(result, 0));
        }}""")
    found = run("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/hullsmith.pc")
    run("cc", tmp_path / "manual.c", "-o", tmp_path / "manual", *shlex.split(found), f"-Wl,-rpath,{prefix}/lib")
    assert run(tmp_path / "manual") == "1"
