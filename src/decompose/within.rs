//! Hulls for one piece of a larger mesh, which must stay on its side of the cuts that made it.

use fastrand::Rng;

use super::piece::{Cut, Piece};
use super::star::star_hull;
use super::{
    Effort, Method, Params, attempt, budget, grown, in_world, job::Job, merge::merge, part::Part,
    split::split,
};
use crate::geometry::{Bounds, EPSILON, Frame, HalfSpace};
use crate::solid::Solid;
use crate::{Control, Hull, Mesh, Result};

/// Hulls that cover `mesh` behind `walls`, with its cavities empty. The lengths in `params` must be
/// absolute. If there are `guides`, hulls that cover the whole, the piece is first parted along them.
pub(crate) fn hulls_within(
    mesh: &Mesh,
    params: &Params,
    walls: &[HalfSpace],
    guides: &[(Bounds, Vec<HalfSpace>)],
    control: &Control,
) -> Result<Vec<Hull>> {
    let bounds = mesh.bounds();
    let limit = params.limit(bounds.diagonal());
    let is_quick = params.effort == Effort::Fast || !guides.is_empty();
    if is_quick && params.regions.is_empty() && params.method == Method::Solid {
        let frame = Frame::around(&bounds);
        let fences: Vec<_> = walls.iter().map(|wall| frame.local_half(wall)).collect();
        if let Some(hull) = star_hull(mesh, &frame, &fences, &params.caps(), limit) {
            let hulls = grown(&params.caps(), vec![hull], params, &frame)?;
            return Ok(hulls.into_iter().map(|hull| hull.mapped(|point| frame.world(point))).collect());
        }
    }
    let (spacing, range) = (budget::piece_spacing(params, limit), budget::range(params, limit));
    let (solid, frame) =
        Solid::of(mesh, &bounds, params.clone().keep_cavities(true).inside(), spacing, range);
    let local = |half: &HalfSpace| frame.local_half(half);
    let job = Job { fences: walls.iter().map(local).collect(), ..Job::new(params, &solid, &frame, control) };

    let whole = Part::of(Piece::whole(&solid));
    let search = job.scaled(attempt::HEADROOM);
    let mut clusters = split(&search, whole.clone(), 0, &mut Rng::with_seed(0));
    if clusters.is_none() && !guides.is_empty() && params.max_hulls.is_none() && !job.disjoint {
        let within = |planes: &[HalfSpace]| {
            planes.iter().try_fold(whole.clone(), |part, plane| {
                let plane = local(plane).raised(8.0 * EPSILON);
                if plane.height(&part.cloud.support(&plane.normal).1) <= 0.0 {
                    return Some(part);
                }
                part.cut(&solid, &Cut::at(plane)).into_iter().next().filter(|part| !part.is_empty())
            })
        };
        let parts =
            guides.iter().filter(|(own, _)| own.gap(&bounds) == 0.0).filter_map(|(_, planes)| within(planes));
        let fitted: Option<Vec<_>> =
            parts.map(|part| split(&search, part, usize::MAX, &mut Rng::with_seed(0))).collect();
        clusters = fitted.map(|fitted| fitted.concat()).filter(|all| !all.is_empty());
    }
    let fit = match clusters.filter(|clusters| clusters.len() <= params.max_hulls.unwrap_or(usize::MAX)) {
        Some(clusters) => attempt::finish(&job, Some(merge(&search, clusters))),
        None => attempt::fit(&job, params.max_hulls),
    };
    let hulls = fit.map_err(|failure| failure.in_world(&frame))?.into_hulls();
    Ok(in_world(grown(&job.caps, hulls, params, &frame)?, mesh, &frame))
}
