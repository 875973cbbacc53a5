"""Hullsmith in Blender: colliders and fracture for the selected meshes. The bundled wheel does the geometry."""

import bpy

from . import operators, panel, settings

CLASSES = (
    settings.Settings,
    operators.MakeColliders,
    operators.Fracture,
    operators.Cancel,
    panel.CollidersPanel,
    panel.FracturePanel,
)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Scene.hullsmith = bpy.props.PointerProperty(type=settings.Settings)


def unregister() -> None:
    if job := operators.running():
        job.cancel()
    operators.forget_job()
    del bpy.types.Scene.hullsmith
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
