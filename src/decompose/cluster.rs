//! A part whose hull is known to fit.

use std::sync::{Arc, OnceLock};

use super::gauge::Gauge;
use super::part::Part;
use super::piece::Piece;
use super::wrap::{Wrap, sketch};
use crate::geometry::{Bounds, Vec3, unit};
use crate::hull::Cloud;

const PROBES: usize = 64;
/// The most corners of a hull from which a point is sighted.
const SIGHT_LINES: usize = 24;

#[derive(Clone)]
pub(super) struct Cluster {
    pub part: Part,
    pub wrap: Wrap,
    probes: OnceLock<Vec<Vec3>>,
}

impl Cluster {
    pub fn new(part: Part, wrap: Wrap) -> Self {
        Self { part, wrap, probes: OnceLock::new() }
    }

    /// The cluster of `part`, if its hull fits.
    pub fn of(gauge: &Gauge, part: Part) -> Option<Self> {
        let wrap = Wrap::prove(gauge, sketch(&part.cloud, f64::INFINITY), &part.cloud).ok()?;
        Some(Self::new(part, wrap))
    }

    /// Points spread evenly over the cluster's share of the surface.
    pub fn probes(&self) -> &[Vec3] {
        self.probes.get_or_init(|| {
            let samples = self.part.sample(PROBES, &mut fastrand::Rng::with_seed(0));
            if samples.is_empty() {
                self.wrap.polytope.points.clone()
            } else {
                samples.iter().map(|sample| sample.point).collect()
            }
        })
    }

    /// Whether no line from the hull to `point` plainly strays from the solid.
    pub fn sees(&self, gauge: &Gauge, point: &Vec3) -> bool {
        let corners = &self.wrap.polytope.points;
        corners
            .iter()
            .step_by(corners.len() / SIGHT_LINES + 1)
            .all(|corner| !gauge.condemns(&((corner + point) * 0.5)))
    }

    /// The wrap of this cluster and `cloud` together, if that fits.
    pub fn wrap_with(&self, gauge: &Gauge, cloud: &Cloud, bounds: &Bounds) -> Option<Wrap> {
        let way = unit(bounds.centre() - self.part.bounds.centre());
        self.sees(gauge, &cloud.support(&way).1)
            .then(|| self.wrap.extended(gauge, &self.part.cloud, cloud, &way))?
    }

    /// Takes in `pieces`, given the `wrap` that holds them too.
    pub fn absorb(&mut self, pieces: impl IntoIterator<Item = Arc<Piece>>, wrap: Wrap) {
        self.part.extend(pieces);
        (self.wrap, self.probes) = (wrap, OnceLock::new());
    }
}

/// Lower is better: fewer hulls, and then less volume in them.
pub(super) fn merit(clusters: &[Cluster]) -> (usize, u64) {
    (
        clusters.len(),
        clusters.iter().map(|cluster| cluster.wrap.polytope.volume().abs()).sum::<f64>().to_bits(),
    )
}
