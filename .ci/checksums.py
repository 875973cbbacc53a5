"""Prints a checksum of each file that a build of the command writes for a fixed set of jobs.

    python .ci/checksums.py COMMAND [ARGUMENT]...

The builds for all platforms must print the same.
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
JOBS = [
    "decompose data/mug.obj -o out/mug.json",
    "decompose data/knot.off --max-hulls 8 --max-vertices 16 --effort fast -o out/knot.obj",
    "decompose data/creature.obj --disjoint --physics -o out/creature.glb",
    "decompose data/gear.obj --shapes hull,box,cylinder -o out/gear.xml",
    "decompose data/table.off --tolerance 0 -o out/table.usda",
    "fracture data/mug.obj --pieces 12 --rough 1% -o out/pieces.json",
    "fracture data/table.off --glass 0,1,0 --impact 0,0,0,0.3 -o out/shards.glb",
    "robot arm/urdf/arm.urdf --samples 20 -o out/arm.xml",
]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command = [str(Path(shutil.which(sys.argv[1]) or sys.argv[1]).absolute()), *sys.argv[2:]]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "data", Path(folder, "data"))
        shutil.copytree(ROOT / "examples/arm", Path(folder, "arm"))
        (out := Path(folder, "out")).mkdir()
        for job in JOBS:
            subprocess.run([*command, *job.split()], cwd=folder, check=True, stdout=sys.stderr)
        # Windows would sort paths and end lines in its own way.
        for name in sorted(path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()):
            sys.stdout.buffer.write(f"{hashlib.sha256((out / name).read_bytes()).hexdigest()}  {name}\n".encode())


if __name__ == "__main__":
    main()
