//! The fit test: whether every point of a triangle is near the solid. Its "yes" is a proof.

mod bound;
mod by_field;
mod by_triangles;

use fearless_simd::dispatch;

use super::{Excess, LocalRegion, Reach, Solid};
use crate::geometry::Vec3;

/// A point this share of the tolerance away already fails. Telling it from one just within would take
/// ever smaller patches.
pub(crate) const NARROW_MISS: f64 = 0.995;

/// The points that a test is about.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    Everywhere,
    Region(&'a LocalRegion),
    /// Those that stand in a ball's way, each by no more than its distance from the solid.
    Reach(&'a Reach),
}

impl<'a> Scope<'a> {
    pub fn of(reach: Option<&'a Reach>) -> Self {
        reach.map_or(Self::Everywhere, Self::Reach)
    }

    /// The most that `point` counts for, however far it is from the solid.
    #[inline]
    pub fn ceiling(&self, point: &Vec3) -> f64 {
        match self {
            Self::Reach(reach) => reach.depth(point),
            Self::Everywhere | Self::Region(_) => f64::INFINITY,
        }
    }
}

impl Solid {
    /// A point of the triangle that is over or very nearly at `tolerance` from the solid. `None` proves
    /// that there is none over it.
    pub fn find_excess(&self, triangle: &[Vec3; 3], tolerance: f64, scope: Scope) -> Option<Excess> {
        let excess = if !matches!(scope, Scope::Region(_)) && self.resolves(tolerance) {
            dispatch!(crate::simd::level(), simd => self.excess_by_field(simd, triangle, tolerance, scope))
        } else {
            self.excess_by_triangles(triangle, tolerance, scope)
        };
        excess
            .map(|Excess { point, distance }| Excess { point, distance: distance.min(scope.ceiling(&point)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::solid::Detail;
    use crate::solid::Inside;

    #[test]
    fn a_triangle_over_a_groove_fits_from_just_its_depth() {
        // Two sheets meet at a right angle, and the triangle spans them.
        let positions = [[-1, 1, 0], [0, 0, 0], [1, 1, 0], [-1, 1, 2], [0, 0, 2], [1, 1, 2]];
        let mesh = crate::Mesh::new(&positions, &[[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4]]).unwrap();
        let (solid, frame) = Solid::of(
            &mesh,
            &mesh.bounds(),
            Inside::Nothing,
            Detail { spacing: 0.02, range: 0.2, ..Detail::COARSE },
        );
        // The lower heights are finer than the voxels.
        for height in [0.002, 0.02, 0.1, 0.5] {
            let triangle = [[-height, height, 0.3], [height, height, 0.7], [-height, height, 1.9]]
                .map(|corner| frame.local(&corner.into()));
            let depth = height * 0.5f64.sqrt() / frame.scale;
            assert!(solid.find_excess(&triangle, 1.01 * depth, Scope::Everywhere).is_none(), "{height}");
            let excess = solid.find_excess(&triangle, 0.99 * depth, Scope::Everywhere).unwrap();
            assert!((0.98 * depth..1.001 * depth).contains(&excess.distance), "{height}");
        }
    }
}
