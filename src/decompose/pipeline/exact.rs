//! The search for an exact fit, by cuts along flat faces alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::floor::floor;
use super::search::search;
use crate::Effort;
use crate::decompose::context::Context;
use crate::decompose::failure::Failure;
use crate::decompose::finish::{Finished, finish};
use crate::decompose::fit::Tolerance;
use crate::decompose::model::{Cluster, Part};
use crate::decompose::tuning::pipeline::EXACT;
use crate::decompose::tuning::{FLATNESS, Plan};
use crate::geometry::{HalfSpace, area_vector, unit};
use crate::mesh::Surface;
use crate::solid::Scope;

/// An exact fit with at most `count` hulls, if cutting along flat faces finds one.
pub(super) fn exact(context: &Context, count: usize) -> Option<Finished> {
    let clusters = exact_clusters(context, Some(count).filter(|&count| count > 1)?)?;
    finish_exactly(context, clusters).ok().filter(|fit| fit.hulls.len() <= count)
}

/// At most `count` clusters whose hulls are the solid itself.
pub(super) fn exact_clusters(context: &Context, count: usize) -> Option<Vec<Cluster>> {
    let solid = context.tolerance.solid;
    let may_fit = context.tolerance.finest() > EXACT && may_fit_exactly(solid.surface(), count);
    let whole =
        may_fit.then(|| Part::whole(solid)).filter(|whole| floor(solid, whole, EXACT, count + 1) <= count)?;
    let plan = Plan { finalists: 4, ..Plan::of(Effort::Fast) };
    let strict = Context {
        tolerance: Tolerance {
            general: EXACT,
            regions: Vec::new(),
            scope: Scope::Everywhere,
            flat_faces: &[],
            ..context.tolerance
        },
        flat_faces_only: true,
        plan,
        ..context.clone()
    };
    search(&strict, whole, 2 * count + 4).filter(|clusters| clusters.len() <= count)
}

pub(crate) fn finish_exactly(context: &Context, clusters: Vec<Cluster>) -> Result<Finished, Failure> {
    finish(&Context { flat_faces_only: true, ..context.clone() }, clusters)
}

/// False if the surface plainly has too many planes or concave edges for `count` exact hulls.
fn may_fit_exactly(surface: &Surface, count: usize) -> bool {
    let mut names = FxHashMap::default();
    let mut planes = Vec::new();
    for corners in surface.iter() {
        let plane = HalfSpace::through(&corners[0], unit(area_vector(&corners)));
        let unnamed = names.len();
        planes.push((plane, *names.entry(plane.key()).or_insert(unnamed)));
        if names.len() > 40 * count + 64 {
            return false;
        }
    }
    // Concave edges that share no plane each need a cut of their own.
    let mut owners = FxHashMap::default();
    let mut claimed = FxHashSet::default();
    for (&[a, b, c], &(plane, name)) in surface.triangles.iter().zip(&planes) {
        for [from, to, tip] in [[a, b, c], [b, c, a], [c, a, b]] {
            owners.insert([from, to], (plane, name));
            if let Some((other, other_name)) = owners.get(&[to, from])
                && other.height(&surface.positions[tip as usize]) > 4.0 * FLATNESS
                && name != *other_name
                && !claimed.contains(&name)
                && !claimed.contains(other_name)
            {
                claimed.extend([name, *other_name]);
            }
        }
    }
    claimed.len() / 2 <= count
}
