//! A plane between a convex set and a triangle, after Gilbert, Johnson and Keerthi, "A Fast Procedure
//! for Computing the Distance Between Complex Objects in Three-Dimensional Space" (1988).

use super::{HalfSpace, Vec3, area_vector, argmax, to_triangle, unit};

/// Shapes that this many steps do not separate are as good as touching.
const STEPS: usize = 32;

/// The convex hull of a ball around each corner of a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Padded {
    pub corners: [Vec3; 3],
    pub radii: [f64; 3],
}

impl From<[Vec3; 3]> for Padded {
    fn from(corners: [Vec3; 3]) -> Self {
        Self { corners, radii: [0.0; 3] }
    }
}

impl Padded {
    /// The farthest point along the unit vector `way`.
    #[inline]
    pub fn support(&self, way: &Vec3) -> Vec3 {
        let farthest = argmax(0..3, |&at| way.dot(&self.corners[at]) + self.radii[at]).unwrap_or(0);
        self.corners[farthest] + way * self.radii[farthest]
    }
}

/// A half-space that just holds the convex set, and how far beyond it the triangle lies.
pub(crate) struct Separation {
    pub plane: HalfSpace,
    pub gap: f64,
}

/// A separation with a gap of at least `-overlap`, if one is found. `support` gives the set's farthest
/// point along a direction, and `start` is a point in or near it.
pub(crate) fn separation(
    support: impl Fn(&Vec3) -> Vec3,
    start: &Vec3,
    triangle: &Padded,
    overlap: f64,
) -> Option<Separation> {
    // Also the difference of the two shapes' nearest points along `normal`.
    let across = |normal: Vec3| {
        let own = support(&normal);
        let theirs = triangle.support(&-normal);
        (
            Separation { plane: HalfSpace::through(&own, normal), gap: normal.dot(&(theirs - own)) },
            theirs - own,
        )
    };
    // Where the shapes touch, only the triangle's own plane parts them.
    let facing = unit(area_vector(&triangle.corners));
    let firsts = [facing, -facing, unit(to_triangle(start, &triangle.corners))]
        .into_iter()
        .filter(|normal| *normal != Vec3::zeros());
    let (mut best, difference) = argmax(firsts.map(across), |(found, _)| found.gap)?;
    let (mut simplex, mut nearest) = ([difference; 3], difference);
    for _ in 0..STEPS {
        // A gap of half the distance is wide enough.
        if best.gap >= 0.5 * nearest.norm() || nearest == Vec3::zeros() {
            break;
        }
        let (next, new) = across(unit(nearest));
        if next.gap > best.gap {
            best = next;
        }
        let [a, b, c] = simplex;
        let faces =
            [[new, a, b], [new, b, c], [new, c, a]].map(|face| (face, to_triangle(&Vec3::zeros(), &face)));
        let closer = argmax(faces, |(_, point)| -point.norm_squared());
        // Once the simplex holds the origin, no face of it comes closer.
        match closer.filter(|(_, point)| point.norm_squared() < nearest.norm_squared()) {
            Some(closer) => (simplex, nearest) = closer,
            None => break,
        }
    }
    (best.gap >= -overlap).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ball_is_parted_from_just_those_triangles_that_miss_it() {
        let rng = &mut fastrand::Rng::with_seed(0);
        for _ in 0..2000 {
            let triangle = [(); 3].map(|()| Vec3::from_fn(|_, _| 5.0 * rng.f64() - 2.0));
            let clearance = to_triangle(&Vec3::zeros(), &triangle).norm() - 1.0;
            match separation(|direction| *direction, &Vec3::new(0.3, 0.2, 0.0), &triangle.into(), 0.0) {
                Some(Separation { plane, gap }) => {
                    assert!(gap <= clearance + 1e-12 && (plane.offset - 1.0).abs() < 1e-12);
                    assert!(triangle.iter().all(|corner| plane.height(corner) >= gap - 1e-12));
                }
                None => assert!(clearance < 1e-3, "{clearance}"),
            }
        }
    }
}
