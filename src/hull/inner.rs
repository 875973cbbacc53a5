//! A hull of a few of a cloud's points, and what stands out of it.

use super::{Cloud, Polytope, Simplex};
use crate::geometry::{Vec3, unit};

/// Edges whose faces' normals agree less than this are sharp. A point far beyond such an edge is
/// only just above either face, so it is sought apart; a higher figure seeks it too often.
pub(crate) const SHARP: f64 = -0.3;

/// The point that stands farthest out over a face or its sharp edges.
#[derive(Clone, Copy)]
pub(crate) struct Overhang {
    point: Vec3,
    pub height: f64,
    /// The face itself, or the one beyond the sharp edge.
    other_face: usize,
}

impl Overhang {
    /// Whether the face beyond the sharp edge has gone, so that the point must be sought again.
    pub fn is_stale(&self, polytope: &Polytope) -> bool {
        !polytope.faces[self.other_face].alive
    }
}

pub(crate) fn overhang(polytope: &Polytope, face: usize, clouds: &[&Cloud]) -> Overhang {
    let own = &polytope.faces[face];
    let mut best = Overhang { point: Vec3::zeros(), height: f64::MIN, other_face: face };
    let mut look = |direction: Vec3, corner: u32, other_face: usize| {
        for cloud in clouds {
            let point = cloud.support(&direction).1;
            let height = direction.dot(&(point - polytope.points[corner as usize]));
            if height > best.height {
                best = Overhang { point, height, other_face };
            }
        }
    };
    look(own.plane.normal, own.corners[0], face);
    for edge in 0..3 {
        let other = &polytope.faces[own.across[edge] as usize];
        if own.plane.normal.dot(&other.plane.normal) < SHARP {
            let [from, to] =
                [edge, (edge + 1) % 3].map(|corner| polytope.points[own.corners[corner] as usize]);
            look(
                unit((to - from).cross(&(own.plane.normal - other.plane.normal))),
                own.corners[edge],
                own.across[edge] as usize,
            );
        }
    }
    best
}

pub(crate) fn raise(polytope: &mut Polytope, face: usize, overhang: &Overhang) -> bool {
    let mut faces = [face, overhang.other_face].into_iter();
    faces.any(|face| polytope.faces[face].alive && polytope.insert(face, &overhang.point).is_some())
}

/// A hull inside the cloud's that no point stands `slack` out of.
pub(crate) fn inner_hull(cloud: &Cloud, slack: f64) -> Polytope {
    let mut polytope = Polytope::new(&Simplex::spanning(|direction| cloud.support(direction)));
    let mut face = 0;
    while face < polytope.faces.len() {
        if polytope.faces[face].alive {
            let overhang = overhang(&polytope, face, &[cloud]);
            if overhang.height > slack {
                raise(&mut polytope, face, &overhang);
            }
        }
        face += 1;
    }
    polytope.compact();
    polytope
}
