//! What the caller asks of a slice or a fracture.

use crate::error::require;
use crate::{Cap, Decomposition, Effort, Params, Plane, Result};

const MAX_PIECES: usize = 100_000;

/// What becomes of the pieces that cuts leave.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SliceParams {
    /// How cuts are closed, or `None` to leave them open. By default they are closed.
    pub cap: Option<Cap>,
    /// Whether parts that do not touch become pieces of their own. By default they do.
    pub islands: bool,
    /// The settings for each piece's hulls, or `None` for no hulls. By default fast effort at 2%.
    /// Relative lengths are shares of the whole mesh's diagonal.
    pub colliders: Option<Params>,
    /// Hulls of the whole mesh, to be cut along with it in place of a search in each piece.
    pub decomposition: Option<Decomposition>,
}

impl Default for SliceParams {
    fn default() -> Self {
        Self {
            cap: Some(Cap::default()),
            islands: true,
            colliders: Some(Params::default().effort(Effort::Fast)),
            decomposition: None,
        }
    }
}

impl SliceParams {
    setters! { cap: Option<Cap>, islands: bool, colliders: Option<Params>, decomposition: Decomposition }

    pub(super) fn validate(&self) -> Result<()> {
        self.cap.iter().try_for_each(Cap::validate)?;
        self.colliders.iter().try_for_each(Params::validate)
    }
}

/// How a mesh breaks.
#[derive(Clone, Debug, PartialEq)]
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
}

/// The settings of a fracture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FractureParams {
    /// The number of pieces, up to 100,000. Islands may add to it. By default 20.
    pub pieces: usize,
    /// By default [`Pattern::Voronoi`].
    pub pattern: Pattern,
    /// The same seed gives the same pieces.
    pub seed: u64,
    /// A piece that comes from this many fractures does not break again. By default 4.
    pub max_depth: u32,
    /// Caps, islands and colliders.
    pub slice: SliceParams,
}

impl Default for FractureParams {
    fn default() -> Self {
        Self { pieces: 20, pattern: Pattern::Voronoi, seed: 0, max_depth: 4, slice: SliceParams::default() }
    }
}

impl FractureParams {
    setters! { pieces: usize, pattern: Pattern, seed: u64, max_depth: u32, slice: SliceParams }

    pub(super) fn count(&self) -> usize {
        if let Pattern::Sites(sites) = &self.pattern { sites.len() } else { self.pieces }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        require((1..=MAX_PIECES).contains(&self.count()), "pieces", "must be from 1 to 100,000")?;
        let finite = |values: &[f64]| values.iter().all(|&value| crate::mesh::is_coordinate(value));
        match &self.pattern {
            Pattern::Planes { axes } => {
                require(axes.contains(&true), "axes", "at least one must be allowed")?
            }
            Pattern::Voronoi => {}
            Pattern::Impact { point, radius } => require(
                finite(point) && finite(&[*radius]) && *radius > 0.0,
                "impact",
                "must be finite, with a positive radius",
            )?,
            Pattern::Glass { normal } => _ = Plane::new(*normal, 0.0)?,
            Pattern::Sites(sites) => require(finite(sites.as_flattened()), "sites", "must be finite")?,
        }
        self.slice.validate()
    }
}
