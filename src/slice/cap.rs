//! Closes the halves of a cut mesh. One triangulation serves both.

use super::section::Section;
use crate::error::require;
use crate::geometry::{HalfSpace, Vec3, tangents};
use crate::{Attribute, Mesh, Result};

/// How the faces that close a cut look. They get flat normals and tangents, and planar texture
/// coordinates in every set; other attributes carry over from the rim.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cap {
    /// The name of their material slot, which is added if the mesh lacks it. By default `inside`.
    pub material: String,
    /// Texture coordinates per unit of length. By default one.
    pub uv_scale: [f32; 2],
    /// Added to the texture coordinates.
    pub uv_offset: [f32; 2],
}

impl Default for Cap {
    fn default() -> Self {
        Self { material: "inside".into(), uv_scale: [1.0; 2], uv_offset: [0.0; 2] }
    }
}

impl Cap {
    setters! { material: &str, uv_scale: [f32; 2], uv_offset: [f32; 2] }

    pub(crate) fn validate(&self) -> Result<()> {
        require(
            self.uv_scale.iter().chain(&self.uv_offset).all(|value| value.is_finite()),
            "cap",
            "its scale and offset must be finite",
        )
    }

    /// Adds `triangles` over the section's points, facing out of `side`.
    pub(super) fn attach(
        &self,
        mesh: &mut Mesh,
        section: &Section,
        triangles: &[[u32; 3]],
        side: &HalfSpace,
    ) {
        if triangles.is_empty() {
            return;
        }
        let (points, sources, normal) = (&section.points, section.vertices_in(mesh, side), side.normal);
        // A corner within the solid has no vertex of its own to take colours from.
        let spare = sources.iter().flatten().next().copied().unwrap_or(0);
        // Both sides of a cut, and all cuts that are parallel, share one basis.
        let facing = normal[normal.iamax()].signum();
        let [u, v] = tangents(&(normal * facing));
        let (slot, mut vertices) = (mesh.material_slot(&self.material), vec![None; points.len()]);
        let add_vertex = |mesh: &mut Mesh, point: &Vec3, source: Option<u32>| {
            if let Some(shared) = source.filter(|_| mesh.channels.is_empty()) {
                return shared;
            }
            for channel in &mut mesh.channels {
                let uv =
                    |axis: usize| [u, v][axis].dot(point) as f32 * self.uv_scale[axis] + self.uv_offset[axis];
                let first = source.unwrap_or(spare) as usize * channel.width;
                match channel.attribute {
                    Attribute::Normal => channel.values.extend(&normal.cast::<f32>()),
                    Attribute::Tangent => channel.values.extend(&u.push(facing).cast::<f32>()),
                    Attribute::Uv(_) => channel.values.extend([uv(0), uv(1)]),
                    Attribute::Color | Attribute::Custom(_) => {
                        channel.values.extend_from_within(first..first + channel.width)
                    }
                }
            }
            mesh.positions.push((*point).into());
            mesh.positions.len() as u32 - 1
        };
        for triangle in triangles {
            let triangle = triangle.map(|point| point as usize).map(|point| {
                *vertices[point].get_or_insert_with(|| add_vertex(mesh, &points[point], sources[point]))
            });
            mesh.triangles.push(triangle);
            mesh.materials.push(slot);
        }
    }
}
