"""Spreads a folder of meshes over a Dask cluster.

    pip install "dask[distributed]"
    python dask_folder.py MESHES COLLIDERS [--scheduler tcp://HOST:8786]

Every worker needs hullsmith, and must see both folders under the same paths. Without a scheduler,
the workers are processes on this machine.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

import hullsmith
from distributed import Client, as_completed

SUFFIXES = {".obj", ".off", ".stl", ".ply", ".gltf", ".glb"}


def convert(source: Path, target: Path, tolerance: str) -> str:
    # The cluster already has a task on each core.
    parts = hullsmith.decompose(source, tolerance=tolerance, threads=1)
    target.parent.mkdir(parents=True, exist_ok=True)
    parts.save(target)
    return f"{len(parts)} hulls, error {parts.error:.4g}"


def convert_all(client: Client, meshes: Path, output: Path, tolerance: str) -> Iterator[tuple[Path, bool, str]]:
    """Yields each mesh as it finishes, with whether it succeeded and a summary or the cause."""
    sources = {}
    for source in sorted(path for path in meshes.rglob("*") if path.suffix.lower() in SUFFIXES):
        # Keeping the mesh's own suffix keeps a.obj and a.stl apart.
        target = output / f"{source.relative_to(meshes)}.xml"
        sources[client.submit(convert, source, target, tolerance, pure=False)] = source
    for future in as_completed(sources):
        error = future.exception()
        yield sources[future], error is None, str(error or future.result())


def main() -> int:
    parser = argparse.ArgumentParser(description="Writes an MJCF model for each mesh in a folder.")
    parser.add_argument("meshes", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--tolerance", default="2%")
    parser.add_argument("--scheduler", help="the cluster's address")
    parser.add_argument("--workers", type=int, help="without a scheduler, how many processes to start")
    arguments = parser.parse_args()
    if not arguments.meshes.is_dir():
        parser.error(f"{arguments.meshes} is not a folder")

    local = {"n_workers": arguments.workers, "threads_per_worker": 1, "dashboard_address": None}
    status = 0
    with Client(arguments.scheduler) if arguments.scheduler else Client(**local) as client:
        results = convert_all(client, arguments.meshes.resolve(), arguments.output.resolve(), arguments.tolerance)
        for source, succeeded, text in results:
            print(f"{source}: {text}" if succeeded else f"failed: {text}")
            status |= not succeeded
    return status


if __name__ == "__main__":
    sys.exit(main())
