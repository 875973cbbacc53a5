"""Compares hullsmith with CoACD and V-HACD on every mesh in a folder.

    pip install -r benches/requirements.txt
    cargo build --release
    python benches/peers.py data

Each peer runs at its defaults. hullsmith is then asked for the error that the peer reached, and
`hullsmith measure` judges both.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import trimesh
from numpy.typing import NDArray

Parts = list[tuple[NDArray[Any], NDArray[Any]]]
Peer = Callable[[NDArray[Any], NDArray[Any]], Parts]

EXTENSIONS = {".obj", ".off", ".stl", ".ply", ".gltf", ".glb"}
# Errors below this share of the diagonal count as equal.
ERROR_FLOOR = 0.005


def coacd(vertices: NDArray[Any], faces: NDArray[Any]) -> Parts:
    import coacd as peer

    peer.set_log_level("error")
    return list(peer.run_coacd(peer.Mesh(vertices, faces)))


def vhacd(vertices: NDArray[Any], faces: NDArray[Any]) -> Parts:
    import vhacdx as peer

    counted = np.insert(faces, 0, 3, axis=1).astype(np.uint32)
    return list(peer.compute_vhacd(vertices, counted.ravel()))


PEERS: dict[str, Peer] = {"coacd": coacd, "vhacd": vhacd}


def run_peer(name: str, path: Path, output: Path) -> float:
    """Writes the peer's hulls as OBJ, and returns the seconds that it took to find them."""
    mesh = trimesh.load_mesh(path)
    mesh.merge_vertices(merge_tex=True, merge_norm=True)
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)
    # The first call loads the peer's library, which is not its work.
    tetrahedron = np.eye(4, 3), np.array([[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
    PEERS[name](*tetrahedron)
    start = time.perf_counter()
    parts = PEERS[name](vertices, faces)
    seconds = time.perf_counter() - start
    with output.open("w", encoding="utf-8") as file:
        for index, (points, triangles) in enumerate(parts):
            print(f"o hull_{index}", file=file)
            np.savetxt(file, points, "v %.17g %.17g %.17g")
            np.savetxt(file, np.reshape(triangles, (-1, 3)).astype(int) - len(points), "f %d %d %d")
    return seconds


def compare(command: Path, name: str, path: Path, scratch: Path) -> tuple[float, float]:
    """Prints one row, and returns hullsmith's hulls and seconds as shares of the peer's."""

    def report(*arguments: str | Path) -> Any:
        return json.loads(subprocess.check_output([command, *arguments, "--json"]))

    # A peer that crashes takes only its own process down.
    with ProcessPoolExecutor(1) as pool:
        seconds = pool.submit(run_peer, name, path, scratch).result()
    theirs = report("measure", path, scratch)
    tolerance = max(theirs["error"], ERROR_FLOOR * theirs["diagonal"])
    said = report("decompose", path, "-o", scratch, "--tolerance", str(tolerance))
    ours = report("measure", path, scratch)
    errors = [100 * side["error"] / side["diagonal"] for side in (ours, theirs)]
    print(
        f"{path.name:24} {ours['hulls']:4}/{theirs['hulls']:<4} {errors[0]:5.2f}/{errors[1]:<5.2f}"
        f" {ours['iou']:5.2f}/{theirs['iou']:<5.2f} {said['seconds']:7.3f}/{seconds:.3f}",
        flush=True,
    )
    return ours["hulls"] / theirs["hulls"], said["seconds"] / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peer", choices=PEERS, action="append", help="by default, both")
    parser.add_argument("--hullsmith", type=Path, default=Path(__file__).parents[1] / "target/release/hullsmith")
    arguments = parser.parse_args()
    # The peers must be the real ones, even where hullsmith-dropin is installed.
    os.environ["HULLSMITH_DROPIN"] = "0"
    paths = sorted(path for path in arguments.folder.iterdir() if path.suffix.lower() in EXTENSIONS)
    for name in arguments.peer or PEERS:
        print(f"{'hullsmith/' + name:24} {'hulls':^9} {'error %':^11} {'IoU':^11} {'seconds':^15}")
        ratios = []
        with tempfile.TemporaryDirectory() as folder:
            for path in paths:
                try:
                    ratios.append(compare(arguments.hullsmith, name, path, Path(folder, "hulls.obj")))
                except (BrokenProcessPool, subprocess.CalledProcessError, ValueError) as error:
                    print(f"{path.name:24} left out: {error}")
        if ratios:
            hulls, seconds = map(geometric_mean, zip(*ratios, strict=True))
            print(f"geometric means: {hulls:.2f} of the hulls, in 1/{1 / seconds:.0f} of the time\n")


if __name__ == "__main__":
    main()
