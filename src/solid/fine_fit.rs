//! Whether every point of a triangle is near the solid, when "near" is finer than the voxels.
//!
//! Patches are cut along the mesh's own edges and faces, so that on a machined part the work
//! follows the number of triangles and not the fineness of the limit.

use super::{Excess, NARROW_MISS, Solid, Zone};
use crate::geometry::{
    Bounds, EPSILON, HalfSpace, Vec3, area_vector, argmax, clip_polygon, mean, triangle_distance, unit,
};

/// A patch or a triangle smaller than this many limits is not worth cutting to shape.
const LARGE: f64 = 3.0;
/// The most triangles that are tested for crossing one patch.
const CROSSING_BUDGET: usize = 96;

impl Solid {
    /// Only points in `zone` count, if there is one.
    pub(super) fn excess_by_triangles(
        &self,
        triangle: &[Vec3; 3],
        limit: f64,
        zone: Option<&Zone>,
    ) -> Option<Excess> {
        let (bar, normal) = (NARROW_MISS * limit, unit(area_vector(triangle)));
        let mut waiting = vec![triangle.to_vec()];
        while let Some(ring) = waiting.pop() {
            let centre = mean(&ring);
            let Some(tip) = argmax(ring.iter().copied(), |corner| (corner - centre).norm_squared()) else {
                continue;
            };
            let radius = (tip - centre).norm();
            let off_zone = zone.map_or(0.0, |zone| zone.distance(&centre));
            if off_zone > radius || self.field.ceiling(&centre) + radius <= limit {
                continue;
            }
            let nearest = self.tree.nearest(&centre, Some(self.field.hint(&centre)));
            let corners = self.tree.surface.corners(nearest.triangle);
            let clears =
                |ring: &[Vec3]| ring.iter().all(|corner| triangle_distance(corner, &corners) <= limit);
            if nearest.distance + radius <= limit || clears(&ring) {
                continue;
            }
            let large = radius > LARGE * limit;
            let mut halving = HalfSpace::through(&centre, unit(tip - centre));
            if nearest.distance <= bar {
                // What lies over the nearest triangle is done with; the rest is cut off along its edges.
                let slack = 0.7 * (limit * limit - nearest.distance * nearest.distance).sqrt();
                if large && Bounds::of(&corners).diagonal() > LARGE * limit {
                    let before = waiting.len();
                    let mut over = ring;
                    for wall in walls(&corners, &unit(area_vector(&corners))) {
                        if over.iter().any(|corner| wall.height(corner) > slack + 0.1 * limit) {
                            let [within, beyond] = clip_polygon(&over, &wall.raised(slack));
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
                if radius <= nearest.distance + limit {
                    continue;
                }
                if large {
                    match self.obstacle(&ring, &normal) {
                        Obstacle::None => continue,
                        Obstacle::Along(plane) => halving = plane,
                        Obstacle::Unknown => {}
                    }
                }
            } else if off_zone == 0.0 || radius < 0.1 * limit {
                return Some(Excess { point: centre, distance: nearest.distance });
            }
            waiting.extend(clip_polygon(&ring, &halving));
        }
        None
    }

    /// What of the surface meets the inside of a patch. If nothing does, it is all on one side.
    fn obstacle(&self, ring: &[Vec3], normal: &Vec3) -> Obstacle {
        // An open surface has gaps, through which a patch could leave the solid unseen.
        if !self.lids.is_empty() || *normal == Vec3::zeros() {
            return Obstacle::Unknown;
        }
        let plane = HalfSpace::through(&ring[0], *normal);
        let mut slab: Vec<HalfSpace> = plane.both_sides().map(|side| side.raised(EPSILON)).to_vec();
        slab.extend(walls(ring, normal).map(|wall| wall.raised(-4.0 * EPSILON)));
        let mut tested = 0;
        let found = self.tree.find(&Bounds::of(ring).grown(EPSILON), |triangle| {
            let corners = self.tree.surface.corners(triangle);
            let apart = |half: &HalfSpace| corners.iter().all(|corner| half.height(corner) > 0.0);
            let clip = |rest: Vec<Vec3>, half| {
                if rest.is_empty() {
                    rest
                } else {
                    clip_polygon(&rest, half).into_iter().next().unwrap_or_default()
                }
            };
            tested += 1;
            tested > CROSSING_BUDGET
                || !(slab.iter().any(apart) || slab.iter().fold(corners.to_vec(), clip).is_empty())
        });
        let Some(triangle) = found else { return Obstacle::None };
        let corners = self.tree.surface.corners(triangle);
        let facing = unit(area_vector(&corners));
        let divides = |plane: &HalfSpace| {
            plane
                .both_sides()
                .iter()
                .all(|side| ring.iter().any(|corner| side.height(corner) > 8.0 * EPSILON))
        };
        let mut planes =
            [HalfSpace::through(&corners[0], facing)].into_iter().chain(walls(&corners, &facing));
        planes.find(divides).filter(|_| tested <= CROSSING_BUDGET).map_or(Obstacle::Unknown, Obstacle::Along)
    }
}

enum Obstacle {
    None,
    /// The surface meets the patch in this plane.
    Along(HalfSpace),
    Unknown,
}

/// The half-spaces that stand on a convex ring's edges and hold it.
fn walls(ring: &[Vec3], normal: &Vec3) -> impl Iterator<Item = HalfSpace> {
    let (normal, edges) = (*normal, ring.iter().zip(ring.iter().cycle().skip(1)));
    let long = edges.filter(|(from, to)| (*to - *from).norm() > EPSILON);
    long.map(move |(from, to)| HalfSpace::through(from, unit((to - from).cross(&normal))))
}
