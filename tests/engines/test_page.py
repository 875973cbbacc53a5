"""The HTML preview, in headless Chromium with no network."""

import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
# The part of the window that the controls leave free.
VIEW = {"x": 300, "y": 0, "width": 600, "height": 600}


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        page = browser.new_page(offline=True, viewport={"width": 900, "height": 600})
        trouble = []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url))
        yield page
        assert trouble == []


def test_every_control_changes_the_view(hullsmith, page, tmp_path):
    report = hullsmith("decompose", "mug.obj", "--preview", "mug.html")
    page.goto((tmp_path / "mug.html").as_uri())
    assert page.inner_text("#summary") == f"{report['hulls']} hulls"

    def drag():
        page.mouse.move(500, 300)
        page.mouse.down()
        page.mouse.move(600, 340)
        page.mouse.up()

    views = [page.screenshot(clip=VIEW)]
    assert page.screenshot(clip=VIEW) == views[0]
    for act in (
        drag,
        lambda: page.fill("#explode", "0.8"),
        lambda: page.check("#mesh"),
        lambda: page.uncheck("#hulls"),
        lambda: page.uncheck("#mesh"),
        lambda: page.check("#error"),
    ):
        act()
        views.append(page.screenshot(clip=VIEW))
    assert len(set(views)) == len(views)
    assert page.is_visible("#marker")
    largest = float(re.search(r"is ([\d.e-]+),", page.inner_text("#largest"))[1])
    assert 0.8 * report["error"] < largest < 1.01 * report["error"]


def test_a_name_stays_text(hullsmith, awkward, page, tmp_path):
    path = awkward.rename(tmp_path / "<!--<script><img src=x onerror=alert(1)>{data}.obj")
    report = hullsmith("fracture", path, "-o", "pieces.json", "--preview", "pieces.html")
    page.goto((tmp_path / "pieces.html").as_uri())
    assert page.title() == page.inner_text("h1") == path.name
    assert page.inner_text("#summary") == f"{report['pieces']} pieces, {report['hulls']} hulls"
