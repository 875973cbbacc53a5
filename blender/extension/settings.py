"""The settings that the panels show. They are stored with the scene."""

import bpy
import hullsmith
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty

ENGINES = [
    ("none", "Any", "No limits or names of an engine"),
    ("unreal", "Unreal", "Names that start with UCX_"),
    ("godot", "Godot", "Names that end in -convcolonly, and at most 256 vertices"),
    ("unity", "Unity", "At most 129 vertices"),
    ("physx", "PhysX", "The limits of PhysX on the GPU"),
    ("jolt", "Jolt", "At most 256 vertices"),
    ("box3d", "Box3D", "At most 44 vertices"),
    ("mujoco", "MuJoCo", "No limits"),
]
METHODS = [
    ("solid", "Solid", "The hulls fill what the mesh encloses"),
    ("surface", "Surface", "The hulls follow the faces alone, as for terrain or a room"),
]
PATTERNS = [
    ("voronoi", "Even", "Voronoi cells of about the same size"),
    ("impact", "Impact", "Pieces that are smallest around the 3D cursor"),
    ("glass", "Glass", "Shards that go straight through a pane"),
    ("wood", "Wood", "Splinters along the grain"),
    ("planes", "Planes", "Cuts along random planes"),
]
AXES = [(axis, axis, f"The object's own {axis} axis") for axis in "XYZ"]


class Settings(bpy.types.PropertyGroup):
    engine: EnumProperty(name="Engine", description="The engine whose limits and names the hulls get", items=ENGINES)
    tolerance: FloatProperty(
        name="Tolerance",
        description="How far a hull may reach from the mesh, as a share of the diagonal of its bounding box",
        subtype="PERCENTAGE",
        default=2,
        min=0.01,
        max=100,
        soft_min=0.2,
        soft_max=10,
    )
    max_hulls: IntProperty(name="Max Hulls", description="The most hulls for one object, or 0 for no limit", min=0)
    max_vertices: IntProperty(
        name="Max Vertices", description="The most vertices in one hull", default=64, min=4, soft_max=256
    )
    method: EnumProperty(name="Method", description="What the hulls stand for", items=METHODS)
    disjoint: BoolProperty(name="No Overlap", description="Let no two hulls overlap, which takes more of them")

    pattern: EnumProperty(name="Pattern", description="How the object breaks", items=PATTERNS)
    pieces: IntProperty(
        name="Pieces", description="Parts that do not touch may add to this number", default=20, min=2, soft_max=500
    )
    seed: IntProperty(name="Seed", description="The same seed gives the same pieces", min=0)
    axis: EnumProperty(name="Axis", description="The pane's normal, or the wood's grain", items=AXES, default="Z")
    radius: FloatProperty(
        name="Radius",
        description="How far from the 3D cursor the pieces are small",
        subtype="DISTANCE",
        default=0.3,
        min=1e-4,
    )
    roughness: FloatProperty(
        name="Roughness",
        description="The height of bumps on the new faces, as a share of the diagonal of the bounding box",
        subtype="PERCENTAGE",
        min=0,
        max=10,
        soft_max=3,
    )
    inside: PointerProperty(
        name="Inside",
        description="The material of the new faces. Without one they get a material called Inside",
        type=bpy.types.Material,
    )
    piece_colliders: BoolProperty(
        name="Colliders", description="Give each piece colliders, by the engine and the limits above"
    )

    def for_hulls(self) -> hullsmith.Settings:
        """What the colliders of whole objects and of pieces have in common."""
        return {
            "engine": None if self.engine == "none" else self.engine,
            "tolerance": f"{self.tolerance:.6g}%",
            "max_hulls": self.max_hulls or None,
            "max_vertices": self.max_vertices,
        }
