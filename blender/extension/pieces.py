"""The pieces of a fracture as objects, with the materials, UV maps, normals and colours of their source."""

from dataclasses import dataclass
from typing import Any

import bpy
import hullsmith
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from . import colliders, reading
from .job import Progress, Task

INSIDE = "Inside"


@dataclass
class Layout:
    """What the pieces take from their source. It holds names, as an undo during the work frees Blender's data."""

    scale: NDArray[np.float64]
    materials: list[str | None]
    inside: str | None
    uv_maps: list[str]
    rendered_uv_map: str | None
    colors: str | None


def _name(block: Any) -> str | None:
    return str(block.name_full) if block else None


def _settings(context: Any, source: Any, scale: NDArray[np.float64]) -> hullsmith.FractureSettings:
    chosen = context.scene.hullsmith
    settings: hullsmith.FractureSettings = {"seed": chosen.seed, "colliders": chosen.piece_colliders}
    if chosen.piece_colliders:
        settings.update(chosen.for_hulls())
    if chosen.roughness:
        settings["rough"] = f"{chosen.roughness:.6g}%"
    axis = [float(chosen.axis == name) for name in "XYZ"]
    match chosen.pattern:
        case "impact":
            cursor = source.matrix_world.inverted() @ context.scene.cursor.location
            settings["impact"] = (np.array(cursor) * scale, chosen.radius)
        case "glass":
            settings["glass"] = axis
        case "wood":
            settings["wood"] = axis
        case pattern:
            settings["pattern"] = pattern
    return settings


def task(context: Any, source: Any) -> Task:
    chosen, scale = context.scene.hullsmith, reading.scale_of(source)
    evaluated = source.evaluated_get(context.evaluated_depsgraph_get())
    mesh = evaluated.data
    layout = Layout(
        scale,
        materials=[_name(slot.material) for slot in evaluated.material_slots] or [None],
        inside=_name(chosen.inside),
        uv_maps=mesh.uv_layers.keys(),
        rendered_uv_map=next((layer.name for layer in mesh.uv_layers if layer.active_render), None),
        colors=mesh.color_attributes.active_color_name,
    )
    shape, attributes = reading.shape(mesh, scale), reading.attributes(mesh, scale, len(layout.materials))
    count, engine, settings = chosen.pieces, chosen.engine, _settings(context, source, scale)

    def compute(progress: Progress) -> hullsmith.Pieces:
        settings["progress"] = progress
        return hullsmith.fracture(hullsmith.Mesh(*shape, **attributes), count, **settings)

    def apply(source: Any, pieces: hullsmith.Pieces) -> str:
        collection = bpy.data.collections.new(f"{source.name}_pieces")
        for parent in colliders.collections_of(source):
            parent.children.link(collection)
        materials, slots = _materials(layout)
        for index, piece in enumerate(pieces):
            name = f"{source.name}_piece_{index}"
            made = bpy.data.objects.new(name, _mesh(name, piece, layout, materials, slots))
            collection.objects.link(made)
            _place(made, source, piece.center / scale)
            hulls = [((vertices - piece.center) / scale, faces) for vertices, faces in piece.hulls]
            work.warnings += colliders.attach(made, hulls, engine)
        for made in collection.objects:
            if not colliders.is_collider(made) and made.visible_get():
                made.select_set(True)
        for hidden in (source, *filter(colliders.is_collider, source.children)):
            hidden.hide_render = True
            if hidden.visible_get():
                hidden.hide_set(True)
        return f"{len(pieces)} pieces"

    work = Task(source.name, compute, apply)
    return work


def _materials(layout: Layout) -> tuple[list[Any], dict[str, int]]:
    """The material of each slot, and the slot for each of Hullsmith's names."""
    known = {material.name_full: material for material in bpy.data.materials}
    materials = [known.get(name) for name in layout.materials]
    slots = {str(slot): slot for slot in range(len(materials))}
    inside = known.get(layout.inside) or known.get(INSIDE) or bpy.data.materials.new(INSIDE)
    if inside not in materials:
        materials.append(inside)
    return materials, slots | {"inside": materials.index(inside)}


def _place(made: Any, source: Any, origin: NDArray[np.float64]) -> None:
    # With the same parent and the same scale, no shear is lost.
    for name in ("parent", "parent_type", "parent_bone", "parent_vertices", "matrix_parent_inverse"):
        setattr(made, name, getattr(source, name))
    made.matrix_world = source.matrix_world @ Matrix.Translation(origin)


def _mesh(name: str, piece: hullsmith.Piece, layout: Layout, materials: list[Any], slots: dict[str, int]) -> Any:
    # Hullsmith repeats a vertex at a seam, whereas Blender keeps one vertex and puts the values on its corners.
    places = ((piece.vertices - piece.center) / layout.scale).astype(np.float32)
    vertices, merged = np.unique(places, axis=0, return_inverse=True)
    faces = merged.ravel()[piece.faces]
    kept = (faces != np.roll(faces, 1, axis=1)).all(axis=1)
    corners = piece.faces[kept].ravel()

    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(vertices.tolist(), [], faces[kept].tolist(), shade_flat=False)
    for material in materials:
        mesh.materials.append(material)
    by_name = np.array([slots[own] for own in piece.material_names], np.int32)
    mesh.polygons.foreach_set("material_index", by_name[piece.materials[kept]])
    for uv_map, uv in zip(layout.uv_maps or ["UVMap"], piece.uv_sets, strict=True):
        layer = mesh.uv_layers.new(name=uv_map)
        layer.uv.foreach_set("vector", reading.flipped(uv[corners]).ravel())
        if uv_map == layout.rendered_uv_map:
            layer.active_render = True
    if piece.colors is not None:
        layer = mesh.color_attributes.new(layout.colors, "FLOAT_COLOR", "CORNER")
        layer.data.foreach_set("color", piece.colors[corners].ravel())
        mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = layout.colors
    if piece.normals is not None:
        mesh.normals_split_custom_set(reading.unit(piece.normals[corners] * layout.scale).tolist())
    return mesh
