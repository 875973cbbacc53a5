//! Bare triangles, as the stages pass them to each other.

use crate::geometry::{Vec3, area_vector, corners};

#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// The mesh's own vertices and triangles, unwelded.
    pub fn of(mesh: &super::Mesh) -> Self {
        Self { positions: mesh.points().collect(), triangles: mesh.triangles.clone() }
    }

    /// Triangles with three vertices each.
    pub fn soup(faces: impl Iterator<Item = [Vec3; 3]>) -> Self {
        let positions: Vec<Vec3> = faces.flatten().collect();
        let triangles = (0..positions.len() as u32 / 3).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect();
        Self { positions, triangles }
    }

    /// Keeps only the vertices that `triangles` use, out of `vertex_count`.
    pub fn gather(
        mut triangles: Vec<[u32; 3]>,
        vertex_count: usize,
        position: impl Fn(usize) -> Vec3,
    ) -> Self {
        let used = compact(&mut triangles, vertex_count);
        Self { positions: used.into_iter().map(|vertex| position(vertex as usize)).collect(), triangles }
    }

    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        corners(&self.positions, &self.triangles[triangle])
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        self.triangles.iter().map(|triangle| corners(&self.positions, triangle))
    }

    pub fn area(&self) -> f64 {
        self.iter().map(|corners| area_vector(&corners).norm()).sum()
    }

    pub fn append(&mut self, other: Self) {
        let first = self.positions.len() as u32;
        self.positions.extend(other.positions);
        self.triangles
            .extend(other.triangles.into_iter().map(|triangle| triangle.map(|vertex| first + vertex)));
    }
}

/// Renumbers `triangles` over the vertices that they use, and returns the old index of each.
pub(crate) fn compact<const N: usize>(triangles: &mut [[u32; N]], vertex_count: usize) -> Vec<u32> {
    let mut used = Vec::with_capacity(vertex_count.min(3 * triangles.len()));
    let mut renumber = |vertex: &mut u32, slot: &mut u32| {
        if *slot == u32::MAX {
            *slot = used.len() as u32;
            used.push(*vertex);
        }
        *vertex = *slot;
    };
    // A table for each of many small parts of one mesh would make their sum quadratic.
    let (is_small_part, vertices) =
        (vertex_count > 256 * triangles.len(), triangles.as_flattened_mut().iter_mut());
    if is_small_part {
        let mut new_index = rustc_hash::FxHashMap::default();
        vertices.for_each(|vertex| renumber(vertex, new_index.entry(*vertex).or_insert(u32::MAX)));
    } else {
        let mut new_index = vec![u32::MAX; vertex_count];
        vertices.for_each(|vertex| renumber(vertex, &mut new_index[*vertex as usize]));
    }
    used
}
