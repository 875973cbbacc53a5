//! A piece of a mesh, ready to draw and to simulate.

use super::lump::{Lump, Origin};
use crate::slice::Body;
use crate::{Hull, MassProperties, Mesh};

/// One piece of a sliced or fractured mesh, in that mesh's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub(crate) origin: Origin,
    pub(crate) mass: MassProperties,
    pub(crate) mesh: Mesh,
    pub(crate) hulls: Vec<Hull>,
    /// If the mesh is known to be a body: how many of its triangles are the solid's. Sheets follow.
    pub(super) solid_triangles: Option<u32>,
    pub(super) overlaps: bool,
    /// If the hulls are known to cover that body: how far they may reach from it.
    pub(super) tolerance: Option<f64>,
}

impl Piece {
    /// The piece's surface, with its attributes and materials.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Hulls that cover the piece within the tolerance, and keep out of the other pieces' hulls.
    pub fn hulls(&self) -> &[Hull] {
        &self.hulls
    }

    /// The piece's mass at a density of one. Crossing shells count once, and cavities are empty.
    pub fn mass_properties(&self) -> MassProperties {
        self.mass
    }

    /// How many fractures in a row made this piece.
    pub fn depth(&self) -> u32 {
        self.origin.depth
    }

    /// Whether a hull of this piece reaches into another's by over 0.05% of the whole mesh's diagonal,
    /// which only `max_hulls` can cause. With a margin or a
    /// thickness, hulls are meant to overlap, and this is false.
    pub fn overlaps(&self) -> bool {
        self.overlaps
    }

    pub(super) fn new(Lump { body, origin, mass }: Lump) -> Self {
        let solid_triangles = Some(body.solid.triangles.len() as u32);
        Self {
            origin,
            mass,
            mesh: body.into_mesh(),
            hulls: Vec::new(),
            solid_triangles,
            overlaps: false,
            tolerance: None,
        }
    }

    /// The piece as it is cut further, unless its mesh must first be made solid.
    pub(crate) fn lump(&self) -> Option<Lump> {
        let all = self.mesh.triangles.len() as u32;
        let count = self.solid_triangles.filter(|&count| count <= all)?;
        let body = Body::new(self.mesh.part(0..count), self.mesh.part(count..all));
        Some(Lump { body, origin: self.origin.clone(), mass: self.mass })
    }

    pub(super) fn with_hulls(self, hulls: Vec<Hull>, overlaps: bool) -> Self {
        Self { hulls, overlaps, ..self }
    }

    /// The same piece drawn as `mesh`, which need not be closed.
    pub(super) fn drawn_as(self, mesh: Mesh) -> Self {
        Self { mesh, solid_triangles: None, tolerance: None, ..self }
    }
}
