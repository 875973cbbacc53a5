//! A model among files in memory, for the playground.

use std::ffi::c_char;
use std::path::PathBuf;

use hullsmith::bindings::HeldFiles;
use hullsmith::settings::{Value, direction};
use hullsmith::{Export, Unit};

use crate::mesh::HullsmithMesh;
use crate::pointers::{array, borrowed, borrowed_mut, hand_over, text};
use crate::status::{Failure, HullsmithStatus, status};

/// The files that were opened, and how the model among them is to be written.
pub struct HullsmithModel {
    pub path: PathBuf,
    pub files: HeldFiles,
    pub export: Export,
}

/// Starts a model whose own file will have this `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_model_new(
    path: *const c_char,
    model: *mut *mut HullsmithModel,
) -> HullsmithStatus {
    let new = || {
        let (path, mut export) = (PathBuf::from(unsafe { text(path, "path") }?), Export::default());
        export.name = path.file_stem().map(|stem| stem.to_string_lossy().into());
        export.units = Unit::of_file(&path);
        Ok(HullsmithModel { path, files: HeldFiles::default(), export })
    };
    unsafe { hand_over(model, "model", new) }
}

/// Adds the model's own file, or one that it may name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_model_add_file(
    model: *mut HullsmithModel,
    path: *const c_char,
    bytes: *const u8,
    length: usize,
) -> HullsmithStatus {
    status(|| unsafe {
        let (path, bytes) = (text(path, "path")?, array(bytes, length, "bytes")?);
        Ok(borrowed_mut(model, "model")?.files.add(path.as_ref(), bytes.into())?)
    })
}

/// Reads the model's mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_model_mesh(
    model: *const HullsmithModel,
    mesh: *mut *mut HullsmithMesh,
) -> HullsmithStatus {
    let read = || {
        let model = unsafe { borrowed(model, "model") }?;
        Ok(HullsmithMesh(model.files.mesh(&model.path)?))
    };
    unsafe { hand_over(mesh, "mesh", read) }
}

/// Does what the command's flags `--units` and `--up` do. An empty text stands for no flag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_model_set_frame(
    model: *mut HullsmithModel,
    units: *const c_char,
    up: *const c_char,
) -> HullsmithStatus {
    status(|| {
        let (model, units, up) =
            unsafe { (borrowed_mut(model, "model")?, text(units, "units")?, text(up, "up")?) };
        let units = (!units.is_empty()).then(|| <Unit as Value>::parse(units)).transpose();
        let up = (!up.is_empty()).then(|| direction(up)).transpose();
        model.export.units =
            units.map_err(|problem| Failure::argument("units", &problem))?.or(Unit::of_file(&model.path));
        model.export.up = up.map_err(|problem| Failure::argument("up", &problem))?;
        Ok(())
    })
}
