//! Each piece's hulls, kept out of each other.
//!
//! The cuts keep most pieces apart. Those that no cut parts, such as the islands of one cell, make a
//! group, and are finished together. Any that cannot be parted become one piece.

use std::collections::{BTreeMap, VecDeque};

use super::cutting::Offcut;
use super::joining::Draft;
use crate::decompose::{Descent, Fitting, Owned, Parting, PieceParams};
use crate::geometry::{DisjointSets, HalfSpace, near_pairs};
use crate::pace::Pace;
use crate::{Control, Hull, Result};

/// A draft with its hulls, and whether they overlap another's.
pub(super) type Fitted = (Draft, Vec<Hull>, bool);

/// The piece that is being cut, if its hulls fit within the tolerance.
pub(super) struct Parent {
    pub hulls: Vec<Hull>,
    /// The number of its walls.
    pub walls: usize,
}

pub(super) struct Group {
    drafts: Vec<Draft>,
    /// Offcuts whose hulls are being sought.
    waiting: VecDeque<Search>,
    /// For each draft, the hulls of each offcut.
    hulls: Vec<Vec<Vec<Hull>>>,
    parting: Option<Parting>,
}

struct Search {
    draft: usize,
    offcut: usize,
    walls: Option<Vec<HalfSpace>>,
    fitting: Fitting,
}

impl Group {
    /// The drafts in groups, between which no hulls can overlap.
    pub fn all_of(drafts: Vec<Draft>, settings: Option<&PieceParams>) -> VecDeque<Self> {
        let Some(PieceParams { params, .. }) = settings else {
            return drafts.into_iter().map(|draft| Self::new(vec![draft])).collect();
        };
        // A limit on the number of hulls wins over the tolerance.
        let reach = if params.max_hulls.is_some() { f64::MAX.sqrt() } else { params.tolerance.resolve(1.0) };
        let offcuts =
            (0..).zip(&drafts).flat_map(|(index, draft)| draft.offcuts.iter().map(move |own| (index, own)));
        let mut offcuts: Vec<(u32, &Offcut)> = offcuts.collect();
        offcuts.sort_by_key(|(_, offcut)| offcut.cell);
        let mut sets = DisjointSets::new(drafts.len());
        for cell in offcuts.chunk_by(|a, b| a.1.cell == b.1.cell).filter(|cell| cell.len() > 1) {
            let boxes = cell.iter().map(|(_, own)| own.lump.body.bounds().grown(reach)).enumerate().collect();
            for [(one, ours), (other, theirs)] in
                near_pairs(boxes, 0.0).into_iter().map(|pair| pair.map(|at| cell[at]))
            {
                if !have_a_wall_between(ours, theirs) {
                    sets.join(one, other);
                }
            }
        }
        let (labels, count) = sets.into_labels();
        let mut groups: Vec<Vec<Draft>> = (0..count).map(|_| Vec::new()).collect();
        drafts.into_iter().zip(labels).for_each(|(draft, label)| groups[label as usize].push(draft));
        groups.into_iter().map(Self::new).collect()
    }

    fn new(drafts: Vec<Draft>) -> Self {
        let searches = |(draft, own): (usize, &Draft)| {
            (0..own.offcuts.len()).map(move |offcut| Search {
                draft,
                offcut,
                walls: None,
                fitting: Fitting::default(),
            })
        };
        Self {
            waiting: drafts.iter().enumerate().flat_map(searches).collect(),
            hulls: drafts.iter().map(|draft| vec![Vec::new(); draft.offcuts.len()]).collect(),
            parting: None,
            drafts,
        }
    }

    /// Works on, and returns the drafts with their hulls once those are found. Without `settings` they
    /// get none.
    pub fn step(
        &mut self,
        settings: Option<&PieceParams>,
        parent: Option<&Parent>,
        pace: Pace,
        control: &Control,
    ) -> Result<Option<Vec<Fitted>>> {
        control.check()?;
        let Some(settings) = settings else { return Ok(Some(self.fitted())) };
        if let Some(parting) = &mut self.parting {
            return Ok(parting.step(pace).then(|| self.parted()));
        }
        self.search(settings, parent, pace, control)?;
        if !self.waiting.is_empty() {
            return Ok(None);
        }
        let params = &settings.params;
        let are_grown =
            [params.margin, params.thickness].iter().flatten().any(|length| length.resolve(1.0) > 0.0);
        if self.drafts.len() == 1 || are_grown {
            return Ok(Some(self.fitted()));
        }
        let mut bodies = Vec::new();
        for (owner, (draft, hulls)) in self.drafts.iter().zip(&mut self.hulls).enumerate() {
            for (offcut, hulls) in draft.offcuts.iter().zip(hulls) {
                bodies.push(Owned { owner, body: &offcut.lump.body, hulls: std::mem::take(hulls) });
            }
        }
        // Parting adds hulls, so a limit on their number rules it out.
        let limits = params.max_hulls.is_none().then(|| params.hull_limits());
        self.parting = Some(Parting::new(bodies, self.drafts[0].lump().origin.diagonal, limits));
        Ok(None)
    }

    fn search(
        &mut self,
        settings: &PieceParams,
        parent: Option<&Parent>,
        pace: Pace,
        control: &Control,
    ) -> Result<()> {
        let advance = |mut search: Search| {
            let lump = &self.drafts[search.draft].offcuts[search.offcut].lump;
            let walls = search.walls.get_or_insert_with(|| lump.bounding_walls());
            let others = self.drafts.iter().flat_map(|draft| &draft.offcuts).map(|own| &own.lump);
            let descent = parent.map(|Parent { hulls, walls }| Descent {
                hulls,
                cuts: lump.origin.walls().skip(*walls).collect(),
                rivals: others
                    .filter(|other| !std::ptr::eq(*other, lump))
                    .map(|other| other.body.bounds())
                    .collect(),
            });
            loop {
                let hulls = search.fitting.step(&lump.body, walls, descent.as_ref(), settings, control)?;
                if hulls.is_some() || pace == Pace::OneTask {
                    return Ok((search, hulls));
                }
            }
        };
        for outcome in pace.run::<_, Result<_>>(&mut self.waiting, advance) {
            match outcome? {
                (search, Some(hulls)) => self.hulls[search.draft][search.offcut] = hulls,
                (search, None) => self.waiting.push_front(search),
            }
        }
        Ok(())
    }

    fn parted(&mut self) -> Vec<Fitted> {
        let mut bodies = self.parting.take().into_iter().flat_map(Parting::finish);
        let mut owners = BTreeMap::<usize, (Vec<Draft>, Vec<Hull>, bool)>::new();
        for draft in self.drafts.drain(..) {
            let own: Vec<_> = bodies.by_ref().take(draft.offcuts.len()).collect();
            let (drafts, hulls, overlaps) = owners.entry(own[0].owner).or_default();
            drafts.push(draft);
            *overlaps |= own.iter().any(|body| body.overlaps);
            hulls.extend(own.into_iter().flat_map(|body| body.hulls));
        }
        owners
            .into_values()
            .map(|(drafts, hulls, overlaps)| (Draft::joined(drafts), hulls, overlaps))
            .collect()
    }

    fn fitted(&mut self) -> Vec<Fitted> {
        self.drafts
            .drain(..)
            .zip(self.hulls.drain(..))
            .map(|(draft, hulls)| (draft, hulls.concat(), false))
            .collect()
    }
}

/// Whether two offcuts went to the two sides of one cut.
fn have_a_wall_between(one: &Offcut, other: &Offcut) -> bool {
    one.lump.origin.walls().zip(other.lump.origin.walls()).any(|(ours, theirs)| ours == theirs.flipped())
}
