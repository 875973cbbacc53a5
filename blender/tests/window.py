"""Runs in a real Blender window: presses Make Colliders, cancels, presses it again, undoes, redoes and fractures.

`test_window.py` passes the archive, a model and a folder, which gets a file of what was seen.
"""

import json
import sys
import time
import traceback
from pathlib import Path

import bpy

ARCHIVE, MODEL, FOLDER = sys.argv[sys.argv.index("--") + 1 :]
WINDOW = bpy.context.window_manager.windows[0]
seen = {}


def view(region="WINDOW"):
    area = next(area for area in WINDOW.screen.areas if area.type == "VIEW_3D")
    return bpy.context.temp_override(window=WINDOW, area=area, region=next(r for r in area.regions if r.type == region))


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        yield


def draw():
    with view():
        bpy.ops.wm.redraw_timer(type="DRAW_WIN_SWAP", iterations=2)


def press(key, **modifiers):
    for value in ("PRESS", "RELEASE"):
        WINDOW.event_simulate(key, value, x=WINDOW.width // 3, y=WINDOW.height // 2, **modifiers)


def start(operator):
    with view():
        assert operator("INVOKE_DEFAULT", True) == {"RUNNING_MODAL"}


def steps():
    with view():
        bpy.ops.extensions.package_install_files(filepath=ARCHIVE, repo="user_default", enable_on_install=True)
        bpy.data.batch_remove([bpy.data.objects[name] for name in ("Camera", "Light")])
        block = bpy.data.objects["Cube"]
        block.location, block.scale = (-0.03, -0.13, 0.04), (0.03, 0.03, 0.03)
        bpy.ops.wm.obj_import(filepath=MODEL)
        bpy.ops.view3d.view_all()
        bpy.context.space_data.show_region_ui = True
    running = sys.modules["bl_ext.user_default.hullsmith.operators"].running
    yield
    draw()
    with view("UI"):
        bpy.context.region.active_panel_category = "Hullsmith"
        bpy.context.region.tag_redraw()

    bpy.context.scene.hullsmith.tolerance = 0.1
    start(bpy.ops.hullsmith.make_colliders)
    yield from until(lambda: running().progress > 0.05)
    draw()
    press("ESC")
    yield from until(lambda: not running())
    seen["cancelled"] = bpy.data.objects.keys()

    bpy.context.scene.hullsmith.tolerance, bpy.context.scene.hullsmith.engine = 2, "unreal"
    with view():
        bpy.ops.ed.undo_push()
    start(bpy.ops.hullsmith.make_colliders)
    yield from until(lambda: not running())
    seen["made"] = bpy.data.objects.keys()
    for name, shift in (("undone", False), ("redone", True)):
        before = bpy.data.objects.keys()
        press("Z", ctrl=True, shift=shift)
        yield from until(lambda before=before: bpy.data.objects.keys() != before)
        seen[name] = bpy.data.objects.keys()

    for each in bpy.data.objects:
        each.select_set(each.name == "Cube")
    start(bpy.ops.hullsmith.fracture)
    yield from until(lambda: not running())
    seen["pieces"] = len(bpy.data.collections["Cube_pieces"].objects)
    draw()


STEPS = steps()


def advance():
    try:
        next(STEPS)
        return 0.1
    except StopIteration:
        pass
    except Exception:
        seen["failure"] = traceback.format_exc()
    Path(FOLDER, "seen.json").write_text(json.dumps(seen))
    with view():
        bpy.ops.wm.quit_blender()


bpy.context.preferences.view.show_splash = bpy.context.preferences.view.use_save_prompt = False
bpy.context.preferences.view.smooth_view = 0
bpy.app.timers.register(advance, first_interval=1)
