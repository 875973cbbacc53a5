//! A body behind a sheet's front, so that fast things do not pass through it.

use fastrand::Rng;

use crate::decompose::finish::hull_of;
use crate::decompose::{job::Job, part::Part};
use crate::geometry::{EPSILON, HalfSpace, Vec3, span, tangents};
use crate::hull::{Caps, Face, Hull, outline};

const PROBES: usize = 16;

/// The hull of `part`, and the same with its body. The hull is made again with fewer vertices if the
/// body would not fit the caps.
pub(in crate::decompose) fn backed(
    job: &Job,
    part: &Part,
    proof: &[Face],
    mut hull: Hull,
) -> Result<[Hull; 2], Vec3> {
    let Some(front) = part.front() else { return Ok([hull.clone(), hull]) };
    let depth = room_behind(job, part, &front);
    let floor = span(part.points().iter().map(|point| front.dot(point))).0 - depth;
    let mut caps = job.caps;
    loop {
        let body =
            extruded(&hull, &front, floor).and_then(|body| job.fences.iter().try_fold(body, Hull::clipped));
        if let Some(body) = body.filter(|body| job.caps.allow(body)) {
            return Ok([hull, body]);
        }
        caps = Caps { vertices: hull.vertices().len().min(caps.vertices) * 4 / 5, ..caps };
        if caps.vertices < 4 {
            return Err(part.bounds.centre());
        }
        hull = hull_of(&Job { caps, ..job.clone() }, part, &[], proof)?;
    }
}

/// The thickness, or less where most of the body would come out of another face, as in a thin wall.
fn room_behind(job: &Job, part: &Part, front: &Vec3) -> f64 {
    let probes = part.sample(PROBES, &mut Rng::with_seed(0));
    let is_clear = |depth: &f64| {
        let starts = probes.iter().map(|probe| probe.point - front * (10.0 * EPSILON));
        let blocked = starts.filter(|start| job.gauge.solid.blocks(start, &(start - front * *depth)));
        blocked.count() <= probes.len() / 2
    };
    std::iter::successors(Some(job.backing), |depth| Some(0.8 * depth)).take(40).find(is_clear).unwrap_or(0.0)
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
