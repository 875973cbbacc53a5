//! A whole robot, in one call.

use std::path::PathBuf;

use hullsmith::Output;
use hullsmith::robot::{Robot, RobotParams, Source};
use hullsmith::settings::Job;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::settings::Settings;
use crate::work::{raised, run_with, warn};

/// Fits and writes the robot, and returns its report as JSON.
#[pyfunction]
pub fn robot(
    py: Python,
    input: PathBuf,
    output: Option<PathBuf>,
    preview: Option<PathBuf>,
    settings: Settings,
    links: Vec<(String, Settings)>,
    sources: Vec<(String, String)>,
) -> PyResult<String> {
    let fit =
        |own: &Settings| RobotParams::fit_from(own.of(Job::Decompose)?, output.as_deref()).map_err(raised);
    let mut params = RobotParams::default().fit(fit(&settings)?).import(settings.import()?);
    for (pattern, own) in links {
        params = params.link(&pattern, fit(&own)?);
    }
    for (pattern, source) in sources {
        let source = match &*source {
            "keep" => Source::Kept,
            "visual" => Source::Visual,
            "collision" => Source::Collision,
            _ => return Err(PyValueError::new_err("sources: each must be 'keep', 'visual' or 'collision'")),
        };
        params = params.source(&pattern, source);
    }
    (params.budget, params.keyframe) = (settings.get("budget")?, settings.get("keyframe")?);
    (params.density, params.scale) = (settings.get("density")?, settings.get("scale")?);
    settings.set("rest", &mut params.rest)?;
    params.package = settings.get("package")?;
    settings.set("from_collisions", &mut params.from_collisions)?;
    settings.set("package_paths", &mut params.package_paths)?;
    settings.set("samples", &mut params.samples)?;
    settings.set("free_joint", &mut params.free_joint)?;

    let report = run_with(py, &settings, move |control| {
        let robot = Robot::fit_with(input, &params, control)?;
        let mut report = robot.report().clone();
        let output = output.map(|path| robot.output(path)).transpose()?;
        let preview = preview.map(|path| robot.preview_named_as(path, output.as_ref())).transpose()?;
        let outputs: Vec<Output> = output.into_iter().chain(preview).collect();
        report.warnings.extend(outputs.iter().flat_map(Output::warnings).cloned());
        Output::save_all(outputs)?;
        Ok(report)
    })?;
    warn(py, &report.warnings)?;
    serde_json::to_string(&report).map_err(|error| PyValueError::new_err(error.to_string()))
}
