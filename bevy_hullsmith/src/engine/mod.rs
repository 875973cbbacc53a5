//! What the plugin asks of a physics engine.

#[cfg(feature = "avian")]
mod avian;
#[cfg(feature = "rapier")]
mod rapier;

#[cfg(feature = "avian")]
pub use avian::Avian;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleConfigs};
use bevy::ecs::system::ScheduleSystem;
use bevy::prelude::*;
use hullsmith::destruct::Contact;
use hullsmith::parry_0_31::parry3d::{mass_properties::MassProperties, shape::SharedShape};
pub(crate) use hullsmith::parry_0_31::stepping::{Motion, Velocity};
#[cfg(feature = "rapier")]
pub use rapier::Rapier;

/// A physics engine that the plugin can serve. It cannot be implemented outside this crate.
pub trait Engine: Backend {}

impl<E: Backend> Engine for E {}

type Systems = ScheduleConfigs<ScheduleSystem>;

/// Everything is in the world's frame.
pub trait Backend: 'static {
    /// The component that makes an entity a body.
    type Body: Component;

    /// The component that takes a body out of the simulation.
    type Disabled: Component;

    fn disabled() -> Self::Disabled;

    /// Where the engine steps by default.
    fn schedule() -> InternedScheduleLabel;

    fn after_step(systems: Systems) -> Systems;

    /// The gravity on `body` and the length of this run's last step, if there was one.
    fn last_step(world: &World, body: Entity) -> Option<(Vec3, f32)>;

    /// `None` if the entity is no rigid body.
    fn motion(world: &World, body: Entity) -> Option<Motion>;

    /// The body's mass, which is zero unless it is dynamic, and what pressed on it in the last step.
    /// `Entity::PLACEHOLDER` stands for a collider with no body.
    fn contacts(world: &World, body: Entity) -> (f64, Vec<(Entity, Contact)>);

    /// Each item is a body, a point and an impulse.
    fn push(world: &mut World, impulses: &[(Entity, Vec3, Vec3)]);

    /// The mass is in the entity's frame, and is all that the shape adds to its body.
    fn set_collider(world: &mut World, entity: Entity, shape: SharedShape, mass: MassProperties);

    /// Makes the entity a dynamic body with this velocity at its centre of mass, or else a fixed one.
    fn set_body(world: &mut World, entity: Entity, velocity: Option<Velocity>);

    /// Copies the settings of a body and a collider.
    fn inherit(world: &mut World, from: Entity, to: Entity);
}
