//! The tolerances, as one test of a face against the solid.

use crate::geometry::{Bounds, Vec3};
use crate::solid::{Excess, Solid, Zone};

#[derive(Clone)]
pub(super) struct Gauge<'a> {
    pub solid: &'a Solid,
    pub limit: f64,
    /// Zones with finer limits of their own.
    pub zones: Vec<(Zone, f64)>,
}

pub(super) enum Verdict {
    Fits,
    /// The face may fit, but not with that much room to spare.
    Tight(Excess),
    Fails(Excess),
}

impl Gauge<'_> {
    pub fn scaled(&self, factor: f64) -> Self {
        let zones = self.zones.iter().map(|&(zone, limit)| (zone, limit * factor)).collect();
        Self { solid: self.solid, limit: self.limit * factor, zones }
    }

    pub fn finest(&self) -> f64 {
        self.zones.iter().map(|(_, limit)| *limit).fold(self.limit, f64::min)
    }

    /// Whether points of the solid within `bounds` are so close that their hull fits unseen.
    /// Every split ends here at the latest.
    pub fn is_crumb(&self, bounds: &Bounds) -> bool {
        bounds.diagonal() < 0.5 * self.finest()
    }

    pub fn limit_at(&self, point: &Vec3) -> f64 {
        let holding = self.zones.iter().filter(|(zone, limit)| zone.distance(point) <= 0.2 * limit);
        holding.map(|(_, limit)| *limit).fold(self.limit, f64::min)
    }

    /// Whether the triangle, and whatever stands within `room` of it, is near enough to the solid.
    pub fn judge(&self, triangle: &[Vec3; 3], room: f64) -> Verdict {
        let zones = self.zones.iter().map(|(zone, limit)| (Some(zone), *limit));
        for (zone, limit) in [(None, self.limit)].into_iter().chain(zones) {
            let cramped = room > 0.6 * limit;
            if cramped && zone.is_none_or(|zone| zone.may_meet(triangle)) {
                return Verdict::Tight(Excess { point: triangle[0], distance: 0.0 });
            }
            if !cramped && let Some(excess) = self.solid.excess(triangle, limit - room, zone) {
                let hopeless = excess.distance > limit || room < 0.004 * limit;
                return if hopeless { Verdict::Fails(excess) } else { Verdict::Tight(excess) };
            }
        }
        Verdict::Fits
    }

    /// A cheap test that never condemns a point wrongly, but misses some that are too far.
    #[inline]
    pub fn condemns(&self, point: &Vec3) -> bool {
        self.solid.is_plainly_beyond(point, self.limit)
    }

    /// A cheap test that may err either way. It leans to yes, as a few probes miss the worst point.
    #[inline]
    pub fn seems_too_far(&self, point: &Vec3) -> bool {
        let limit = self.limit_at(point);
        self.solid.estimate(point, limit) > 0.92 * limit
    }

    /// A pocket of space, too far from the solid, that the hull of `corners` encloses.
    pub fn pocket(&self, corners: &[Vec3], height: impl Fn(&Vec3) -> f64) -> Option<Excess> {
        self.solid
            .peaks_within(self.finest(), Bounds::of(corners), height)
            .find(|peak| peak.distance > self.limit_at(&peak.point))
    }
}
