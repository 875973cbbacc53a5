"""Packs the Blender extension with Hullsmith's wheels, one for each platform that it should run on."""

import argparse
import json
import re
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "blender/extension"
MANIFEST = "blender_manifest.toml"
WHEEL = re.compile(r"hullsmith-(?P<version>[^-]+)-cp\d+-abi3-(?P<platform>.+)\.whl")
# Blender's name for each platform, and the wheels' tags for it.
PLATFORMS = {
    "linux-x64": r"(many)?linux.*_x86_64",
    "linux-arm64": r"(many)?linux.*_aarch64",
    "macos-x64": r"macosx_.*_x86_64",
    "macos-arm64": r"macosx_.*_arm64",
    "windows-x64": r"win_amd64",
    "windows-arm64": r"win_arm64",
}


def version_and_platform(wheel: Path) -> tuple[str, str]:
    if not wheel.is_file():
        raise ValueError(f"{wheel}: there is no such file")
    if not (name := WHEEL.fullmatch(wheel.name)):
        raise ValueError(f"{wheel}: this is not a wheel of hullsmith")
    for platform, tags in PLATFORMS.items():
        if re.fullmatch(tags, name["platform"]):
            return name["version"], platform
    raise ValueError(f"{wheel}: Blender does not run on {name['platform']}")


def build(wheels: list[Path], folder: Path) -> Path:
    versions, platforms = zip(*map(version_and_platform, wheels), strict=True)
    if len(set(versions)) > 1 or len(set(platforms)) < len(platforms):
        raise ValueError("the wheels must have the same version, and each be for another platform")
    added = {"version": versions[0], "platforms": platforms, "wheels": [f"./wheels/{own.name}" for own in wheels]}
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in added.items()]
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"hullsmith-blender-{versions[0]}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, (SOURCE / MANIFEST).read_text(encoding="utf-8") + "".join(lines))
        for file in sorted([*SOURCE.glob("*.py"), *ROOT.glob("LICENSE-*")]):
            archive.write(file, file.name)
        for wheel in wheels:
            archive.write(wheel, f"wheels/{wheel.name}")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheels", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, default=Path("."), help="the folder for the zip file")
    arguments = parser.parse_args()
    try:
        print(build(arguments.wheels, arguments.out))
    except ValueError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
