//! Does this hull fit? Its faces are tested against the solid, its inside for pockets of space,
//! and the whole against the places that must stay clear.

mod limit;
mod rough_hull;
mod tolerance;

pub(super) use limit::Limit;
pub(super) use rough_hull::RoughHull;
pub(super) use tolerance::{Entered, Intrusion, Misfit, Tolerance, Verdict};
