//! The crate's one mesh slicer: the triangles on each side of a plane.
//!
//! A new vertex is keyed by the edge that it cuts, so triangles that shared an edge still do. The
//! slicer reads only heights and indices; callers interpolate whatever their vertices carry.

use rustc_hash::FxHashMap;

use crate::geometry::{Corner, HalfSpace, Side, Vec3, area_vector, corners, split_polygon};

/// A new vertex, `share` of the way from the vertex below the plane to the one above it.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub below: u32,
    pub above: u32,
    pub share: f64,
}

impl Crossing {
    #[inline]
    pub fn position(&self, positions: &[Vec3]) -> Vec3 {
        let (below, above) = (positions[self.below as usize], positions[self.above as usize]);
        below + (above - below) * self.share
    }
}

/// How far along the way from `below` to `above` the plane is.
#[inline]
pub(super) fn share(plane: &HalfSpace, below: &Vec3, above: &Vec3) -> f64 {
    let low = plane.height(below);
    low / (low - plane.height(above))
}

/// Cuts `triangles` by `plane`, and emits each resulting triangle with its half (0 below, 1 above)
/// and the index of the triangle that it is part of. Crossing `i` is vertex `positions.len() + i`.
///
/// Vertices within `band` of the plane lie on it. A triangle in the plane goes to the half that it
/// faces away from, where its solid is.
#[inline]
pub(crate) fn cut(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    plane: &HalfSpace,
    band: f64,
    mut emit: impl FnMut(usize, [u32; 3], usize),
) -> Vec<Crossing> {
    let sides: Vec<Side> = positions.iter().map(|point| Side::of(plane.height(point), band)).collect();
    // About as many edges are cut as a grid of these triangles has along its sides.
    let mut by_edge = FxHashMap::with_capacity_and_hasher(4 * triangles.len().isqrt(), Default::default());
    let mut crossings = Vec::with_capacity(by_edge.capacity());
    for (source, triangle) in triangles.iter().enumerate() {
        let side = [sides[triangle[0] as usize], sides[triangle[1] as usize], sides[triangle[2] as usize]];
        let has = |wanted: Side| (side[0] == wanted) | (side[1] == wanted) | (side[2] == wanted);
        match (has(Side::Below), has(Side::Above)) {
            (true, false) => emit(0, *triangle, source),
            (false, true) => emit(1, *triangle, source),
            (false, false) => {
                let facing = area_vector(&corners(positions, triangle)).dot(&plane.normal);
                emit(usize::from(facing < 0.0), *triangle, source);
            }
            (true, true) => {
                let (mut rings, mut lengths) = ([[0; 4]; 2], [0; 2]);
                let mut crossing = |below: u32, above: u32| {
                    *by_edge.entry((below, above)).or_insert_with(|| {
                        let share = share(plane, &positions[below as usize], &positions[above as usize]);
                        crossings.push(Crossing { below, above, share });
                        (positions.len() + crossings.len() - 1) as u32
                    })
                };
                split_polygon(
                    3,
                    |corner| side[corner],
                    |corner, side| {
                        let vertex = match corner {
                            Corner::Kept(corner) => triangle[corner],
                            Corner::Crossing { below, above } => crossing(triangle[below], triangle[above]),
                        };
                        for (half, far_side) in [Side::Above, Side::Below].into_iter().enumerate() {
                            if side != far_side {
                                rings[half][lengths[half]] = vertex;
                                lengths[half] += 1;
                            }
                        }
                    },
                );
                for (half, ring) in rings.iter().enumerate() {
                    for last in 2..lengths[half] {
                        emit(half, [ring[0], ring[last - 1], ring[last]], source);
                    }
                }
            }
        }
    }
    crossings
}
