//! Shapes and masses in a mesh's own frame.

use bevy::math::{DMat3, DVec3};
use bevy::prelude::*;
use hullsmith::parry_0_31::parry3d::{mass_properties::MassProperties, shape::SharedShape};
use hullsmith::parry_0_31::{Union, mass_properties};

use crate::Cause;

pub(crate) fn narrow(point: [f64; 3]) -> Vec3 {
    DVec3::from(point).as_vec3()
}

pub(crate) fn wide(point: Vec3) -> [f64; 3] {
    point.as_dvec3().into()
}

/// The shape for an entity at `scale`.
pub(crate) fn shape_at(union: Union, scale: Vec3) -> SharedShape {
    SharedShape::new(if scale == Vec3::ONE { union } else { union.scalable() })
}

/// The mass of a solid at `density` once it is stretched by `scale`. Engines scale shapes, but not a given mass.
pub(crate) fn weighed(mut solid: hullsmith::MassProperties, scale: Vec3, density: f32) -> MassProperties {
    let (scale, inertia) = (scale.as_dvec3(), DMat3::from_cols_array_2d(&solid.inertia));
    let trace = |matrix: DMat3| DMat3::IDENTITY * (matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z);
    let (stretch, growth) = (DMat3::from_diagonal(scale), scale.element_product().abs());
    let spread = stretch * (trace(inertia) * 0.5 - inertia) * stretch * growth;
    solid.volume *= growth;
    solid.inertia = (trace(spread) - spread).to_cols_array_2d();
    let mut mass = mass_properties(&solid, density);
    mass.local_com = (DVec3::from(solid.center) * scale).as_vec3();
    mass
}

/// The entity's transform in the world. Its `GlobalTransform` may be a frame old.
pub(crate) fn placement(world: &World, entity: Entity) -> Transform {
    let transforms = lineage(world, entity).filter_map(|entity| world.get::<Transform>(entity));
    transforms.fold(Transform::IDENTITY, |below, transform| *transform * below)
}

/// The entity, its parent, and so on.
pub(crate) fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&entity| world.get::<ChildOf>(entity).map(ChildOf::parent))
}

pub(crate) fn check(density: f32, scale: Vec3) -> Result<(), Cause> {
    if !(density > 0.0 && density.is_finite()) {
        return Err(Cause::Unsuitable("its density must be positive and finite"));
    }
    let is_sound = scale.is_finite() && scale.min_element() > 0.0;
    if is_sound { Ok(()) } else { Err(Cause::Unsuitable("its scale must be positive and finite")) }
}
