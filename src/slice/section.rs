//! The outline that a cut leaves open, as loops of distinct points.

use rustc_hash::FxHashMap;

use super::bridges::bridged;
use super::triangulate::triangulate;
use crate::Mesh;
use crate::geometry::{HalfSpace, Vec3, tangents};
use crate::mesh::{loops, ring_edges, unmatched};

#[derive(Default)]
pub(super) struct Section {
    pub points: Vec<Vec3>,
    names: FxHashMap<[u64; 3], u32>,
    /// Anticlockwise around the solid, as seen from above.
    pub loops: Vec<Vec<u32>>,
    /// The number of outlines that do not close.
    pub open: usize,
}

/// A key that is equal for equal positions.
pub(crate) fn position_key(position: &[f64; 3]) -> [u64; 3] {
    // Adding zero makes the two zeros one.
    position.map(|coordinate| (coordinate + 0.0).to_bits().rotate_left(29))
}

impl Section {
    /// The outline in `plane` of a mesh that lies below it, together with `more` edges.
    pub fn of(mesh: &Mesh, more: impl Iterator<Item = [Vec3; 2]>, plane: &HalfSpace, band: f64) -> Self {
        let on: Vec<bool> =
            mesh.positions().iter().map(|&position| plane.height(&position.into()).abs() <= band).collect();
        let mut edges: Vec<[Vec3; 2]> = more.collect();
        for &[a, b, c] in mesh.triangles() {
            let [on_a, on_b, on_c] = [a, b, c].map(|vertex| on[vertex as usize]);
            for (lies, from, to) in [(on_a & on_b, b, a), (on_b & on_c, c, b), (on_c & on_a, a, c)] {
                if lies {
                    edges.push([mesh.position(from), mesh.position(to)]);
                }
            }
        }
        Self::around(edges)
    }

    pub fn around(edges: Vec<[Vec3; 2]>) -> Self {
        let mut section = Self::default();
        section.names.reserve(edges.len());
        section.points.reserve(edges.len());
        let mut name = |point: Vec3| {
            *section.names.entry(position_key(&point.into())).or_insert_with(|| {
                section.points.push(point);
                section.points.len() as u32 - 1
            })
        };
        let edges = edges.into_iter().map(|edge| edge.map(&mut name)).collect();
        let edges = unmatched(edges);
        (section.loops, section.open) = loops(&edges, section.points.len());
        if section.open > 0 {
            let edges = bridged(&section.points, edges);
            (section.loops, section.open) = loops(&edges, section.points.len());
        }
        section
    }

    /// Triangles that fill the loops, which are in `plane`, and face up.
    pub fn triangles(&self, plane: &HalfSpace) -> Vec<[u32; 3]> {
        if self.loops.is_empty() {
            return Vec::new();
        }
        let [u, v] = tangents(&plane.normal);
        let flat = |point: &Vec3| [u, v].map(|axis| axis.dot(&(point - self.points[0])));
        triangulate(&self.points.iter().map(flat).collect::<Vec<_>>(), &self.loops)
    }

    pub fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let edges = self.loops.iter().flat_map(|ring| ring_edges(ring));
        edges.map(|edge| edge.map(|point| self.points[point as usize]))
    }

    /// For each point, the first vertex of `mesh` that is there, if any. All are in `plane`.
    pub fn vertices_in(&self, mesh: &Mesh, plane: &HalfSpace) -> Vec<Option<u32>> {
        let band = self.points.iter().map(|point| plane.height(point).abs()).fold(0.0, f64::max);
        let mut vertices = vec![None; self.points.len()];
        for (vertex, position) in (0..).zip(mesh.positions()) {
            if plane.height(&(*position).into()).abs() <= band
                && let Some(&point) = self.names.get(&position_key(position))
            {
                vertices[point as usize].get_or_insert(vertex);
            }
        }
        vertices
    }
}
