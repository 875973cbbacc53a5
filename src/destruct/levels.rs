//! An asset from any mesh, by fracturing it level by level.

use fastrand::Rng;
use rayon::prelude::*;

use super::asset::{MAX_DEPTH, check_size};
use super::faces::{Face, bonds_between};
use super::{Asset, Chunk, ChunkId};
use crate::error::require;
use crate::{Control, FractureParams, Fracturer, Mesh, Pattern, Piece, Result, slice_with};

/// How a mesh is fractured into an asset.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelParams {
    /// For each level under the whole mesh, the pieces that each chunk breaks into. By default 8 and 8.
    pub levels: Vec<usize>,
    /// The depth of the support chunks, where the whole mesh has zero. By default the last.
    pub support: Option<usize>,
    /// The pattern, seed, caps and colliders. Its `pieces` and `max_depth` are not used, and given sites
    /// serve the first level only.
    pub fracture: FractureParams,
}

impl Default for LevelParams {
    fn default() -> Self {
        Self { levels: vec![8, 8], support: None, fracture: FractureParams::default() }
    }
}

impl LevelParams {
    setters! { levels: Vec<usize>, support: usize, fracture: FractureParams }

    pub(crate) fn validate(&self) -> Result<()> {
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
        let (LevelParams { levels, fracture, .. }, support) =
            (params, params.support.unwrap_or(params.levels.len()));
        let whole = slice_with(mesh, &[], &fracture.slice.clone().islands(false), &control.silent())?;
        let mut level: Vec<(Option<ChunkId>, Piece)> = whole.into_iter().map(|piece| (None, piece)).collect();
        let (mut chunks, mut faces, mut rng) =
            (Vec::<Chunk>::new(), Vec::new(), Rng::with_seed(fracture.seed));
        for depth in 0..=levels.len() {
            let seeds: Vec<u64> = level.iter().map(|_| rng.u64(..)).collect();
            let broken = |((_, piece), seed): (&(_, Piece), u64)| match levels.get(depth) {
                Some(&pieces) => {
                    let mut params = fracture.clone().pieces(pieces).seed(seed).max_depth(u32::MAX);
                    if depth > 0 && matches!(params.pattern, Pattern::Sites(_)) {
                        params.pattern = Pattern::Voronoi;
                    }
                    Fracturer::again(piece, &params)?.with_control(&control.silent()).finish()
                }
                None => Ok(Vec::new()),
            };
            let families: Vec<Result<Vec<Piece>>> = level.par_iter().zip(seeds).map(broken).collect();
            let mut next = Vec::new();
            for ((parent, piece), children) in level.into_iter().zip(families) {
                let (id, children) = (ChunkId(chunks.len()), children?);
                // A crumb that gives no pieces must be held where it is.
                let support = depth == support || (depth < support && children.is_empty());
                faces.extend(
                    support
                        .then(|| Face::all_of(id, &piece, fracture.slice.cap.is_some()))
                        .into_iter()
                        .flatten(),
                );
                chunks.push(Chunk { parent, support, ..piece.into() });
                next.extend(children.into_iter().map(|child| (Some(id), child)));
            }
            check_size(chunks.len() + next.len())?;
            control.reach((depth + 1) as f32 / (levels.len() + 1) as f32)?;
            level = next;
        }

        Self::new(chunks, bonds_between(&faces, mesh.bounds().diagonal()))
    }
}
