//! How far a set of primitives reaches from the solid.

use fastrand::Rng;
use rayon::prelude::*;

use super::{Primitive, Step};
use crate::geometry::argmax;
use crate::solid::{Scope, Solid};

/// The bound lies this share over the farthest point that is known.
const STEP: f64 = 0.02;
/// The points of each shape from which the search starts.
const PROBES: usize = 200;

/// As [`Solid::excess_bound`], for the true round shapes. It is zero if there are none.
pub(crate) fn excess_bound(
    solid: &Solid,
    shapes: &[Primitive],
    precision: f64,
    known: f64,
    margin: f64,
    scope: Scope,
) -> f64 {
    let room = |distance: f64| STEP * (distance - margin).max(0.0) + precision;
    let start = |shape: &Primitive| {
        let rng = &mut Rng::with_seed(0);
        let probes = shape.probes(PROBES, rng).map(|probe| shape.placed(&probe));
        argmax(probes, |probe| solid.rough_distance(probe).min(scope.ceiling(probe)))
            .map_or(0.0, |probe| solid.distance(&probe).min(scope.ceiling(&probe)))
    };
    let start = shapes.par_iter().map(start).max_by(f64::total_cmp).unwrap_or(0.0);
    let bound = |shape: &Primitive| {
        let inside = solid.peaks_within(start, shape.bounds(), |point| shape.height(point));
        let inside = inside.map(|peak| peak.distance.min(scope.ceiling(&peak.point))).fold(0.0, f64::max);
        let mut farthest = start.max(inside);
        shape.walk(|triangle, sag| {
            loop {
                let bound = farthest + room(farthest);
                if bound >= known {
                    return Step::Stop;
                }
                if sag > 0.7 * bound {
                    return Step::Refine;
                }
                let Some(excess) = solid.find_excess(triangle, bound - sag, scope) else { return Step::Pass };
                if sag > 0.4 * room(farthest) {
                    farthest = farthest.max(excess.distance);
                    return Step::Refine;
                }
                farthest = excess.distance.max(farthest + 0.25 * room(farthest));
            }
        });
        (farthest + room(farthest)).min(known).max(inside)
    };
    shapes.par_iter().with_max_len(1).map(bound).max_by(f64::total_cmp).unwrap_or(0.0)
}
