//! Where a robot's links touch each other, in their colliders and in their meshes.

mod exclusions;
mod overlap;
mod parting;
mod paths;
mod proximity;
mod sampling;
mod scene;

pub(super) use exclusions::{Exclusions, exclusions};
pub(super) use parting::part;
pub(super) use sampling::sample;
pub(super) use scene::Scene;
