//! What the caller asks of a slice or a fracture.

use crate::error::require;
use crate::mesh::is_coordinate;
use crate::version::Version;
use crate::{Cap, Decomposition, Effort, Error, Length, Mesh, Params, Plane, Region, Result, Unit};

pub(super) const MAX_PIECES: usize = 100_000;

/// What the work needs at its peak, besides the vertices' attributes.
const BYTES_PER_TRIANGLE: u64 = 600;
const BYTES_PER_PIECE: u64 = 8000;
/// Each piece of a slice remembers its side of every plane.
const BYTES_PER_WALL: u64 = 64;
/// A part of a brick that has under this share of its volume stays with its neighbour.
const LEAST_OF_A_BRICK: f64 = 0.002;

/// Bumps on the faces that cuts leave. Both sides of a cut still match, and hulls stay on the flat cut.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Roughness {
    /// The farthest that a face moves from its cut. By default 1% of the whole mesh's diagonal.
    pub amplitude: Length,
    /// The width of a bump. By default 4% of that diagonal.
    pub scale: Length,
}

impl Default for Roughness {
    fn default() -> Self {
        Self { amplitude: Length::Relative(0.01), scale: Length::Relative(0.04) }
    }
}

impl Roughness {
    setters! { amplitude: Length, scale: Length }
}

/// What becomes of the pieces that cuts leave.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct SliceParams {
    version: Version,
    /// How cuts are closed, or `None` to leave them open. By default they are closed.
    pub cap: Option<Cap>,
    /// Whether parts that do not touch become pieces of their own. By default they do.
    pub islands: bool,
    /// The settings for each piece's hulls, or `None` for no hulls. By default fast effort at 2%.
    /// Relative lengths are shares of the whole mesh's diagonal.
    pub colliders: Option<Params>,
    /// Hulls of the whole mesh. Each piece is then fitted as at fast effort, and their faces suggest
    /// where to cut it. No promise depends on them.
    pub decomposition: Option<Decomposition>,
    /// Makes the caps rough, as of stone. By default they are flat.
    pub roughness: Option<Roughness>,
    /// A piece with less volume than a cube of this side joins a neighbour. By default none does.
    pub min_size: Option<Length>,
    /// The bytes that the work may need, by an estimate made before it starts. By default the limit of
    /// `colliders`, if any.
    pub memory_limit: Option<u64>,
    /// The mesh's units, which a roughness or a size in real units needs. By default those of `colliders`.
    pub units: Option<Unit>,
}

impl Default for SliceParams {
    fn default() -> Self {
        Self {
            version: Version,
            cap: Some(Cap::default()),
            islands: true,
            colliders: Some(Params::default().effort(Effort::Fast)),
            decomposition: None,
            roughness: None,
            min_size: None,
            memory_limit: None,
            units: None,
        }
    }
}

impl SliceParams {
    setters! {
        cap: Option<Cap>, islands: bool, colliders: Option<Params>, decomposition: Decomposition,
        roughness: Roughness, min_size: Length, memory_limit: u64, units: Unit,
    }

    /// The same settings, with no length in real units.
    pub(crate) fn in_mesh_units(mut self) -> Result<Self> {
        let units = self.units.or(self.colliders.as_ref().and_then(|params| params.units));
        let of_roughness = self.roughness.iter_mut().flat_map(|own| [&mut own.amplitude, &mut own.scale]);
        for length in of_roughness.chain(&mut self.min_size) {
            *length = length.in_units(units)?;
        }
        self.colliders.iter_mut().for_each(|params| params.units = params.units.or(units));
        Ok(self)
    }

    fn validate(&self) -> Result<()> {
        self.cap.iter().try_for_each(Cap::validate)?;
        if let Some(Roughness { amplitude, scale }) = self.roughness {
            require(self.cap.is_some(), "roughness", "needs caps")?;
            amplitude.require_positive("roughness amplitude")?;
            scale.require_positive("roughness scale")?;
        }
        self.min_size.iter().try_for_each(|size| size.require_positive("min_size"))?;
        self.colliders.iter().try_for_each(Params::validate)
    }

    /// Refuses a slice of `mesh` by so many `planes` that has grown to too many `pieces`.
    pub(super) fn check_slice(&self, mesh: &Mesh, planes: usize, pieces: usize) -> Result<()> {
        if pieces > MAX_PIECES {
            return Err(Error::TooLarge {
                what: "or more pieces",
                count: pieces as u64,
                limit: MAX_PIECES as u64,
            });
        }
        self.check_bytes(mesh, pieces, BYTES_PER_PIECE + BYTES_PER_WALL * planes as u64)
    }

    /// Refuses to cut `mesh` into so many `pieces` if that would not fit the memory limit.
    pub(super) fn check_memory(&self, mesh: &Mesh, pieces: usize) -> Result<()> {
        self.check_bytes(mesh, pieces, BYTES_PER_PIECE)
    }

    fn check_bytes(&self, mesh: &Mesh, pieces: usize, per_piece: u64) -> Result<()> {
        let limit = self.memory_limit.or(self.colliders.as_ref().map(|params| params.memory_limit));
        // A piece has a few dozen vertices of its own, and up to four copies of each are live.
        let row: usize = mesh.attributes().map(|(_, width)| 4 * size_of::<f32>() * width).sum();
        let attributes = row as u64 * (mesh.positions().len() + 40 * pieces) as u64;
        let count =
            BYTES_PER_TRIANGLE * mesh.triangles().len() as u64 + per_piece * pieces as u64 + attributes;
        match limit {
            Some(limit) if count > limit => {
                Err(Error::TooLarge { what: "bytes of working memory", count, limit })
            }
            _ => Ok(()),
        }
    }
}

/// How a mesh breaks.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Pattern {
    /// The largest piece is cut by a random plane, again and again.
    Planes {
        /// Which of x, y and z a plane's normal may have a part along.
        axes: [bool; 3],
    },
    /// Voronoi cells around sites spread evenly through the solid.
    Voronoi,
    /// Voronoi cells that are smallest at a point.
    Impact {
        /// Where the mesh is hit.
        point: [f64; 3],
        /// The distance within which the cells are of about one size.
        radius: f64,
    },
    /// Voronoi cells whose sites lie in one plane, so that every cut runs straight through a pane.
    Glass {
        /// The pane's normal.
        normal: [f64; 3],
    },
    /// Voronoi cells around these sites. Their number is then the number of pieces asked for.
    Sites(Vec<[f64; 3]>),
    /// Long splinters with pointed ends.
    Wood {
        /// The direction of the grain.
        grain: [f64; 3],
    },
    /// Bricks in courses, each shifted by half a brick. Their size sets the number of pieces.
    Bricks {
        /// A brick's length, height and depth. Its length lies along the level axis on which the mesh
        /// is longest.
        size: [f64; 3],
        /// The direction in which courses are stacked.
        up: [f64; 3],
    },
    /// A pane that is struck: cracks run out from a point, and rings of cracks run between them.
    Radial {
        /// Where the pane is hit.
        point: [f64; 3],
        /// The pane's normal.
        normal: [f64; 3],
        /// About the radius of the first ring.
        radius: f64,
    },
}

/// The settings of a fracture. With the same mesh, they give the same pieces wherever they are sent.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct FractureParams {
    version: Version,
    /// The number of pieces, up to 100,000. Islands may add to it. By default 20.
    pub pieces: usize,
    /// By default [`Pattern::Voronoi`].
    pub pattern: Pattern,
    /// The same seed gives the same pieces.
    pub seed: u64,
    /// A piece that comes from this many fractures does not break again. By default 4.
    pub max_depth: u32,
    /// If given, only this part of the mesh breaks, and the rest stays whole around a crater.
    pub region: Option<Region>,
    /// Caps, islands and colliders.
    pub slice: SliceParams,
}

impl Default for FractureParams {
    fn default() -> Self {
        Self {
            version: Version,
            pieces: 20,
            pattern: Pattern::Voronoi,
            seed: 0,
            max_depth: 4,
            region: None,
            slice: SliceParams::default(),
        }
    }
}

impl FractureParams {
    setters! { pieces: usize, pattern: Pattern, seed: u64, max_depth: u32, region: Region, slice: SliceParams }

    pub(super) fn count(&self) -> usize {
        if let Pattern::Sites(sites) = &self.pattern { sites.len() } else { self.pieces }
    }

    /// The volume under which a piece of a mesh with this `diagonal` is dust.
    pub(super) fn least_volume(&self, diagonal: f64) -> f64 {
        let asked = self.slice.min_size.map_or(0.0, |size| size.resolve(diagonal).powi(3));
        match self.pattern {
            Pattern::Bricks { size, .. } => asked.max(LEAST_OF_A_BRICK * size.iter().product::<f64>()),
            _ => asked,
        }
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        require((1..=MAX_PIECES).contains(&self.count()), "pieces", "must be from 1 to 100,000")?;
        self.pattern.validate()?;
        if let Some(region) = self.region {
            region.validate()?;
            let (core, radius) = region.rounded_box();
            let is_sound =
                core.min.iter().chain(&core.max).chain([&radius]).all(|&value| is_coordinate(value));
            require(
                is_sound && core.size().min() + radius > 0.0,
                "region",
                "must have a volume, and be within 1e50",
            )?;
        }
        self.slice.validate()
    }
}

impl Pattern {
    fn validate(&self) -> Result<()> {
        let finite = |values: &[f64]| values.iter().all(|&value| is_coordinate(value));
        let direction = |vector: &[f64; 3], name| {
            let length = crate::geometry::Vec3::from(*vector).norm();
            require(finite(vector) && length > 0.0, name, "must be finite and not zero")
        };
        let impact = |point: &[f64; 3], radius: f64| {
            let is_sound = finite(point) && finite(&[radius]) && radius > 0.0;
            require(is_sound, "impact", "must be finite, with a positive radius")
        };
        match self {
            Self::Planes { axes } => require(axes.contains(&true), "axes", "at least one must be allowed"),
            Self::Voronoi => Ok(()),
            Self::Impact { point, radius } => impact(point, *radius),
            Self::Glass { normal } => Plane::new(*normal, 0.0).map(drop),
            Self::Sites(sites) => require(finite(sites.as_flattened()), "sites", "must be finite"),
            Self::Wood { grain } => direction(grain, "grain"),
            Self::Bricks { size, up } => {
                require(
                    finite(size) && size.iter().all(|&side| side > 0.0),
                    "bricks",
                    "their size must be positive and finite",
                )?;
                direction(up, "up")
            }
            Self::Radial { point, normal, radius } => impact(point, *radius).and(direction(normal, "glass")),
        }
    }
}
