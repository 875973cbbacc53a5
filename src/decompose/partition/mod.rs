//! An exact convex partition of a closed mesh, for a tolerance of zero.
//!
//! The solid is cut through its concave edges until every fragment is convex (Chazelle, "Convex Partitions
//! of Polyhedra", 1984), and neighbours are joined again where they are convex together. No distance is
//! measured, and dents as shallow as a file's rounding are passed over.

mod cuts;
mod join;

use rayon::prelude::*;

use self::cuts::{concave_edges, next_cuts};
use self::join::joined;
use super::finish::Finished;
use super::model::Fragment;
use crate::geometry::{Bounds, EPSILON, Frame, HalfSpace, mean};
use crate::hull::{Hull, HullLimits};
use crate::mesh::{orient, weld};
use crate::solid::{Enclosure, Group, Inside, Solid};
use crate::{Control, Error, Mesh, Result};

/// There are about as many hulls as concave edges, and no engine is quick with more.
const MOST_CONCAVE_EDGES: usize = 5000;

/// Refuses a mesh that is open, has a sheet, or has too many concave edges.
pub(super) fn check(mesh: &Mesh, bounds: &Bounds, inside: Inside) -> Result<()> {
    let frame = Frame::around(bounds);
    let Enclosure { surface, groups, .. } = Enclosure::of(weld(mesh, &frame), inside, 0.0);
    let mut welded = weld(mesh, &frame);
    let open = orient(&mut welded).first().map(|&[from, _]| ("is open", welded.positions[from as usize]));
    let sheet = groups.iter().position(|&group| group == Group::SHEET);
    if let Some((fault, near)) = open.or(sheet.map(|at| ("has no thickness", mean(&surface.corners(at))))) {
        let near: [f64; 3] = frame.world(&near).into();
        return Err(Error::argument(
            "tolerance",
            format!("0 needs a closed mesh, and this one {fault} near {near:?}"),
        ));
    }
    let count = concave_edges(&surface).len();
    if count > MOST_CONCAVE_EDGES {
        let what = "concave edges, at a tolerance of 0,";
        return Err(Error::TooLarge { what, count: count as u64, limit: MOST_CONCAVE_EDGES as u64 });
    }
    Ok(())
}

pub(super) fn partition(solid: &Solid, limits: &HullLimits, control: &Control) -> Result<Finished> {
    let (mut waiting, mut hulls) = (vec![Fragment::whole(solid)], Vec::new());
    while !waiting.is_empty() {
        control.check()?;
        for step in std::mem::take(&mut waiting)
            .into_par_iter()
            .map(|fragment| halves_or_hull(solid, &fragment))
            .collect::<Vec<_>>()
        {
            match step {
                Step::Halves(halves) => waiting.extend(*halves),
                Step::Convex(hull) => hulls.extend(hull),
            }
        }
    }
    control.reach(0.7)?;
    let hulls = joined(hulls, limits).into_par_iter().flat_map_iter(|hull| hull.partition(limits));
    Ok(Finished::exact(hulls.collect()))
}

enum Step {
    Halves(Box<[Fragment; 2]>),
    /// A fragment with no volume has no hull.
    Convex(Option<Hull>),
}

fn halves_or_hull(solid: &Solid, fragment: &Fragment) -> Step {
    let halves = next_cuts(fragment).find_map(|cut| {
        let [below, above] = fragment.cut(solid, &cut);
        let halves = [below?, above?];
        // A cut that only grazes the fragment must at least take a face from it, or it could come again.
        let reaches =
            |side: &HalfSpace| side.height(&fragment.cloud.support(&side.normal).1) > 2.0 * cut.band;
        let is_smaller = |half: &Fragment| half.surface.triangles.len() < fragment.surface.triangles.len();
        (cut.plane.both_sides().iter().all(reaches) || halves.iter().all(is_smaller))
            .then(|| Box::new(halves))
    });
    halves.map_or_else(
        || Step::Convex(Hull::around(&fragment.points().collect::<Vec<_>>(), EPSILON)),
        Step::Halves,
    )
}
