//! Structures that lose chunks where they are hit, and drop whatever is no longer held up.
//!
//! An [`Asset`] is a tree of chunks and the bonds between them. A [`Destructible`] is one instance
//! of it, which takes [`Damage`] and splits into actors. With a [`Material`], it also breaks under
//! each [`Load`] that it cannot bear. None of this knows a physics engine.
//!
//! ```
//! use hullsmith::destruct::{Anchor, Asset, BoxParams, Damage, Destructible};
//!
//! let slices = BoxParams::default().slices(vec![[1, 1, 1], [1, 8, 1]]);
//! let tower = Asset::from_box([0.0; 3], [1.0, 8.0, 1.0], &slices)?
//!     .anchored(&Anchor::Below { up: [0.0, 1.0, 0.0], height: 0.5 })?;
//! let mut tower = Destructible::new(&tower);
//! tower.damage_all(&Damage::radial([0.5, 2.0, 0.5], 0.1, 0.2, 1.0)?);
//! let anchored: Vec<bool> = tower.actors().map(|(_, actor)| actor.is_anchored()).collect();
//! assert_eq!(anchored, [false, true]);
//! # Ok::<(), hullsmith::Error>(())
//! ```

mod actors;
mod anchor;
mod asset;
mod boxes;
mod chunk;
mod damage;
mod debris;
mod instance;
mod islands;
mod jam;
mod levels;
mod load;
mod refund;
mod state;
#[cfg(feature = "serde")]
mod stored;
mod stress;

pub use actors::{Actor, ActorId, Event};
pub use anchor::Anchor;
pub use asset::Asset;
pub use boxes::BoxParams;
pub use chunk::{Bond, BondId, Chunk, ChunkId};
pub use damage::{Damage, Impact};
pub use debris::Debris;
pub use instance::Destructible;
pub use levels::LevelParams;
pub use load::{Contact, Load, Outcome};
pub use refund::refunds;
pub use state::State;
pub use stress::{BondLoad, Material};
