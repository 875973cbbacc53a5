//! Pieces that share one hull, which is known to fit.

use std::sync::Arc;

use super::gauge::Gauge;
use super::piece::Piece;
use super::wrap::{Wrap, sketch};
use crate::geometry::{Bounds, Vec3, unit};
use crate::hull::Cloud;

#[derive(Clone)]
pub(super) struct Cluster {
    pub pieces: Vec<Arc<Piece>>,
    pub cloud: Cloud,
    pub bounds: Bounds,
    pub wrap: Wrap,
}

impl Cluster {
    pub fn single(piece: Piece, wrap: Wrap) -> Self {
        Self { cloud: piece.cloud.clone(), bounds: piece.bounds, pieces: vec![Arc::new(piece)], wrap }
    }

    /// The cluster of `pieces`, if their hull fits.
    pub fn of(gauge: &Gauge, pieces: Vec<Arc<Piece>>) -> Option<Self> {
        let mut cloud = Cloud::default();
        pieces.iter().for_each(|piece| cloud.append(&piece.cloud));
        let bounds = pieces.iter().fold(Bounds::EMPTY, |bounds, piece| bounds.union(&piece.bounds));
        let wrap = Wrap::prove(gauge, sketch(&cloud, Wrap::slack(gauge)), &cloud).ok()?;
        Some(Self { pieces, cloud, bounds, wrap })
    }

    pub fn points(&self) -> Vec<Vec3> {
        self.pieces.iter().flat_map(|piece| piece.points()).collect()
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
        for piece in pieces {
            self.cloud.append(&piece.cloud);
            self.bounds = self.bounds.union(&piece.bounds);
            self.pieces.push(piece.clone());
        }
        self.wrap = wrap;
    }
}
