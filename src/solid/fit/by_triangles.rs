//! Whether every point of a triangle is near the solid, when "near" is finer than the voxels.
//!
//! Patches are cut along the mesh's own edges and faces, so that on a machined part the work
//! follows the number of triangles and not the fineness of the tolerance.

use super::{NARROW_MISS, Scope};
use crate::geometry::{
    Bounds, EPSILON, HalfSpace, Vec3, area_vector, argmax, clip_polygon, mean, triangle_distance, unit,
};
use crate::solid::{Excess, Solid};

/// A patch or a triangle smaller than this many tolerances is not worth cutting to shape.
const LARGE: f64 = 3.0;
/// A patch is cleared at once if the solid holds all of a copy that is sunk this far, and drawn in
/// this far at its corners. Together they move no point as much as the tolerance.
const SINK: f64 = 0.93;
const SHRINK: f64 = 0.35;

impl Solid {
    pub(super) fn excess_by_triangles(
        &self,
        triangle: &[Vec3; 3],
        tolerance: f64,
        scope: Scope,
    ) -> Option<Excess> {
        let (near_miss, normal) = (NARROW_MISS * tolerance, unit(area_vector(triangle)));
        let mut waiting = vec![triangle.to_vec()];
        while let Some(ring) = waiting.pop() {
            let centre = mean(&ring);
            let Some(tip) = argmax(ring.iter().copied(), |corner| (corner - centre).norm_squared()) else {
                continue;
            };
            let radius = (tip - centre).norm();
            let off_region = if let Scope::Region(region) = scope { region.distance(&centre) } else { 0.0 };
            let ceiling = scope.ceiling(&centre);
            if off_region > radius || self.field.ceiling(&centre).min(ceiling) + radius <= tolerance {
                continue;
            }
            let nearest = self.tree.nearest(&centre, Some(self.field.hint(&centre)));
            let corners = self.tree.surface.corners(nearest.triangle);
            let clears =
                |ring: &[Vec3]| ring.iter().all(|corner| triangle_distance(corner, &corners) <= tolerance);
            if nearest.distance + radius <= tolerance || clears(&ring) {
                continue;
            }
            let large = radius > LARGE * tolerance;
            if radius > 1.5 * tolerance && self.holds_sunk(&ring, &centre, &normal, tolerance) {
                continue;
            }
            let mut halving = HalfSpace::through(&centre, unit(tip - centre));
            if nearest.distance <= near_miss {
                // What lies over the nearest triangle is done with; the rest is cut off along its edges.
                let slack = 0.7 * (tolerance * tolerance - nearest.distance * nearest.distance).sqrt();
                if large && Bounds::of(&corners).diagonal() > LARGE * tolerance {
                    let before = waiting.len();
                    let mut over = ring;
                    for side in edge_planes(&corners, &unit(area_vector(&corners))) {
                        if over.iter().any(|corner| side.height(corner) > slack + 0.1 * tolerance) {
                            let [within, beyond] = clip_polygon(&over, &side.raised(slack));
                            if !within.is_empty() {
                                over = within;
                                waiting.push(beyond);
                            }
                        }
                    }
                    if waiting.len() == before {
                        waiting.extend(clip_polygon(&over, &halving));
                    } else if !clears(&over) {
                        waiting.push(over);
                    }
                    continue;
                }
            } else if self.contains(&centre) {
                if radius <= nearest.distance + tolerance {
                    continue;
                }
                if large && normal != Vec3::zeros() {
                    // A patch often ends just at the surface, and its rim is near enough anyway.
                    let core: Vec<Vec3> = drawn_in(&ring, &centre, SINK * tolerance).collect();
                    let Some(obstacle) = self.obstacle(&core, &normal) else { continue };
                    halving = dividing_plane(&ring, &self.tree.surface.corners(obstacle), tolerance)
                        .unwrap_or(halving);
                }
            } else if ceiling > near_miss && (off_region == 0.0 || radius < 0.1 * tolerance) {
                return Some(Excess { point: centre, distance: nearest.distance });
            }
            waiting.extend(clip_polygon(&ring, &halving));
        }
        None
    }

    fn holds_sunk(&self, ring: &[Vec3], centre: &Vec3, normal: &Vec3, tolerance: f64) -> bool {
        let down = normal * (SINK * tolerance);
        let sunk: Vec<Vec3> =
            drawn_in(ring, centre, SHRINK * tolerance).map(|corner| corner - down).collect();
        *normal != Vec3::zeros() && self.obstacle(&sunk, normal).is_none() && self.contains(&(centre - down))
    }

    /// A triangle that meets the inside of a patch. If there is none, the patch is all on one
    /// side of the surface.
    fn obstacle(&self, ring: &[Vec3], normal: &Vec3) -> Option<usize> {
        let mut slab = Vec::with_capacity(2 + ring.len());
        slab.extend(HalfSpace::through(&ring[0], *normal).both_sides().map(|side| side.raised(EPSILON)));
        slab.extend(edge_planes(ring, normal).map(|side| side.raised(-4.0 * EPSILON)));
        self.tree.find_within(&slab, &Bounds::of(ring).grown(EPSILON), &mut |triangle| {
            // The triangle's section by the patch's plane, clipped by each of its sides.
            let corners = self.tree.surface.corners(triangle);
            let heights = corners.map(|corner| slab[0].height(&corner) + EPSILON);
            let is_level = heights.map(|height| height.abs() <= EPSILON);
            if is_level == [true; 3] {
                return true;
            }
            let meeting = |(a, b): (usize, usize)| {
                let crosses = !is_level[b] && heights[a] * heights[b] < 0.0;
                let crossing = || corners[a].lerp(&corners[b], heights[a] / (heights[a] - heights[b]));
                if is_level[a] { Some(corners[a]) } else { crosses.then(crossing) }
            };
            let mut ends = [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(meeting);
            let Some((from, to)) = ends.next().map(|from| (from, ends.next().unwrap_or(from))) else {
                return false;
            };
            let narrowed =
                |(enter, leave): (f64, f64), side: &HalfSpace| match (side.height(&from), side.height(&to)) {
                    (start, end) if start > 0.0 && end > 0.0 => None,
                    (start, end) if start > 0.0 => Some((enter.max(start / (start - end)), leave)),
                    (start, end) if end > 0.0 => Some((enter, leave.min(start / (start - end)))),
                    _ => Some((enter, leave)),
                };
            slab[2..].iter().try_fold((0.0, 1.0), narrowed).is_some_and(|(enter, leave)| enter <= leave)
        })
    }
}

/// The ring, shrunk about its `centre` so that no point moves over `distance`.
fn drawn_in(ring: &[Vec3], centre: &Vec3, distance: f64) -> impl Iterator<Item = Vec3> {
    // One share for all the corners keeps the ring convex.
    let radius = ring.iter().map(|corner| (corner - centre).norm()).fold(0.0, f64::max);
    ring.iter().map(move |corner| corner.lerp(centre, (distance / radius).min(0.5)))
}

/// The plane of a large triangle, or one on its edges, that has some of the ring on each side.
fn dividing_plane(ring: &[Vec3], corners: &[Vec3; 3], tolerance: f64) -> Option<HalfSpace> {
    let facing = unit(area_vector(corners));
    let divides = |plane: &HalfSpace| {
        plane.both_sides().iter().all(|side| ring.iter().any(|corner| side.height(corner) > 0.5 * tolerance))
    };
    let mut planes =
        [HalfSpace::through(&corners[0], facing)].into_iter().chain(edge_planes(corners, &facing));
    planes.find(divides).filter(|_| Bounds::of(corners).diagonal() > LARGE * tolerance)
}

/// The half-spaces that stand on a convex ring's edges and hold it.
fn edge_planes(ring: &[Vec3], normal: &Vec3) -> impl Iterator<Item = HalfSpace> {
    let (normal, edges) = (*normal, ring.iter().zip(ring.iter().cycle().skip(1)));
    let long = edges.filter(|(from, to)| (*to - *from).norm() > EPSILON);
    long.map(move |(from, to)| HalfSpace::through(from, unit((to - from).cross(&normal))))
}
