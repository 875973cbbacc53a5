//! Colliders for rapier 0.36.

pub use rapier3d;
use rapier3d::geometry::ColliderBuilder;

use super::parry_0_31::{compound, mass_properties};
use crate::error::require;
use crate::{Decomposition, Result};

/// One collider of all the hulls, with the solid's own mass at `density`, and the point of the mesh
/// that is at the collider's origin.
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
    check_density(density)?;
    let (shape, origin) = compound(parts)?;
    Ok((
        ColliderBuilder::new(shape).mass_properties(mass_properties(&parts.mass_properties(), density)),
        origin,
    ))
}

fn check_density(density: f32) -> Result<()> {
    require(density >= 0.0 && density.is_finite(), "density", "must be finite and not negative")
}
