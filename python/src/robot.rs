//! A whole robot, in one call.

use std::path::PathBuf;

use hullsmith::Output;
use hullsmith::robot::{Robot, RobotParams};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::settings::Settings;
use crate::work::{run, warn};

/// Fits and writes the robot, and returns its report as JSON.
#[pyfunction]
pub fn robot(
    py: Python,
    input: PathBuf,
    output: Option<PathBuf>,
    preview: Option<PathBuf>,
    settings: Settings,
    links: Vec<(String, Settings)>,
) -> PyResult<String> {
    let mut params = RobotParams::default().fit(settings.params()?).import(settings.import()?);
    for (pattern, own) in links {
        params = params.link(&pattern, own.params()?);
    }
    params.package = settings.get("package")?;
    settings.set("from_collisions", &mut params.from_collisions)?;
    settings.set("package_paths", &mut params.package_paths)?;
    settings.set("samples", &mut params.samples)?;
    settings.set("free_joint", &mut params.free_joint)?;

    let report = run(py, settings.threads()?, move |control| {
        let robot = Robot::fit_with(input, &params, control)?;
        let mut report = robot.report().clone();
        let outputs = output.iter().map(|path| robot.output(path));
        let outputs =
            outputs.chain(preview.iter().map(|path| robot.preview(path))).collect::<Result<Vec<_>, _>>()?;
        report.warnings.extend(outputs.iter().flat_map(Output::warnings).cloned());
        Output::save_all(outputs)?;
        Ok(report)
    })?;
    warn(py, &report.warnings)?;
    serde_json::to_string(&report).map_err(|error| PyValueError::new_err(error.to_string()))
}
