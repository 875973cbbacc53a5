//! One actor as rigid chunks that are joined by springs, and the forces on it.

use std::collections::BTreeMap;

use super::multilevel::Multilevel;
use super::solver::Solver;
use super::spatial::{Compliance, Resistance, Screw, Total};
use super::{SETUP, Stress};
use crate::destruct::{Actor, BondId, ChunkId, Destructible, Load};
use crate::geometry::{Bounds, Mat3, Vec3};

/// A force may drift by this share of itself, and by what accelerates its chunk this much, unnoticed.
const DRIFT: (f64, f64) = (0.02, 0.2);

#[derive(Clone, Debug)]
pub(super) struct Spring {
    pub ends: [usize; 2],
    pub stiffness: Resistance,
}

/// All that loads an actor.
#[derive(Clone, Debug, Default)]
pub(super) struct Forces {
    pub gravity: Vec3,
    pub spin: Vec3,
    pub contacts: BTreeMap<ChunkId, Screw>,
}

impl Forces {
    fn contact_force(&self) -> f64 {
        self.contacts.values().map(|load| load.linear.norm()).sum()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Network {
    /// In order. A chunk's node is its place here, and the world's node follows.
    chunks: Vec<ChunkId>,
    inertias: Vec<Resistance>,
    /// How the whole gives way, unless it is anchored.
    mobility: Option<Compliance>,
    diameter: f64,
    /// The bond of each spring.
    pub bonds: Vec<BondId>,
    springs: Vec<Spring>,
    /// About the distance between neighbours.
    spacing: f64,
    /// It is made apart from the springs, so that no one frame pays for both in a large network.
    guess: Option<Multilevel>,
    /// The forces that are being solved for, or were last.
    forces: Option<Forces>,
    /// The hardest contacts that came in the meantime.
    waiting: Option<Forces>,
    solver: Option<Solver>,
    /// Whether bonds have changed since it was made. It then lasts only until its solve has ended.
    pub is_stale: bool,
    /// The last frame's load and length.
    pub last: Option<(Load, f64)>,
}

impl Network {
    pub fn new(instance: &Destructible, actor: &Actor, stress: &mut Stress) -> Self {
        let (asset, mut chunks) = (&instance.asset, instance.supports_of(actor));
        chunks.sort_unstable();
        chunks.iter().enumerate().for_each(|(node, chunk)| stress.nodes[chunk.0] = node);
        let most = chunks.iter().map(|&chunk| asset.node(chunk).bonds.len()).sum();
        let (mut bonds, mut springs) = (Vec::new(), Vec::with_capacity(most));
        let mut inertias = Vec::with_capacity(chunks.len());
        for (node, &chunk) in chunks.iter().enumerate() {
            for id in instance.holding(chunk).filter(|id| asset.bonds()[id.0].chunk == chunk) {
                let far = asset.bonds()[id.0].other.map_or(chunks.len(), |other| stress.nodes[other.0]);
                bonds.push(id);
                springs.push(Spring { ends: [node, far], stiffness: stress.sections[id.0].stiffness });
            }
            let (mass, density) = (asset.chunks()[chunk.0].mass, stress.material.density);
            inertias.push(Resistance {
                centre: Vec3::from(mass.center) - stress.origin,
                linear: mass.volume * density,
                angular: Mat3::from(mass.inertia) * density,
            });
        }
        let mobility = (!actor.is_anchored()).then(|| {
            let mut whole = Total::default();
            inertias.iter().for_each(|inertia| whole += inertia.into());
            whole.inverse()
        });
        Self {
            spacing: chunks.iter().map(|&chunk| asset.size(chunk)).sum::<f64>() / chunks.len() as f64,
            guess: None,
            diameter: Bounds::of(inertias.iter().map(|inertia| &inertia.centre)).diagonal(),
            chunks,
            inertias,
            mobility,
            bonds,
            springs,
            forces: None,
            waiting: None,
            solver: None,
            is_stale: false,
            last: None,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.solver.is_none() && self.waiting.is_none() && !self.is_stale
    }

    /// Whether it is still of use for `actor`. Starting afresh at each hit, a large one would never be solved.
    pub fn serves(&self, actor: &Actor) -> bool {
        let is_solving = self.solver.is_some() || self.forces.is_none();
        !self.is_stale || is_solving && actor.supports > 1 && self.mobility.is_none() == actor.is_anchored()
    }

    pub fn has_solved(&self, load: &Load, seconds: f64) -> bool {
        let is_same =
            |(old, length): &(Load, f64)| old == load && (*length == seconds || load.contacts.is_empty());
        self.is_settled() && self.last.as_ref().is_some_and(is_same)
    }

    /// Takes up `forces` next, unless they are much as before. A solve is never restarted, so that it ends.
    pub fn offer(&mut self, forces: &Forces) {
        let is_hardest =
            self.waiting.as_ref().is_none_or(|old| forces.contact_force() >= old.contact_force());
        if is_hardest && self.forces.as_ref().is_none_or(|old| self.differ(old, forces)) {
            self.waiting = Some(forces.clone());
        }
    }

    fn differ(&self, old: &Forces, new: &Forces) -> bool {
        let differ =
            |old: Vec3, new: Vec3, mass: f64| (new - old).norm() > DRIFT.0 * old.norm() + DRIFT.1 * mass;
        let whirl = |forces: &Forces| forces.spin * (forces.spin.norm() * self.diameter);
        let at =
            |forces: &Forces, chunk| forces.contacts.get(chunk).map_or(Vec3::zeros(), |load| load.linear);
        let mass = |chunk| self.chunks.binary_search(chunk).map_or(0.0, |node| self.inertias[node].linear);
        let mut touched = old.contacts.keys().chain(new.contacts.keys());
        (self.mobility.is_none() && differ(old.gravity, new.gravity, 0.0))
            || differ(whirl(old), whirl(new), 1.0)
            || touched.any(|chunk| differ(at(old, chunk), at(new, chunk), mass(chunk)))
    }

    /// The load on each node. A loose actor accelerates, and that balances them.
    fn loads(&self, forces: &Forces) -> Vec<Screw> {
        let Forces { gravity, spin, contacts } = forces;
        let gravity = if self.mobility.is_some() { Vec3::zeros() } else { *gravity };
        let own = |&Resistance { centre, linear, angular }: &Resistance| {
            let arm = centre - self.inertias[0].centre;
            let mut load = Screw::force_at(&centre, (gravity - spin.cross(&spin.cross(&arm))) * linear);
            load.angular -= spin.cross(&(angular * spin));
            load
        };
        let mut loads: Vec<Screw> = self.inertias.iter().map(own).chain([Screw::default()]).collect();
        for (chunk, load) in contacts {
            self.chunks.binary_search(chunk).into_iter().for_each(|node| loads[node] += *load);
        }
        if let Some(mobility) = &self.mobility {
            let mut total = Screw::default();
            loads.iter().for_each(|load| total += *load);
            let acceleration = mobility.motion(&total);
            loads.iter_mut().zip(&self.inertias).for_each(|(load, own)| *load -= own.force(&acceleration));
        }
        loads
    }

    /// Works while `credit` lasts, and takes from it each spring that it visits. Returns whether a solve
    /// has ended. `motions` holds each chunk's last solution, which the next starts from.
    pub fn solve(&mut self, credit: &mut i64, motions: &mut [Screw]) -> bool {
        let pass = self.springs.len() as i64;
        if self.guess.is_none() && *credit > 0 {
            let centres: Vec<Vec3> = self.inertias.iter().map(|inertia| inertia.centre).collect();
            self.guess = Some(Multilevel::new(&centres, &self.springs, self.spacing));
            *credit -= SETUP * pass;
        }
        if let Some(forces) = self.waiting.take_if(|_| self.solver.is_none() && *credit > 0) {
            let start = self.chunks.iter().map(|chunk| motions[chunk.0]).chain([Screw::default()]).collect();
            let loads = self.loads(&forces);
            self.solver = self.guess.as_mut().map(|guess| Solver::new(&self.springs, guess, loads, start));
            self.forces = Some(forces);
            *credit -= 3 * pass;
        }
        while let Some(solver) = self.solver.as_mut().filter(|solver| *credit > 0 && !solver.is_done())
            && let Some(guess) = &mut self.guess
        {
            solver.iterate(&self.springs, guess);
            *credit -= pass;
        }
        let Some(solver) = self.solver.take_if(|solver| solver.is_done()) else { return false };
        self.chunks.iter().zip(solver.motions).for_each(|(chunk, motion)| motions[chunk.0] = motion);
        *credit -= 2 * pass;
        true
    }
}
