//! Mass and inertia, as simulators accept them.

use std::io;

use nalgebra::UnitQuaternion;

use crate::MassProperties;
use crate::geometry::{Mat3, Vec3, principal_axes};

/// MuJoCo refuses a whole model for one moment of inertia, or one mass, that is under about half this.
pub(crate) const LEAST: f64 = 2e-14;

#[derive(Clone, Copy)]
pub(crate) struct Inertial {
    pub mass: f64,
    pub center: Vec3,
    /// About the centre.
    pub tensor: Mat3,
}

impl Inertial {
    pub fn of(solid: &MassProperties, density: f64) -> io::Result<Self> {
        let (mass, tensor) = (solid.volume * density, Mat3::from(solid.inertia) * density);
        if !tensor.iter().chain([&mass]).chain(&solid.center).all(|&value| (value as f32).is_finite()) {
            return Err(io::Error::other(
                "the mass or the inertia is too large for a simulator; check the units",
            ));
        }
        // A sheet's or a wire's tensor is at the very edge of what simulators take as physical.
        let spare = (1e-8 * tensor.trace()).max(LEAST - tensor.symmetric_eigenvalues().min());
        Ok(Self {
            mass: mass.max(LEAST),
            center: solid.center.into(),
            tensor: tensor + Mat3::identity() * spare,
        })
    }

    /// The tensor as xx, yy, zz, xy, xz and yz.
    pub fn entries(&self) -> [f64; 6] {
        let [[xx, xy, xz], [_, yy, yz], [_, _, zz]]: [[f64; 3]; 3] = self.tensor.into();
        [xx, yy, zz, xy, xz, yz]
    }

    pub fn principal(&self) -> (Vec3, UnitQuaternion<f64>) {
        principal_axes(&self.tensor)
    }
}
