//! Cutting meshes by planes.

mod cut;

use crate::geometry::HalfSpace;
use crate::mesh::Surface;

/// The parts of `surface` below and above `plane`, without caps.
pub(crate) fn split_surface(surface: &Surface, plane: &HalfSpace, band: f64) -> [Surface; 2] {
    let Surface { positions, triangles } = surface;
    let mut halves = [(); 2].map(|()| Vec::with_capacity(triangles.len() * 3 / 4 + 4));
    let crossings =
        cut::cut(positions, triangles, plane, band, |half, triangle, _| halves[half].push(triangle));
    halves.map(|triangles| {
        Surface::gather(triangles, positions.len() + crossings.len(), |vertex| match positions.get(vertex) {
            Some(position) => *position,
            None => crossings[vertex - positions.len()].position(positions),
        })
    })
}
