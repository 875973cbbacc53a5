//! The solid's boundary where it is not the mesh: across holes, where the winding number passes
//! one half.
//!
//! A flat or small hole gets a fan on its own rim. Any other gets a surface net (Gibson,
//! "Constrained Elastic Surface Nets", 1998), whose border is drawn to the rim. With these added,
//! the triangles and the winding number agree on where the solid ends.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::winding::{Winding, is_solid};
use crate::geometry::{Bounds, EPSILON, Vec3, area_vector, corners, mean, to_triangle, unit};
use crate::mesh::{Surface, loops};
use crate::voxel::Grid;

/// A triangle makes the winding number jump by one. Smaller steps between voxels may be a membrane.
const JUMP: f32 = 0.9;

/// Fans over the holes where the solid ends at a fan, to within a small part of `spacing`.
pub(super) fn fans(open_edges: &[[u32; 2]], spacing: f64, winding: &Winding) -> Vec<[u32; 3]> {
    let bounds_solid = |triangle: &[u32; 3]| {
        let corners = corners(&winding.tree.surface.positions, triangle);
        let (centre, normal) = (mean(&corners), area_vector(&corners));
        let across =
            unit(normal) * (0.2 * normal.norm() / Bounds::of(&corners).diagonal()).min(0.05 * spacing);
        let parts_sides = |point: Vec3| {
            winding.at(&(point - across)) > 0.5 + EPSILON && !is_solid(winding.at(&(point + across)))
        };
        (across.norm() > EPSILON).then(|| corners.iter().all(|corner| parts_sides(centre.lerp(corner, 0.5))))
    };
    let fan = |ring: Vec<u32>| {
        let fan: Vec<[u32; 3]> = ring.windows(2).skip(1).map(|edge| [ring[0], edge[1], edge[0]]).collect();
        let mut verdicts = fan.iter().filter_map(bounds_solid).peekable();
        (verdicts.peek().is_some() && verdicts.all(|bounds| bounds)).then_some(fan)
    };
    loops(open_edges, winding.tree.surface.positions.len())
        .0
        .into_par_iter()
        .filter_map(fan)
        .flatten_iter()
        .collect()
}

/// The net over every hole that the voxels can see. It stays within `bounds`.
pub(super) fn net(grid: &Grid, bounds: &Bounds, windings: &[f32], winding: &Winding) -> Surface {
    let strides = grid.strides();
    let solid =
        |index: usize| is_solid(windings[index].into()) && bounds.holds(&grid.centre(grid.voxel(index)));
    let mut edges = Vec::new();
    for (axis, stride) in strides.into_iter().enumerate() {
        let passes = |&index: &usize| {
            solid(index) != solid(index + stride) && (windings[index] - windings[index + stride]).abs() < JUMP
        };
        edges.extend((0..grid.len() - stride).filter(passes).map(|index| (index, axis)));
    }
    let crossing = |&(index, axis): &(usize, usize)| {
        let ends = [index, index + strides[axis]].map(|end| grid.centre(grid.voxel(end)));
        let [inner, outer] = if solid(index) { ends } else { [ends[1], ends[0]] };
        (!winding.tree.blocks(&inner, &outer))
            .then(|| (index, axis, half_way(winding, inner, outer).sup(&bounds.min).inf(&bounds.max)))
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
    let (mut net, mut numbers) = (Surface::default(), FxHashMap::default());
    for &(index, axis, _) in &crossings {
        let [a, b, c, d] = cubes(index, axis).map(|cube| {
            *numbers.entry(cube).or_insert_with(|| {
                net.positions.push(vertex(cube));
                net.positions.len() as u32 - 1
            })
        });
        let falls = if solid(index) { windings[index] > 0.0 } else { windings[index + strides[axis]] < 0.0 };
        net.triangles.extend(if falls { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
    }
    net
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
