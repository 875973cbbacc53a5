"""Hulls as children of their object, under the names that the engine looks for."""

from collections.abc import Sequence
from typing import Any

import bpy
import hullsmith
import numpy as np
from numpy.typing import NDArray

from . import reading
from .job import Task

# A custom property, by which a later run knows what it may replace.
MARK = "hullsmith_collider"
NAMES = {"unreal": "UCX_{owner}_{index:02}", "godot": "{owner}_hull_{index}-convcolonly"}
PLAIN_NAME = "{owner}_hull_{index}"


def is_collider(candidate: Any) -> bool:
    return MARK in candidate


def collections_of(owner: Any) -> list[Any]:
    """Its collections, but for that of a simulation, whose every member Blender would make a rigid body."""
    simulated = [scene.rigidbody_world.collection for scene in bpy.data.scenes if scene.rigidbody_world]
    own = [each for each in owner.users_collection if each not in simulated and each.is_editable]
    return own or [bpy.context.scene.collection]


def task(context: Any, source: Any) -> Task:
    chosen, scale = context.scene.hullsmith, reading.scale_of(source)
    mesh = reading.shape(source.evaluated_get(context.evaluated_depsgraph_get()).data, scale)
    engine, settings = chosen.engine, chosen.for_hulls() | {"method": chosen.method, "disjoint": chosen.disjoint}

    def apply(source: Any, hulls: hullsmith.Decomposition) -> str:
        for old in filter(is_collider, source.children):
            data = old.data
            bpy.data.objects.remove(old)
            if isinstance(data, bpy.types.Mesh) and not data.users:
                bpy.data.meshes.remove(data)
        work.warnings += attach(source, [(vertices / scale, faces) for vertices, faces in hulls], engine)
        if not hulls.within_tolerance:
            work.warnings.append("the tolerance needs more hulls than Max Hulls allows")
        return f"{len(hulls)} hulls with an error of {hulls.error:.3g}"

    work = Task(source.name, lambda progress: hullsmith.decompose(mesh, progress=progress, **settings), apply)
    return work


def attach(owner: Any, hulls: Sequence[tuple[NDArray[Any], NDArray[np.int64]]], engine: str) -> list[str]:
    """Adds hulls that are in the frame of `owner`, and returns any warning."""
    renamed = []
    for index, (vertices, faces) in enumerate(hulls):
        name = NAMES.get(engine, PLAIN_NAME).format(owner=owner.name, index=index)
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(vertices.tolist(), [], faces.tolist())
        collider = bpy.data.objects.new(name, mesh)
        collider.parent, collider.display_type, collider.hide_render = owner, "WIRE", True
        collider[MARK] = True
        for collection in collections_of(owner):
            collection.objects.link(collider)
        if collider.name != name:
            renamed.append(f"the name {name} is taken or too long, so the engine may not recognise {collider.name}")
    return renamed[:1]
