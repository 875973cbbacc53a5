//! Approximate convex decomposition.
//!
//! The solid is cut until every fragment's hull fits, and hulls are merged while they still fit. Some are
//! then removed by relaxing their neighbours. Each is simplified outward and checked against the triangles.
//! No result depends on the order in which threads finish.

mod combine;
mod contact;
mod context;
mod failure;
mod finish;
mod fit;
mod merge;
mod model;
mod params;
mod partition;
mod piece_hulls;
mod pipeline;
mod primitives;
mod relax;
mod result;
mod split;
#[cfg(feature = "serde")]
mod stored;
mod tuning;

pub use params::{Effort, Engine, Length, Method, Params, Region, Unit};
pub(crate) use piece_hulls::{Descent, Fitting, Owned, Parting, PieceParams};
#[cfg(feature = "stages")]
pub use pipeline::for_each_stage;
pub use result::Decomposition;

use self::contact::{Contact, mates};
use self::context::Context;
use self::failure::Failure;
use self::finish::in_world;
use self::fit::Tolerance;
use self::tuning::pipeline::ERROR_PRECISION;
use crate::primitive::excess_bound;
use crate::solid::{Reach, Scope, Solid};
use crate::version::Version;
use crate::{Control, Mesh, Result};

/// Covers the solid of `mesh` with few convex hulls, none farther from it than the tolerance.
///
/// The work runs in the current rayon pool, and gives the same bytes with any number of threads.
///
/// ```
/// use hullsmith::{Mesh, Params, decompose};
///
/// // A sheet folded into a corner. It has both sides, so it encloses nothing.
/// let positions = [[1, 0, 0], [0, 0, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1], [0, 1, 1]];
/// let front = [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4]];
/// let mesh = Mesh::new(&positions, &[front, front.map(|[a, b, c]| [a, c, b])].concat())?;
/// let parts = decompose(&mesh, &Params::default())?;
/// assert_eq!(parts.hulls().len(), 2);
/// assert!(parts.error() <= parts.tolerance());
/// # Ok::<(), hullsmith::Error>(())
/// ```
///
/// # Errors
///
/// [`crate::Error::BadArgument`] for a setting out of range, [`crate::Error::ToleranceTooFine`] or
/// [`crate::Error::TooLarge`] if the work would not fit the memory limit, [`crate::Error::MateEnters`],
/// and [`crate::Error::CapsTooTight`].
pub fn decompose(mesh: &Mesh, params: &Params) -> Result<Decomposition> {
    decompose_with(mesh, params, &Control::new())
}

/// As [`decompose`], with progress and cancelling.
///
/// # Errors
///
/// Those of [`decompose`], and [`crate::Error::Cancelled`].
pub fn decompose_with(mesh: &Mesh, params: &Params, control: &Control) -> Result<Decomposition> {
    params.validate()?;
    let params = params.in_mesh_units()?;
    control.check()?;
    // Entering the pool once spares every later stage the hand-over from this thread.
    rayon::scope(|_| run(mesh, &params, control))
}

fn run(mesh: &Mesh, params: &Params, control: &Control) -> Result<Decomposition> {
    let bounds = mesh.bounds();
    let diagonal = bounds.diagonal();
    params.check_size(mesh.triangles().len(), diagonal)?;
    if params.is_exact() {
        partition::check(mesh, &bounds, params.inside())?;
    }
    let (solid, frame, exact) = match pipeline::low_poly(mesh, &bounds, params, control) {
        Some((solid, frame, clusters)) => (solid, frame, Some(clusters)),
        None => {
            let (solid, frame) = Solid::of(mesh, &bounds, params.inside(), params.detail(diagonal));
            (solid, frame, None)
        }
    };
    control.reach(0.1)?;

    let mut context = Context::new(params, &solid, &frame, control);
    let mates_within = |widest_gap| mates(&params.mates, &solid, &frame, widest_gap);
    let mates = mates_within(context.tolerance.general)?;
    let (moments, reach) = rayon::join(
        || solid.moments(context.sheet_thickness.max(context.backing)),
        || params.reach.map(|radius| Reach::new(&solid, radius.share_of(diagonal))),
    );
    let (scope, tolerance) = (Scope::of(reach.as_ref()), params.tolerance_share(diagonal));
    (context.tolerance.scope, context.tolerance.mates) = (scope, &mates);
    let contact = (!params.loose && !params.is_exact() && context.limits.allow_a_box())
        .then(|| Contact::of(&solid, scope, tolerance, &context.world_axes, moments.centre()));
    let context = context.with_contact(contact.as_ref());

    let (fit, shapes, excess) = if params.is_exact() {
        (partition::partition(&solid, &context.limits, control)?, Vec::new(), 0.0)
    } else {
        let found = match primitives::fit(&context, params, exact) {
            // The number of hulls wins over the gap to a mate, though not over the mate itself.
            Err(Failure::TooFewHulls(_)) if !mates.is_empty() => {
                let tolerance = Tolerance { mates: &mates_within(0.0)?, ..context.tolerance.clone() };
                primitives::fit(&Context { tolerance, ..context.clone() }, params, None)
            }
            found => found,
        };
        let (fit, shapes) = found.map_err(|failure| failure.in_world(&frame))?;
        let precision = ERROR_PRECISION * tolerance.min(0.02);
        let of_hulls = solid.excess_bound(&fit.hulls, precision, fit.proved, context.margin, scope);
        let of_shapes = excess_bound(&solid, &shapes, precision, fit.proved, context.margin, scope);
        (fit, shapes, of_hulls.max(of_shapes))
    };
    let error = (excess - context.margin).max(0.0);
    let within_tolerance = error <= tolerance && (fit.within_tolerance || error <= params.finest(diagonal));
    // Where `max_hulls` is reached, it is known to win over contact.
    let is_capped = params.max_hulls.is_some_and(|most| fit.hulls.len() + shapes.len() >= most);
    let loses_contact =
        within_tolerance && !is_capped && context.margin == 0.0 && !context.keep_contact(&fit.hulls);
    let mut hulls = fit.into_hulls();
    hulls.sort_by_cached_key(|hull| std::cmp::Reverse(hull.volume().to_bits()));
    let (hulls, primitives) =
        primitives::with_polyhedra(in_world(hulls, mesh, &frame), &shapes, &context.limits, &frame)?;
    control.reach(1.0)?;

    let resolved = |length: Option<Length>| length.map(|length| length.resolve(diagonal));
    let is_idle = |&index: &usize| !solid.meets(&params.regions[index].0.local(&frame).grown(tolerance));
    let is_idle_mate = |&index: &usize| mates[index].is_idle(&solid, scope, tolerance);
    Ok(Decomposition {
        version: Version,
        tolerance: params.tolerance.resolve(diagonal),
        error: error * diagonal,
        within_tolerance,
        margin: resolved(params.margin).unwrap_or(0.0),
        method: params.method,
        thickness: resolved(params.thickness).unwrap_or(0.0),
        reach: resolved(params.reach),
        idle_regions: (0..params.regions.len()).filter(is_idle).collect(),
        idle_mates: (0..mates.len()).filter(is_idle_mate).collect(),
        sheet_thickness: context.sheet_thickness * diagonal,
        mass: moments.in_world(&frame),
        hulls,
        primitives,
        sources: mesh.sources.and(params.mates.iter().map(|mate| &mate.sources)),
        loses_contact,
    })
}
