//! A body between cuts, and how it came to be.

use crate::MassProperties;
use crate::geometry::{Frame, HalfSpace, Mat3, Moments, Vec3, area_vector};
use crate::slice::{Body, band_for};
use crate::solid::NEAR;

/// How a piece came to be.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Origin {
    /// The diagonal of the first mesh, which tolerances are shares of.
    pub diagonal: f64,
    pub depth: u32,
    /// The cuts that made the piece, as normal and offset. It lies below each, unless it is rough there
    /// or was joined from several.
    pub walls: Vec<([f64; 3], f64)>,
    /// The volume that a unit of the sheets' area counts as. It is stored with the piece.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub sheet_weight: f64,
}

impl Origin {
    pub fn behind(mut self, walls: &[HalfSpace]) -> Self {
        self.walls.extend(walls.iter().map(|wall| (wall.normal.into(), wall.offset)));
        self
    }

    pub fn walls(&self) -> impl Iterator<Item = HalfSpace> {
        self.walls.iter().map(|&(normal, offset)| HalfSpace { normal: normal.into(), offset })
    }
}

#[derive(Clone)]
pub(crate) struct Lump {
    pub body: Body,
    pub origin: Origin,
    pub mass: MassProperties,
}

impl Lump {
    pub fn new(body: Body, origin: Origin) -> Self {
        let centre = body.points().next().unwrap_or_default();
        let frame = Frame { centre, scale: origin.diagonal, rotation: Mat3::identity() };
        let local = |face: [Vec3; 3]| face.map(|corner| (corner - centre) * (1.0 / frame.scale));
        let mut moments = Moments::default();
        body.solid.faces().for_each(|face| moments.add_cone(local(face)));
        for face in body.sheets.faces().map(local) {
            moments.add_simplex(&face, area_vector(&face).norm() * origin.sheet_weight / frame.scale);
        }
        Self { mass: moments.in_world(&frame), body, origin }
    }

    /// The body weighed, as one lump or one for each island. What has no mass is left out.
    pub fn all_of(body: Body, origin: &Origin, apart: bool) -> Vec<Self> {
        let bodies = if apart { body.islands(origin.diagonal) } else { vec![body] };
        let lumps = bodies.into_iter().map(|body| Self::new(body, origin.clone()));
        lumps.filter(|lump| lump.mass.volume > 0.0).collect()
    }

    /// How near a wall a vertex must be to lie in it.
    pub fn band(&self) -> f64 {
        2.0 * band_for(&self.body.bounds().grown(0.3 * self.origin.diagonal))
    }

    /// The walls that the lump lies behind.
    pub fn bounding_walls(&self) -> Vec<HalfSpace> {
        // Joining lumps moves some vertices a little.
        let band = self.band() + 4.0 * NEAR * self.origin.diagonal;
        self.origin
            .walls()
            .filter(|wall| self.body.points().all(|point| wall.height(&point) <= band))
            .collect()
    }

    /// The same lump without vertices that shape nothing.
    pub fn tidied(mut self) -> Self {
        self.body.solid = self.body.solid.without_idle_vertices(self.origin.diagonal, self.mass.volume);
        self.body.sheets = self.body.sheets.without_idle_vertices(self.origin.diagonal, 0.0);
        self
    }
}
