//! Long work, done without the GIL, and stopped by Ctrl-C or by an exception from the caller's `progress`.

use std::ffi::CString;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use hullsmith::{Control, Error, Warning};
use pyo3::exceptions::{PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

use crate::settings::Settings;

pyo3::import_exception!(hullsmith, FileError);

pub fn raised(error: Error) -> PyErr {
    match error {
        Error::Io { .. } => FileError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}

/// Passes likely mistakes to Python's `warnings`, on behalf of whoever called the package.
pub fn warn(py: Python, warnings: &[Warning]) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    warnings.iter().try_for_each(|warning| PyErr::warn(py, &category, &CString::new(warning.to_string())?, 2))
}

/// Runs `work` in a pool of its own, as the threads of a shared one would be missing after a fork.
pub fn run<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    work: impl FnOnce(&Control) -> hullsmith::Result<T> + Send + 'static,
) -> PyResult<T> {
    watch(py, threads, |_| Ok(()), work)
}

/// The same with the `threads` and the `progress` of `settings`.
pub fn run_with<T: Send + 'static>(
    py: Python,
    settings: &Settings,
    work: impl FnOnce(&Control) -> hullsmith::Result<T> + Send + 'static,
) -> PyResult<T> {
    let progress = settings.progress()?;
    let report = |share: f32| progress.iter().try_for_each(|progress| progress.call1((share,)).map(drop));
    report(0.0)?;
    let result = watch(py, settings.threads()?, report, work)?;
    report(1.0).map(|()| result)
}

fn watch<T: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    report: impl Fn(f32) -> PyResult<()>,
    work: impl FnOnce(&Control) -> hullsmith::Result<T> + Send + 'static,
) -> PyResult<T> {
    // Without a handler, a panic in the pool would end the interpreter.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).panic_handler(drop).build();
    let pool = pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    let (control, (sender, mut receiver)) = (Control::new(), channel());
    let theirs = control.clone();
    pool.spawn(move || _ = sender.send(work(&theirs)));
    loop {
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(Duration::from_millis(50))) {
            Ok(result) => return result.map_err(raised),
            Err(RecvTimeoutError::Timeout) => py
                .check_signals()
                .and_then(|()| report(control.progress()))
                .inspect_err(|_| control.cancel())?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("hullsmith failed on this input; please report it"));
            }
        }
    }
}
