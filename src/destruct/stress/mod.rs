//! The loads that bonds carry, and the breaking of those that carry too much.
//!
//! Chunks are rigid and bonds are springs. The solver finds their equilibrium, over several frames if
//! the budget is short, and bonds break only once it has. Nothing here depends on timing.

mod crush;
mod material;
mod multilevel;
mod network;
mod section;
mod solver;
mod spatial;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use material::Material;
pub use section::BondLoad;

use self::network::{Forces, Network};
use self::section::Section;
use self::spatial::Screw;
use super::load::Push;
use super::{ActorId, Bond, BondId, ChunkId, Destructible, Event, Load, Outcome};
use crate::error::require;
use crate::geometry::Vec3;
use crate::{Error, Result};

const DEFAULT_BUDGET: i64 = 60_000;
/// Making a network, or its preconditioner, takes about as long as this many iterations on it.
const SETUP: i64 = 4;
/// Overloaded bonds within this share of the worst break together. The rest may be relieved by that.
const TOGETHER: f64 = 0.75;
/// The seconds for which what is overloaded still resists. Brittle things give way within millimetres.
const BREAKING_TIME: f64 = 0.002;

/// The share of a frame's impulse that is left over, if what broke could bear the share `held` of the force.
fn surplus(held: f64, seconds: f64) -> f64 {
    1.0 - held * (BREAKING_TIME / seconds).min(1.0)
}

#[derive(Clone, Debug)]
pub(super) struct Stress {
    material: Material,
    budget: i64,
    /// What is left of the budget. A debt is paid in the next frames.
    credit: i64,
    /// A point of the asset, which all moments are about.
    origin: Vec3,
    sections: Arc<[Section]>,
    loads: Vec<BondLoad>,
    /// For each chunk, its last solution, and its node in the network that was last made of it.
    motions: Vec<Screw>,
    nodes: Vec<usize>,
    /// An actor whose bonds have changed gets a new network once the solve that is under way has ended.
    networks: BTreeMap<ActorId, Network>,
    is_behind: bool,
}

impl Destructible {
    /// The instance made of `material`, so that it can [`bear`](Self::bear) loads. Lengths are then metres.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] if a number of the material is not from 10⁻³⁰ to 10³⁰.
    pub fn with_material(mut self, material: Material) -> Result<Self> {
        material.validate()?;
        let (asset, origin) = (&self.asset, self.asset.chunks()[0].mass.center.into());
        self.stress = Some(Box::new(Stress {
            material,
            budget: self.stress.as_ref().map_or(DEFAULT_BUDGET, |old| old.budget),
            credit: 0,
            origin,
            sections: asset.bonds().iter().map(|bond| Section::new(asset, bond, &origin)).collect(),
            loads: vec![BondLoad::default(); asset.bonds().len()],
            motions: vec![Screw::default(); asset.chunks().len()],
            nodes: vec![0; asset.chunks().len()],
            networks: BTreeMap::new(),
            is_behind: true,
        }));
        Ok(self)
    }

    /// What the instance is made of, if it was given a material.
    pub fn material(&self) -> Option<Material> {
        self.stress.as_ref().map(|stress| stress.material)
    }

    /// How many bonds the solver may visit in a frame, if the instance has a material.
    pub fn stress_budget(&self) -> Option<usize> {
        self.stress.as_ref().map(|stress| stress.budget as usize)
    }

    /// Limits the solver to visiting this many bonds in a frame, on average. By default 60,000.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] if the budget is zero, or the instance has no material.
    pub fn set_stress_budget(&mut self, bonds: usize) -> Result<()> {
        require(bonds > 0, "budget", "must be at least 1")?;
        self.stress.as_mut().ok_or_else(no_material)?.budget = bonds.try_into().unwrap_or(i64::MAX);
        Ok(())
    }

    /// Puts the actors under `loads` for one frame of `seconds`, and breaks what cannot bear them.
    /// An actor that has no load here, such as one that sleeps, is left as it is.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] if the instance has no material, a number is not finite, an impulse is
    /// negative, or the frame has no length. Nothing has then changed.
    pub fn bear(&mut self, loads: &[Load], seconds: f64) -> Result<Outcome> {
        require(seconds > 0.0 && seconds.is_finite(), "seconds", "must be positive and finite")?;
        let mut outcome = Outcome::new(loads)?;
        let mut stress = self.stress.take().ok_or_else(no_material)?;
        let mut bonded = Vec::new();
        for (index, load) in loads.iter().enumerate() {
            let Some(actor) = self.actor(load.actor) else { continue };
            if let Some(chunk) = self.loose_chunk(actor) {
                stress.squeeze(self, chunk, (index, load), seconds, &mut outcome);
                continue;
            }
            let is_known = |network: &Network| network.has_solved(load, seconds);
            if stress.networks.get(&load.actor).is_some_and(is_known) && !self.changed.contains(&load.actor) {
                continue;
            }
            let mut pushes = self.pushes(load);
            stress.punch(self, (index, load), seconds, &mut pushes, &mut outcome);
            bonded.push((self.actors.all[&load.actor].supports, index, pushes));
        }

        // What the small actors leave of their shares goes to the large ones.
        bonded.sort_by_key(|(size, ..)| *size);
        stress.credit = stress.credit.min(0) + stress.budget;
        stress.is_behind = false;
        for (left, (_, index, pushes)) in (1..=bonded.len() as i64).rev().zip(bonded) {
            let share = (stress.credit / left).max(stress.credit.min(1));
            let mut credit = share;
            stress.carry(self, (index, &loads[index]), &pushes, seconds, &mut credit, &mut outcome);
            stress.credit -= share - credit;
            if let Some(network) = stress.networks.get_mut(&loads[index].actor) {
                network.last = Some((loads[index].clone(), seconds));
            }
        }
        stress.forget_changed(self);
        stress.is_behind |= !outcome.events.is_empty();
        self.stress = Some(stress);
        Ok(outcome)
    }

    /// What a bond carried when its actor was last solved, unless it is broken or there is no material.
    pub fn bond_load(&self, bond: BondId) -> Option<BondLoad> {
        self.stress.as_ref()?.loads.get(bond.0).copied().filter(|_| self.bond_health[bond.0] > 0.0)
    }

    /// Whether the last call of [`bear`](Self::bear) broke nothing, and left nothing to be solved.
    pub fn is_settled(&self) -> bool {
        self.stress.as_ref().is_none_or(|stress| !stress.is_behind && self.changed.is_empty())
    }
}

fn no_material() -> Error {
    Error::argument("material", "the instance has none")
}

impl Stress {
    fn forget_changed(&mut self, instance: &mut Destructible) {
        for id in std::mem::take(&mut instance.changed) {
            let Some(network) = self.networks.get_mut(&id) else { continue };
            network.is_stale = true;
            if !instance.actor(id).is_some_and(|actor| network.serves(actor)) {
                self.networks.remove(&id);
            }
        }
    }

    /// Solves one actor and breaks its worst bonds, over and over, until it holds or comes apart.
    fn carry(
        &mut self,
        instance: &mut Destructible,
        (index, load): (usize, &Load),
        pushes: &[Push],
        seconds: f64,
        credit: &mut i64,
        outcome: &mut Outcome,
    ) {
        let mut forces = Forces { gravity: load.gravity.into(), spin: load.spin.into(), ..Forces::default() };
        for push in pushes {
            *forces.contacts.entry(push.chunk).or_default() +=
                Screw::force_at(&(push.point - self.origin), push.impulse / seconds);
        }
        let (before, mut overload) = (instance.actors.all[&load.actor].standing(), f64::INFINITY);
        while let Some((worst, bonds)) = self.overloaded(instance, load.actor, &forces, credit) {
            overload = overload.min(worst);
            let events = self.snap(instance, &bonds);
            if !events.is_empty() {
                for push in pushes.iter().filter(|push| instance.has_come_off(push.chunk, before)) {
                    load.break_through(
                        push.contact,
                        surplus(1.0 / overload, seconds),
                        &mut outcome.surplus[index],
                    );
                }
                return outcome.events.extend(events);
            }
        }
    }

    /// Goes on solving an actor. If that ends with bonds to break: the greatest usage, and those bonds.
    fn overloaded(
        &mut self,
        instance: &mut Destructible,
        id: ActorId,
        forces: &Forces,
        credit: &mut i64,
    ) -> Option<(f64, Vec<BondId>)> {
        self.forget_changed(instance);
        let actor = instance.actor(id).filter(|actor| instance.loose_chunk(actor).is_none())?;
        if !self.networks.contains_key(&id) && *credit > 0 {
            let network = Network::new(instance, actor, self);
            *credit -= SETUP * network.bonds.len() as i64;
            self.networks.insert(id, network);
        }
        self.is_behind |= !self.networks.contains_key(&id);
        let network = self.networks.get_mut(&id)?;
        network.offer(forces);
        let has_ended = network.solve(credit, &mut self.motions);
        self.is_behind |= !network.is_settled();
        if !has_ended {
            return None;
        }
        let is_own = |bond: &BondId| {
            instance.bond_health[bond.0] > 0.0
                && instance.actors.owners[instance.asset.bonds()[bond.0].chunk.0] == id
        };
        let bonds: Vec<BondId> = network.bonds.iter().copied().filter(is_own).collect();
        if network.is_stale {
            self.networks.remove(&id);
        }
        for bond in &bonds {
            let Bond { chunk, other, .. } = instance.asset.bonds()[bond.0];
            let stretch =
                other.map_or(Screw::default(), |other| self.motions[other.0]) - self.motions[chunk.0];
            let health = instance.bond_health[bond.0].into();
            self.loads[bond.0] = self.sections[bond.0].load(&stretch, &self.material, health);
        }
        let usage = |bond: &BondId| self.loads[bond.0].usage;
        let worst = bonds.iter().map(usage).fold(0.0, f64::max);
        let failing = bonds.iter().copied().filter(|bond| usage(bond) > (TOGETHER * worst).max(1.0));
        (worst > 1.0 && worst.is_finite()).then(|| (worst, failing.collect()))
    }

    /// Breaks bonds. Where one fails in compression, its chunks would still rest on each other, so the
    /// smaller is crushed.
    fn snap(&self, instance: &mut Destructible, bonds: &[BondId]) -> Vec<Event> {
        let (asset, mut events) = (instance.asset.clone(), Vec::new());
        for bond in bonds {
            let (load, health) = (self.loads[bond.0], f64::from(instance.bond_health[bond.0]));
            let Bond { chunk, other, .. } = asset.bonds()[bond.0];
            let pressed = load.compression / self.material.compression;
            if health > 0.0 && pressed > health && pressed >= load.tension / self.material.tension {
                let is_smaller = |other: &ChunkId| asset.node(*other).weight < asset.node(chunk).weight;
                let smaller = other.filter(is_smaller).unwrap_or(chunk);
                events.extend(instance.crush(instance.actors.owners[smaller.0], smaller));
            }
        }
        events.extend(instance.sever(bonds));
        events
    }
}
