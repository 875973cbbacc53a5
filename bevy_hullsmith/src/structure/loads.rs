//! What the last step did to the structures, and what breaking does to the bodies in return.

use std::marker::PhantomData;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use hullsmith::destruct::{Contact, Event};
use hullsmith::parry_0_31::stepping::{Motion, Scene, loads, refunded};

use super::{Bodies, Instance, replay};
use crate::Engine;

struct LastStep<'a, E> {
    world: &'a World,
    /// Each body's velocity before it.
    velocities: &'a EntityHashMap<Vec3>,
    engine: PhantomData<E>,
}

impl<E: Engine> Scene for LastStep<'_, E> {
    type Body = Entity;

    fn motion(&self, body: Entity) -> Option<(Motion, Vec3)> {
        Some((E::motion(self.world, body)?, E::last_step(self.world, body)?.0))
    }

    fn contacts(&self, body: Entity) -> (f64, Vec<(Entity, Contact)>) {
        E::contacts(self.world, body)
    }

    fn change(&self, body: Entity) -> Option<Vec3> {
        let (gravity, seconds) = E::last_step(self.world, body)?;
        Some(E::motion(self.world, body)?.velocity.linear - gravity * seconds - *self.velocities.get(&body)?)
    }
}

pub(crate) fn step<E: Engine, Look: Component + Clone>(
    world: &mut World,
    structures: &mut QueryState<(Entity, &Instance, &Bodies)>,
    all: &mut QueryState<Entity, With<E::Body>>,
    mut velocities: Local<EntityHashMap<Vec3>>,
) {
    let scene = LastStep::<E> { world, velocities: &velocities, engine: PhantomData };
    let gather = |(entity, instance, bodies): (Entity, &Instance, &Bodies)| {
        let (_, seconds) = bodies.all().find_map(|(_, body)| E::last_step(scene.world, body))?;
        Some((entity, seconds, loads(&scene, bodies.all(), instance.destructible.is_settled())))
    };
    let gathered: Vec<_> = structures.iter(scene.world).filter_map(gather).collect();
    let mut answers = Vec::new();
    for (entity, seconds, (bodies, loads)) in gathered {
        let Some(mut instance) = world.get_mut::<Instance>(entity).filter(|_| seconds > 0.0) else {
            continue;
        };
        match instance.destructible.bear(&loads, seconds.into()) {
            Ok(outcome) => answers.push((entity, seconds, bodies, outcome)),
            Err(error) => crate::job::fail(world, entity, error.into()),
        }
    }
    if answers.is_empty() {
        return velocities.clear();
    }
    // All are refunded together, so that two structures that break each other are not refunded twice.
    let scene = LastStep::<E> { world, velocities: &velocities, engine: PhantomData };
    let impulses = refunded(&scene, answers.iter().map(|(.., bodies, outcome)| (&bodies[..], outcome)));
    if !impulses.is_empty() {
        E::push(world, &impulses);
    }
    for (entity, seconds, _, outcome) in answers {
        replay::<E, Look>(world, entity, outcome.events, &outcome.thrown);
        let removed = tidy(world, entity, seconds);
        replay::<E, Look>(world, entity, removed.unwrap_or_default(), &[]);
    }
    *velocities =
        all.iter(world).filter_map(|body| Some((body, E::motion(world, body)?.velocity.linear))).collect();
}

/// Removes the actors whose bodies the game has despawned, and the debris that has to go after `seconds`.
fn tidy(world: &mut World, structure: Entity, seconds: f32) -> Option<Vec<Event>> {
    let lost = world.get::<Bodies>(structure)?.all().filter(|(_, body)| world.get_entity(*body).is_err());
    let lost: Vec<_> = lost.map(|(actor, _)| actor).collect();
    let Instance { destructible, debris } = world.get_mut::<Instance>(structure)?.into_inner();
    Some(debris.clear(destructible, lost, seconds))
}
