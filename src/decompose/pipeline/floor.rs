//! A floor under the number of hulls: points of the solid of which no two can share one.

use fastrand::Rng;

use crate::decompose::model::Part;
use crate::decompose::tuning::floor::{POINTS_PER_HULL, STARTS};
use crate::geometry::{Vec3, argmax};
use crate::solid::Solid;

/// A number of hulls that no fit of `whole` within `tolerance` can go under. The search ends at `enough`.
pub(super) fn floor(solid: &Solid, whole: &Part, tolerance: f64, enough: usize) -> usize {
    let mut points = whole.cloud.extremes();
    let samples = whole.sample(POINTS_PER_HULL * enough + 8, &mut Rng::with_seed(0));
    points.extend(samples.iter().map(|sample| sample.point));
    // A line that leaves a face into the open shows it just beside its end.
    let conflict = |a: &Vec3, b: &Vec3| {
        [0.5, 0.15, 0.85, 0.02, 0.98].into_iter().any(|share| solid.has_room(&a.lerp(b, share), tolerance))
    };
    let mut most = 1;
    for start in points.iter().step_by(points.len().div_ceil(STARTS)) {
        if most < enough {
            most = most.max(clique(*start, &points, conflict, enough));
        }
    }
    most
}

/// The size of a set of points in conflict, grown from `newest` by always trying the most remote.
fn clique(
    mut newest: Vec3,
    points: &[Vec3],
    conflict: impl Fn(&Vec3, &Vec3) -> bool,
    enough: usize,
) -> usize {
    let mut open: Vec<(Vec3, f64)> = points.iter().map(|&point| (point, f64::MAX)).collect();
    for size in 1..enough {
        open.retain_mut(|(point, remoteness)| {
            *remoteness = remoteness.min((*point - newest).norm_squared());
            conflict(point, &newest)
        });
        match argmax(&open, |(_, remoteness)| *remoteness) {
            Some(&(point, _)) => newest = point,
            None => return size,
        }
    }
    enough
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::solid::Detail;
    use crate::solid::Inside;

    #[test]
    fn parts_count_once_each_if_the_gaps_are_wider_than_the_tolerance() {
        // Three plates lie a fifth of the diagonal apart.
        let plate = |z: f64| [[0.0, 0.0, z], [0.648, 0.0, z], [0.0, 0.648, z]];
        let positions = [0.0, 0.2, 0.4].map(plate);
        let mesh = crate::Mesh::new(positions.as_flattened(), &[[0, 1, 2], [3, 4, 5], [6, 7, 8]]).unwrap();
        let (solid, _) = Solid::of(
            &mesh,
            &mesh.bounds(),
            Inside::Nothing,
            Detail { spacing: 0.05, range: 0.2, ..Detail::COARSE },
        );
        let whole = Part::whole(&solid);
        assert_eq!([0.02, 0.11].map(|tolerance| floor(&solid, &whole, tolerance, 8)), [3, 1]);
    }
}
