//! The areas that pieces share across the cuts between them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::{Bond, ChunkId};
use crate::Piece;
use crate::geometry::{Bounds, EPSILON, HalfSpace, Vec3, area_vector, clip_polygon, mean, unit};
use crate::slice::band_for;
use crate::solid::SHEET_THICKNESS;

/// A piece's triangles in the plane of one of its cuts.
pub(super) struct Face {
    chunk: ChunkId,
    plane: HalfSpace,
    bounds: Bounds,
    triangles: Vec<([Vec3; 3], Bounds)>,
}

/// An area, and its integrals of position and of normal.
#[derive(Default)]
struct Overlap {
    area: f64,
    moment: Vec3,
    normal: Vec3,
}

impl Face {
    pub fn all_of(chunk: ChunkId, piece: &Piece, capped: bool) -> Vec<Self> {
        let (mesh, rounding) = (piece.mesh(), EPSILON * piece.origin.diagonal);
        let surface = mesh.triangles().iter().map(|triangle| triangle.map(|vertex| mesh.position(vertex)));
        let (band, is_open) =
            (band_for(&mesh.bounds()).max(0.02 * rounding), !capped || piece.uncapped() > 0);
        let mut faces: Vec<Self> = Vec::new();
        for plane in piece.origin.walls() {
            let lying = |triangles: &mut dyn Iterator<Item = [Vec3; 3]>, band: f64| {
                let lies = |corners: &[Vec3; 3]| {
                    corners.iter().all(|corner| plane.height(corner).abs() <= band)
                        && area_vector(corners).dot(&plane.normal) > 0.0
                };
                triangles
                    .filter(lies)
                    .map(|corners| (corners, Bounds::of(&corners).grown(band)))
                    .collect::<Vec<_>>()
            };
            let triangles = match is_open {
                // Where there is no cap, the hulls show what it would have been. Those of a sheet may only touch the cut.
                true => {
                    let hulls = piece.hulls().iter().flat_map(|hull| hull.faces());
                    let ribbons = surface.clone().filter_map(|corners| {
                        ribbon(corners, &plane, band, SHEET_THICKNESS * piece.origin.diagonal)
                    });
                    lying(&mut hulls.chain(ribbons.flatten()), 4.0 * rounding)
                }
                false => lying(&mut surface.clone(), band),
            };
            if !triangles.is_empty() && faces.iter().all(|face| face.plane != plane) {
                let bounds = triangles.iter().fold(Bounds::EMPTY, |all, (_, own)| all.union(own));
                faces.push(Self { chunk, plane, bounds, triangles });
            }
        }
        faces
    }

    fn overlap(&self, other: &Self) -> Overlap {
        let mut sum = Overlap::default();
        for (ours, bounds) in self.triangles.iter().filter(|(_, bounds)| bounds.gap(&other.bounds) == 0.0) {
            let walls = [0, 1, 2].map(|at| {
                HalfSpace::through(&ours[at], unit((ours[(at + 1) % 3] - ours[at]).cross(&self.plane.normal)))
            });
            for (theirs, _) in other.triangles.iter().filter(|(_, theirs)| theirs.gap(bounds) == 0.0) {
                let clip =
                    |ring: Vec<Vec3>, wall: &HalfSpace| std::mem::take(&mut clip_polygon(&ring, wall)[0]);
                let ring = walls.iter().fold(theirs.to_vec(), clip);
                for corners in ring.windows(2).skip(1).map(|edge| [ring[0], edge[0], edge[1]]) {
                    let area = -area_vector(&corners).dot(&self.plane.normal);
                    sum.area += area;
                    sum.moment += mean(&corners) * area;
                }
            }
        }
        Overlap { normal: self.plane.normal * sum.area, ..sum }
    }
}

/// A strip in `plane` along the triangle's edge there, if it has just one.
fn ribbon(corners: [Vec3; 3], plane: &HalfSpace, band: f64, width: f64) -> Option<[[Vec3; 3]; 2]> {
    let mut ends = corners.into_iter().filter(|corner| plane.height(corner).abs() <= band);
    let (Some(from), Some(to), None) = (ends.next(), ends.next(), ends.next()) else { return None };
    let side = unit(plane.normal.cross(&(to - from))) * (0.5 * width);
    Some([[from - side, to - side, to + side], [from - side, to + side, from + side]])
}

/// One bond for each pair of chunks whose faces meet, in a mesh with this `diagonal`.
pub(super) fn bonds_between(faces: &[Face], diagonal: f64) -> Vec<Bond> {
    let rectangle =
        |face: &Face| Rectangle::<[f64; 3]>::from_corners(face.bounds.min.into(), face.bounds.max.into());
    let tree = RTree::bulk_load(faces.iter().map(|face| GeomWithData::new(rectangle(face), face)).collect());
    let with_later = |face: &Face| {
        let near = tree.locate_in_envelope_intersecting(rstar::RTreeObject::envelope(&rectangle(face)));
        let is_opposite = |other: &&Face| {
            other.chunk > face.chunk
                && (other.plane.normal + face.plane.normal).norm() < EPSILON
                && face.plane.height(&other.triangles[0].0[0]).abs() <= 8.0 * EPSILON * diagonal
        };
        let overlaps = near.map(|item| item.data).filter(is_opposite);
        overlaps.map(|other| ((face.chunk, other.chunk), face.overlap(other))).collect::<Vec<_>>()
    };
    let mut pairs = BTreeMap::<_, Overlap>::new();
    for (pair, overlap) in faces.par_iter().flat_map_iter(with_later).collect::<Vec<_>>() {
        let sum = pairs.entry(pair).or_default();
        *sum = Overlap {
            area: sum.area + overlap.area,
            moment: sum.moment + overlap.moment,
            normal: sum.normal + overlap.normal,
        };
    }
    // Faces that meet only along an edge share no more than rounding.
    let real = pairs.into_iter().filter(|(_, sum)| sum.area > (10.0 * EPSILON * diagonal).powi(2));
    real.map(|((a, b), sum)| {
        Bond::new(a, Some(b), unit(sum.normal).into(), sum.area, (sum.moment / sum.area).into())
    })
    .collect()
}
