//! Joins vertices that share a position.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::edges::indices_close;
use super::{MAX_COORDINATE, Mesh, Surface};
use crate::geometry::{Bounds, Frame, Vec3};

/// Steps per diagonal: coarse enough to join what arithmetic has parted, fine enough to keep
/// neighbouring `f32` values apart.
const STEPS: f64 = (1 << 27) as f64;
/// Keeps round coordinates, which models are full of, away from the borders between steps.
const OFFSET: f64 = STEPS + 0.371;

fn key(local: &Vec3) -> [u32; 3] {
    local.map(|coordinate| (coordinate * STEPS + OFFSET) as u32).into()
}

fn distinct<T: PartialEq>([a, b, c]: &[T; 3]) -> bool {
    a != b && b != c && c != a
}

impl Mesh {
    /// Puts vertices that would weld at the very same position, so that cuts along a seam agree.
    pub(crate) fn close_seams(&mut self, bounds: &Bounds) {
        if !indices_close(&self.triangles, self.positions.len()) {
            let (frame, mut first_at) = (Frame::around(bounds), FxHashMap::default());
            for position in self.positions.iter_mut().filter(|position| bounds.holds(&(**position).into())) {
                *position = *first_at.entry(key(&frame.local(&(*position).into()))).or_insert(*position);
            }
        }
    }

    /// Whether any triangle survives welding.
    pub(crate) fn has_a_triangle(&self) -> bool {
        // A triangle that is large beside the box around all the vertices spares the search for the used ones.
        let all = self.positions.iter().fold(Bounds::EMPTY, |all, &point| all.with(&point.into()));
        self.survives_in(&Frame::around(&all)) || self.survives_in(&Frame::around(&self.bounds()))
    }

    fn survives_in(&self, frame: &Frame) -> bool {
        let survives =
            |triangle: &[u32; 3]| distinct(&triangle.map(|vertex| key(&frame.local(&self.position(vertex)))));
        frame.scale >= 1.0 / MAX_COORDINATE && self.triangles.iter().any(survives)
    }
}

/// The mesh in `frame`, without collapsed triangles or unused vertices.
pub(crate) fn weld(mesh: &Mesh, frame: &Frame) -> Surface {
    let capacity = mesh.positions.len().min(mesh.triangles.len());
    let mut first_at = FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher);
    let local = |vertex: u32| frame.local(&mesh.position(vertex));
    let mut twin = vec![u32::MAX; mesh.positions.len()];
    let mut welded = |vertex: u32| {
        let slot = &mut twin[vertex as usize];
        if *slot == u32::MAX {
            *slot = *first_at.entry(key(&local(vertex))).or_insert(vertex);
        }
        *slot
    };
    let mut triangles = Vec::with_capacity(mesh.triangles.len());
    triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(&mut welded)).filter(distinct));
    Surface::gather(triangles, mesh.positions.len(), |vertex| local(vertex as u32))
}
