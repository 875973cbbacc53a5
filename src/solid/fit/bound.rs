//! How far a set of hulls reaches from the solid.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;

use super::Scope;
use crate::geometry::{Bounds, Vec3, mean};
use crate::hull::Hull;
use crate::solid::Solid;

/// Each step of the search raises the bound by at least this share.
const STEP: f64 = 0.02;

impl Solid {
    /// An upper bound on the distance from any point of the hulls to the solid. It is within
    /// `precision` of the truth, and 2% of what that exceeds the `margin`. The hulls' surfaces are known to be within `known`.
    pub fn excess_bound(&self, hulls: &[Hull], precision: f64, known: f64, margin: f64, scope: Scope) -> f64 {
        let above = |distance: f64| (distance + STEP * (distance - margin).max(0.0) + precision).min(known);
        // A good start spares most faces the steps.
        let start = |hull: &Hull| {
            let probes = hull.faces().flat_map(|[a, b, c]| [mean(&[a, b, c]), (a + b) * 0.5]);
            let mut probes: Vec<(f64, Vec3)> =
                probes.map(|probe| (self.rough_distance(&probe).min(scope.ceiling(&probe)), probe)).collect();
            probes.sort_by(|a, b| b.0.total_cmp(&a.0));
            probes
                .iter()
                .take(4)
                .map(|(_, probe)| self.distance(probe).min(scope.ceiling(probe)))
                .fold(0.0, f64::max)
        };
        let mut starts: Vec<(f64, &Hull)> = hulls.par_iter().map(|hull| (start(hull), hull)).collect();
        starts.sort_by(|a, b| b.0.total_cmp(&a.0));
        let start = above(starts.first().map_or(0.0, |(start, _)| *start));
        // Once one face is as far as any can be, the others cannot change the answer.
        let is_settled = AtomicBool::new(false);
        let bound = |(_, hull): &(f64, &Hull)| {
            let inside = self.peaks_within(start, Bounds::of(&hull.points()), hull.height());
            let start = inside
                .map(|peak| peak.distance.min(scope.ceiling(&peak.point)))
                .map(|peak| above(peak).max(peak))
                .fold(start, f64::max);
            hull.faces().fold(start, |mut bound, face| {
                while bound < known
                    && !is_settled.load(Relaxed)
                    && let Some(excess) = self.find_excess(&face, bound, scope)
                {
                    bound = above(excess.distance.max(bound));
                    is_settled.fetch_or(bound >= known, Relaxed);
                }
                bound
            })
        };
        starts.par_iter().map(bound).max_by(f64::total_cmp).unwrap_or(start)
    }
}
