//! An instance's state, apart from its asset.

use std::collections::BTreeMap;

use super::{ActorId, Asset, ChunkId, Destructible};
use crate::Result;
use crate::error::require;
use crate::version::Version;

/// All that a [`Destructible`] has been through, for a saved game or for the network.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State {
    version: Version,
    asset: u32,
    bond_health: Vec<f32>,
    chunk_health: Vec<f32>,
    /// The islands follow from the health, so one chunk of each actor is enough to name it.
    actors: Vec<(ActorId, ChunkId)>,
    next_actor: ActorId,
}

/// A hash of how the chunks hang together. It is stored, so it must never change.
fn fingerprint(asset: &Asset) -> u32 {
    let number = |id: Option<ChunkId>| id.map_or(0, |id| id.0 as u32 + 1);
    let chunks = asset.chunks().iter().flat_map(|chunk| [number(chunk.parent), chunk.support.into()]);
    let bonds = asset.bonds().iter().flat_map(|bond| [Some(bond.chunk), bond.other].map(number));
    chunks.chain(bonds).fold(0, |hash: u32, word| (hash.rotate_left(5) ^ word).wrapping_mul(0x9E37_79B9))
}

impl Destructible {
    /// The state as it is now.
    pub fn state(&self) -> State {
        State {
            version: Version,
            asset: fingerprint(&self.asset),
            bond_health: self.bond_health.clone(),
            chunk_health: self.chunk_health.clone(),
            actors: self.actors().filter_map(|(id, actor)| Some((id, actor.chunks().next()?))).collect(),
            next_actor: self.actors.next,
        }
    }

    /// An instance of `asset` in `state`, with the same ids for its actors.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`](crate::Error::BadArgument) if the state is damaged, or of an asset with
    /// another tree or other bonds.
    pub fn restore(asset: &Asset, state: &State) -> Result<Self> {
        let State { bond_health, chunk_health, .. } = state;
        let fits = (bond_health.len(), chunk_health.len()) == (asset.bonds().len(), asset.chunks().len());
        require(fits && state.asset == fingerprint(asset), "state", "it belongs to another asset")?;
        let is_health = |health: &f32| *health >= 0.0 && health.is_finite();
        require(
            bond_health.iter().chain(chunk_health).all(is_health),
            "state",
            "its health must be finite and not negative",
        )?;

        let mut this = Self::with_health(asset, bond_health.clone(), chunk_health.clone());
        let actors = &mut this.actors;
        let (mut found, mut names) = (std::mem::take(&mut actors.all), BTreeMap::new());
        for &(id, chunk) in &state.actors {
            let old = actors.shown_by.get(chunk.0).copied().flatten();
            let actor = old.and_then(|old| found.remove(&old)).filter(|_| id < state.next_actor);
            let is_new = actor.is_some_and(|actor| actors.all.insert(id, actor).is_none());
            require(is_new && state.next_actor.0 < 1 << 53, "state", "its actors do not match its health")?;
            names.extend(old.map(|old| (old, id)));
        }
        actors.shown_by.iter_mut().for_each(|by| *by = by.and_then(|old| names.get(&old).copied()));
        actors
            .owners
            .iter_mut()
            .for_each(|owner| *owner = names.get(owner).copied().unwrap_or(ActorId(u64::MAX)));
        actors.next = state.next_actor;
        Ok(this)
    }
}
