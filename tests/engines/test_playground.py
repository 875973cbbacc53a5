"""The built playground, from a dropped file to a download."""

import json
import re
import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trimesh
from conftest import DESKTOP, PHONE, ROOT, middle, picture, swipe
from playwright.sync_api import expect

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def address():
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT / "playground/dist")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def finish(page):
    page.wait_for_selector("body[aria-busy=false]")


def choose(page, *paths):
    finish(page)
    page.set_input_files("#file", paths)
    finish(page)


def drop_from_disk(page, *paths):
    finish(page)
    session, (x, y) = page.context.new_cdp_session(page), middle(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": x, "y": y, "data": data})


def unpacked(glb, image):
    """The files of a glTF that holds the same as `glb`, with its own last."""
    content, buffer, model = glb.read_bytes(), glb.with_suffix(".bin"), glb.with_suffix(".gltf")
    end = 20 + int.from_bytes(content[12:16], "little")
    root = json.loads(content[20:end])
    root["buffers"][0]["uri"], root["images"] = buffer.name, [{"uri": image.name}]
    buffer.write_bytes(content[end + 8 :])
    model.write_text(json.dumps(root))
    return [buffer, image, model]


def shatter(page):
    page.click("#shatter")
    finish(page)


def download(page, extension):
    page.select_option("#format", extension)
    with page.expect_download() as started:
        page.click("#download")
    return started.value.path()


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_from_drop_to_download(hullsmith, browse, address, device, tmp_path):
    page = browse(address, device)
    finish(page)
    page.evaluate(DROP, ["gear.obj", (ROOT / "data/gear.obj").read_text()])
    expect(page.locator("h1")).to_have_text("gear.obj")
    page.fill("#tolerance", "1")
    finish(page)
    report = hullsmith("decompose", "gear.obj", "--tolerance=10%", "-o", "gear.json")
    assert page.inner_text("#summary").split()[0] == str(report["hulls"])
    assert download(page, "json").read_bytes() == (tmp_path / "gear.json").read_bytes()
    assert "gear_hulls.urdf" in zipfile.ZipFile(download(page, "urdf")).namelist()

    still = picture(page)
    page.click("#drop")
    assert any(picture(page) != still for _ in range(50))
    page.click("#shatter")
    finish(page)
    assert "pieces" in page.inner_text("#summary")
    assert download(page, "glb").read_bytes().startswith(b"glTF")


def test_every_format_downloads(browse, address):
    page = browse(address)
    for button in ("#shatter", "#mend"):
        finish(page)
        for extension in page.locator("#format option").evaluate_all("all => all.map(({ value }) => value)"):
            assert download(page, extension).stat().st_size > 500
        page.click(button)


def test_a_bad_file_gets_its_message_and_the_model_stays(browse, address):
    page = browse(address)
    finish(page)
    page.evaluate(DROP, ["torn.obj", "v 0 0 0\nv 1 0 0\nv 0 one 0\nf 1 2 3\n"])
    expect(page.locator("#message")).to_contain_text("torn.obj:3: `one` is not a number")
    assert page.inner_text("h1") == "mug.obj" and download(page, "obj").read_text().count("\nf ") > 50


@pytest.mark.parametrize("kind", ["obj", "glb", "gltf"])
def test_a_textured_models_pieces_are_the_commands(hullsmith, browse, address, textured, tmp_path, kind):
    files = [tmp_path / "bark.png", tmp_path / "textured.mtl", textured]
    if kind != "obj":
        hullsmith("slice", textured, "--plane=1,0,0,9", "-o", "textured.glb")
        files = [tmp_path / "textured.glb"]
    if kind == "gltf":
        files = unpacked(files[0], tmp_path / "bark.png")
    page = browse(address)
    choose(page, *files)
    shatter(page)
    stem = f"{files[-1].stem}_pieces"
    for extension in ("glb", "obj"):
        hullsmith("fracture", files[-1], "--tolerance=2%", "--up=y", "-o", f"{stem}.{extension}")
    ours = download(page, "glb").read_bytes()
    assert b"baseColorTexture" in ours and ours == (tmp_path / f"{stem}.glb").read_bytes()

    archive = zipfile.ZipFile(download(page, "obj"))
    assert archive.read(f"{stem}.obj") == (tmp_path / f"{stem}.obj").read_bytes()
    (image,) = {line.split()[-1] for line in archive.read(f"{stem}.mtl").decode().splitlines() if "map_Kd" in line}
    assert archive.read(image) == (tmp_path / image).read_bytes()


def test_a_folder_can_be_dropped_and_a_missing_image_is_told(browse, address, textured, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "bark.png").rename(tmp_path / "maps/bark.png")
    (tmp_path / "textured.mtl").write_text("newmtl oak\nmap_Kd maps/bark.png\n")
    page = browse(address)
    drop_from_disk(page, tmp_path)
    expect(page.locator("h1")).to_have_text("textured.obj")
    shatter(page)
    assert "maps/bark.png" in zipfile.ZipFile(download(page, "obj")).namelist()
    choose(page, textured, tmp_path / "textured.mtl")
    shatter(page)
    expect(page.locator("#warnings")).to_contain_text("bark.png")


def test_of_several_models_the_first_sound_one_opens_and_the_rest_are_offered(browse, address, tmp_path):
    (tmp_path / "notes.txt").write_text("A gear and a table")
    (tmp_path / "torn.obj").write_text("v 0 one 0\n")
    page = browse(address)
    choose(page, tmp_path / "notes.txt", tmp_path / "torn.obj", ROOT / "data/gear.obj", ROOT / "data/table.off")
    assert page.inner_text("h1") == "gear.obj" and "torn.obj:1" in page.inner_text("#message")
    for model in ("table.off", "torn.obj"):
        page.select_option("#model", model)
        finish(page)
        assert page.inner_text("h1") == page.input_value("#model") == "table.off"


def test_units_up_and_the_method_are_the_commands(hullsmith, browse, address, tmp_path):
    mug = trimesh.load(ROOT / "data/mug.obj").apply_transform(
        [[1e3, 0, 0, 0], [0, 0, -1e3, 0], [0, 1e3, 0, 0], [0, 0, 0, 1]]
    )
    mug.export(path := tmp_path / "mug.stl")
    page = browse(address)
    choose(page, path)
    page.select_option("#format", "xml")
    expect(page.locator("#warnings")).to_contain_text("state its real units")
    lying = picture(page)
    page.select_option("#units", "mm")
    page.select_option("#up", "z")
    expect(page.locator("#warnings")).to_be_empty()
    assert picture(page) != lying and " mm " in page.inner_text("#fit")
    kilograms = re.search(r"weighs (\S+) kg", page.inner_text("#size"))[1]
    assert float(kilograms) == pytest.approx(mug.volume * 1e-6, rel=0.02)
    page.mouse.click(*middle(page))
    expect(page.locator("#picked h2")).to_contain_text("mug_hull_")
    for method, extension in [("solid", "xml"), ("surface", "glb")]:
        page.select_option("#method", method)
        finish(page)
        name = f"mug_hulls.{extension}"
        hullsmith("decompose", path, "--tolerance=2%", "--units=mm", "--up=z", "--method", method, "-o", name)
        assert download(page, extension).read_bytes() == (tmp_path / name).read_bytes()


def test_a_sheet_gets_the_hint_about_the_method(browse, address):
    page = browse(address)
    finish(page)
    page.evaluate(DROP, ["sheet.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n"])
    expect(page.locator("#warnings")).to_contain_text("surface method")
    page.select_option("#method", "surface")
    expect(page.locator("#warnings")).to_be_empty()


def test_a_download_waits_for_the_fit_and_a_failure_puts_the_controls_back(browse, address):
    page = browse(address)
    finish(page)
    page.fill("#tolerance", "0")
    stored = json.loads(download(page, "json").read_text())
    assert stored["tolerance"] == pytest.approx(0.01 * trimesh.load(ROOT / "data/mug.obj").scale)

    page.evaluate("Worker.prototype.postMessage = function () { setTimeout(() => this.onerror()); }; 0")
    page.fill("#tolerance", "1")
    finish(page)
    assert page.inner_text("#message") and page.inner_text("#share") == "1%" and page.input_value("#tolerance") == "0"


def test_the_slider_keeps_its_width_and_its_value_under_a_swipe(browse, address):
    page = browse(address, PHONE)
    finish(page)
    assert swipe(page, "#tolerance", 3, -80) < 0
    assert page.inner_text("#share") == "2%" and page.input_value("#tolerance") == "0.3"
    widths = set()
    for value in ("-0.6", "0.1", "0.3", "1"):
        page.fill("#tolerance", value)
        widths.add(page.locator("#tolerance").bounding_box()["width"])
    assert len(widths) == 1


def test_once_it_is_open_it_needs_neither_the_file_nor_the_network(browse, address, tmp_path):
    page, requests = browse(address), []
    finish(page)
    page.on("request", lambda request: request.url.startswith("http") and requests.append(request.url))
    page.context.set_offline(True)
    choose(page, path := shutil.copy(ROOT / "data/table.off", tmp_path / "table.off"))
    path.write_text("It has changed.")
    shatter(page)
    page.click("#drop")
    assert len(json.loads(download(page, "json").read_text())) >= 20
    assert page.inner_text("#message") == "" and requests == []
