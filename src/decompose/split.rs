//! Top down: cuts the solid until the hull of every piece fits.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;
use rayon::prelude::*;

use super::chords::Chords;
use super::cluster::Cluster;
use super::piece::{Cut, Piece};
use super::plan::Job;
use super::search::best_cuts;
use super::wrap::{Misfit, Wrap, sketch};
use crate::geometry::argmax;
use crate::hull::Polytope;

/// From this depth on, every other cut is a plain halving, which is sure to make headway.
const PATIENCE: usize = 24;

/// A piece and what is known of its hull.
struct Part {
    piece: Piece,
    volume: f64,
    fit: Result<Wrap, (Polytope, Misfit)>,
}

impl Part {
    fn new(job: &Job, piece: Piece) -> Self {
        let hull = sketch(&piece.cloud, Wrap::slack(&job.gauge).max(0.01 * piece.bounds.diagonal()));
        let fit = Wrap::prove(&job.gauge, hull.fork(), &piece.cloud);
        Self { volume: hull.volume(), fit: fit.map_err(|misfit| (hull, misfit)), piece }
    }

    fn all(job: &Job, pieces: Vec<Piece>) -> Vec<Self> {
        // Islands in one cell have no plane between them to keep their hulls apart.
        let islands = |piece: Piece| if job.disjoint { vec![piece] } else { piece.islands(job.gauge.solid) };
        pieces.into_par_iter().flat_map_iter(islands).map(|piece| Self::new(job, piece)).collect()
    }
}

struct Splitter<'a> {
    job: &'a Job<'a>,
    /// How many more cuts may be made.
    allowance: AtomicUsize,
}

/// Clusters of one piece each, or `None` if that takes over `most_cuts` or the job is cancelled.
pub(super) fn split(job: &Job, whole: Piece, most_cuts: usize, seed: u64) -> Option<Vec<Cluster>> {
    let splitter = Splitter { job, allowance: AtomicUsize::new(most_cuts) };
    splitter.split_all(Part::all(job, vec![whole]), 0, &mut Rng::with_seed(seed))
}

impl Splitter<'_> {
    fn split_all(&self, parts: Vec<Part>, depth: usize, rng: &mut Rng) -> Option<Vec<Cluster>> {
        let tasks: Vec<_> = parts.into_iter().map(|part| (part, rng.fork())).collect();
        let done: Option<Vec<_>> =
            tasks.into_par_iter().with_max_len(1).map(|(part, rng)| self.split(part, depth, rng)).collect();
        Some(done?.into_iter().flatten().collect())
    }

    fn split(&self, Part { piece, volume, fit }: Part, depth: usize, mut rng: Rng) -> Option<Vec<Cluster>> {
        let job = self.job;
        let (hull, misfit) = match fit {
            Ok(wrap) => return Some(vec![Cluster::single(piece, wrap)]),
            Err(failure) => failure,
        };
        job.control.check().ok()?;
        self.allowance.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).ok()?;

        let parts_of = |cut: &Cut| {
            Some(piece.cut(job.gauge.solid, cut))
                .filter(|halves| halves.len() == 2)
                .map(|halves| Part::all(job, halves))
        };
        let mut candidates = Vec::new();
        if depth < PATIENCE || depth % 2 == 1 || job.flats_only {
            let chords = Chords::new(&job.gauge, &piece.surface, &hull, &misfit, job.plan.samples, &mut rng);
            let finalists = if piece.surface.triangles.len() > crate::kn!("DENSE", 3000.0) as usize {
                1
            } else {
                job.plan.finalists
            };
            candidates = best_cuts(job, &piece, &chords, finalists, &mut rng);
        }
        let tried: Vec<_> = candidates
            .par_iter()
            .filter_map(|candidate| Some((candidate.cost, parts_of(&candidate.cut)?)))
            .collect();
        let cost = |(cost, parts): &(f64, Vec<Part>)| {
            let kept = parts.iter().map(|part| part.volume).sum::<f64>() / volume;
            let unfinished = parts.iter().filter(|part| part.fit.is_err()).count() as f64;
            cost + crate::kn!("VOLUME", 3.0) * kept + crate::kn!("UNFINISHED", 0.3) * unfinished.min(2.0)
        };
        let parts = match argmax(tried, |tried| -cost(tried)) {
            Some((_, parts)) => parts,
            None if job.flats_only => return None,
            None => Part::all(job, piece.cut(job.gauge.solid, &piece.middle())),
        };
        drop(piece);
        self.split_all(parts, depth + 1, &mut rng)
    }
}
