//! Tells the meshes that are one face of something, such as floors and rooms, from those that enclose a solid.

use crate::Mesh;
use crate::geometry::{Bounds, DisjointSets, EPSILON, Frame, Vec3, area_vector, argmax, mean, unit};
use crate::mesh::{Surface, edge_uses, weld_vertices};

/// An open mesh whose mean depth is under this share of its diagonal is a sheet.
const THIN: f64 = 0.003;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sides {
    /// With the size of its largest closed shell that faces inward, which may be a room with thick walls.
    Solid { hollow: Vec3 },
    /// A floor, terrain, or an open room.
    One,
    /// Closed, and facing its own hollow: a room, or a prop that is inside out.
    Inward,
}

#[derive(Clone, Copy)]
struct Shell {
    is_open: bool,
    volume: f64,
    bounds: Bounds,
}

impl Sides {
    /// Those of `mesh`. If it is no solid, also the triangles of any closed props that have been merged into it.
    pub fn of(mesh: &Mesh) -> (Self, Vec<u32>) {
        let frame = Frame::around(&mesh.bounds());
        let (surface, welded) = weld_vertices(mesh, &frame);
        let uses = edge_uses(&surface);
        let lone = uses.chunk_by(|a, b| a.ends == b.ends).filter(|uses| uses.len() == 1);
        let rim: Vec<([u32; 2], usize)> =
            lone.map(|uses| (uses[0].ends, uses[0].triangle as usize)).collect();

        let mut sets = DisjointSets::new(surface.positions.len());
        uses.iter().for_each(|edge| sets.join(edge.ends[0], edge.ends[1]));
        let (labels, count) = sets.into_labels();
        let mut shells = vec![Shell { is_open: false, volume: 0.0, bounds: Bounds::EMPTY }; count];
        rim.iter().for_each(|(ends, _)| shells[labels[ends[0] as usize] as usize].is_open = true);
        for (triangle, face) in surface.triangles.iter().zip(surface.iter()) {
            let shell = &mut shells[labels[triangle[0] as usize] as usize];
            shell.volume += area_vector(&face).dot(&face[0]) / 3.0;
            shell.bounds = shell.bounds.union(&Bounds::of(&face));
        }

        let sides = Self::of_surface(&surface, &rim).unwrap_or_else(|| {
            let hollows = shells.iter().filter(|shell| !shell.is_open && shell.volume < 0.0);
            let largest = argmax(hollows, |shell| -shell.volume);
            Self::Solid { hollow: largest.map_or(Vec3::zeros(), |shell| shell.bounds.size() * frame.scale) }
        });
        let is_prop = |triangle: &[u32; 3]| {
            let shell =
                labels.get(welded[triangle[0] as usize] as usize).map(|&label| shells[label as usize]);
            shell.is_some_and(|own| !own.is_open && own.volume > EPSILON * own.bounds.diagonal().powi(3))
        };
        let triangles = (0..).zip(&mesh.triangles).filter(|_| !matches!(sides, Self::Solid { .. }));
        (sides, triangles.filter(|(_, own)| is_prop(own)).map(|(index, _)| index).collect())
    }

    /// `None` for a solid. `rim` has each open edge with its triangle.
    fn of_surface(surface: &Surface, rim: &[([u32; 2], usize)]) -> Option<Self> {
        let ends = |ends: &[u32; 2]| ends.map(|end| surface.positions[end as usize]);
        let apex = mean(&rim.iter().flat_map(|(own, _)| ends(own)).collect::<Vec<_>>());
        let volume: f64 = surface.iter().map(|face| area_vector(&face).dot(&(face[0] - apex)) / 3.0).sum();
        let (area, facing): (f64, Vec3) =
            (surface.area(), surface.iter().map(|face| area_vector(&face)).sum());
        if rim.is_empty() {
            return (volume < -THIN * area).then_some(Self::Inward);
        }
        // Terrain faces one way right up to its rim. A block with no bottom has steep sides there.
        let lean = |(own, triangle): &([u32; 2], usize)| {
            let [from, to] = ends(own);
            (to - from).norm() * (unit(area_vector(&surface.corners(*triangle))).dot(&unit(facing)) - 0.5)
        };
        let is_terrain = facing.norm() > 0.5 * area && rim.iter().map(lean).sum::<f64>() > 0.0;
        (is_terrain || volume < THIN * area).then_some(Self::One)
    }
}
