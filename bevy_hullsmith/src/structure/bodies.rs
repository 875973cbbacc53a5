//! Keeps the entities as the actors and their chunks are.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use bevy::prelude::*;
use hullsmith::SliceParams;
use hullsmith::destruct::{ActorId, Asset, Chunk, ChunkId, Event};
use hullsmith::parry_0_31::Union;
use hullsmith::parry_0_31::parry3d::{mass_properties::MassProperties, math::Pose, shape::SharedShape};
use hullsmith::parry_0_31::stepping::{self, Bodies as _};

use super::{Actor, ActorOf, Instance, StructureChanged};
use crate::engine::{Motion, Velocity};
use crate::look::Surfaces;
use crate::mass::{placement, weighed};
use crate::{Cause, Engine};

/// The entities of a structure, and what they are made from.
#[derive(Component)]
pub(crate) struct Bodies {
    asset: Asset,
    /// For each chunk, its shape and its mass.
    solids: Vec<(Union, MassProperties)>,
    cuts: SliceParams,
    /// Each actor's body, and its centre of mass in the asset's frame.
    actors: BTreeMap<ActorId, (Entity, Vec3)>,
    surfaces: BTreeMap<ChunkId, Vec<Entity>>,
}

/// Follows `events`, adds the velocities of `thrown`, and announces the change.
pub(super) fn replay<E: Engine, Look: Component + Clone>(
    world: &mut World,
    entity: Entity,
    events: Vec<Event>,
    thrown: &[(ActorId, [f64; 3])],
) {
    let structure = world.get_entity_mut(entity).ok().filter(|_| !events.is_empty());
    let Some(mut bodies) = structure.and_then(|mut structure| structure.take::<Bodies>()) else { return };
    let mut change = InWorld::<E, Look>::new(&mut bodies, world, entity);
    stepping::replay(&mut change, &events, thrown);
    change.despawn_hidden();
    if world.get_entity_mut(entity).map(|mut structure| _ = structure.insert(bodies)).is_ok() {
        world.trigger(StructureChanged { entity, events });
    }
}

impl Bodies {
    pub fn new(asset: Asset, density: f32, cuts: SliceParams) -> Result<Self, Cause> {
        let solid = |chunk: &Chunk| {
            Ok((Union::of_hulls(&chunk.hulls, [0.0; 3])?, weighed(chunk.mass, Vec3::ONE, density)))
        };
        let solids = asset.chunks().iter().map(solid).collect::<Result<_, Cause>>()?;
        Ok(Self { asset, solids, cuts, actors: BTreeMap::new(), surfaces: BTreeMap::new() })
    }

    pub fn all(&self) -> impl Iterator<Item = (ActorId, Entity)> {
        self.actors.iter().map(|(actor, (body, _))| (*actor, *body))
    }

    /// Spawns the first actors, at rest where the structure is.
    pub fn raise<E: Engine, Look: Component + Clone>(&mut self, world: &mut World, structure: Entity) {
        let place = placement(world, structure);
        let pose = Pose::from_parts(place.translation, place.rotation);
        let actors = world.get::<Instance>(structure).into_iter().flat_map(|own| own.destructible.actors());
        let shown: Vec<(ActorId, Vec<ChunkId>)> =
            actors.map(|(id, actor)| (id, actor.chunks().collect())).collect();
        let mut change = InWorld::<E, Look>::new(self, world, structure);
        for (actor, chunks) in shown {
            change.create(actor, actor, pose);
            chunks.into_iter().for_each(|chunk| change.show(actor, chunk));
            change.finish(actor, |_| Velocity::default());
        }
    }
}

struct InWorld<'a, E, Look> {
    bodies: &'a mut Bodies,
    world: &'a mut World,
    structure: Entity,
    /// The chunks that have left an actor. Their surfaces are kept until the end, as most appear in another.
    hidden: Vec<ChunkId>,
    types: PhantomData<(E, Look)>,
}

impl<'a, E, Look> InWorld<'a, E, Look> {
    fn new(bodies: &'a mut Bodies, world: &'a mut World, structure: Entity) -> Self {
        Self { bodies, world, structure, hidden: Vec::new(), types: PhantomData }
    }

    fn despawn_hidden(self) {
        let Self { bodies: Bodies { surfaces, .. }, world, hidden, .. } = self;
        for chunk in hidden {
            let is_shown = |surface: &Entity| world.get::<ChildOf>(*surface).is_some();
            if !surfaces.get(&chunk).is_some_and(|surfaces| surfaces.iter().any(is_shown)) {
                surfaces
                    .remove(&chunk)
                    .into_iter()
                    .flatten()
                    .for_each(|surface| _ = world.try_despawn(surface));
            }
        }
    }
}

impl<E: Engine, Look: Component + Clone> stepping::Bodies for InWorld<'_, E, Look> {
    fn motion(&self, actor: ActorId) -> Option<Motion> {
        let &(body, centre) = self.bodies.actors.get(&actor)?;
        // The engine may not have weighed the body since it last changed.
        E::motion(self.world, body).map(|motion| Motion { centre: motion.pose * centre, ..motion })
    }

    fn create(&mut self, actor: ActorId, _: ActorId, pose: Pose) {
        let place = Transform::from_translation(pose.translation).with_rotation(pose.rotation);
        let names = (Actor(actor), ActorOf(self.structure));
        let body = self.world.spawn((names, place, GlobalTransform::from(place), Visibility::default())).id();
        E::inherit(self.world, self.structure, body);
        self.bodies.actors.insert(actor, (body, Vec3::ZERO));
    }

    fn remove(&mut self, actor: ActorId) {
        _ = self.bodies.actors.remove(&actor).map(|(body, _)| self.world.try_despawn(body));
    }

    fn show(&mut self, actor: ActorId, chunk: ChunkId) {
        let Bodies { asset, cuts, actors, surfaces, .. } = &mut *self.bodies;
        let Some(&(body, _)) = actors.get(&actor) else { return };
        let mesh = &asset.chunks()[chunk.0].mesh;
        let spawn = || Surfaces::of(mesh, cuts).spawn::<Look>(self.world, body, self.structure);
        for &surface in &*surfaces.entry(chunk).or_insert_with(spawn) {
            _ = self.world.get_entity_mut(surface).map(|mut surface| _ = surface.insert(ChildOf(body)));
        }
    }

    fn hide(&mut self, chunk: ChunkId) {
        self.hidden.push(chunk);
        for &surface in self.bodies.surfaces.get(&chunk).into_iter().flatten() {
            _ = self.world.get_entity_mut(surface).map(|mut surface| _ = surface.remove::<ChildOf>());
        }
    }

    fn finish(&mut self, id: ActorId, velocity: impl Fn(Vec3) -> Velocity) {
        let Bodies { solids, actors, .. } = &mut *self.bodies;
        let actor = self.world.get::<Instance>(self.structure).and_then(|own| own.destructible.actor(id));
        let (Some(actor), Some((body, centre))) = (actor, actors.get_mut(&id)) else { return };
        let Ok(shape) = Union::join(actor.chunks().map(|chunk| &solids[chunk.0].0)) else { return };
        let mass: MassProperties = actor.chunks().map(|chunk| solids[chunk.0].1).sum();
        *centre = mass.local_com;
        let velocity = (!actor.is_anchored()).then(|| velocity(*centre));
        E::set_collider(self.world, *body, SharedShape::new(shape), mass);
        E::set_body(self.world, *body, velocity);
    }
}
