//! What JavaScript needs besides the C functions. Each job there has an instance of its own, so nothing is freed.

#[cfg(feature = "files")]
mod model;
#[cfg(feature = "files")]
mod outputs;

use hullsmith::Control;
use hullsmith::bindings::{control_heard_by, feet};

use crate::options::HullsmithOptions;
use crate::pointers::borrowed;
use crate::result::HullsmithResult;
use crate::status::{Failure, HullsmithStatus, Result, status};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn progress(share: f32);
    /// The host copies the bytes into its list of outputs.
    fn output(bytes: *const u8, length: usize);
}

fn give<T>(values: &[T]) {
    // SAFETY: the host only reads, and only now.
    unsafe { output(values.as_ptr().cast(), size_of_val(values)) }
}

/// There is one thread, so the job itself tells of its progress. To cancel, the host ends the worker.
pub fn run<T>(options: &HullsmithOptions, job: impl FnOnce(&Control) -> hullsmith::Result<T>) -> Result<T> {
    if options.threads.is_some_and(|count| count > 1) {
        return Err(Failure::argument("threads", "WebAssembly has one"));
    }
    Ok(job(&control_heard_by(|share| progress(share)))?)
}

/// Room for so many bytes, which suits any type.
#[unsafe(no_mangle)]
pub extern "C" fn hullsmith_allocate(bytes: usize) -> *mut u64 {
    vec![0; bytes.div_ceil(8)].leak().as_mut_ptr()
}

/// Outputs the corners of each foot that rapier needs to stand a decomposition on a round face.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_result_feet(result: *const HullsmithResult) -> HullsmithStatus {
    status(|| {
        unsafe { borrowed(result, "result") }?
            .parts
            .iter()
            .flat_map(feet)
            .for_each(|foot| give(foot.vertices()));
        Ok(())
    })
}
