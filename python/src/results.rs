//! The library's results, as dictionaries of arrays, as files and as text for pickles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use hullsmith::{
    Attribute, Content, Hull, MassProperties, Measurement, Mesh, Output, Piece, Preview, Primitive, Warning,
};
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::settings::Settings;
use crate::work::{run, warn};

pub fn rows<'py, T: Element, const N: usize>(
    py: Python<'py>,
    rows: &[[T; N]],
) -> PyResult<Bound<'py, PyArray2<T>>> {
    PyArray1::from_slice(py, rows.as_flattened()).reshape([rows.len(), N])
}

/// Indices are `int64`, as trimesh and most of numpy expect.
fn faces<'py>(py: Python<'py>, triangles: &[[u32; 3]]) -> PyResult<Bound<'py, PyArray2<i64>>> {
    rows(py, &triangles.iter().map(|triangle| triangle.map(i64::from)).collect::<Vec<_>>())
}

/// A hull's vertices and faces.
pub type Pair<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray2<i64>>);

pub fn pairs<'py>(py: Python<'py>, hulls: &[Hull]) -> PyResult<Vec<Pair<'py>>> {
    hulls.iter().map(|hull| Ok((rows(py, hull.vertices())?, faces(py, hull.triangles())?))).collect()
}

/// Red, green, blue and opacity for each vertex.
fn colors(mesh: &Mesh) -> Option<Vec<[f32; 4]>> {
    let opaque =
        || Some(mesh.attribute(&Attribute::Color)?.iter().map(|&[r, g, b]| [r, g, b, 1.0]).collect());
    mesh.attribute(&Attribute::Color).map(<[_]>::to_vec).or_else(opaque)
}

fn body<'py>(py: Python<'py>, hulls: &[Hull], mass: MassProperties) -> PyResult<Bound<'py, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("hulls", pairs(py, hulls)?)?;
    fields.set_item("volume", mass.volume)?;
    fields.set_item("center", PyArray1::from_slice(py, &mass.center))?;
    fields.set_item("inertia", rows(py, &mass.inertia)?)?;
    Ok(fields)
}

fn primitive<'py>(py: Python<'py>, shape: Primitive) -> PyResult<Bound<'py, PyDict>> {
    let (fields, axes) = (PyDict::new(py), shape.axes());
    fields.set_item("kind", shape.kind().to_string())?;
    fields.set_item("center", PyArray1::from_slice(py, &shape.center()))?;
    fields.set_item("rotation", rows(py, &[0, 1, 2].map(|row| axes.map(|axis| axis[row])))?)?;
    fields.set_item("half_extents", PyArray1::from_slice(py, &shape.half_extents()))?;
    fields.set_item("radius", shape.radius())?;
    fields.set_item("half_length", shape.half_length())?;
    Ok(fields)
}

pub fn measurement<'py>(py: Python<'py>, found: &Measurement) -> PyResult<Bound<'py, PyDict>> {
    let Measurement { hulls, vertices, max_vertices, error, excess, missing, iou, diagonal, .. } = *found;
    let fields = PyDict::new(py);
    for (name, count) in [("hulls", hulls), ("vertices", vertices), ("max_vertices", max_vertices)] {
        fields.set_item(name, count)?;
    }
    for (name, value) in
        [("error", error), ("excess", excess), ("missing", missing), ("iou", iou), ("diagonal", diagonal)]
    {
        fields.set_item(name, value)?;
    }
    fields.set_item("reach", found.reach)?;
    fields.set_item("concavity", found.concavity)?;
    Ok(fields)
}

fn is_preview(path: &Path) -> bool {
    path.extension()
        .is_some_and(|found| ["png", "html"].iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// Saves `output`, and returns its warnings. A result from a pickle knows its `input` only by that name.
fn saved(output: hullsmith::Result<Output>, input: Option<PathBuf>) -> hullsmith::Result<Vec<Warning>> {
    let output = output?.inputs(input);
    let warnings = output.warnings().to_vec();
    output.save().map(|_| warnings)
}

pub fn upright<'a>(preview: Preview<'a>, export: &hullsmith::Export) -> Preview<'a> {
    export.up.into_iter().fold(preview, Preview::up)
}

fn damaged(error: serde_json::Error) -> PyErr {
    PyValueError::new_err(format!("bad stored result: {error}"))
}

#[pyclass(frozen, module = "hullsmith._native")]
pub struct Decomposition {
    pub mesh: Arc<Mesh>,
    pub parts: Arc<hullsmith::Decomposition>,
}

#[pymethods]
impl Decomposition {
    #[new]
    fn new(stored: &str) -> PyResult<Self> {
        let (mesh, parts) = serde_json::from_str(stored).map_err(damaged)?;
        Ok(Self { mesh: Arc::new(mesh), parts: Arc::new(parts) })
    }

    fn stored(&self, py: Python) -> PyResult<String> {
        py.detach(|| serde_json::to_string(&(&*self.mesh, &*self.parts))).map_err(damaged)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = body(py, self.parts.hulls(), self.parts.mass_properties())?;
        let primitives =
            self.parts.primitives().iter().map(|part| part.map(|shape| primitive(py, shape)).transpose());
        fields.set_item("primitives", primitives.collect::<PyResult<Vec<_>>>()?)?;
        fields.set_item("reach", self.parts.reach())?;
        fields.set_item("error", self.parts.error())?;
        fields.set_item("tolerance", self.parts.tolerance())?;
        fields.set_item("within_tolerance", self.parts.within_tolerance())?;
        Ok(fields)
    }

    fn save(&self, py: Python, path: PathBuf, settings: Settings) -> PyResult<()> {
        let (mesh, parts) = (self.mesh.clone(), self.parts.clone());
        let (export, input) = (settings.export_with_mesh(&path)?, settings.get("input")?);
        let warnings = run(py, None, move |_| match is_preview(&path) {
            true => {
                // The engine decides the names, which an OBJ leaves as they are.
                let named = export.output("hulls.obj", Content::Hulls(Some(&mesh), &parts))?;
                saved(
                    upright(Preview::of_hulls([(&*mesh, &*parts)]), &export).named_as(&named)?.output(path),
                    input,
                )
            }
            false => saved(export.output(path, Content::Hulls(Some(&mesh), &parts)), input),
        });
        warn(py, &warnings?)
    }
}

#[pyclass(frozen, module = "hullsmith._native")]
pub struct Pieces(pub Arc<[Piece]>);

#[pymethods]
impl Pieces {
    #[new]
    fn new(stored: &str) -> PyResult<Self> {
        Ok(Self(serde_json::from_str::<Vec<Piece>>(stored).map_err(damaged)?.into()))
    }

    fn stored(&self, py: Python) -> PyResult<String> {
        py.detach(|| serde_json::to_string(&*self.0)).map_err(damaged)
    }

    fn fields<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let one = |piece: &Piece| {
            let (fields, mesh) = (body(py, piece.hulls(), piece.mass_properties())?, piece.mesh());
            fields.set_item("vertices", rows(py, mesh.positions())?)?;
            fields.set_item("faces", faces(py, mesh.triangles())?)?;
            fields.set_item(
                "normals",
                mesh.attribute::<3>(&Attribute::Normal).map(|all| rows(py, all)).transpose()?,
            )?;
            fields.set_item(
                "uv",
                mesh.attribute::<2>(&Attribute::Uv(0)).map(|all| rows(py, all)).transpose()?,
            )?;
            let sets = (0..).map_while(|set| mesh.attribute::<2>(&Attribute::Uv(set)));
            let sets = sets.map(|set| rows(py, set)).collect::<PyResult<Vec<_>>>()?;
            fields.set_item("uv_sets", PyTuple::new(py, sets)?)?;
            fields.set_item("colors", colors(mesh).map(|all| rows(py, &all)).transpose()?)?;
            fields.set_item(
                "materials",
                PyArray1::from_iter(py, mesh.materials().iter().map(|&slot| i64::from(slot))),
            )?;
            fields.set_item("material_names", mesh.material_names())?;
            fields.set_item("overlaps", piece.overlaps())?;
            Ok(fields)
        };
        self.0.iter().map(one).collect()
    }

    fn save(&self, py: Python, path: PathBuf, settings: Settings) -> PyResult<()> {
        let (pieces, export) = (self.0.clone(), settings.export()?.materials(settings.materials()?));
        let (cap, input) = (settings.cap_material()?, settings.get("input")?);
        let image = settings.get::<PathBuf>("cap_image")?;
        let warnings = run(py, None, move |_| match is_preview(&path) {
            true => saved(
                upright(Preview::of_pieces(&*pieces), &export)
                    .cap_material(&cap)
                    .output(path)
                    .map(|own| own.inputs(image)),
                input,
            ),
            false => saved(export.output(path, Content::Pieces(&pieces)), input),
        });
        warn(py, &warnings?)
    }

    fn save_colliders(&self, py: Python, path: PathBuf, settings: Settings) -> PyResult<()> {
        let (pieces, export, input) =
            (self.0.clone(), settings.export_with_mesh(&path)?, settings.get("input")?);
        warn(py, &run(py, None, move |_| saved(export.output(path, Content::Colliders(&pieces)), input))?)
    }
}
