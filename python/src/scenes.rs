//! A whole level or a ragdoll, in one call.

use std::path::{Path, PathBuf};

use hullsmith::scene::{Cache, Level, LevelParams, Rule, Scene};
use hullsmith::settings::Job;
use hullsmith::skeleton::{Ragdoll, RagdollParams};
use hullsmith::{Content, Export, Import, Output, Preview, Unit, Warning};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::results::upright;
use crate::settings::Settings;
use crate::work::{raised, run_with, warn};

/// What is read and written.
struct Files {
    input: PathBuf,
    output: Option<PathBuf>,
    preview: Option<PathBuf>,
    import: Import,
    scale: f64,
    export: Export,
}

impl Files {
    fn new(settings: &Settings, input: PathBuf) -> PyResult<Self> {
        let (output, preview) = (settings.get("output")?, settings.get("preview")?);
        let (import, mut export) = (settings.import()?, settings.export()?);
        export.name = export.name.or_else(|| Some(input.file_stem()?.to_string_lossy().into()));
        export.validate().map_err(raised)?;
        Ok(Self { input, output, preview, import, scale: settings.get("scale")?.unwrap_or(1.0), export })
    }

    fn load(&self) -> hullsmith::Result<Scene> {
        self.import.load_scene(&self.input)?.scaled(self.scale)
    }

    /// Returns the warnings of the output.
    fn save(&self, content: Content, preview: Preview, units: Unit) -> hullsmith::Result<Vec<Warning>> {
        let output = self.output.as_ref().map(|path| self.export.output(path, content)).transpose()?;
        let warnings = output.iter().flat_map(Output::warnings).cloned().collect();
        let draw = |path: &Path| {
            output
                .iter()
                .try_fold(upright(preview, &self.export).units(units), Preview::named_as)?
                .output(path)
        };
        let picture = self.preview.as_deref().map(draw).transpose()?;
        Output::save_all(output.into_iter().chain(picture)).map(|_| warnings)
    }
}

/// The report as JSON, with all the `warnings`, which Python hears of too.
fn reported(py: Python, (mut report, warnings): (Value, Vec<Warning>)) -> PyResult<String> {
    warn(py, &warnings)?;
    report["warnings"] = json!(warnings);
    Ok(report.to_string())
}

/// Each rule has its pattern, its own keywords, and all its settings if it changes any.
#[pyfunction]
pub fn scene(
    py: Python,
    input: PathBuf,
    settings: Settings,
    rules: Vec<(String, Settings, Option<Settings>)>,
) -> PyResult<String> {
    let fit = |own: &Settings| LevelParams::fit_from(own.of(Job::Decompose)?).map_err(raised);
    let mut params = LevelParams::default().fit(fit(&settings)?);
    params.backing = settings.word("backing")?;
    for (pattern, own, changed) in rules {
        let mut rule = Rule::new(&pattern).apart(own.get("apart")?.unwrap_or(false));
        (rule.role, rule.fit) = (own.word("role")?, changed.as_ref().map(fit).transpose()?);
        (rule.density, rule.mass) = (own.get("density")?, own.get("mass")?);
        params = params.rule(rule);
    }
    let (files, is_cached) = (Files::new(&settings, input)?, settings.get("cache")?.unwrap_or(true));
    let found = run_with(py, &settings, move |control| {
        let (scene, mut warnings) = (files.load()?, Vec::new());
        let kept = files.output.as_deref().filter(|_| is_cached);
        let (mut cache, place) = kept.map(|output| Cache::beside(output, &mut warnings)).unwrap_or_default();
        let level = Level::fit_with(&scene, &params, &mut cache, control)?;
        let flat = if files.preview.is_some() { level.flattened(&scene)? } else { Vec::new() };
        let preview = Preview::of_hulls(flat.iter().map(|(mesh, parts)| (mesh, parts)));
        warnings.extend(files.save(Content::Level(&scene, &level), preview, level.units())?);
        place.map(|place| cache.output(place).save()).transpose()?;
        Ok((json!(level.report()), [&level.report().warnings[..], &warnings].concat()))
    });
    reported(py, found?)
}

#[pyfunction]
pub fn skeleton(
    py: Python,
    input: PathBuf,
    settings: Settings,
    bones: Vec<(String, Settings)>,
) -> PyResult<String> {
    let fit = |own: &Settings| RagdollParams::fit_from(own.of(Job::Decompose)?).map_err(raised);
    let mut params = RagdollParams::default().fit(fit(&settings)?);
    for (pattern, own) in bones {
        params = params.bone(&pattern, fit(&own)?);
    }
    params.slack = settings.get("slack")?;
    settings.set("joined", &mut params.joined)?;
    settings.set("least_share", &mut params.least_share)?;
    settings.set("max_limbs", &mut params.max_limbs)?;
    let files = Files::new(&settings, input)?;
    let found = run_with(py, &settings, move |control| {
        let scene = files.load()?;
        let ragdoll = Ragdoll::fit_with(&scene, &params, control)?;
        let (skin, parts) = ragdoll.posed(&scene, &ragdoll.rest_poses())?;
        let preview = Preview::of_hulls([(&skin, &parts)]);
        let warnings = files.save(Content::Ragdoll(&scene, &ragdoll), preview, ragdoll.units())?;
        Ok((json!(ragdoll.report()), [&ragdoll.report().warnings[..], &warnings].concat()))
    });
    reported(py, found?)
}
