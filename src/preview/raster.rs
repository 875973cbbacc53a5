//! Draws flat-shaded triangles, with dark lines where shapes meet.

use crate::geometry::{Bounds, Vec3, area_vector, unit};

/// Samples along each side of a pixel.
const SAMPLES: usize = 2;
const BACKGROUND: [f32; 3] = [0.97, 0.97, 0.98];

#[derive(Clone, Copy)]
struct Sample {
    /// Larger is nearer.
    depth: f32,
    shape: u32,
    colour: [f32; 3],
}

pub(super) struct Canvas {
    width: usize,
    height: usize,
    samples: Vec<Sample>,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        let empty = Sample { depth: f32::MIN, shape: u32::MAX, colour: BACKGROUND };
        let (width, height) = (width * SAMPLES, height * SAMPLES);
        Self { width, height, samples: vec![empty; width * height] }
    }

    /// `corners` are in pixels, with y up and z towards the eye.
    pub fn draw(&mut self, corners: [Vec3; 3], shape: u32, colour: [f32; 3]) {
        let corners @ [a, b, c] = corners.map(|corner| corner * SAMPLES as f64);
        let facing = area_vector(&corners);
        if facing.z == 0.0 {
            return;
        }
        let normal = unit(facing) * facing.z.signum();
        let light = 0.42 + 0.5 * normal.dot(&Vec3::new(-0.35, 0.7, 0.62)).max(0.0) + 0.16 * normal.z;
        let colour = colour.map(|part| part * light as f32);
        let Bounds { min, max } = Bounds::of(&corners);
        let range = |low: f64, high: f64, size: usize| low.ceil() as usize..((high + 1.0) as usize).min(size);
        for y in range(min.y, max.y, self.height) {
            for x in range(min.x, max.x, self.width) {
                let weight = |from: &Vec3, to: &Vec3| {
                    ((from.x - x as f64) * (to.y - y as f64) - (from.y - y as f64) * (to.x - x as f64)) * 0.5
                        / facing.z
                };
                let weights = Vec3::new(weight(&b, &c), weight(&c, &a), weight(&a, &b));
                let depth = weights.dot(&Vec3::new(a.z, b.z, c.z)) as f32;
                let sample = &mut self.samples[y * self.width + x];
                // Of two faces in one plane the first stays, where rounding would mottle them.
                let lead = if sample.shape == shape { 0.0 } else { 0.05 };
                if weights.min() >= 0.0 && depth > sample.depth + lead {
                    *sample = Sample { depth, shape, colour };
                }
            }
        }
    }

    fn inked(&self, x: usize, y: usize) -> [f32; 3] {
        const STEP: f32 = 24.0;
        let own = self.samples[y * self.width + x];
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        let mut around = around.into_iter().filter(|&(x, y)| x < self.width && y < self.height);
        let is_border = around.any(|(x, y)| {
            let other = &self.samples[y * self.width + x];
            other.shape != own.shape || (other.depth - own.depth).abs() > STEP
        });
        own.colour.map(|part| if is_border { 0.5 * part } else { part })
    }

    /// Rows of red, green and blue, from the top.
    pub fn into_bytes(self) -> Vec<u8> {
        let pixel = |x: usize, y: usize| {
            let samples = (0..SAMPLES * SAMPLES).map(|at| self.inked(x + at % SAMPLES, y + at / SAMPLES));
            let sum = samples.fold([0.0; 3], |sum, colour| [0, 1, 2].map(|part| sum[part] + colour[part]));
            sum.map(|part| (255.0 * part / (SAMPLES * SAMPLES) as f32) as u8)
        };
        let rows = (0..self.height).step_by(SAMPLES).rev();
        rows.flat_map(|y| (0..self.width).step_by(SAMPLES).flat_map(move |x| pixel(x, y))).collect()
    }
}
