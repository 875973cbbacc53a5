//! Options by name, so that new ones change nothing in the binary interface.

use std::ffi::{c_char, c_void};

use hullsmith::settings::Settings;

use crate::mesh::HullsmithMesh;
use crate::pointers::{array, borrowed, borrowed_mut, free, text};
use crate::status::{Failure, HullsmithStatus, Result, status};

/// Hears the share of a job that is done, from 0 to 1, and returns false to cancel it.
pub type HullsmithProgress = Option<unsafe extern "C" fn(share: f32, context: *mut c_void) -> bool>;

/// The settings of jobs.
#[derive(Default)]
pub struct HullsmithOptions {
    pub settings: Settings,
    pub threads: Option<usize>,
    pub progress: HullsmithProgress,
    pub context: *mut c_void,
}

impl HullsmithOptions {
    fn set(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        if name.is_empty() || name.contains('=') {
            return Err(Failure::argument("name", "must be that of an option, such as max-hulls"));
        }
        if name == "threads" {
            let threads =
                value.and_then(|count| count.parse().ok()).filter(|count| (1..=1024).contains(count));
            self.threads = Some(threads.ok_or_else(|| Failure::argument(name, "must be from 1 to 1024"))?);
        } else {
            self.settings.set(name, value);
        }
        Ok(())
    }
}

/// Makes options with the command's defaults.
#[unsafe(no_mangle)]
pub extern "C" fn hullsmith_options_new() -> *mut HullsmithOptions {
    Box::into_raw(Box::default())
}

/// Frees options. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_options_free(options: *mut HullsmithOptions) {
    unsafe { free(options) }
}

/// Sets an option as the command's flag of that name does, such as "tolerance" to "1%". The value is null for a switch
/// such as "loose". The job refuses a name that it does not know, or a bad value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_options_set(
    options: *mut HullsmithOptions,
    name: *const c_char,
    value: *const c_char,
) -> HullsmithStatus {
    status(|| unsafe {
        let value = (!value.is_null()).then(|| text(value, "value")).transpose()?;
        borrowed_mut(options, "options")?.set(text(name, "name")?, value)
    })
}

/// As `hullsmith_options_set`, for a value of one or more numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_options_set_numbers(
    options: *mut HullsmithOptions,
    name: *const c_char,
    numbers: *const f64,
    count: usize,
) -> HullsmithStatus {
    status(|| unsafe {
        let numbers: Vec<String> = array(numbers, count, "numbers")?.iter().map(f64::to_string).collect();
        borrowed_mut(options, "options")?.set(text(name, "name")?, Some(&numbers.join(",")))
    })
}

/// Adds a mate: a mesh in the same frame that no hull may enter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_options_add_mate(
    options: *mut HullsmithOptions,
    mate: *const HullsmithMesh,
) -> HullsmithStatus {
    status(|| unsafe {
        borrowed_mut(options, "options")?.settings.mates.push(borrowed(mate, "mate")?.0.clone());
        Ok(())
    })
}

/// Has jobs call `progress` with `context`, on the thread that started them: first, every 20 ms, and last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hullsmith_options_set_progress(
    options: *mut HullsmithOptions,
    progress: HullsmithProgress,
    context: *mut c_void,
) -> HullsmithStatus {
    status(|| {
        let options = unsafe { borrowed_mut(options, "options") }?;
        (options.progress, options.context) = (progress, context);
        Ok(())
    })
}
