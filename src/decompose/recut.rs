//! Solves small groups of neighbouring clusters afresh, and keeps each new answer that is better.
//!
//! Early cuts are made with little knowledge of what follows. Here they can be undone, and the
//! luck of many tries adds up where that of whole runs would not.

use fastrand::Rng;
use rayon::prelude::*;

use super::cluster::{Cluster, merit};
use super::job::Job;
use super::merge::{merge, neighbours};
use super::part::Part;
use super::{dissolve::dissolve, split::split};

const GROUP_SIZES: std::ops::RangeInclusive<usize> = 5..=12;
/// Every answer cuts the pieces finer. A group with this many to a cluster is left alone.
const MOST_PIECES: usize = 60;

pub(super) fn recut(job: &Job, clusters: Vec<Cluster>, rng: &mut Rng) -> Vec<Cluster> {
    let groups = groups(job, clusters, rng);
    let improve = |(group, mut rng): (Vec<Cluster>, Rng)| {
        solve(job, &group, &mut rng).filter(|fresh| merit(fresh) < merit(&group)).unwrap_or(group)
    };
    groups.into_par_iter().with_max_len(1).flat_map_iter(improve).collect()
}

fn solve(job: &Job, group: &[Cluster], rng: &mut Rng) -> Option<Vec<Cluster>> {
    if group.len() < 2
        || group.iter().map(|cluster| cluster.part.pieces.len()).sum::<usize>() > MOST_PIECES * group.len()
    {
        return None;
    }
    let whole: Part = group.iter().flat_map(|cluster| cluster.part.pieces.iter().cloned()).collect();
    let varied = job.with_plan(job.plan.varied(rng));
    let merged = merge(job, split(&varied, whole, 4 * group.len(), rng)?);
    Some(dissolve(job, merged, rng))
}

/// The clusters in groups, each grown from a random one by adding the neighbours that keep it compact.
fn groups(job: &Job, clusters: Vec<Cluster>, rng: &mut Rng) -> Vec<(Vec<Cluster>, Rng)> {
    let mut slots: Vec<Option<Cluster>> = clusters.into_iter().map(Some).collect();
    let neighbours = neighbours(&slots, 0.1 * job.gauge.limit);
    let mut seeds: Vec<usize> = (0..slots.len()).collect();
    rng.shuffle(&mut seeds);
    let mut groups = Vec::new();
    for seed in seeds {
        let Some(first) = slots[seed].take() else { continue };
        let size = rng.usize(GROUP_SIZES);
        let (mut bounds, mut group, mut frontier) =
            (first.part.bounds, vec![first], neighbours[seed].clone());
        while group.len() < size {
            let growth = |&slot: &usize| {
                Some((
                    slot,
                    slots[slot].as_ref()?.part.bounds.union(&bounds).diagonal() * (1.0 + 0.3 * rng.f64()),
                ))
            };
            let Some((next, _)) = frontier.iter().filter_map(growth).min_by(|a, b| a.1.total_cmp(&b.1))
            else {
                break;
            };
            group.extend(slots[next].take().inspect(|cluster| bounds = bounds.union(&cluster.part.bounds)));
            frontier.extend(&neighbours[next]);
        }
        groups.push((group, rng.fork()));
    }
    groups
}
