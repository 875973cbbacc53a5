//! Slicing and shattering an entity.

use std::sync::Arc;

use bevy::prelude::*;
use hullsmith::parry_0_31::Union;
use hullsmith::{FractureParams, Piece, Plane, SliceParams, fracture, slice};

use crate::job::{self, Job};
use crate::look::Surfaces;
use crate::mass::{check, lineage, placement, shape_at, weighed, wide};
use crate::meshes::{from_bevy, mesh_of};
use crate::{Cause, Engine, Inside, Solid, Structure};

/// Replaces an entity that has a [`Mesh3d`], or is a piece, by dynamic pieces. It goes on as it was until they
/// are ready, and they then move as those parts of it did.
///
/// A piece has the entity's transform, [`Solid`], materials, friction, damping and collision groups. Its
/// children draw it. A cut that leaves the entity in one piece changes nothing.
#[derive(Clone, Debug, EntityEvent)]
pub struct Break {
    /// The entity.
    pub entity: Entity,
    cut: Cut,
}

#[derive(Clone, Debug)]
enum Cut {
    Slice { point: Vec3, normal: Vec3 },
    Fracture(Box<FractureParams>),
}

impl Break {
    /// Cuts along the plane through `point`, in the world's frame.
    pub fn slice(entity: Entity, point: Vec3, normal: Vec3) -> Self {
        Self { entity, cut: Cut::Slice { point, normal } }
    }

    /// Shatters into about so many pieces.
    pub fn shatter(entity: Entity, pieces: usize) -> Self {
        Self::fracture(entity, FractureParams::default().pieces(pieces))
    }

    /// Shatters by any pattern, in the mesh's frame.
    pub fn fracture(entity: Entity, params: FractureParams) -> Self {
        Self { entity, cut: Cut::Fracture(params.into()) }
    }
}

/// Triggered when an entity's pieces are there, just before it is despawned.
#[derive(Clone, Debug, EntityEvent)]
#[non_exhaustive]
pub struct Broken {
    /// The entity.
    pub entity: Entity,
    /// Its pieces.
    pub pieces: Vec<Entity>,
}

/// What an entity is a piece of another by, so that it can break again.
#[derive(Component)]
pub(crate) struct Remnant(Arc<Piece>);

/// A cut that is still to be started. A plane is in the mesh's frame by now.
#[derive(Component)]
pub(crate) struct Wanted(Cut);

pub(crate) fn on_break(event: On<Break>, mut commands: Commands) {
    let Break { entity, mut cut } = event.clone();
    commands.entity(entity).queue_silenced(move |mut own: EntityWorldMut| {
        if let Cut::Slice { point, normal } = &mut cut {
            let Transform { translation, rotation, scale } = placement(own.world(), entity);
            *point = rotation.inverse() * (*point - translation) / scale;
            *normal = rotation.inverse() * *normal * scale;
        }
        own.insert(Wanted(cut));
    });
}

enum Whole {
    Mesh(Box<Mesh>),
    Piece(Arc<Piece>),
}

impl Whole {
    fn of(world: &World, entity: Entity) -> Result<Self, Cause> {
        match world.get::<Remnant>(entity) {
            _ if world.get::<Structure>(entity).is_some() => {
                Err(Cause::Unsuitable("a structure breaks by a `Hit`"))
            }
            Some(Remnant(piece)) => Ok(Self::Piece(piece.clone())),
            None => Ok(Self::Mesh(mesh_of(world, entity)?.into())),
        }
    }

    fn cut(&self, cut: Cut) -> Result<Vec<(Piece, Union, Surfaces)>, Cause> {
        let (pieces, params) = match cut {
            Cut::Slice { point, normal } => {
                let (planes, params) = ([Plane::through(wide(point), wide(normal))?], SliceParams::default());
                match self {
                    Self::Mesh(mesh) => (slice(&from_bevy(mesh)?, &planes, &params)?, params),
                    Self::Piece(piece) => (piece.slice(&planes, &params)?, params),
                }
            }
            Cut::Fracture(params) => match self {
                Self::Mesh(mesh) => (fracture(&from_bevy(mesh)?, &params)?, params.slice),
                Self::Piece(piece) => (piece.fracture(&params)?, params.slice),
            },
        };
        let finished = |piece: Piece| {
            let (shape, surfaces) =
                (Union::of_hulls(piece.hulls(), [0.0; 3])?, Surfaces::of(piece.mesh(), &params));
            Ok((piece, shape, surfaces))
        };
        pieces.into_iter().map(finished).collect()
    }
}

pub(crate) fn start<E: Engine, Look: Component + Clone>(
    world: &mut World,
    wanted: &mut QueryState<(Entity, Option<&Mesh3d>), (With<Wanted>, Without<Job>)>,
) {
    for entity in job::startable(world, wanted) {
        let Some(Wanted(cut)) = world.entity_mut(entity).take() else { continue };
        let whole = Whole::of(world, entity);
        job::start(
            world,
            entity,
            || whole?.cut(cut),
            move |world, pieces| replace::<E, Look>(world, entity, pieces?),
        );
    }
}

fn replace<E: Engine, Look: Component + Clone>(
    world: &mut World,
    entity: Entity,
    pieces: Vec<(Piece, Union, Surfaces)>,
) -> Result<(), Cause> {
    if pieces.len() < 2 {
        return Ok(());
    }
    let (solid, mut place) =
        (world.get::<Solid>(entity).cloned().unwrap_or_default(), placement(world, entity));
    check(solid.density, place.scale)?;
    let body = lineage(world, entity).find_map(|body| Some((body, E::motion(world, body)?)));
    if let Some((_, motion)) = body.filter(|(body, _)| *body == entity) {
        // The transform may be smoothed for drawing.
        (place.translation, place.rotation) = (motion.pose.translation, motion.pose.rotation);
    }
    let spawn = |(piece, shape, surfaces): (Piece, Union, Surfaces)| {
        let mass = weighed(piece.mass_properties(), place.scale, solid.density);
        let parts = (Remnant(piece.into()), solid.clone(), place, GlobalTransform::from(place));
        let new = world.spawn((parts, Visibility::default())).id();
        body.iter().map(|(body, _)| *body).chain([entity]).for_each(|old| E::inherit(world, old, new));
        copy::<Look>(world, entity, new);
        copy::<Inside<Look>>(world, entity, new);
        surfaces.spawn::<Look>(world, new, entity);
        E::set_collider(world, new, shape_at(shape, place.scale), mass);
        let centre = place.translation + place.rotation * mass.local_com;
        E::set_body(world, new, Some(body.map(|(_, motion)| motion.at(centre)).unwrap_or_default()));
        new
    };
    let pieces = pieces.into_iter().map(spawn).collect();
    world.trigger(Broken { entity, pieces });
    // An observer may have despawned it already.
    _ = world.try_despawn(entity);
    Ok(())
}

fn copy<C: Component + Clone>(world: &mut World, from: Entity, to: Entity) {
    if let Some(component) = world.get::<C>(from).cloned() {
        world.entity_mut(to).insert(component);
    }
}
