//! The places where contact happens, and the tolerance is not enough: the planes that the mesh rests on,
//! its large flat faces, and the meshes that must fit into it.

mod face_map;
mod flat_face;
mod gap;
mod mate;
mod obstacle;
mod resting;

pub(super) use flat_face::FlatFace;
pub(super) use mate::{Mate, mates};
pub(super) use obstacle::Obstacle;

use crate::geometry::{HalfSpace, Vec3};
use crate::hull::Cloud;
use crate::solid::{Scope, Solid};

/// What the promises of contact need to know of a solid. Loose hulls have none of it.
#[derive(Default)]
pub(crate) struct Contact {
    /// Each holds the solid, which stands firm on it.
    pub resting_planes: Vec<HalfSpace>,
    pub flat_faces: Vec<FlatFace>,
}

impl Contact {
    /// `centre` is the centre of mass, and `axes` are those of the mesh.
    pub fn of(solid: &Solid, scope: Scope, tolerance: f64, axes: &[Vec3; 3], centre: Vec3) -> Self {
        let cloud = Cloud::new(&solid.surface().positions);
        let (resting_planes, flat_faces) = rayon::join(
            || resting::firm_planes(&cloud, centre, axes),
            || flat_face::flat_faces(solid, &cloud, scope, tolerance),
        );
        Self { resting_planes, flat_faces }
    }
}
