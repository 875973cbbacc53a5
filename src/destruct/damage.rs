//! How much health a hit takes, and where.

use crate::Result;
use crate::error::require;
use crate::geometry::{Bounds, Vec3, segment_distance};
use crate::mesh::is_coordinate;

/// A hit. It is measured at the centroids of bonds and chunks, which start with a health of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Damage {
    ends: [Vec3; 2],
    inner: f64,
    outer: f64,
    amount: f32,
}

impl Damage {
    /// The full `amount` within `inner` of `center`, falling linearly to nothing at `outer`.
    ///
    /// # Errors
    ///
    /// If a number is not finite, the amount is negative, or the radii are not in order from zero.
    pub fn radial(center: [f64; 3], inner: f64, outer: f64, amount: f32) -> Result<Self> {
        Self::segment(center, center, inner, outer, amount)
    }

    /// As [`radial`](Self::radial), around every point of a segment.
    ///
    /// # Errors
    ///
    /// As [`radial`](Self::radial).
    pub fn segment(from: [f64; 3], to: [f64; 3], inner: f64, outer: f64, amount: f32) -> Result<Self> {
        require(
            from.into_iter().chain(to).chain([outer]).all(is_coordinate),
            "damage",
            "its place and radii must be finite",
        )?;
        require(0.0 <= inner && inner <= outer, "damage", "its inner radius must be from zero to its outer")?;
        require(amount >= 0.0 && amount.is_finite(), "damage", "its amount must be finite and not negative")?;
        Ok(Self { ends: [from.into(), to.into()], inner, outer, amount })
    }

    /// The health that the hit takes at `point`.
    pub fn at(&self, point: [f64; 3]) -> f32 {
        let distance = segment_distance(&point.into(), &self.ends[0], &self.ends[1]);
        if distance <= self.inner {
            return self.amount;
        }
        self.amount * ((self.outer - distance) / (self.outer - self.inner)).max(0.0) as f32
    }

    /// The same hit with each of its points moved by `map`, as from the world's frame to an actor's.
    #[must_use]
    pub fn mapped(&self, map: impl Fn([f64; 3]) -> [f64; 3]) -> Self {
        Self { ends: self.ends.map(|end| map(end.into()).into()), ..*self }
    }

    pub(super) fn scaled(&self, share: f64) -> Self {
        Self { amount: self.amount * share as f32, ..*self }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(&self.ends).grown(self.outer)
    }
}

/// How contacts do damage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    threshold: f64,
    breaking: f64,
    radius: f64,
}

impl Impact {
    /// An impulse up to `threshold` does nothing, and one of `breaking` takes a health of one. That
    /// holds within `radius` of the contact, and falls to nothing at twice the radius.
    ///
    /// # Errors
    ///
    /// Unless all are finite, with `0 ≤ threshold < breaking` and a positive radius.
    pub fn new(threshold: f64, breaking: f64, radius: f64) -> Result<Self> {
        let is_ordered = 0.0 <= threshold && threshold < breaking && breaking.is_finite();
        require(is_ordered, "impact", "its threshold must be from zero to under its breaking impulse")?;
        require(
            radius > 0.0 && is_coordinate(2.0 * radius),
            "impact",
            "its radius must be positive and finite",
        )?;
        Ok(Self { threshold, breaking, radius })
    }

    /// The damage of a contact at `point`, if its `impulse` is over the threshold.
    pub fn damage(&self, point: [f64; 3], impulse: f64) -> Option<Damage> {
        let amount =
            ((impulse - self.threshold) / (self.breaking - self.threshold)).clamp(0.0, f32::MAX.into());
        Damage::radial(point, self.radius, 2.0 * self.radius, amount as f32).ok().filter(|_| amount > 0.0)
    }

    /// The share of `impulse` that is more than it takes to break something.
    pub(super) fn surplus(&self, impulse: f64) -> f64 {
        (1.0 - self.breaking / impulse).max(0.0)
    }

    /// The same for rubble, which has no strength left and gives way at the first impulse that does damage.
    pub(super) fn surplus_on_rubble(&self, impulse: f64) -> f64 {
        (1.0 - self.threshold / impulse).max(0.0)
    }
}
