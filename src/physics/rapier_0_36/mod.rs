//! Colliders, pieces, levels, ragdolls and destructible structures for rapier 0.36.

mod contacts;
mod explosion;
mod level;
mod material;
mod ragdoll;
mod sets;
mod structure;

pub use rapier3d;
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, Pose, RigidBodyHandle, SharedShape};

pub use explosion::explode;
pub use level::{LevelHandles, insert_level};
pub use ragdoll::insert_ragdoll;
pub use sets::Sets;
pub use structure::{Snapshot, Structure, StructureParams};

use self::material::{body_like, check_density, collider_like};
use super::parry_0_31::{Union, mass_properties, narrow, wide};
use crate::error::require;
use crate::geometry::Vec3;
use crate::{Decomposition, Error, MassProperties, Piece, Result};

/// One collider of all the hulls and primitives, with the solid's own mass at `density`, and the point of the mesh
/// that is at the collider's origin.
///
/// Its shape is a [`Union`], so bodies cross the seams between the parts smoothly.
///
/// Place the body at that point, or move the collider there to keep the mesh's frame:
///
/// ```
/// use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};
/// # let mesh = hullsmith::Mesh::new(&[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
///
/// let parts = hullsmith::decompose(&mesh, &hullsmith::Params::default())?;
/// let (collider, origin) = collider(&parts, 600.0)?;
/// let collider = collider.translation(origin.map(|x| x as f32).into());
/// let (_, handle) = PhysicsWorld::new().insert(RigidBodyBuilder::dynamic(), collider.clone());
/// assert!((collider.build().mass() - 100.0).abs() < 1e-3);
/// # Ok::<(), hullsmith::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::BadArgument`](crate::Error::BadArgument) if the density is negative or not finite, or
/// the hulls are too large or too small for `f32`.
pub fn collider(parts: &Decomposition, density: f32) -> Result<(ColliderBuilder, [f64; 3])> {
    let mass = parts.mass_properties();
    weighed(Union::new(parts, mass.center)?, &mass, density)
}

/// As [`collider`], for one piece.
///
/// # Errors
///
/// As [`collider`], and if the piece has no hulls.
pub fn piece_collider(piece: &Piece, density: f32) -> Result<(ColliderBuilder, [f64; 3])> {
    let mass = piece.mass_properties();
    weighed(Union::of_hulls(piece.hulls(), mass.center)?, &mass, density)
}

fn weighed(shape: Union, mass: &MassProperties, density: f32) -> Result<(ColliderBuilder, [f64; 3])> {
    check_density(density)?;
    let collider = ColliderBuilder::new(SharedShape::new(shape));
    Ok((collider.mass_properties(mass_properties(mass, density)), mass.center))
}

/// A collider of a `shape` that is in its body's frame, as the `mass` is.
fn in_place(shape: Union, mass: &MassProperties, density: f32) -> ColliderBuilder {
    let mut weight = mass_properties(mass, density);
    weight.local_com = narrow(&mass.center.into());
    ColliderBuilder::new(SharedShape::new(shape)).mass_properties(weight)
}

/// Replaces `body` by one dynamic body for each of `pieces`, and returns those in the same order.
///
/// `origin` is the point of the mesh that is at the origin of the body's first collider, as
/// [`collider`] returned it. Each new body's origin is its piece's centre of mass. The pieces share
/// the body's mass, and move as those parts of it did. They inherit its settings and those of that
/// collider, such as damping, friction, groups, events and hooks, but not the `user_data` that names it.
///
/// # Errors
///
/// [`Error::BadArgument`] if the body does not exist or has no collider, or a piece has no hulls.
/// The world is then unchanged.
pub fn replace_body(
    world: &mut PhysicsWorld,
    body: RigidBodyHandle,
    origin: [f64; 3],
    pieces: &[Piece],
) -> Result<Vec<RigidBodyHandle>> {
    let found =
        world.bodies.get(body).and_then(|old| Some((old, world.colliders.get(*old.colliders().first()?)?)));
    let (old, skin) = found.ok_or_else(|| Error::argument("body", "it must exist, and have a collider"))?;
    require(!pieces.is_empty(), "pieces", "there are none")?;
    let density =
        f64::from(old.mass()) / pieces.iter().map(|piece| piece.mass_properties().volume).sum::<f64>();
    let frame = old.position() * skin.position_wrt_parent().unwrap_or(&Pose::IDENTITY);
    let build = |piece: &Piece| {
        let (collider, center) = piece_collider(piece, density as f32)?;
        let pose = frame * Pose::from_translation(narrow(&(Vec3::from(center) - Vec3::from(origin))));
        let body =
            body_like(old).pose(pose).linvel(old.velocity_at_point(pose.translation)).angvel(old.angvel());
        Ok((body, collider_like(skin, collider)))
    };
    let built: Vec<_> = pieces.iter().map(build).collect::<Result<_>>()?;
    world.remove_body(body);
    Ok(built.into_iter().map(|(body, collider)| world.insert(body, collider).0).collect())
}
