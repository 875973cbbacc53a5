//! When loose actors are cleared away.

use std::collections::BTreeMap;

use super::{ActorId, Destructible, Event};
use crate::Result;
use crate::error::require;

/// Keeps the ages of one instance's debris, and says which of it has to go.
///
/// Lifetime and size apply to loose actors of at most half the asset's volume, so a prop that has lost a chip stays.
#[derive(Clone, Debug, PartialEq)]
pub struct Debris {
    max_count: usize,
    lifetime: f32,
    min_size: f32,
    pub(crate) ages: BTreeMap<ActorId, f32>,
}

impl Default for Debris {
    /// At most 2,000 loose actors, of any age and size.
    fn default() -> Self {
        Self { max_count: 2000, lifetime: f32::INFINITY, min_size: 0.0, ages: BTreeMap::new() }
    }
}

impl Debris {
    /// At most `max_count` loose actors, none older than `lifetime` seconds, and none with less volume than
    /// a cube of side `min_size`.
    ///
    /// # Errors
    ///
    /// If the lifetime or the size is negative or not a number. The lifetime may be infinite.
    pub fn new(max_count: usize, lifetime: f32, min_size: f32) -> Result<Self> {
        require(lifetime >= 0.0, "debris_lifetime", "must not be negative")?;
        require(
            min_size >= 0.0 && min_size.is_finite(),
            "min_debris_size",
            "must be finite and not negative",
        )?;
        Ok(Self { max_count, lifetime, min_size, ages: BTreeMap::new() })
    }

    /// Removes the actors whose bodies are `lost`, and then those that have [`expired`](Self::expired).
    pub fn clear(
        &mut self,
        instance: &mut Destructible,
        lost: impl IntoIterator<Item = ActorId>,
        seconds: f32,
    ) -> Vec<Event> {
        let mut events: Vec<Event> = lost.into_iter().flat_map(|actor| instance.remove(actor)).collect();
        events.extend(self.expired(instance, seconds).into_iter().flat_map(|actor| instance.remove(actor)));
        events
    }

    /// Lets `seconds` pass, and returns the actors to remove. Over the count, the smallest go.
    pub fn expired(&mut self, instance: &Destructible, seconds: f32) -> Vec<ActorId> {
        let (mut gone, mut loose, asset) = (Vec::new(), Vec::new(), instance.asset());
        self.ages.retain(|&id, _| instance.actor(id).is_some());
        for (id, actor) in instance.actors().filter(|(_, actor)| !actor.is_anchored()) {
            let volume = asset.volume_of(actor.weight);
            let is_debris = volume <= 0.501 * asset.volume();
            let is_old = is_debris && self.lifetime.is_finite() && {
                let age = self.ages.entry(id).or_default();
                *age += seconds;
                *age > self.lifetime
            };
            if is_old || (is_debris && volume < f64::from(self.min_size).powi(3)) {
                gone.push(id);
            } else {
                loose.push((actor.weight, id));
            }
        }
        if let Some(surplus @ 1..) = loose.len().checked_sub(self.max_count) {
            loose.sort_unstable();
            gone.extend(loose[..surplus].iter().map(|(_, id)| *id));
        }
        gone
    }
}
