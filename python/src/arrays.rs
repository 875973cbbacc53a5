//! Polygons, attributes and loose hulls that come as arrays.

use hullsmith::{Attribute, Mesh, convex_hull, internal};
use numpy::{PyArray2, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::results::{Pair, pairs, rows};
use crate::work::{raised, run};

/// What a mesh may carry. Each table has a row for each vertex.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Attributes<'py> {
    normals: Option<PyReadonlyArray2<'py, f32>>,
    colors: Option<PyReadonlyArray2<'py, f32>>,
    uv_sets: Vec<PyReadonlyArray2<'py, f32>>,
    /// The names of the slots, and the slot of each triangle.
    materials: Option<(Vec<String>, PyReadonlyArray1<'py, u32>)>,
}

fn with<const N: usize>(mesh: Mesh, attribute: Attribute, table: &PyReadonlyArray2<f32>) -> PyResult<Mesh> {
    mesh.with_attribute::<N>(attribute, table.as_slice()?.as_chunks().0).map_err(raised)
}

impl Attributes<'_> {
    pub fn put_on(self, mut mesh: Mesh) -> PyResult<Mesh> {
        if let Some(normals) = &self.normals {
            mesh = with::<3>(mesh, Attribute::Normal, normals)?;
        }
        for (index, set) in (0..).zip(&self.uv_sets) {
            mesh = with::<2>(mesh, Attribute::Uv(index), set)?;
        }
        if let Some(colors) = &self.colors {
            mesh = with::<4>(mesh, Attribute::Color, colors)?;
        }
        match self.materials {
            Some((names, slots)) => mesh.with_materials(names, slots.as_slice()?.to_vec()).map_err(raised),
            None => Ok(mesh),
        }
    }
}

/// The triangles of polygons, each as three places in `corners`.
#[pyfunction]
pub fn triangulate<'py>(
    py: Python<'py>,
    vertices: PyReadonlyArray2<f64>,
    corners: PyReadonlyArray1<u32>,
    sizes: PyReadonlyArray1<u32>,
) -> PyResult<Bound<'py, PyArray2<usize>>> {
    let positions = vertices.as_slice()?.as_chunks().0;
    rows(py, &internal::triangulate_faces(positions, corners.as_slice()?, sizes.as_slice()?).map_err(raised)?)
}

/// The hulls of `clouds`, pushed into each other where they touch.
#[pyfunction]
pub fn extrude<'py>(
    py: Python<'py>,
    clouds: Vec<PyReadonlyArray2<f64>>,
    depth: f64,
    max_vertices: usize,
) -> PyResult<Vec<Pair<'py>>> {
    let hull = |cloud: &PyReadonlyArray2<f64>| convex_hull(cloud.as_slice()?.as_chunks().0).map_err(raised);
    let hulls = clouds.iter().map(hull).collect::<PyResult<Vec<_>>>()?;
    pairs(py, &run(py, Some(1), move |_| internal::extrude(&hulls, depth, max_vertices))?)
}
