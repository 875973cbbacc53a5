//! What gives way right at a contact. It is judged chunk by chunk, so it never waits for the solver.

use std::collections::BTreeMap;

use super::{Stress, surplus};
use crate::destruct::asset::Target;
use crate::destruct::jam::{HEAVY, Jam};
use crate::destruct::load::Push;
use crate::destruct::{ActorId, BondId, ChunkId, Contact, Destructible, Event, Load, Outcome};
use crate::geometry::{Vec3, tangents, unit};

/// Contacts bear on edges and corners, so a chunk splits at this share of its strength in compression.
const BEARING: f64 = 0.05;
/// The same share for a loose chunk, which nothing holds in from the sides.
const RUBBLE: f64 = 0.002;
/// The greatest speed at which the parts of a crushed chunk fly out, in metres per second.
const THROW: f64 = 4.0;

impl Stress {
    /// Takes out the chunks of a bonded actor that `pushes` crush or punch loose, and those pushes too.
    pub(super) fn punch(
        &self,
        instance: &mut Destructible,
        (index, load): (usize, &Load),
        seconds: f64,
        pushes: &mut Vec<Push>,
        outcome: &mut Outcome,
    ) {
        let (asset, actor) = (instance.asset.clone(), &instance.actors.all[&load.actor]);
        let mut impulses = BTreeMap::<ChunkId, Vec3>::new();
        pushes.iter().for_each(|push| *impulses.entry(push.chunk).or_default() += push.impulse);
        let middle = pushes.iter().map(|push| push.point).sum::<Vec3>() / pushes.len() as f64;
        let mut failed = BTreeMap::new();
        for (chunk, impulse) in impulses {
            let capacity = |id: BondId| {
                let way = if asset.bonds()[id.0].chunk == chunk { impulse } else { -impulse };
                self.sections[id.0].capacity(&way, &self.material) * f64::from(instance.bond_health[id.0])
            };
            // The bonds of a loose actor need not accelerate the chunk itself.
            let own =
                if actor.is_anchored() { 0.0 } else { asset.node(chunk).weight as f64 / actor.weight as f64 };
            let holding = instance.holding(chunk).map(capacity).sum::<f64>() / (1.0 - own);
            let bearing = BEARING * self.crushing_force(instance, chunk, &impulse);
            let held = holding.min(bearing) * seconds / impulse.norm();
            if held < 1.0 {
                failed.insert(chunk, (impulse, surplus(held, seconds), bearing < holding));
            }
        }
        for (push, (_, share, _)) in pushes.iter().filter_map(|push| Some((push, failed.get(&push.chunk)?))) {
            load.break_through(push.contact, *share, &mut outcome.surplus[index]);
        }
        pushes.retain(|push| outcome.surplus[index][push.contact] == 0.0);
        for (chunk, (impulse, surplus, is_crushed)) in failed {
            if !is_crushed {
                outcome.events.extend(instance.release(chunk));
                continue;
            }
            let speed = self.throwing_speed(instance, chunk, load, (1.0 - surplus) * impulse.norm());
            outcome.events.extend(instance.crush(instance.actors.owners[chunk.0], chunk));
            throw(instance, chunk, &middle, &unit(impulse), speed, outcome);
        }
    }

    /// Crushes a loose chunk that a heavy body presses against something else.
    pub(super) fn squeeze(
        &self,
        instance: &mut Destructible,
        chunk: ChunkId,
        (index, load): (usize, &Load),
        seconds: f64,
        outcome: &mut Outcome,
    ) {
        let jam = Jam::of(&instance.asset, chunk, load, HEAVY * self.material.density);
        let held = RUBBLE * self.crushing_force(instance, chunk, &jam.way) * seconds / jam.impulse;
        if jam.impulse > 0.0 && held < 1.0 {
            let (share, middle) = (surplus(held, seconds), instance.asset.chunks()[chunk.0].mass.center);
            let speed = self.throwing_speed(instance, chunk, load, (1.0 - share) * jam.impulse);
            jam.clear(instance, load, share, (index, outcome));
            throw(instance, chunk, &middle.into(), &jam.way, speed, outcome);
        }
    }

    /// How fast the parts of a crushed chunk fly. Their energy is at most the work that went into crushing it: the
    /// impulse that it has `taken`, times the speed that the heavier body has lost.
    fn throwing_speed(&self, instance: &Destructible, chunk: ChunkId, load: &Load, taken: f64) -> f64 {
        let slowing = |contact: &Contact| match contact.mass.max(load.mass) {
            0.0 => 0.0,
            heavier => contact.impulse() / heavier,
        };
        let work = taken * load.contacts.iter().map(slowing).fold(0.0, f64::max);
        let mass = instance.asset.chunks()[chunk.0].mass.volume * self.material.density;
        THROW.min((2.0 * work / mass).sqrt())
    }

    fn crushing_force(&self, instance: &Destructible, chunk: ChunkId, direction: &Vec3) -> f64 {
        let asset = &instance.asset;
        let area = asset.size(chunk).powi(3) / asset.extent(chunk, &unit(*direction));
        // A chunk that was made stronger is harder to crush. One that is spent still has its substance.
        area * self.material.compression * f64::from(instance.chunk_health[chunk.0]).max(1.0)
    }
}

/// Sends what is left of `chunk` away from the line through `middle` along `axis`.
fn throw(
    instance: &Destructible,
    chunk: ChunkId,
    middle: &Vec3,
    axis: &Vec3,
    speed: f64,
    outcome: &mut Outcome,
) {
    for &part in instance.asset.children(chunk).iter().chain([&chunk]) {
        let arm = Vec3::from(instance.asset.chunks()[part.0].mass.center) - middle;
        let way = (arm - axis * arm.dot(axis)).try_normalize(1e-3 * instance.asset.size(part));
        let velocity = way.unwrap_or(tangents(axis)[0]) * speed;
        outcome.thrown.extend(instance.actors.shown_by[part.0].map(|actor| (actor, velocity.into())));
    }
}

impl Destructible {
    /// Breaks every bond of a support chunk.
    pub(in crate::destruct) fn release(&mut self, chunk: ChunkId) -> Vec<Event> {
        self.sever(&self.holding(chunk).collect::<Vec<_>>())
    }

    /// Frees a chunk of `actor`, and breaks it into its children.
    pub(in crate::destruct) fn crush(&mut self, actor: ActorId, chunk: ChunkId) -> Vec<Event> {
        let bonds = self.holding(chunk).map(Target::Bond);
        let targets = bonds.chain([Target::Chunk(chunk)]);
        let losses = targets.map(|target| (target, f32::INFINITY)).collect();
        [Event::Crushed { actor, chunk }].into_iter().chain(self.weaken(actor, losses)).collect()
    }
}
