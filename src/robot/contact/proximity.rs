//! Whether two meshes come within a distance of each other.

use nalgebra::Matrix4;

use crate::geometry::{Bounds, EPSILON, Mat3, Vec3, area_vector, segment_crosses, triangle_distance, unit};
use crate::solid::Tree;

type Triangle = [Vec3; 3];

/// `map` takes `theirs` into the frame of `ours`, and keeps distances.
pub(super) fn is_within(ours: &Tree, theirs: &Tree, map: &Matrix4<f64>, distance: f64) -> bool {
    let (turn, shift): (Mat3, Vec3) =
        (map.fixed_view::<3, 3>(0, 0).into(), map.fixed_view::<3, 1>(0, 3).into());
    // The trees' boxes are rounded to `f32`.
    let around =
        |own: Bounds| own.grown(distance + EPSILON * (own.min.amax() + own.max.amax() + shift.amax()));
    let is_near = |bounds: &Bounds| {
        let (centre, reach) = (turn * bounds.centre() + shift, turn.abs() * bounds.size() / 2.0);
        ours.find(&around(Bounds { min: centre - reach, max: centre + reach }), |_| true).is_some()
    };
    theirs.any(is_near, |triangle| {
        let moved = theirs.surface.corners(triangle).map(|corner| turn * corner + shift);
        let touches = |own: usize| are_within(&ours.surface.corners(own), &moved, distance);
        ours.find(&around(Bounds::of(&moved)), touches).is_some()
    })
}

fn are_within(first: &Triangle, second: &Triangle, distance: f64) -> bool {
    let is_aside = |base: &Triangle, other: &Triangle| {
        let normal = unit(area_vector(base));
        let heights = other.map(|corner| normal.dot(&(corner - base[0])));
        heights.iter().all(|&height| height > distance) || heights.iter().all(|&height| height < -distance)
    };
    if Bounds::of(first).gap(&Bounds::of(second)) > distance
        || is_aside(first, second)
        || is_aside(second, first)
    {
        return false;
    }
    let edges = |[a, b, c]: &Triangle| [[*a, *b], [*b, *c], [*c, *a]];
    let meets_face = |own: &Triangle, face: &Triangle| {
        edges(own)
            .iter()
            .any(|[from, to]| triangle_distance(from, face) <= distance || segment_crosses(from, to, face))
    };
    meets_face(first, second)
        || meets_face(second, first)
        || edges(first)
            .iter()
            .any(|ours| edges(second).iter().any(|theirs| pass_within(ours, theirs, distance)))
}

/// Whether two segments are nearest between their ends, and that near.
fn pass_within([a, b]: &[Vec3; 2], [c, d]: &[Vec3; 2], distance: f64) -> bool {
    let (first, second, offset) = (b - a, d - c, c - a);
    let across = first.cross(&second);
    let shares = [second, first].map(|other| offset.cross(&other).dot(&across) / across.norm_squared());
    shares.iter().all(|share| (0.0..=1.0).contains(share))
        && (offset + second * shares[1] - first * shares[0]).norm() <= distance
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A fence of upright triangles along x, whose top edges lie at a height of zero.
    fn fence() -> Tree {
        let posts =
            (-20..20).map(f64::from).flat_map(|x| [[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x, 0.0, -1.0]]);
        let triangles: Vec<[u32; 3]> =
            (0..40).map(|post| [0, 1, 2].map(|corner| 3 * post + corner)).collect();
        Tree::new(crate::mesh::Surface { positions: posts.map(Vec3::from).collect(), triangles })
    }

    #[test]
    fn edges_that_cross_are_as_far_apart_as_their_lines() {
        // The second fence hangs upside down, along y.
        let above =
            |height: f64| Matrix4::new(0., 1., 0., 3.5, 1., 0., 0., 7.5, 0., 0., -1., height, 0., 0., 0., 1.);
        assert!(is_within(&fence(), &fence(), &above(0.1), 0.101));
        assert!(!is_within(&fence(), &fence(), &above(0.1), 0.099));
        assert!(is_within(&fence(), &fence(), &above(-0.3), 0.0));
    }
}
