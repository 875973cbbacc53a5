//! The native half of the Python package. It only converts: `hullsmith/` holds what users call.

mod arrays;
mod results;
mod robot;
mod scenes;
mod settings;
mod work;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use hullsmith::{Plane, convex_hull};
use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use results::{Decomposition, Pieces};
use settings::Settings;
use work::{raised, run, run_with, warn};

#[pyclass(frozen, module = "hullsmith._native")]
struct Mesh(Arc<hullsmith::Mesh>);

#[pymethods]
impl Mesh {
    #[new]
    fn new(vertices: PyReadonlyArray2<f64>, faces: PyReadonlyArray2<u32>) -> PyResult<Self> {
        let mesh = hullsmith::Mesh::new(vertices.as_slice()?.as_chunks().0, faces.as_slice()?.as_chunks().0);
        Ok(Self(mesh.map_err(raised)?.into()))
    }

    fn with_attributes(&self, attributes: arrays::Attributes) -> PyResult<Self> {
        Ok(Self(attributes.put_on((*self.0).clone())?.into()))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf, settings: Settings) -> PyResult<Self> {
        let import = settings.import()?;
        Ok(Self(run(py, None, move |_| import.load(path))?.into()))
    }

    fn decompose(&self, py: Python, settings: Settings) -> PyResult<Decomposition> {
        let (mesh, params) = (self.0.clone(), settings.params()?);
        let parts =
            run_with(py, &settings, move |control| hullsmith::decompose_with(&mesh, &params, control))?;
        warn(py, &parts.warnings())?;
        Ok(Decomposition { mesh: self.0.clone(), parts: parts.into() })
    }

    fn slice(&self, py: Python, planes: Vec<[f64; 4]>, settings: Settings) -> PyResult<Pieces> {
        let (mesh, params) = (self.0.clone(), settings.slice()?);
        let pieces = run_with(py, &settings, move |control| {
            let planes = planes.into_iter().map(|[x, y, z, offset]| Plane::new([x, y, z], offset));
            hullsmith::slice_with(&mesh, &planes.collect::<Result<Vec<_>, _>>()?, &params, control)
        });
        Ok(Pieces(pieces?.into()))
    }

    fn fracture(&self, py: Python, settings: Settings) -> PyResult<Pieces> {
        let (mesh, params) = (self.0.clone(), settings.fracture()?);
        Ok(Pieces(
            run_with(py, &settings, move |control| hullsmith::fracture_with(&mesh, &params, control))?.into(),
        ))
    }

    /// Judges the `parts`, or else those in the file at `path`, or else the hulls of `clouds`.
    fn measure<'py>(
        &self,
        py: Python<'py>,
        parts: Option<Bound<Decomposition>>,
        path: Option<PathBuf>,
        clouds: Vec<PyReadonlyArray2<f64>>,
        settings: Settings,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (mesh, params) = (self.0.clone(), settings.params()?);
        let (import, parts) = (settings.import()?, parts.map(|own| own.get().parts.clone()));
        let clouds = clouds.iter().map(|cloud| Ok(cloud.as_slice()?.as_chunks().0.to_vec()));
        let clouds: Vec<Vec<[f64; 3]>> = clouds.collect::<PyResult<_>>()?;
        let found = run(py, settings.threads()?, move |_| {
            let (hulls, primitives) = match (parts, path) {
                (Some(parts), _) => (parts.hulls().to_vec(), parts.primitives().to_vec()),
                (_, Some(path)) => import.load_parts(path)?,
                _ => clouds
                    .iter()
                    .map(|cloud| convex_hull(cloud).map(|hull| (hull, None)))
                    .collect::<Result<_, _>>()?,
            };
            hullsmith::measure_parts(&mesh, &hulls, &primitives, &params)
        });
        results::measurement(py, &found?)
    }
}

/// The unit of a mesh that is read from `path`, if its format has one.
#[pyfunction]
fn unit_of(path: PathBuf) -> Option<String> {
    hullsmith::Unit::of_file(path).map(|unit| unit.to_string())
}

/// Runs the command, and returns its exit status.
#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| hullsmith_cli::run(arguments))
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::arrays::{extrude, triangulate};
    #[pymodule_export]
    use super::{
        Decomposition, Mesh, Pieces, command, robot::robot, scenes::scene, scenes::skeleton, unit_of,
    };
}
