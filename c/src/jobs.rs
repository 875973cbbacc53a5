//! The three jobs.

use hullsmith::{Mesh, Plane, decompose_with, fracture_with, slice_with};

use crate::mesh::HullsmithMesh;
use crate::options::HullsmithOptions;
use crate::pointers::{array, borrowed, hand_over};
use crate::result::HullsmithResult;
use crate::status::{HullsmithStatus, Result};
#[cfg(target_family = "wasm")]
use crate::wasm::run;
#[cfg(not(target_family = "wasm"))]
use crate::work::run;

unsafe fn start(
    mesh: *const HullsmithMesh,
    options: *const HullsmithOptions,
    result: *mut *mut HullsmithResult,
    job: impl FnOnce(&Mesh, &HullsmithOptions) -> Result<HullsmithResult>,
) -> HullsmithStatus {
    let defaults = HullsmithOptions::default();
    unsafe {
        hand_over(result, "result", || job(&borrowed(mesh, "mesh")?.0, options.as_ref().unwrap_or(&defaults)))
    }
}

/// Covers a mesh with few convex parts. The result has one body. The options may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_decompose(
    mesh: *const HullsmithMesh,
    options: *const HullsmithOptions,
    result: *mut *mut HullsmithResult,
) -> HullsmithStatus {
    let job = |mesh: &Mesh, options: &HullsmithOptions| {
        let params = options.settings.decompose()?;
        run(options, |control| decompose_with(mesh, &params, control)).map(HullsmithResult::of_parts)
    };
    unsafe { start(mesh, options, result, job) }
}

/// Cuts a mesh by planes, each four numbers nx, ny, nz and d for the points with n . x = d. The result has a body for
/// each piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_slice(
    mesh: *const HullsmithMesh,
    planes: *const f64,
    plane_count: usize,
    options: *const HullsmithOptions,
    result: *mut *mut HullsmithResult,
) -> HullsmithStatus {
    let job = |mesh: &Mesh, options: &HullsmithOptions| {
        let params = options.settings.slice()?;
        let planes = unsafe { array(planes.cast::<[f64; 4]>(), plane_count, "planes") }?;
        let planes = planes.iter().map(|&[x, y, z, offset]| Plane::new([x, y, z], offset));
        let planes = planes.collect::<hullsmith::Result<Vec<_>>>()?;
        run(options, |control| slice_with(mesh, &planes, &params, control)).map(HullsmithResult::of_pieces)
    };
    unsafe { start(mesh, options, result, job) }
}

/// Breaks a mesh. The result has a body for each piece.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_fracture(
    mesh: *const HullsmithMesh,
    options: *const HullsmithOptions,
    result: *mut *mut HullsmithResult,
) -> HullsmithStatus {
    let job = |mesh: &Mesh, options: &HullsmithOptions| {
        let params = options.settings.fracture()?;
        run(options, |control| fracture_with(mesh, &params, control)).map(HullsmithResult::of_pieces)
    };
    unsafe { start(mesh, options, result, job) }
}
