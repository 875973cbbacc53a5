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
use super::contact::Contact;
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

/// Hulls that fit, as few for each cluster as the limits allow.
pub(crate) fn finish(context: &Context, clusters: Vec<Cluster>) -> Result<Finished, Failure> {
    // A convex mesh is one hull, unless the caller asks for low limits.
    let halvings = if clusters.len() == 1 && !context.limits.are_tight() { 0 } else { HALVINGS_FOR_CONTACT };
    finish_each(context, clusters, |job| Ok((job.hulls(context, halvings, 0)?, 1.0)))
}

/// One hull for each cluster, at whatever tolerance that takes.
pub(crate) fn finish_singly(context: &Context, clusters: Vec<Cluster>) -> Result<Finished, Failure> {
    finish_each(context, clusters, |job| {
        let factors = std::iter::successors(Some(1.0f64), |factor| Some(factor * factor.sqrt() + 0.04));
        let mut factors = factors.take_while(|factor| !context.scaled(factor.sqrt()).is_boundless());
        let single = |factor: f64| {
            // With a margin, planes that leave no room for one hull give several, and no error.
            context.contact.map(Some).into_iter().chain([None]).find_map(|contact| {
                let hulls = job.whole(&context.scaled(factor).with_contact(contact), false, true).ok()?;
                (hulls.len() == 1).then_some((hulls, factor))
            })
        };
        factors.find_map(single).ok_or(job.part.bounds.centre())
    })
}

/// `finish_one` gives a cluster's hulls, and the multiple of the tolerance that they keep.
fn finish_each(
    context: &Context,
    mut clusters: Vec<Cluster>,
    finish_one: impl Fn(Job) -> Result<(Vec<Backed>, f64), Vec3> + Sync,
) -> Result<Finished, Failure> {
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.part.cloud.len()));
    let run = |Cluster { part, rough }: &Cluster| {
        let others = clusters.iter().map(|other| &other.part);
        let planes = separating_planes(context, part, others).ok_or(part.bounds.centre())?;
        finish_one(Job { part, planes, normals: &rough.normals() })
    };
    // Collecting first makes the failure that is reported the same on every run.
    let results: Vec<_> = clusters.par_iter().with_max_len(1).map(run).collect();
    context.control.reach(0.95).map_err(|_| Failure::Cancelled)?;
    let (finished, factors): (Vec<_>, Vec<_>) =
        results.into_iter().collect::<Result<_, _>>().map_err(Failure::LimitsTooTight)?;
    let factor = factors.into_iter().fold(1.0, f64::max);
    let parts = clusters.into_iter().map(|cluster| cluster.part).zip(finished.iter().map(Vec::len)).collect();
    let (hulls, backed): (_, Vec<_>) = finished.into_iter().flatten().unzip();
    Ok(Finished {
        hulls,
        backed: backed.into_iter().flatten().collect(),
        proved: factor * context.tolerance.general + context.growth(),
        within_tolerance: factor == 1.0,
        parts,
    })
}

/// A part to be covered by hulls.
struct Job<'a> {
    part: &'a Part,
    /// The hulls stay behind these.
    planes: Vec<HalfSpace>,
    /// Tangent planes across these are known to fit.
    normals: &'a [Vec3],
}

impl Job<'_> {
    /// As few hulls as the part needs: one, unless the limits or a narrow miss force a cut. It has been
    /// halved `depth` times, and after `halvings` the limits win over contact.
    fn hulls(&self, context: &Context, halvings: usize, depth: usize) -> Result<Vec<Backed>, Vec3> {
        // Where planes meet, a disjoint hull needs as many vertices however small it is, and has no room to fold.
        let is_hemmed_in = context.disjoint && (context.limits.are_tight() || context.limits.fold_faces());
        let is_tiny = self.part.bounds.diagonal() < 0.1 * context.tolerance.finest();
        let trouble =
            match self.whole(context, depth >= DEEPEST_HALVING || is_hemmed_in, is_tiny || depth >= halvings)
            {
                Err(near) if !is_tiny && !context.control.is_cancelled() => near,
                outcome => return outcome,
            };
        let (cut, mut hulls) = (Cut::halving(&self.part.points()), Vec::new());
        for (part, side) in self.part.cut(context.tolerance.solid, &cut).iter().zip(cut.plane.both_sides()) {
            if part.is_empty() {
                return Err(trouble);
            }
            let planes = self.planes.iter().copied().chain(context.disjoint.then_some(side)).collect();
            hulls.extend(Job { part, planes, normals: self.normals }.hulls(context, halvings, depth + 1)?);
        }
        Ok(hulls)
    }

    /// Hulls for the uncut part. If it `may_lose_contact`, first the flat faces are given up and then the poses.
    fn whole(
        &self,
        context: &Context,
        may_subdivide: bool,
        may_lose_contact: bool,
    ) -> Result<Vec<Backed>, Vec3> {
        let points = points_of(context, self.part);
        let keeping = |context: &Context| {
            let enclosure =
                Enclosure::new(context, &points, self.normals).behind(self.planes.iter().copied());
            hulls_around(context, &enclosure, self.part, &points, may_subdivide)
        };
        keeping(context).or_else(|near| {
            let contact = context.contact.filter(|_| may_lose_contact).ok_or(near)?;
            let resting = Contact { resting_planes: contact.resting_planes.clone(), flat_faces: Vec::new() };
            let mut lesser =
                [Some(&resting), None].into_iter().skip(usize::from(contact.flat_faces.is_empty()));
            lesser.find_map(|kept| keeping(&context.with_contact(kept)).ok()).ok_or(near)
        })
    }
}

/// Hulls that cover the hull of the part's `points`. There are several only for a margin, or if `may_subdivide`.
fn hulls_around(
    context: &Context,
    enclosure: &Enclosure,
    part: &Part,
    points: &[Vec3],
    may_subdivide: bool,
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
    subdivide(&enclosure, whole, context.disjoint).into_iter().map(complete).collect()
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
