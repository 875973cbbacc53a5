//! Shares loose pieces out among nearby clusters, halving those that no cluster can take whole.

use super::board::Board;
use super::cluster::Cluster;
use super::job::Job;
use super::part::Part;
use crate::geometry::{Vec3, unit};

/// What to do with a piece that nobody takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leftovers {
    /// Give up at the first, which is much cheaper.
    Fail,
    Keep,
}

/// The board after the `takers` have taken what they can of `loose`, and what is left.
pub(super) fn share_out<'a>(
    job: &Job,
    board: &Board<'a>,
    loose: &Part,
    takers: &[usize],
    leftovers: Leftovers,
) -> Option<(Board<'a>, Part)> {
    let (gauge, whole, must_finish) = (&job.gauge, loose.bounds.diagonal(), leftovers == Leftovers::Fail);
    let all_seen = |points: Vec<Vec3>, takers: &[(usize, &Cluster)]| {
        points.iter().all(|point| takers.iter().any(|(_, taker)| taker.sees(gauge, point)))
    };
    if must_finish && !all_seen(loose.cloud.extremes(), &board.clusters(takers)) {
        return None;
    }
    // The size at which halving stops, as shares of the whole and of the tolerance.
    let (of_whole, of_limit) = match (leftovers, job.plan.thorough) {
        (Leftovers::Fail, false) => (0.12, 1.1),
        (Leftovers::Fail, true) => (0.06, 0.6),
        (Leftovers::Keep, false) => (0.65, 1.1),
        (Leftovers::Keep, true) => (0.35, 0.6),
    };
    let (reach, offers) = if job.plan.thorough { (gauge.limit + 0.3 * whole, 5) } else { (gauge.limit, 3) };

    let (mut board, mut left, mut waiting) = (board.clone(), Part::from_iter([]), loose.pieces.clone());
    while let Some(piece) = waiting.pop() {
        let (centre, size) = (piece.bounds.centre(), piece.bounds.diagonal());
        let mut near: Vec<_> =
            board.clusters(takers).into_iter().map(|taker| (taker.1.wrap.height(&centre), taker)).collect();
        near.retain(|(height, _)| *height < 0.5 * size + reach);
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let near: Vec<(usize, &Cluster)> = near.into_iter().map(|(_, taker)| taker).collect();

        let sees_near_side = |taker: &Cluster| {
            taker.sees(gauge, &piece.cloud.support(&unit(taker.part.bounds.centre() - centre)).1)
        };
        let mut hopeful = near.iter().filter(|(_, taker)| sees_near_side(taker)).take(offers).peekable();
        let worth_halving =
            hopeful.peek().is_some() && size > (of_whole * whole).max(of_limit * gauge.limit_at(&centre));
        if let Some((slot, wrap)) = hopeful
            .find_map(|(slot, taker)| Some((*slot, taker.wrap_with(gauge, &piece.cloud, &piece.bounds)?)))
        {
            board.get_mut(slot)?.absorb([piece], wrap);
        } else if worth_halving
            && (!must_finish || all_seen(piece.cloud.extremes(), &near))
            && piece.halves(gauge.solid).len() == 2
        {
            waiting.extend_from_slice(piece.halves(gauge.solid));
        } else if must_finish {
            return None;
        } else {
            left.extend([piece]);
        }
    }
    Some((board, left))
}
