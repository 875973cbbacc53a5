//! From triangles to voxels.

use std::ops::RangeInclusive;

use super::{Bits, Grid};
use crate::geometry::{Bounds, Vec3, upward_crossing};

/// Half a voxel, and a little more so that a triangle on a border marks both sides.
const REACH: f64 = 0.5 + 1e-3;

/// The whole numbers from `low` to `high`, neither of which is far below zero.
#[inline]
fn steps(low: f64, high: f64) -> RangeInclusive<i32> {
    // Truncation is a floor for positive numbers, and is one instruction everywhere.
    const SHIFT: f64 = (1 << 20) as f64;
    SHIFT as i32 - (SHIFT - low) as i32..=(high + SHIFT) as i32 - SHIFT as i32
}

/// The range along axis `along` of the triangle's part within `reach` of `at` on axis `across`.
#[inline]
fn span(corners: &[Vec3; 3], across: usize, at: f64, reach: f64, along: usize) -> (f64, f64) {
    let (mut low, mut high) = (f64::MAX, f64::MIN);
    for (from, to) in [(0, 1), (1, 2), (2, 0)] {
        let (from, to) = (&corners[from], &corners[to]);
        let (from, to) = if from[across] <= to[across] { (from, to) } else { (to, from) };
        if from[across] > at + reach || to[across] < at - reach {
            continue;
        }
        let slope = (to[along] - from[along]) / (to[across] - from[across]);
        let enters = if from[across] < at - reach {
            from[along] + slope * (at - reach - from[across])
        } else {
            from[along]
        };
        let leaves =
            if to[across] > at + reach { to[along] + slope * (at + reach - to[across]) } else { to[along] };
        low = low.min(enters.min(leaves));
        high = high.max(enters.max(leaves));
    }
    if low <= high { (low, high) } else { (1.0, -1.0) }
}

/// Marks every voxel that a triangle touches, and a few next to those.
pub(crate) fn rasterise(grid: &Grid, triangles: impl Iterator<Item = [Vec3; 3]>, bits: &mut Bits) {
    const WORD: usize = usize::BITS as usize;
    let (words, strides) = (bits.as_raw_mut_slice(), grid.strides());
    let mut mark = |index: usize| words[index / WORD] |= 1 << (index % WORD);
    for corners in triangles {
        let corners = corners.map(|corner| grid.scaled(&corner));
        let bounds = Bounds::of(&corners);
        let range = |axis: usize| steps(bounds.min[axis] - REACH, bounds.max[axis] + REACH);
        if bounds.size().max() < 0.5 {
            for z in range(2) {
                for y in range(1) {
                    range(0).for_each(|x| mark(grid.index([x, y, z].map(|step| step as usize))));
                }
            }
            continue;
        }
        // Walk the columns that the triangle covers when seen most nearly face on.
        let normal = (corners[1] - corners[0]).cross(&(corners[2] - corners[0]));
        let sliver = normal.amax() < 1e-9;
        let w = if sliver { bounds.size().imin() } else { normal.iamax() };
        let (u, v) = ((w + 1) % 3, (w + 2) % 3);
        let (u, v) = if bounds.size()[u] > bounds.size()[v] { (u, v) } else { (v, u) };
        let slopes = if sliver { [0.0; 2] } else { [-normal[u] / normal[w], -normal[v] / normal[w]] };
        let spread = if sliver { f64::MAX } else { REACH * (slopes[0].abs() + slopes[1].abs()) };
        for i in range(u) {
            let (from, to) = span(&corners, u, f64::from(i), REACH, v);
            let (floor, ceiling) = span(&corners, u, f64::from(i), REACH, w);
            for j in steps(from - REACH, to + REACH) {
                let depth = corners[0][w]
                    + slopes[0] * (f64::from(i) - corners[0][u])
                    + slopes[1] * (f64::from(j) - corners[0][v]);
                let column = i as usize * strides[u] + j as usize * strides[v];
                for k in steps((depth - spread).max(floor) - REACH, (depth + spread).min(ceiling) + REACH) {
                    mark(column + k as usize * strides[w]);
                }
            }
        }
    }
}

/// Reports where the triangle crosses the vertical lines at whole x and y: the line, the height,
/// and 1 if the triangle faces up or -1 if down. No coordinate may be negative.
#[inline]
pub(crate) fn for_each_crossing(corners: &[Vec3; 3], mut report: impl FnMut([usize; 2], f64, i32)) {
    const SLACK: f64 = 1e-6;
    let bounds = Bounds::of(corners);
    for y in steps(bounds.min.y - SLACK, bounds.max.y + SLACK) {
        let narrow = bounds.size().x < 2.0;
        let (from, to) =
            if narrow { (bounds.min.x, bounds.max.x) } else { span(corners, 1, f64::from(y), SLACK, 0) };
        for x in steps(from - SLACK, to + SLACK) {
            if let Some((z, sign)) = upward_crossing(corners, f64::from(x), f64::from(y)) {
                report([x as usize, y as usize], z, sign);
            }
        }
    }
}
