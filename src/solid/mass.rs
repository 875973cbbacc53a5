//! The solid's own mass.
//!
//! Summing cones over the triangles is exact, but counts each point as often as the surface winds
//! around it. Where that is not the solid's zero or one, lines through the mesh measure the difference.

use fastrand::Rng;
use rayon::prelude::*;

use super::winding::{Group, SlantedLines, Stretch, stretches};
use super::{Detail, Inside, NEAR, SHEET_THICKNESS, Solid};
use crate::MassProperties;
use crate::geometry::{Moments, area_vector, mean, unit};
use crate::mesh::{Mesh, Sample};

/// Lines across the diagonal.
const LINES: usize = 128;
/// Points of the surface that are tried to see whether it has sheets, and then to weigh them.
const SAMPLES: [usize; 2] = [256, 4096];

impl Mesh {
    /// The mass of the mesh's solid, with sealed cavities filled, as [`decompose`](crate::decompose)
    /// gives it by default.
    pub fn mass_properties(&self) -> MassProperties {
        let (solid, frame) = Solid::of(self, &self.bounds(), Inside::Filled, Detail::COARSE);
        solid.moments(SHEET_THICKNESS).in_world(&frame)
    }
}

impl Solid {
    /// Sheets weigh as if `thickness` thick. A bare surface weighs as if that much stood behind it.
    pub fn moments(&self, thickness: f64) -> Moments {
        let surface = &self.winding.tree.surface;
        if self.inside == Inside::Nothing {
            return Moments::sum(surface.triangles.len(), |moments, triangle| {
                let corners = surface.corners(triangle);
                let normal = area_vector(&corners);
                // Two layers at the Gauss points have a slab's own inertia.
                for depth in [0.211_324_865, 0.788_675_135] {
                    let layer = corners.map(|corner| corner - unit(normal) * (depth * thickness));
                    moments.add_simplex(&layer, 0.5 * thickness * normal.norm());
                }
            });
        }
        let cones = Moments::sum(surface.triangles.len(), |moments, triangle| {
            if self.winding.group(triangle) != Group::SHEET {
                moments.add_cone(surface.corners(triangle));
            }
        });
        if self.winds_once { cones } else { cones.plus(self.miscounted()).plus(self.sheets(thickness)) }
    }

    fn miscounted(&self) -> Moments {
        let lines = SlantedLines::new(LINES);
        let wound = self.winding.stretches(|point| lines.place(point));
        let differences = Moments::sum(wound.len(), |moments, stretch| {
            let Stretch { line, ends, count, is_solid } = wound[stretch];
            let volume = f64::from(i32::from(is_solid) - count) * (ends[1] - ends[0]) / lines.count.powi(3);
            if volume != 0.0 {
                moments.add_simplex(&ends.map(|z| lines.point(line, z)), volume);
            }
        });
        let Some(sealed) = &self.sealed else { return differences };
        // Sheets seal space too, so here every triangle ends a stretch.
        let all = stretches(self.surface(), |_| Group::CLOSED, |point| lines.place(point));
        differences.plus(Moments::sum(all.len(), |moments, stretch| {
            let Stretch { line, ends, .. } = all[stretch];
            let middle = lines.point(line, 0.5 * (ends[0] + ends[1]));
            if ends[0] < ends[1] && sealed.contains(&self.tree, &middle) && !self.winding.holds(&middle) {
                let volume = (ends[1] - ends[0]) / lines.count.powi(3);
                moments.add_simplex(&ends.map(|z| lines.point(line, z)), volume);
            }
        }))
    }

    /// The moments of the triangles that have no solid on either side.
    fn sheets(&self, thickness: f64) -> Moments {
        let surface = self.surface();
        let is_bare = |Sample { point, normal }: &Sample| {
            [3.0 * NEAR, -3.0 * NEAR].iter().all(|height| !self.contains(&(point + normal * *height)))
        };
        let bare = |count: usize| -> Vec<Sample> {
            surface
                .sample(count, &mut Rng::with_seed(0))
                .into_par_iter()
                .with_min_len(128)
                .filter(is_bare)
                .collect()
        };
        if !self.winding.has_sheets() && bare(SAMPLES[0]).is_empty() {
            return Moments::default();
        }
        let samples = bare(SAMPLES[1]);
        if samples.len() == SAMPLES[1] {
            return Moments::sum(surface.triangles.len(), |moments, triangle| {
                let corners = surface.corners(triangle);
                let area = area_vector(&corners).norm() / self.tree.layers_at(&mean(&corners));
                moments.add_simplex(&corners, thickness * area);
            });
        }
        Moments::sum(samples.len(), |moments, sample| {
            let point = samples[sample].point;
            moments.add_simplex(
                &[point],
                thickness * self.area / (SAMPLES[1] as f64 * self.tree.layers_at(&point)),
            );
        })
    }
}
