//! The concavity of Wei, Liu, Ling and Su, "Approximate Convex Decomposition for 3D Meshes with
//! Collision-Aware Concavity and Tree Search" (2022), which is CoACD's.
//!
//! A part is the solid within one hull. Both of its terms are sampled, as CoACD samples its distance.

use std::f64::consts::PI;

use fastrand::Rng;
use rayon::prelude::*;

use crate::Hull;
use crate::geometry::{EPSILON, HalfSpace, Vec3, area_vector, clip_to_all, mean, unit};
use crate::mesh::{Sample, Surface};
use crate::solid::{Solid, Tree};

/// The paper's weight for the radius of the volume between a part and its hull.
const VOLUME_WEIGHT: f64 = 0.3;
/// The points of each kind are shared among the hulls, but each hull gets a number within the range.
const SAMPLES: usize = 200_000;
const SAMPLES_PER_HULL: [usize; 2] = [2000, 20_000];
/// A triangle this near to a hull is in it, and one with solid this near on both sides is buried.
const ROUNDING: f64 = 10.0 * EPSILON;

/// The concavity of the worst part, as a length in the solid's frame.
pub(super) fn worst(solid: &Solid, hulls: &[Hull]) -> f64 {
    let count = (SAMPLES / hulls.len()).clamp(SAMPLES_PER_HULL[0], SAMPLES_PER_HULL[1]);
    hulls.par_iter().map(|hull| of_part(solid, hull, count)).max_by(f64::total_cmp).unwrap_or(0.0)
}

fn of_part(solid: &Solid, hull: &Hull, count: usize) -> f64 {
    let mut rng = Rng::with_seed(0);
    // The rest of the part's surface lies on the hull's own, where it adds no distance either way.
    let within = surface_within(solid, hull);
    let inward = depth(solid, hull, &within, count, &mut rng);
    let outward = height(solid, hull, within, count, &mut rng);
    let radius = libm::cbrt(3.0 * empty_volume(solid, hull, count, &mut rng) / (4.0 * PI));
    inward.max(outward).max(VOLUME_WEIGHT * radius)
}

fn surface_within(solid: &Solid, hull: &Hull) -> Surface {
    let planes: Vec<HalfSpace> = hull.planes().iter().map(|plane| plane.raised(ROUNDING)).collect();
    let triangles = solid.triangles_within(&planes);
    let rings: Vec<Vec<Vec3>> =
        triangles.iter().map(|corners| clip_to_all(corners.to_vec(), &planes)).collect();
    Surface::soup(
        rings.iter().flat_map(|ring| ring.windows(2).skip(1).map(|edge| [ring[0], edge[0], edge[1]])),
    )
}

/// How far the solid's boundary lies under the hull's surface.
fn depth(solid: &Solid, hull: &Hull, within: &Surface, count: usize, rng: &mut Rng) -> f64 {
    // The deepest point is often a corner. One just beside it has one triangle's two sides.
    let corners = within.iter().flat_map(|corners| {
        let (centre, normal) = (mean(&corners), unit(area_vector(&corners)));
        corners.map(|corner| Sample { point: corner.lerp(&centre, 1e-3), normal })
    });
    let is_buried = |at: &Sample| {
        [ROUNDING, -ROUNDING].iter().all(|side| solid.contains(&(at.point + at.normal * *side)))
    };
    let height = hull.height();
    corners.chain(within.sample(count, rng)).fold(0.0, |deepest, sample| {
        let depth = -height(&sample.point);
        if depth > deepest && !is_buried(&sample) { depth } else { deepest }
    })
}

/// How far the hull's surface lies from the part, or from the whole solid if the part is empty.
fn height(solid: &Solid, hull: &Hull, within: Surface, count: usize, rng: &mut Rng) -> f64 {
    let part = (!within.triangles.is_empty()).then(|| Tree::new(within));
    let distance = |point: &Vec3| match &part {
        Some(part) => part.nearest(point, None).distance,
        None => solid.distance(point),
    };
    let samples = Surface::soup(hull.faces()).sample(count, rng).into_iter().map(|sample| sample.point);
    samples
        .chain(hull.points())
        .filter(|point| !solid.contains(point))
        .map(|point| distance(&point))
        .fold(0.0, f64::max)
}

/// The hull's volume outside the solid, from points in the cones between its faces and its middle.
fn empty_volume(solid: &Solid, hull: &Hull, count: usize, rng: &mut Rng) -> f64 {
    let (apex, faces) = (mean(&hull.points()), Surface::soup(hull.faces()));
    let add_cone = |sum: &mut f64, corners: [Vec3; 3]| {
        *sum += area_vector(&corners).dot(&(corners[0] - apex)).max(0.0);
        Some(*sum)
    };
    let volumes: Vec<f64> = faces.iter().scan(0.0, add_cone).collect();
    let bases: Vec<Sample> = faces.samples(&volumes, count, rng).collect();
    // The cube root would make a length that counts out of one point that rounding has put outside.
    let is_empty = |point: &Vec3| !solid.contains(point) && solid.surface_distance(point) > ROUNDING;
    let empty = bases.iter().filter(|base| is_empty(&apex.lerp(&base.point, libm::cbrt(rng.f64())))).count();
    hull.volume() * empty as f64 / count as f64
}
