//! A flat face's plane in square cells, each of which is open or not.

use crate::decompose::tuning::contact::{CELL_SIZES, CELLS_PER_FACE, INNER_LIMITS};
use crate::geometry::{Bounds, HalfSpace, Mat3, Vec3, area_vector, tangents};
use crate::voxel::for_each_crossing;

pub(crate) struct FaceMap {
    /// A cell's side.
    pub cell: f64,
    /// The middle of the first cell.
    origin: Vec3,
    /// The directions of the rows and of the columns.
    tangents: [Vec3; 2],
    size: [usize; 2],
    /// Whether the face lies there, with room above it. The outermost lie outside the face.
    cells: Vec<bool>,
}

impl FaceMap {
    pub fn new(plane: HalfSpace, triangles: &[[Vec3; 3]]) -> Self {
        let area: f64 = triangles.iter().map(|corners| area_vector(corners).norm()).sum();
        let cell = (area / CELLS_PER_FACE).sqrt().clamp(CELL_SIZES[0], CELL_SIZES[1]);
        let tangents @ [u, v] = tangents(&plane.normal);
        let turn = Mat3::from_columns(&[u, v, plane.normal]).transpose();
        let bounds = Bounds::turned(triangles.as_flattened(), &turn).grown(1.4 * cell);
        let size = [0, 1].map(|axis| (bounds.size()[axis] / cell) as usize + 1);
        let origin = u * bounds.min.x + v * bounds.min.y + plane.normal * plane.offset;
        let mut map = Self { cell, origin, tangents, size, cells: vec![false; size[0] * size[1]] };
        for corners in triangles {
            let flat = corners.map(|corner| map.in_cells(&corner)).map(|[x, y]| Vec3::new(x, y, 0.0));
            for_each_crossing(&flat, |[x, y], _, _| map.cells[x + size[0] * y] = true);
        }
        map
    }

    #[inline]
    fn in_cells(&self, point: &Vec3) -> [f64; 2] {
        self.tangents.map(|tangent| tangent.dot(&(point - self.origin)) / self.cell)
    }

    /// Whether the cell under or over `point` is open.
    #[inline]
    pub fn is_open(&self, point: &Vec3) -> bool {
        let [x, y] = self.in_cells(point).map(|along| (along + 0.5) as usize);
        self.cells[x.min(self.size[0] - 1) + self.size[0] * y.min(self.size[1] - 1)]
    }

    pub fn has_open(&self) -> bool {
        self.cells.contains(&true)
    }

    /// The middles of the open cells that lie beside a closed one, and of a few others.
    pub fn open_samples(&self) -> impl Iterator<Item = Vec3> {
        let ([u, v], row) = (self.tangents.map(|tangent| tangent * self.cell), self.size[0]);
        let is_open = |at: usize| self.cells.get(at) == Some(&true);
        let is_kept = move |&at: &usize| {
            let is_inner =
                [at + 1, at + row, at.wrapping_sub(1), at.wrapping_sub(row)].into_iter().all(is_open);
            is_open(at)
                && if is_inner {
                    (at % row % INNER_LIMITS, at / row % INNER_LIMITS) == (0, 0)
                } else {
                    (at % row + at / row).is_multiple_of(2)
                }
        };
        (0..self.cells.len())
            .filter(is_kept)
            .map(move |at| self.origin + u * (at % row) as f64 + v * (at / row) as f64)
    }

    /// Closes the open cells whose middles fail `is_open`.
    pub fn retain_open(&mut self, mut is_open: impl FnMut(Vec3) -> bool) {
        let [u, v] = self.tangents.map(|tangent| tangent * self.cell);
        for (at, open) in self.cells.iter_mut().enumerate().filter(|(_, open)| **open) {
            *open = is_open(self.origin + u * (at % self.size[0]) as f64 + v * (at / self.size[0]) as f64);
        }
    }
}
