//! Files as bytes, for the playground.

use std::ffi::c_char;
use std::path::Path;

use hullsmith::bindings::{ContentKind, extension, preview_scene};
use hullsmith::{Content, Export, Mesh, Preview, Unit};

use super::give;
use crate::mesh::HullsmithMesh;
use crate::pointers::{array, borrowed, hand_over, text};
use crate::result::HullsmithResult;
use crate::status::{HullsmithStatus, status};

/// Reads the content of a file called `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_mesh_read(
    name: *const c_char,
    bytes: *const u8,
    length: usize,
    mesh: *mut *mut HullsmithMesh,
) -> HullsmithStatus {
    unsafe {
        hand_over(mesh, "mesh", || {
            Ok(HullsmithMesh(Mesh::from_bytes(text(name, "name")?, array(bytes, length, "bytes")?)?))
        })
    }
}

/// Outputs the warnings for saving as `output`, on a line each, and then the path and the content of each file.
/// With no `output`, it outputs the viewer's scene. `mesh` was read from `input`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_result_write(
    result: *const HullsmithResult,
    mesh: *const HullsmithMesh,
    input: *const c_char,
    output: *const c_char,
) -> HullsmithStatus {
    status(|| {
        let (result, mesh, input) =
            unsafe { (borrowed(result, "result")?, &borrowed(mesh, "mesh")?.0, text(input, "input")?) };
        let units = Unit::of_file(input);
        let preview = match &result.parts {
            Some(parts) => Preview::of_hulls([(mesh, parts)]),
            None => Preview::of_pieces(&result.pieces),
        };
        let preview = units.into_iter().fold(preview.title(input), Preview::units);
        if output.is_null() {
            give(preview_scene(&preview, input).as_bytes());
            return Ok(());
        }
        let path = Path::new(unsafe { text(output, "output") }?);
        let (export, kind) = (units.into_iter().fold(Export::default(), Export::units), extension(path));
        let output = match &result.parts {
            _ if kind == "png" || kind == "html" => preview.output(path),
            Some(parts) => export.output(path, Content::Hulls(Some(mesh), parts)),
            None if ContentKind::Pieces.extensions().contains(&&*kind) => {
                export.output(path, Content::Pieces(&result.pieces))
            }
            None => export.output(path, Content::Colliders(&result.pieces)),
        }?;
        give(output.warnings().iter().map(ToString::to_string).collect::<Vec<_>>().join("\n").as_bytes());
        for (path, bytes) in output.to_files()? {
            give(path.as_os_str().as_encoded_bytes());
            give(&bytes);
        }
        Ok(())
    })
}
