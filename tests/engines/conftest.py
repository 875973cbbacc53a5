"""Runs the command for tests that load its files in other programs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
COMMAND = Path(os.environ.get("HULLSMITH", ROOT / "target/debug/hullsmith")).resolve()
AWKWARD_NAME = "café <\"x'> & co"
BROWSER_FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
DESKTOP = {"viewport": {"width": 1000, "height": 700}}
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}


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


@pytest.fixture
def textured(tmp_path):
    """A tetrahedron with vertex colours. One face is clear, and the others have an image that is tiled."""
    shutil.copy(ROOT / "docs" / "mug.png", tmp_path / "bark.png")
    (tmp_path / "textured.mtl").write_text("newmtl oak\nmap_Kd -s 2 3 bark.png\nnewmtl glass\nKd 0 0.5 1\nd 0.25\n")
    corners = "v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nv 0 0 1 1 1 1\nvt 0.25 0.125\nvn 0 0 1\n"
    faces = "usemtl oak\nf 1/1/1 3/1/1 2/1/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nusemtl glass\nf 2/1 3/1 4/1\n"
    (path := tmp_path / "textured.obj").write_text("mtllib textured.mtl\n" + corners + faces)
    return path


@pytest.fixture
def browse():
    """Opens an address in headless Chromium, where the page must throw nothing and ask no other place for anything."""
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser, trouble = playwright.chromium.launch(executable_path=path, args=BROWSER_FLAGS), []

        def open_page(address, device=DESKTOP):
            page = browser.new_page(offline=address.startswith("file:"), **device)
            allowed = (address.rpartition("/")[0], "data:", "blob:")
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("request", lambda request: request.url.startswith(allowed) or trouble.append(request.url))
            page.goto(address)
            return page

        yield open_page
        assert trouble == []


def picture(page):
    """The canvas, once what is due has been drawn."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    page.evaluate("document.activeElement.blur()")
    box = page.locator("canvas").bounding_box()
    # The button that resets the view lies at the edge.
    clip = {**box, "y": box["y"] + 60, "height": box["height"] - 120}
    return page.screenshot(clip=clip, style="#picked { visibility: hidden; }")


def swipe(page, selector, right, down):
    """Moves a finger from a point three quarters along a control, and gives how far the control has scrolled."""
    page.locator(selector).scroll_into_view_if_needed()
    box, session = page.locator(selector).bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 0.75 * box["width"], box["y"] + box["height"] / 2
    for step in range(7):
        points = [{"x": x + right * step / 5, "y": y + down * step / 5}] if step < 6 else []
        kind = {0: "touchStart", 6: "touchEnd"}.get(step, "touchMove")
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    picture(page)
    return page.locator(selector).bounding_box()["y"] - box["y"]


def middle(page):
    box = page.locator("canvas").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
