//! Spends a number of colliders for the whole robot where the error is largest.

use rayon::prelude::*;

use super::colliders::{Colliders, Part};
use crate::{Control, Decomposition, Error, Length, Result, decompose_with};

/// Each round lowers the largest error to this share. Smaller steps spend the budget more evenly, and take longer.
const STEP: f64 = 0.75;

/// Gives parts that have one hull each ever finer ones, until they meet their tolerances or the `budget` is spent.
pub(super) fn spend(colliders: &mut Colliders, budget: usize, control: &Control) -> Result<()> {
    let too_few =
        || Error::argument("budget", format!("must be at least {} for this robot", colliders.count()));
    let mut spare = budget.checked_sub(colliders.count()).ok_or_else(too_few)?;
    let parts = &mut colliders.parts;
    let error = |part: &Part| part.fit.as_ref().map_or(0.0, Decomposition::error);
    let mut open: Vec<usize> =
        (0..parts.len()).filter(|&at| error(&parts[at]) > parts[at].tolerance()).collect();
    while !open.is_empty() {
        open.sort_by(|&a, &b| error(&parts[b]).total_cmp(&error(&parts[a])));
        let goal = STEP * error(&parts[open[0]]);
        let (due, later) = open.split_at(open.partition_point(|&at| error(&parts[at]) >= goal));
        let fit = |part: &Part, most: Option<usize>| {
            let mut params = part.params.clone().tolerance(Length::Absolute(goal.max(part.tolerance())));
            params.max_hulls = params.max_hulls.into_iter().chain(most).min();
            decompose_with(&part.mesh, &params, &control.silent()).ok()
        };
        let fits: Vec<_> = due.par_iter().with_max_len(1).map(|&at| fit(&parts[at], None)).collect();
        control.check()?;
        let mut still_open = later.to_vec();
        for (&at, finer) in due.iter().zip(fits) {
            let part = &mut parts[at];
            let own = part.fit.as_ref().map_or(0, |own| part.cost(own));
            let finer = finer.filter(|finer| part.cost(finer) <= own + spare);
            let may_go_on =
                finer.as_ref().is_some_and(|own| own.within_tolerance() && own.error() > part.tolerance());
            // What is left may still buy a part of the step.
            let with_the_rest =
                || (spare >= part.users).then(|| fit(part, Some((own + spare) / part.users)))?;
            if let Some(finer) = finer.or_else(with_the_rest).filter(|finer| finer.error() < error(part)) {
                spare = spare + own - part.cost(&finer);
                part.fit = Some(finer);
                still_open.extend(may_go_on.then_some(at));
            }
        }
        open = still_open;
    }
    colliders.place_hulls(|_| true)
}
