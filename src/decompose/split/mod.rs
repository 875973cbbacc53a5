//! Top down: cuts a part until the hull of every fragment fits.

mod concavity;
mod flat_faces;
mod planes;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use rayon::prelude::*;

use self::concavity::Chords;
use self::planes::{Candidate, best_cuts};
use super::context::Context;
use super::finish::can_finish;
use super::fit::{Misfit, RoughHull};
use super::model::{Cluster, Cut, Part};
use super::tuning::FLATNESS;
use super::tuning::split::{DEEPEST, NEARLY_DONE, PATIENCE, TRIANGLES_PER_CHOICE, UNFINISHED_COST};
use crate::geometry::argmax;
use crate::hull::{Polytope, inner_hull};

/// A part, and what is known of its hull.
struct Judged {
    part: Part,
    volume: f64,
    fit: Result<RoughHull, (Polytope, Misfit)>,
}

impl Judged {
    fn new(context: &Context, part: Part) -> Self {
        let hull =
            inner_hull(&part.cloud, RoughHull::slack(&context.tolerance).max(0.01 * part.bounds.diagonal()));
        let is_tiny = context.tolerance.is_tiny(&part.bounds);
        let fit = if is_tiny {
            context.tolerance.stays_clear(&[&part.cloud]).map(|()| RoughHull::unproved(hull.fork()))
        } else {
            RoughHull::prove(&context.tolerance, hull.fork(), &part.cloud)
        };
        Self { volume: hull.volume(), fit: fit.map_err(|misfit| (hull, misfit)), part }
    }

    fn islands(context: &Context, parts: Vec<Part>) -> Vec<Self> {
        // Islands in one cell have no plane between them to keep their hulls apart.
        let islands =
            |part: Part| if context.disjoint { vec![part] } else { part.islands(context.tolerance.solid) };
        parts.into_par_iter().flat_map_iter(islands).map(|part| Self::new(context, part)).collect()
    }
}

struct Splitter<'a> {
    context: &'a Context<'a>,
    /// How many more cuts may be made.
    allowance: AtomicUsize,
}

/// The parts in clusters, or `None` if that takes over `most_cuts` or the work is cancelled.
pub(crate) fn split(
    context: &Context,
    parts: Vec<Part>,
    most_cuts: usize,
    rng: &mut Rng,
) -> Option<Vec<Cluster>> {
    let splitter = Splitter { context, allowance: AtomicUsize::new(most_cuts) };
    splitter.split_all(Judged::islands(context, parts), 0, rng)
}

impl Splitter<'_> {
    fn split_all(&self, parts: Vec<Judged>, depth: usize, rng: &mut Rng) -> Option<Vec<Cluster>> {
        let tasks: Vec<_> = parts.into_iter().map(|part| (part, rng.fork())).collect();
        let done: Option<Vec<_>> =
            tasks.into_par_iter().with_max_len(1).map(|(part, rng)| self.split(part, depth, rng)).collect();
        Some(done?.into_iter().flatten().collect())
    }

    fn split(
        &self,
        Judged { part, volume, fit }: Judged,
        depth: usize,
        mut rng: Rng,
    ) -> Option<Vec<Cluster>> {
        let context = self.context;
        let failure = match fit {
            // A tiny part that the limits cannot hold is left for the last stage to report.
            Ok(rough) if context.tolerance.is_tiny(&part.bounds) || can_finish(context, &part, &rough) => {
                return Some(vec![Cluster::new(part, rough)]);
            }
            _ if depth >= DEEPEST || part.bounds.diagonal() < FLATNESS => {
                return Some(vec![Cluster::trusted(&context.tolerance, part)]);
            }
            fit => fit.err(),
        };
        context.control.check().ok()?;
        self.allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).ok()?;

        let remedy = failure.as_ref().and_then(|(_, misfit)| misfit.remedy);
        let remedy = remedy.filter(|plane| part.straddles(plane, Cut::exactly(*plane).band));
        let along = |plane| self.cut(&part, &Cut::exactly(plane));
        let searched = failure.filter(|_| depth < PATIENCE || depth % 2 == 1 || context.flat_faces_only);
        let search =
            || searched.and_then(|(hull, misfit)| self.best_split(&part, volume, &hull, &misfit, &mut rng));
        let parts = match search() {
            Some(parts) => parts,
            None if context.flat_faces_only => return None,
            None => match remedy.and_then(along).or_else(|| self.cut(&part, &Cut::halving(&part.points()))) {
                Some(parts) => parts,
                // What cannot even be halved is left for the last stage to mend or report.
                None => return Some(vec![Cluster::trusted(&context.tolerance, part)]),
            },
        };
        drop(part);
        self.split_all(parts, depth + 1, &mut rng)
    }

    fn cut(&self, part: &Part, cut: &Cut) -> Option<Vec<Judged>> {
        let halves = part.cut(self.context.tolerance.solid, cut);
        (!halves.iter().any(Part::is_empty)).then(|| Judged::islands(self.context, halves.into()))
    }

    /// Makes the few cuts that rank best, and keeps the one whose real hulls are best.
    fn best_split(
        &self,
        part: &Part,
        volume: f64,
        hull: &Polytope,
        misfit: &Misfit,
        rng: &mut Rng,
    ) -> Option<Vec<Judged>> {
        let context = self.context;
        let chords = Chords::new(&context.tolerance, part, hull, misfit, context.plan.samples, rng);
        let finalists = context.plan.finalists.min(1 + TRIANGLES_PER_CHOICE / part.triangle_count().max(1));
        let candidates = best_cuts(context, part, &chords, misfit.remedy, finalists, rng);
        let attempt = |candidate: &Candidate| Some((candidate.cost, self.cut(part, &candidate.cut)?));
        // A cut that is likely to finish both sides is tried alone first, as no other can then do much better.
        let alone = usize::from(candidates.first()?.concavity < NEARLY_DONE);
        let mut tried: Vec<_> = candidates[..alone].iter().filter_map(attempt).collect();
        if !tried.iter().any(|(_, parts)| parts.len() == 2 && parts.iter().all(|part| part.fit.is_ok())) {
            tried.par_extend(candidates[alone..].par_iter().filter_map(attempt));
        }
        let cost = |(ranked, parts): &(f64, Vec<Judged>)| {
            let kept = parts.iter().map(|part| part.volume).sum::<f64>() / volume;
            let unfinished = parts.iter().filter(|part| part.fit.is_err()).count().min(2);
            ranked + context.plan.volume_weight * kept + UNFINISHED_COST * unfinished as f64
        };
        argmax(tried, |tried| -cost(tried)).map(|(_, parts)| parts)
    }
}
