//! An asset from any mesh, by fracturing it level by level.

use fastrand::Rng;
use rayon::prelude::*;

use super::asset::{MAX_DEPTH, check_size};
use super::{Asset, Bond, Chunk, ChunkId};
use crate::error::require;
use crate::fracture::{CutFace, contacts};
use crate::geometry::unit;
use crate::{Control, FractureParams, Fracturer, Mesh, Pattern, Piece, Result, slice_with};

/// How a mesh is fractured into an asset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelParams {
    /// For each level under the whole mesh, the pieces that each chunk breaks into. By default 8 and 8.
    pub levels: Vec<usize>,
    /// The depth of the support chunks, where the whole mesh has zero. By default the last.
    pub support: Option<usize>,
    /// The pattern, seed, caps and colliders. Its `pieces` and `max_depth` are not used. Given sites,
    /// bricks, radial cracks and a region serve the first level only.
    pub fracture: FractureParams,
}

impl Default for LevelParams {
    fn default() -> Self {
        Self { levels: vec![8, 8], support: None, fracture: FractureParams::default() }
    }
}

impl LevelParams {
    setters! { levels: Vec<usize>, support: usize, fracture: FractureParams }

    /// The settings for breaking one chunk at `depth` into flat pieces.
    fn fracture_at(&self, depth: usize, seed: u64) -> FractureParams {
        let mut params = self.fracture.clone().pieces(self.levels[depth]).seed(seed).max_depth(u32::MAX);
        params.slice = params.slice.flat();
        if depth > 0 {
            params.region = None;
            params.pattern = match params.pattern {
                Pattern::Sites(_) | Pattern::Bricks { .. } => Pattern::Voronoi,
                Pattern::Radial { normal, .. } => Pattern::Glass { normal },
                other => other,
            };
        }
        params
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        require((1..MAX_DEPTH).contains(&self.levels.len()), "levels", "there must be from 1 to 31")?;
        require(
            self.support.is_none_or(|depth| depth <= self.levels.len()),
            "support",
            "must be one of the depths",
        )?;
        self.levels.iter().try_for_each(|&pieces| self.fracture.clone().pieces(pieces).validate())?;
        check_size(
            self.levels
                .iter()
                .rev()
                .fold(1, |below: usize, &pieces| below.saturating_mul(pieces).saturating_add(1)),
        )
    }
}

impl Asset {
    /// The mesh as one root, and its pieces under it. Support chunks are bonded by the faces that
    /// they share, whatever their parents.
    ///
    /// # Errors
    ///
    /// As [`fracture`](crate::fracture), or if there would be over 2 million chunks.
    pub fn from_mesh(mesh: &Mesh, params: &LevelParams) -> Result<Self> {
        Self::from_mesh_with(mesh, params, &Control::new())
    }

    /// As [`from_mesh`](Self::from_mesh), with progress and cancelling.
    ///
    /// # Errors
    ///
    /// Those of [`from_mesh`](Self::from_mesh), and [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn from_mesh_with(mesh: &Mesh, params: &LevelParams, control: &Control) -> Result<Self> {
        params.validate()?;
        let LevelParams { levels, fracture, .. } = params;
        let support = params.support.unwrap_or(levels.len());
        let slice = fracture.slice.clone().in_mesh_units()?;
        let mut level = slice_with(mesh, &[], &slice.flat().islands(false), &control.silent())?;
        let mut parents = vec![None; level.len()];
        let (mut chunks, mut faces, mut rng) = (Vec::new(), Vec::new(), Rng::with_seed(fracture.seed));
        for depth in 0..=levels.len() {
            let seeds: Vec<u64> = level.iter().map(|_| rng.u64(..)).collect();
            let broken = |(piece, seed): (&Piece, u64)| match depth < levels.len() {
                true => Fracturer::again(piece, &params.fracture_at(depth, seed))?
                    .with_control(&control.silent())
                    .finish(),
                false => Ok(Vec::new()),
            };
            let families: Vec<Result<Vec<Piece>>> = level.par_iter().zip(seeds).map(broken).collect();
            let families: Vec<Vec<Piece>> = families.into_iter().collect::<Result<_>>()?;
            let first = chunks.len();
            if depth == support {
                let faces_of =
                    |(index, piece): (usize, &Piece)| Some(CutFace::all_of(first + index, &piece.lump()?));
                faces = level.par_iter().enumerate().filter_map(faces_of).flatten_iter().collect();
            }
            let chunk =
                |(piece, parent): (Piece, _)| Chunk { parent, support: depth == support, ..piece.into() };
            chunks.extend(slice.finish_all(level)?.into_iter().zip(parents).map(chunk));

            let ids = (first..).map(|index| Some(ChunkId(index)));
            parents = ids
                .zip(&families)
                .flat_map(|(id, children)| std::iter::repeat_n(id, children.len()))
                .collect();
            level = families.into_iter().flatten().collect();
            check_size(chunks.len() + level.len())?;
            control.reach((depth + 1) as f32 / (levels.len() + 1) as f32)?;
        }

        let bonds = contacts(&faces, mesh.bounds().diagonal(), |_| true).into_iter().map(
            |([one, other], contact)| {
                let (normal, centroid) = (unit(contact.normal), contact.moment / contact.area);
                Bond::new(ChunkId(one), Some(ChunkId(other)), normal.into(), contact.area, centroid.into())
            },
        );
        Self::new(chunks, bonds.collect())
    }
}
