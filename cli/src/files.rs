//! The flags and checks for what is read and written.

use std::path::{Path, PathBuf};

use clap::Args;

use hullsmith::internal::{PREVIEW_EXTENSIONS, check_places, extension, require};
use hullsmith::scene::Scene;
use hullsmith::settings::{Settings, direction};
use hullsmith::{Engine, Error, Export, Import, Mesh, Output, Params, Preview, Result, Unit, Warning};

use super::flags::{FitOptions, help_of};

#[derive(Args)]
#[command(next_help_heading = "Files")]
pub(super) struct FileOptions {
    #[command(flatten)]
    pub units: Units,
    #[arg(long, help = help_of("engine"))]
    pub engine: Option<Engine>,
    /// Kilograms per cubic metre, for the formats that hold a mass
    #[arg(long, default_value_t = 1000.0, allow_negative_numbers = true)]
    density: f64,
    /// The kilograms of the whole, in place of the density
    #[arg(long, value_name = "KG", conflicts_with = "density", allow_negative_numbers = true)]
    pub mass: Option<f64>,
    /// The model's name [default: the input's]
    #[arg(long)]
    pub name: Option<String>,
    /// The model's upward direction, such as y or 0,0,-1; it is turned to the output format's own
    #[arg(long, value_name = "AXIS", value_parser = direction, allow_hyphen_values = true)]
    pub up: Option<[f64; 3]>,
    /// In MJCF, URDF, USD and GLB, add the mesh itself to look at
    #[arg(long)]
    visual: bool,
    /// In URDF, name the meshes by package://NAME
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// In GLB, make rigid bodies, by the physics extensions that Godot reads
    #[arg(long)]
    physics: bool,
    /// In GLB and USD, make bodies that never move
    #[arg(long, conflicts_with = "free_joint")]
    static_body: bool,
    /// Beside the file of hulls, write each to a file of its own, in the folder STEM_hulls
    #[arg(long)]
    file_per_hull: bool,
    /// In MJCF, give each body a free joint
    #[arg(long)]
    free_joint: bool,
    /// Draw the result as .png, or as an .html page that works offline
    #[arg(long, value_name = "FILE")]
    pub preview: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Units {
    /// Multiply the coordinates by this first, such as 0.001 from millimetres to metres
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = positive, allow_negative_numbers = true)]
    scale: f64,
    #[arg(long, help = help_of("units"), value_name = "UNIT")]
    units: Option<Unit>,
    /// Let a model name buffers and images outside its own folder
    #[arg(long)]
    outside_files: bool,
}

pub(super) fn positive(text: &str) -> Result<f64, String> {
    let value = text.parse().ok().filter(|value: &f64| *value > 0.0 && value.is_finite());
    value.ok_or_else(|| "expected a positive number".into())
}

impl Units {
    fn of(&self, input: &Path) -> Option<Unit> {
        self.units.or_else(|| Unit::of_file(input))
    }

    /// `params`, with the units of `input`.
    pub fn applied(&self, params: Params, input: &Path) -> Params {
        self.of(input).into_iter().fold(params, Params::units)
    }

    pub fn import(&self) -> Import {
        Import::default().outside_files(self.outside_files)
    }

    pub fn load(&self, path: &Path) -> Result<Mesh> {
        self.import().load(path)?.scaled(self.scale).map_err(about(path))
    }

    pub fn load_scene(&self, path: &Path) -> Result<Scene> {
        self.import().load_scene(path)?.scaled(self.scale)
    }

    pub fn load_objects(&self, path: &Path) -> Result<Vec<(String, Mesh)>> {
        let scaled = |(name, mesh): (String, Mesh)| Ok((name, mesh.scaled(self.scale).map_err(about(path))?));
        self.import().load_objects(path)?.into_iter().map(scaled).collect()
    }
}

impl FileOptions {
    /// The settings of `fit`, with the engine, the mates and the units of `input`.
    pub fn settings(&self, fit: &FitOptions, input: &Path) -> Result<Settings> {
        let mut settings = fit.settings(self.engine, |mate| self.units.load(mate))?;
        settings.set_value("units", self.units.of(input));
        Ok(settings)
    }

    /// The file `input` and the mates.
    pub fn inputs<'a>(input: &'a Path, fit: &'a FitOptions) -> Vec<&'a Path> {
        [input].into_iter().chain(fit.clear.iter().map(AsRef::as_ref)).collect()
    }

    pub fn export(&self, input: &Path) -> Result<Export> {
        let mut export = Export::default().density(self.density);
        export = export.file_per_hull(self.file_per_hull).free_joint(self.free_joint);
        export = export.visual(self.visual).physics(self.physics).static_body(self.static_body);
        export.name = self.name.clone().or_else(|| Some(input.file_stem()?.to_string_lossy().into()));
        export.mass = self.mass;
        export.units = self.units.of(input);
        export.up = self.up;
        export.package = self.package.clone();
        export.engine = self.engine;
        export.validate().map(|()| export)
    }

    /// Refuses bad outputs before the work starts. Each is given with the extensions that it may have.
    pub fn check(&self, inputs: &[&Path], outputs: &[(Option<&Path>, &[&str])]) -> Result<()> {
        self.export(inputs[0])?;
        let preview = [(self.preview.as_deref(), &PREVIEW_EXTENSIONS[..])];
        let given =
            outputs.iter().chain(&preview).filter_map(|&(output, extensions)| Some((output?, extensions)));
        for (output, extensions) in given.clone() {
            let problem = format!("{} must end in one of: {}", output.display(), extensions.join(", "));
            require(extensions.contains(&&*extension(output)), "output", &problem)?;
        }
        check_places(given.map(|(output, _)| output), inputs)
    }

    /// Whether the preview is one that shows names.
    pub fn has_a_page(&self) -> bool {
        self.preview.as_deref().is_some_and(|path| extension(path) == "html")
    }

    /// Saves the `outputs` of `input` with the preview, all or none, and returns their warnings.
    pub fn save(&self, input: &Path, outputs: Vec<Output>, preview: Preview) -> Result<Vec<String>> {
        let preview = preview.title(&input.file_name().unwrap_or_default().to_string_lossy());
        let preview = self.units.of(input).into_iter().fold(preview, Preview::units);
        let mut preview = self.up.into_iter().fold(preview, Preview::up);
        if self.has_a_page() {
            preview = outputs.iter().try_fold(preview, Preview::named_as)?;
        }
        let (warnings, picture) =
            (warnings(&outputs), self.preview.as_ref().map(|path| preview.output(path)));
        Output::save_all(outputs.into_iter().chain(picture.transpose()?))?;
        Ok(warnings)
    }
}

/// Each warning once. The outputs share their settings, so one is idle only if no output follows it.
fn warnings(outputs: &[Output]) -> Vec<String> {
    let idle = |warning: &Warning| match warning {
        Warning::IdleSetting { setting, .. } => Some(*setting),
        _ => None,
    };
    let is_followed =
        |setting| outputs.iter().any(|output| output.warnings().iter().all(|own| idle(own) != Some(setting)));
    let all =
        outputs.iter().flat_map(Output::warnings).filter(|warning| !idle(warning).is_some_and(is_followed));
    let mut seen = rustc_hash::FxHashSet::default();
    all.map(Warning::to_string).filter(|text| seen.insert(text.clone())).collect()
}

/// Names the file in an error that does not, unless the error is about the options.
pub(super) fn about(path: &Path) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Io { .. } | Error::BadFile { .. } | Error::BadArgument { .. } => error,
        _ => Error::bad_file(path, error.to_string()),
    }
}
