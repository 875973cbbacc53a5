//! One hull around some points of a piece, carved from tangent planes along the piece's own normals.

use crate::geometry::{Axes, Bounds, EPSILON, HalfSpace, Vec3, area_vector, mean};
use crate::hull::{Cell, Cloud, Hull, HullLimits, Simplifier, thickened};
use crate::solid::SHEET_THICKNESS;

/// A hull that is thinner than this gets the care that sheets do.
const LEAST_DEPTH: f64 = 50.0 * EPSILON;

/// Half-spaces around a centre, each as the point whose dot product with its plane is one.
pub(super) struct Polar {
    poles: Cloud,
    centre: Vec3,
    count: usize,
}

impl Polar {
    pub fn new(planes: &[HalfSpace], centre: &Vec3) -> Self {
        let poles: Vec<Vec3> = planes.iter().map(|plane| plane.normal / -plane.height(centre)).collect();
        Self { poles: Cloud::new(&poles), centre: *centre, count: planes.len() }
    }

    /// The half-space that the ray to `point` leaves first, and how far `point` is past there.
    #[inline]
    pub fn exit(&self, point: &Vec3) -> (usize, f64) {
        let ray = point - self.centre;
        let (index, pole) = self.poles.support(&ray);
        (index.min(self.count - 1), ray.norm() * (1.0 - 1.0 / pole.dot(&ray).max(1.0)))
    }
}

/// The corners of the points' box behind `walls`, cut along `normals` until it is within `closeness` of
/// all those tangents or would have over `budget` corners. `None` if the points are all but flat.
pub(super) fn carved_corners(
    points: &[Vec3],
    normals: &[Vec3],
    walls: &[HalfSpace],
    closeness: f64,
    budget: usize,
) -> Option<Vec<Vec3>> {
    let (cloud, centre) = (Cloud::new(points), mean(points));
    let roughly_tangent = |normal: &Vec3| HalfSpace::through(&cloud.support(normal).1, *normal);
    let tangents: Vec<HalfSpace> = normals.iter().map(roughly_tangent).collect();
    if tangents.is_empty() || tangents.iter().any(|plane| plane.height(&centre) > -LEAST_DEPTH) {
        return None;
    }
    let polar = Polar::new(&tangents, &centre);
    let cell = walls.iter().fold(Cell::new(&Bounds::of(points)), |cell, wall| cell.clipped(wall));
    let overhang = |corner: &Vec3| {
        let (face, gap) = polar.exit(corner);
        (gap - closeness, face)
    };
    let tangent = |&face: &usize| HalfSpace::tangent(points, normals[face]);
    Some(cell.carved(budget, budget, overhang, tangent).points())
}

/// The points' own hull, if that is within the limits and has some depth.
pub(super) fn exact_hull(points: &[Vec3], limits: &HullLimits) -> Option<Hull> {
    let has_depth = |hull: &Hull| {
        let area: f64 = hull.faces().map(|face| area_vector(&face).norm()).sum();
        hull.volume() > 0.25 * LEAST_DEPTH * area
    };
    Hull::around(points, EPSILON).filter(|hull| limits.allow(hull) && has_depth(hull))
}

/// A close hull within the limits around `points`, which may be flat, and behind `walls`.
pub(super) fn hull_around(
    points: Vec<Vec3>,
    walls: &[HalfSpace],
    limits: &HullLimits,
    tolerance: f64,
) -> Option<Hull> {
    let axes = Axes::of_points(&points);
    let points = thickened(points, &axes, SHEET_THICKNESS.min(0.25 * tolerance), None);
    let harm = |_: &Vec3| 0.0;
    limits
        .enclose(&Simplifier::new(&points, &Axes::of_points(&points)), walls, harm)
        .filter(|hull| limits.allow(hull))
}
