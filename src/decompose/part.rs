//! Pieces that are treated as one body, whether or not their hull fits.

use std::sync::Arc;

use fastrand::Rng;

use super::piece::{Cut, Piece};
use crate::geometry::{Bounds, DisjointSets, EPSILON, HalfSpace, Vec3, area_vector, unit};
use crate::hull::Cloud;
use crate::mesh::Sample;
use crate::solid::Solid;

#[derive(Clone)]
pub(super) struct Part {
    pub pieces: Vec<Arc<Piece>>,
    pub cloud: Cloud,
    pub bounds: Bounds,
}

impl FromIterator<Arc<Piece>> for Part {
    fn from_iter<I: IntoIterator<Item = Arc<Piece>>>(pieces: I) -> Self {
        let mut part = Self { pieces: Vec::new(), cloud: Cloud::default(), bounds: Bounds::EMPTY };
        part.extend(pieces);
        part
    }
}

impl Part {
    pub fn of(piece: Piece) -> Self {
        Self::from_iter([Arc::new(piece)])
    }

    pub fn extend(&mut self, pieces: impl IntoIterator<Item = Arc<Piece>>) {
        for piece in pieces {
            self.cloud.append(&piece.cloud);
            self.bounds = self.bounds.union(&piece.bounds);
            self.pieces.push(piece);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    /// The points whose hull is the part's.
    pub fn points(&self) -> Vec<Vec3> {
        self.pieces.iter().flat_map(|piece| piece.points()).collect()
    }

    pub fn triangle_count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.surface.triangles.len()).sum()
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.pieces.iter().flat_map(|piece| piece.surface.iter())
    }

    /// The area of the solid's surface that the part holds.
    pub fn area(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.area()).sum()
    }

    /// The way that the part's triangles face, unless some face against it.
    pub fn front(&self) -> Option<Vec3> {
        let front = unit(self.triangles().map(|corners| area_vector(&corners)).sum());
        let against: f64 =
            self.triangles().map(|corners| (-area_vector(&corners).dot(&front)).max(0.0)).sum();
        (front != Vec3::zeros() && against < 0.1 * self.area()).then_some(front)
    }

    /// About `count` points, spread evenly over that surface.
    pub fn sample(&self, count: usize, rng: &mut Rng) -> Vec<Sample> {
        if let [piece] = &self.pieces[..] {
            return piece.surface.sample(count, rng);
        }
        let (density, mut owed) = (count as f64 / self.area(), 0.5);
        let sample = |piece: &Arc<Piece>| {
            let share = owed + density * piece.area();
            owed = share.fract();
            piece.surface.sample(share as usize, rng)
        };
        self.pieces.iter().flat_map(sample).collect()
    }

    /// What there is of the part below and above `cut`.
    pub fn cut(&self, solid: &Solid, cut: &Cut) -> [Self; 2] {
        let mut halves = [(); 2].map(|()| Self::from_iter([]));
        for piece in &self.pieces {
            // A face that lies in the plane may still belong to the other side.
            let holds = |side: &HalfSpace| side.height(&piece.cloud.support(&side.normal).1) < -cut.band;
            match cut.plane.both_sides().iter().position(holds) {
                Some(half) => halves[half].extend([piece.clone()]),
                None => halves
                    .iter_mut()
                    .zip(piece.cut(solid, cut))
                    .for_each(|(half, piece)| half.extend(piece.map(Arc::new))),
            }
        }
        halves
    }

    /// The part in groups that do not touch.
    pub fn islands(self, solid: &Solid) -> Vec<Self> {
        if let [piece] = &self.pieces[..] {
            return piece
                .islands(solid)
                .map_or_else(|| vec![self.clone()], |islands| islands.into_iter().map(Self::of).collect());
        }
        let mut sets = DisjointSets::new(self.pieces.len());
        for (a, piece) in (0..).zip(&self.pieces) {
            let touching =
                (0..a).filter(|&b| piece.bounds.gap(&self.pieces[b as usize].bounds) < 100.0 * EPSILON);
            touching.for_each(|b| sets.join(a, b));
        }
        let (labels, count) = sets.into_labels();
        let mut islands = vec![Self::from_iter([]); count];
        self.pieces
            .into_iter()
            .zip(labels)
            .for_each(|(piece, label)| islands[label as usize].extend([piece]));
        islands
    }
}
