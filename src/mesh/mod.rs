//! The caller's mesh, and what makes it fit to work on: welding and orienting.

mod attributes;
mod coplanar;
mod ears;
mod edges;
mod info;
mod orient;
mod sample;
mod span;
mod stars;
mod stitch;
#[cfg(feature = "serde")]
mod stored;
mod surface;
mod transform;
mod triangulate;
mod weld;

pub use attributes::Attribute;
pub(crate) use attributes::Channel;
pub(crate) use edges::{edge_uses, indices_close, loops, open_edges, ring_edges, unmatched};
pub use info::MeshInfo;
pub(crate) use orient::{canonical, one_side_if_closed, orient};
pub(crate) use sample::Sample;
pub(crate) use span::span_rim;
pub(crate) use stars::{is_one_shell, shells_by_edges, shells_by_vertices};
pub(crate) use surface::{Surface, compact};
pub(crate) use triangulate::triangulate;
pub(crate) use weld::{distinct, position_key, weld, weld_vertices};

use crate::geometry::{Bounds, Vec3};
use crate::sources::Sources;
use crate::{Error, Result};

/// The most vertices, and the most triangles, in one mesh.
pub(crate) const MAX_ELEMENTS: usize = 100_000_000;
/// Inertia grows with the fifth power of size, and must stay within an `f64`.
pub(crate) const MAX_COORDINATE: f64 = 1e50;

/// A triangle mesh. It may be unwelded, open, inside out or self-crossing.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "stored::Stored", try_from = "stored::Stored"))]
pub struct Mesh {
    pub(crate) positions: Vec<[f64; 3]>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) channels: Vec<Channel>,
    /// Empty, or one slot for each triangle.
    pub(crate) materials: Vec<u32>,
    material_names: std::sync::Arc<[String]>,
    pub(crate) sources: Sources,
}

impl Mesh {
    /// A mesh from `f32` or `f64` positions, and triangles that index them.
    ///
    /// ```
    /// let mesh = hullsmith::Mesh::new(&[[0.0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[[0, 1, 2]])?;
    /// assert_eq!(mesh.info().area, 0.5);
    /// # Ok::<(), hullsmith::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a coordinate is not finite, an index is out of range, no triangle has three distinct
    /// corners, or there are over 100 million vertices or triangles.
    pub fn new<T: Copy + Into<f64>>(positions: &[[T; 3]], triangles: &[[u32; 3]]) -> Result<Self> {
        check_count("vertices", positions.len())?;
        check_count("triangles", triangles.len())?;
        Self::from_parts(positions.iter().map(|point| point.map(T::into)).collect(), triangles.to_vec())
    }

    pub(crate) fn from_parts(positions: Vec<[f64; 3]>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        check_count("vertices", positions.len())?;
        check_count("triangles", triangles.len())?;
        check_coordinates(&positions)?;
        if let Some(at) = triangles.as_flattened().iter().position(|&index| index as usize >= positions.len())
        {
            let index = triangles.as_flattened()[at];
            return Err(Error::BadIndex { triangle: at / 3, index, vertices: positions.len() });
        }
        let mesh = Self {
            positions,
            triangles,
            channels: Vec::new(),
            materials: Vec::new(),
            material_names: [].into(),
            sources: Sources::default(),
        };
        if !mesh.has_a_triangle() {
            return Err(Error::EmptyMesh);
        }
        Ok(mesh)
    }

    /// The mesh with every coordinate multiplied by `factor`, as for a change of units.
    ///
    /// # Errors
    ///
    /// If the factor is not positive and finite, or the mesh becomes too large or too small.
    pub fn scaled(mut self, factor: f64) -> Result<Self> {
        crate::error::require(factor > 0.0 && factor.is_finite(), "scale", "must be positive and finite")?;
        self.positions.as_flattened_mut().iter_mut().for_each(|coordinate| *coordinate *= factor);
        check_coordinates(&self.positions)?;
        if self.has_a_triangle() { Ok(self) } else { Err(Error::EmptyMesh) }
    }

    /// The vertices.
    pub fn positions(&self) -> &[[f64; 3]] {
        &self.positions
    }

    /// The triangles, as indices into the vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    #[inline]
    pub(crate) fn position(&self, vertex: u32) -> Vec3 {
        self.positions[vertex as usize].into()
    }

    #[inline]
    pub(crate) fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        [self.position(triangle[0]), self.position(triangle[1]), self.position(triangle[2])]
    }

    pub(crate) fn faces(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        self.triangles.iter().map(|triangle| self.corners(triangle))
    }

    pub(crate) fn points(&self) -> impl ExactSizeIterator<Item = Vec3> + Clone {
        self.positions.iter().map(|&position| position.into())
    }

    /// The box around the triangles. Unused vertices do not count.
    pub(crate) fn bounds(&self) -> Bounds {
        let mut used = vec![false; self.positions.len()];
        self.triangles.as_flattened().iter().for_each(|&vertex| used[vertex as usize] = true);
        let points = self.positions.iter().zip(used).filter(|(_, used)| *used);
        points.fold(Bounds::EMPTY, |bounds, (&point, _)| bounds.with(&point.into()))
    }
}

pub(crate) fn check_count(what: &'static str, count: usize) -> Result<()> {
    if count > MAX_ELEMENTS {
        return Err(Error::TooLarge { what, count: count as u64, limit: MAX_ELEMENTS as u64 });
    }
    Ok(())
}

pub(crate) fn is_coordinate(value: f64) -> bool {
    value.abs() <= MAX_COORDINATE
}

pub(crate) fn check_coordinates(positions: &[[f64; 3]]) -> Result<()> {
    match positions.as_flattened().iter().position(|&value| !is_coordinate(value)) {
        Some(at) => Err(Error::BadCoordinate { vertex: at / 3, value: positions.as_flattened()[at] }),
        None => Ok(()),
    }
}
