//! One hull for a piece that is nearly convex, as most are, with no voxels.

use super::enclose::{carved_corners, exact_hull, hull_around};
use super::kernel::Kernel;
use super::settings::PieceParams;
use crate::geometry::{EPSILON, Frame, HalfSpace, Vec3, area_vector, mean};
use crate::hull::{Hull, HullLimits};
use crate::mesh::position_key;
use crate::slice::Body;
use crate::solid::Nearness;

/// Carving stops once every corner is within this share of the tolerance from the tangent planes.
const CLOSE_ENOUGH: f64 = 0.15;
/// More corners than this hardly bring a hull closer to a piece.
const MOST_CORNERS: usize = 64;
/// Nor do more normals.
const MOST_NORMALS: usize = 160;
/// A piece with no kernel is still tried, if the tolerance is this share of its diagonal.
const COARSE: f64 = 0.06;

/// A hull behind `walls` that fits the body, if one is soon found, or if there may be no more than one.
pub(super) fn single_hull(body: &Body, walls: &[HalfSpace], settings: &PieceParams) -> Option<Hull> {
    let (params, is_forced) = (&settings.params, settings.params.max_hulls == Some(1));
    if !settings.is_plain || !(is_forced || body.sheets.triangles.is_empty()) {
        return None;
    }
    let frame = Frame::around(&body.bounds());
    let body = body.bare(|point| frame.local(point));
    let walls: Vec<HalfSpace> = walls.iter().map(|wall| frame.local_half(wall)).collect();
    let (limits, tolerance) = (params.hull_limits(), params.tolerance_share(frame.scale));
    let hull = match is_forced {
        true => hull_around(body.points().collect(), &walls, &limits, tolerance),
        false => fit(&body, &walls, &limits, tolerance),
    };
    Some(hull?.mapped(|point| frame.world(point)))
}

fn fit(body: &Body, walls: &[HalfSpace], limits: &HullLimits, tolerance: f64) -> Option<Hull> {
    let (planes, centre) = faces_and_centre(body);
    let kernel = Kernel::new(&planes, &centre);
    if kernel.is_none() && tolerance < COARSE {
        return None;
    }
    let (points, budget) = (distinct_points(body), limits.vertices.min(MOST_CORNERS));
    let corners = match points.len() <= budget {
        true => points,
        false => {
            let closeness = (CLOSE_ENOUGH * tolerance).min(0.02);
            carved_corners(&points, &normals_of(&planes), walls, closeness, budget)?
        }
    };
    let is_proved =
        kernel.is_some_and(|kernel| corners.iter().all(|corner| kernel.is_near(corner, tolerance)));
    let hull = (is_proved || tolerance >= COARSE).then(|| exact_hull(&corners, limits))??;
    (is_proved || Nearness::new(body).excess(&hull, tolerance).is_none()).then_some(hull)
}

/// The planes of the solid's triangles, and the centre of their area.
fn faces_and_centre(body: &Body) -> (Vec<HalfSpace>, Vec3) {
    let (mut planes, mut total, mut moment) = (Vec::with_capacity(body.triangle_count()), 0.0, Vec3::zeros());
    for face in body.solid.faces() {
        let normal = area_vector(&face);
        let area = normal.norm();
        // A sliver's normal is only rounding.
        if area > 1e-3 * EPSILON {
            planes.push(HalfSpace::through(&face[0], normal / area));
            total += area;
            moment += mean(&face) * area;
        }
    }
    // Neighbours often share a plane.
    planes.dedup_by(|a, b| (a.normal - b.normal).amax() < 1e-9 && (a.offset - b.offset).abs() < 1e-9);
    (planes, moment / total)
}

fn distinct_points(body: &Body) -> Vec<Vec3> {
    let mut points: Vec<Vec3> = body.points().collect();
    // Only seams repeat a point, and then there are more points than a closed surface has.
    if 2 * points.len() > body.triangle_count() + 4 {
        let mut seen = rustc_hash::FxHashSet::default();
        points.retain(|point| seen.insert(position_key(&(*point).into())));
    }
    points
}

/// The planes' normals, or if there are many, one of each that point about the same way.
fn normals_of(planes: &[HalfSpace]) -> Vec<Vec3> {
    const STEPS: usize = 12;
    let mut is_taken = [false; STEPS * STEPS * STEPS];
    let step = |part: f64| (part * 5.0 + 5.5) as usize;
    let is_new = |normal: &Vec3| {
        let direction = step(normal.x) + STEPS * (step(normal.y) + STEPS * step(normal.z));
        planes.len() <= MOST_NORMALS || !std::mem::replace(&mut is_taken[direction], true)
    };
    planes.iter().map(|plane| plane.normal).filter(is_new).collect()
}
