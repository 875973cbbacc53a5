//! The least error within a number of hulls.
//!
//! One set of clusters is carried from tolerance to tolerance. At a finer one those that no longer fit are
//! split, and at any one they are merged and relaxed towards the number.

use fastrand::Rng;

use super::search::{refit, search};
use crate::decompose::context::Context;
use crate::decompose::failure::Failure;
use crate::decompose::finish::{Finished, finish, finish_singly};
use crate::decompose::merge::merge;
use crate::decompose::model::{Cluster, Part};
use crate::decompose::relax::relax;
use crate::decompose::tuning::Plan;
use crate::decompose::tuning::max_hulls::*;
use crate::decompose::tuning::pipeline::HEADROOM;

/// The fit at the tolerance if it has at most `most` hulls, or else at the least multiple found that has.
pub(super) fn at_most(context: &Context, whole: &Part, most: usize) -> Result<Finished, Failure> {
    // The number of hulls wins over the promises of contact, which are then kept only where they are free.
    let loose = context.with_contact(None);
    let (mut factor, mut clusters) = finest(&loose, whole, most)?;
    if factor < NEAR_ENOUGH
        && let Some(few) = search(context, whole.clone(), most_cuts(most)).filter(|few| few.len() <= most)
        && let Some(fit) = Some(finish(context, few)?).filter(|fit| fit.hulls.len() <= most)
    {
        return Ok(fit);
    }
    loop {
        let count = clusters.len();
        match finish_singly(&Context { contact: context.contact, ..loose.scaled(factor) }, clusters) {
            Ok(mut fit) => {
                fit.within_tolerance &= factor == 1.0;
                return Ok(fit);
            }
            // A hull among many disjoint ones may need more vertices than it can have.
            Err(Failure::LimitsTooTight(_)) if count > 1 => {
                (factor, clusters) = finest(&loose, whole, count - count.div_ceil(4))?
            }
            Err(failure) => return Err(failure),
        }
    }
}

/// Merging and relaxing never save this much, so a longer split is not worth finishing.
fn most_cuts(most: usize) -> usize {
    6 * most.min(1 << 24) + 32
}

/// About the least multiple of the tolerance at which `most` clusters fit, and those clusters.
fn finest(context: &Context, whole: &Part, most: usize) -> Result<(f64, Vec<Cluster>), Failure> {
    if most == 1 && context.tolerance.mates.is_empty() && !context.limits.are_tight() {
        // There is nothing to search for. No hull strays as far as the diagonal.
        return Ok(match Cluster::of(&context.scaled(HEADROOM).tolerance, whole.clone()) {
            Ok(cluster) => (1.0, vec![cluster]),
            Err(_) => (
                context.tolerance.finest().recip(),
                vec![Cluster::trusted(&context.tolerance, whole.clone())],
            ),
        });
    }
    let precision = context.plan.max_hulls_precision;
    let aim = most as f64 * if context.relaxes() { SURPLUS } else { 1.0 };
    let mut factor = (FIRST_GUESS / (most as f64 * context.tolerance.general)).max(1.0);
    let (mut clusters, mut best, mut too_fine) = (Vec::new(), None::<(f64, Vec<Cluster>)>, None::<f64>);
    let (mut fitted_at, mut least_step) = (f64::INFINITY, precision);
    let mut is_last_chance = false;
    loop {
        context.control.check().map_err(|_| Failure::Cancelled)?;
        let scaled = context.scaled(HEADROOM * factor);
        let found = match factor >= fitted_at {
            // Disjoint clusters can block each other's merging at any tolerance.
            true if context.disjoint => refit(&scaled, whole, &[], most_cuts(most)),
            true => Some(merge(&scaled, std::mem::take(&mut clusters))),
            false => refit(&scaled, whole, &clusters, most_cuts(most)),
        };
        let mut excess = found.as_ref().map_or(most_cuts(most), Vec::len) as f64 / aim;
        let is_near = too_fine.is_some() || factor == 1.0 || excess >= WORTH_RELAXING[0];
        if let Some(found) = found {
            (clusters, fitted_at) = (found, factor);
            if is_near && excess <= WORTH_RELAXING[1] + 1.0 / most as f64 {
                let tries = if is_last_chance { context.plan.tries } else { 1 };
                let quick = scaled.with_plan(Plan { tries, tightenings: 0, ..context.plan });
                clusters = relax(&quick, clusters, most, &mut Rng::with_seed(factor.to_bits()));
                excess = clusters.len() as f64 / most as f64;
            }
            if clusters.len() <= most {
                best = Some((factor, clusters.clone()));
            }
        }
        let succeeded = best.as_ref().is_some_and(|(coarse, _)| *coarse == factor);
        too_fine = Some(factor).filter(|_| is_near && !succeeded).or(too_fine);
        let near_enough = too_fine.map_or(1.0, |fine| precision * precision * fine);
        if let Some((coarse, fitted)) = best.as_ref().filter(|(coarse, _)| *coarse <= near_enough) {
            // One quick failure may be bad luck, so the finer tolerance is tried again from the best clusters.
            match too_fine.filter(|_| context.relaxes() && (succeeded || !is_last_chance)) {
                Some(fine) if *coarse > 1.0 => {
                    (factor, fitted_at, clusters) =
                        (fine.min(coarse / precision).max(1.0), *coarse, fitted.clone());
                    is_last_chance = true;
                    continue;
                }
                _ => return Ok((*coarse, fitted.clone())),
            }
        } else if scaled.is_boundless() {
            return Err(Failure::TooFewHulls((excess * most as f64) as usize));
        }
        factor = match too_fine {
            None => (factor * excess.min(least_step.powi(-3)).max(1.0 / LONGEST_STEP)).max(1.0),
            Some(fine) => {
                let step = libm::pow(excess, CAUTION).max(least_step).min(LONGEST_STEP);
                let middle = best.as_ref().map_or(f64::MAX, |(coarse, _)| (fine * coarse).sqrt());
                if succeeded { middle } else { middle.min(fine * step) }
            }
        };
        least_step = libm::pow(least_step, HASTE);
    }
}
