//! Colliders for all the meshes below an entity.

use std::collections::HashMap;

use bevy::prelude::*;
use hullsmith::parry_0_31::parry3d::mass_properties::MassProperties;
use hullsmith::parry_0_31::{LevelShapes, Union};
use hullsmith::scene::{Level, LevelParams, LevelReport, Node, Scene};

use crate::job::{self, Job};
use crate::mass::{check, narrow, placement, shape_at, weighed};
use crate::meshes::{from_bevy, mesh_of};
use crate::{Cause, Engine};

/// Gives the meshes below an entity their colliders, once there are any and all of them are loaded. Rules match the
/// entities' [`Name`]s. All that is static becomes one collider, on a new child of this entity.
#[derive(Clone, Component, Debug)]
#[component(immutable)]
#[require(Transform)]
#[non_exhaustive]
pub struct LevelColliders {
    /// How closely the hulls fit, and the rules.
    pub params: LevelParams,
    /// That of the dynamic bodies that no rule gives a density or a mass. By default 1,000.
    pub density: f32,
}

impl Default for LevelColliders {
    fn default() -> Self {
        Self::new(LevelParams::default())
    }
}

impl LevelColliders {
    /// Colliders by these settings.
    pub fn new(params: LevelParams) -> Self {
        Self { params, density: 1000.0 }
    }

    /// Sets [`density`](#structfield.density).
    #[must_use]
    pub fn density(self, density: f32) -> Self {
        Self { density, ..self }
    }
}

/// Triggered when a level has its colliders, so that the game can let things loose in it.
#[derive(Debug, EntityEvent)]
#[non_exhaustive]
pub struct LevelFitted {
    /// The entity that has the [`LevelColliders`].
    pub entity: Entity,
    /// What the fit came to.
    pub report: LevelReport,
}

#[derive(Component)]
pub(crate) struct Started;

/// An entity, and the entities whose meshes are together its own.
struct Gathered {
    entity: Entity,
    node: Node,
    meshes: Vec<Entity>,
}

/// The entities from `root` down, each after its parent. The root has only its scale, as the colliders move with it.
fn gather(world: &World, root: Entity) -> Vec<Gathered> {
    let (mut all, mut waiting) = (Vec::new(), vec![(root, None)]);
    let has_mesh = |entity: &Entity| world.entity(*entity).contains::<Mesh3d>();
    let transform_of = |entity: Entity| world.get::<Transform>(entity).copied().unwrap_or_default();
    while let Some((entity, parent)) = waiting.pop() {
        let children = world.get::<Children>(entity).map(|own| own.to_vec()).unwrap_or_default();
        // Bevy makes a child of each material of a glTF's mesh, and those are one solid.
        let is_primitive = |child: &Entity| {
            has_mesh(child)
                && transform_of(*child) == Transform::IDENTITY
                && !world.entity(*child).contains::<Children>()
        };
        let (mut meshes, mut below): (Vec<Entity>, Vec<Entity>) =
            children.iter().partition(|child| is_primitive(child));
        if meshes.len() < 2 || entity == root {
            (meshes, below) = (Vec::new(), children);
        }
        meshes.extend(Some(entity).filter(has_mesh));
        let transform = if entity == root {
            Transform::from_scale(placement(world, root).scale)
        } else {
            transform_of(entity)
        };
        let name = world.get::<Name>(entity).map_or("", Name::as_str);
        let mut node = Node::new(name).transform(transform.to_matrix().as_dmat4().to_cols_array_2d());
        node.parent = parent;
        waiting.extend(below.into_iter().rev().map(|child| (child, Some(all.len()))));
        all.push(Gathered { entity, node, meshes });
    }
    all
}

fn joined(meshes: Vec<Result<Mesh, Cause>>) -> Result<hullsmith::Mesh, Cause> {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for mesh in meshes {
        let (mesh, first) = (from_bevy(&mesh?)?, positions.len() as u32);
        positions.extend(mesh.positions());
        triangles.extend(mesh.triangles().iter().map(|corners| corners.map(|corner| first + corner)));
    }
    Ok(hullsmith::Mesh::new::<f64>(&positions, &triangles)?)
}

pub(crate) fn start<E: Engine>(
    world: &mut World,
    waiting: &mut QueryState<(Entity, &LevelColliders), (Without<Started>, Without<Job>)>,
) {
    let waiting: Vec<_> = waiting.iter(world).map(|(root, settings)| (root, settings.clone())).collect();
    for (root, LevelColliders { params, density }) in waiting {
        let mut all = gather(world, root);
        let id = |entity: &Entity| world.get::<Mesh3d>(*entity).map(|mesh| mesh.id());
        let is_loaded = |id| world.get_resource::<Assets<Mesh>>().is_some_and(|assets| assets.contains(id));
        let ids: Vec<_> = all.iter().flat_map(|own| &own.meshes).filter_map(id).collect();
        if ids.is_empty() || !ids.into_iter().all(is_loaded) {
            continue;
        }
        let (mut known, mut meshes) = (HashMap::new(), Vec::new());
        for own in all.iter_mut().filter(|own| !own.meshes.is_empty()) {
            own.node.mesh =
                Some(*known.entry(Vec::from_iter(own.meshes.iter().map(id))).or_insert_with(|| {
                    meshes.push(own.meshes.iter().map(|&entity| mesh_of(world, entity)).collect());
                    meshes.len() - 1
                }));
        }
        let (entities, nodes): (Vec<Entity>, Vec<Node>) =
            all.into_iter().map(|own| (own.entity, own.node)).unzip();
        let scale = placement(world, root).scale;
        let work = move || {
            check(density, scale)?;
            let mut scene = Scene::default();
            meshes.into_iter().try_for_each(|own| joined(own).map(|mesh| _ = scene.add_mesh(mesh)))?;
            nodes.into_iter().try_for_each(|node| scene.add_node(node).map(drop))?;
            let level = Level::fit(&scene, &params)?;
            Ok((LevelShapes::new(&level)?, level))
        };
        world.entity_mut(root).insert(Started);
        job::start(world, root, work, move |world, result| {
            result.map(|(shapes, level)| insert::<E>(world, &entities, shapes, &level, density))
        });
    }
}

fn insert<E: Engine>(
    world: &mut World,
    entities: &[Entity],
    shapes: LevelShapes,
    level: &Level,
    density: f32,
) {
    let frame = placement(world, entities[0]).with_scale(Vec3::ONE);
    // The shapes have their true size, so each goes on a child that undoes its parent's scale.
    let add = |world: &mut World, parent: Entity, pose: Transform, shape: Union, mass| {
        let above = placement(world, parent);
        // rapier reads a new body's global transform before Bevy has worked it out.
        let global = GlobalTransform::from(frame * pose);
        let child = world.spawn((global.reparented_to(&above.into()), global, ChildOf(parent))).id();
        E::set_collider(world, child, shape_at(shape, above.scale), mass);
        child
    };
    if let Some(shape) = shapes.fixed {
        let child = add(world, entities[0], Transform::IDENTITY, shape, MassProperties::default());
        E::set_body(world, child, None);
    }
    for (shape, body) in shapes.bodies.into_iter().zip(level.bodies()) {
        let entity = entities[body.node];
        if world.get_entity(entity).is_err() {
            continue;
        }
        let rotation = Quat::from_array(body.pose.rotation.map(|part| part as f32));
        let pose = Transform::from_translation(narrow(body.pose.position)).with_rotation(rotation);
        add(
            world,
            entity,
            pose,
            shape,
            weighed(body.mass, Vec3::ONE, body.density.map_or(density, |own| own as f32)),
        );
        if !world.entity(entity).contains::<E::Body>() {
            E::set_body(world, entity, body.is_dynamic.then(Default::default));
        }
    }
    world.trigger(LevelFitted { entity: entities[0], report: level.report().clone() });
}
