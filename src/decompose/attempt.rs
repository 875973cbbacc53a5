//! The stages in their order, and the repeated runs that exactness and `max_hulls` ask for.

use fastrand::Rng;
use rayon::prelude::*;

use super::cluster::{Cluster, merit};
use super::exact::may_fit_exactly;
use super::plan::Job;
use super::{dissolve::dissolve, finish::hulls_of, gauge::Gauge, merge::merge, split::split, walls::walls};
use super::{part::Part, piece::Piece, recut::recut};
use crate::geometry::Vec3;
use crate::hull::Hull;

/// The search works to this share of the tolerance, which leaves the last check some room.
const HEADROOM: f64 = 0.99;
/// A fit this close, as a share of the diagonal, is exact.
const EXACT: f64 = 2e-4;

pub(super) enum Failure {
    /// Too many cuts were needed, or the job was cancelled.
    GaveUp,
    CapsTooTight(Vec3),
}

pub(super) struct Fit {
    pub hulls: Vec<Hull>,
    /// The hulls are proved to be within this of the solid.
    pub limit: f64,
    pub within_tolerance: bool,
}

/// Splits, merges and dissolves.
fn first_answer(search: &Job, whole: &Part, most_cuts: usize, rng: &mut Rng) -> Option<Vec<Cluster>> {
    let lap = |name| crate::lap(if search.flats_only { "exact" } else { name });
    let scale = crate::kn!("ANNEAL", 1.0);
let clusters = if scale == 1.0 { split(search, whole.clone(), most_cuts, rng)? } else {
 let other = Job { gauge: search.gauge.scaled(scale), ..search.clone() };
 let first = dissolve(&other, merge(&other, split(&other, whole.clone(), most_cuts, rng)?), crate::kn!("ASWEEPS", 1.0) as usize, rng);
 let mut all = Vec::new(); for c in first { all.extend(split(search, c.part, most_cuts, rng)?); } all };
    lap("split");
    search.control.reach(0.3).ok()?;
    let clusters = merge(search, clusters);
    lap("merge");
    search.control.reach(0.4).ok()?;
    Some(if search.disjoint { clusters } else { dissolve(search, clusters, search.plan.sweeps, rng) })
}

/// Searches by the gauge of `search`, and finishes the hulls by that of `job`.
fn run(job: &Job, search: &Job, most_cuts: usize) -> Result<Fit, Failure> {
    let search = Job { gauge: search.gauge.scaled(crate::kn!("WORK", 0.994)), ..search.clone() };
    let progress = |share: f32| job.control.reach(share).map_err(|_| Failure::GaveUp);
    let lap = |name| crate::lap(if search.flats_only { "exact" } else { name });
    let (whole, rng) =
        (Part::of(Piece::whole(job.gauge.solid)), &mut Rng::with_seed(crate::kn!("SEED", 0.0) as u64));
    let start = |index: usize| (if index == 0 { search.plan } else { search.plan.varied(rng) }, rng.fork());
    let starts: Vec<_> = (0..search.plan.starts).map(start).collect();
    let answer = |(plan, mut rng)| first_answer(&Job { plan, ..search.clone() }, &whole, most_cuts, &mut rng);
    let mut clusters = starts
        .into_par_iter()
        .with_max_len(1)
        .filter_map(answer)
        .min_by_key(|clusters| merit(clusters))
        .ok_or(Failure::GaveUp)?;
    lap("dissolve");
    let rounds = if job.disjoint { 0 } else { search.plan.recuts };
    for round in 1..=rounds {
        progress(0.5 + 0.35 * round as f32 / rounds as f32)?;
        clusters = recut(&search, clusters, rng);
        if round % crate::kn!("EVERY", 4.0) as usize == 0 {
            clusters = dissolve(&search, clusters, 1, rng);
        }
    }
    lap("recut");
    progress(0.85)?;
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.part.cloud.len()));
    let finished = clusters.par_iter().with_max_len(1).map(|cluster| {
        let walls = walls(job, &cluster.part, clusters.iter().map(|other| &other.part))
            .ok_or(cluster.part.bounds.centre())?;
        hulls_of(job, &cluster.part, &walls, &cluster.wrap.polytope.faces)
    });
    let hulls: Result<Vec<_>, Vec3> = finished.collect::<Vec<_>>().into_iter().collect();
    lap("finish");
    progress(0.95)?;
    let hulls = hulls.map_err(Failure::CapsTooTight)?.into_iter().flatten().collect();
    Ok(Fit { hulls, limit: job.gauge.limit, within_tolerance: true })
}

pub(super) fn fit(job: &Job, max_hulls: Option<usize>) -> Result<Fit, Failure> {
    let fit = match max_hulls {
        Some(cap) => capped(job, cap)?,
        None => run(job, job, usize::MAX)?,
    };
    let count = if fit.within_tolerance { fit.hulls.len() } else { max_hulls.unwrap_or(0) };
    Ok(exact(job, count).unwrap_or(fit))
}

/// An exact fit with at most `count` hulls, if cutting along flat faces finds one.
fn exact(job: &Job, count: usize) -> Option<Fit> {
    let solid = job.gauge.solid;
    if count == 1 || job.gauge.finest() <= EXACT || !may_fit_exactly(solid.surface(), count) {
        return None;
    }
    let search =
        Job { gauge: Gauge { solid, limit: EXACT, zones: Vec::new() }, flats_only: true, ..job.clone() };
    let fit = run(job, &search, 2 * count + 4).ok().filter(|fit| fit.hulls.len() <= count);
    crate::lap("exact");
    fit
}

/// The fit at the tolerance if it has at most `cap` hulls, or else at the least multiple found that has.
fn capped(job: &Job, cap: usize) -> Result<Fit, Failure> {
    // Merging and dissolving never save this much, so a longer split is not worth finishing.
    let most_cuts = cap.saturating_mul(8).saturating_add(32);
    let attempt = |factor: f64| {
        let coarser = Job { gauge: job.gauge.scaled(factor), ..job.clone() };
        match run(&coarser, &coarser, most_cuts) {
            Ok(fit) if fit.hulls.len() <= cap => Ok(Ok(Fit { within_tolerance: factor == 1.0, ..fit })),
            Ok(fit) => Ok(Err(fit.hulls.len())),
            Err(Failure::GaveUp) if !job.control.is_cancelled() => Ok(Err(most_cuts / 3)),
            Err(failure) => Err(failure),
        }
    };
    let (mut too_fine, mut factor) = (1.0, 1.0);
    let mut best = loop {
        match attempt(factor)? {
            Ok(fit) => break fit,
            // The count falls about as fast as the tolerance rises.
            Err(count) => (too_fine, factor) = (factor, factor * (count as f64 / cap as f64).clamp(1.1, 3.0)),
        }
    };
    while factor > job.plan.cap_precision * too_fine {
        let middle = (factor * too_fine).sqrt();
        match attempt(middle)? {
            Ok(fit) => (best, factor) = (fit, middle),
            Err(_) => too_fine = middle,
        }
    }
    Ok(best)
}
