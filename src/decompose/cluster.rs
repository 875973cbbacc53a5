//! Pieces that share one hull, which is known to fit.

use std::sync::{Arc, OnceLock};

use super::gauge::Gauge;
use super::piece::{Piece, bounds_of};
use super::wrap::{Wrap, sketch};
use crate::geometry::{Bounds, Vec3, unit};
use crate::hull::Cloud;

#[derive(Clone)]
pub(super) struct Cluster {
    pub pieces: Vec<Arc<Piece>>,
    pub cloud: Cloud,
    pub bounds: Bounds,
    pub wrap: Wrap,
probes: OnceLock<Probes>,
}

/// Points spread evenly over a cluster's share of the surface, and the area of that.
#[derive(Clone)]
pub(super) struct Probes {
    pub points: Vec<Vec3>,
    pub area: f64,
}

impl Cluster {
    pub fn single(piece: Piece, wrap: Wrap) -> Self {
        Self { cloud: piece.cloud.clone(), bounds: piece.bounds, pieces: vec![Arc::new(piece)], wrap, probes: OnceLock::new() }
    }

    /// The cluster of `pieces`, if their hull fits.
    pub fn of(gauge: &Gauge, pieces: Vec<Arc<Piece>>) -> Option<Self> {
        let mut cloud = Cloud::default();
        pieces.iter().for_each(|piece| cloud.append(&piece.cloud));
        let bounds = bounds_of(&pieces);
        let wrap = Wrap::prove(gauge, sketch(&cloud, Wrap::slack(gauge)), &cloud).ok()?;
        Some(Self { pieces, cloud, bounds, wrap, probes: OnceLock::new() })
    }

    pub fn probes(&self) -> &Probes {
        self.probes.get_or_init(|| {
            let mut rng = fastrand::Rng::with_seed(0);
            let areas: Vec<f64> = self.pieces.iter().map(|piece| piece.surface.area()).collect();
            let area: f64 = areas.iter().sum();
            let mut points = Vec::new();
            for (piece, own) in self.pieces.iter().zip(areas) {
                let count = (crate::kn!("PROBES", 64.0) * own / area + rng.f64()) as usize;
                points.extend(piece.surface.sample(count, &mut rng).into_iter().map(|sample| sample.point));
            }
            if points.is_empty() {
                points.clone_from(&self.wrap.polytope.points);
            }
            Probes { points, area }
        })
    }

/// Whether no line from the hull to `point` plainly strays from the solid.
    pub fn sees(&self, gauge: &Gauge, point: &Vec3) -> bool {
        let corners = &self.wrap.polytope.points;
        corners
            .iter()
            .step_by(corners.len() / 24 + 1)
            .all(|corner| gauge.condemns(&((corner + point) * 0.5)).is_none())
    }

    /// The wrap of this cluster and `cloud` together, if that fits.
    pub fn wrap_with(&self, gauge: &Gauge, cloud: &Cloud, bounds: &Bounds) -> Option<Wrap> {
        let way = unit(bounds.centre() - self.bounds.centre());
        self.sees(gauge, &cloud.support(&way).1)
            .then(|| self.wrap.extended(gauge, &self.cloud, cloud, &way))?
    }

    /// Takes in `pieces`, given the `wrap` that holds them too.
    pub fn absorb(&mut self, pieces: &[Arc<Piece>], wrap: Wrap) {
        crate::tick(4);
for piece in pieces {
            self.cloud.append(&piece.cloud);
            self.bounds = self.bounds.union(&piece.bounds);
            self.pieces.push(piece.clone());
        }
        (self.wrap, self.probes) = (wrap, OnceLock::new());
    }
}
