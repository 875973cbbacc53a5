//! Planes, and the one predicate that says which side of a plane a point is on.

use super::{Bounds, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Below,
    On,
    Above,
}

impl Side {
    /// Heights within `band` of zero count as on the plane.
    #[inline]
    pub fn of(height: f64, band: f64) -> Self {
        if height > band {
            Self::Above
        } else if height < -band {
            Self::Below
        } else {
            Self::On
        }
    }
}

/// The points with `normal · x ≤ offset`. The normal has unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfSpace {
    pub normal: Vec3,
    pub offset: f64,
}

impl HalfSpace {
    #[inline]
    pub fn through(point: &Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The half-space across `normal` that just holds the points.
    pub fn tangent(points: &[Vec3], normal: Vec3) -> Self {
        Self { normal, offset: points.iter().map(|point| normal.dot(point)).fold(f64::MIN, f64::max) }
    }

    /// The six sides of a box.
    pub fn around(bounds: &Bounds) -> Vec<Self> {
        let sides = |axis: Vec3| [Self::through(&bounds.max, axis), Self::through(&bounds.min, -axis)];
        [Vec3::x(), Vec3::y(), Vec3::z()].into_iter().flat_map(sides).collect()
    }

    /// The signed distance from the bounding plane; positive outside.
    #[inline]
    pub fn height(&self, point: &Vec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// A key that planes share if they agree to about 0.004, unless they round to different sides.
    pub fn key(&self) -> [u16; 4] {
        [self.normal.x, self.normal.y, self.normal.z, self.offset]
            .map(|value| (value * 251.0 + 512.37) as u16)
    }

    pub fn flipped(&self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub fn raised(&self, distance: f64) -> Self {
        Self { normal: self.normal, offset: self.offset + distance }
    }

    /// The half-spaces below and above the plane.
    pub fn both_sides(&self) -> [Self; 2] {
        [*self, self.flipped()]
    }
}
