//! Whether an exact fit is worth looking for.

use rustc_hash::{FxHashMap, FxHashSet};

use super::flats::FLATNESS;
use crate::geometry::{HalfSpace, area_vector, unit};
use crate::mesh::Surface;

/// False if the surface plainly has too many planes or concave edges for `count` exact hulls.
pub(super) fn may_fit_exactly(surface: &Surface, count: usize) -> bool {
    let mut names = FxHashMap::default();
    let mut planes = Vec::new();
    for corners in surface.iter() {
        let plane = HalfSpace::through(&corners[0], unit(area_vector(&corners)));
        let key = [plane.normal.x, plane.normal.y, plane.normal.z, plane.offset]
            .map(|value| (value * 251.0 + 512.37) as u16);
        let unnamed = names.len();
        planes.push((plane, *names.entry(key).or_insert(unnamed)));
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
