//! The stages in their order, and the repeated runs that exactness and `max_hulls` ask for.

use fastrand::Rng;
use rayon::prelude::*;

use super::cluster::{Cluster, merit};
use super::plan::Plan;
use super::{
    dissolve::dissolve, exact::may_fit_exactly, finish::Finished, finish::hulls_of, gauge::Gauge, job::Job,
    merge::merge,
};
use super::{part::Part, piece::Piece, recut::recut, split::split_parts, surface::grow, walls::walls};
use crate::geometry::{Frame, Vec3};
use crate::hull::Hull;
use crate::solid::NARROW_MISS;
use crate::{Effort, Error};

/// The search works to this share of the tolerance, so that what it accepts passes the last check.
pub(super) const HEADROOM: f64 = NARROW_MISS - 0.001;
/// A fit this close, as a share of the diagonal, is exact.
const EXACT: f64 = 2e-4;
/// Rounds of recutting for each thorough pass of dissolving.
const RECUTS_PER_PASS: usize = 3;

pub(super) enum Failure {
    /// Too many cuts were needed, or the job was cancelled.
    GaveUp,
    CapsTooTight(Vec3),
}

impl Failure {
    pub fn in_world(self, frame: &Frame) -> Error {
        match self {
            Self::GaveUp => Error::Cancelled,
            Self::CapsTooTight(near) => Error::CapsTooTight { near: frame.world(&near).into() },
        }
    }
}

pub(super) struct Fit {
    pub hulls: Vec<Hull>,
    /// The same with their bodies, if the job asks for those.
    backed: Vec<Hull>,
    /// The hulls are proved to be within this of the solid.
    pub limit: f64,
    pub within_tolerance: bool,
}

impl Fit {
    pub fn into_hulls(self) -> Vec<Hull> {
        if self.backed.is_empty() { self.hulls } else { self.backed }
    }
}

pub(super) fn fit(job: &Job, max_hulls: Option<usize>) -> Result<Fit, Failure> {
    let whole = Part::of(Piece::whole(job.gauge.solid));
    let fit = match max_hulls {
        Some(cap) => capped(job, &whole, cap)?,
        None => finish(job, search(job, &whole, usize::MAX))?,
    };
    let count = if fit.within_tolerance { fit.hulls.len() } else { max_hulls.unwrap_or(0) };
    Ok(exact(job, &whole, count).unwrap_or(fit))
}

/// Clusters that cover `whole`, or `None` if that takes over `most_cuts` or the job is cancelled.
fn search(job: &Job, whole: &Part, most_cuts: usize) -> Option<Vec<Cluster>> {
    let (job, rng) = (&job.scaled(HEADROOM), &mut Rng::with_seed(0));
    let start =
        |index: usize| (job.with_plan(if index == 0 { job.plan } else { job.plan.varied(rng) }), rng.fork());
    let starts: Vec<_> = (0..job.plan.starts).map(start).collect();
    let run = |(job, mut rng): (Job, Rng)| {
        // Only cuts leave the planes that keep hulls apart, or an exact fit.
        let grows = job.is_surface() && !job.disjoint && !job.flats_only;
        let parts = if grows { grow(&job)? } else { vec![whole.clone()] };
        let clusters = split_parts(&job, parts, most_cuts, &mut rng)?;
        job.control.reach(0.35).ok()?;
        let clusters = merge(&job, clusters);
        job.control.reach(0.45).ok()?;
        // Dissolving leaves hulls that no plane parts.
        Some(if job.disjoint { clusters } else { dissolve(&job, clusters, &mut rng) })
    };
    let mut clusters =
        starts.into_par_iter().with_max_len(1).filter_map(run).min_by_key(|clusters| merit(clusters))?;
    for round in 1..=if job.disjoint { 0 } else { job.plan.recuts } {
        clusters = recut(job, clusters, rng);
        if round % RECUTS_PER_PASS == 0 {
            clusters = dissolve(&job.with_plan(job.plan.thorough()), clusters, rng);
        }
        job.control.reach(0.5 + 0.35 * round as f32 / job.plan.recuts as f32).ok()?;
    }
    job.control.reach(0.85).ok().map(|()| clusters)
}

pub(super) fn finish(job: &Job, clusters: Option<Vec<Cluster>>) -> Result<Fit, Failure> {
    let mut clusters = clusters.ok_or(Failure::GaveUp)?;
    clusters.sort_by_key(|cluster| std::cmp::Reverse(cluster.part.cloud.len()));
    let finished = clusters.par_iter().with_max_len(1).map(|Cluster { part, wrap, .. }| {
        let walls = walls(job, part, clusters.iter().map(|other| &other.part)).ok_or(part.bounds.centre())?;
        hulls_of(job, part, &walls, &wrap.polytope.faces)
    });
    // Collecting first makes the failure that is reported the same on every run.
    let hulls: Result<Vec<_>, Vec3> = finished.collect::<Vec<_>>().into_iter().collect();
    job.control.reach(0.95).map_err(|_| Failure::GaveUp)?;
    let finished = hulls.map_err(Failure::CapsTooTight)?.into_iter().flatten();
    let (hulls, backed): (_, Vec<_>) = finished.map(|Finished { hull, backed }| (hull, backed)).unzip();
    Ok(Fit {
        hulls,
        backed: backed.into_iter().flatten().collect(),
        limit: job.gauge.limit,
        within_tolerance: true,
    })
}

/// An exact fit with at most `count` hulls, if cutting along flat faces finds one.
fn exact(job: &Job, whole: &Part, count: usize) -> Option<Fit> {
    let solid = job.gauge.solid;
    if count == 1 || job.gauge.finest() <= EXACT || !may_fit_exactly(solid.surface(), count) {
        return None;
    }
    let plan = Plan { finalists: 4, ..Plan::of(Effort::Fast) };
    let strict = Job {
        gauge: Gauge { solid, limit: EXACT, zones: Vec::new() },
        flats_only: true,
        plan,
        ..job.clone()
    };
    let mut clusters = search(&strict, whole, 2 * count + 4)?;
    if clusters.len() > count && !job.disjoint {
        clusters =
            dissolve(&strict.with_plan(Plan { passes: &[0], ..plan }), clusters, &mut Rng::with_seed(0));
    }
    finish(job, Some(clusters).filter(|clusters| clusters.len() <= count))
        .ok()
        .filter(|fit| fit.hulls.len() <= count)
}

/// The fit at the tolerance if it has at most `cap` hulls, or else at the least multiple found that has.
fn capped(job: &Job, whole: &Part, cap: usize) -> Result<Fit, Failure> {
    // Merging and dissolving never save this much, so a longer split is not worth finishing.
    let most_cuts = cap.saturating_mul(6).saturating_add(32);
    // Either a fit, or about how many hulls one would have.
    let attempt = |factor: f64| {
        let coarser = job.scaled(factor);
        let clusters = search(&coarser, whole, most_cuts);
        job.control.check().map_err(|_| Failure::GaveUp)?;
        let count = clusters.as_ref().map_or(most_cuts / 3, Vec::len);
        if count > cap {
            return Ok(Err(count));
        }
        let fit = Fit { within_tolerance: factor == 1.0, ..finish(&coarser, clusters)? };
        Ok(if fit.hulls.len() <= cap { Ok(fit) } else { Err(fit.hulls.len()) })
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
