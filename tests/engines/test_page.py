"""The HTML preview, in headless Chromium with no network."""

import json
import re

import pytest
from conftest import DESKTOP, PHONE, middle, picture


@pytest.fixture
def mug(hullsmith, browse, tmp_path):
    """Opens the mug's preview, and gives the page and the command's report."""

    def open_page(device=DESKTOP):
        report = hullsmith("decompose", "mug.obj", "-o", "mug.json", "--preview", "mug.html")
        return browse((tmp_path / "mug.html").as_uri(), device), report

    return open_page


def drag(page, right, down, button="left"):
    x, y = middle(page)
    page.mouse.move(x, y)
    page.mouse.down(button=button)
    page.mouse.move(x + right, y + down)
    page.mouse.up(button=button)


def touch(page, *moments):
    """Each moment lists the fingers' distances to the right of the middle."""
    x, y = middle(page)
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart"] + ["touchMove"] * (len(moments) - 1) + ["touchEnd"]
    for kind, fingers in zip(kinds, [*moments, []], strict=True):
        points = [{"x": x + right, "y": y, "id": finger} for finger, right in enumerate(fingers)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def pick(page, x, y):
    page.mouse.click(x, y)
    return page.inner_text("#picked h2") if page.is_visible("#picked") else None


def test_every_control_changes_the_view(mug):
    page, report = mug()
    assert page.inner_text("#summary") == f"{report['hulls']} hulls"
    views = [picture(page)]
    assert picture(page) == views[0]
    for act in (
        lambda: drag(page, 100, 40),
        lambda: page.press("canvas", "+"),
        lambda: page.select_option("#axis", "z"),
        lambda: page.fill("#depth", "0.1"),
        lambda: page.fill("#explode", "0.8"),
        lambda: page.check("#error"),
        lambda: page.check("#mesh"),
        lambda: page.uncheck("#hulls"),
    ):
        act()
        views.append(picture(page))
    assert len(set(views)) == len(views)


def test_the_error_is_the_commands_and_its_ring_hides_behind_walls(mug):
    page, report = mug()
    page.check("#error")
    page.click("#worst")
    picture(page)
    assert float(page.inner_text("#largest").split()[0]) == pytest.approx(report["error"], rel=1e-3)
    assert page.is_visible("#marker")
    # The worst place may be on the rim or under the foot, so the view tilts as well.
    for key in ["ArrowUp"] * 12 + ["ArrowDown"] * 24 + ["ArrowUp"] * 12 + ["ArrowLeft"] * 32:
        page.press("canvas", key)
        picture(page)
        if page.is_hidden("#marker"):
            return
    pytest.fail("the ring shows from every side")


def test_a_click_names_a_hull_and_can_isolate_it(mug, tmp_path):
    page, _ = mug()
    picture(page)
    index = int(re.search(r"\d+", pick(page, *middle(page)))[0])
    hull = json.loads((tmp_path / "mug.json").read_text())["hulls"][index]
    assert page.locator("#picked dt").all_inner_texts() == ["Vertices", "Volume", "Error"]
    assert page.locator("#picked dd").first.inner_text() == str(len(hull["vertices"]))
    among_others = picture(page)
    page.check("#isolate")
    assert picture(page) != among_others
    assert pick(page, middle(page)[0], 690) is None and not page.is_checked("#isolate")


def test_panning_carries_the_model_along_and_reset_undoes_it(mug):
    page, _ = mug()
    start, (x, y) = picture(page), middle(page)
    name = pick(page, x, y)
    drag(page, 300, 0, "right")
    assert pick(page, x + 300, y) == name and pick(page, x - 100, y) is None
    page.click("#reset")
    assert picture(page) == start


def test_a_phone_pinches_and_its_panel_leaves_the_model_free(mug):
    page, _ = mug(PHONE)
    canvas, panel = page.locator("canvas").bounding_box(), page.locator("aside").bounding_box()
    assert canvas["height"] > 390 and canvas["y"] + canvas["height"] <= panel["y"] + 1
    picture(page)
    x, y = middle(page)
    assert pick(page, x, y + 190) is None
    touch(page, [-20, 20], [-50, 50], [-80, 80])
    picture(page)
    assert pick(page, x, y + 190) is not None


def test_after_back_the_picture_agrees_with_the_boxes(mug, tmp_path):
    page, _ = mug()
    pictures = {False: picture(page)}
    page.check("#mesh")
    pictures[True] = picture(page)
    (tmp_path / "other.html").write_text("<p>Another page</p>")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    assert picture(page) == pictures[page.is_checked("#mesh")]


def test_a_lost_context_is_told_and_comes_back(mug):
    page, _ = mug()
    start = picture(page)
    page.evaluate(
        "void (loser = document.querySelector('canvas').getContext('webgl2').getExtension('WEBGL_lose_context'))"
    )
    page.evaluate("loser.loseContext()")
    page.wait_for_selector("#status:not(:empty)")
    page.evaluate("loser.restoreContext()")
    page.wait_for_selector("#status:empty", state="attached")
    assert picture(page) == start


def test_a_name_stays_text(hullsmith, browse, awkward, tmp_path):
    path = awkward.rename(tmp_path / "<!--<script><img src=x onerror=alert(1)>{data}.obj")
    report = hullsmith("fracture", path, "-o", "pieces.json", "--preview", "pieces.html")
    page = browse((tmp_path / "pieces.html").as_uri())
    assert page.title() == page.inner_text("h1") == path.name
    assert page.inner_text("#summary") == f"{report['pieces']} pieces, {report['hulls']} hulls"
