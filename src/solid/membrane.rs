//! The solid's boundary where it is not the mesh: across holes, where the winding number passes
//! one half. It is meshed as a surface net (Gibson, "Constrained Elastic Surface Nets", 1998), whose
//! border is drawn to the rim but does not share the mesh's edges.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::winding::{Winding, is_solid};
use crate::geometry::{Bounds, EPSILON, Vec3, area_vector, mean, to_triangle, unit};
use crate::voxel::Grid;

/// A triangle makes the winding number jump by one. Smaller steps between voxels may be a membrane.
const JUMP: f32 = 0.9;

pub(super) fn membranes(grid: &Grid, windings: &[f32], winding: &Winding) -> Vec<[Vec3; 3]> {
    let (mut small, large) =
        rayon::join(|| small_lids(grid.spacing, winding), || net(grid, windings, winding));
    small.extend(large);
    small
}

/// The lids over holes that the voxels could miss, where the solid ends at them.
fn small_lids(spacing: f64, winding: &Winding) -> Vec<[Vec3; 3]> {
    let bounds_solid = |corners: &[Vec3; 3]| {
        let (size, normal) = (Bounds::of(corners).diagonal(), area_vector(corners));
        let (centre, width) = (mean(corners), normal.norm() / size);
        let across = unit(normal) * (0.1 * width).min(0.05 * spacing);
        let parts_sides =
            |point: Vec3| is_solid(winding.at(&(point - across))) && !is_solid(winding.at(&(point + across)));
        size < 6.0 * spacing
            && width > 0.002 * spacing
            && corners.iter().all(|corner| parts_sides(centre.lerp(corner, 0.5)))
    };
    winding.lids.triangles().collect::<Vec<_>>().into_par_iter().filter(bounds_solid).collect()
}

fn net(grid: &Grid, windings: &[f32], winding: &Winding) -> Vec<[Vec3; 3]> {
    let strides = grid.strides();
    let solid = |index: usize| is_solid(windings[index].into());
    let (border, mut edges) = (grid.index([1, 1, 1]), Vec::new());
    for (axis, stride) in strides.into_iter().enumerate() {
        let passes = |&index: &usize| {
            solid(index) != solid(index + stride) && (windings[index] - windings[index + stride]).abs() < JUMP
        };
        edges.extend((border..grid.len() - border).filter(passes).map(|index| (index, axis)));
    }
    let crossing = |&(index, axis): &(usize, usize)| {
        let ends = [index, index + strides[axis]].map(|end| grid.centre(grid.voxel(end)));
        let [inner, outer] = if solid(index) { ends } else { [ends[1], ends[0]] };
        (!winding.tree.blocks(&inner, &outer)).then(|| (index, axis, half_way(winding, inner, outer)))
    };
    let crossings: Vec<_> = edges.par_iter().with_min_len(32).filter_map(crossing).collect();

    // The four cubes around an edge, each named by its lowest voxel, anticlockwise about the edge.
    let cubes = |index: usize, axis: usize| {
        let (u, v) = (strides[(axis + 1) % 3], strides[(axis + 2) % 3]);
        [index, index - u, index - u - v, index - v]
    };
    let mut sums = FxHashMap::<usize, (Vec3, f64)>::default();
    for &(index, axis, point) in &crossings {
        for cube in cubes(index, axis) {
            let sum = sums.entry(cube).or_default();
            *sum = (sum.0 + point, sum.1 + 1.0);
        }
    }
    let vertex = |cube: usize| {
        let (sum, count) = sums[&cube];
        let corner = |code: usize| solid(cube + grid.index([code & 1, code >> 1 & 1, code >> 2]));
        let changes = (0..8)
            .flat_map(|code| [1, 2, 4].map(|bit| corner(code) != corner(code | bit)))
            .filter(|&change| change);
        // Where the mesh makes some of the changes, the cube is on the rim.
        if changes.count() as f64 > count {
            let triangle = winding.tree.nearest(&(sum / count), None).triangle;
            return sum / count + to_triangle(&(sum / count), &winding.tree.surface.corners(triangle));
        }
        sum / count
    };
    let quad = |&(index, axis, _): &(usize, usize, Vec3)| {
        let [a, b, c, d] = cubes(index, axis).map(vertex);
        if solid(index) { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] }
    };
    crossings.iter().flat_map(quad).collect()
}

/// Where the winding number passes one half, by false position. It is precise enough that a
/// membrane over a flat hole is flat.
fn half_way(winding: &Winding, mut inner: Vec3, mut outer: Vec3) -> Vec3 {
    let surplus = |point: &Vec3| winding.at(point).abs() - 0.5;
    let (mut above, mut below) = (surplus(&inner).max(EPSILON), surplus(&outer).min(-EPSILON));
    let mut point = inner;
    for _ in 0..8 {
        let previous = std::mem::replace(&mut point, inner.lerp(&outer, above / (above - below)));
        if (point - previous).norm() < 0.1 * EPSILON {
            break;
        }
        match surplus(&point) {
            value if value > 0.0 => (inner, above) = (point, value),
            value => (outer, below) = (point, value),
        }
    }
    point
}
