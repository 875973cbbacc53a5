//! Convex colliders, shattering and structures that fall down, for Bevy with rapier or Avian.
//!
//! Add a [`HullsmithPlugin`] for the engine, which the feature `rapier` or `avian` brings. Then, on an entity
//! that has a [`Mesh3d`]:
//!
//! - [`Solid`] gives it a collider and its true mass.
//! - [`Break`] replaces it by pieces that look and move as it did.
//! - [`Structure`] makes it something that loses chunks to a [`Hit`], and falls under loads that it cannot bear.
//!
//! On the root of a scene, [`LevelColliders`] gives all the meshes below it their colliders.
//!
//! Geometry is worked out off the main thread. What cannot be done triggers [`Failed`].

#![allow(clippy::type_complexity, reason = "queries are written as types")]

mod engine;
mod job;
mod level;
mod look;
mod mass;
mod meshes;
mod pieces;
mod solid;
mod structure;

use std::marker::PhantomData;

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
pub use hullsmith;

#[cfg(feature = "avian")]
pub use engine::Avian;
pub use engine::Engine;
#[cfg(feature = "rapier")]
pub use engine::Rapier;
pub use job::{Cause, Failed};
pub use level::{LevelColliders, LevelFitted};
pub use look::Inside;
pub use pieces::{Break, Broken};
pub use solid::Solid;
pub use structure::{Actor, ActorOf, Actors, Hit, Instance, Structure, StructureChanged};

/// Serves one physics engine, whose own plugin must be added too.
///
/// `Look` is the component that holds a mesh's material, such as `MeshMaterial3d<StandardMaterial>`.
/// Pieces and chunks get a copy of it.
pub struct HullsmithPlugin<E, Look> {
    schedule: InternedScheduleLabel,
    types: PhantomData<fn(E, Look)>,
}

impl<E: Engine, Look> Default for HullsmithPlugin<E, Look> {
    fn default() -> Self {
        Self::in_schedule(E::schedule())
    }
}

impl<E, Look> HullsmithPlugin<E, Look> {
    /// The plugin for an engine that steps in another schedule than its default one.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), types: PhantomData }
    }
}

impl<E: Engine, Look: Component + Clone> Plugin for HullsmithPlugin<E, Look> {
    fn build(&self, app: &mut App) {
        let jobs = (
            job::finish,
            solid::start::<E>,
            solid::release::<E>,
            level::start::<E>,
            pieces::start::<E, Look>,
            structure::start::<E, Look>,
        );
        app.add_observer(solid::on_insert)
            .add_observer(pieces::on_break)
            .add_observer(structure::on_hit::<E, Look>)
            .add_systems(PreUpdate, jobs.chain())
            .add_systems(self.schedule, E::after_step(structure::step::<E, Look>.into_configs()));
    }
}
