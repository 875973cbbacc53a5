//! From a cluster to a real hull: within the caps, covering every point, and checked once more.

use rayon::prelude::*;

use super::gauge::Verdict;
use super::job::Job;
use super::surface::backed;
use super::{part::Part, piece::Cut};
use crate::geometry::{Axes, Bounds, HalfSpace, Vec3};
use crate::hull::{Face, Hull, Simplifier, thickened, widen_wire};
use crate::solid::Excess;

/// How often a hull that bulges too far is trimmed before its cluster is halved instead.
const TRIMS: usize = 12;

/// The one hull of `part` that stays behind `walls`, or a point near where there can be none.
/// `proof` holds faces whose tangent planes are known to fit.
pub(super) fn hull_of(job: &Job, part: &Part, walls: &[HalfSpace], proof: &[Face]) -> Result<Hull, Vec3> {
    let points = part.points();
    let (axes, mut trouble) = (Axes::of_points(&points), points[0]);
    let mut points =
        thickened(points, &axes, job.thickness, job.is_surface().then(|| part.front()).flatten());
    if points.len() > job.caps.vertices {
        widen_wire(&mut points, &axes, job.thickness);
    }
    let simplifier = Simplifier::new(&points, &axes);
    let mut walls = [walls, &job.fences].concat();
    for _ in 0..TRIMS {
        let hull = job.caps.enclose(&simplifier, &walls, 0.2 * job.gauge.finest()).ok_or(trouble)?;
        let excesses = if job.gauge.is_crumb(&Bounds::of(&hull.points()).grown(-0.3 * job.thickness)) {
            Vec::new()
        } else {
            excesses(job, &hull)
        };
        if excesses.is_empty() {
            return Ok(hull);
        }
        let known = walls.len();
        for excess in excesses {
            trouble = excess.point;
            if walls[known..].iter().all(|wall| wall.height(&trouble) <= 0.0) {
                walls.push(
                    simplifier
                        .wall_against(&trouble, proof.iter().map(|face| face.plane.normal))
                        .ok_or(trouble)?,
                );
            }
        }
    }
    Err(trouble)
}

/// A point that is too far from the solid on each face that has one, the worst first.
fn excesses(job: &Job, hull: &Hull) -> Vec<Excess> {
    let failure = |face: [Vec3; 3]| match job.gauge.judge(&face, 0.0) {
        Verdict::Fits => None,
        Verdict::Tight(excess) | Verdict::Fails(excess) => Some(excess),
    };
    let mut found: Vec<Excess> =
        hull.faces().collect::<Vec<_>>().into_par_iter().with_min_len(16).filter_map(failure).collect();
    found.extend(job.gauge.pocket(&hull.points(), hull.height()));
    found.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    found
}

pub(super) struct Finished {
    pub hull: Hull,
    /// The hull with a body behind it, if the job asks for one.
    pub backed: Option<Hull>,
}

/// As few hulls as `part` needs: one, unless the caps or a narrow miss force a cut.
pub(super) fn hulls_of(
    job: &Job,
    part: &Part,
    walls: &[HalfSpace],
    proof: &[Face],
) -> Result<Vec<Finished>, Vec3> {
    let finished = |hull: Hull| match job.backing > 0.0 {
        true => backed(job, part, proof, hull).map(|[hull, body]| Finished { hull, backed: Some(body) }),
        false => Ok(Finished { hull, backed: None }),
    };
    let trouble = match hull_of(job, part, walls, proof).and_then(finished) {
        Ok(hull) => return Ok(vec![hull]),
        Err(trouble) => trouble,
    };
    let points = part.points();
    if Bounds::of(&points).diagonal() < 0.1 * job.gauge.finest() || job.control.is_cancelled() {
        return Err(trouble);
    }
    let cut = Cut::halving(&points);
    let halves = part.cut(job.gauge.solid, &cut);
    let mut hulls = Vec::new();
    for (half, side) in halves.iter().zip(cut.plane.both_sides()) {
        if half.is_empty() {
            return Err(trouble);
        }
        let walls: Vec<HalfSpace> = walls.iter().copied().chain(job.disjoint.then_some(side)).collect();
        hulls.extend(hulls_of(job, half, &walls, proof)?);
    }
    Ok(hulls)
}
