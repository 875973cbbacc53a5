//! A model's result as the viewer's scene and as the command's files, for the playground.

use std::ffi::c_char;
use std::path::Path;

use hullsmith::bindings::{ContentKind, extension, hull_names, preview_scene};
use hullsmith::{Content, Mesh, Method, Preview};

use super::give;
use super::model::HullsmithModel;
use crate::mesh::HullsmithMesh;
use crate::pointers::{borrowed, text};
use crate::result::HullsmithResult;
use crate::status::{HullsmithStatus, status};

fn preview<'a>(result: &'a HullsmithResult, mesh: &'a Mesh, model: &HullsmithModel) -> Preview<'a> {
    let preview = match &result.parts {
        Some(parts) => Preview::of_hulls([(mesh, parts)]),
        None => Preview::of_pieces(&result.pieces),
    };
    let preview = preview.title(&model.path.file_name().unwrap_or_default().to_string_lossy());
    let preview = model.export.units.into_iter().fold(preview, Preview::units);
    model.export.up.into_iter().fold(preview, Preview::up)
}

fn give_lines(lines: impl IntoIterator<Item = impl ToString>) {
    give(lines.into_iter().map(|line| line.to_string()).collect::<Vec<_>>().join("\n").as_bytes());
}

/// Whether the mesh was decomposed as a solid, and hardly is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_result_encloses_little(
    result: *const HullsmithResult,
    mesh: *const HullsmithMesh,
) -> bool {
    let parts = unsafe { result.as_ref() }.and_then(|result| result.parts.as_ref());
    parts.zip(unsafe { mesh.as_ref() }).is_some_and(|(parts, HullsmithMesh(mesh))| {
        parts.method() == Method::Solid && mesh.encloses_little(parts.mass_properties().volume)
    })
}

/// Outputs the viewer's scene. `mesh` is that of `model`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_result_scene(
    result: *const HullsmithResult,
    mesh: *const HullsmithMesh,
    model: *const HullsmithModel,
) -> HullsmithStatus {
    status(|| {
        let (result, mesh, model) =
            unsafe { (borrowed(result, "result")?, &borrowed(mesh, "mesh")?.0, borrowed(model, "model")?) };
        give(preview_scene(&preview(result, mesh, model), "").as_bytes());
        Ok(())
    })
}

/// Outputs the warnings for saving as `output`, and the hulls' names in it, both on a line each. Then come the path
/// and the content of each file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_result_write(
    result: *const HullsmithResult,
    mesh: *const HullsmithMesh,
    model: *const HullsmithModel,
    output: *const c_char,
) -> HullsmithStatus {
    status(|| {
        let (result, mesh, model) =
            unsafe { (borrowed(result, "result")?, &borrowed(mesh, "mesh")?.0, borrowed(model, "model")?) };
        let path = Path::new(unsafe { text(output, "output") }?);
        let (mut export, kind) = (model.export.clone(), extension(path));
        let is_preview = kind == "png" || kind == "html";
        if !is_preview && (result.parts.is_none() || export.shows_mesh(path)) {
            export.materials = model.files.materials(&model.path)?;
        }
        let output = match &result.parts {
            _ if is_preview => preview(result, mesh, model).output(path),
            Some(parts) => export.output(path, Content::Hulls(Some(mesh), parts)),
            None if ContentKind::Pieces.extensions().contains(&&*kind) => {
                export.output(path, Content::Pieces(&result.pieces))
            }
            None => export.output(path, Content::Colliders(&result.pieces)),
        }?;
        give_lines(output.warnings());
        give_lines(hull_names(&output)?);
        let files = output.to_files()?;
        // The command leaves a library's images where they are, but a download must bring them along.
        let mut images = model.files.linked_images(&export.materials);
        images.retain(|_, _| kind == "obj");
        for (path, bytes) in images
            .iter()
            .map(|(path, bytes)| (path, *bytes))
            .chain(files.iter().map(|(path, bytes)| (path, &bytes[..])))
        {
            give(path.as_os_str().as_encoded_bytes());
            give(bytes);
        }
        Ok(())
    })
}
