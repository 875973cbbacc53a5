//! Closes the halves of a cut mesh. One triangulation serves both.

use rustc_hash::FxHashMap;

use super::section::{Section, position_key};
use super::triangulate::triangulate;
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

    /// Caps the mesh below `plane` and, if it is wanted, the one above. Returns the number of
    /// outlines that stay open.
    pub(super) fn close(
        &self,
        below: &mut Mesh,
        above: Option<&mut Mesh>,
        plane: &HalfSpace,
        band: f64,
    ) -> usize {
        let section = Section::of(below, plane, band);
        if section.loops.is_empty() {
            return section.open;
        }
        let [u, v] = tangents(&plane.normal);
        let flat = |point: &Vec3| [u, v].map(|axis| axis.dot(&(point - section.points[0])));
        let triangles = triangulate(&section.points.iter().map(flat).collect::<Vec<_>>(), &section.loops);
        if let Some(above) = above {
            let rim = (0..)
                .zip(above.positions())
                .filter(|(_, position)| plane.height(&(**position).into()) <= band);
            let rim: FxHashMap<_, u32> =
                rim.map(|(vertex, position)| (position_key(position), vertex)).collect();
            let sources: Vec<_> = section
                .points
                .iter()
                .map(|point| rim.get(&position_key(&(*point).into())).copied())
                .collect();
            self.attach(
                above,
                &section.points,
                &sources,
                triangles.iter().map(|&[a, b, c]| [a, c, b]),
                -plane.normal,
            );
        }
        let sources: Vec<_> = section.vertices.into_iter().map(Some).collect();
        self.attach(below, &section.points, &sources, triangles.into_iter(), plane.normal);
        section.open
    }

    /// Adds `triangles` over `points`, each of which may have a vertex of the mesh as its source.
    fn attach(
        &self,
        mesh: &mut Mesh,
        points: &[Vec3],
        sources: &[Option<u32>],
        triangles: impl Iterator<Item = [u32; 3]>,
        normal: Vec3,
    ) {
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
                let first = source.unwrap_or(0) as usize * channel.width;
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
