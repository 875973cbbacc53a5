//! For every voxel, a point of the surface that is near to being the nearest.
//!
//! The distance to any point of the surface bounds the true distance from above, so the field is
//! safe wherever it says "close enough".

use fearless_simd::{f32x4, i32x4, prelude::*};
use rayon::prelude::*;

use super::flood::{Sites, flood, layers, no_sites, set_site};
use super::tree::Tree;
use crate::geometry::{Vec3, to_triangle};
use crate::simd::{self, Wide};
use crate::voxel::{Bits, Grid, Voxels};

pub(super) struct Field {
    pub grid: Grid,
    /// Each voxel's site and then its signed distance, side by side so that a look-up reads one cache line.
    entries: Vec<[f32; 4]>,
    /// For voxels on the surface, the nearest triangle.
    triangles: Vec<u32>,
}

impl Field {
    /// A field that is sharp to at least `range` from the surface.
    pub fn new(tree: &Tree, voxels: &Voxels, range: f64) -> Self {
        let grid = voxels.grid;
        let layer = grid.strides()[2];
        let mut sites = no_sites(&grid);
        let mut triangles = vec![0; grid.len()];
        layers(&mut sites, layer).zip(triangles.par_chunks_mut(layer)).for_each(
            |((z, mut sites), triangles)| {
                let mut hint = None;
                for index in voxels.surface[z * layer..][..layer].iter_ones() {
                    let centre = grid.centre([index % grid.size[0], index / grid.size[0], z]);
                    let triangle = *hint.insert(tree.nearest(&centre, hint).triangle);
                    let site = centre + to_triangle(&centre, &tree.surface.corners(triangle));
                    triangles[index] = triangle as u32;
                    set_site(&mut sites, index, &site);
                }
            },
        );
        let flooded = flood(&grid, &mut sites, range) as f32;
        let mut entries = entries(&grid, &sites);
        entries.par_chunks_mut(layer).enumerate().for_each(|(z, entries)| {
            for index in voxels.solid[z * layer..][..layer].iter_ones() {
                // The site may not be the nearest point, by less than this allows for.
                entries[index][3] = (grid.spacing as f32 - 0.9 * entries[index][3].min(flooded)).min(0.0);
            }
        });
        Self { grid, entries, triangles }
    }

    #[inline]
    pub fn site(&self, index: usize) -> Vec3 {
        let [x, y, z, _] = self.entries[index];
        Vec3::new(x.into(), y.into(), z.into())
    }

    /// Outside, the distance to the site. Inside, minus a depth that is sure to be solid.
    #[inline]
    pub fn signed(&self, index: usize) -> f32 {
        self.entries[index][3]
    }

    /// Every point within `radius` of `point` is at most this plus `radius` from the solid.
    #[inline]
    pub fn ceiling(&self, point: &Vec3) -> f64 {
        let voxel = self.grid.locate(point);
        f64::from(self.signed(self.grid.index(voxel))) + (point - self.grid.centre(voxel)).norm()
    }

    /// The distance to the solid, to within about a voxel.
    #[inline]
    pub fn estimate(&self, point: &Vec3) -> f64 {
        let index = self.grid.index(self.grid.locate(point));
        // Either side is as likely, so a branch would be mispredicted.
        f64::from(u8::from(self.signed(index) > 0.0)) * (self.site(index) - point).norm()
    }

    /// The height of `point` over the surface's tangent plane at the site of its voxel, unless that voxel's
    /// centre is on the surface. The `solid` voxels tell which side is up.
    #[inline]
    pub fn height(&self, point: &Vec3, solid: &Bits) -> Option<f64> {
        let voxel = self.grid.locate(point);
        let (index, centre) = (self.grid.index(voxel), self.grid.centre(voxel));
        let site = self.site(index);
        let length = (centre - site).norm();
        let signed_length = if solid[index] { -length } else { length };
        (length > 0.01 * self.grid.spacing).then(|| (centre - site).dot(&(point - site)) / signed_length)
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
        if f64::from(self.signed(index)) <= (distance - 0.5 * self.grid.spacing).max(0.0) {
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
        self.field.signed(self.index(voxel)) + (offset * offset).reduce_sum().sqrt() * self.spacing
    }

    /// As [`Field::estimate`].
    #[inline(always)]
    pub fn estimate(&self, point: f32x4<S>) -> f32 {
        let voxel: i32x4<S> = ((point - self.origin) * self.per_unit + 0.5).min(self.last).max(0.0).to_int();
        let entry = f32x4::load_array_ref(self.simd, &self.field.entries[self.index(voxel)]);
        let offset = (entry - point) * f32x4::load_array(self.simd, [1.0, 1.0, 1.0, 0.0]);
        f32::from(u8::from(entry[3] > 0.0)) * (offset * offset).reduce_sum().sqrt()
    }

    /// The sites of the eight voxels around `point`.
    #[inline(always)]
    pub fn sites_around(&self, point: f32x4<S>) -> Wide<S> {
        let first =
            self.index(((point - self.origin) * self.per_unit).min(self.last - 1.0).max(0.0).to_int());
        let [_, row, layer] = self.field.grid.strides();
        let (low, high) = (self.square(first, row), self.square(first + layer, row));
        Wide([low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2])])
    }

    /// The sites of four voxels in one layer.
    #[inline(always)]
    fn square(&self, first: usize, row: usize) -> [f32x4<S>; 3] {
        let entries = &self.field.entries[first..first + row + 2];
        simd::transposed([
            f32x4::load_array_ref(self.simd, &entries[0]),
            f32x4::load_array_ref(self.simd, &entries[1]),
            f32x4::load_array_ref(self.simd, &entries[row]),
            f32x4::load_array_ref(self.simd, &entries[row + 1]),
        ])
    }
}

/// Each voxel's site, and the distance to it.
fn entries(grid: &Grid, [x, y, z]: &Sites) -> Vec<[f32; 4]> {
    let mut entries = vec![[0.0; 4]; grid.len()];
    let (length, spacing) = (grid.size[0], grid.spacing as f32);
    entries.par_chunks_mut(length).enumerate().with_min_len(64).for_each(|(row, entries)| {
        let start = grid.centre([0, row % grid.size[1], row / grid.size[1]]).cast::<f32>();
        let [x, y, z] = [x, y, z].map(|axis| &axis[row * length..][..length]);
        for (at, entry) in entries.iter_mut().enumerate().take(length) {
            let (dx, dy, dz) =
                (x[at] - (start.x + spacing * at as i32 as f32), y[at] - start.y, z[at] - start.z);
            *entry = [x[at], y[at], z[at], (dx * dx + dy * dy + dz * dz).sqrt()];
        }
    });
    entries
}
