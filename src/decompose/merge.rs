//! Bottom up: joins clusters whose common hull still fits, those that add least volume first.

use rayon::prelude::*;

use super::cluster::Cluster;
use super::job::Job;
use super::part::Part;
use super::walls::walls;
use super::wrap::Wrap;
use crate::geometry::{Vec3, unit};

/// Among this few clusters far pairs are tried too, such as the two ends of a crossed bar.
const FEW: usize = 24;

/// How much more a merge along each axis is taken to cost.
const LEANING: Vec3 = Vec3::new(0.0, 0.5, 1.0);

struct Offer {
    /// The cluster that grows, and the one that it takes in.
    pair: [usize; 2],
    added_volume: f64,
    wrap: Wrap,
}

pub(super) fn merge(job: &Job, clusters: Vec<Cluster>) -> Vec<Cluster> {
    let mut slots: Vec<Option<Cluster>> = clusters.into_iter().map(Some).collect();
    let mut changed = vec![true; slots.len()];
    let mut offers: Vec<Offer> = Vec::new();
    while changed.contains(&true) && !job.control.is_cancelled() {
        let mut pairs = near_pairs(&slots, if slots.len() <= FEW { 1.0 } else { 2.0 * job.gauge.limit });
        pairs.retain(|&[a, b]| changed[a] || changed[b]);
        offers.retain(|offer| offer.pair.iter().all(|&index| !changed[index] && slots[index].is_some()));
        offers.par_extend(pairs.par_iter().filter_map(|&pair| offer(job, &slots, pair)));
        offers.sort_by(|a, b| a.added_volume.total_cmp(&b.added_volume));

        // A pair joins when each is the other's best offer, which is what a greedy queue would do.
        changed.fill(false);
        if job.disjoint {
            offers.retain(|offer| stays_apart(job, &slots, offer.pair));
        }
        let mut spoken_for = vec![false; slots.len()];
        for Offer { pair: [keeper, guest], wrap, .. } in &offers {
            let free = !spoken_for[*keeper] && !spoken_for[*guest];
            (spoken_for[*keeper], spoken_for[*guest]) = (true, true);
            if free
                && stays_apart(job, &slots, [*keeper, *guest])
                && let (Some(taken), Some(cluster)) = (slots[*guest].take(), &mut slots[*keeper])
            {
                cluster.absorb(taken.part.pieces, wrap.clone());
                changed[*keeper] = true;
            }
        }
    }
    slots.into_iter().flatten().collect()
}

fn offer(job: &Job, slots: &[Option<Cluster>], [a, b]: [usize; 2]) -> Option<Offer> {
    let volumes = [slots[a].as_ref()?, slots[b].as_ref()?].map(|cluster| cluster.wrap.polytope.volume());
    let pair = if volumes[0] >= volumes[1] { [a, b] } else { [b, a] };
    let (keeper, guest) = (slots[pair[0]].as_ref()?, slots[pair[1]].as_ref()?);
    let wrap = keeper.wrap_with(&job.gauge, &guest.part.cloud, &guest.part.bounds)?;
    if job.caps.are_tight() && !job.can_finish(&joined(keeper, guest), &wrap) {
        return None;
    }
    // In a regular array all neighbours cost alike. Leaning to one direction makes rows of them,
    // where chance would make dominoes that block each other.
    let across = unit(keeper.part.bounds.centre() - guest.part.bounds.centre()).abs();
    let added = wrap.polytope.volume() - volumes[0] - volumes[1];
    Some(Offer { pair, added_volume: added + added.abs() * across.dot(&LEANING), wrap })
}

/// The pairs of clusters whose boxes are within `gap` of each other.
fn near_pairs(slots: &[Option<Cluster>], gap: f64) -> Vec<[usize; 2]> {
    let mut boxes: Vec<_> = slots
        .iter()
        .enumerate()
        .filter_map(|(index, slot)| Some((index, slot.as_ref()?.part.bounds)))
        .collect();
    boxes.sort_by(|a, b| a.1.min.x.total_cmp(&b.1.min.x));
    let mut pairs = Vec::new();
    for (at, (a, bounds)) in boxes.iter().enumerate() {
        let later = boxes[at + 1..].iter().take_while(|(_, other)| other.min.x <= bounds.max.x + gap);
        pairs.extend(later.filter(|(_, other)| bounds.gap(other) <= gap).map(|(b, _)| [*a, *b]));
    }
    pairs
}

/// For each slot, those whose boxes are within `gap` of its own.
pub(super) fn neighbours(slots: &[Option<Cluster>], gap: f64) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); slots.len()];
    for [a, b] in near_pairs(slots, gap) {
        lists[a].push(b);
        lists[b].push(a);
    }
    lists
}

fn joined(keeper: &Cluster, guest: &Cluster) -> Part {
    keeper.part.pieces.iter().chain(&guest.part.pieces).cloned().collect()
}

/// Where hulls must be disjoint, whether a plane would still part the pair from each other cluster.
fn stays_apart(job: &Job, slots: &[Option<Cluster>], [a, b]: [usize; 2]) -> bool {
    let (true, Some(keeper), Some(guest)) = (job.disjoint, &slots[a], &slots[b]) else { return true };
    let others = slots.iter().enumerate().filter(|(slot, _)| ![a, b].contains(slot));
    walls(job, &joined(keeper, guest), others.filter_map(|(_, other)| Some(&other.as_ref()?.part))).is_some()
}
