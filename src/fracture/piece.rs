//! A piece of a mesh, ready to draw and to simulate.

use crate::geometry::HalfSpace;
use crate::solid::Shells;
use crate::version::Version;
use crate::{Hull, MassProperties, Mesh};

/// One piece of a sliced or fractured mesh, in that mesh's frame.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Piece {
    version: Version,
    pub(crate) origin: Origin,
    pub(crate) mass: MassProperties,
    pub(crate) mesh: Mesh,
    pub(crate) hulls: Vec<Hull>,
}

/// How a piece came to be.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Origin {
    /// The diagonal of the first mesh, which tolerances are shares of.
    pub diagonal: f64,
    pub depth: u32,
    pub uncapped: usize,
    /// The cuts that made the piece, as normal and offset. It lies below each.
    pub walls: Vec<([f64; 3], f64)>,
}

impl Origin {
    /// After one more cut, which left `uncapped` outlines open.
    pub fn behind(mut self, wall: &HalfSpace, uncapped: usize) -> Self {
        self.walls.push((wall.normal.into(), wall.offset));
        self.uncapped += uncapped;
        self
    }

    pub fn walls(&self) -> impl Iterator<Item = HalfSpace> {
        self.walls.iter().map(|&(normal, offset)| HalfSpace { normal: normal.into(), offset })
    }
}

/// A mesh between cuts.
#[derive(Clone)]
pub(super) struct Lump {
    pub mesh: Mesh,
    pub origin: Origin,
}

impl Lump {
    pub fn of(mesh: &Mesh) -> Self {
        let bounds = mesh.bounds();
        let mut mesh = mesh.outward(&bounds);
        mesh.close_seams(&bounds);
        Self {
            mesh,
            origin: Origin { diagonal: bounds.diagonal(), depth: 0, uncapped: 0, walls: Vec::new() },
        }
    }

    /// The lump weighed, as one piece or one for each island. They have no hulls yet.
    pub fn into_pieces(self, apart: bool) -> Vec<Piece> {
        if !self.mesh.has_a_triangle() {
            return Vec::new();
        }
        let shells = Shells::of(&self.mesh, self.origin.diagonal);
        let weighed = if apart { shells.islands(self.mesh) } else { vec![shells.whole(self.mesh)] };
        let piece = |(mesh, mass)| Piece {
            version: Version,
            origin: self.origin.clone(),
            mass,
            mesh,
            hulls: Vec::new(),
        };
        weighed.into_iter().filter(|(mesh, _)| mesh.has_a_triangle()).map(piece).collect()
    }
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

    /// How many outlines stayed open in the cuts that made this piece, because the mesh was open.
    pub fn uncapped(&self) -> usize {
        self.origin.uncapped
    }

    pub(super) fn into_lump(self) -> Lump {
        Lump { mesh: self.mesh, origin: self.origin }
    }
}
