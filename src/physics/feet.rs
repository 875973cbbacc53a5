//! Feet for rapier.js, which cannot be given a shape of our own.
//!
//! parry takes contacts from just the first four corners of a face, so a body that stands on a disc balances
//! on a sliver of it and falls. A foot lies within its hull, and has a wide sole of four corners.

use crate::Hull;
use crate::geometry::{Bounds, EPSILON, HalfSpace, Vec3, argmax, mean, unit};
use crate::primitive::Shapes;

/// How steeply a foot falls away beside its face: 1.7°, just more than parry joins to the face.
const SLOPE: f64 = 0.03;

/// A foot for each face of over four corners that a body of these shapes can stand on alone.
pub(crate) fn feet(shapes: Shapes, centre: &Vec3) -> Vec<Hull> {
    let points: Vec<Vec<Vec3>> = shapes.true_hulls().map(Hull::points).collect();
    let rounding = 10.0 * EPSILON * Bounds::of(points.iter().flatten()).diagonal();
    let mut feet = Vec::new();
    for hull in shapes.true_hulls() {
        for (polygon, plane) in hull.polygons().zip(hull.planes()).filter(|(polygon, _)| polygon.len() > 4) {
            let ring = hull.ring(polygon);
            // Where hulls share the face, a foot would be one more edge to catch on.
            let touches = |points: &&Vec<Vec3>| points.iter().any(|point| plane.height(point) > -rounding);
            if sides(&ring, &plane).all(|side| side.height(centre) < 0.0)
                && points.iter().filter(touches).count() == 1
                && shapes.primitives.iter().flatten().all(|shape| shape.over(&plane) <= -rounding)
            {
                feet.extend(foot(&ring, &plane, mean(&hull.points())));
            }
        }
    }
    feet
}

/// The upright half-spaces around a ring in `plane`.
fn sides(ring: &[Vec3], plane: &HalfSpace) -> impl Iterator<Item = HalfSpace> {
    let next = ring.iter().cycle().skip(1);
    ring.iter().zip(next).map(|(from, to)| HalfSpace::through(from, unit((to - from).cross(&plane.normal))))
}

/// A cone from `apex` over four of the ring's corners, and over the rest drawn in until they slope away.
fn foot(ring: &[Vec3], plane: &HalfSpace, apex: Vec3) -> Option<Hull> {
    let middle = mean(ring);
    let long = unit(argmax(ring, |corner| (*corner - middle).norm())? - middle);
    let across = plane.normal.cross(&long);
    let mut sole: Vec<Vec3> = [long, across, -long, -across]
        .iter()
        .filter_map(|way| argmax(ring, |corner| way.dot(corner)).copied())
        .collect();
    sole.dedup();
    let drawn_in = |corner: &Vec3| {
        let outside = sides(&sole, plane).map(|side| side.height(corner)).fold(0.0, f64::max);
        corner.lerp(&apex, (SLOPE * outside / -plane.height(&apex)).min(1.0))
    };
    let points: Vec<Vec3> = ring.iter().map(drawn_in).chain([apex]).collect();
    Hull::around(&points, EPSILON * Bounds::of(&points).diagonal())
}
