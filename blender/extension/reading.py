"""A Blender object as arrays.

The arrays are on the object's own axes, but at the size that it has in the world, so that a tolerance is the same
in every direction and a stretched object does not get stretched pieces.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def array(items: Any, name: str, width: int = 1, dtype: Any = np.float32) -> NDArray[Any]:
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def scale_of(source: Any) -> NDArray[np.float64]:
    scale = np.abs(np.array(source.matrix_world.to_scale(), np.float64))
    if not scale.all():
        raise ValueError("its scale is zero along an axis")
    return scale


def shape(mesh: Any, scale: NDArray[np.float64]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The vertices, and the triangles that Blender draws, which matters for a polygon that is not flat."""
    if not mesh.loop_triangles:
        raise ValueError("it has no faces")
    return array(mesh.vertices, "co", 3) * scale, array(mesh.loop_triangles, "vertices", 3, np.int32)


def attributes(mesh: Any, scale: NDArray[np.float64], slots: int) -> dict[str, Any]:
    """The keywords of `hullsmith.Mesh` for those triangles. Each material is named by the number of its slot."""
    corners = array(mesh.loop_triangles, "loops", 3, np.int32).ravel()
    colors = None
    if layer := mesh.color_attributes.active_color:
        vertices = array(mesh.loop_triangles, "vertices", 3, np.int32).ravel()
        colors = array(layer.data, "color", 4)[corners if layer.domain == "CORNER" else vertices]
    return {
        "per_corner": True,
        "normals": unit(array(mesh.corner_normals, "vector", 3)[corners] / scale),
        # The new faces get coordinates only if the mesh has some, and the inside's texture needs them.
        "uv": [flipped(array(layer.uv, "vector", 2)[corners]) for layer in mesh.uv_layers]
        or np.zeros((len(corners), 2)),
        "colors": colors,
        "materials": array(mesh.loop_triangles, "material_index", 1, np.int32).clip(0, slots - 1),
        "material_names": [str(slot) for slot in range(slots)],
    }


def flipped(uv: NDArray[Any]) -> NDArray[Any]:
    """Blender counts v from the bottom of an image, and Hullsmith from the top."""
    return np.column_stack([uv[:, 0], 1 - uv[:, 1]])


def unit(normals: NDArray[Any]) -> NDArray[Any]:
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    return np.asarray(normals / np.where(lengths > 0, lengths, 1))
