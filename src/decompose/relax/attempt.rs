//! One try at covering a group of neighbouring clusters with fewer hulls, or with closer ones.

use fastrand::Rng;
use rayon::prelude::*;

use super::cell::Cell;
use super::cells::Cells;
use super::holding::{Holding, Proof, prove, share_out};
use super::points::{Mask, Plane, members};
use super::samples::{Member, Patch, Sieve, held};
use super::share::Side;
use super::targets::Targets;
use crate::decompose::context::Context;
use crate::decompose::finish::can_finish;
use crate::decompose::fit::{Entered, Limit, Misfit};
use crate::decompose::model::{Cluster, Fragment};
use crate::decompose::tuning::relax::*;
use crate::geometry::{EPSILON, Vec3, area_vector, clip_to_all, mean, random_direction, separation, unit};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// The group's first member is to go.
    Fewer,
    Closer,
}

/// The members that go, and the proved clusters that come in their place.
#[derive(Default)]
pub(super) struct Change {
    pub gone: Vec<usize>,
    pub clusters: Vec<Cluster>,
}

pub(super) struct Attempt<'a> {
    context: &'a Context<'a>,
    members: &'a [Member],
    pub group: Vec<usize>,
    pub cells: Cells,
    /// The fewest points that were wrong at once, which is none if the cells have settled.
    pub wrong: usize,
    /// The first planes of the members that had none.
    pub starts: Vec<(usize, Vec<Plane>)>,
    /// The points to avoid that the samples had missed.
    pub witnesses: Vec<Limit>,
    rng: Rng,
}

impl<'a> Attempt<'a> {
    /// Pursues the `aim` as far as the samples can show.
    pub fn new(
        context: &'a Context<'a>,
        members: &'a [Member],
        group: Vec<usize>,
        patches: &[Patch],
        aim: Aim,
        rng: Rng,
    ) -> Self {
        let targets = Targets::new(&group.iter().map(|&at| &members[at]).collect::<Vec<_>>(), patches);
        let cell = |&at: &usize| cell_around(&members[at], &targets).housing(at);
        let cells: Vec<Cell> = group[usize::from(aim != Aim::Closer)..].iter().map(cell).collect();
        let start = |cell: &Cell| {
            cell.resident.filter(|&at| members[at].planes.is_empty()).map(|at| (at, cell.planes.clone()))
        };
        let (starts, cells) = (cells.iter().filter_map(start).collect(), Cells::new(targets, cells));
        let mut attempt =
            Self { context, members, group, cells, wrong: 0, starts, witnesses: Vec::new(), rng };
        let settled = match aim {
            Aim::Fewer => attempt.settle_or_relocate(),
            Aim::Closer => {
                attempt.cells.squeeze(&mut attempt.rng);
                attempt.settle(context.plan.patience)
            }
        };
        Self { wrong: settled.err().unwrap_or(0), ..attempt }
    }

    /// Settles the cells. If they only come close, an idle one is moved to where it is needed.
    fn settle_or_relocate(&mut self) -> Result<(), usize> {
        let (patience, mut relocations) = (self.context.plan.patience, self.context.plan.relocations);
        while let Err(wrong) = self.settle(patience) {
            if relocations == 0 || wrong > self.context.plan.near_miss {
                return Err(wrong);
            }
            self.cells.relocate(&mut self.rng);
            relocations -= 1;
        }
        Ok(())
    }

    /// The members whose cells have moved or gone.
    pub fn moved(&self) -> impl Iterator<Item = usize> {
        self.group
            .iter()
            .copied()
            .filter(|&at| self.cells.home(at).is_none_or(|cell| self.cells.cells[cell].moves > 0))
    }

    /// Relaxes the cells until they hold the dense samples as well, and nothing to avoid.
    fn settle(&mut self, patience: usize) -> Result<(), usize> {
        let mut loose = Mask::new();
        loop {
            self.cells.settle(patience, &mut self.rng)?;
            let (mut sieve, mut is_done) =
                (Sieve::new(LATECOMERS * f64::from(self.cells.targets.scale)), true);
            for at in self.moved().collect::<Vec<_>>() {
                let (dense, home, cells) = (&self.members[at].dense, self.cells.home(at), &self.cells.cells);
                dense.all(&mut loose);
                home.into_iter()
                    .chain(0..cells.len())
                    .for_each(|cell| dense.remove_within(&cells[cell].planes, &mut loose));
                for point in members(&loose)
                    .map(|index| dense.get(index))
                    .filter(|point| sieve.admits(&point.at.cast()))
                {
                    self.cells.targets.hold.push(point);
                    is_done = false;
                }
            }
            if is_done {
                return Ok(());
            }
            self.cells.refresh();
        }
    }

    /// The change that the settled cells make. Each proof that fails shows points that the samples had missed,
    /// and the cells are settled again with those.
    pub fn proved(&mut self) -> Option<Change> {
        let tolerance = &self.context.tolerance;
        let fragments = |at: usize| self.members[at].cluster.part.fragments.clone();
        let housed = |at| Holding { fragments: fragments(at), proof: Proof::Unchanged, moves: 0 };
        let mut holdings: Vec<_> =
            self.cells.cells.iter().map(|cell| cell.resident.map_or_else(Holding::default, housed)).collect();
        let homeless = self.group.iter().copied().filter(|&at| self.cells.home(at).is_none());
        let (mut homeless, mut misfits) = (homeless.flat_map(fragments).collect(), Vec::new());
        for _ in 0..PROOFS {
            let cells = &self.cells.cells;
            let sides: Vec<_> = cells.iter().map(|cell| cell.sides(&self.cells.targets)).collect();
            let is_stale = |&cell: &usize| {
                std::mem::replace(&mut holdings[cell].moves, cells[cell].moves) != cells[cell].moves
                    || misfits.iter().any(|(failed, _)| *failed == cell)
            };
            let stale = (0..cells.len()).filter(is_stale).collect();
            let strays = share_out(tolerance, &mut holdings, &sides, stale, std::mem::take(&mut homeless));
            misfits = prove(tolerance, &mut holdings);
            if misfits.is_empty() {
                return Some(self.change(holdings)).filter(|change| self.is_better(change));
            }
            misfits.iter().for_each(|(cell, misfit)| self.avoid(misfit, &sides[*cell]));
            let sieve = &mut Sieve::new(LATECOMERS * f64::from(self.cells.targets.scale));
            strays.iter().for_each(|stray| self.hold(stray, sieve));
            let steps = self.cells.steps;
            self.cells.refresh();
            self.settle(self.context.plan.patience).ok().filter(|()| self.cells.steps > steps)?;
        }
        None
    }

    /// The change that proved `holdings` make.
    fn change(&self, holdings: Vec<Holding>) -> Change {
        let stays = |at: usize| {
            self.cells.home(at).is_some_and(|cell| matches!(holdings[cell].proof, Proof::Unchanged))
        };
        let gone = self.group.iter().copied().filter(|&at| !stays(at)).collect();
        let clusters =
            holdings.into_par_iter().filter_map(|holding| holding.into_cluster(&self.context.tolerance));
        Change { gone, clusters: clusters.collect() }
    }

    fn is_better(&self, Change { gone, clusters }: &Change) -> bool {
        Cluster::merit(clusters) < Cluster::merit(gone.iter().map(|&at| &self.members[at].cluster))
            && clusters.par_iter().all(|cluster| can_finish(self.context, &cluster.part, &cluster.rough))
    }

    /// Adds points to avoid around the place where the hull in a cell with these `sides` does not fit.
    fn avoid(&mut self, misfit: &Misfit, sides: &[Side]) {
        let (tolerance, point) = (&self.context.tolerance, misfit.excess.point);
        let planes: Vec<_> = sides.iter().map(|side| side.plane).collect();
        let within = |ring: Vec<Vec3>| {
            Some(clip_to_all(ring, &planes)).filter(|ring| !ring.is_empty()).map(|ring| mean(&ring))
        };
        let limits = match &misfit.entered {
            Some(Entered::Face(face)) => {
                // The cell may pass well over the face.
                let limit = tolerance.flat_faces[*face].limit_over(&point);
                let crossing = within(vec![limit.point, limit.point + limit.wall.normal * tolerance.general]);
                vec![Limit { point: crossing.unwrap_or(limit.point), ..limit }]
            }
            Some(Entered::Mate(triangle)) => {
                let front = unit(area_vector(&triangle.corners));
                let padding = [0, 1, 2].map(|at| triangle.corners[at] + front * triangle.radii[at]);
                vec![tolerance.limit_before(&within(padding.into()).unwrap_or(point), -front)]
            }
            None => {
                let reach = WITNESS_REACH * tolerance.at(&point);
                let around = (0..WITNESSES).map(|_| point + random_direction(&mut self.rng) * reach);
                let found = around.chain([point]).filter_map(|start| tolerance.limit_near(&start));
                found.map(|limit| limit.closer(WITNESS_DEPTH)).collect()
            }
        };
        self.cells.targets.add(&Patch::new(limits.iter().copied()), 0..limits.len());
        self.witnesses.extend(limits);
    }

    /// Adds points to hold in a fragment.
    fn hold(&mut self, fragment: &Fragment, sieve: &mut Sieve) {
        let samples = fragment
            .surface
            .samples(fragment.running_areas(), STRAY_SAMPLES, &mut self.rng)
            .map(|sample| sample.point);
        let middle = mean(&fragment.points().collect::<Vec<_>>());
        for point in samples.chain(self.context.tolerance.solid.contains(&middle).then_some(middle)) {
            if sieve.admits(&point) {
                self.cells.targets.hold.push(held(&self.context.tolerance, &point));
            }
        }
    }
}

/// A cell that holds the member's cluster.
fn cell_around(Member { cluster, planes, .. }: &Member, targets: &Targets) -> Cell {
    let (centre, support) =
        (mean(&cluster.rough.polytope.points), |way: &Vec3| cluster.part.cloud.support(way).1);
    Cell::around(targets, planes, &centre.cast(), |index| {
        let (point, wall) = (targets.avoid.get(index), targets.walls[index]);
        let along_wall =
            Plane::through(&support(&wall.normal.cast()).cast(), wall.normal).raised(EPSILON as f32);
        let tangent = match along_wall.height(&point.at) {
            gap if gap > 0.0 && targets.is_cramped(index) => {
                return if along_wall.offset < wall.offset { wall } else { along_wall };
            }
            gap if gap > PLAIN_GAP * point.margin => along_wall,
            _ => separation(support, &centre, &[point.at.cast(); 3].into(), 0.0)
                .map_or(along_wall, |found| Plane::from(&found.plane.raised(EPSILON))),
        };
        tangent.raised(LEEWAY * tangent.height(&point.at).clamp(0.0, targets.scale))
    })
}
