//! For every voxel, a point of the surface that is near to being the nearest.
//!
//! The distance to any point of the surface bounds the true distance from above, so the field is
//! safe wherever it says "close enough". The points are spread by jump flooding (Rong and Tan,
//! "Jump Flooding in GPU", 2006), one axis at a time.

use fearless_simd::{dispatch, f32x4, f32x8, i32x4, prelude::*};
use rayon::prelude::*;

use super::tree::Tree;
use crate::geometry::{Vec3, to_triangle};
use crate::simd::{self, LANES, Wide};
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
                dispatch!(simd::level(), simd => plane.take_nearest(simd, &sites, offset, into));
            });
            std::mem::swap(&mut sites, &mut spare);
        }

        let [mut signed, ..] = spare;
        let flooded = (2.0 * longest as f64 * grid.spacing) as f32;
        signed.par_chunks_mut(layer).enumerate().for_each(|(z, signed)| {
            let plane = Layer { centres: &centres, z: grid.centre([0, 0, z]).z as f32, start: z * layer };
            dispatch!(simd::level(), simd => plane.distances(simd, &sites, signed));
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

    /// Whether `point` seems to be over `distance` from the solid, and whether that is beyond doubt.
    #[inline]
    pub fn seems_beyond(&self, point: &Vec3, distance: f64) -> Option<bool> {
        let index = self.grid.index(self.grid.locate(point));
        if f64::from(self.signed[index]) <= (distance - 0.5 * self.grid.spacing).max(0.0) {
            return None;
        }
        let surplus = (self.site(index) - point).norm() - distance;
        (surplus > 0.0).then_some(surplus > (0.6 * self.grid.spacing).max(2.0 * self.grid.spacing - distance))
    }

    #[inline(always)]
    pub fn view<S: Simd>(&self, simd: S) -> View<'_, S> {
        let Grid { origin, spacing, size, .. } = self.grid;
        let last = simd::narrow(simd, &Vec3::from(size.map(|count| count as f64 - 1.0)));
        View {
            simd,
            field: self,
            origin: simd::narrow(simd, &origin),
            last,
            spacing: spacing as f32,
            per_unit: spacing.recip() as f32,
        }
    }
}

/// The field, for points that are in registers.
pub(super) struct View<'a, S: Simd> {
    simd: S,
    field: &'a Field,
    origin: f32x4<S>,
    last: f32x4<S>,
    spacing: f32,
    per_unit: f32,
}

impl<S: Simd> View<'_, S> {
    #[inline(always)]
    fn index(&self, voxel: i32x4<S>) -> usize {
        self.field.grid.index([voxel[0] as usize, voxel[1] as usize, voxel[2] as usize])
    }

    /// As [`Field::ceiling`].
    #[inline(always)]
    pub fn ceiling(&self, point: f32x4<S>) -> f32 {
        let scaled = (point - self.origin) * self.per_unit;
        let voxel: i32x4<S> = (scaled + 0.5).min(self.last).max(0.0).to_int();
        let offset = scaled - voxel.to_float::<f32x4<S>>();
        self.field.signed[self.index(voxel)] + (offset * offset).reduce_sum().sqrt() * self.spacing
    }

    /// The sites of the eight voxels around `point`.
    #[inline(always)]
    pub fn sites_around(&self, point: f32x4<S>) -> Wide<S> {
        let first =
            self.index(((point - self.origin) * self.per_unit).min(self.last - 1.0).max(0.0).to_int());
        let ([_, row, layer], [x, y, z]) = (self.field.grid.strides(), &self.field.sites);
        let rows = [first, first + row, first + layer, first + row + layer];
        Wide([pairs(self.simd, x, rows), pairs(self.simd, y, rows), pairs(self.simd, z, rows)])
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
