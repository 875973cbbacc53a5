//! The part of the gap between the solid and a mate that hulls must leave free.

use super::mate::TOUCHING;
use crate::decompose::tuning::contact::{FREE_GAP, LEAST_FREE_GAP, MOST_FREE_GAP};
use crate::geometry::{Bounds, HalfSpace, Padded, Vec3, argmax, clip_polygon, mean, separation, unit};
use crate::solid::Solid;

pub(super) struct Gap<'a> {
    pub solid: &'a Solid,
    /// A wider gap counts as this wide.
    pub tolerance: f64,
}

impl Gap<'_> {
    fn at(&self, point: &Vec3) -> f64 {
        Some(self.solid.surface_distance(point).min(self.tolerance))
            .filter(|&gap| gap > TOUCHING)
            .unwrap_or(0.0)
    }

    /// Adds to `padded` the triangles of a convex `ring` of the mate, each padded by its share of the gap.
    /// The ring is halved until the gap over it is close to linear.
    pub fn pad(&self, ring: &[Vec3], padded: &mut Vec<Padded>) {
        let Some(tip) = argmax(ring, |corner| (*corner - mean(ring)).norm_squared()) else { return };
        let (centre, gaps) = (mean(ring), ring.iter().map(|corner| self.at(corner)).collect::<Vec<_>>());
        let fan = |share: f64| {
            let gaps = &gaps;
            (2..ring.len()).map(move |last| [0, last - 1, last]).map(move |at| Padded {
                corners: at.map(|corner| ring[corner]),
                radii: at.map(|corner| share * gaps[corner]),
            })
        };
        let (radius, middle) = ((tip - centre).norm(), self.solid.surface_distance(&centre));
        let mean_gap = gaps.iter().sum::<f64>() / gaps.len() as f64;
        let is_wide_enough = FREE_GAP * mean_gap + TOUCHING >= LEAST_FREE_GAP * middle.min(self.tolerance);
        // Where the two touch, the gap has a kink that no halving removes.
        let is_small = radius < self.tolerance * if gaps.contains(&0.0) { 0.25 } else { 0.01 };
        // Hulls need their share as well. Beside a speck, any will do.
        let most = if is_small { 0.85 } else { MOST_FREE_GAP };
        let leaves_room = || fan(FREE_GAP / most).all(|triangle| self.misses_solid(&triangle));
        if middle - radius > self.tolerance || (is_wide_enough || is_small) && leaves_room() {
            padded.extend(fan(FREE_GAP));
        } else if is_small {
            padded.extend(fan(0.0));
        } else {
            let halves = clip_polygon(ring, &HalfSpace::through(&centre, unit(tip - centre)));
            halves.iter().for_each(|half| self.pad(half, padded));
        }
    }

    fn misses_solid(&self, triangle: &Padded) -> bool {
        let widest = triangle.radii.into_iter().fold(0.0, f64::max);
        let (support, centre) = (|way: &Vec3| triangle.support(way), mean(&triangle.corners));
        widest == 0.0
            || self
                .solid
                .triangles_near(&Bounds::of(&triangle.corners).grown(widest))
                .into_iter()
                .all(|own| separation(support, &centre, &own.into(), 2.0 * TOUCHING).is_some())
    }
}
