//! What a decomposition needs in memory, estimated before any of it is taken.

use super::Params;
use crate::decompose::tuning::Plan;
use crate::error::require;
use crate::solid::COARSEST_SPACING;
use crate::{Error, Result};

/// The finest tolerance, as a share of the diagonal: a hundred times what counts as rounding.
const FINEST: f64 = 1e-4;

const BYTES_PER_TRIANGLE: f64 = 200.0;
const SEARCH_BYTES_PER_TRIANGLE: f64 = 120.0;
/// The largest grid of the places that a ball can get to.
const REACH_BYTES: f64 = 3e7;
const BYTES_PER_VOXEL: f64 = 32.0;
/// A curved surface needs fragments in inverse proportion to the tolerance. These are their bytes at a
/// tolerance of one.
const FRAGMENT_BYTES: f64 = 3e5;
/// What each further search adds to those. Most of a search that has ended is freed.
const SEARCH_FRAGMENTS: f64 = 0.4;
/// A box with a diagonal of one holds at most this volume.
const FULLEST_BOX: f64 = 0.2;

impl Params {
    /// Refuses settings that do not suit a mesh of this size, or do not fit in memory.
    pub(crate) fn check_size(&self, triangles: usize, diagonal: f64) -> Result<()> {
        self.check_margin_of_shapes(diagonal)?;
        let finest = self.finest(diagonal);
        // Each search that runs beside the first has fragments of its own.
        let searches = Plan::of(self.effort).starts as f64;
        let of_mates: usize = self.mates.iter().map(|mate| mate.triangles().len()).sum();
        let fixed = (BYTES_PER_TRIANGLE + SEARCH_BYTES_PER_TRIANGLE * (searches - 1.0)) * triangles as f64
            + 4.0 * BYTES_PER_TRIANGLE * of_mates as f64
            + if self.reach.is_some() { REACH_BYTES } else { 0.0 }
            + BYTES_PER_VOXEL * FULLEST_BOX
                / self.detail_at(diagonal, finest, COARSEST_SPACING).spacing.powi(3);
        let (spare, least) =
            (self.memory_limit as f64 - fixed, (1.0 + SEARCH_FRAGMENTS * (searches - 1.0)) * FRAGMENT_BYTES);
        if spare < least {
            return Err(Error::TooLarge {
                what: "bytes of working memory",
                count: (fixed + least) as u64,
                limit: self.memory_limit,
            });
        }
        for (name, length) in [("thickness", self.thickness), ("margin", self.margin)] {
            require(
                length.is_none_or(|length| length.share_of(diagonal) <= 1000.0),
                name,
                "must be at most 1,000 times the mesh's diagonal",
            )?;
        }
        let allowed = (least / spare).max(FINEST);
        // The slack lets the figure in the message pass when it is given back.
        if finest < 0.999 * allowed && !self.is_exact() {
            let rounded = |length: f64| format!("{length:.3e}").parse().unwrap_or(length);
            return Err(Error::ToleranceTooFine {
                asked: rounded(finest * diagonal),
                finest: rounded(allowed * diagonal),
            });
        }
        Ok(())
    }
}
