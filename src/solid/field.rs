//! For every voxel, a point of the surface that is near to being the nearest.
//!
//! The distance to any point of the surface bounds the true distance from above, so the field is
//! safe wherever it says "close enough". The points are spread by jump flooding (Rong and Tan,
//! "Jump Flooding in GPU", 2006), one axis at a time.

use fearless_simd::{dispatch, f32x8, prelude::*};
use rayon::prelude::*;

use super::tree::Tree;
use crate::geometry::{Vec3, to_triangle};
use crate::simd::{self, Wide};
use crate::voxel::{Grid, Voxels};

/// The site of a voxel that the flood has not reached.
const NOWHERE: f32 = 1e3;

type Sites = [Vec<f32>; 3];

pub(super) struct Field {
    pub grid: Grid,
    sites: Sites,
    /// Outside, the distance to the site. Inside, minus a depth that is sure to be solid.
    pub signed: Vec<f32>,
    /// For voxels on the surface, the nearest triangle.
    triangles: Vec<u32>,
}

impl Field {
    /// A field that is sharp to at least `range` from the surface.
    pub fn new(tree: &Tree, voxels: &Voxels, range: f64) -> Self {
        let grid = voxels.grid;
        let layer = grid.strides()[2];
        let mut sites: Sites = [(); 3].map(|()| vec![NOWHERE; grid.len()]);
        let mut triangles = vec![0; grid.len()];
        layers(&mut sites, layer).zip(triangles.par_chunks_mut(layer)).for_each(
            |((z, mut sites), triangles)| {
                let mut hint = None;
                for index in voxels.surface[z * layer..][..layer].iter_ones() {
                    let centre = grid.centre([index % grid.size[0], index / grid.size[0], z]);
                    let triangle = *hint.insert(tree.nearest(&centre, hint).triangle);
                    let site = centre + to_triangle(&centre, &tree.surface.corners(triangle));
                    triangles[index] = triangle as u32;
                    sites
                        .iter_mut()
                        .zip(&site)
                        .for_each(|(axis, coordinate)| axis[index] = *coordinate as f32);
                }
            },
        );

        let centres =
            [0, 1].map(|axis| (0..layer).map(|index| grid.centre(grid.voxel(index))[axis] as f32).collect());
        let longest = ((0.5 * range / grid.spacing) as usize).clamp(2, 256).next_power_of_two();
        let jumps = std::iter::successors(Some(longest), |jump| (*jump > 1).then_some(jump / 2)).chain([1]);
        let mut spare = sites.clone();
        for offset in jumps.flat_map(|jump| grid.strides().map(|stride| stride * jump)) {
            layers(&mut spare, layer).for_each(|(z, into)| {
                let plane = Layer { centres: &centres, z: grid.centre([0, 0, z]).z as f32, start: z * layer };
                dispatch!(simd::level(), _ => plane.take_nearest(&sites, offset, into));
            });
            std::mem::swap(&mut sites, &mut spare);
        }

        let [mut signed, ..] = spare;
        let flooded = (2.0 * longest as f64 * grid.spacing) as f32;
        signed.par_chunks_mut(layer).enumerate().for_each(|(z, signed)| {
            let plane = Layer { centres: &centres, z: grid.centre([0, 0, z]).z as f32, start: z * layer };
            let own = plane.view(&sites, plane.start);
            (0..layer).for_each(|index| signed[index] = plane.squared(own, index).sqrt());
            for index in voxels.solid[plane.start..][..layer].iter_ones() {
                // The site may not be the nearest point, by less than this allows for.
                signed[index] = (grid.spacing as f32 - 0.9 * signed[index].min(flooded)).min(0.0);
            }
        });
        Self { grid, sites, signed, triangles }
    }

    #[inline]
    fn site(&self, index: usize) -> Vec3 {
        Vec3::from_fn(|axis, _| self.sites[axis][index].into())
    }

    /// Every point within `radius` of `point` is at most this plus `radius` from the solid.
    #[inline]
    pub fn ceiling(&self, point: &Vec3) -> f64 {
        let voxel = self.grid.locate(point);
        f64::from(self.signed[self.grid.index(voxel)]) + (point - self.grid.centre(voxel)).norm()
    }

    /// The distance to the solid, to within about a voxel.
    #[inline]
    pub fn estimate(&self, point: &Vec3) -> f64 {
        let index = self.grid.index(self.grid.locate(point));
        if self.signed[index] <= 0.0 { 0.0 } else { (self.site(index) - point).norm() }
    }

    /// A triangle near `point`.
    #[inline]
    pub fn hint(&self, point: &Vec3) -> usize {
        let site = self.site(self.grid.index(self.grid.locate(point)));
        self.triangles[self.grid.index(self.grid.locate(&site))] as usize
    }

    /// The sites of the eight voxels around `point`.
    #[inline(always)]
    pub fn sites_around<S: Simd>(&self, simd: S, point: &Vec3) -> Wide<S> {
        let first = self.grid.index(self.grid.below(point));
        let [_, row, layer] = self.grid.strides();
        let rows = [first, first + row, first + layer, first + row + layer];
        Wide([
            pairs(simd, &self.sites[0], rows),
            pairs(simd, &self.sites[1], rows),
            pairs(simd, &self.sites[2], rows),
        ])
    }
}

#[inline(always)]
fn pairs<S: Simd>(simd: S, values: &[f32], [a, b, c, d]: [usize; 4]) -> f32x8<S> {
    let (a, b, c, d) = (&values[a..a + 2], &values[b..b + 2], &values[c..c + 2], &values[d..d + 2]);
    f32x8::load_array(simd, [a[0], a[1], b[0], b[1], c[0], c[1], d[0], d[1]])
}

fn layers(
    [x, y, z]: &mut Sites,
    layer: usize,
) -> impl IndexedParallelIterator<Item = (usize, [&mut [f32]; 3])> {
    let layers = (x.par_chunks_mut(layer), y.par_chunks_mut(layer), z.par_chunks_mut(layer));
    layers.into_par_iter().map(|(x, y, z)| [x, y, z]).enumerate()
}

/// The voxels at one height.
struct Layer<'a> {
    centres: &'a [Vec<f32>; 2],
    z: f32,
    start: usize,
}

impl Layer<'_> {
    /// A layer's worth of sites. One that starts mid-row pairs some voxels with far ones, whose
    /// sites are merely poor candidates.
    #[inline(always)]
    fn view<'s>(&self, sites: &'s Sites, start: usize) -> [&'s [f32]; 3] {
        let length = self.centres[0].len();
        let start = start.min(sites[0].len() - length);
        [&sites[0][start..][..length], &sites[1][start..][..length], &sites[2][start..][..length]]
    }

    #[inline(always)]
    fn squared(&self, [x, y, z]: [&[f32]; 3], index: usize) -> f32 {
        let (dx, dy, dz) =
            (x[index] - self.centres[0][index], y[index] - self.centres[1][index], z[index] - self.z);
        dx * dx + dy * dy + dz * dz
    }

    /// Gives each voxel the best of its own site and those `offset` voxels before and after it.
    #[inline(always)]
    fn take_nearest(&self, sites: &Sites, offset: usize, [x, y, z]: [&mut [f32]; 3]) {
        let length = self.centres[0].len();
        assert!(
            self.centres[1].len() == length && x.len() == length && y.len() == length && z.len() == length
        );
        let own = self.view(sites, self.start);
        let (before, after) =
            (self.view(sites, self.start.saturating_sub(offset)), self.view(sites, self.start + offset));
        for index in 0..length {
            let mut best = (self.squared(own, index), own[0][index], own[1][index], own[2][index]);
            for other in [before, after] {
                let candidate =
                    (self.squared(other, index), other[0][index], other[1][index], other[2][index]);
                best = if candidate.0 < best.0 { candidate } else { best };
            }
            (x[index], y[index], z[index]) = (best.1, best.2, best.3);
        }
    }
}
