//! Whether every point of a triangle is near the solid, when the voxels are no coarser than "near".
//!
//! The distance to one point or one triangle of the surface is convex, so over a patch it is
//! largest at a corner. Patches are halved until some such witness clears all their corners.

use fearless_simd::{f32x8, prelude::*};

use super::{Excess, NARROW_MISS, Solid};
use crate::geometry::Vec3;
use crate::simd::Wide;
use crate::voxel::Voxel;

/// Four corners in a ring; the first two may be one point.
#[derive(Clone, Copy)]
struct Patch {
    corners: [Vec3; 4],
    /// A triangle that an exact query found near this patch's parent.
    near: Option<u32>,
}

/// Each level leaves one patch waiting, and the finest is far fewer halvings down than this.
const DEEPEST: usize = 40;

impl Solid {
    #[inline(always)]
    pub(super) fn excess_by_field<S: Simd>(
        &self,
        simd: S,
        triangle: &[Vec3; 3],
        limit: f64,
    ) -> Option<Excess> {
        let (limit_squared, bar) = ((limit * limit) as f32, NARROW_MISS * limit);
        let bar_squared = (bar * bar) as f32;
        crate::tick(2);
let mut waiting = Vec::with_capacity(DEEPEST);
        waiting.extend(right_triangles(triangle).map(|corners| Patch { corners, near: None }));
        while let Some(Patch { corners, mut near }) = waiting.pop() {
            crate::tick(1);
let [a, b, c, d] = corners;
            let centre = (a + b + c + d) * 0.25;
            let spokes = [a - centre, b - centre, c - centre, d - centre];
            let radius =
                spokes.iter().map(Vec3::norm_squared).fold(0.0, |a, b| if a > b { a } else { b }).sqrt();
            if self.field.ceiling(&centre) + radius <= limit {
                continue;
            }
            let sites = self.field.sites_around(simd, &centre);
            if radius < limit {
                let mut farthest = sites.minus(Wide::splat(simd, &a)).norm_squared();
                for corner in [&b, &c, &d] {
                    farthest = farthest.max(sites.minus(Wide::splat(simd, corner)).norm_squared());
                }
                if farthest.simd_le(limit_squared).any_true() {
                    continue;
                }
            }
            let mut centre_is_near =
                sites.minus(Wide::splat(simd, &centre)).norm_squared().simd_le(bar_squared).any_true();
            let probes = corners_and_centre(simd, &corners, &centre);
            if let Some(triangle) =
                near.or_else(|| self.has_large_triangles.then(|| self.field.hint(&centre) as u32))
            {
                let distances = self.boundary().distances_squared(simd, triangle as usize, probes);
                if distances.simd_le(limit_squared).all_true() {
                    continue;
                }
                centre_is_near |= distances[4] <= bar_squared;
            }
            if !centre_is_near {
                let mut inside = self.voxels.at(&centre) == Voxel::Inside;
                if !inside {
                    let hint = near.map_or_else(|| self.field.hint(&centre), |triangle| triangle as usize);
                    let nearest = self.boundary().nearest(&centre, Some(hint));
                    inside = nearest.distance > bar && self.contains(&centre);
                    if nearest.distance > bar && !inside {
                        return Some(Excess { point: centre, distance: nearest.distance });
                    }
                    if self
                        .boundary()
                        .distances_squared(simd, nearest.triangle, probes)
                        .simd_le(limit_squared)
                        .all_true()
                    {
                        continue;
                    }
                    near = Some(nearest.triangle as u32);
                }
                if inside && radius <= limit {
                    continue;
                }
            }
            if bar + radius <= limit {
                continue;
            }
            let [a, b, c, d] = if (a + d - b - c).norm_squared() > (a + b - c - d).norm_squared() {
                [b, c, d, a]
            } else {
                corners
            };
            let (left, right) = ((a + d) * 0.5, (b + c) * 0.5);
            waiting.push(Patch { corners: [a, b, right, left], near });
            waiting.push(Patch { corners: [left, right, c, d], near });
        }
        None
    }
}

#[inline(always)]
fn corners_and_centre<S: Simd>(simd: S, [a, b, c, d]: &[Vec3; 4], centre: &Vec3) -> Wide<S> {
    let mut lanes = [[0.0; 8]; 3];
    for (axis, lanes) in lanes.iter_mut().enumerate() {
        *lanes = [a, b, c, d, centre, centre, centre, centre].map(|point| point[axis] as f32);
    }
    Wide([
        f32x8::load_array(simd, lanes[0]),
        f32x8::load_array(simd, lanes[1]),
        f32x8::load_array(simd, lanes[2]),
    ])
}

/// The triangle split at the foot of its shortest altitude. Halving a right triangle along its
/// legs shrinks even a sliver evenly.
#[inline(always)]
fn right_triangles(&[a, b, c]: &[Vec3; 3]) -> [[Vec3; 4]; 2] {
    let [ab, bc, ca] = [b - a, c - b, a - c].map(|edge| edge.norm_squared());
    let (from, to, apex) = if ab >= bc && ab >= ca {
        (a, b, c)
    } else if bc >= ca {
        (b, c, a)
    } else {
        (c, a, b)
    };
    let base = to - from;
    let foot = from + base * ((apex - from).dot(&base) / base.norm_squared().max(f64::MIN_POSITIVE));
    [from, to].map(|end| {
        if (end - foot).norm_squared() > (apex - foot).norm_squared() {
            [end, end, foot, apex]
        } else {
            [apex, apex, foot, end]
        }
    })
}
