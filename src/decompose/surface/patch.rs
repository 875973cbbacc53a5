//! What merging needs to know of a cluster of triangles.

use crate::decompose::wrap::sketch;
use crate::geometry::{Bounds, Vec3, area_vector, ring_area_vector, span, tangents, unit};
use crate::hull::{Cloud, outline};
use crate::mesh::Surface;

/// A patch thinner than this share of the limit is flat.
const FLAT: f64 = 1e-3;
/// How far points may stand out of a patch's rough hull, as a share of the limit.
pub(super) const SLACK: f64 = 0.08;
/// Up to this many points are not worth thinning out.
const FEW: usize = 32;

pub(super) struct Patch {
    /// Points whose hull is nearly the patch's. They only rank merges; the triangles make the hull.
    pub points: Vec<Vec3>,
    pub bounds: Bounds,
    pub area: f64,
    /// The summed area vectors, each turned to agree with the rest.
    pub normal: Vec3,
}

impl Patch {
    pub const EMPTY: Self =
        Self { points: Vec::new(), bounds: Bounds::EMPTY, area: 0.0, normal: Vec3::new(0.0, 0.0, 0.0) };

    /// The patch of triangles that face alike.
    pub fn of(surface: &Surface, limit: f64) -> Self {
        let (points, normal) =
            (surface.positions.clone(), surface.iter().map(|corners| area_vector(&corners)).sum());
        Self { bounds: Bounds::of(&points), points, area: surface.area(), normal }.thinned(limit)
    }

    /// The two as one, but with no points.
    pub fn summed([a, b]: [&Self; 2]) -> Self {
        let normal = a.normal + b.normal * a.normal.dot(&b.normal).signum();
        Self { points: Vec::new(), bounds: a.bounds.union(&b.bounds), area: a.area + b.area, normal }
    }

    pub fn joined(pair @ [a, b]: [&Self; 2], limit: f64) -> Self {
        let mut both = Self::summed(pair);
        both.points.reserve_exact(a.points.len() + b.points.len());
        both.points.extend(a.points.iter().chain(b.points.iter().filter(|point| !a.points.contains(point))));
        both.thinned(limit)
    }

    fn thinned(mut self, limit: f64) -> Self {
        if self.points.len() > FEW {
            self.points = match self.is_flat(&self.points, limit) {
                true => self.outline(&self.points).into_iter().map(|corner| self.points[corner]).collect(),
                false => sketch(&Cloud::new(&self.points), 0.5 * SLACK * limit).points.to_vec(),
            };
        }
        self
    }

    pub fn is_flat(&self, points: &[Vec3], limit: f64) -> bool {
        let normal = unit(self.normal);
        let (low, high) = span(points.iter().map(|point| normal.dot(point)));
        self.area > 0.0 && high - low <= FLAT * limit
    }

    /// The corners of the points' hull, as seen along the normal.
    fn outline(&self, points: &[Vec3]) -> Vec<usize> {
        let [u, v] = tangents(&unit(self.normal));
        outline(&points.iter().map(|point| [u.dot(point), v.dot(point)].into()).collect::<Vec<_>>(), 1e-9)
    }

    /// The area of that hull.
    pub fn outline_area(&self, points: &[Vec3]) -> f64 {
        let ring: Vec<Vec3> = self.outline(points).into_iter().map(|corner| points[corner]).collect();
        ring_area_vector(&ring).norm()
    }
}
