//! Rubble that a heavy body presses against something else.

use super::{Asset, ChunkId, Contact, Destructible, Load, Outcome};
use crate::geometry::{Vec3, unit};

/// Under stress, rubble is crushed only by a body this many times as heavy as its support chunk, or a heap would
/// grind itself away.
pub(super) const HEAVY: f64 = 6.0;
/// The same by impact, whose threshold already spares a heap.
pub(super) const HEAVY_BY_IMPACT: f64 = 2.0;

/// How a loose chunk is squeezed.
pub(super) struct Jam {
    chunk: ChunkId,
    /// The mass over which a body counts.
    heavy: f64,
    /// The direction in which such bodies press, and as much of their impulse as something holds against.
    pub way: Vec3,
    pub impulse: f64,
}

impl Jam {
    /// A body counts if it outweighs the support chunk at `heavy_density`.
    pub fn of(asset: &Asset, chunk: ChunkId, load: &Load, heavy_density: f64) -> Self {
        let mut line = std::iter::successors(Some(chunk), |&chunk| asset.parent(chunk));
        let support = line.find(|chunk| asset.chunks()[chunk.0].support).unwrap_or(chunk);
        let heavy = asset.chunks()[support.0].mass.volume * heavy_density;
        let pressing: Vec3 =
            load.contacts.iter().filter(|contact| contact.mass > heavy).map(Contact::total).sum();
        let way = unit(pressing);
        // A chunk that is jammed in a hole is held by friction.
        let backing: f64 = load.contacts.iter().map(|contact| contact.most_along(&-way)).sum();
        Self { chunk, heavy, way, impulse: backing.min(pressing.norm()) }
    }

    /// Crushes the chunk into its children, or away if it has none. The heavy bodies get `surplus` back.
    pub fn clear(
        &self,
        instance: &mut Destructible,
        load: &Load,
        surplus: f64,
        (index, outcome): (usize, &mut Outcome),
    ) {
        let shares = outcome.surplus[index].iter_mut().zip(&load.contacts);
        shares.filter(|(_, contact)| contact.mass > self.heavy).for_each(|(share, _)| *share = surplus);
        outcome.events.extend(instance.crush(load.actor, self.chunk));
        if instance.asset.children(self.chunk).is_empty() {
            outcome.events.extend(instance.remove(load.actor));
        }
    }
}
