//! A body behind a sheet's front, so that fast things do not pass through it.

use crate::decompose::finish::hull_of;
use crate::decompose::{job::Job, part::Part};
use crate::geometry::{
    Bounds, EPSILON, HalfSpace, Vec3, area_vector, argmax, clip_polygon, ring_area_vector, span, tangents,
    unit,
};
use crate::hull::{Caps, Face, Hull, outline};

/// A body may come out of faces that are this share of its front. Trimming it for the underside of
/// every sunken pebble would leave a floor no body.
const NEGLIGIBLE: f64 = 0.01;
const MOST_TRIMS: usize = 8;

/// The hull of `part`, and the same with its body. The hull is made again with fewer vertices if the
/// body would not fit the caps.
pub(in crate::decompose) fn backed(
    job: &Job,
    part: &Part,
    proof: &[Face],
    mut hull: Hull,
) -> Result<[Hull; 2], Vec3> {
    let Some(front) = part.front() else { return Ok([hull.clone(), hull]) };
    let floor = span(part.points().iter().map(|point| front.dot(point))).0 - job.backing;
    let mut caps = job.caps;
    loop {
        let body = extruded(&hull, &front, floor)
            .map(|body| trimmed(job, &hull, body, &front, part.area()))
            .and_then(|body| job.fences.iter().try_fold(body, Hull::clipped));
        if let Some(body) = body.filter(|body| job.caps.allow(body)) {
            return Ok([hull, body]);
        }
        let [vertices, polygons] =
            [hull.vertices().len().min(caps.vertices), caps.polygons].map(|cap| cap - cap.div_ceil(5));
        caps = Caps {
            vertices,
            polygons: if job.caps.polygons == usize::MAX { usize::MAX } else { polygons },
            ..caps
        };
        if vertices.min(polygons) < 4 {
            return Err(part.bounds.centre());
        }
        hull = hull_of(&Job { caps, ..job.clone() }, part, &[], proof)?;
    }
}

/// The body, cut back where it comes out of faces that look the other way, as in a thin wall or at the
/// foot of a ramp. It still holds `hull`, whose front has this `area`.
fn trimmed(job: &Job, hull: &Hull, mut body: Hull, front: &Vec3, area: f64) -> Hull {
    let (corners, height) = (hull.points(), hull.height());
    let mut exits: Vec<Vec<Vec3>> = job
        .gauge
        .solid
        .triangles_near(&Bounds::of(&body.points()))
        .into_iter()
        .filter(|triangle| unit(area_vector(triangle)).dot(front) < -1e-3)
        .map(Vec::from)
        .collect();
    for _ in 0..MOST_TRIMS {
        let walls: Vec<HalfSpace> = body.planes().iter().map(|plane| plane.raised(-8.0 * EPSILON)).collect();
        exits.retain_mut(|ring| {
            *ring = walls
                .iter()
                .fold(std::mem::take(ring), |ring, wall| std::mem::take(&mut clip_polygon(&ring, wall)[0]));
            ring.iter().any(|corner| height(corner) > 8.0 * EPSILON)
        });
        let tangent = |ring: &Vec<Vec3>| {
            let normal = unit(ring_area_vector(ring));
            HalfSpace { normal, offset: span(corners.iter().chain(ring).map(|corner| normal.dot(corner))).1 }
        };
        let points = body.points();
        let overhang = |wall: &HalfSpace| span(points.iter().map(|point| wall.height(point))).1;
        let cutting = exits
            .iter()
            .map(|ring| (tangent(ring), ring_area_vector(ring).norm()))
            .filter(|(wall, _)| overhang(wall) > 0.02 * job.gauge.limit);
        let cutting: Vec<_> = cutting.collect();
        let worst = argmax(&cutting, |(wall, size)| size * overhang(wall));
        let is_needed = cutting.iter().map(|(_, size)| size).sum::<f64>() > NEGLIGIBLE * area;
        match worst.filter(|_| is_needed).and_then(|(wall, _)| body.clone().clipped(wall)) {
            Some(smaller) => body = smaller,
            None => break,
        }
    }
    body
}

/// The hull with its outline, as seen from `front`, carried back to the height `floor`.
fn extruded(hull: &Hull, front: &Vec3, floor: f64) -> Option<Hull> {
    let (mut points, [u, v]) = (hull.points(), tangents(front));
    let floor =
        HalfSpace { normal: *front, offset: floor.min(span(points.iter().map(|point| front.dot(point))).0) };
    let rim = outline(
        &points.iter().map(|point| [u.dot(point), v.dot(point)].into()).collect::<Vec<_>>(),
        0.1 * EPSILON,
    );
    let feet: Vec<Vec3> =
        rim.into_iter().map(|corner| points[corner] - front * floor.height(&points[corner])).collect();
    points.extend(feet);
    Hull::around(&points, EPSILON)
}
