//! Bottom up: joins clusters whose common hull still fits, those that add least volume first.

mod neighbours;

use rayon::prelude::*;

use self::neighbours::near_pairs;
use super::context::Context;
use super::finish::{can_finish, separating_planes};
use super::fit::RoughHull;
use super::model::{Cluster, Part};
use super::tuning::merge::{FEW_CLUSTERS, LEANING};
use crate::geometry::unit;

struct Offer {
    /// The cluster that grows, and the one that it takes in.
    pair: [usize; 2],
    added_volume: f64,
    rough: RoughHull,
    /// Whether the common hull is known to keep the limits.
    keeps_limits: bool,
}

pub(crate) fn merge(context: &Context, clusters: Vec<Cluster>) -> Vec<Cluster> {
    let mut slots: Vec<Option<Cluster>> = clusters.into_iter().map(Some).collect();
    let mut changed = vec![true; slots.len()];
    let mut offers: Vec<Offer> = Vec::new();
    while changed.contains(&true) && !context.control.is_cancelled() {
        let mut pairs = near_pairs(
            &slots,
            if slots.len() <= FEW_CLUSTERS { 1.0 } else { 2.0 * context.tolerance.general },
        );
        pairs.retain(|&[a, b]| changed[a] || changed[b]);
        offers.retain(|offer| offer.pair.iter().all(|&index| !changed[index] && slots[index].is_some()));
        offers.par_extend(pairs.par_iter().filter_map(|&pair| offer(context, &slots, pair)));
        offers.sort_by(|a, b| a.added_volume.total_cmp(&b.added_volume));

        changed.fill(false);
        if context.disjoint {
            offers.retain(|offer| stays_apart(context, &slots, offer.pair));
        }
        for index in chosen(context, &slots, &mut offers) {
            let Offer { pair: [keeper, guest], rough, .. } = &offers[index];
            if stays_apart(context, &slots, [*keeper, *guest])
                && let (Some(taken), Some(cluster)) = (slots[*guest].take(), &mut slots[*keeper])
            {
                cluster.absorb(taken.part.fragments, rough.clone());
                changed[*keeper] = true;
            }
        }
    }
    slots.into_iter().flatten().collect()
}

/// The offers that are the best of both their clusters, which is what a greedy queue would take. Only
/// these are tried against the limits, and those that fail are dropped.
fn chosen(context: &Context, slots: &[Option<Cluster>], offers: &mut Vec<Offer>) -> Vec<usize> {
    loop {
        let mut spoken_for = vec![false; slots.len()];
        let mut is_best = |offer: &Offer| {
            offer.pair.map(|slot| std::mem::replace(&mut spoken_for[slot], true)) == [false; 2]
        };
        let best: Vec<usize> = (0..offers.len()).filter(|&index| is_best(&offers[index])).collect();
        let fails = |&index: &usize| {
            let Offer { pair: [a, b], rough, keeps_limits, .. } = &offers[index];
            let pair = slots[*a].as_ref().zip(slots[*b].as_ref());
            !keeps_limits && !pair.is_some_and(|(a, b)| can_finish(context, &joined(a, b), rough))
        };
        let failed: Vec<usize> = best.par_iter().copied().filter(fails).collect();
        if failed.is_empty() {
            return best;
        }
        best.iter().for_each(|&index| offers[index].keeps_limits = true);
        failed.iter().rev().for_each(|&index| drop(offers.remove(index)));
    }
}

fn offer(context: &Context, slots: &[Option<Cluster>], [a, b]: [usize; 2]) -> Option<Offer> {
    let volumes = [slots[a].as_ref()?, slots[b].as_ref()?].map(|cluster| cluster.rough.polytope.volume());
    let pair = if volumes[0] >= volumes[1] { [a, b] } else { [b, a] };
    let (keeper, guest) = (slots[pair[0]].as_ref()?, slots[pair[1]].as_ref()?);
    let rough = keeper.hull_with(&context.tolerance, &guest.part.cloud, &guest.part.bounds)?;
    // In a regular array all neighbours cost alike. Leaning to one direction makes rows of them,
    // where chance would make dominoes that block each other.
    let across = unit(keeper.part.bounds.centre() - guest.part.bounds.centre()).abs();
    let added = rough.polytope.volume() - volumes[0] - volumes[1];
    Some(Offer { pair, added_volume: added + added.abs() * across.dot(&LEANING), rough, keeps_limits: false })
}

fn joined(keeper: &Cluster, guest: &Cluster) -> Part {
    keeper.part.fragments.iter().chain(&guest.part.fragments).cloned().collect()
}

/// Where hulls must be disjoint, whether a plane would still part the pair from each other cluster.
fn stays_apart(context: &Context, slots: &[Option<Cluster>], [a, b]: [usize; 2]) -> bool {
    let (true, Some(keeper), Some(guest)) = (context.disjoint, &slots[a], &slots[b]) else { return true };
    let others = slots.iter().enumerate().filter(|(slot, _)| ![a, b].contains(slot));
    separating_planes(
        context,
        &joined(keeper, guest),
        others.filter_map(|(_, other)| Some(&other.as_ref()?.part)),
    )
    .is_some()
}
