"""The panels, in the Hullsmith tab of the 3D viewport's sidebar."""

from typing import Any

import bpy

from . import operators


class _Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Hullsmith"

    def draw_settings(self, context: Any, names: list[str]) -> None:
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        for name in names:
            column.prop(context.scene.hullsmith, name)

    def draw_button(self, operator: Any, icon: str) -> None:
        """The operator's button, or its progress while it works."""
        row, job = self.layout.row(align=True), operators.running()
        row.scale_y = 1.4
        if job and job.label == operator.bl_label:
            row.progress(factor=job.progress, text=f"{job.name}  {job.progress:.0%}")
            row.operator(operators.Cancel.bl_idname, text="", icon="X")
        else:
            row.operator(operator.bl_idname, icon=icon)


class CollidersPanel(_Panel):
    bl_idname = "HULLSMITH_PT_colliders"
    bl_label = "Colliders"

    def draw(self, context: Any) -> None:
        self.draw_settings(context, ["engine", "tolerance", "max_hulls", "max_vertices", "method", "disjoint"])
        self.draw_button(operators.MakeColliders, "MESH_ICOSPHERE")


class FracturePanel(_Panel):
    bl_idname = "HULLSMITH_PT_fracture"
    bl_label = "Fracture"

    def draw(self, context: Any) -> None:
        own = {"impact": ["radius"], "glass": ["axis"], "wood": ["axis"]}.get(context.scene.hullsmith.pattern, [])
        self.draw_settings(context, ["pattern", *own, "pieces", "seed", "roughness", "inside", "piece_colliders"])
        self.draw_button(operators.Fracture, "MOD_EXPLODE")
