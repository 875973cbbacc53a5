//! Joins vertices that share a position.

use std::borrow::Cow;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::edges::indices_close;
use super::{MAX_COORDINATE, Mesh, Surface, compact};
use crate::geometry::{Bounds, Frame, Vec3};

/// Steps per diagonal: coarse enough to join what arithmetic has parted, fine enough to keep
/// neighbouring `f32` values apart.
const STEPS: f64 = (1 << 27) as f64;
/// Keeps round coordinates, which models are full of, away from the borders between steps.
const OFFSET: f64 = STEPS + 0.371;

fn key(local: &Vec3) -> [u32; 3] {
    local.map(|coordinate| (coordinate * STEPS + OFFSET) as u32).into()
}

/// A key that is equal for equal positions.
#[inline]
pub(crate) fn position_key(position: &[f64; 3]) -> [u64; 3] {
    // Adding zero makes the two zeros one.
    position.map(|coordinate| (coordinate + 0.0).to_bits().rotate_left(29))
}

pub(crate) fn distinct<T: PartialEq>([a, b, c]: &[T; 3]) -> bool {
    a != b && b != c && c != a
}

impl Mesh {
    /// Puts vertices that would weld at the very same position, so that cuts along a seam agree.
    pub(crate) fn close_seams(&mut self, bounds: &Bounds) {
        let (frame, mut first_at) = (Frame::around(bounds), FxHashMap::default());
        for position in self.positions.iter_mut().filter(|position| bounds.holds(&(**position).into())) {
            *position = *first_at.entry(key(&frame.local(&(*position).into()))).or_insert(*position);
        }
    }

    /// The triangles, each vertex replaced by the first that has its very position.
    fn triangles_by_position(&self) -> Vec<[u32; 3]> {
        let mut first_at = FxHashMap::with_capacity_and_hasher(self.positions.len(), FxBuildHasher);
        let first = |(vertex, position)| *first_at.entry(position_key(position)).or_insert(vertex);
        let twins: Vec<u32> = (0..).zip(&self.positions).map(first).collect();
        self.triangles.iter().map(|triangle| triangle.map(|vertex| twins[vertex as usize])).collect()
    }

    /// The triangles joined across seams, with every vertex and triangle still in its place.
    pub(crate) fn by_position(&self) -> Surface {
        Surface { positions: self.points().collect(), triangles: self.triangles_by_position() }
    }

    /// The triangles of [`by_position`](Self::by_position), or the mesh's own if those already close.
    pub(crate) fn joined_triangles(&self) -> Cow<'_, [[u32; 3]]> {
        match indices_close(&self.triangles, self.positions.len()) {
            true => Cow::Borrowed(&self.triangles),
            false => Cow::Owned(self.triangles_by_position()),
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
    weld_vertices(mesh, frame).0
}

/// The same, and the vertex of the surface that each of the mesh's became, or `u32::MAX` if it is unused.
pub(crate) fn weld_vertices(mesh: &Mesh, frame: &Frame) -> (Surface, Vec<u32>) {
    let capacity = mesh.positions.len().min(mesh.triangles.len());
    let mut numbers = FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher);
    let (mut positions, mut welded) = (Vec::with_capacity(capacity), vec![u32::MAX; mesh.positions.len()]);
    let mut weld = |vertex: u32| {
        let slot = &mut welded[vertex as usize];
        if *slot == u32::MAX {
            let local = frame.local(&mesh.position(vertex));
            *slot = *numbers.entry(key(&local)).or_insert_with(|| {
                positions.push(local);
                positions.len() as u32 - 1
            });
        }
        *slot
    };
    let mut triangles = Vec::with_capacity(mesh.triangles.len());
    triangles.extend(mesh.triangles.iter().map(|triangle| triangle.map(&mut weld)).filter(distinct));
    if triangles.len() == mesh.triangles.len() {
        return (Surface { positions, triangles }, welded);
    }
    // Some vertices may have had only collapsed triangles.
    let (used, mut renumbered) = (compact(&mut triangles, positions.len()), vec![u32::MAX; positions.len()]);
    (0..).zip(&used).for_each(|(new, &old)| renumbered[old as usize] = new);
    welded
        .iter_mut()
        .for_each(|vertex| *vertex = renumbered.get(*vertex as usize).copied().unwrap_or(u32::MAX));
    (Surface { positions: used.iter().map(|&old| positions[old as usize]).collect(), triangles }, welded)
}
