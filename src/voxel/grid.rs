//! Where the voxels are.

use bitvec::{order::Lsb0, vec::BitVec};

use crate::geometry::{Bounds, Vec3};

/// One bit for each voxel, with x varying fastest.
pub(crate) type Bits = BitVec<usize, Lsb0>;

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    /// The centre of the first voxel.
    pub origin: Vec3,
    pub spacing: f64,
    per_unit: f64,
    pub size: [usize; 3],
}

impl Grid {
    /// A grid whose outermost voxels lie clear of `bounds`.
    pub fn around(bounds: &Bounds, spacing: f64) -> Self {
        // Uneven margins keep the centres off a model's planes of symmetry and its diagonals.
        let margin = Vec3::new(1.0137, 1.0291, 1.0453) * spacing;
        let size = (bounds.size() + 2.0 * margin).map(|side| (side / spacing).ceil() as usize + 1);
        Self { origin: bounds.min - margin, spacing, per_unit: 1.0 / spacing, size: size.into() }
    }

    pub fn len(&self) -> usize {
        self.size.iter().product()
    }

    pub fn no_bits(&self) -> Bits {
        Bits::repeat(false, self.len())
    }

    #[inline]
    pub fn index(&self, [x, y, z]: [usize; 3]) -> usize {
        x + self.size[0] * (y + self.size[1] * z)
    }

    #[inline]
    pub fn voxel(&self, index: usize) -> [usize; 3] {
        let row = index / self.size[0];
        [index % self.size[0], row % self.size[1], row / self.size[1]]
    }

    /// The steps in index between neighbours along each axis.
    #[inline]
    pub fn strides(&self) -> [usize; 3] {
        [1, self.size[0], self.size[0] * self.size[1]]
    }

    #[inline]
    pub fn centre(&self, voxel: [usize; 3]) -> Vec3 {
        self.origin
            + Vec3::new(voxel[0] as i32 as f64, voxel[1] as i32 as f64, voxel[2] as i32 as f64) * self.spacing
    }

    /// `point` in voxels from the first centre.
    #[inline]
    pub fn scaled(&self, point: &Vec3) -> Vec3 {
        (point - self.origin) * self.per_unit
    }

    /// The voxel that holds `point`, or the nearest.
    #[inline]
    pub fn locate(&self, point: &Vec3) -> [usize; 3] {
        // Adding this rounds to a whole number, and leaves it in the low bits.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let scaled = self.scaled(point);
        let step = |axis: usize| {
            (((scaled[axis] + ROUNDER).to_bits() as i32).max(0) as usize).min(self.size[axis] - 1)
        };
        [step(0), step(1), step(2)]
    }
}
