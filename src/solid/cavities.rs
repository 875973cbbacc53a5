//! Space that is sealed off from outside, judged on a grid of its own so that the tolerance has no say.

use super::tree::Tree;
use super::winding::Winding;
use crate::geometry::{Bounds, EPSILON, Vec3, area_vector, mean, unit};
use crate::mesh::shells_by_vertices;
use crate::voxel::{Bits, Grid, VoxelSet, Voxels, rasterise};

/// The widest gap that still seals, as a share of the diagonal.
pub(crate) const WIDEST_SEAL: f64 = 0.005;

pub(super) struct Sealed {
    /// Here `solid` marks the sealed voxels.
    voxels: Voxels,
}

impl Sealed {
    /// The sealed space, if `coarse` hints at any and a closer look confirms it.
    pub fn find(
        tree: &Tree,
        bounds: &Bounds,
        coarse: &Voxels,
        is_solid: impl Fn(&Vec3) -> bool,
    ) -> Option<Self> {
        let voids = coarse.voids();
        let (outside, pockets) = voids.split_first()?;
        if pockets.iter().all(|pocket| has_straight_exit(tree, &coarse.grid, pocket, outside)) {
            return None;
        }
        // A gap two voxels wide always holds one that no triangle touches.
        let grid = Grid::around(bounds, 0.5 * WIDEST_SEAL);
        let mut voxels = Voxels { grid, surface: grid.no_bits(), solid: grid.no_bits() };
        rasterise(&grid, tree.surface.iter(), &mut voxels.surface);
        for void in voxels.voids().iter().skip(1) {
            if !samples(&grid, void).all(|point| is_solid(&point)) {
                void.ranges(&grid).for_each(|range| voxels.solid[range].fill(true));
            }
        }
        voxels.solid.any().then_some(Self { voxels })
    }

    pub fn contains(&self, tree: &Tree, point: &Vec3) -> bool {
        let Voxels { grid, surface, solid } = &self.voxels;
        let voxel = grid.locate(point);
        if !surface[grid.index(voxel)] {
            return solid[grid.index(voxel)];
        }
        if !neighbours(grid, voxel).any(|other| solid[grid.index(other)]) {
            return false;
        }
        // Next to a wall, a point is in the same space as the nearest clear voxel that it can see.
        let mut clear: Vec<_> =
            neighbours(grid, voxel).filter(|&other| !surface[grid.index(other)]).collect();
        clear.sort_by_cached_key(|&other| (grid.centre(other) - point).norm_squared().to_bits());
        let seen = clear.into_iter().find(|&other| !tree.blocks(point, &grid.centre(other)));
        seen.is_none_or(|other| solid[grid.index(other)])
    }

    /// Marks the voxels of another grid whose centres are sealed.
    pub fn fill(&self, tree: &Tree, grid: &Grid, solid: &mut Bits) {
        let sealed = |&index: &usize| self.contains(tree, &grid.centre(grid.voxel(index)));
        for index in solid.iter_zeros().filter(sealed).collect::<Vec<_>>() {
            solid.set(index, true);
        }
    }
}

/// A point just inside each shell that faces its own hollow, however small that is beside the voxels.
pub(super) fn hollows(winding: &Winding) -> Vec<Vec3> {
    let surface = &winding.tree.surface;
    let (labels, count) = shells_by_vertices(&surface.triangles, surface.positions.len());
    let mut shells = vec![(0.0, 0.0, [Vec3::zeros(); 3]); count];
    for (face, label) in surface.iter().zip(labels).filter(|_| count > 1) {
        let ((volume, area, _), normal) = (shells[label as usize], area_vector(&face));
        shells[label as usize] = (volume + normal.dot(&face[0]) / 3.0, area + normal.norm(), face);
    }
    let point = |(volume, area, wall): &(f64, f64, [Vec3; 3])| {
        mean(wall) - unit(area_vector(wall)) * (0.1 * volume / area)
    };
    // A film that rounding left has no room for a point.
    let is_clear =
        |point: &Vec3| winding.tree.nearest(point, None).distance > 10.0 * EPSILON && !winding.holds(point);
    shells.iter().filter(|(volume, ..)| *volume < 0.0).map(point).filter(is_clear).collect()
}

fn neighbours(grid: &Grid, voxel: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    let [xs, ys, zs] =
        [0, 1, 2].map(|axis| voxel[axis].saturating_sub(2)..grid.size[axis].min(voxel[axis] + 3));
    zs.flat_map(move |z| {
        let xs = xs.clone();
        ys.clone().flat_map(move |y| xs.clone().map(move |x| [x, y, z]))
    })
}

/// The centres of a few voxels from all over the set.
fn samples(grid: &Grid, set: &VoxelSet) -> impl Iterator<Item = Vec3> {
    let step = set.ranges(grid).count().div_ceil(4);
    set.ranges(grid)
        .skip(step / 2)
        .step_by(step)
        .map(|range| grid.centre(grid.voxel(range.start + range.len() / 2)))
}

/// Whether a ball too large for a seal can roll straight out. Most pockets are only holes that are
/// narrower than the voxels, and this spares them the fine grid.
fn has_straight_exit(tree: &Tree, grid: &Grid, pocket: &VoxelSet, outside: &VoxelSet) -> bool {
    let escapes = |start: Vec3, direction: Vec3| {
        let mut point = start;
        while !outside.contains(grid.locate(&point)) {
            let clearance = tree.nearest(&point, None).distance;
            if clearance < 0.6 * WIDEST_SEAL || point.amax() > 1.0 {
                return point.amax() > 1.0;
            }
            point += direction * (clearance - 0.3 * WIDEST_SEAL);
        }
        true
    };
    let directions = (0..27).filter(|&code| code != 13).map(|code| {
        Vec3::from([code % 3, code / 3 % 3, code / 9].map(|step| f64::from(step - 1))).normalize()
    });
    samples(grid, pocket).any(|start| directions.clone().any(|direction| escapes(start, direction)))
}
