//! Removes hulls by finding their pieces a home in their neighbours.
//!
//! Clusters that are not neighbours are tried at once, against the same state. Their changes are
//! then made in a fixed order, and one that clashes with an earlier one is tried again.

use fastrand::Rng;
use rayon::prelude::*;

use super::board::{Board, Changes};
use super::cluster::Cluster;
use super::displace::{displace, plan_trim};
use super::merge::neighbours;
use super::part::Part;
use super::plan::Job;
use super::share::share_out;

pub(super) fn dissolve(job: &Job, clusters: Vec<Cluster>, sweeps: usize, rng: &mut Rng) -> Vec<Cluster> {
    let mut slots: Vec<Option<Cluster>> = clusters.into_iter().map(Some).collect();
    for sweep in 0..sweeps {
        let chain = if sweep < crate::kn!("WHOLE", 1.0) as usize && sweeps > 1 { 0 } else { job.plan.chain };
        let mut waiting: Vec<usize> = (0..slots.len()).filter(|&slot| slots[slot].is_some()).collect();
        while !waiting.is_empty() && !job.control.is_cancelled() {
            waiting.sort_by_cached_key(|&slot| {
                slots[slot].as_ref().map(|cluster| cluster.wrap.area().to_bits())
            });
            let neighbours = neighbours(&slots, job.gauge.limit);
            let batch = take_batch(&mut waiting, &neighbours, rng);
            let attempt = |(victim, rng): (usize, Rng)| {
                Some((victim, remove(job, Board::new(&slots, &neighbours), victim, chain, rng)?))
            };
            let successes: Vec<_> = batch.into_par_iter().with_max_len(1).filter_map(attempt).collect();

            let mut changed = vec![false; slots.len()];
            for (victim, changes) in successes {
                if changes.iter().any(|(slot, _)| changed[*slot]) {
                    waiting.push(victim);
                    continue;
                }
                for (slot, cluster) in changes {
                    (slots[slot], changed[slot]) = (cluster, true);
                }
            }
        }
    }
    slots.into_iter().flatten().collect()
}

/// Takes the first of `waiting`, and after it each that is not next to one already taken.
fn take_batch(waiting: &mut Vec<usize>, neighbours: &[Vec<usize>], rng: &mut Rng) -> Vec<(usize, Rng)> {
    let mut blocked = vec![0; neighbours.len()];
    let most = crate::kn!("CROWD", 4.0) as usize;
    let free = |slot: &mut usize| {
        let free = blocked[*slot] < most;
        neighbours[*slot].iter().for_each(|&other| blocked[other] += usize::from(free));
        free
    };
    waiting.extract_if(.., free).map(|slot| (slot, rng.fork())).collect()
}

fn remove(job: &Job, mut board: Board, victim: usize, chain: usize, mut rng: Rng) -> Option<Changes> {
    let part = board.get(victim)?.part.clone();
    board.set(victim, None);
    let mut search = Chain { job, rng: &mut rng, path: vec![victim], steps: chain };
    let changes = search.rehouse(&board, &part)?.into_changes();
    changes
        .iter()
        .filter_map(|(_, cluster)| cluster.as_ref())
        .all(|cluster| job.can_finish(&cluster.part, &cluster.wrap))
        .then_some(changes)
}

/// A depth-first search for a home for loose pieces, in which each host may pass its far end on.
struct Chain<'a> {
    job: &'a Job<'a>,
    rng: &'a mut Rng,
    /// The victim and the hosts so far. The loose pieces come from the last.
    path: Vec<usize>,
    /// How many more displacements may be tried.
    steps: usize,
}

impl Chain<'_> {
    fn rehouse<'b>(&mut self, board: &Board<'b>, loose: &Part) -> Option<Board<'b>> {
        if loose.is_empty() {
            return Some(board.clone());
        }
        let source = *self.path.last()?;
        let mut near = board.neighbours(source);
        near.extend(board.get(source).map(|_| source));
        if (self.path.len() > 1 || self.steps == 0 || crate::kn!("AGAIN", 0.0) > 0.0)
            && let Some((done, _)) = share_out(self.job, board, loose, &near, false)
        {
            return Some(done);
        }
        if self.steps == 0 {
            return None;
        }
        let area = loose.area();
        let shared;
        let (board, loose) = if self.path.len() <= crate::kn!("PARTIAL", 2.0) as usize
            && self.rng.f64() < crate::kn!("PCHANCE", 1.0)
        {
            shared = share_out(self.job, board, loose, &near, true)?;
            (&shared.0, &shared.1)
        } else {
            (board, loose)
        };
        if loose.is_empty() {
            return Some(board.clone());
        }
        let anchors = loose.cloud.extremes();
        near.retain(|slot| !self.path.contains(slot));
        let mut trims: Vec<_> = near
            .into_iter()
            .filter_map(|slot| Some((slot, plan_trim(self.job, board.get(slot)?, &anchors, self.rng)?)))
            .collect();
        trims.retain(|(_, trim)| trim.area < crate::kn!("GROWTH", 1.5) * area);
        trims.sort_by(|a, b| a.1.area.total_cmp(&b.1.area));
        for (slot, trim) in trims.into_iter().take(if self.path.len() == 1 {
            crate::kn!("BRANCH0", 3.0)
        } else {
            crate::kn!("BRANCH", 1.0)
        } as usize)
        {
            self.steps = self.steps.checked_sub(1)?;
            let Some((host, cut_off)) = displace(self.job, board.get(slot)?, loose, &trim) else { continue };
            let mut next = board.clone();
            next.set(slot, Some(host));
            self.path.push(slot);
            if let Some(done) = self.rehouse(&next, &cut_off) {
                return Some(done);
            }
            self.path.pop();
        }
        None
    }
}
