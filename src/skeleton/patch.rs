//! Divides the skin among the limbs. A point belongs to the limb that has the most weight there.

use rustc_hash::FxHashMap;

use super::figure::Figure;
use crate::Mesh;
use crate::geometry::{HalfSpace, Vec3, clip_to_all, ring_area_vector};
use crate::mesh::Surface;

/// A part of the skin. Its points are blends of a triangle's vertices, so they follow any pose.
#[derive(Clone, Default)]
pub(super) struct Patch {
    points: Vec<([u32; 3], Vec3)>,
    triangles: Vec<[u32; 3]>,
}

impl Patch {
    /// One patch for each of `count` limbs. `limb_of` has an entry for each node.
    pub fn of_each(figure: &Figure, limb_of: &[usize], count: usize) -> Vec<Self> {
        let (mut patches, mut known) = (vec![Self::default(); count], FxHashMap::default());
        for triangle in &figure.triangles {
            // Each limb's weight at the three corners.
            let mut weights: Vec<(usize, Vec3)> = Vec::new();
            for (corner, &vertex) in triangle.iter().enumerate() {
                for own in &figure.vertices[vertex as usize] {
                    let (limb, added) = (limb_of[own.bone], Vec3::ith(corner, own.weight));
                    match weights.iter_mut().find(|(other, _)| *other == limb) {
                        Some((_, sum)) => *sum += added,
                        None => weights.push((limb, added)),
                    }
                }
            }
            // Where two limbs weigh the same all over a triangle, the first gets it.
            weights.iter_mut().for_each(|(limb, own)| own.add_scalar_mut(-1e-9 * *limb as f64));
            for (limb, own) in &weights {
                let rivals = weights.iter().filter(|(other, _)| other != limb);
                let sides: Vec<HalfSpace> =
                    rivals.map(|(_, theirs)| HalfSpace { normal: theirs - own, offset: 0.0 }).collect();
                let patch = &mut patches[*limb];
                let mut point = |blend: Vec3| {
                    let vertex = (blend.max() == 1.0).then(|| (*limb, triangle[blend.imax()]));
                    let mut add = || {
                        patch.points.push((*triangle, blend));
                        patch.points.len() as u32 - 1
                    };
                    match vertex {
                        Some(vertex) => *known.entry(vertex).or_insert_with(add),
                        None => add(),
                    }
                };
                let ring: Vec<u32> = clipped(&sides).into_iter().map(&mut point).collect();
                patch.triangles.extend(ring.windows(2).skip(1).map(|edge| [ring[0], edge[0], edge[1]]));
            }
        }
        patches
    }

    pub fn is_empty(&self) -> bool {
        self.triangles.is_empty()
    }

    /// Its points on a posed `skin`.
    pub fn points_on(&self, skin: &Mesh) -> impl Iterator<Item = Vec3> {
        self.points
            .iter()
            .map(|(vertices, blend)| (0..3).map(|at| skin.position(vertices[at]) * blend[at]).sum())
    }

    pub fn on(&self, skin: &Mesh) -> Surface {
        Surface { positions: self.points_on(skin).collect(), triangles: self.triangles.clone() }
    }
}

/// The blends of a triangle's corners that lie within all the `sides`, unless they have no area to speak of.
fn clipped(sides: &[HalfSpace]) -> Vec<Vec3> {
    let ring = clip_to_all(vec![Vec3::x(), Vec3::y(), Vec3::z()], sides);
    if ring.len() < 3 || ring_area_vector(&ring).norm() < 1e-5 { Vec::new() } else { ring }
}
