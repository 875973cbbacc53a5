//! From clusters to real hulls: within the limits, covering every point, and tested once more.

mod backing;
mod enclose;
mod margin;
mod reshape;
mod separating_planes;
mod subdivide;
mod to_world;

pub(super) use enclose::can_finish;
use rayon::prelude::*;
pub(super) use separating_planes::separating_planes;
pub(super) use to_world::in_world;

use self::backing::backed;
use self::enclose::{Enclosure, points_of};
use self::margin::grown;
use self::reshape::{simplest, stout};
use self::subdivide::subdivide;
use super::context::Context;
use super::failure::Failure;
use super::model::{Cluster, Cut, Part};
use super::tuning::finish::{DEEPEST_HALVING, HALVINGS_FOR_CONTACT, ROOMY_VERTICES};
use crate::geometry::{HalfSpace, Vec3};
use crate::hull::{Hull, HullLimits};

pub(crate) struct Finished {
    pub hulls: Vec<Hull>,
    /// The same with their bodies, if those are asked for.
    backed: Vec<Hull>,
    /// The hulls' surfaces are proved to be within this of the solid, margin included.
    pub proved: f64,
    /// Whether that is the tolerance that was asked for, and not a multiple of it.
    pub within_tolerance: bool,
    /// What the hulls cover, in their order, each with the number of its hulls.
    pub parts: Vec<(Part, usize)>,
}

impl Finished {
    pub fn exact(hulls: Vec<Hull>) -> Self {
        Self { hulls, backed: Vec::new(), proved: 0.0, within_tolerance: true, parts: Vec::new() }
    }

    pub fn into_hulls(self) -> Vec<Hull> {
        if self.backed.is_empty() { self.hulls } else { self.backed }
    }
}

/// One hull, and the same with a body behind it if one is asked for.
type Backed = (Hull, Option<Hull>);

pub(crate) fn finish(context: &Context, clusters: Vec<Cluster>) -> Result<Finished, Failure> {
    finish_within(context, clusters, usize::MAX)
}

/// The same, but spends no time on ways that take over `most` hulls. It may still give more.
pub(crate) fn finish_within(
    context: &Context,
    mut clusters: Vec<Cluster>,
    most: usize,
) -> Result<Finished, Failure> {
    let most = most.saturating_sub(clusters.len().saturating_sub(1));
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.part.cloud.len()));
    let finish_one = |Cluster { part, rough, .. }: &Cluster| {
        let others = clusters.iter().map(|other| &other.part);
        let planes = separating_planes(context, part, others).ok_or(part.bounds.centre())?;
        hulls_of(context, part, &planes, &rough.normals(), Halving { depth: 0, most })
    };
    // Collecting first makes the failure that is reported the same on every run.
    let results: Vec<_> = clusters.par_iter().with_max_len(1).map(finish_one).collect();
    context.control.reach(0.95).map_err(|_| Failure::Cancelled)?;
    let finished = results.into_iter().collect::<Result<Vec<_>, _>>().map_err(Failure::LimitsTooTight)?;
    let parts = clusters.into_iter().map(|cluster| cluster.part).zip(finished.iter().map(Vec::len)).collect();
    let (hulls, backed): (_, Vec<_>) = finished.into_iter().flatten().unzip();
    Ok(Finished {
        hulls,
        backed: backed.into_iter().flatten().collect(),
        proved: context.tolerance.general + context.growth(),
        within_tolerance: true,
        parts,
    })
}

/// How often a part has been halved, and the most hulls that are of any use for it.
#[derive(Clone, Copy)]
struct Halving {
    depth: usize,
    most: usize,
}

/// As few hulls behind `planes` as `part` needs: one, unless the limits or a narrow miss force a cut.
/// Tangent planes across the `normals` are known to fit.
fn hulls_of(
    context: &Context,
    part: &Part,
    planes: &[HalfSpace],
    normals: &[Vec3],
    Halving { depth, most }: Halving,
) -> Result<Vec<Backed>, Vec3> {
    let points = points_of(context, part);
    let enclosure = Enclosure::new(context, &points, normals).behind(planes.iter().copied());
    // Where planes meet, a disjoint hull needs as many vertices however small it is, and has no room to fold.
    let is_hemmed_in = context.disjoint && (context.limits.are_tight() || context.limits.fold_faces());
    let halving_is_vain = depth >= DEEPEST_HALVING || most < 2 || is_hemmed_in;
    let trouble = match hulls_around(context, &enclosure, part, &points, halving_is_vain, most) {
        Ok(hulls) => return Ok(hulls),
        Err(trouble) => trouble,
    };
    if part.bounds.diagonal() < 0.1 * context.tolerance.finest() || context.control.is_cancelled() {
        return Err(trouble);
    }
    // The limits win over contact, as where an oblong plate has no room to swell between its two faces.
    let gives_up_contact = depth >= HALVINGS_FOR_CONTACT;
    let context = &context.with_contact(context.contact.filter(|_| !gives_up_contact));
    let cut = Cut::halving(&part.points());
    let mut hulls = Vec::new();
    for (half, side) in part.cut(context.tolerance.solid, &cut).iter().zip(cut.plane.both_sides()) {
        if half.is_empty() {
            return Err(trouble);
        }
        let planes: Vec<HalfSpace> = planes.iter().copied().chain(context.disjoint.then_some(side)).collect();
        let halving = Halving { depth: depth + 1, most: most.saturating_sub(hulls.len().max(1)) };
        hulls.extend(hulls_of(context, half, &planes, normals, halving)?);
    }
    Ok(hulls)
}

/// Hulls that cover the hull of the part's `points`. There are several only for a margin, or if `may_subdivide`.
fn hulls_around(
    context: &Context,
    enclosure: &Enclosure,
    part: &Part,
    points: &[Vec3],
    may_subdivide: bool,
    most: usize,
) -> Result<Vec<Backed>, Vec3> {
    let roomy = |vertices: usize| enclosure.with_limits(HullLimits::of_vertices(vertices)).around(points);
    let (enclosure, whole) = if context.margin > 0.0 {
        let hull = roomy(context.limits.vertices.max(ROOMY_VERTICES))?;
        grown(enclosure, &hull, context.margin).ok_or(points[0])?
    } else {
        match enclosure.around(points) {
            Ok(hull) => return Ok(vec![completed(context, enclosure, part, points, hull)?]),
            Err(trouble) if !may_subdivide => return Err(trouble),
            Err(_) => (enclosure.clone(), roomy(ROOMY_VERTICES / 4).or_else(|_| roomy(ROOMY_VERTICES))?),
        }
    };
    let complete = |hull: Hull| {
        // Disjoint shares of one hull have no room to change.
        let enclosure = enclosure.behind(if context.disjoint { hull.planes() } else { Vec::new() });
        completed(context, &enclosure, part, &hull.points(), hull)
    };
    subdivide(&enclosure, whole, context.disjoint, most).into_iter().map(complete).collect()
}

/// A `hull` that fits around these `points` of `part`, with all else that is asked of it.
fn completed(
    context: &Context,
    enclosure: &Enclosure,
    part: &Part,
    points: &[Vec3],
    mut hull: Hull,
) -> Result<Backed, Vec3> {
    if context.fewest_vertices {
        hull = simplest(enclosure, points, hull);
    }
    if context.backing > 0.0 {
        return backed(context, enclosure, part, points, hull).map(|[hull, body]| (hull, Some(body)));
    }
    Ok((stout(enclosure, hull)?, None))
}
