//! Measurements of one triangle.

use super::Vec3;

#[inline]
pub(crate) fn corners(positions: &[Vec3], triangle: &[u32; 3]) -> [Vec3; 3] {
    [positions[triangle[0] as usize], positions[triangle[1] as usize], positions[triangle[2] as usize]]
}

/// The normal, as long as the triangle's area.
#[inline]
pub(crate) fn area_vector([a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(&(c - a)) * 0.5
}

/// From `point` to the nearest point of the segment.
#[inline]
fn to_segment(point: &Vec3, from: &Vec3, to: &Vec3) -> Vec3 {
    let (edge, offset) = (to - from, point - from);
    edge * (offset.dot(&edge) / edge.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) - offset
}

pub(crate) fn segment_distance(point: &Vec3, from: &Vec3, to: &Vec3) -> f64 {
    to_segment(point, from, to).norm()
}

/// From `point` to the nearest point of the triangle.
#[inline]
pub(crate) fn to_triangle(point: &Vec3, [a, b, c]: &[Vec3; 3]) -> Vec3 {
    let normal = (b - a).cross(&(c - a));
    let (mut nearest, mut over_face) = (a - point, true);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        // A sliver's normal is noise, so a point must be clearly over the face.
        if (to - from).cross(&(point - from)).dot(&normal) <= 1e-14 * normal.amax() {
            let offset = to_segment(point, from, to);
            nearest = if offset.norm_squared() < nearest.norm_squared() { offset } else { nearest };
            over_face = false;
        }
    }
    if over_face { normal * (normal.dot(&(a - point)) / normal.norm_squared()) } else { nearest }
}

pub(crate) fn triangle_distance(point: &Vec3, corners: &[Vec3; 3]) -> f64 {
    to_triangle(point, corners).norm()
}

/// Whether the segment passes through the triangle or its border.
pub(crate) fn segment_crosses(from: &Vec3, to: &Vec3, corners: &[Vec3; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| corner - from);
    let (ray, normal) = (to - from, area_vector(corners));
    let turns = [a.cross(&b), b.cross(&c), c.cross(&a)].map(|side| side.dot(&ray));
    normal.dot(&a) * normal.dot(&(a - ray)) < 0.0
        && (turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0))
}

/// Where the vertical line through (`x`, `y`) meets the triangle: the height, and 1 if the triangle
/// faces up or -1 if down. A line through a shared edge or vertex meets exactly one triangle there.
#[inline]
pub(crate) fn upward_crossing(corners: &[Vec3; 3], x: f64, y: f64) -> Option<(f64, i32)> {
    let [a, b, c] = corners.map(|corner| [corner.x - x, corner.y - y]);
    let turn = |from: [f64; 2], to: [f64; 2]| {
        let cross = from[0] * to[1] - from[1] * to[0];
        // A tie is broken as if the line were moved a little along x, and less along y.
        let tie = if from[1] == to[1] { to[0] - from[0] } else { from[1] - to[1] };
        let sign = if cross == 0.0 { tie } else { cross };
        (cross, i32::from(sign > 0.0) - i32::from(sign < 0.0))
    };
    let [(u, first), (v, second), (w, third)] = [turn(b, c), turn(c, a), turn(a, b)];
    if first == 0 || first != second || first != third {
        return None;
    }
    let total = u + v + w;
    let z = if total == 0.0 {
        corners[0].z
    } else {
        (u * corners[0].z + v * corners[1].z + w * corners[2].z) / total
    };
    Some((z, first))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TRIANGLE: [Vec3; 3] =
        [Vec3::new(0.0, 0.0, 0.0), Vec3::new(4.0, 0.0, 0.0), Vec3::new(0.0, 4.0, 0.0)];

    #[test]
    fn distances_are_to_the_face_an_edge_or_a_corner() {
        for (point, distance) in [([1.0, 1.0, -2.0], 2.0), ([2.0, -3.0, 4.0], 5.0), ([7.0, -4.0, 0.0], 5.0)] {
            assert_eq!(triangle_distance(&point.into(), &TRIANGLE), distance);
        }
        let line = [TRIANGLE[0], TRIANGLE[1], TRIANGLE[1]];
        assert_eq!(triangle_distance(&Vec3::new(2.0, 3.0, 0.0), &line), 3.0);
    }

    #[test]
    fn a_line_through_shared_edges_meets_exactly_one_triangle() {
        let rim = [[2, 0], [2, 2], [0, 2], [-2, 2], [-2, 0], [-2, -2], [0, -2], [2, -2]]
            .map(|[x, y]| Vec3::new(x.into(), y.into(), 1.0));
        for (x, y) in (0..9).map(|at| (f64::from(at % 3 - 1), f64::from(at / 3 - 1))) {
            let fan = (0..8).map(|at| [Vec3::z(), rim[at], rim[(at + 1) % 8]]);
            let crossings: Vec<_> = fan.filter_map(|corners| upward_crossing(&corners, x, y)).collect();
            assert_eq!(crossings, [(1.0, 1)], "at {x}, {y}");
        }
    }

    #[test]
    fn a_segment_crosses_within_the_border_and_between_its_ends() {
        let crosses =
            |x: f64, top: f64| segment_crosses(&Vec3::new(x, 2.0, -1.0), &Vec3::new(x, 2.0, top), &TRIANGLE);
        assert_eq!(
            [crosses(1.0, 1.0), crosses(2.0, 1.0), crosses(2.1, 1.0), crosses(1.0, -0.1)],
            [true, true, false, false]
        );
    }
}
