//! From an enclosure, whose shells may cross, touch or be flat, to a body that winds once.

use std::collections::VecDeque;
use std::ops::Range;

use crate::geometry::{Bounds, Frame, Vec3, area_vector, ring_area_vector};
use crate::mesh::Mesh;
use crate::pace::Pace;
use crate::slice::Body;
use crate::solid::{Enclosure, NEAR, Role, Trimmed, Winding};

const TRIANGLES_PER_TASK: usize = 128;
/// Trimmed triangles may part by this share of the diagonal where they should meet.
const CRACK: f64 = 3.0 * NEAR;

pub(super) struct Union {
    mesh: Mesh,
    frame: Frame,
    winding: Winding,
    waiting: VecDeque<Range<usize>>,
    kept: Vec<Trimmed>,
}

impl Union {
    /// The enclosure is in `frame`, and has the mesh's triangles in their order.
    pub fn new(mesh: Mesh, enclosure: Enclosure, frame: Frame) -> Self {
        let count = mesh.triangles.len();
        let waiting =
            (0..count).step_by(TRIANGLES_PER_TASK).map(|first| first..count.min(first + TRIANGLES_PER_TASK));
        Self {
            waiting: waiting.collect(),
            kept: Vec::with_capacity(count),
            mesh,
            frame,
            winding: Winding::new(enclosure),
        }
    }

    pub fn is_trimmed(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn trim(&mut self, pace: Pace) {
        let trim = |triangles: Range<usize>| {
            let mut kept = Vec::with_capacity(triangles.len());
            triangles.for_each(|triangle| self.winding.trim(triangle, &mut kept));
            kept
        };
        self.kept.extend(pace.run(&mut self.waiting, trim).into_iter().flatten());
    }

    pub fn finish(mut self) -> Body {
        self.trim(Pace::AllWaiting);
        let (mut solid, mut sheets) = (Vec::new(), Vec::new());
        self.kept.sort_by_key(|part| self.winding.tree.source(part.triangle));
        for Trimmed { triangle, role, ring } in std::mem::take(&mut self.kept) {
            let source = self.winding.tree.source(triangle);
            let is_sliver =
                |ring: &Vec<Vec3>| ring_area_vector(ring).norm() < CRACK * Bounds::of(ring).diagonal();
            if role == Role::Sheet
                && (self.winding.is_cover(triangle) || ring.as_ref().is_some_and(is_sliver))
            {
                continue;
            }
            let mut ring = match ring {
                Some(points) => points.iter().map(|point| self.vertex_at(point, triangle)).collect(),
                None => self.mesh.triangles[source].to_vec(),
            };
            if role == Role::InsideOut {
                ring.reverse();
            }
            let fan = ring.windows(2).skip(1).map(|edge| ([ring[0], edge[0], edge[1]], source as u32));
            if role == Role::Sheet { sheets.extend(fan) } else { solid.extend(fan) }
        }
        let [mut solid, sheets] =
            [solid, sheets].map(|faces| self.mesh.rebuilt(faces, &[]).stitched(CRACK * self.frame.scale));
        solid.cover_cracks();
        Body::new(solid, sheets)
    }

    /// A vertex at a point of a triangle: one of its corners, or a new one.
    fn vertex_at(&mut self, point: &Vec3, triangle: usize) -> u32 {
        let (corners, vertices) = (
            self.winding.tree.surface.corners(triangle),
            self.mesh.triangles[self.winding.tree.source(triangle)],
        );
        if let Some(corner) = corners.iter().position(|corner| corner == point) {
            return vertices[corner];
        }
        let whole = area_vector(&corners);
        let weight = |at: usize| {
            let opposite = area_vector(&[*point, corners[(at + 1) % 3], corners[(at + 2) % 3]]);
            (vertices[at], opposite.dot(&whole) / whole.norm_squared())
        };
        self.mesh.push_blend(self.frame.world(point), [0, 1, 2].map(weight))
    }
}
