//! Approximate convex decomposition.
//!
//! The solid is cut until every piece's hull fits, hulls are merged and dissolved while they still
//! fit, and each is then simplified outward and checked against the triangles. No result depends on
//! the order in which threads finish.

mod attempt;
mod board;
mod budget;
mod chords;
mod cluster;
mod displace;
mod dissolve;
mod engine;
mod exact;
mod finish;
mod flats;
mod gauge;
mod job;
mod length;
mod merge;
mod params;
mod part;
mod piece;
mod plan;
mod recut;
mod region;
mod result;
mod search;
mod share;
mod split;
#[cfg(feature = "stages")]
mod stages;
mod star;
mod surface;
mod walls;
mod within;
mod wrap;

pub use engine::Engine;
pub use length::Length;
pub use params::{Effort, Method, Params};
pub use region::Region;
pub use result::Decomposition;
use rustc_hash::FxHashMap;
#[cfg(feature = "stages")]
pub use stages::for_each_stage;
pub(crate) use within::hulls_within;

use self::attempt::{Failure, Fit};
use self::job::Job;
use crate::geometry::{Axes, Frame, Vec3};
use crate::hull::{Caps, Hull, Simplifier};

use crate::solid::Solid;
use crate::version::Version;
use crate::{Control, Mesh, Result};

/// The share of the tolerance by which the reported error may exceed the true one, besides 2%.
const ERROR_PRECISION: f64 = 0.02;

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
/// [`crate::Error::TooLarge`] if the work would not fit the memory limit, and [`crate::Error::CapsTooTight`].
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
    control.check()?;
    // Entering the pool once spares every later stage the hand-over from this thread.
    rayon::scope(|_| run(mesh, params, control))
}

fn run(mesh: &Mesh, params: &Params, control: &Control) -> Result<Decomposition> {
    let bounds = mesh.bounds();
    let diagonal = bounds.diagonal();
    let limit = params.limit(diagonal);
    let finest = params.finest(diagonal);
    budget::check(params, mesh.triangles().len(), finest, diagonal)?;

    let (spacing, range) = (budget::spacing(params, limit), budget::range(params, limit));
    let (solid, frame) = Solid::of(mesh, &bounds, params.inside(), spacing, range);
    control.reach(0.1)?;

    let job = Job::new(params, &solid, &frame, control);
    let fit_and_error = || {
        let fit = attempt::fit(&job, params.max_hulls)?;
        Ok((solid.deviation(&fit.hulls, ERROR_PRECISION * limit.min(0.02), fit.limit), fit))
    };
    let (fit, moments) = rayon::join(fit_and_error, || solid.moments(job.thickness.max(job.backing)));
    let (error, fit @ Fit { within_tolerance, .. }) =
        fit.map_err(|failure: Failure| failure.in_world(&frame))?;
    let mut hulls = grown(&job.caps, fit.into_hulls(), params, &frame)?;
    hulls.sort_by_cached_key(|hull| std::cmp::Reverse(hull.volume().to_bits()));
    control.reach(1.0)?;
    let hulls = in_world(hulls, mesh, &frame);
    Ok(Decomposition {
        version: Version,
        tolerance: params.tolerance.resolve(diagonal),
        error: if error <= limit {
            (error * diagonal).min(params.tolerance.resolve(diagonal))
        } else {
            error * diagonal
        },
        within_tolerance: within_tolerance || error <= finest,
        margin: params.margin.map_or(0.0, |margin| margin.resolve(diagonal)),
        method: params.method,
        thickness: params.thickness.map_or(0.0, |thickness| thickness.resolve(diagonal)),
        sheet_thickness: job.thickness * diagonal,
        mass: moments.in_world(&frame),
        hulls,
    })
}

/// The hulls grown by the margin, if there is one, and still within the caps.
fn grown(caps: &Caps, hulls: Vec<Hull>, params: &Params, frame: &Frame) -> Result<Vec<Hull>> {
    let Some(margin) =
        params.margin.map(|margin| margin.share_of(frame.scale)).filter(|&margin| margin > 0.0)
    else {
        return Ok(hulls);
    };
    let grow = |hull: &Hull| {
        let points = hull.grown(margin);
        let grown = caps.enclose(&Simplifier::new(&points, &Axes::of_points(&points)), &[], 0.2 * margin);
        grown.ok_or_else(|| Failure::CapsTooTight(points[0]).in_world(frame))
    };
    hulls.iter().map(grow).collect()
}

/// The hulls in the mesh's frame. A corner that is a vertex of the mesh gets its very bits back.
fn in_world(hulls: Vec<Hull>, mesh: &Mesh, frame: &Frame) -> Vec<Hull> {
    let key = |point: &Vec3| <[f64; 3]>::from(*point).map(f64::to_bits);
    let mut world: FxHashMap<_, _> =
        hulls.iter().flat_map(Hull::points).map(|point| (key(&point), frame.world(&point))).collect();
    for position in mesh.positions().iter().map(|&position| Vec3::from(position)) {
        if let Some(corner) = world.get_mut(&key(&frame.local(&position))) {
            *corner = position;
        }
    }
    hulls.into_iter().map(|hull| hull.mapped(|point| world[&key(point)])).collect()
}
