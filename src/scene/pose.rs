//! Where a rigid thing is.

use crate::geometry::{Rigid, Turn, Vec3};

/// A rotation, followed by a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// Where the origin goes.
    pub position: [f64; 3],
    /// A unit quaternion, in the order x, y, z, w.
    pub rotation: [f64; 4],
}

impl Pose {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };

    /// `inner`, followed by this pose.
    #[must_use]
    pub fn times(&self, inner: &Self) -> Self {
        Self::of(&(self.rigid() * inner.rigid()))
    }

    pub(crate) fn of(rigid: &Rigid) -> Self {
        Self { position: rigid.translation.vector.into(), rotation: rigid.rotation.coords.into() }
    }

    pub(crate) fn rigid(&self) -> Rigid {
        Rigid::from_parts(Vec3::from(self.position).into(), Turn::new_normalize(self.rotation.into()))
    }

    #[cfg(any(feature = "serde", feature = "rapier-0_36"))]
    pub(crate) fn is_sound(&self) -> bool {
        self.rigid().to_homogeneous().iter().all(|value| value.is_finite())
    }
}
