//! Gives every voxel a site that is near to being its nearest, by jump flooding (Rong and Tan, "Jump
//! Flooding in GPU", 2006), one axis at a time.

use fearless_simd::{dispatch, f32x8, prelude::*};
use rayon::prelude::*;

use crate::geometry::Vec3;
use crate::simd::{self, LANES, Wide};
use crate::voxel::Grid;

/// The site of a voxel that the flood has not reached.
const NOWHERE: f32 = 1e3;

/// A point for each voxel, as one array for each axis.
pub(super) type Sites = [Vec<f32>; 3];

pub(super) fn no_sites(grid: &Grid) -> Sites {
    [(); 3].map(|()| vec![NOWHERE; grid.len()])
}

#[inline]
pub(super) fn site(sites: &Sites, index: usize) -> Vec3 {
    Vec3::from_fn(|axis, _| sites[axis][index].into())
}

pub(super) fn set_site(sites: &mut [impl AsMut<[f32]>; 3], index: usize, point: &Vec3) {
    sites.iter_mut().zip(point).for_each(|(axis, coordinate)| axis.as_mut()[index] = *coordinate as f32);
}

/// Spreads the sites at least `range` far, and returns how far.
pub(super) fn flood(grid: &Grid, sites: &mut Sites, range: f64) -> f64 {
    let (centres, layer) = (centres(grid), grid.strides()[2]);
    let longest = ((0.5 * range / grid.spacing) as usize).clamp(2, 256).next_power_of_two();
    let jumps = std::iter::successors(Some(longest), |jump| (*jump > 1).then_some(jump / 2)).chain([1]);
    let mut spare = [(); 3].map(|()| vec![0.0; grid.len()]);
    for offset in jumps.flat_map(|jump| grid.strides().map(|stride| stride * jump)) {
        layers(&mut spare, layer).for_each(|(z, into)| {
            dispatch!(simd::level(), simd => Layer::new(grid, &centres, z).take_nearest(simd, sites, offset, into));
        });
        std::mem::swap(sites, &mut spare);
    }
    2.0 * longest as f64 * grid.spacing
}

/// From each voxel's centre to its site.
pub(super) fn distances(grid: &Grid, sites: &Sites) -> Vec<f32> {
    let (centres, mut distances) = (centres(grid), vec![0.0; grid.len()]);
    distances.par_chunks_mut(grid.strides()[2]).enumerate().for_each(|(z, into)| {
        dispatch!(simd::level(), simd => Layer::new(grid, &centres, z).distances(simd, sites, into));
    });
    distances
}

/// The x and the y of the voxels in a layer.
fn centres(grid: &Grid) -> [Vec<f32>; 2] {
    [0, 1]
        .map(|axis| (0..grid.strides()[2]).map(|index| grid.centre(grid.voxel(index))[axis] as f32).collect())
}

pub(super) fn layers(
    [x, y, z]: &mut Sites,
    layer: usize,
) -> impl IndexedParallelIterator<Item = (usize, [&mut [f32]; 3])> {
    let layers = x.par_chunks_mut(layer).zip(y.par_chunks_mut(layer)).zip(z.par_chunks_mut(layer));
    layers.map(|((x, y), z)| [x, y, z]).enumerate()
}

/// The voxels at one height.
struct Layer<'a> {
    centres: &'a [Vec<f32>; 2],
    z: f32,
    start: usize,
}

impl<'a> Layer<'a> {
    fn new(grid: &Grid, centres: &'a [Vec<f32>; 2], z: usize) -> Self {
        Self { centres, z: grid.centre([0, 0, z]).z as f32, start: z * grid.strides()[2] }
    }

    /// Where each run of eight voxels starts. The last run may overlap the one before.
    #[inline(always)]
    fn runs(&self) -> impl Iterator<Item = usize> + use<> {
        let last = self.centres[0].len() - LANES;
        (0..last).step_by(LANES).chain([last])
    }

    #[inline(always)]
    fn centres<S: Simd>(&self, simd: S, at: usize) -> Wide<S> {
        Wide([run(simd, &self.centres[0], at), run(simd, &self.centres[1], at), f32x8::splat(simd, self.z)])
    }

    /// Gives each voxel the best of its own site and those `offset` voxels before and after it.
    /// At the grid's edges that pairs it with far voxels, whose sites are merely poor candidates.
    #[inline(always)]
    fn take_nearest<S: Simd>(&self, simd: S, sites: &Sites, offset: usize, mut into: [&mut [f32]; 3]) {
        let last = sites[0].len() - LANES;
        for at in self.runs() {
            let (centres, own) = (self.centres(simd, at), self.start + at);
            let mut best = sites_at(simd, sites, own);
            let mut least = best.minus(centres).norm_squared();
            for other in [own.saturating_sub(offset), last.min(own + offset)] {
                let other = sites_at(simd, sites, other);
                let distance = other.minus(centres).norm_squared();
                let nearer = distance.simd_lt(least);
                least = least.min(distance);
                for axis in 0..3 {
                    best.0[axis] = nearer.select(other.0[axis], best.0[axis]);
                }
            }
            for (into, best) in into.iter_mut().zip(best.0) {
                best.store_slice(&mut into[at..at + LANES]);
            }
        }
    }

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, sites: &Sites, into: &mut [f32]) {
        for at in self.runs() {
            let offsets = sites_at(simd, sites, self.start + at).minus(self.centres(simd, at));
            offsets.norm_squared().sqrt().store_slice(&mut into[at..at + LANES]);
        }
    }
}

#[inline(always)]
fn run<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &values[at..at + LANES])
}

#[inline(always)]
fn sites_at<S: Simd>(simd: S, sites: &Sites, at: usize) -> Wide<S> {
    Wide([run(simd, &sites[0], at), run(simd, &sites[1], at), run(simd, &sites[2], at)])
}
