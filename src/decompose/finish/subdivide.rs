//! A hull that fits but breaks the limits, as several that keep them. This never fails.

use super::enclose::Enclosure;
use crate::decompose::model::Cut;
use crate::decompose::tuning::finish::DEEPEST_HALVING;
use crate::hull::Hull;

/// Hulls within the limits that cover `hull`. If they must be `disjoint`, each stays on its side of the cuts.
pub(super) fn subdivide(enclosure: &Enclosure, hull: Hull, disjoint: bool) -> Vec<Hull> {
    if let Some(one) = simplified(enclosure, &hull) {
        return vec![one];
    }
    let exact = hull.clone().partition(&enclosure.limits);
    halved(enclosure, &hull, disjoint, exact.len(), DEEPEST_HALVING).unwrap_or(exact)
}

fn simplified(enclosure: &Enclosure, hull: &Hull) -> Option<Hull> {
    if enclosure.limits.allow(hull) { Some(hull.clone()) } else { enclosure.around(&hull.points()).ok() }
}

/// At most `most` hulls, from halving up to `depth` times.
fn halved(
    enclosure: &Enclosure,
    hull: &Hull,
    disjoint: bool,
    most: usize,
    depth: usize,
) -> Option<Vec<Hull>> {
    if most < 2 || depth == 0 {
        return None;
    }
    let mut hulls = Vec::new();
    for side in Cut::halving(&hull.points()).plane.both_sides() {
        let half = hull.clone().clipped(&side)?;
        let enclosure = enclosure.behind(disjoint.then_some(side));
        let spare = most - hulls.len().max(1);
        match simplified(&enclosure, &half) {
            Some(one) => hulls.push(one),
            None => hulls.extend(halved(&enclosure, &half, disjoint, spare, depth - 1)?),
        }
    }
    Some(hulls)
}
