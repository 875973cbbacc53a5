//! Boxes, cylinders, capsules and ellipsoids, as hulls.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::geometry::{Bounds, Vec3};
use crate::{Hull, convex_hull};

/// With these, a round shape's faces lie within 0.5% of its radius.
const SIDES: u32 = 48;
const RINGS: u32 = 12;

/// A shape around the origin. Its axis, if it has one, is z.
#[derive(Clone, Copy, Debug)]
pub(super) enum Primitive {
    Box { half_sides: Vec3 },
    Cylinder { radius: f64, half_length: f64 },
    Capsule { radius: f64, half_length: f64 },
    Ellipsoid { radii: Vec3 },
}

impl Primitive {
    /// `None` if it has no volume, which marks a placeholder.
    pub fn hull(&self) -> Option<Hull> {
        let points: Vec<Vec3> = match *self {
            Self::Box { half_sides } => {
                (0..8).map(|corner| Bounds { min: -half_sides, max: half_sides }.corner(corner)).collect()
            }
            Self::Cylinder { radius, half_length } => {
                circle(radius, half_length).chain(circle(radius, -half_length)).collect()
            }
            Self::Capsule { radius, half_length } => {
                both_ends(dome().map(|point| point * radius + Vec3::z() * half_length))
            }
            Self::Ellipsoid { radii } => both_ends(dome().map(|point| point.component_mul(&radii))),
        };
        convex_hull(&points.into_iter().map(<[f64; 3]>::from).collect::<Vec<_>>()).ok()
    }
}

fn circle(radius: f64, z: f64) -> impl Iterator<Item = Vec3> {
    let angles = (0..SIDES).map(|side| TAU * f64::from(side) / f64::from(SIDES));
    angles.map(move |angle| Vec3::new(radius * angle.cos(), radius * angle.sin(), z))
}

/// The upper half of the unit sphere.
fn dome() -> impl Iterator<Item = Vec3> {
    let latitudes = (0..RINGS).map(|ring| FRAC_PI_2 * f64::from(ring) / f64::from(RINGS));
    latitudes.flat_map(|latitude| circle(latitude.cos(), latitude.sin())).chain([Vec3::z()])
}

fn both_ends(top: impl Iterator<Item = Vec3>) -> Vec<Vec3> {
    top.flat_map(|point| [point, -point]).collect()
}
