//! URDF: reading it, and writing it again with new colliders.

mod edit;
mod read;
mod srdf;

pub(super) use edit::with_colliders;
pub(super) use read::{Urdf, origin, read};
pub(super) use srdf::srdf;
