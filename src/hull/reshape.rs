//! Small changes of shape: clipping a hull, growing it, and giving flat points a body.

use super::planar::{Vec2, outline};
use super::{Cell, Hull};
use crate::geometry::{Axes, Bounds, EPSILON, HalfSpace, Vec3, argmax, to_triangle, unit};

/// A whole ball is within a tenth of its radius after about fifty cuts.
const MOST_CHAMFERS: usize = 1000;

/// Anything thinner counts as flat: an engine's `f32` could hardly tell its sides apart, and a cut along
/// a sheet may leave it a sliver of its neighbour that is nearly this thick.
const THINNEST: f64 = 48.0 * EPSILON;

impl Hull {
    /// The hull of `points`, which if flat are given the least thickness that shows at `scale`.
    pub(crate) fn around_even_if_flat(points: &[Vec3], scale: f64) -> Option<Self> {
        Self::around(points, 0.25 * EPSILON * scale).or_else(|| {
            let local: Vec<Vec3> = points.iter().map(|point| (point - points[0]) / scale).collect();
            let axes = Axes::of_points(&local);
            Some(
                Self::around(&thickened(local, &axes, THINNEST, None), EPSILON)?
                    .mapped(|point| point * scale + points[0]),
            )
        })
    }

    /// A hull that holds everything within `margin` of this one. Faces move out by just that, and
    /// corners are cut off until none is over `allowance` farther away.
    pub(crate) fn grown(&self, margin: f64, allowance: f64) -> Option<Self> {
        let points = self.points();
        let room = Cell::new(&Bounds::of(&points).grown(2.0 * (margin + allowance)));
        let moved = self.planes().iter().fold(room, |cell, plane| cell.clipped(&plane.raised(margin)));
        let overhang = |corner: &Vec3| {
            let offsets = self.faces().map(|face| to_triangle(corner, &face));
            let nearest = argmax(offsets, |offset| -offset.norm_squared()).unwrap_or_default();
            (nearest.norm() - margin - allowance, -unit(nearest))
        };
        let tangent = |&normal: &Vec3| HalfSpace::tangent(&points, normal).raised(margin);
        Self::around(&moved.carved(MOST_CHAMFERS, usize::MAX, overhang, tangent).points(), EPSILON)
    }
}

/// The points, made `thickness` thick along each of their `axes` on which they are flat. If they
/// have a `front`, that side stays where it is.
pub(crate) fn thickened(points: Vec<Vec3>, axes: &Axes, thickness: f64, front: Option<Vec3>) -> Vec<Vec3> {
    let rotation = axes.rotation();
    let bounds = Bounds::turned(&points, &rotation);
    if bounds.size().min() >= THINNEST {
        return points;
    }
    let (flattest, centre) = (bounds.size().imin(), bounds.centre());
    let mut turned: Vec<Vec3> = points.iter().map(|point| rotation * point).collect();
    let flat: Vec<Vec2> =
        turned.iter().map(|point| Vec2::new(point[(flattest + 1) % 3], point[(flattest + 2) % 3])).collect();
    turned = outline(&flat, 0.25 * EPSILON).into_iter().map(|corner| turned[corner]).collect();
    for axis in (0..3).filter(|&axis| bounds.size()[axis] < THINNEST) {
        let thickness = thickness.max(bounds.size()[axis]);
        let facing = front.map(|front| (rotation * front)[axis]).filter(|along| along.abs() > 0.9);
        let middle = centre[axis] - facing.map_or(0.0, f64::signum) * 0.5 * (thickness - bounds.size()[axis]);
        let sides = |point: &Vec3| {
            [-0.5, 0.5].map(|side| point + Vec3::ith(axis, middle + side * thickness - point[axis]))
        };
        turned = turned.iter().flat_map(sides).collect();
    }
    turned.iter().map(|point| rotation.tr_mul(point)).collect()
}
