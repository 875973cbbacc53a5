//! Top down: cuts a part until the hull of every piece fits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use rayon::prelude::*;

use super::chords::Chords;
use super::cluster::Cluster;
use super::job::Job;
use super::part::Part;
use super::piece::Cut;
use super::search::best_cuts;
use super::wrap::{Misfit, Wrap, sketch};
use crate::geometry::argmax;
use crate::hull::Polytope;

/// From this depth on, every other cut is a plain halving, which is sure to make headway.
const PATIENCE: usize = 24;
/// About how many triangles may be cut only to compare finalists.
const TRIANGLES_PER_CHOICE: usize = 10_000;
/// What each side that still does not fit adds to a finalist's cost.
const UNFINISHED_COST: f64 = 0.3;

/// A part, and what is known of its hull.
struct Judged {
    part: Part,
    volume: f64,
    fit: Result<Wrap, (Polytope, Misfit)>,
}

impl Judged {
    fn new(job: &Job, part: Part) -> Self {
        let hull = sketch(&part.cloud, Wrap::slack(&job.gauge).max(0.01 * part.bounds.diagonal()));
        let crumb = job.gauge.is_crumb(&part.bounds);
        let fit = if crumb {
            Ok(Wrap::unproved(hull.fork()))
        } else {
            Wrap::prove(&job.gauge, hull.fork(), &part.cloud)
        };
        Self { volume: hull.volume(), fit: fit.map_err(|misfit| (hull, misfit)), part }
    }

    fn islands(job: &Job, parts: Vec<Part>) -> Vec<Self> {
        // Islands in one cell have no plane between them to keep their hulls apart.
        let islands = |part: Part| if job.disjoint { vec![part] } else { part.islands(job.gauge.solid) };
        parts.into_par_iter().flat_map_iter(islands).map(|part| Self::new(job, part)).collect()
    }
}

struct Splitter<'a> {
    job: &'a Job<'a>,
    /// How many more cuts may be made.
    allowance: AtomicUsize,
}

/// The part in clusters, or `None` if that takes over `most_cuts` or the job is cancelled.
pub(super) fn split(job: &Job, whole: Part, most_cuts: usize, rng: &mut Rng) -> Option<Vec<Cluster>> {
    split_parts(job, vec![whole], most_cuts, rng)
}

pub(super) fn split_parts(
    job: &Job,
    parts: Vec<Part>,
    most_cuts: usize,
    rng: &mut Rng,
) -> Option<Vec<Cluster>> {
    let splitter = Splitter { job, allowance: AtomicUsize::new(most_cuts) };
    splitter.split_all(Judged::islands(job, parts), 0, rng)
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
        let job = self.job;
        let failure = match fit {
            // A crumb that the caps cannot hold is left for the last stage to report.
            Ok(wrap) if job.gauge.is_crumb(&part.bounds) || job.can_finish(&part, &wrap) => {
                return Some(vec![Cluster::new(part, wrap)]);
            }
            fit => fit.err(),
        };
        job.control.check().ok()?;
        self.allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).ok()?;

        let searched = failure.filter(|_| depth < PATIENCE || depth % 2 == 1 || job.flats_only);
        let parts = match searched
            .and_then(|(hull, misfit)| self.best_split(&part, volume, &hull, &misfit, &mut rng))
        {
            Some(parts) => parts,
            None if job.flats_only => return None,
            None => self.cut(&part, &Cut::halving(&part.points()))?,
        };
        drop(part);
        self.split_all(parts, depth + 1, &mut rng)
    }

    fn cut(&self, part: &Part, cut: &Cut) -> Option<Vec<Judged>> {
        let halves = part.cut(self.job.gauge.solid, cut);
        (!halves.iter().any(Part::is_empty)).then(|| Judged::islands(self.job, halves.into()))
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
        let job = self.job;
        let chords = Chords::new(&job.gauge, part, hull, misfit, job.plan.samples, rng);
        let finalists = job.plan.finalists.min(1 + TRIANGLES_PER_CHOICE / part.triangle_count().max(1));
        let candidates = best_cuts(job, part, &chords, finalists, rng);
        let tried: Vec<_> = candidates
            .par_iter()
            .filter_map(|candidate| Some((candidate.cost, self.cut(part, &candidate.cut)?)))
            .collect();
        let cost = |(ranked, parts): &(f64, Vec<Judged>)| {
            let kept = parts.iter().map(|part| part.volume).sum::<f64>() / volume;
            let unfinished = parts.iter().filter(|part| part.fit.is_err()).count().min(2);
            ranked + job.plan.volume_weight * kept + UNFINISHED_COST * unfinished as f64
        };
        argmax(tried, |tried| -cost(tried)).map(|(_, parts)| parts)
    }
}
