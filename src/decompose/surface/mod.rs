//! Level geometry: hulls for a surface that encloses nothing.
//!
//! Triangles are merged bottom up, after Mamou and Ghorbel, "A Simple and Efficient Approach for 3D
//! Mesh Approximate Convex Decomposition" (2009), with Roblox's corrections: samples at a fixed
//! spacing, an error for flat clusters, and no vertex ever dropped. The clusters then go through the
//! stages that solids do, where the distance to the surface has the last word.

mod backing;
mod concavity;
mod patch;

use rayon::prelude::*;

pub(super) use backing::backed;

use self::concavity::{Concavity, Rays};
use self::patch::Patch;
use super::{job::Job, part::Part, piece::Piece};
use crate::geometry::DisjointSets;
use crate::mesh::Surface;

/// Merges are made in passes up to these shares of the limit, so that no costly one comes early.
const PASSES: [f64; 4] = [1.0 / 256.0, 1.0 / 16.0, 0.4, 1.0];
/// What a cluster's size adds to its cost. It keeps clusters round, and of about one size.
const SIZE_COST: f64 = 0.02;
/// Triangles this share of the limit apart are neighbours.
const GAP: f64 = 0.05;

/// Two neighbouring clusters, each named by its lowest triangle.
struct Link {
    pair: [u32; 2],
    concavity: Concavity,
    /// Whether one of the two has grown since that was measured.
    is_stale: bool,
}

impl Link {
    /// A ray only gets longer as its hull grows, so one that is over the `bar` need not be cast again.
    fn needs_measuring(&self, bar: f64) -> bool {
        self.is_stale && !matches!(self.concavity, Concavity::Ray(length) if length > bar)
    }
}

/// The surface in parts whose hulls are likely to fit, or `None` if the job is cancelled.
pub(super) fn grow(job: &Job) -> Option<Vec<Part>> {
    let (solid, limit) = (job.gauge.solid, job.gauge.limit);
    let surface = solid.surface();
    let rays = Rays::new(surface, limit);
    let mut patches: Vec<Patch> = surface.iter().map(Patch::of).collect();
    let mut links: Vec<Link> = solid
        .neighbours(GAP * limit)
        .into_iter()
        .map(|pair| Link { pair, concavity: Concavity::Estimate(0.0), is_stale: true })
        .collect();
    let (mut sets, mut count) = (DisjointSets::new(patches.len()), patches.len());
    let mut changed = vec![false; patches.len()];
    for bar in PASSES.map(|share| share * limit) {
        loop {
            job.control.check().ok()?;
            let owners = rays.owners(&mut sets);
            let both = |pair: [u32; 2]| pair.map(|index| &patches[index as usize]);
            links.par_iter_mut().filter(|link| link.needs_measuring(bar)).for_each(|link| {
                link.concavity =
                    rays.concavity(both(link.pair), |sample| link.pair.contains(&owners[sample]));
                link.is_stale = false;
            });
            let offer = |link: &Link| {
                let ([a, b], concavity) =
                    (both(link.pair), Some(link.concavity.value()).filter(|&concavity| concavity <= bar)?);
                Some((
                    ((concavity + SIZE_COST * a.bounds.union(&b.bounds).diagonal()) as f32).to_bits(),
                    link.pair,
                ))
            };
            let mut offers: Vec<_> = links.par_iter().filter_map(offer).collect();
            offers.par_sort_unstable();
            offers.retain(|&(_, [a, b])| {
                let is_free = !changed[a as usize] && !changed[b as usize];
                if is_free {
                    (changed[a as usize], changed[b as usize]) = (true, true);
                }
                is_free
            });
            let joined: Vec<Patch> =
                offers.par_iter().map(|&(_, pair)| Patch::joined(both(pair), limit)).collect();
            for (&(_, [a, b]), patch) in offers.iter().zip(joined) {
                sets.join(a, b);
                (patches[a as usize], patches[b as usize]) = (patch, Patch::EMPTY);
            }
            let mut moved: Vec<Link> =
                links.extract_if(.., |link| link.pair.iter().any(|&end| changed[end as usize])).collect();
            moved.retain_mut(|link| {
                let [a, b] = link.pair.map(|end| sets.root(end));
                (link.pair, link.is_stale) = ([a.min(b), a.max(b)], true);
                a != b
            });
            moved.par_sort_by_key(|link| u64::from(link.pair[0]) << 32 | u64::from(link.pair[1]));
            moved.dedup_by_key(|link| link.pair);
            links.append(&mut moved);
            offers.iter().flat_map(|(_, pair)| pair).for_each(|&end| changed[end as usize] = false);
            count -= offers.len();
            // A few stragglers are not worth a round of their own.
            if offers.len() <= count / 50 {
                break;
            }
        }
    }
    let (labels, count) = sets.into_labels();
    let mut groups = vec![Vec::new(); count];
    surface.triangles.iter().zip(labels).for_each(|(triangle, label)| groups[label as usize].push(*triangle));
    let part = |triangles| {
        Part::of(Piece::of_surface(
            solid,
            Surface::gather(triangles, surface.positions.len(), |vertex| surface.positions[vertex]),
        ))
    };
    Some(groups.into_par_iter().map(part).collect())
}
