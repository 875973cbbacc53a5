//! The islands that broken bonds leave, at a cost that follows the small ones.
//!
//! A search starts from each end of each broken bond, and they take turns. Those that meet become
//! one. When only one is still going it has all that is left, and need not be finished.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Asset, ChunkId};
use crate::geometry::DisjointSets;

#[derive(Default)]
struct Search {
    done: Vec<ChunkId>,
    waiting: VecDeque<ChunkId>,
}

pub(super) struct Islands<'a> {
    asset: &'a Asset,
    bond_health: &'a [f32],
    /// Each search is kept at the root of its set.
    searches: Vec<Search>,
    sets: DisjointSets,
    found_by: FxHashMap<ChunkId, u32>,
    going: Vec<u32>,
}

impl<'a> Islands<'a> {
    pub fn new(asset: &'a Asset, bond_health: &'a [f32], mut seeds: Vec<ChunkId>) -> Self {
        seeds.sort_unstable();
        seeds.dedup();
        Self {
            asset,
            bond_health,
            searches: seeds.iter().map(|&seed| Search { done: Vec::new(), waiting: [seed].into() }).collect(),
            sets: DisjointSets::new(seeds.len()),
            going: (0..seeds.len() as u32).collect(),
            found_by: seeds.into_iter().zip(0..).collect(),
        }
    }

    /// Searches until at most `left` islands are not fully known, and returns the newly known ones.
    pub fn until(&mut self, left: usize) -> Vec<Vec<ChunkId>> {
        let mut islands = Vec::new();
        while self.going.len() > left {
            let mut going = std::mem::take(&mut self.going);
            going.iter().for_each(|&search| self.step(search));
            going.retain(|&search| {
                let Search { done, waiting } = &mut self.searches[search as usize];
                if waiting.is_empty() && !done.is_empty() {
                    islands.push(std::mem::take(done));
                }
                !waiting.is_empty()
            });
            self.going = going;
        }
        islands
    }

    fn step(&mut self, search: u32) {
        let Some(chunk) = self.searches[search as usize].waiting.pop_front() else { return };
        self.searches[search as usize].done.push(chunk);
        let holding = self.asset.node(chunk).bonds.iter().filter(|bond| self.bond_health[bond.0] > 0.0);
        for next in holding.filter_map(|bond| self.asset.bonds()[bond.0].beyond(chunk)) {
            let ours = self.sets.root(search);
            let Some(&theirs) = self.found_by.get(&next) else {
                self.found_by.insert(next, ours);
                self.searches[ours as usize].waiting.push_back(next);
                continue;
            };
            let theirs = self.sets.root(theirs);
            if ours != theirs {
                self.sets.join(ours, theirs);
                let mut both =
                    [ours, theirs].map(|search| std::mem::take(&mut self.searches[search as usize]));
                both.sort_by_key(|search| search.done.len() + search.waiting.len());
                let [small, mut large] = both;
                large.done.extend(small.done);
                large.waiting.extend(small.waiting);
                self.searches[ours.min(theirs) as usize] = large;
            }
        }
    }
}
