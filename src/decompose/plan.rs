//! One attempt's settings: the caller's, turned into the working frame and into amounts of search.

use super::finish::hull_of;
use super::gauge::Gauge;
use super::params::Effort;
use super::{part::Part, wrap::Wrap};
use crate::geometry::Vec3;
use crate::hull::Caps;
use crate::{Control, knob};

/// How much each stage searches.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// Points drawn from each part's surface.
    pub samples: usize,
    /// Directions swept besides the world's and the principal axes.
    pub directions: usize,
    /// Flat faces tried.
    pub flats: usize,
    /// Small turns tried on the best direction.
    pub refinements: usize,
    /// Planes that are really cut before one is chosen.
    pub finalists: usize,
    /// Passes of dissolving.
    pub sweeps: usize,
    /// Separate runs, of which the best is kept.
    pub starts: usize,
    /// Rounds of solving groups of hulls afresh.
    pub recuts: usize,
    /// Displacements tried for each hull in a pass.
    pub chain: usize,
    pub flat_bonus: f64,
    pub volume_weight: f64,
    /// The ratio to within which the tolerance that meets `max_hulls` is sought.
    pub cap_precision: f64,
}

impl Plan {
    pub fn varied(&self, rng: &mut fastrand::Rng) -> Self {
        if crate::kn!("VARY", 1.0) == 0.0 {
            return *self;
        }
        Self {
            flat_bonus: self.flat_bonus * rng.f64(),
            volume_weight: 2.0 * self.volume_weight * rng.f64() * rng.f64(),
            finalists: rng.usize(1..=self.finalists),
            refinements: rng.usize(..=10),
            ..*self
        }
    }

    pub fn of(_effort: Effort) -> Self {
        let k = |name, default| knob(name, default) as usize;
        Self {
            samples: k("SAMPLES", 96.0),
            directions: k("DIRS", 18.0),
            flats: k("FLATS", 12.0),
            refinements: k("REFINE", 2.0),
            finalists: k("FINAL", 3.0),
            cap_precision: 1.03,
            starts: k("STARTS", 1.0),
            recuts: k("RECUTS", 0.0),
            chain: k("CHAIN", 5.0),
            flat_bonus: knob("FLATBONUS", 0.25),
            volume_weight: knob("VOLUME", 3.0),
            sweeps: k("SWEEPS", 2.0),
        }
    }
}

#[derive(Clone)]
pub(super) struct Job<'a> {
    pub gauge: Gauge<'a>,
    pub control: &'a Control,
    pub plan: Plan,
    pub caps: Caps,
    pub alpha: f64,
    pub beta: f64,
    pub world_axes: [Vec3; 3],
    pub disjoint: bool,
    /// Whether to cut along flat faces alone, in search of an exact fit.
    pub flats_only: bool,
    /// What a hull is given where it would be flat.
    pub thickness: f64,
}

impl Job<'_> {
    /// Whether a cluster that fits will still do so within the caps. Roomy caps are taken on trust.
    pub fn can_finish(&self, part: &Part, wrap: &Wrap) -> bool {
        !self.caps.are_tight() || hull_of(self, part, &[], &wrap.polytope.faces).is_ok()
    }
}
