//! A part whose hull is known to fit.

use std::sync::Arc;

use super::fragment::Fragment;
use super::part::Part;
use crate::decompose::fit::{Misfit, RoughHull, Tolerance};
use crate::decompose::tuning::model::SIGHT_LINES;
use crate::geometry::{Bounds, Vec3, unit};
use crate::hull::{Cloud, inner_hull};

#[derive(Clone)]
pub(crate) struct Cluster {
    pub part: Part,
    pub rough: RoughHull,
}

impl Cluster {
    pub fn new(part: Part, rough: RoughHull) -> Self {
        Self { part, rough }
    }

    /// The cluster of `part`, if its hull fits.
    pub fn of(tolerance: &Tolerance, part: Part) -> Result<Self, Misfit> {
        let rough = RoughHull::prove(tolerance, inner_hull(&part.cloud, f64::INFINITY), &part.cloud)?;
        Ok(Self::new(part, rough))
    }

    /// A cluster that is taken on trust until it is finished.
    pub fn trusted(tolerance: &Tolerance, part: Part) -> Self {
        let rough = RoughHull::unproved(inner_hull(&part.cloud, RoughHull::slack(tolerance)));
        Self::new(part, rough)
    }

    /// Lower is better: fewer hulls, and then less volume in them.
    pub fn merit<'a>(clusters: impl IntoIterator<Item = &'a Self>) -> (usize, u64) {
        let volumes = clusters.into_iter().map(|cluster| cluster.rough.polytope.volume().abs());
        let (count, volume) = volumes.fold((0, 0.0f64), |(count, sum), volume| (count + 1, sum + volume));
        (count, volume.to_bits())
    }

    /// Whether no line from the hull to `point` plainly strays from the solid.
    pub fn sees(&self, tolerance: &Tolerance, point: &Vec3) -> bool {
        let corners = &self.rough.polytope.points;
        corners.iter().step_by(corners.len() / SIGHT_LINES + 1).all(|corner| {
            let middle = (corner + point) * 0.5;
            !tolerance.is_plainly_exceeded(&middle) && !tolerance.is_kept_clear(&middle)
        })
    }

    /// The rough hull of this cluster and `cloud` together, if that fits.
    pub fn hull_with(&self, tolerance: &Tolerance, cloud: &Cloud, bounds: &Bounds) -> Option<RoughHull> {
        let way = unit(bounds.centre() - self.part.bounds.centre());
        self.sees(tolerance, &cloud.support(&way).1)
            .then(|| self.rough.extended(tolerance, &self.part.cloud, cloud, &way))?
    }

    /// Takes in `fragments`, given the `rough` hull that holds them too.
    pub fn absorb(&mut self, fragments: impl IntoIterator<Item = Arc<Fragment>>, rough: RoughHull) {
        self.part.extend(fragments);
        self.rough = rough;
    }
}
