//! One search for few clusters: split, merge and relax.

use fastrand::Rng;
use rayon::prelude::*;

use crate::decompose::context::Context;
use crate::decompose::fit::Tolerance;
use crate::decompose::merge::merge;
use crate::decompose::model::{Cluster, Cut, Part};
use crate::decompose::relax::relax;
use crate::decompose::split::split;
use crate::decompose::tuning::pipeline::HEADROOM;
use crate::geometry::mean;

/// Clusters that cover `whole`, or `None` if that takes over `most_cuts` or the work is cancelled.
pub(super) fn search(context: &Context, whole: Part, most_cuts: usize) -> Option<Vec<Cluster>> {
    let (context, rng) = (&context.scaled(HEADROOM), &mut Rng::with_seed(0));
    let start = |index: usize| {
        (context.with_plan(if index == 0 { context.plan } else { context.plan.varied(rng) }), rng.fork())
    };
    let starts: Vec<_> = (0..context.plan.starts).map(start).zip(vec![whole; context.plan.starts]).collect();
    let run = |((context, mut rng), whole): ((Context, Rng), Part)| {
        let clusters = cut_and_merged(&context, whole, most_cuts, &mut rng)?;
        context.control.reach(0.4).ok()?;
        Some(relax(&context, clusters, 1, &mut rng))
    };
    let best = starts
        .into_par_iter()
        .with_max_len(1)
        .filter_map(run)
        .min_by_key(|clusters| Cluster::merit(clusters));
    context.control.reach(0.85).ok().and(best)
}

/// Cuts that clear an obstacle would pass through the whole solid, so they come last, where they are needed.
fn cut_and_merged(context: &Context, whole: Part, most_cuts: usize, rng: &mut Rng) -> Option<Vec<Cluster>> {
    let (tolerance, mut free) = (&context.tolerance, context.with_contact(None));
    free.tolerance.mates = &[];
    let mut clusters = merge(&free, split(&free, vec![whole], most_cuts, rng)?);
    context.control.reach(0.3).ok()?;
    let entering =
        clusters.extract_if(.., |cluster| tolerance.entered(&[&cluster.part.cloud], &[]).is_some());
    let entering: Vec<Part> = entering.flat_map(|cluster| peeled(tolerance, cluster)).collect();
    if entering.is_empty() {
        return Some(clusters);
    }
    clusters.extend(split(context, entering, most_cuts, rng)?);
    Some(merge(context, clusters))
}

/// The cluster's part, without what comes close to a mate that it enters, and then that. Only the second needs
/// fine cuts.
fn peeled(tolerance: &Tolerance, Cluster { part, rough }: Cluster) -> Vec<Part> {
    let enters_a_mate =
        Tolerance { flat_faces: &[], ..tolerance.clone() }.entered(&[&part.cloud], &[]).is_some();
    match enters_a_mate.then(|| tolerance.wall_before_mate(&mean(&rough.polytope.points))).flatten() {
        Some(wall) => {
            part.cut(tolerance.solid, &Cut::at(wall)).into_iter().filter(|half| !half.is_empty()).collect()
        }
        None => vec![part],
    }
}

/// Merged clusters that fit, from those of another tolerance, or from `whole` if there are none.
pub(super) fn refit(
    context: &Context,
    whole: &Part,
    clusters: &[Cluster],
    most_cuts: usize,
) -> Option<Vec<Cluster>> {
    let judge = |own: &Cluster| Cluster::of(&context.tolerance, own.part.clone()).ok();
    let (mut fitting, mut parts) = (Vec::new(), Vec::new());
    for (judged, own) in clusters.par_iter().map(judge).collect::<Vec<_>>().into_iter().zip(clusters) {
        judged.map_or_else(|| parts.push(own.part.clone()), |cluster| fitting.push(cluster));
    }
    parts.extend(clusters.is_empty().then(|| whole.clone()));
    fitting.extend(split(context, parts, most_cuts, &mut Rng::with_seed(0))?);
    Some(merge(context, fitting))
}
