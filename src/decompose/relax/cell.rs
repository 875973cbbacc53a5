//! A convex cell of a few planes, with the points that it holds and those that press on it.

use fastrand::Rng;

use super::points::{Mask, Plane, Press, Vector, combine, intersect, members};
use super::share::Side;
use super::spring::Springs;
use super::targets::Targets;
use crate::decompose::tuning::relax::*;
use crate::geometry::{HalfSpace, argmax, random_direction, random_index};

#[derive(Clone, Default)]
pub(super) struct Cell {
    /// The member that it was made around.
    pub resident: Option<usize>,
    pub planes: Vec<Plane>,
    /// For each plane, the points to hold that are below it, and those to avoid that it does not clear.
    below: Vec<[Mask; 2]>,
    pub held: Mask,
    /// The points to avoid that no plane clears.
    pressing: Vec<Press>,
    /// How many of those are inside.
    pub intruders: usize,
    /// How hard each point to hold pulls on this cell, and each point to avoid pushes.
    pub pulls: Vec<f32>,
    pushes: Vec<f32>,
    pub moves: usize,
}

/// What one cell is asked to do in a round.
#[derive(Default)]
pub(super) struct Demand {
    /// The points that it alone holds.
    pub own: Mask,
    /// The points that no cell holds, and that have chosen it.
    pub pullers: Vec<usize>,
    /// The share of their margins that the points insist on.
    pub share: f32,
    /// What the weight of an intruder is multiplied by.
    pub growth: f32,
    // These are kept only to spare the allocator.
    mask: Mask,
    near: Vec<usize>,
    springs: Springs,
}

impl Cell {
    /// A cell around `centre` with the `known` planes. Each point to avoid that is not yet outside, about the
    /// nearest first, gets the plane that `against` gives.
    pub fn around(
        targets: &Targets,
        known: &[Plane],
        centre: &Vector,
        against: impl Fn(usize) -> Plane,
    ) -> Self {
        let (mut cell, mut below) = (Self { planes: known.to_vec(), ..Self::default() }, Mask::new());
        let mut open = Mask::new();
        targets.avoid.all(&mut open);
        if !known.is_empty() {
            cell.refresh(targets);
            if cell.intruders == 0 {
                return cell;
            }
            open.fill(0);
            let intruders = cell.pressing.iter().filter(|press| press.height < 0.0);
            intruders.for_each(|press| open[press.point / 64] |= 1 << (press.point % 64));
        }
        let nearest = |open: &[u64]| {
            let words = open.iter().enumerate().filter(|(_, bits)| **bits != 0);
            let ends = words.flat_map(|(word, bits)| {
                [bits.trailing_zeros(), bits.ilog2()].map(|bit| 64 * word + bit as usize)
            });
            argmax(ends, |&index| -f64::from((targets.avoid.get(index).at - centre).norm_squared()))
        };
        while let Some(index) = nearest(&open).filter(|_| cell.planes.len() < MOST_PLANES) {
            let plane = against(index);
            cell.planes.extend(Some(plane).filter(|plane| !cell.planes.contains(plane)));
            targets.avoid.below(&plane, 0, &mut below);
            combine(&mut open, &below, |open, below| open & below);
            open[index / 64] &= !(1 << (index % 64));
        }
        cell.refresh(targets);
        cell.prune(targets);
        cell
    }

    pub fn housing(self, member: usize) -> Self {
        Self { resident: Some(member), ..self }
    }

    fn refresh(&mut self, targets: &Targets) {
        self.admit(targets, [0; 2]);
    }

    /// Tests the points to hold and to avoid from the `first` on, which are new.
    pub fn admit(&mut self, targets: &Targets, first: [usize; 2]) {
        self.below.resize_with(self.planes.len(), Default::default);
        (0..self.planes.len()).for_each(|side| self.test(targets, side, first));
        self.pulls.resize(targets.hold.capacity(), 1.0);
        self.pushes.resize(targets.avoid.capacity(), 1.0);
        self.survey(targets, &mut Mask::new());
    }

    fn set(&mut self, targets: &Targets, side: usize, plane: Plane) {
        self.planes[side] = plane;
        self.test(targets, side, [0; 2]);
    }

    fn test(&mut self, targets: &Targets, side: usize, first: [usize; 2]) {
        let (plane, [hold, avoid]) = (self.planes[side], &mut self.below[side]);
        targets.hold.below(&plane, first[0], hold);
        targets.avoid.below(&plane.raised(targets.band()), first[1], avoid);
    }

    fn survey(&mut self, targets: &Targets, near: &mut Mask) {
        targets.hold.all(&mut self.held);
        targets.avoid.all(near);
        intersect(&mut self.held, self.below.iter().map(|[hold, _]| hold));
        intersect(near, self.below.iter().map(|[_, avoid]| avoid));
        self.pressing.clear();
        targets.avoid.highest(&self.planes, near, &mut self.pressing);
        self.intruders = self.pressing.iter().filter(|press| press.height < 0.0).count();
    }

    /// Drops the planes that keep nothing out that the others do not.
    fn prune(&mut self, targets: &Targets) {
        let (count, mut alone) = (self.planes.len(), Mask::new());
        let pressed = self.pressing.iter().fold(0u64, |pressed, press| pressed | 1 << press.side);
        for side in (0..count).rev().filter(|&side| pressed >> side & 1 == 0) {
            targets.avoid.all(&mut alone);
            for (other, [_, below]) in self.below.iter().enumerate() {
                combine(&mut alone, below, |own, below| own & if other == side { !below } else { below });
            }
            if alone.iter().all(|&word| word == 0) {
                self.planes.remove(side);
                self.below.remove(side);
            }
        }
        if self.planes.len() < count {
            self.survey(targets, &mut alone);
        }
    }

    /// The planes, each raised by some of the room that the points to avoid leave it. Fewer fragments then
    /// stand out of the cell.
    pub fn sides(&self, targets: &Targets) -> Vec<Side> {
        let mut rooms = vec![targets.band(); self.planes.len()];
        for &Press { point, side, height } in &self.pressing {
            rooms[side] =
                if self.planes[side] == targets.walls[point] { 0.0 } else { rooms[side].min(height) };
        }
        let side = |(plane, room): (&Plane, f32)| Side {
            plane: HalfSpace::from(&plane.raised(SPARE_ROOM * room)),
            room: (room + CRAMPED * targets.room).into(),
        };
        self.planes.iter().zip(rooms).map(side).collect()
    }

    /// Moves the planes that shut out a puller or let an intruder in, and returns how many they are.
    pub fn yield_to(&mut self, targets: &Targets, demand: &mut Demand, rng: &mut Rng) -> usize {
        if self.intruders > 0
            && self.planes.len() < MOST_PLANES
            && (self.planes.is_empty() || rng.f32() < BIRTH_RATE)
        {
            self.add_plane(targets, demand, rng);
        }
        let mut blamed = 0u64;
        for &point in &demand.pullers {
            self.pulls[point] *= GROWTH;
            for (side, [below, _]) in self.below.iter().enumerate() {
                blamed |= (!below[point / 64] >> (point % 64) & 1) << side;
            }
        }
        for press in self.pressing.iter().filter(|press| press.height < 0.0) {
            self.pushes[press.point] *= demand.growth;
            blamed |= 1 << press.side;
        }
        for side in members(&[blamed]) {
            self.set(targets, side, self.moved(targets, side, demand));
        }
        self.survey(targets, &mut demand.mask);
        self.moves += 1;
        if self.moves.is_multiple_of(MOVES_PER_DECAY) {
            for weights in [&mut self.pulls, &mut self.pushes] {
                weights.iter_mut().for_each(|weight| *weight = (0.5 + 0.5 * *weight).min(HEAVIEST));
            }
            self.prune(targets);
        }
        blamed.count_ones() as usize
    }

    /// Where the points that depend on one plane want it.
    fn moved(&self, targets: &Targets, side: usize, demand: &mut Demand) -> Plane {
        let pressing = self.pressing.iter().filter(|press| press.side == side).map(|press| press.point);
        let moved = self.relaxed(targets, self.planes[side], pressing.clone(), demand);
        let cramped = argmax(pressing.clone().filter(|&point| targets.is_cramped(point)), |&point| {
            self.pushes[point].into()
        });
        let Some(wall) = cramped
            .map(|point| targets.walls[point])
            .filter(|wall| wall.normal.dot(&moved.normal) > NEAR_WALL)
        else {
            return moved;
        };
        let energy = demand.springs.energy(&moved, demand.share, targets.scale);
        self.attach(targets, &wall, pressing, demand);
        if demand.springs.energy(&wall, 0.0, targets.scale) * WALL_GAIN < energy { wall } else { moved }
    }

    /// `plane` after a few steps towards holding what the cell must, and keeping these points out.
    fn relaxed(
        &self,
        targets: &Targets,
        plane: Plane,
        avoided: impl Iterator<Item = usize>,
        demand: &mut Demand,
    ) -> Plane {
        self.attach(targets, &plane, avoided, demand);
        (0..INNER_STEPS).fold(plane, |plane, _| demand.springs.stepped(&plane, demand.share, targets.scale))
    }

    /// Gives a spring to each of these points, and to each that the cell must hold and `plane` comes near.
    fn attach(
        &self,
        targets: &Targets,
        plane: &Plane,
        avoided: impl Iterator<Item = usize>,
        demand: &mut Demand,
    ) {
        let Demand { own, pullers, near, springs, .. } = demand;
        near.clone_from(pullers);
        targets.hold.above(&plane.raised(-targets.band()), own, near);
        springs.clear();
        near.iter().for_each(|&point| springs.hold(targets.hold.get(point), self.pulls[point]));
        avoided.for_each(|point| springs.avoid(targets.avoid.get(point), self.pushes[point], targets.room));
    }

    /// Gives one intruder a plane of its own, the best of a few.
    fn add_plane(&mut self, targets: &Targets, demand: &mut Demand, rng: &mut Rng) {
        let mut intruders = self.pressing.iter().filter(|press| press.height < 0.0);
        let Some(&Press { point, side, .. }) = intruders.nth(random_index(rng, self.intruders)) else {
            return;
        };
        let (intruder, wall) = (targets.avoid.get(point), targets.walls[point]);
        let nearest = self.planes.get(side).unwrap_or(&wall).normal;
        let mut turned = |by: f32| (nearest + random_direction(rng).cast() * by).normalize();
        // It counts several times, as it stands for the others that the plane will meet.
        let avoided = || std::iter::repeat_n(point, NEWCOMER_WEIGHT);
        let tried = [wall.normal, turned(TURNS[0]), turned(TURNS[1])].map(|normal| {
            let (plane, share) = if normal == wall.normal && targets.is_cramped(point) {
                self.attach(targets, &wall, avoided(), demand);
                (wall, 0.0)
            } else {
                let plane = Plane::through(&intruder.at, normal).raised(-intruder.margin);
                self.attach(targets, &plane, avoided(), demand);
                (demand.springs.stepped(&plane, 1.0, targets.scale), 1.0)
            };
            (plane, demand.springs.energy(&plane, share, targets.scale))
        });
        let (plane, _) = argmax(tried, |(_, energy)| -f64::from(*energy)).unwrap_or(tried[0]);
        self.planes.push(plane);
        self.below.push(Default::default());
        self.set(targets, self.planes.len() - 1, plane);
        self.survey(targets, &mut demand.mask);
    }
}
