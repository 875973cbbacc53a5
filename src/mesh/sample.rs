//! Points spread evenly over a surface.

use fastrand::Rng;

use super::Surface;
use crate::geometry::{Vec3, area_vector, unit};

#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub point: Vec3,
    /// The surface's normal, or zero for a point that is not drawn from a triangle.
    pub normal: Vec3,
}

impl Surface {
    /// For each triangle, the area of those up to it.
    pub fn running_areas(&self) -> Vec<f64> {
        let add = |sum: &mut f64, corners| {
            *sum += area_vector(&corners).norm();
            Some(*sum)
        };
        self.iter().scan(0.0, add).collect()
    }

    /// `count` points, one from each equal share of the area.
    pub fn sample(&self, count: usize, rng: &mut Rng) -> Vec<Sample> {
        self.samples(&self.running_areas(), count, rng).collect()
    }

    /// The same, given the [`running_areas`](Self::running_areas).
    pub fn samples(&self, areas: &[f64], count: usize, rng: &mut Rng) -> impl Iterator<Item = Sample> {
        let step = areas.last().map_or(0.0, |total| total / count as f64);
        let (mut triangle, mut drawn) = (0, None);
        (0..if step > 0.0 { count } else { 0 }).map(move |index| {
            let bits = rng.u64(..);
            let [along, u, v] =
                [0, 21, 42].map(|shift| f64::from((bits >> shift) as u32 & 0x1f_ffff) / 2_097_152.0);
            while areas[triangle] <= step * (index as f64 + along) && triangle + 1 < areas.len() {
                (triangle, drawn) = (triangle + 1, None);
            }
            let corners @ [a, b, c] = self.corners(triangle);
            let normal = *drawn.get_or_insert_with(|| unit(area_vector(&corners)));
            Sample { point: a + (b - a) * u.min(v) + (c - a) * (1.0 - u.max(v)), normal }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_huge_face_among_many_small_ones_gets_its_share() {
        let positions =
            [[0.0, 0.0, 0.0], [1e-3, 0.0, 0.0], [0.0, 1e-3, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let mut surface =
            Surface { positions: positions.map(Vec3::from).into(), triangles: vec![[0, 1, 2]; 10_000] };
        surface.triangles[5003] = [0, 3, 4];
        let samples = surface.sample(100, &mut Rng::with_seed(0));
        assert!(samples.iter().filter(|sample| sample.normal == Vec3::x()).count() >= 97);
    }
}
