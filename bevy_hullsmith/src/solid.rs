//! A collider for a mesh.

use bevy::ecs::entity::EntityHashSet;
use bevy::prelude::*;
use hullsmith::{Params, decompose, parry_0_31::Union};

use crate::Engine;
use crate::job::{self, Job};
use crate::mass::{check, lineage, placement, shape_at, weighed};
use crate::meshes::{from_bevy, mesh_of};
use crate::pieces::Remnant;

/// Gives an entity with a [`Mesh3d`] a collider of convex hulls, and the mass of the mesh's solid at the
/// entity's scale. Its rigid body, or that of an ancestor, is disabled until then, so that it does not fall
/// through the floor. Insert it again after a change of the mesh or the scale.
#[derive(Clone, Component, Debug)]
#[component(immutable)]
#[require(Transform)]
#[non_exhaustive]
pub struct Solid {
    /// Mass per unit of volume. By default 1,000.
    pub density: f32,
    /// How closely the hulls fit.
    pub params: Params,
}

impl Default for Solid {
    fn default() -> Self {
        Self::new(1000.0)
    }
}

impl Solid {
    /// A solid of this density.
    pub fn new(density: f32) -> Self {
        Self { density, params: Params::default() }
    }

    /// Sets [`params`](#structfield.params).
    #[must_use]
    pub fn params(self, params: Params) -> Self {
        Self { params, ..self }
    }
}

/// Its collider is still to be started.
#[derive(Component)]
pub(crate) struct Unfitted;

/// Its collider is being worked out.
#[derive(Component)]
pub(crate) struct Fitting;

/// A body that is disabled here, and not by the game.
#[derive(Component)]
pub(crate) struct Held;

pub(crate) fn on_insert(insert: On<Insert<Solid>>, pieces: Query<(), With<Remnant>>, mut commands: Commands) {
    // A piece comes with its hulls.
    if !pieces.contains(insert.entity) {
        commands.entity(insert.entity).try_insert(Unfitted);
    }
}

/// Disables the body that `entity` is part of, and returns it.
fn hold<E: Engine>(world: &mut World, entity: Entity) -> Option<Entity> {
    let body = lineage(world, entity).find(|&entity| E::motion(world, entity).is_some())?;
    if !world.entity(body).contains::<E::Disabled>() {
        world.entity_mut(body).insert((Held, E::disabled()));
    }
    Some(body)
}

/// Keeps a body disabled for just as long as it waits for a collider. Avian loses track of a body that is
/// disabled while it is being spawned, so no observer can do this.
pub(crate) fn release<E: Engine>(
    world: &mut World,
    waiting: &mut QueryState<Entity, Or<(With<Unfitted>, With<Fitting>)>>,
    held: &mut QueryState<Entity, With<Held>>,
) {
    let waiting: Vec<Entity> = waiting.iter(world).collect();
    let bodies: EntityHashSet = waiting.into_iter().filter_map(|entity| hold::<E>(world, entity)).collect();
    for body in held.iter(world).filter(|body| !bodies.contains(body)).collect::<Vec<_>>() {
        world.entity_mut(body).remove::<(Held, E::Disabled)>();
    }
}

pub(crate) fn start<E: Engine>(
    world: &mut World,
    unfitted: &mut QueryState<(Entity, Option<&Mesh3d>), (With<Unfitted>, Without<Job>)>,
) {
    for entity in job::startable(world, unfitted) {
        let Some(Solid { density, params }) = world.entity_mut(entity).remove::<Unfitted>().get().cloned()
        else {
            continue;
        };
        let (mesh, scale) = (mesh_of(world, entity), placement(world, entity).scale);
        let work = move || {
            check(density, scale)?;
            let parts = decompose(&from_bevy(&mesh?)?, &params)?;
            let shape = shape_at(Union::new(&parts, [0.0; 3])?, scale);
            Ok((shape, weighed(parts.mass_properties(), scale, density)))
        };
        world.entity_mut(entity).insert(Fitting);
        job::start(world, entity, work, move |world, result| {
            world.entity_mut(entity).remove::<Fitting>();
            result.map(|(shape, mass)| E::set_collider(world, entity, shape, mass))
        });
    }
}
