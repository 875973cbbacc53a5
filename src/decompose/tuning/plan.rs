//! How much each stage searches, at each level of effort.

use fastrand::Rng;

use crate::Effort;
use crate::geometry::random_in;

#[derive(Clone, Copy)]
pub(crate) struct Plan {
    /// Separate runs, of which the best is kept.
    pub starts: usize,
    /// Points drawn from each part's surface.
    pub samples: usize,
    /// Directions swept besides the world's and the principal axes.
    pub directions: usize,
    /// Small turns tried on the best direction. Many fit the samples better than the shape.
    pub refinements: usize,
    /// How much cheaper a cut along a flat face ranks. Such cuts leave hulls that merge well.
    pub flat_bonus: f64,
    /// Planes that are really cut before one is chosen.
    pub finalists: usize,
    /// The weight of their hulls' volume in that choice.
    pub volume_weight: f64,
    /// The planes that relaxing may move, for each cluster that it starts from.
    pub steps: usize,
    /// The attempts at removing one cluster.
    pub tries: usize,
    /// The clusters that move in a first attempt.
    pub group: usize,
    /// The rounds without progress after which an attempt ends.
    pub patience: usize,
    /// The most wrong points that it may end with and still be worth more work.
    pub near_miss: usize,
    /// How often it may then go on with an idle cell moved to where one is needed.
    pub relocations: usize,
    /// How often all cells are pressed towards the solid.
    pub tightenings: usize,
    /// The ratio to within which the tolerance that meets `max_hulls` is sought.
    pub max_hulls_precision: f64,
}

impl Plan {
    pub fn of(effort: Effort) -> Self {
        let usual = Self {
            starts: 1,
            samples: 112,
            directions: 12,
            refinements: 2,
            flat_bonus: 0.25,
            finalists: 4,
            volume_weight: 3.0,
            steps: 2000,
            patience: 70,
            near_miss: 14,
            relocations: 0,
            tries: 3,
            tightenings: 0,
            group: 10,
            max_hulls_precision: 1.025,
        };
        match effort {
            Effort::Fast => {
                Self { samples: 64, directions: 9, finalists: 2, steps: 0, max_hulls_precision: 1.1, ..usual }
            }
            Effort::Default => usual,
            Effort::Best => Self {
                starts: 2,
                finalists: 5,
                steps: 12_000,
                patience: 100,
                near_miss: 200,
                relocations: 2,
                tries: 4,
                group: 14,
                tightenings: 2,
                ..usual
            },
        }
    }

    /// A plan with other tastes, so that another run finds another answer.
    pub fn varied(&self, rng: &mut Rng) -> Self {
        let (flat_bonus, volume_weight) =
            (self.flat_bonus * (0.2 + rng.f64()), self.volume_weight * (0.2 + rng.f64()));
        Self { flat_bonus, volume_weight, finalists: random_in(rng, 2..=self.finalists), ..*self }
    }
}
