//! Keyword arguments, as the library's settings. `None` leaves a default as it is.

use std::iter::repeat;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use hullsmith::settings::{self, Job, Kind, Setting};
use hullsmith::{Cap, Error, Export, FractureParams, Import, Materials, Params, SliceParams};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::Mesh;
use crate::work::raised;

#[derive(FromPyObject)]
pub struct Settings<'py>(Bound<'py, PyDict>);

/// The text of a value of this `kind`. Numbers keep every bit.
fn text(kind: Kind, value: &Bound<PyAny>) -> PyResult<String> {
    let joined = |kinds: &mut dyn Iterator<Item = Kind>| {
        let parts = value.extract::<Vec<Bound<PyAny>>>()?;
        let texts = parts.iter().map(|part| text(kinds.next().unwrap_or(Kind::Number), part));
        PyResult::Ok(texts.collect::<PyResult<Vec<_>>>()?.join(","))
    };
    match kind {
        Kind::Length | Kind::Direction if value.is_instance_of::<PyString>() => value.extract(),
        Kind::Text | Kind::Material | Kind::Word(_) | Kind::Mesh => value.extract(),
        Kind::Switch => Ok(value.extract::<bool>()?.to_string()),
        Kind::Count | Kind::Seed => Ok(value.extract::<u64>()?.to_string()),
        Kind::Number | Kind::Length => Ok(value.extract::<f64>()?.to_string()),
        Kind::Numbers(count) if value.len()? != count => {
            Err(PyValueError::new_err(format!("expected {count} numbers, found {}", value.len()?)))
        }
        Kind::Numbers(_) | Kind::Direction => joined(&mut repeat(Kind::Number)),
        Kind::Words(words) => joined(&mut repeat(Kind::Word(words))),
        Kind::Tuple(parts) => joined(&mut parts.iter().map(|(_, kind)| *kind)),
    }
}

impl<'py> Settings<'py> {
    /// What `convert` makes of the keyword `name`, if that was given. A mistake is named.
    fn converted<T>(
        &self,
        name: &str,
        convert: impl FnOnce(Bound<'py, PyAny>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let named = |error: PyErr| {
            let message = format!("{name}: {}", error.value(self.0.py()));
            if error.is_instance_of::<PyTypeError>(self.0.py()) {
                PyTypeError::new_err(message)
            } else {
                PyValueError::new_err(message)
            }
        };
        self.0.get_item(name)?.filter(|value| !value.is_none()).map(convert).transpose().map_err(named)
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.converted(name, |value| value.extract::<T>().map_err(Into::into))
    }

    pub fn set<T: FromPyObjectOwned<'py>>(&self, name: &str, field: &mut T) -> PyResult<()> {
        self.get(name)?.into_iter().for_each(|value| *field = value);
        Ok(())
    }

    pub fn word<T: FromStr<Err = Error>>(&self, name: &str) -> PyResult<Option<T>> {
        self.get::<String>(name)?.map(|word| word.parse().map_err(raised)).transpose()
    }

    pub fn threads(&self) -> PyResult<Option<usize>> {
        match self.get("threads")? {
            Some(0 | 1025..) => Err(PyValueError::new_err("threads: must be from 1 to 1024")),
            threads => Ok(threads),
        }
    }

    pub fn progress(&self) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.converted("progress", |value| match value.is_callable() {
            true => Ok(value),
            false => Err(PyTypeError::new_err("must be a function")),
        })
    }

    /// The keywords that are settings of `job`.
    pub fn of(&self, job: Job) -> PyResult<settings::Settings> {
        let mut all = settings::Settings::default();
        for Setting { name, kind, is_list, .. } in job.settings() {
            self.converted(name, |value| {
                for entry in if is_list { value.extract()? } else { vec![value] } {
                    match kind {
                        Kind::Mesh => all.mates.push((*entry.cast::<Mesh>()?.get().0).clone()),
                        _ => all.set(name, Some(&text(kind, &entry)?)),
                    }
                }
                Ok(())
            })?;
        }
        Ok(all)
    }

    pub fn params(&self) -> PyResult<Params> {
        self.of(Job::Decompose)?.decompose().map_err(raised)
    }

    pub fn slice(&self) -> PyResult<SliceParams> {
        self.of(Job::Slice)?.slice().map_err(raised)
    }

    pub fn fracture(&self) -> PyResult<FractureParams> {
        self.of(Job::Fracture)?.fracture().map_err(raised)
    }

    pub fn cap_material(&self) -> PyResult<String> {
        Ok(self.get("cap_material")?.unwrap_or(Cap::default().material))
    }

    /// The input's materials, if it is a file that still exists, with the colour or image of the caps.
    pub fn materials(&self) -> PyResult<Materials> {
        let (input, import) = (self.get::<PathBuf>("input")?.filter(|path| path.is_file()), self.import()?);
        let mut materials =
            input.map(|path| import.load_materials(path)).transpose().map_err(raised)?.unwrap_or_default();
        let cap = self.cap_material()?;
        if let Some(color) = self.get("cap_color")? {
            materials = materials.color(&cap, color).map_err(raised)?;
        }
        if let Some(image) = self.get::<PathBuf>("cap_image")? {
            materials = materials.image(&cap, image).map_err(raised)?;
        }
        Ok(materials)
    }

    pub fn import(&self) -> PyResult<Import> {
        Ok(Import::default().outside_files(self.get("outside_files")?.unwrap_or(false)))
    }

    /// As [`export`](Self::export), with the materials if `path` shows the mesh beside its hulls.
    pub fn export_with_mesh(&self, path: &Path) -> PyResult<Export> {
        let export = self.export()?;
        Ok(if export.shows_mesh(path) { export.materials(self.materials()?) } else { export })
    }

    pub fn export(&self) -> PyResult<Export> {
        let mut export = Export::default();
        (export.name, export.engine) = (self.get("name")?, self.word("engine")?);
        export.units = self.word("units")?;
        export.mass = self.get("mass")?;
        export.package = self.get("package")?;
        export.up = match self.get::<String>("up").ok().flatten().as_deref() {
            Some("x") => Some([1.0, 0.0, 0.0]),
            Some("y") => Some([0.0, 1.0, 0.0]),
            Some("z") => Some([0.0, 0.0, 1.0]),
            Some(_) => return Err(PyValueError::new_err("up: must be 'x', 'y', 'z' or three numbers")),
            None => self.get("up")?,
        };
        if export.mass.is_some() && self.get::<f64>("density")?.is_some() {
            return Err(PyValueError::new_err("mass: takes the place of density; choose one of the two"));
        }
        self.set("visual", &mut export.visual)?;
        self.set("physics", &mut export.physics)?;
        self.set("static_body", &mut export.static_body)?;
        self.set("density", &mut export.density)?;
        self.set("file_per_hull", &mut export.file_per_hull)?;
        self.set("free_joint", &mut export.free_joint)?;
        Ok(export)
    }
}
