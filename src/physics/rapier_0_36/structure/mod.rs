//! A destructible in a rapier world: one body for each actor, and one collider for each shown chunk.

mod bodies;
mod loads;
mod snapshot;
mod velocities;

use std::collections::BTreeMap;

use rapier3d::prelude::*;

pub use snapshot::Snapshot;

use self::velocities::Velocities;
use super::material::check_density;
use super::wide;
use crate::destruct::{ActorId, BondId, ChunkId, Damage, Debris, Destructible, Event, Impact};
use crate::error::require;
use crate::physics::parry_0_31::narrow;
use crate::{Error, Result};

/// What a [`Structure`] is made of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StructureParams {
    /// Mass per unit of volume. By default 2,400, as of concrete. An instance with a material has that one's.
    pub density: f32,
    /// The colliders' friction. By default 0.8.
    pub friction: f32,
    /// The colliders' groups. By default they meet everything.
    pub groups: InteractionGroups,
    /// The most loose actors. Beyond it the smallest are removed. By default 2,000.
    pub max_debris: usize,
    /// The seconds of [`Structure::step`] after which [`Debris`] is removed. By default it stays.
    pub debris_lifetime: f32,
    /// Debris with less volume than a cube of this side is removed at once. By default none is.
    pub min_debris_size: f32,
}

impl Default for StructureParams {
    fn default() -> Self {
        Self {
            density: 2400.0,
            friction: 0.8,
            groups: InteractionGroups::all(),
            max_debris: 2000,
            debris_lifetime: f32::INFINITY,
            min_debris_size: 0.0,
        }
    }
}

impl StructureParams {
    setters! {
        density: f32, friction: f32, groups: InteractionGroups, max_debris: usize, debris_lifetime: f32,
        min_debris_size: f32,
    }
}

/// A [`Destructible`] with its bodies: fixed while anchored, and dynamic once loose.
///
/// Each body's frame is the asset's, so its position is the transform for drawing its chunks. Every
/// call must be given the world that the structure was made in.
///
/// Events are a history, to be replayed in order. An actor or a chunk that one names may be gone again
/// by the end of its list.
#[derive(Clone, Debug)]
pub struct Structure {
    destructible: Destructible,
    params: StructureParams,
    debris: Debris,
    velocities: Velocities,
    bodies: BTreeMap<ActorId, RigidBodyHandle>,
    colliders: BTreeMap<ChunkId, (ActorId, ColliderHandle)>,
}

impl Structure {
    /// Puts the actors of `destructible` into `world`, all at `pose` and at rest.
    ///
    /// # Errors
    ///
    /// [`Error::BadChunk`] if a chunk has no hulls or is too large for `f32`, or
    /// [`Error::BadArgument`] for a bad pose or setting. The world is then unchanged.
    pub fn new(
        world: &mut PhysicsWorld,
        destructible: Destructible,
        pose: Pose,
        params: &StructureParams,
    ) -> Result<Self> {
        check_pose(&pose)?;
        Self::placed(world, destructible, std::iter::repeat(pose), params)
    }

    /// As [`new`](Self::new), with a pose for each actor.
    fn placed(
        world: &mut PhysicsWorld,
        destructible: Destructible,
        poses: impl Iterator<Item = Pose>,
        params: &StructureParams,
    ) -> Result<Self> {
        let density = destructible.material().map_or(params.density, |material| material.density as f32);
        let params = params.clone().density(density);
        check_density(params.density)?;
        require(params.density > 0.0, "density", "must be positive")?;
        require(
            params.friction >= 0.0 && params.friction.is_finite(),
            "friction",
            "must be finite and not negative",
        )?;
        let debris = Debris::new(params.max_debris, params.debris_lifetime, params.min_debris_size)?;
        for (index, chunk) in destructible.asset().chunks().iter().enumerate() {
            let fits = |value: &f64| ((value * f64::from(params.density)) as f32).is_finite();
            if chunk.hulls.is_empty()
                || !chunk.mass.inertia.as_flattened().iter().chain(&chunk.mass.center).all(fits)
            {
                return Err(Error::BadChunk {
                    chunk: index,
                    problem: "it needs hulls, and a mass that fits an f32".into(),
                });
            }
        }
        let shown: Vec<(ActorId, Vec<ChunkId>)> =
            destructible.actors().map(|(id, actor)| (id, actor.chunks().collect())).collect();
        let mut this = Self {
            destructible,
            params,
            debris,
            velocities: Velocities::default(),
            bodies: BTreeMap::new(),
            colliders: BTreeMap::new(),
        };
        for ((actor, chunks), pose) in shown.into_iter().zip(poses) {
            this.add_body(world, actor, RigidBodyBuilder::dynamic().pose(pose));
            chunks.into_iter().for_each(|chunk| this.add_collider(world, actor, chunk));
        }
        Ok(this)
    }

    /// The actors, their chunks and their health.
    pub fn destructible(&self) -> &Destructible {
        &self.destructible
    }

    /// The body of `actor`, unless that is gone.
    pub fn body(&self, actor: ActorId) -> Option<RigidBodyHandle> {
        self.bodies.get(&actor).copied()
    }

    /// The collider of `chunk`, while that is shown. The handle may change in a call that returns events.
    pub fn collider(&self, chunk: ChunkId) -> Option<ColliderHandle> {
        self.colliders.get(&chunk).map(|(_, collider)| *collider)
    }

    /// The actor and the chunk that `collider` stands for, as after a ray cast, if it is this structure's.
    pub fn find(&self, collider: ColliderHandle) -> Option<(ActorId, ChunkId)> {
        self.colliders
            .iter()
            .find(|(_, (_, own))| *own == collider)
            .map(|(chunk, (actor, _))| (*actor, *chunk))
    }

    /// Hits every actor where it now is. `damage` is in the world's frame.
    pub fn damage(&mut self, world: &mut PhysicsWorld, damage: &Damage) -> Vec<Event> {
        let mut events = Vec::new();
        for (&actor, &body) in &self.bodies {
            let Some(pose) = world.bodies.get(body).map(RigidBody::position) else { continue };
            let local = damage.mapped(|point| wide(pose.inverse_transform_point(narrow(&point.into()))));
            events.extend(self.destructible.damage(actor, &local));
        }
        self.replay(world, &events, &[]);
        self.tidy(world, events, 0.0)
    }

    /// Breaks these bonds.
    ///
    /// # Errors
    ///
    /// As [`Destructible::break_bonds`].
    pub fn break_bonds(&mut self, world: &mut PhysicsWorld, bonds: &[BondId]) -> Result<Vec<Event>> {
        self.destructible.check_bonds(bonds)?;
        let (earlier, events) = (self.tidy(world, Vec::new(), 0.0), self.destructible.break_bonds(bonds)?);
        self.replay(world, &events, &[]);
        Ok(self.tidy(world, [earlier, events].concat(), 0.0))
    }

    /// Follows the world's last step. Call it once after each.
    ///
    /// The debris ages. If the instance has a material, it bears its weight, its spin and its contacts, and
    /// a body that breaks it gets back the impulse that it could not take.
    pub fn step(&mut self, world: &mut PhysicsWorld) -> Vec<Event> {
        let seconds = world.integration_parameters.dt;
        let is_loaded = self.destructible.material().is_some() && seconds > 0.0;
        let events = if is_loaded { self.answer(world, None) } else { Vec::new() };
        self.tidy(world, events, seconds)
    }

    /// Turns the last step's contacts into damage, each where it is. Call it once after each step.
    ///
    /// A body that knocks something off gets back what it gave beyond the breaking impulse. A body at rest
    /// presses with its weight times the step's length, so the threshold of `impact` should be above that.
    pub fn absorb_contacts(&mut self, world: &mut PhysicsWorld, impact: &Impact) -> Vec<Event> {
        let events = self.answer(world, Some(impact));
        self.tidy(world, events, 0.0)
    }

    /// Takes an actor and its body out.
    pub fn remove(&mut self, world: &mut PhysicsWorld, actor: ActorId) -> Vec<Event> {
        let events = self.destructible.remove(actor);
        self.replay(world, &events, &[]);
        events
    }

    /// Removes the actors whose bodies the caller has removed, and the debris that has to go after `seconds`.
    fn tidy(&mut self, world: &mut PhysicsWorld, mut events: Vec<Event>, seconds: f32) -> Vec<Event> {
        let lost = self.bodies.iter().filter(|(_, body)| !world.bodies.contains(**body));
        let cleared = self.debris.clear(&mut self.destructible, lost.map(|(actor, _)| *actor), seconds);
        self.replay(world, &cleared, &[]);
        events.extend(cleared);
        events
    }
}

fn check_pose(pose: &Pose) -> Result<()> {
    let is_sound = pose.translation.is_finite() && pose.rotation.is_normalized();
    require(is_sound, "pose", "must be finite, with a unit rotation")
}
