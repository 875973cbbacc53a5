//! How far things are from a body, with no grid to build first.

use std::collections::VecDeque;

use fearless_simd::{dispatch, prelude::*};

use super::winding::Winding;
use crate::geometry::{Vec3, area_vector, argmax, clip_to_all, mean, unit};
use crate::hull::Hull;
use crate::simd::{self, Block, LANES, Wide};
use crate::slice::Body;

/// For a body with a diagonal of about one, near the origin.
pub(crate) struct Nearness {
    winding: Winding,
    /// A point this share of the tolerance away already fails, as telling it from one just within would
    /// take ever smaller patches.
    failing: f64,
}

enum Verdict {
    Fits,
    Fails(Vec3),
    /// With the triangle that is nearest to the patch's centre.
    Unsure(usize),
}

/// Emits triangles that fill a convex ring, and are less thin than those of a fan.
fn halve_ring(ring: &[Vec3], emit: &mut impl FnMut([Vec3; 3])) {
    if let [first, _, .., last] = ring {
        let middle = ring.len() / 2;
        emit([*first, ring[middle], *last]);
        halve_ring(&ring[..=middle], emit);
        halve_ring(&ring[middle..], emit);
    }
}

impl Nearness {
    pub fn new(body: &Body) -> Self {
        Self { winding: Winding::of_body(body), failing: 0.93 }
    }

    /// The same for hulls that were made to use up their tolerance. It takes longer to fail them.
    pub fn narrowly(self) -> Self {
        Self { failing: super::NARROW_MISS, ..self }
    }

    /// For a point on the surface, either answer may come.
    pub fn holds(&self, point: &Vec3) -> bool {
        self.winding.holds(point)
    }

    /// The nearest point of the surface.
    pub fn project(&self, point: &Vec3) -> Vec3 {
        self.winding.tree.project(point)
    }

    /// The distance to the body, or zero if that is under `ignored`.
    #[inline]
    pub fn gap(&self, point: &Vec3, ignored: f64) -> f64 {
        let distance = self.winding.tree.nearest(point, None).distance;
        if distance <= ignored || self.winding.holds(point) { 0.0 } else { distance }
    }

    /// A point of `hull` that is over, or very nearly, `tolerance` from the body. Without one, its faces are
    /// proved. A pocket within it is sought in front of each triangle.
    pub fn excess(&self, hull: &Hull, tolerance: f64) -> Option<Vec3> {
        let rings: Vec<Vec<Vec3>> = hull.polygons().map(|polygon| hull.ring(polygon)).collect();
        self.excess_on(&rings, tolerance).or_else(|| self.pocket(hull, tolerance))
    }

    /// Large patches come first, so that a point which is too far is found before much is proved.
    fn excess_on(&self, rings: &[Vec<Vec3>], tolerance: f64) -> Option<Vec3> {
        let mut patches = VecDeque::with_capacity(8 * rings.len());
        for ring in rings {
            match self.judge(ring, tolerance, None) {
                Verdict::Fits => {}
                Verdict::Fails(point) => return Some(point),
                Verdict::Unsure(hint) => {
                    halve_ring(ring, &mut |triangle| patches.push_back((triangle, hint)))
                }
            }
        }
        while let Some((patch, hint)) = patches.pop_front() {
            match self.judge(&patch, tolerance, Some(hint)) {
                Verdict::Fits => {}
                Verdict::Fails(point) => return Some(point),
                Verdict::Unsure(hint) => {
                    let longest = argmax(0..3, |&at| (patch[at] - patch[(at + 1) % 3]).norm_squared())?;
                    let [from, to, tip] = [0, 1, 2].map(|step| patch[(longest + step) % 3]);
                    let middle = 0.5 * (from + to);
                    patches.extend([([from, middle, tip], hint), ([middle, to, tip], hint)]);
                }
            }
        }
        None
    }

    #[inline]
    fn judge(&self, patch: &[Vec3], tolerance: f64, hint: Option<usize>) -> Verdict {
        // The distance to one triangle is convex, so it is largest at a corner of the patch.
        let is_cleared_by = |triangle: usize| {
            let near = |corners: &[Vec3]| {
                dispatch!(simd::level(), simd => self.farthest_squared(simd, triangle, corners))
                    <= (tolerance * tolerance) as f32
            };
            patch.chunks(LANES).all(near)
        };
        if hint.is_some_and(is_cleared_by) {
            return Verdict::Fits;
        }
        let centre = mean(patch);
        let nearest = self.winding.tree.nearest(&centre, hint);
        if is_cleared_by(nearest.triangle) {
            return Verdict::Fits;
        }
        if nearest.distance > 0.4 * tolerance {
            let reach = nearest.distance + tolerance;
            match self.winding.holds(&centre) {
                true if patch.iter().all(|corner| (corner - centre).norm_squared() <= reach * reach) => {
                    return Verdict::Fits;
                }
                false if nearest.distance > self.failing * tolerance => return Verdict::Fails(centre),
                _ => {}
            }
        }
        Verdict::Unsure(nearest.triangle)
    }

    /// The squared distance to a triangle from the farthest of up to eight points.
    #[inline(always)]
    fn farthest_squared<S: Simd>(&self, simd: S, triangle: usize, points: &[Vec3]) -> f32 {
        let mut block: Block = [0, 1, 2].map(|axis| [points[0][axis] as f32; LANES]);
        points.iter().enumerate().skip(1).for_each(|(lane, point)| simd::set_lane(&mut block, lane, point));
        self.winding.tree.distances_squared(simd, triangle, Wide::load(simd, &block)).reduce_max()
    }

    /// A point within the hull that has the tolerance of empty space between it and a triangle.
    fn pocket(&self, hull: &Hull, tolerance: f64) -> Option<Vec3> {
        let (planes, middle) = (hull.planes(), mean(&hull.points()));
        self.winding.tree.surface.iter().find_map(|corners| {
            // A pocket has walls all around it, so one of them faces the hull's middle too.
            let area = area_vector(&corners);
            let moved = (area.dot(&(middle - corners[0])) > 0.0)
                .then(|| corners.map(|corner| corner + unit(area) * tolerance))?;
            let within = Some(clip_to_all(moved.to_vec(), &planes)).filter(|within| !within.is_empty())?;
            self.excess_on(&[within], 0.98 * tolerance)
        })
    }
}
