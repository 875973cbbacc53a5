//! What a mesh is, in a few numbers.

use super::{Mesh, edges::edge_uses, shells_by_vertices, weld};
use crate::geometry::{Frame, area_vector};

/// A description of a mesh. Shells and edges are counted after welding by position.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MeshInfo {
    /// The number of vertices, as given.
    pub vertices: usize,
    /// The number of triangles, as given.
    pub triangles: usize,
    /// The lowest and the highest corner of the box around the triangles.
    pub bounds: [[f64; 3]; 2],
    /// The length of that box's diagonal.
    pub diagonal: f64,
    /// The summed area of the triangles.
    pub area: f64,
    /// The number of parts that share no vertex.
    pub shells: usize,
    /// The number of edges that have only one triangle.
    pub open_edges: usize,
}

impl Mesh {
    /// Measures the mesh.
    pub fn info(&self) -> MeshInfo {
        let bounds = self.bounds();
        let welded = weld(self, &Frame::around(&bounds));
        let area = |triangle: &[u32; 3]| area_vector(&triangle.map(|vertex| self.position(vertex))).norm();
        let uses = edge_uses(&welded);
        MeshInfo {
            vertices: self.positions.len(),
            triangles: self.triangles.len(),
            bounds: [bounds.min.into(), bounds.max.into()],
            diagonal: bounds.diagonal(),
            area: self.triangles.iter().map(area).sum(),
            shells: shells_by_vertices(&welded.triangles, welded.positions.len()).1,
            open_edges: uses.chunk_by(|a, b| a.ends == b.ends).filter(|uses| uses.len() == 1).count(),
        }
    }
}

#[cfg(feature = "bindings")]
impl Mesh {
    /// Whether the mesh, whose solid has this `volume`, is better taken as a surface: it is thin, or faces
    /// mostly one way as terrain does.
    #[doc(hidden)]
    pub fn encloses_little(&self, volume: f64) -> bool {
        let frame = Frame::around(&self.bounds());
        let (mut area, mut facing) = (0.0, crate::geometry::Vec3::zeros());
        for face in self.faces().map(|face| face.map(|corner| frame.local(&corner))) {
            let normal = area_vector(&face);
            area += normal.norm();
            facing += normal;
        }
        volume / frame.scale.powi(3) < 0.003 * area || facing.norm() > 0.5 * area
    }
}
