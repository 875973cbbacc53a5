//! Moves one plane towards where the points near it want it.

use fearless_simd::{dispatch, f32x8, prelude::*};

use super::points::{Plane, Point, Vector};
use crate::decompose::tuning::relax::*;
use crate::simd::{self, LANES};

/// Points that each want a plane to pass them at their margin or more, on one side.
#[derive(Default)]
pub(super) struct Springs {
    /// The coordinates, the height over the plane that is wanted, and the weight. Spare lanes have no weight.
    blocks: Vec<[[f32; LANES]; 5]>,
    len: usize,
}

impl Springs {
    pub fn clear(&mut self) {
        self.blocks.clear();
        self.len = 0;
    }

    #[inline]
    fn push(&mut self, at: Vector, height: f32, weight: f32) {
        if self.len.is_multiple_of(LANES) {
            self.blocks.push(Default::default());
        }
        for (row, value) in self.blocks[self.len / LANES].iter_mut().zip([at.x, at.y, at.z, height, weight]) {
            row[self.len % LANES] = value;
        }
        self.len += 1;
    }

    #[inline]
    pub fn hold(&mut self, Point { at, margin }: Point, weight: f32) {
        self.push(at, -margin, weight);
    }

    /// A point with little room is the stiffer, or those with more would push the plane over it.
    #[inline]
    pub fn avoid(&mut self, Point { at, margin }: Point, weight: f32, scale: f32) {
        self.push(at, margin, weight * (STIFF * scale / margin).max(1.0).powi(2));
    }

    /// The energy in the springs, with `share` of their margins. None pulls harder than at `scale`.
    pub fn energy(&self, plane: &Plane, share: f32, scale: f32) -> f32 {
        dispatch!(simd::level(), simd => {
            let mut energy = f32x8::splat(simd, 0.0);
            for block in &self.blocks {
                let (stretch, weight) = stretched(simd, block, plane, share);
                energy += weight * stretch.abs() * stretch.abs().min(scale);
            }
            sum(energy)
        })
    }

    /// The plane after the shift and the damped turn that best relax the stretched springs, by least squares.
    pub fn stepped(&self, plane: &Plane, share: f32, scale: f32) -> Plane {
        let Some(origin) = self.blocks.first().map(|block| Vector::from_fn(|axis, _| block[axis][0])) else {
            return *plane;
        };
        let first =
            plane.normal.cross(&Vector::ith(usize::from(plane.normal.x.abs() > 0.7), 1.0)).normalize();
        let second = plane.normal.cross(&first);
        let across = [first, second].map(|tangent| Plane::through(&origin, tangent));
        let [total, sums @ ..] =
            dispatch!(simd::level(), simd => self.moments(simd, plane, &across, share, scale));
        if total == 0.0 {
            return *plane;
        }
        let [u, v, shift, uu, uv, vv, um, vm] = sums.map(|sum| sum / total);
        let damping = (DAMPING * scale).powi(2);
        let (uu, uv, vv) = ((uu - u * u).max(0.0) + damping, uv - u * v, (vv - v * v).max(0.0) + damping);
        let (um, vm, determinant) =
            (um - u * shift, vm - v * shift, (uu * vv - uv * uv).max(damping * damping));
        let turn = (first * (um * vv - vm * uv) + second * (vm * uu - um * uv)) / determinant;
        let centre = origin + first * u + second * v;
        let pivot = centre - plane.normal * (plane.height(&centre) + shift);
        Plane::through(&pivot, (plane.normal + turn).normalize())
    }

    /// The weighted sums of one, of the heights `across`, of the stretch, and of their products.
    #[inline(always)]
    fn moments<S: Simd>(
        &self,
        simd: S,
        plane: &Plane,
        across: &[Plane; 2],
        share: f32,
        scale: f32,
    ) -> [f32; 9] {
        let mut sums = [f32x8::splat(simd, 0.0); 9];
        for block in &self.blocks {
            let (stretch, weight) = stretched(simd, block, plane, share);
            let (u, v, wish) = (
                across[0].heights(simd, block),
                across[1].heights(simd, block),
                stretch.max(-scale).min(scale),
            );
            let (wu, wv) = (weight * u, weight * v);
            for (sum, term) in sums.iter_mut().zip([
                weight,
                wu,
                wv,
                weight * wish,
                wu * u,
                wu * v,
                wv * v,
                wu * wish,
                wv * wish,
            ]) {
                *sum += term;
            }
        }
        let mut totals = [0.0; 9];
        for (total, lanes) in totals.iter_mut().zip(sums) {
            *total = sum(lanes);
        }
        totals
    }
}

/// How much higher over the plane each point wants to be, and its weight if it is not content.
#[inline(always)]
fn stretched<S: Simd>(simd: S, block: &[[f32; LANES]; 5], plane: &Plane, share: f32) -> (f32x8<S>, f32x8<S>) {
    let (wanted, weight) = (f32x8::load_array_ref(simd, &block[3]), f32x8::load_array_ref(simd, &block[4]));
    let stretch = wanted * share - plane.heights(simd, block);
    (stretch, (stretch * wanted).simd_gt(0.0).select(weight, f32x8::splat(simd, 0.0)))
}

/// Adds in one order, whatever the instruction set.
#[inline(always)]
fn sum<S: Simd>(lanes: f32x8<S>) -> f32 {
    let [a, b, c, d, e, f, g, h] = lanes.to_array();
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::geometry::random_direction;

    #[test]
    fn a_plane_finds_the_narrow_gap_between_two_sets() {
        let rng = &mut fastrand::Rng::with_seed(0);
        for _ in 0..50 {
            let (truth, mut springs) = (random_direction(rng), Springs::default());
            for _ in 0..200 {
                let at = random_direction(rng) * rng.f64();
                let point =
                    Point { at: (at + truth * 0.01f64.copysign(truth.dot(&at))).cast(), margin: 0.005 };
                if truth.dot(&at) > 0.0 { springs.avoid(point, 1.0, 0.05) } else { springs.hold(point, 1.0) }
            }
            let start =
                Plane { normal: (truth + random_direction(rng) * 0.3).normalize().cast(), offset: 0.1 };
            let end = (0..30).fold(start, |plane, _| springs.stepped(&plane, 1.0, 0.05));
            assert!(springs.energy(&start, 0.0, 0.05) > 0.0 && springs.energy(&end, 0.0, 0.05) == 0.0);
        }
    }
}
