//! The faces that close a cut or a hole.

use super::section::Section;
use crate::Result;
use crate::error::require;
use crate::geometry::{HalfSpace, Vec3, area_vector, tangents, unit};
use crate::mesh::{Attribute, Mesh, triangulate};

/// How the faces that close a cut or a hole look. They get flat normals and tangents, and planar texture
/// coordinates in every set; other attributes carry over from the rim.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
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

    /// Fills the section, facing out of `side`. Returns the vertex that each of its points became.
    pub(crate) fn fill(&self, mesh: &mut Mesh, section: &Section, side: &HalfSpace) -> Vec<Option<u32>> {
        let triangles = triangulate(&section.points, &side.normal, &section.loops);
        let mut vertices = vec![None; section.points.len()];
        if triangles.is_empty() {
            return vertices;
        }
        let (sources, slot) = (section.vertices_in(mesh, side), mesh.material_slot(&self.material));
        // A corner within the solid has no vertex of its own to take colours from.
        let spare = sources.iter().flatten().next().copied().unwrap_or(0);
        let basis = Basis::facing(side.normal);
        for triangle in triangles {
            let triangle = triangle.map(|point| point as usize).map(|point| {
                *vertices[point].get_or_insert_with(|| match sources[point] {
                    Some(shared) if mesh.channels.is_empty() => shared,
                    source => self.add_vertex(mesh, &section.points[point], source.unwrap_or(spare), &basis),
                })
            });
            mesh.triangles.push(triangle);
            mesh.materials.push(slot);
        }
        vertices
    }

    /// Adds a triangle over a hole, on three of the mesh's own vertices.
    pub(crate) fn cover(&self, mesh: &mut Mesh, triangle: [u32; 3]) {
        let (slot, corners) = (mesh.material_slot(&self.material), mesh.corners(&triangle));
        let normal = area_vector(&corners).try_normalize(0.0).unwrap_or(Vec3::y());
        let basis = Basis { normal, ..Basis::about(normal) };
        let own = match mesh.channels.is_empty() {
            true => triangle,
            false => [0, 1, 2].map(|at| self.add_vertex(mesh, &corners[at], triangle[at], &basis)),
        };
        mesh.triangles.push(own);
        mesh.materials.push(slot);
    }

    fn add_vertex(&self, mesh: &mut Mesh, point: &Vec3, source: u32, basis: &Basis) -> u32 {
        for channel in &mut mesh.channels {
            let first = source as usize * channel.width;
            match channel.attribute {
                Attribute::Normal => channel.values.extend(&basis.normal.cast::<f32>()),
                Attribute::Tangent => channel.values.extend(&basis.tangent().push(basis.sign).cast::<f32>()),
                Attribute::Uv(_) => channel.values.extend(self.uv(point, &basis.axes)),
                Attribute::Color | Attribute::Custom(_) => {
                    channel.values.extend_from_within(first..first + channel.width)
                }
            }
        }
        mesh.positions.push((*point).into());
        mesh.positions.len() as u32 - 1
    }

    fn uv(&self, point: &Vec3, axes: &[Vec3; 2]) -> [f32; 2] {
        [0, 1].map(|axis| axes[axis].dot(point) as f32 * self.uv_scale[axis] + self.uv_offset[axis])
    }
}

#[cfg(feature = "formats")]
impl Mesh {
    /// The mesh with three vertices to each triangle, and the texture coordinates that caps would get.
    pub(crate) fn with_planar_uvs(&self) -> Self {
        let (mut mesh, mut values) = (self.clone(), vec![0.0; 2 * self.positions.len()]);
        let cap = Cap::default();
        for (index, face) in self.faces().enumerate() {
            let axes = Basis::about(unit(area_vector(&face))).axes;
            for (corner, point) in face.iter().enumerate() {
                mesh.triangles[index][corner] =
                    mesh.push_blend(*point, [(self.triangles[index][corner], 1.0)]);
                values.extend(cap.uv(point, &axes));
            }
        }
        mesh.channels.push(crate::mesh::Channel { attribute: Attribute::Uv(0), width: 2, values });
        mesh.without_unused_vertices()
    }
}

/// A face's normal, the axes of its texture, and the sign of its bitangent.
struct Basis {
    normal: Vec3,
    axes: [Vec3; 2],
    sign: f64,
}

impl Basis {
    /// Both sides of a cut, and all cuts that are parallel, share their axes.
    fn facing(normal: Vec3) -> Self {
        let sign = normal[normal.iamax()].signum();
        Self { normal, axes: tangents(&(normal * sign)), sign }
    }

    /// As `facing`, but rounding does not give the triangles of one flat face different axes.
    fn about(normal: Vec3) -> Self {
        Self::facing(unit(normal.map(|part| (64.0 * part).round())))
    }

    fn tangent(&self) -> Vec3 {
        unit(self.axes[0] - self.normal * self.normal.dot(&self.axes[0]))
    }
}
