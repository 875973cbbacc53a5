//! Shapes for parry 0.31.
//!
//! parry works in `f32`, so every shape is moved to lie around zero. The point of the mesh that
//! went there is returned with it.

/// The methods of `Shape` that a wrapper answers as its `plain()` shape does.
macro_rules! as_plain {
    () => {
        fn compute_local_aabb(&self) -> Aabb {
            self.plain().compute_local_aabb()
        }

        fn compute_aabb(&self, pose: &Pose) -> Aabb {
            self.plain().compute_aabb(pose)
        }

        fn compute_local_bounding_sphere(&self) -> BoundingSphere {
            self.plain().compute_local_bounding_sphere()
        }

        fn mass_properties(&self, density: f32) -> MassProperties {
            self.plain().mass_properties(density)
        }

        fn ccd_thickness(&self) -> f32 {
            self.plain().ccd_thickness()
        }

        fn ccd_angular_thickness(&self) -> f32 {
            self.plain().ccd_angular_thickness()
        }

        /// Any other type would promise that a downcast to it succeeds.
        fn shape_type(&self) -> ShapeType {
            ShapeType::Custom
        }
    };
}

mod convex;
mod level;
mod seams;
mod small;
#[doc(hidden)]
pub mod stepping;
mod union;
mod visit;

pub use level::LevelShapes;
pub use parry3d;
use parry3d::mass_properties::MassProperties;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::{ConvexPolyhedron, SharedShape};
pub use union::Union;

use crate::geometry::{Bounds, EPSILON, Vec3};
use crate::{Decomposition, Error, Hull, Result};

/// The sizes whose squares `f32` can hold.
const SIZES: std::ops::Range<f64> = 1e-15..1e15;

/// One compound shape of all the hulls and primitives, and the point of the mesh that is at its origin: the
/// centre of mass. It suits queries. For a collider, a [`Union`] has better contacts.
///
/// # Errors
///
/// [`Error::BadArgument`] if the hulls are too large or too small for `f32`.
pub fn compound(parts: &Decomposition) -> Result<(SharedShape, [f64; 3])> {
    let origin = parts.mass_properties().center;
    Ok((SharedShape::new(Union::new(parts, origin)?.compound().clone()), origin))
}

/// One hull as a polyhedron, and the point of the mesh that is at its origin.
///
/// # Errors
///
/// [`Error::BadArgument`] if the hull is too large or too small for `f32`.
pub fn polyhedron(hull: &Hull) -> Result<(ConvexPolyhedron, [f64; 3])> {
    let points = hull.points();
    let (centre, size) = (crate::geometry::mean(&points), Bounds::of(&points).diagonal());
    // Rounding can collapse an edge or fold a sliver, so the hull is taken again afterwards.
    let rounded: Vec<Vec3> =
        points.iter().map(|point| ((point - centre) / size).cast::<f32>().cast()).collect();
    let shape = Hull::around(&rounded, EPSILON).filter(|_| SIZES.contains(&size)).and_then(|hull| {
        ConvexPolyhedron::from_convex_mesh(hull.points().iter().map(narrow).collect(), hull.triangles())?
            .scaled(Vector::splat(size as f32))
    });
    Ok((
        shape
            .ok_or_else(|| Error::argument("hull", format!("one of size {size:e} cannot be held in f32")))?,
        centre.into(),
    ))
}

/// The mass of a solid at `density`, about its centre of mass, which is the origin of [`compound`].
pub fn mass_properties(mass: &crate::MassProperties, density: f32) -> MassProperties {
    let (moments, rotation) = mass.principal_inertia();
    let frame = Rotation::from_array(rotation.map(|part| part as f32)).normalize();
    let inertia = narrow(&(Vec3::from(moments) * f64::from(density)));
    MassProperties::with_principal_inertia_frame(
        Vector::ZERO,
        (mass.volume * f64::from(density)) as f32,
        inertia,
        frame,
    )
}

pub(super) fn narrow(vector: &Vec3) -> Vector {
    Vector::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub(super) fn pose_of(rigid: &crate::geometry::Rigid) -> Pose {
    let rotation = Rotation::from_array(rigid.rotation.coords.cast::<f32>().into()).normalize();
    Pose::from_parts(narrow(&rigid.translation.vector), rotation)
}

pub(super) fn wide(vector: Vector) -> [f64; 3] {
    vector.to_array().map(f64::from)
}
