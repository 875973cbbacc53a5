//! Where two convex hulls overlap.

use crate::Hull;
use crate::geometry::{Bounds, HalfSpace, Vec3, argmax, separation};
use crate::robot::model::Pose;

pub(super) struct Convex {
    points: Vec<Vec3>,
    edges: Vec<[u32; 2]>,
    planes: Vec<HalfSpace>,
    pub ball: Ball,
}

/// A ball around a shape, which no turn changes.
#[derive(Clone, Copy)]
pub(super) struct Ball {
    centre: Vec3,
    radius: f64,
}

impl Ball {
    pub fn around(points: &[Vec3]) -> Self {
        let centre = Bounds::of(points).centre();
        Self { centre, radius: points.iter().map(|point| (point - centre).norm()).fold(0.0, f64::max) }
    }

    /// `pose` takes the other into this one's frame.
    pub fn meets(&self, other: &Self, pose: &Pose) -> bool {
        (at(pose, &other.centre) - self.centre).norm() <= self.radius + other.radius
    }
}

pub(super) fn at(pose: &Pose, point: &Vec3) -> Vec3 {
    pose.transform_point(&(*point).into()).coords
}

impl Convex {
    pub fn new(hull: &Hull) -> Self {
        let sides = hull.triangles().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let points = hull.points();
        Self {
            ball: Ball::around(&points),
            edges: sides.filter(|[from, to]| from < to).collect(),
            planes: hull.planes(),
            points,
        }
    }

    /// Whether this overlaps `other`, which `pose` takes into this one's frame.
    pub fn meets(&self, other: &Self, pose: &Pose) -> bool {
        let farthest = |points: &[Vec3], way: Vec3| *argmax(points, |point| way.dot(point)).unwrap_or(&way);
        // They are apart if the differences of their points keep away from zero.
        let support = |way: &Vec3| {
            farthest(&self.points, *way)
                - at(pose, &farthest(&other.points, pose.inverse_transform_vector(&-way)))
        };
        let middle = self.ball.centre - at(pose, &other.ball.centre);
        self.ball.meets(&other.ball, pose)
            && separation(support, &middle, &[Vec3::zeros(); 3].into(), 0.0).is_none()
    }

    /// How far the two would have to move to be apart, along a face of one.
    pub fn depth(&self, other: &Self, pose: &Pose) -> f64 {
        let depth = |own: &Self, guest: &Self, pose: &Pose| {
            let points: Vec<Vec3> = guest.points.iter().map(|point| at(pose, point)).collect();
            let behind =
                |plane: &HalfSpace| points.iter().map(|point| -plane.height(point)).fold(f64::MIN, f64::max);
            own.planes.iter().map(behind).fold(f64::MAX, f64::min)
        };
        depth(self, other, pose).min(depth(other, self, &pose.inverse()))
    }

    /// The corners of what they share. Each lies on an edge of one of the two.
    pub fn overlap(&self, other: &Self, pose: &Pose) -> Vec<Vec3> {
        let back = pose.inverse();
        let theirs: Vec<Vec3> = other.points.iter().map(|point| at(pose, point)).collect();
        let ours: Vec<Vec3> = self.points.iter().map(|point| at(&back, point)).collect();
        let within_other = other.clipped(&ours, &self.edges).map(|point| at(pose, &point));
        self.clipped(&theirs, &other.edges).chain(within_other).collect()
    }

    /// Clips each edge to this hull, and gives the ends of what is left.
    fn clipped(&self, points: &[Vec3], edges: &[[u32; 2]]) -> impl Iterator<Item = Vec3> {
        edges.iter().filter_map(|edge| self.clip(edge.map(|end| points[end as usize]))).flatten()
    }

    fn clip(&self, [from, to]: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let (mut enter, mut leave) = (0f64, 1f64);
        for plane in &self.planes {
            let (start, end) = (plane.height(&from), plane.height(&to));
            match (start > 0.0, end > 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(start / (start - end)),
                (false, true) => leave = leave.min(start / (start - end)),
                (false, false) => {}
            }
        }
        (enter <= leave).then(|| [from.lerp(&to, enter), from.lerp(&to, leave)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bar(half_sides: [f64; 3]) -> Convex {
        let bounds = Bounds { min: -Vec3::from(half_sides), max: half_sides.into() };
        let corners: Vec<[f64; 3]> = (0..8).map(|corner| bounds.corner(corner).into()).collect();
        Convex::new(&crate::convex_hull(&corners).unwrap())
    }

    #[test]
    fn bars_overlap_where_they_cross_though_no_corner_is_inside() {
        let (along_x, along_y) = (bar([5.0, 1.0, 1.0]), bar([1.0, 5.0, 1.0]));
        let shared = Bounds::of(&along_x.overlap(&along_y, &Pose::translation(0.0, 0.0, 1.5)));
        assert!((shared.min - Vec3::new(-1.0, -1.0, 0.5)).norm() < 1e-12);
        assert!((shared.max - Vec3::new(1.0, 1.0, 1.0)).norm() < 1e-12);
        let lifted = |height| along_x.meets(&along_y, &Pose::translation(0.3, 0.2, height));
        assert_eq!([1.99, 2.01].map(lifted), [true, false]);
        assert!(!along_x.overlap(&bar([0.1; 3]), &Pose::identity()).is_empty());
    }
}
