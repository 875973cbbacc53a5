//! Bottom up: joins clusters whose common hull still fits, those that add least volume first.

use rayon::prelude::*;

use super::cluster::Cluster;
use super::plan::Job;
use super::wrap::Wrap;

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
        let mut pairs = near_pairs(&slots, crate::kn!("MERGEGAP", 2.0) * job.gauge.limit);
        pairs.retain(|&[a, b]| changed[a] || changed[b]);
        offers.retain(|offer| offer.pair.iter().all(|&index| !changed[index] && slots[index].is_some()));
        offers.par_extend(pairs.par_iter().filter_map(|&pair| offer(job, &slots, pair)));
        offers.sort_by(|a, b| a.added_volume.total_cmp(&b.added_volume));

        // A pair joins when each is the other's best offer, which is what a greedy queue would do.
        changed.fill(false);
        let mut spoken_for = vec![false; slots.len()];
        for Offer { pair: [keeper, guest], wrap, .. } in &offers {
            let free = !spoken_for[*keeper] && !spoken_for[*guest];
            (spoken_for[*keeper], spoken_for[*guest]) = (true, true);
            if free && let (Some(taken), Some(cluster)) = (slots[*guest].take(), &mut slots[*keeper]) {
                cluster.absorb(&taken.pieces, wrap.clone());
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
    let wrap = keeper.wrap_with(&job.gauge, &guest.cloud, &guest.bounds)?;
    Some(Offer { pair, added_volume: wrap.polytope.volume() - volumes[0] - volumes[1], wrap })
}

/// The pairs of clusters whose boxes are within `gap` of each other.
pub(super) fn near_pairs(slots: &[Option<Cluster>], gap: f64) -> Vec<[usize; 2]> {
    let mut boxes: Vec<_> =
        slots.iter().enumerate().filter_map(|(index, slot)| Some((index, slot.as_ref()?.bounds))).collect();
    boxes.sort_by(|a, b| a.1.min.x.total_cmp(&b.1.min.x));
    let mut pairs = Vec::new();
    for (at, (a, bounds)) in boxes.iter().enumerate() {
        let later = boxes[at + 1..].iter().take_while(|(_, other)| other.min.x <= bounds.max.x + gap);
        pairs.extend(later.filter(|(_, other)| bounds.gap(other) <= gap).map(|(b, _)| [*a, *b]));
    }
    pairs
}
