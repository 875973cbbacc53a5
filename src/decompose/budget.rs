//! What a job needs in memory, estimated before any of it is taken.

use super::Params;
use crate::error::require;
use crate::solid::COARSEST_SPACING;
use crate::{Error, Result};

/// The finest tolerance, as a share of the diagonal: a hundred times what counts as rounding.
pub(super) const FINEST: f64 = 1e-4;

/// Finer voxels cost more than the exact queries that they save.
const FINEST_SPACING: f64 = 0.008;

const BYTES_PER_TRIANGLE: f64 = 400.0;
const BYTES_PER_VOXEL: f64 = 32.0;
/// A curved surface needs pieces in inverse proportion to the tolerance. These are their bytes at a
/// tolerance of one.
const PIECE_BYTES: f64 = 3e5;
/// A box with a diagonal of one holds at most this volume.
const FULLEST_BOX: f64 = 0.2;

/// The voxels' size: fine enough for the field to settle most questions at `limit`.
pub(super) fn spacing(params: &Params, limit: f64) -> f64 {
    spacing_up_to(COARSEST_SPACING, params, limit)
}

/// As [`spacing`], for a piece. Its cavities are kept, so the voxels need not show them.
pub(super) fn piece_spacing(params: &Params, limit: f64) -> f64 {
    spacing_up_to(0.15, params, limit)
}

fn spacing_up_to(coarsest: f64, params: &Params, limit: f64) -> f64 {
    params.resolution.map_or((limit / 1.4).clamp(FINEST_SPACING, coarsest), |count| 1.0 / count as f64)
}

/// The farthest that distances will be asked about. A cap on the hulls may raise the limit.
pub(super) fn range(params: &Params, limit: f64) -> f64 {
    if params.max_hulls.is_some() { 0.5 } else { 2.0 * limit }
}

/// Refuses a job that would not fit. `finest` is its finest tolerance, as a share of `diagonal`.
pub(super) fn check(params: &Params, triangles: usize, finest: f64, diagonal: f64) -> Result<()> {
    let fixed = BYTES_PER_TRIANGLE * triangles as f64
        + BYTES_PER_VOXEL * FULLEST_BOX / spacing(params, finest).powi(3);
    let (spare, least) = (params.memory_limit as f64 - fixed, PIECE_BYTES);
    if spare < least {
        return Err(Error::TooLarge {
            what: "bytes of working memory",
            count: (fixed + least) as u64,
            limit: params.memory_limit,
        });
    }
    for (name, length) in [("thickness", params.thickness), ("margin", params.margin)] {
        require(
            length.is_none_or(|length| length.share_of(diagonal) <= 1000.0),
            name,
            "must be at most 1,000 times the mesh's diagonal",
        )?;
    }
    let allowed = (PIECE_BYTES / spare).max(FINEST);
    // The slack lets the figure in the message pass when it is given back.
    if finest < 0.999 * allowed {
        let rounded = |length: f64| format!("{length:.3e}").parse().unwrap_or(length);
        return Err(Error::ToleranceTooFine {
            asked: rounded(finest * diagonal),
            finest: rounded(allowed * diagonal),
        });
    }
    Ok(())
}
