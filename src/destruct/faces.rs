//! The areas that pieces share across the cuts between them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use rustc_hash::FxHashMap;

use super::{Bond, ChunkId};
use crate::Piece;
use crate::geometry::{Bounds, EPSILON, HalfSpace, Vec3, area_vector, clip_polygon, mean, unit};
use crate::slice::{band_for, position_key};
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
            let cut_edges: Vec<_> =
                surface.clone().filter_map(|corners| edge_in(corners, &plane, band)).collect();
            let key = |ends: [Vec3; 2]| ends.map(|end| position_key(&end.into()));
            let facing: FxHashMap<_, Vec3> =
                cut_edges.iter().map(|&(ends, normal)| (key(ends), normal)).collect();
            let is_two_sided = |&([from, to], normal): &([Vec3; 2], Vec3)| {
                facing.get(&key([to, from])).is_some_and(|back| back.dot(&normal) < -0.999)
            };
            // A sheet has no cap, and its hulls may only touch the cut.
            let sheets = cut_edges.iter().filter(|edge| is_open || is_two_sided(edge));
            let ribbons =
                sheets.flat_map(|&(ends, _)| ribbon(ends, &plane, SHEET_THICKNESS * piece.origin.diagonal));
            let triangles = match is_open {
                // Where a cap is missing, the hulls show what it would have been.
                true => lying(
                    &mut piece.hulls().iter().flat_map(|hull| hull.faces()).chain(ribbons),
                    4.0 * rounding,
                ),
                false => lying(&mut surface.clone().chain(ribbons), band),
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

/// The triangle's edge in `plane`, if it has just one, and the triangle's normal.
fn edge_in(corners @ [a, b, c]: [Vec3; 3], plane: &HalfSpace, band: f64) -> Option<([Vec3; 2], Vec3)> {
    let is_on = |corner: &Vec3| plane.height(corner).abs() <= band;
    let [from, to, _] = [[a, b, c], [b, c, a], [c, a, b]]
        .into_iter()
        .find(|[from, to, tip]| is_on(from) && is_on(to) && !is_on(tip))?;
    Some(([from, to], unit(area_vector(&corners))))
}

/// A strip in `plane` along an edge.
fn ribbon([from, to]: [Vec3; 2], plane: &HalfSpace, width: f64) -> [[Vec3; 3]; 2] {
    let side = unit(plane.normal.cross(&(to - from))) * (0.5 * width);
    [[from - side, to - side, to + side], [from - side, to + side, from + side]]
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
