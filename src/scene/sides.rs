//! Tells the meshes that are one face of something, such as floors and rooms, from those that enclose a solid.

use crate::Mesh;
use crate::geometry::{Frame, Vec3, area_vector, mean, unit};
use crate::mesh::{edge_uses, weld};

/// An open mesh whose mean depth is under this share of its diagonal is a sheet.
const THIN: f64 = 0.003;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sides {
    Solid,
    /// A floor, terrain, or an open room.
    One,
    /// Closed, and facing its own hollow: a room, or a prop that is inside out.
    Inward,
}

impl Sides {
    pub fn of(mesh: &Mesh) -> Self {
        let surface = weld(mesh, &Frame::around(&mesh.bounds()));
        let uses = edge_uses(&surface);
        let lone = uses.chunk_by(|a, b| a.ends == b.ends).filter(|uses| uses.len() == 1);
        let rim: Vec<([Vec3; 2], usize)> = lone
            .map(|uses| (uses[0].ends.map(|end| surface.positions[end as usize]), uses[0].triangle as usize))
            .collect();
        let apex = mean(&rim.iter().flat_map(|(ends, _)| *ends).collect::<Vec<_>>());
        let volume: f64 = surface.iter().map(|face| area_vector(&face).dot(&(face[0] - apex)) / 3.0).sum();
        let (area, facing): (f64, Vec3) =
            (surface.area(), surface.iter().map(|face| area_vector(&face)).sum());
        if rim.is_empty() {
            return if volume < -THIN * area { Self::Inward } else { Self::Solid };
        }
        // Terrain faces one way right up to its rim. A block with no bottom has steep sides there.
        let lean = |([from, to], triangle): &([Vec3; 2], usize)| {
            (to - from).norm() * (unit(area_vector(&surface.corners(*triangle))).dot(&unit(facing)) - 0.5)
        };
        let is_terrain = facing.norm() > 0.5 * area && rim.iter().map(lean).sum::<f64>() > 0.0;
        if is_terrain || volume < THIN * area { Self::One } else { Self::Solid }
    }
}
