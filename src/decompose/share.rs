//! Shares loose pieces out among nearby clusters, halving those that no cluster can take whole.

use std::collections::VecDeque;
use std::sync::Arc;

use super::board::Board;
use super::plan::Job;
use super::{part::Part, piece::Piece};
use crate::geometry::unit;

/// The board with every one of `pieces` in one of the `takers`, if there is room for them all.
pub(super) fn share_out<'a>(
    job: &Job,
    board: &Board<'a>,
    loose: &Part,
    takers: &[usize],
    partial: bool,
) -> Option<(Board<'a>, Part)> {
    let gauge = &job.gauge;
    let seen =
        |point| takers.iter().filter_map(|&slot| board.get(slot)).any(|taker| taker.sees(gauge, &point));
    if !partial && !loose.cloud.extremes().into_iter().all(seen) {
        return None;
    }
    let reach = crate::kn!("REACH", 1.0) * gauge.limit + crate::kn!("FAR", 0.0) * loose.bounds.diagonal();
    let smallest =
        (crate::kn!("SMALL", 1.1) * gauge.finest()).max(crate::kn!("FRAC", 0.12) * loose.bounds.diagonal());
    let smallest =
        if partial { smallest.max(crate::kn!("PFRAC", 0.65) * loose.bounds.diagonal()) } else { smallest };
    let mut left = Part::from_iter([]);
    let mut board = board.clone();
    let mut waiting: VecDeque<Arc<Piece>> = loose.pieces.iter().cloned().collect();
    while let Some(piece) = waiting.pop_front() {
        let (centre, size) = (piece.bounds.centre(), piece.bounds.diagonal());
        let mut near: Vec<_> = takers
            .iter()
            .filter_map(|&slot| board.get(slot).map(|taker| (taker.wrap.height(&centre), slot, taker)))
            .collect();
        near.retain(|(height, ..)| *height < 0.5 * size + reach);
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let nearest_side = |taker: &super::cluster::Cluster| {
            piece.cloud.support(&unit(taker.part.bounds.centre() - centre)).1
        };
        let mut hopeful = near
            .iter()
            .filter(|(.., taker)| taker.sees(gauge, &nearest_side(taker)))
            .take(crate::kn!("TAKERS", 3.0) as usize)
            .peekable();
        if hopeful.peek().is_none() {
            if !partial {
                return None;
            }
            left.extend([piece]);
            continue;
        }
        if let Some((slot, wrap)) = hopeful
            .find_map(|(_, slot, taker)| Some((*slot, taker.wrap_with(gauge, &piece.cloud, &piece.bounds)?)))
        {
            board.get_mut(slot)?.absorb([piece], wrap);
            continue;
        }
        if size <= smallest || piece.halves(gauge.solid).len() < 2 {
            if !partial {
                return None;
            }
            left.extend([piece]);
            continue;
        }
        if !partial
            && crate::kn!("LOOK", 1.0) > 0.0
            && !piece
                .cloud
                .extremes()
                .iter()
                .all(|point| near.iter().any(|(.., taker)| taker.sees(gauge, point)))
        {
            return None;
        }
        if crate::kn!("DFS", 1.0) > 0.0 {
            piece.halves(gauge.solid).iter().for_each(|h| waiting.push_front(h.clone()))
        } else {
            waiting.extend(piece.halves(gauge.solid).iter().cloned());
        }
    }
    Some((board, left))
}
