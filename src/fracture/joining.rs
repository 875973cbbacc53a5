//! Which offcuts make one piece: all that a local fracture spared, and dust with its neighbour.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::contacts::{CutFace, contacts};
use super::cutting::Offcut;
use super::lump::Lump;
use super::union::Union;
use crate::MassProperties;
use crate::geometry::{Bounds, DisjointSets, Frame, argmax};
use crate::mesh::Surface;
use crate::slice::Body;
use crate::solid::Enclosure;

/// A piece that has no hulls yet.
pub(super) struct Draft {
    /// What is drawn, if that is not the one offcut itself.
    joined: Option<Lump>,
    /// Each gets hulls of its own, which stay within its cell.
    pub offcuts: Vec<Offcut>,
}

impl Draft {
    pub fn whole(lump: Lump) -> Self {
        Self { joined: None, offcuts: vec![Offcut { lump, cell: 0, is_spared: false }] }
    }

    /// The offcuts tidied, and united if there are several.
    pub fn new(offcuts: Vec<Offcut>) -> Self {
        let offcuts: Vec<Offcut> =
            offcuts.into_iter().map(|own| Offcut { lump: own.lump.tidied(), ..own }).collect();
        Self { joined: (offcuts.len() > 1).then(|| united(&offcuts)), offcuts }
    }

    /// Drafts that share no face, as one.
    pub fn joined(mut drafts: Vec<Self>) -> Self {
        if drafts.len() == 1 {
            return drafts.swap_remove(0);
        }
        let joined = Some(gathered(&drafts.iter().map(Self::lump).collect::<Vec<_>>()));
        Self { joined, offcuts: drafts.into_iter().flat_map(|draft| draft.offcuts).collect() }
    }

    pub fn lump(&self) -> &Lump {
        self.joined.as_ref().unwrap_or(&self.offcuts[0].lump)
    }

    pub fn into_lump(mut self) -> Lump {
        self.joined.unwrap_or_else(|| self.offcuts.swap_remove(0).lump)
    }
}

/// The lumps side by side in one.
fn gathered(lumps: &[&Lump]) -> Lump {
    let Lump { mut body, mut origin, .. } = lumps[0].clone();
    for lump in &lumps[1..] {
        body.solid.append(&lump.body.solid);
        body.sheets.append(&lump.body.sheets);
        origin.walls.extend(&lump.origin.walls);
    }
    origin.walls.sort_by_key(|(normal, offset)| (normal.map(f64::to_bits), offset.to_bits()));
    origin.walls.dedup();
    Lump { body, origin, mass: MassProperties::sum(lumps.iter().map(|lump| lump.mass)) }
}

fn united(offcuts: &[Offcut]) -> Lump {
    let Lump { mut body, origin, mass } = gathered(&offcuts.iter().map(|own| &own.lump).collect::<Vec<_>>());
    if !body.solid.triangles.is_empty() {
        let frame = Frame { scale: origin.diagonal, ..Frame::around(&body.bounds()) };
        let local = Surface::of(&body.solid.bare(|point| frame.local(point)));
        let union = Union::new(body.solid, Enclosure::of_parts(local, Surface::default()), frame);
        body = Body { sheets: body.sheets, ..union.finish() };
    }
    Lump { body, origin, mass }.tidied()
}

/// The offcuts of each piece. Dust has under `least_volume`. Unless they may come `apart`, all spared
/// offcuts make one piece.
pub(super) fn grouped(offcuts: Vec<Offcut>, least_volume: f64, apart: bool) -> Vec<Vec<Offcut>> {
    let may_join = |offcut: &Offcut| offcut.is_spared || offcut.lump.mass.volume < least_volume;
    let mut sets = DisjointSets::new(offcuts.len());
    if offcuts.iter().any(may_join) {
        let faces =
            offcuts.par_iter().enumerate().flat_map_iter(|(index, own)| CutFace::all_of(index, &own.lump));
        let wanted = |pair: [usize; 2]| pair.iter().any(|&index| may_join(&offcuts[index]));
        let mut neighbours = vec![Vec::new(); offcuts.len()];
        for ([one, other], contact) in
            contacts(&faces.collect::<Vec<_>>(), offcuts[0].lump.origin.diagonal, wanted)
        {
            neighbours[one].push((other as u32, contact.area));
            neighbours[other].push((one as u32, contact.area));
            if offcuts[one].is_spared && offcuts[other].is_spared {
                sets.join(one as u32, other as u32);
            }
        }
        if !apart {
            let spared: Vec<u32> =
                (0..).zip(&offcuts).filter(|(_, own)| own.is_spared).map(|(index, _)| index).collect();
            spared.windows(2).for_each(|pair| sets.join(pair[0], pair[1]));
        }
        join_dust(&offcuts, &neighbours, least_volume, &mut sets);
    }
    let (labels, count) = sets.into_labels();
    let mut groups: Vec<Vec<Offcut>> = (0..count).map(|_| Vec::new()).collect();
    offcuts.into_iter().zip(labels).for_each(|(offcut, label)| groups[label as usize].push(offcut));
    groups
}

/// Joins each set that is too light, lightest first, to the one that it shares the most area with. If
/// it touches none, it joins the nearest.
fn join_dust(offcuts: &[Offcut], neighbours: &[Vec<(u32, f64)>], least_volume: f64, sets: &mut DisjointSets) {
    let boxes: Vec<Bounds> = offcuts.iter().map(|offcut| offcut.lump.body.bounds()).collect();
    let (mut members, mut volumes) = (vec![Vec::new(); offcuts.len()], vec![0.0; offcuts.len()]);
    for (index, offcut) in offcuts.iter().enumerate() {
        let root = sets.root(index as u32) as usize;
        members[root].push(index);
        volumes[root] += offcut.lump.mass.volume;
    }
    let is_dust = |root: &usize| !members[*root].is_empty() && volumes[*root] < least_volume;
    let mut dust: BTreeSet<(u64, usize)> =
        (0..offcuts.len()).filter(is_dust).map(|root| (volumes[root].to_bits(), root)).collect();
    while let Some((_, root)) = dust.pop_first() {
        let mut areas = BTreeMap::<usize, f64>::new();
        for &(other, area) in members[root].iter().flat_map(|&member| &neighbours[member]) {
            *areas.entry(sets.root(other) as usize).or_default() += area;
        }
        areas.remove(&root);
        let touching = argmax(areas, |(_, area)| *area).map(|(other, _)| other);
        let nearest = || {
            let others = (0..offcuts.len()).filter(|&other| sets.root(other as u32) as usize != root);
            argmax(others, |&other| -boxes[other].gap(&boxes[root]))
        };
        let Some(host) = touching.or_else(nearest) else { return };
        let host = sets.root(host as u32) as usize;
        dust.remove(&(volumes[host].to_bits(), host));
        sets.join(root as u32, host as u32);
        let (kept, gone) = (root.min(host), root.max(host));
        let moved = std::mem::take(&mut members[gone]);
        members[kept].extend(moved);
        volumes[kept] += volumes[gone];
        if volumes[kept] < least_volume {
            dust.insert((volumes[kept].to_bits(), kept));
        }
    }
}
