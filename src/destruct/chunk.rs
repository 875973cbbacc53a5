//! What an asset is made of.

use crate::{Hull, MassProperties, Mesh, Piece};

/// A chunk's place in its asset's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChunkId(pub usize);

/// A bond's place in its asset's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BondId(pub usize);

/// A part of a structure, in the asset's frame. Its children together fill it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Chunk {
    /// The chunk that this one is part of, or `None` for a root.
    pub parent: Option<ChunkId>,
    /// Whether bonds hold this chunk. Every path from a leaf to a root has exactly one such chunk.
    pub support: bool,
    /// Its volume, centroid and inertia.
    pub mass: MassProperties,
    /// What is drawn for it.
    pub mesh: Mesh,
    /// What collides for it.
    pub hulls: Vec<Hull>,
}

impl Chunk {
    /// A root that is not a support chunk, with the mass of the mesh's solid.
    pub fn new(mesh: Mesh, hulls: Vec<Hull>) -> Self {
        Self { parent: None, support: false, mass: mesh.mass_properties(), mesh, hulls }
    }

    setters! { parent: ChunkId, support: bool }
}

impl From<Piece> for Chunk {
    fn from(piece: Piece) -> Self {
        Self { parent: None, support: false, mass: piece.mass, mesh: piece.mesh, hulls: piece.hulls }
    }
}

/// What holds a support chunk to another, or to the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Bond {
    /// The chunk that it holds.
    pub chunk: ChunkId,
    /// The chunk that it holds it to, or `None` for the world.
    pub other: Option<ChunkId>,
    /// The direction from `chunk` to `other`.
    pub normal: [f64; 3],
    /// The area that the two share.
    pub area: f64,
    /// The middle of that area, where damage is measured.
    pub centroid: [f64; 3],
}

impl Bond {
    /// A bond with these fields.
    pub fn new(
        chunk: ChunkId,
        other: Option<ChunkId>,
        normal: [f64; 3],
        area: f64,
        centroid: [f64; 3],
    ) -> Self {
        Self { chunk, other, normal, area, centroid }
    }

    /// The far end, as seen from `near`.
    pub(super) fn beyond(&self, near: ChunkId) -> Option<ChunkId> {
        if near == self.chunk { self.other } else { Some(self.chunk) }
    }
}
