"""The installed extension, in Blender as a Python module."""

import json
import os
import re
import subprocess
import sys
import time
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest
from conftest import ROOT

PACKAGE = "bl_ext.user_default.hullsmith"


def load(bpy, name):
    """Imports a model and moves, turns, stretches and mirrors it."""
    bpy.ops.wm.obj_import(filepath=str(ROOT / f"data/{name}.obj"))
    (source,) = bpy.context.selected_objects
    source.name, source.location, source.rotation_euler, source.scale = name, (1, 2, 3), (0.3, 0.5, 0.7), (2, -1, 3)
    bpy.context.view_layer.update()
    return source


def in_world(each):
    mesh = each.data
    return np.array([each.matrix_world @ own.co for own in mesh.vertices]), [own.vertices[:] for own in mesh.polygons]


def volume(each):
    """The volume in the world, of a mesh that must be closed and face outward."""
    import bmesh

    mesh = bmesh.new()
    mesh.from_mesh(each.data)
    assert all(edge.is_contiguous for edge in mesh.edges)
    return mesh.calc_volume(signed=True) * abs(each.matrix_world.determinant())


def fracture(bpy, source):
    assert bpy.ops.hullsmith.fracture() == {"FINISHED"}
    bpy.context.view_layer.update()
    return [each for each in bpy.data.collections[f"{source.name}_pieces"].objects if "hullsmith_collider" not in each]


def names(bpy):
    return sorted(bpy.data.objects.keys())


def test_blender_finds_the_archive_valid_and_uses_its_wheel(bpy, archive):
    import hullsmith

    assert hullsmith.__file__.startswith(os.environ["BLENDER_USER_RESOURCES"])
    tool = bpy.utils.system_resource("SCRIPTS", path="addons_core/bl_pkg/cli") + "/blender_ext.py"
    assert subprocess.run([sys.executable, tool, "validate", archive]).returncode == 0


def test_packing_refuses_what_is_no_wheel_of_ours(tmp_path):
    (wheel := tmp_path / "numpy-2.0-cp311-abi3-win_amd64.whl").touch()
    done = subprocess.run([sys.executable, ROOT / "blender/build.py", wheel], capture_output=True, text=True)
    assert done.returncode == 2 and f"{wheel}: this is not a wheel of hullsmith" in done.stderr


def test_colliders_cover_the_object_where_it_is(bpy):
    import hullsmith

    source = load(bpy, "mug")
    bpy.context.scene.hullsmith.tolerance, bpy.context.scene.hullsmith.max_vertices = 3, 20
    assert bpy.ops.hullsmith.make_colliders() == {"FINISHED"}
    bpy.context.view_layer.update()
    found = hullsmith.measure(in_world(source), [in_world(hull) for hull in source.children])
    assert found.missing < 1e-5 and found.max_vertices <= 20
    assert 0.02 < found.excess / source.dimensions.length < 0.0312
    assert all(volume(hull) > 0 and hull.hide_render for hull in source.children)


@pytest.mark.parametrize("engine", ["none", "unreal", "godot", "box3d"])
def test_the_names_are_those_that_the_command_writes(bpy, engine, tmp_path):
    source = load(bpy, "gear")
    bpy.context.scene.hullsmith.engine, bpy.context.scene.hullsmith.max_hulls = engine, 3
    bpy.ops.hullsmith.make_colliders()
    bpy.ops.wm.obj_export(filepath=str(tmp_path / "in.obj"), export_selected_objects=True, export_materials=False)
    flags = ["--per-object", "--max-hulls=3", *([] if engine == "none" else [f"--engine={engine}"])]
    line = ["hullsmith", "decompose", str(tmp_path / "in.obj"), "-o", str(tmp_path / "out.obj"), *flags]
    assert sys.modules["hullsmith._native"].command(line) == 0
    written = re.findall(r"^o (.*)", (tmp_path / "out.obj").read_text(), re.MULTILINE)
    assert [hull.name for hull in source.children] == written and len(written) == 3

    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "out.gltf"), export_format="GLTF_SEPARATE")
    nodes = json.loads((tmp_path / "out.gltf").read_text())["nodes"]
    (parent,) = [node for node in nodes if node["name"] == "gear"]
    assert [nodes[child]["name"] for child in parent["children"]] == written


def test_each_selected_mesh_is_done_with_its_modifiers_and_a_second_run_replaces_the_first(bpy):
    bpy.ops.mesh.primitive_cube_add()
    row = bpy.context.object
    row.modifiers.new("row", "ARRAY").relative_offset_displace = (2, 0, 0)
    bpy.ops.rigidbody.object_add()
    bpy.ops.mesh.primitive_cone_add()
    bpy.ops.object.empty_add()
    bpy.context.object.parent = row
    for _ in range(2):
        bpy.ops.object.select_all(action="SELECT")
        bpy.ops.hullsmith.make_colliders()
        assert names(bpy) == ["Cone", "Cone_hull_0", "Cube", "Cube_hull_0", "Cube_hull_1", "Empty"]
        assert len(bpy.data.meshes) == 5 and bpy.context.scene.rigidbody_world.collection.objects[:] == [row]


def test_a_name_that_is_taken_is_reported(bpy, capfd):
    bpy.data.objects.new("UCX_Cube_00", None)
    bpy.ops.mesh.primitive_cube_add()
    bpy.context.scene.hullsmith.engine = "unreal"
    bpy.ops.hullsmith.make_colliders()
    assert "Cube: the name UCX_Cube_00 is taken" in "".join(capfd.readouterr())


def test_pieces_keep_materials_uv_maps_colours_and_normals(bpy):
    from mathutils import Vector

    bpy.ops.mesh.primitive_cylinder_add(vertices=24)
    source = bpy.context.object
    source.scale, mesh = (1, 2, 3), source.data
    for name in ("bark", "rings"):
        mesh.materials.append(bpy.data.materials.new(name))
    first, second = mesh.uv_layers[0].name, mesh.uv_layers.new(name="light").name
    mesh.color_attributes.active_color = mesh.color_attributes.new("paint", "FLOAT_COLOR", "POINT")
    for vertex in mesh.vertices:
        mesh.color_attributes["paint"].data[vertex.index].color = (*(vertex.co / 2 + Vector([0.5] * 3)), 1)
    for face in mesh.polygons:
        face.material_index, face.use_smooth = len(face.vertices) > 4, len(face.vertices) == 4
        for corner, vertex in zip(face.loop_indices, face.vertices, strict=True):
            x, y, z = mesh.vertices[vertex].co
            mesh.uv_layers[first].uv[corner].vector = (x + face.material_index, y)
            mesh.uv_layers[second].uv[corner].vector = (y, z)
    bpy.context.scene.hullsmith.inside = bpy.data.materials.new("pith")

    seen = set()
    for piece in fracture(bpy, source):
        own, to_source = piece.data, source.matrix_world.inverted() @ piece.matrix_world
        assert own.materials.keys() == ["bark", "rings", "pith"] and not own.validate()
        for face in own.polygons:
            seen.add(face.material_index)
            for corner, vertex in zip(face.loop_indices, face.vertices, strict=True):
                x, y, z = to_source @ own.vertices[vertex].co
                normal = own.corner_normals[corner].vector
                if face.material_index == 2:
                    assert normal.dot(face.normal) > 0.99 or face.area < 1e-5
                    continue
                assert normal.dot((0, 0, np.sign(z)) if face.material_index else Vector((x, y, 0)).normalized()) > 0.999
                assert own.uv_layers[first].uv[corner].vector[:] == pytest.approx(
                    (x + face.material_index, y), abs=1e-4
                )
                assert own.uv_layers[second].uv[corner].vector[:] == pytest.approx((y, z), abs=1e-4)
                color = own.color_attributes.active_color.data[corner].color[:3]
                assert color == pytest.approx(np.array([x, y, z]) / 2 + 0.5, abs=1e-4)
    assert seen == {0, 1, 2} and source.hide_get() and source.hide_render
    assert set(bpy.context.selected_objects) == set(bpy.data.collections["Cylinder_pieces"].objects)


def test_the_new_faces_of_a_bare_mesh_get_a_material_and_a_uv_map(bpy):
    bpy.ops.mesh.primitive_cube_add(calc_uvs=False)
    for piece in fracture(bpy, bpy.context.object):
        assert piece.data.materials[:] == [None, bpy.data.materials["Inside"]]
        assert any(corner.vector.x for corner in piece.data.uv_layers["UVMap"].uv)


@pytest.mark.parametrize(
    "changes",
    [{"seed": 1}, {"roughness": 1}, *({"pattern": name} for name in ("impact", "glass", "wood", "planes"))],
    ids=str,
)
def test_each_setting_changes_the_pieces_and_they_stay_closed(bpy, changes):
    source, volumes = load(bpy, "gear"), []
    bpy.context.scene.cursor.location = source.matrix_world @ source.data.vertices[0].co
    for own in ({}, changes):
        for name, value in own.items():
            setattr(bpy.context.scene.hullsmith, name, value)
        source.name = f"gear{len(volumes)}"
        bpy.ops.object.select_all(action="DESELECT")
        source.hide_set(False)
        source.select_set(True)
        volumes.append([volume(piece) for piece in fracture(bpy, source)])
        assert sum(volumes[-1]) == pytest.approx(volume(source), rel=1e-4)
    assert volumes[0] != volumes[1]


def test_pieces_lie_where_their_source_did_with_their_own_colliders(bpy):
    import hullsmith

    bpy.ops.object.empty_add(location=(5, 0, 0), rotation=(1, 0, 0))
    parent = bpy.context.object
    parent.scale = (1, 2, 1)
    source = load(bpy, "gear")
    source.parent = parent
    settings = bpy.context.scene.hullsmith
    settings.pieces, settings.piece_colliders, settings.engine = 4, True, "unreal"
    pieces = fracture(bpy, source)
    assert hullsmith.measure(in_world(source), [in_world(piece) for piece in pieces]).missing < 1e-4
    for piece in pieces:
        assert piece.parent == parent and piece.children[0].name == f"UCX_{piece.name}_00"
        assert hullsmith.measure(in_world(piece), [in_world(hull) for hull in piece.children]).missing < 1e-4
        center = hullsmith.decompose(in_world(piece), max_hulls=1).center
        assert center == pytest.approx(np.array(piece.matrix_world.translation), abs=1e-3)


@pytest.mark.parametrize("operator", ["make_colliders", "fracture"])
def test_one_undo_takes_a_run_back(bpy, operator):
    load(bpy, "gear")
    bpy.ops.ed.undo_push()
    # A script's call makes a step of undo only if it asks for one.
    getattr(bpy.ops.hullsmith, operator)("EXEC_DEFAULT", True)
    after = names(bpy)
    bpy.ops.ed.undo()
    assert names(bpy) == ["gear"] != after and not bpy.data.objects["gear"].hide_get()
    bpy.ops.ed.redo()
    assert names(bpy) == after


def test_a_failure_names_the_object_and_changes_nothing(bpy):
    assert not bpy.ops.hullsmith.fracture.poll()
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.mesh.primitive_circle_add()
    bpy.ops.object.select_all(action="SELECT")
    with pytest.raises(RuntimeError, match="Circle: it has no faces"):
        bpy.ops.hullsmith.make_colliders()
    bpy.data.meshes["Circle"].clear_geometry()
    bpy.data.meshes["Circle"].from_pydata([(0, 0, 0)] * 3, [], [(0, 1, 2)])
    with pytest.raises(RuntimeError, match="Circle: .*no triangles"):
        bpy.ops.hullsmith.fracture()
    bpy.data.objects["Cube"].scale.x = 0
    bpy.context.view_layer.update()
    with pytest.raises(RuntimeError, match="Cube: its scale is zero"):
        bpy.ops.hullsmith.make_colliders()
    assert names(bpy) == ["Circle", "Cube"]


class Button:
    """Runs an operator as its button does. The module has no event loop, so this passes the events on itself."""

    def __init__(self, bpy, name):
        self.operators = sys.modules[f"{PACKAGE}.operators"]
        real = getattr(self.operators, name)
        methods = {key: value for own in (real.__base__, real) for key, value in vars(own).items() if callable(value)}
        self.operator = type(name, (), methods | {"bl_label": real.bl_label, "report": Mock()})()
        context = bpy.context.copy() | {"evaluated_depsgraph_get": bpy.context.evaluated_depsgraph_get}
        self.context = SimpleNamespace(**context | {"window_manager": Mock(windows=[])})
        assert self.operator.invoke(self.context, None) == {"RUNNING_MODAL"}
        self.job = self.operators.running()

    def send(self, kind):
        return self.operator.modal(self.context, SimpleNamespace(type=kind, value="PRESS"))

    def wait(self, is_done):
        deadline = time.monotonic() + 60
        while not is_done():
            assert time.monotonic() < deadline
            time.sleep(0.01)


@pytest.mark.parametrize("by_key", [True, False])
def test_work_in_the_background_shows_progress_and_can_be_cancelled(bpy, by_key):
    load(bpy, "mug")
    bpy.context.scene.hullsmith.tolerance = 0.1
    button = Button(bpy, "MakeColliders")
    button.wait(lambda: button.job.progress > 0)
    assert button.send("TIMER") == button.send("MOUSEMOVE") == {"PASS_THROUGH"}
    assert not bpy.ops.hullsmith.fracture.poll()
    if not by_key:
        bpy.ops.hullsmith.cancel()
    assert button.send("ESC" if by_key else "TIMER") == {"CANCELLED"}
    button.wait(lambda: not button.job.is_running())
    assert button.job.tasks[0].result is None and names(bpy) == ["mug"] and bpy.ops.hullsmith.fracture.poll()


def test_work_in_the_background_waits_for_object_mode_and_survives_renaming_and_deleting(bpy):
    bpy.ops.mesh.primitive_cube_add()
    bpy.ops.mesh.primitive_cone_add()
    bpy.ops.object.select_all(action="SELECT")
    button = Button(bpy, "MakeColliders")
    bpy.data.objects["Cube"].name = "Crate"
    bpy.data.objects.remove(bpy.data.objects["Cone"])
    button.wait(lambda: not button.job.is_running())
    button.context.mode = "EDIT_MESH"
    assert button.send("TIMER") == {"PASS_THROUGH"}
    button.context.mode = "OBJECT"
    assert button.send("TIMER") == {"FINISHED"} and names(bpy) == ["Crate", "Crate_hull_0"]
    button.operator.report.assert_called_with({"WARNING"}, "Cone: it was deleted during the work")


def test_the_panels_show_every_setting(bpy):
    panels, settings, shown = sys.modules[f"{PACKAGE}.panel"], bpy.context.scene.hullsmith, set()
    for real in (panels.CollidersPanel, panels.FracturePanel):
        for settings.pattern in ("impact", "wood"):
            methods = {name: getattr(real, name) for name in ("draw", "draw_settings", "draw_button")}
            panel = type("Panel", (), methods | {"layout": Mock()})()
            panel.draw(bpy.context)
            shown |= {call.args[1] for call in panel.layout.column().prop.call_args_list}
            assert real.is_registered and panel.layout.row().operator.call_count == 1
    assert shown == set(type(settings).__annotations__)


def test_it_can_be_switched_off_and_on(bpy):
    bpy.ops.preferences.addon_disable(module=PACKAGE)
    assert not hasattr(bpy.context.scene, "hullsmith")
    bpy.ops.preferences.addon_enable(module=PACKAGE)
    assert bpy.context.scene.hullsmith.pieces == 20


def test_the_example_in_the_manual_runs(bpy):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/blender.md").read_text(encoding="utf-8"), re.DOTALL)
    bpy.ops.mesh.primitive_monkey_add()
    exec(code, {})
    assert "UCX_Suzanne_00" in bpy.data.objects and len(bpy.data.collections["Suzanne_pieces"].objects) >= 40
