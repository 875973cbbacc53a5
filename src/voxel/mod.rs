//! Voxels: rasterising a surface, filling it, and slicing sets of voxels.

mod grid;
mod raster;
mod set;

pub(crate) use grid::{Bits, Grid};
pub(crate) use raster::{for_each_crossing, rasterise};
pub(crate) use set::VoxelSet;

use crate::geometry::Vec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Voxel {
    Outside,
    /// A triangle passes through it.
    Surface,
    Inside,
}

/// A solid in voxels, at two bits each.
pub(crate) struct Voxels {
    pub grid: Grid,
    /// The voxels that a triangle touches.
    pub surface: Bits,
    /// The voxels whose centre is in the solid.
    pub solid: Bits,
}

impl Voxels {
    #[inline]
    pub fn at(&self, point: &Vec3) -> Voxel {
        let index = self.grid.index(self.grid.locate(point));
        match (self.surface[index], self.solid[index]) {
            (true, _) => Voxel::Surface,
            (false, true) => Voxel::Inside,
            (false, false) => Voxel::Outside,
        }
    }

    /// Every voxel that holds some of the solid.
    pub fn occupied(&self) -> VoxelSet {
        VoxelSet::from_bits(&self.grid, &(self.surface.clone() | &self.solid))
    }

    /// The voxels that hold none of the solid, in connected groups. The first surrounds it.
    pub fn voids(&self) -> Vec<VoxelSet> {
        VoxelSet::from_bits(&self.grid, &!(self.surface.clone() | &self.solid)).islands()
    }
}
