//! The faces that an engine makes of a hull, and folds that break up those with too many corners.
//!
//! Engines join neighbouring triangles that are nearly in one plane: parry within 1.5°, and PhysX
//! within 3°.

use rustc_hash::FxHashMap;

use super::{Hull, outline_along};
use crate::geometry::{DisjointSets, HalfSpace, Vec3, area_vector, argmax, nearest_above, span, unit};
use crate::mesh::ring_edges;

/// The cosine of 3.1°, within which triangles count as joined.
const JOINED: f64 = 0.998_537;
/// The angle of a fold, in radians: 3.5°.
const FOLD: f64 = 0.061;
/// Each round halves the faces that are too large, but may flatten an edge beside them.
const ROUNDS: usize = 8;

/// Triangles that an engine may join.
struct JoinedFace {
    corners: Vec<u32>,
    area_vector: Vec3,
    triangles: usize,
}

impl Hull {
    /// The most corners in a polygon, or in a face that an engine may make.
    pub(super) fn largest_face(&self) -> usize {
        // No engine can take a face from a tetrahedron.
        if self.vertices.len() == 4 {
            return 3;
        }
        // A polygon also takes in slivers that lie in its plane but face another way.
        let polygons = self.polygons().map(<[u32]>::len);
        // An engine may walk to a corner within a face and back, so the triangles are counted.
        self.joined_faces().iter().map(|face| face.triangles + 2).chain(polygons).max().unwrap_or(0)
    }

    fn joined_faces(&self) -> Vec<JoinedFace> {
        let areas: Vec<Vec3> = self.faces().map(|corners| area_vector(&corners)).collect();
        let mut sets = DisjointSets::new(areas.len());
        let mut owners = FxHashMap::default();
        for (index, triangle) in (0..).zip(&self.triangles) {
            for [from, to] in ring_edges(triangle) {
                owners.insert([from, to], index);
                if let Some(&other) = owners.get(&[to, from])
                    && unit(areas[index as usize]).dot(&unit(areas[other as usize])) > JOINED
                {
                    sets.join(index, other);
                }
            }
        }
        let (labels, count) = sets.into_labels();
        let mut faces: Vec<_> = (0..count)
            .map(|_| JoinedFace { corners: Vec::new(), area_vector: Vec3::zeros(), triangles: 0 })
            .collect();
        for ((triangle, area), label) in self.triangles.iter().zip(areas).zip(labels) {
            faces[label as usize].corners.extend(triangle);
            faces[label as usize].area_vector += area;
            faces[label as usize].triangles += 1;
        }
        for face in &mut faces {
            face.corners.sort_unstable();
            face.corners.dedup();
        }
        faces
    }

    /// A hull around this one, in which faces of over `most` corners are raised into low roofs.
    pub(super) fn folded(mut self, most: usize, rounding: f64) -> Option<Self> {
        for _ in 0..ROUNDS {
            let mut large = self.joined_faces();
            large.retain(|face| face.corners.len() > most);
            if large.is_empty() || self.vertices.len() == 4 {
                break;
            }
            // A corner that goes behind none of its planes keeps the old one inside.
            let mut floors = vec![Vec::new(); self.vertices.len()];
            for (polygon, plane) in self.polygons().zip(self.planes()) {
                polygon.iter().for_each(|&corner| floors[corner as usize].push((plane.normal, 0.0)));
            }
            for face in large {
                let normal = unit(face.area_vector);
                for (&corner, rise) in face.corners.iter().zip(roof(&self.ring(&face.corners), &normal)?) {
                    floors[corner as usize].push((normal, rise));
                }
            }
            let raise = |(point, floors): (&Vec3, &Vec<(Vec3, f64)>)| {
                let step = nearest_above(floors, Vec3::zeros());
                let holds = floors.iter().all(|(normal, rise)| normal.dot(&step) >= rise - 0.01 * rounding);
                holds.then(|| point + step)
            };
            let raised: Vec<Vec3> = self.points().iter().zip(&floors).map(raise).collect::<Option<_>>()?;
            self = Self::around(&raised, rounding)?;
        }
        Some(self)
    }
}

/// How far each corner of a face must rise to lie in the lowest roof whose ridge halves it.
fn roof(corners: &[Vec3], normal: &Vec3) -> Option<Vec<f64>> {
    let rim = outline_along(corners, normal, 0.0);
    let ridge_from = |start: usize| {
        let [from, to] = [start, (start + rim.len() / 2) % rim.len()].map(|at| corners[rim[at]]);
        let ridge = HalfSpace::through(&from, unit((to - from).cross(normal)));
        let (left, right) = span(corners.iter().map(|corner| ridge.height(corner)));
        (left < 0.0 && right > 0.0).then(|| (ridge, left, right, FOLD / (1.0 / right - 1.0 / left)))
    };
    let (ridge, left, right, height) = argmax((0..rim.len()).filter_map(ridge_from), |roof| -roof.3)?;
    let top = HalfSpace::tangent(corners, *normal);
    let rise = |corner: &Vec3| {
        let aside = ridge.height(corner);
        height * (1.0 - (aside / left).max(aside / right)) - top.height(corner)
    };
    Some(corners.iter().map(rise).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tilted_sliver_counts_in_the_polygon_that_holds_it() {
        let base = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.5, -3e-3, 9e-4]];
        let points: Vec<Vec3> = base.into_iter().chain([[0.5, 0.5, 1.0]]).map(Vec3::from).collect();
        assert_eq!(Hull::around(&points, 1e-3).unwrap().largest_face(), 5);
    }
}
