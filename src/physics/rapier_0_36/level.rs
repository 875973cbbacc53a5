//! A whole level in a world.

use rapier3d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SharedShape,
};

use super::in_place;
use super::material::check_density;
use crate::Result;
use crate::physics::parry_0_31::{LevelShapes, Union, pose_of};
use crate::scene::{Body, Level};

/// What [`insert_level`] put into a world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelHandles {
    /// The one collider of all that is static, unless everything moves.
    pub fixed: Option<ColliderHandle>,
    /// For each part of that collider, the index of its [instance](Level::instances).
    pub instances: Vec<usize>,
    /// One for each of the level's [bodies](Level::bodies). Its origin is its node's.
    pub bodies: Vec<RigidBodyHandle>,
}

/// Puts a level into `world`, in the level's units. `density` is the kilograms in a cubic metre of those dynamic
/// bodies that no rule gave a density or a mass.
///
/// # Errors
///
/// [`Error::BadArgument`](crate::Error::BadArgument) for a bad density, or those of [`LevelShapes::new`]. The world is
/// then unchanged.
pub fn insert_level(world: &mut PhysicsWorld, level: &Level, density: f32) -> Result<LevelHandles> {
    check_density(density)?;
    let LevelShapes { fixed, instances, bodies } = LevelShapes::new(level)?;
    let fixed = fixed.map(|shape| world.insert_collider(ColliderBuilder::new(SharedShape::new(shape)), None));
    let insert = |(shape, body): (Union, &Body)| {
        let density = body.density.unwrap_or(density.into()) * level.units().meters().powi(3);
        let own = if body.is_dynamic {
            RigidBodyBuilder::dynamic()
        } else {
            RigidBodyBuilder::kinematic_position_based()
        };
        world.insert(own.pose(pose_of(&body.pose.rigid())), in_place(shape, &body.mass, density as f32)).0
    };
    Ok(LevelHandles {
        fixed,
        instances,
        bodies: bodies.into_iter().zip(level.bodies()).map(insert).collect(),
    })
}
