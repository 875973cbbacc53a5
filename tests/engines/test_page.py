"""The HTML preview, in headless Chromium with no network."""

import base64
import json
import re

import numpy as np
import pytest
import trimesh
from conftest import DESKTOP, PHONE, ROOT, middle, picture, swipe

ARM = ROOT / "examples/arm/urdf/arm.urdf"
DECODE = """async (png) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
    await image.decode();
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    return [image.width, btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""))];
}"""
# Clicks all over the picture, and gives the names that came up.
PICK_ALL = """() => {
    const [canvas, names] = [document.querySelector("canvas"), new Set()];
    const { x, y, width, height } = canvas.getBoundingClientRect();
    canvas.setPointerCapture = () => {};
    for (let at = 0; at < 400; at++) {
        const place = { clientX: x + (width * (at % 20)) / 20, clientY: y + (height * at) / 400 };
        for (const type of ["pointerdown", "pointerup"]) canvas.dispatchEvent(new PointerEvent(type, place));
        if (!document.querySelector("#picked").hidden) names.add(document.querySelector("#picked h2").textContent);
    }
    return [...names];
}"""


@pytest.fixture
def mug(hullsmith, browse, tmp_path):
    """Opens the mug's preview, and gives the page and the command's report."""

    def open_page(device=DESKTOP, *flags):
        report = hullsmith("decompose", "mug.obj", "-o", "mug.json", "--preview", "mug.html", *flags)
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


def picked_names(page):
    picture(page)
    names = page.evaluate(PICK_ALL)
    assert len(names) > 1
    return names


def pixels(page, png):
    width, text = page.evaluate(DECODE, base64.b64encode(png).decode())
    return np.frombuffer(base64.b64decode(text), np.uint8).reshape(-1, width, 4)[..., :3]


def colour_in_the_middle(page):
    image = pixels(page, picture(page))
    return image[len(image) // 2, image.shape[1] // 2].tolist()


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


@pytest.mark.parametrize(
    "line",
    [
        "decompose --per-object -o out.obj",
        "decompose --per-object --engine unreal -o out.glb",
        "decompose --engine godot -o out.glb",
        "decompose -o out.xml",
        "decompose --per-object -o out.urdf",
        "decompose --per-object -o out.usda",
        "fracture --pieces 4 --engine unreal -o pieces.obj --colliders out.obj",
    ],
)
def test_a_hull_has_its_name_in_the_output(hullsmith, browse, awkward, tmp_path, line):
    subcommand, *flags = line.split()
    hullsmith(subcommand, awkward, *flags, "--preview", "out.html")
    page, written = browse((tmp_path / "out.html").as_uri()), (tmp_path / flags[-1]).read_bytes()
    page.check("#hulls")
    for name in picked_names(page):
        assert f'"{name}"'.encode() in written or f"\no {name}\n".encode() in b"\n" + written


def test_with_no_output_a_hull_has_the_engines_name(hullsmith, browse, tmp_path):
    hullsmith("decompose", "mug.obj", "--engine", "unreal", "--preview", "mug.html")
    assert all(name.startswith("UCX_mug_") for name in picked_names(browse((tmp_path / "mug.html").as_uri())))


def test_a_robots_hull_has_its_name_in_the_output(hullsmith, browse, tmp_path):
    for source, output in [(ARM, "arm.urdf"), (ARM, "arm.xml"), (tmp_path / "arm.xml", "again.xml")]:
        hullsmith("robot", source, "-o", output, "--link", "*=--from visual", "--preview", "arm.html")
        written = (tmp_path / output).read_text()
        # The palm keeps its box, which has no name.
        names = set(picked_names(browse((tmp_path / "arm.html").as_uri()))) - {"collider 0 of palm"}
        for name in names:
            assert f'name="{name}"' in written or f"/{name}.obj" in written


def test_a_chunk_has_the_name_of_its_node(hullsmith, browse, tmp_path):
    hullsmith("fracture", "table.off", "--levels=2,2", "-o", "a.hsa", "--chunks", "a.glb", "--preview", "a.html")
    page, scene = browse((tmp_path / "a.html").as_uri()), trimesh.load(tmp_path / "a.glb")
    for name in picked_names(page):
        assert name in scene.graph.nodes and int(name.removeprefix("chunk_")) >= 3


def test_a_section_shows_a_plug_inside_the_mesh(mug):
    page, _ = mug(DESKTOP, "--max-hulls=1")
    page.select_option("#axis", "z")
    filled = colour_in_the_middle(page)
    page.check("#mesh")
    assert colour_in_the_middle(page) == filled


@pytest.mark.parametrize("flags", [[], ["--max-hulls=3"], ["--up=z"]], ids=" ".join)
def test_the_worst_place_comes_into_sight_whatever_is_on(mug, flags):
    page, _ = mug(DESKTOP, *flags)
    page.check("#error")
    for has_mesh, axis, depth in [(True, "", "0"), (False, "0", "-0.4"), (False, "1", "0.4"), (True, "2", "0")]:
        page.set_checked("#mesh", has_mesh)
        page.select_option("#axis", axis)
        if axis:
            page.fill("#depth", depth)
        page.click("#worst")
        picture(page)
        ring = page.locator("#marker").bounding_box()
        assert ring and (ring["x"] + 14, ring["y"] + 14) == pytest.approx(middle(page), abs=1)
        assert page.input_value("#axis") == axis


def test_reset_brings_back_every_hull(mug):
    page, _ = mug()
    page.check("#error")
    start = picture(page)
    for reset in (lambda: page.click("#reset"), lambda: page.press("canvas", "0")):
        page.click("#worst")
        assert picture(page) != start
        reset()
        assert picture(page) == start


def test_with_a_reach_the_error_is_what_the_ball_meets(mug):
    page, report = mug(DESKTOP, "--reach=40%")
    assert "in the way of a ball" in page.inner_text("#fit")
    figures = [float(text.split()[0]) for text in page.locator("#fit dd").all_inner_texts()]
    assert figures == pytest.approx([report[key] for key in ("error", "tolerance", "reach")], rel=1e-3)
    # The plug is far from the solid, but the ball cannot get into it.
    page.check("#error")
    for _ in range(7):
        page.press("canvas", "ArrowDown")
    red, _, blue = colour_in_the_middle(page)
    assert red < 1.2 * blue


def test_the_view_turns_about_the_part_in_its_middle(hullsmith, browse, tmp_path):
    beads = [trimesh.creation.box([1, 1, 1]).apply_translation([0, 0, z]) for z in (-6, 6)]
    trimesh.util.concatenate(beads).export(tmp_path / "beads.stl")
    hullsmith("decompose", tmp_path / "beads.stl", "--preview", "beads.html")
    page = browse((tmp_path / "beads.html").as_uri())
    picture(page)
    drag(page, 140, -122, "right")
    name = pick(page, *middle(page))
    assert name is not None
    for turn in (lambda: drag(page, 90, 30), lambda: page.press("canvas", "ArrowLeft")):
        turn()
        assert pick(page, *middle(page)) == name


def test_a_model_with_z_up_stands_as_one_with_y_up_does(hullsmith, browse, tmp_path):
    pictures = []
    for up, sides in [("y", [1, 3, 2]), ("z", [1, 2, 3])]:
        trimesh.creation.box(sides).export(tmp_path / f"{up}.stl")
        for name in (f"{up}.html", f"{up}.png"):
            hullsmith("decompose", tmp_path / f"{up}.stl", "--up", up, "--preview", name)
        page = browse((tmp_path / f"{up}.html").as_uri())
        pictures.append([pixels(page, png) for png in (picture(page), (tmp_path / f"{up}.png").read_bytes())])
    for upright, turned in zip(*pictures, strict=True):
        assert np.mean(np.abs(upright.astype(int) - turned) > 8) < 0.002


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_picking_moves_no_control(mug, device):
    page, _ = mug(device)
    picture(page)
    before = page.locator("#explode").bounding_box()
    assert pick(page, *middle(page)) is not None
    assert page.locator("#explode").bounding_box() == before


def test_a_finger_scrolls_over_a_slider_and_still_slides_and_taps_it(mug):
    page, _ = mug(PHONE)
    assert swipe(page, "#explode", 3, -80) < 0 and page.input_value("#explode") == "0"
    swipe(page, "#explode", -100, 0)
    assert 0.3 < float(page.input_value("#explode")) < 0.8
    swipe(page, "#explode", 0, 0)
    assert float(page.input_value("#explode")) > 1
