//! The stages in their order, and the repeated runs that exactness and `max_hulls` ask for.

mod exact;
mod floor;
mod low_poly;
mod max_hulls;
mod search;
#[cfg(feature = "stages")]
mod stages;

#[cfg(feature = "stages")]
pub use stages::for_each_stage;

use self::exact::exact;
pub(super) use self::exact::finish_exactly;
pub(super) use self::low_poly::low_poly;
use self::max_hulls::at_most;
use self::search::search;
use super::context::Context;
use super::failure::Failure;
use super::finish::{Finished, finish};
use super::model::Part;

/// Hulls for the whole solid.
pub(crate) fn fit(context: &Context, max_hulls: Option<usize>) -> Result<Finished, Failure> {
    let Some(most) = max_hulls else {
        let clusters =
            search(context, Part::whole(context.tolerance.solid), usize::MAX).ok_or(Failure::Cancelled)?;
        let count = clusters.len();
        let (fit, exact) = rayon::join(|| finish(context, clusters), || exact(context, count));
        return exact.map_or(fit, Ok);
    };
    let fit = at_most(context, &Part::whole(context.tolerance.solid), most)?;
    Ok(exact(context, if fit.within_tolerance { fit.hulls.len() } else { most }).unwrap_or(fit))
}
