//! Cells that move together until every point is in the right place.

use fastrand::Rng;

use super::cell::{Cell, Demand};
use super::points::{Mask, Plane, combine};
use super::targets::Targets;
use crate::decompose::tuning::relax::*;
use crate::geometry::argmax;

#[derive(Default)]
pub(super) struct Cells {
    pub targets: Targets,
    pub cells: Vec<Cell>,
    /// The planes that have been moved, which is the measure of work.
    pub steps: usize,
    /// The points that no cell holds, and those that several do.
    loose: Mask,
    shared: Mask,
    /// Each loose point, and the cell that it has chosen.
    choices: Vec<(usize, usize)>,
    demand: Demand,
    /// The points to hold and to avoid that the cells have been tested against.
    known: [usize; 2],
}

impl Cells {
    pub fn new(targets: Targets, cells: Vec<Cell>) -> Self {
        Self { known: [targets.hold.len(), targets.avoid.len()], targets, cells, ..Self::default() }
    }

    /// Tests every cell against the points that have been added.
    pub fn refresh(&mut self) {
        let first = std::mem::replace(&mut self.known, [self.targets.hold.len(), self.targets.avoid.len()]);
        self.cells.iter_mut().for_each(|cell| cell.admit(&self.targets, first));
    }

    /// Lets each loose point choose a cell, and returns the number of points that are in the wrong place.
    fn tally(&mut self) -> usize {
        self.targets.hold.all(&mut self.loose);
        self.shared.clear();
        self.shared.resize(self.loose.len(), 0);
        for cell in &self.cells {
            for ((loose, shared), held) in self.loose.iter_mut().zip(&mut self.shared).zip(&cell.held) {
                (*shared, *loose) = (*shared | (held & !*loose), *loose & !held);
            }
        }
        let weighted: Vec<_> = self.cells.iter().map(|cell| (&cell.planes[..], &cell.pulls[..])).collect();
        self.choices.clear();
        self.targets.hold.cheapest(&weighted, &self.loose, &mut self.choices);
        self.choices.len() + self.cells.iter().map(|cell| cell.intruders).sum::<usize>()
    }

    /// Every cell that has a wrong point gives way once.
    fn round(&mut self, rng: &mut Rng) {
        let demand = &mut self.demand;
        for (index, cell) in self.cells.iter_mut().enumerate() {
            demand.pullers.clear();
            demand
                .pullers
                .extend(self.choices.iter().filter(|(_, chosen)| *chosen == index).map(|(point, _)| point));
            if cell.intruders + demand.pullers.len() > 0 {
                demand.own.clone_from(&cell.held);
                combine(&mut demand.own, &self.shared, |held, shared| held & !shared);
                self.steps += cell.yield_to(&self.targets, demand, rng);
            }
        }
    }

    /// Relaxes until no point is wrong, or until it has waited out its `patience` for a round with fewer.
    /// The error is the fewest wrong points that a round had.
    pub fn settle(&mut self, patience: usize, rng: &mut Rng) -> Result<(), usize> {
        let (mut fewest, mut idle, mut rounds) = (usize::MAX, 0.0, 2.0);
        loop {
            rounds += 1.0;
            let wrong = self.tally();
            (fewest, idle) = if wrong < fewest { (wrong, 0.0) } else { (fewest, idle + 1.0) };
            if wrong == 0 {
                return Ok(());
            }
            let waited =
                (idle * (1.0 + fewest as f32 / FAR_FROM_SETTLED)).max(fewest as f32 * rounds / HOPELESS);
            if waited > patience as f32 || self.steps > STEPS_PER_PATIENCE * patience {
                return Err(fewest);
            }
            // Wide margins settle sooner, and narrow ones find the last of the room.
            (self.demand.share, self.demand.growth) =
                ((1.0 / (1.0 + idle * NARROWING)).max(NARROWEST), GROWTH);
            self.round(rng);
        }
    }

    /// Presses the cells towards the solid for a while. They are then closer, but may not be settled.
    pub fn squeeze(&mut self, rng: &mut Rng) {
        let closer = self.targets.closer(SQUEEZE);
        let avoid = std::mem::replace(&mut self.targets.avoid, closer);
        self.known[1] = 0;
        self.refresh();
        (self.demand.share, self.demand.growth) = (SQUEEZE_MARGINS, 1.0);
        for _ in 0..SQUEEZE_ROUNDS {
            self.tally();
            self.round(rng);
        }
        (self.targets.avoid, self.known[1]) = (avoid, 0);
        self.refresh();
    }

    /// The cell that was made around a member, if it is still there.
    pub fn home(&self, member: usize) -> Option<usize> {
        self.cells.iter().position(|cell| cell.resident == Some(member))
    }

    /// The cell that holds least alone, once each count is multiplied by what `chance` gives.
    fn idlest(&self, mut chance: impl FnMut() -> f64) -> usize {
        let alone = |cell: usize| {
            self.cells[cell].held.iter().zip(&self.shared).map(|(held, shared)| (held & !shared).count_ones())
        };
        argmax(0..self.cells.len(), |&cell| -f64::from(alone(cell).sum::<u32>()) * chance()).unwrap_or(0)
    }

    /// Moves a cell that holds little alone to the loose point that pulls hardest.
    pub fn relocate(&mut self, rng: &mut Rng) {
        let idlest = self.idlest(|| 1.0 + 3.0 * rng.f64());
        let hardest = argmax(&self.choices, |(point, cell)| self.cells[*cell].pulls[*point].into());
        let Some(&(point, _)) = hardest else { return };
        let (targets, centre) = (&self.targets, self.targets.hold.get(point).at);
        self.cells[idlest] = Cell::around(targets, &[], &centre, |index| {
            let point = targets.avoid.get(index);
            let normal = (point.at - centre).try_normalize(0.0).unwrap_or(targets.walls[index].normal);
            Plane::through(&point.at, normal).raised(-point.margin)
        });
    }
}
