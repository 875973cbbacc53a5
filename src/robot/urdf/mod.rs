//! URDF: reading it, and writing it again with new colliders.

mod edit;
mod read;
mod scale;
mod srdf;

pub(super) use edit::Rewrite;
pub(super) use read::{Urdf, origin, read};
pub(super) use scale::scaled;
pub(super) use srdf::srdf;
