//! `hullsmith skeleton`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::files::{FileOptions, about};
use super::flags::FitOptions;
use super::report::{Reporter, counted, counted_kinds, tally, with_progress};
use hullsmith::internal::ContentKind;
use hullsmith::skeleton::{Ragdoll, RagdollParams};
use hullsmith::{Content, Error, Params, Preview, Result, ShapeKind, Warning};

#[derive(Args)]
#[command(
    mut_arg("tolerance", |own| own.help("How far a part may be from its limb; it lifts the limit of one part [default: 1.5%]")),
    mut_arg("shapes", |own| own.help("The kinds of part: hull, box, sphere, capsule or cylinder [default: capsule,hull]"))
)]
pub(super) struct Arguments {
    /// A glTF, GLB or FBX file with a skinned character
    input: PathBuf,
    /// Where to write the ragdoll: .glb (the scene with limbs and joints), .xml (MJCF), .json, .obj or .stl
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Changes for some bones, as 'neck*=join', 'jaw=keep' or 'foot*=--shapes box'; may be repeated
    #[arg(long, value_name = "PATTERN=SETTINGS")]
    bone: Vec<String>,
    /// A bone with less than this share of the volume is joined to its parent
    #[arg(long, value_name = "SHARE", default_value_t = RagdollParams::default().least_share)]
    least_share: f64,
    /// The most limbs; the smallest bones are joined to their parents
    #[arg(long, value_name = "N", default_value_t = RagdollParams::default().max_limbs)]
    max_limbs: usize,
    /// How far a joint may turn beyond what the animations show [default: 10, or 40 with no animations]
    #[arg(long, value_name = "DEGREES")]
    slack: Option<f64>,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten)]
    files: FileOptions,
}

impl Arguments {
    fn fit(&self, of_bone: &str) -> Result<Params> {
        RagdollParams::fit_from(self.files.settings(&self.fit.followed_by("bone", of_bone)?, &self.input)?)
    }

    fn params(&self) -> Result<RagdollParams> {
        let mut params = RagdollParams::default()
            .fit(self.fit("")?)
            .least_share(self.least_share)
            .max_limbs(self.max_limbs);
        params.slack = self.slack;
        for text in &self.bone {
            let malformed = || Error::argument("bone", format!("`{text}` is not like 'neck*=join'"));
            let (pattern, settings) = text.split_once('=').ok_or_else(malformed)?;
            let (words, rest): (Vec<_>, Vec<_>) =
                settings.split_whitespace().partition(|word| ["join", "keep"].contains(word));
            params.joined.extend(words.into_iter().map(|word| (pattern.into(), word == "join")));
            if !rest.is_empty() {
                params = params.bone(pattern, self.fit(&rest.join(" "))?);
            }
        }
        Ok(params)
    }

    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let (Self { input, output, files, .. }, params) = (self, self.params()?);
        files.check(
            &FileOptions::inputs(input, &self.fit),
            &[(output.as_deref(), &ContentKind::Ragdoll.extensions())],
        )?;
        let scene = files.units.load_scene(input)?;

        let start = Instant::now();
        let ragdoll = with_progress(|control| Ragdoll::fit_with(&scene, &params, control)).map_err(
            |error| match error {
                Error::BadArgument { name: "scene", problem, .. } => Error::bad_file(input, problem),
                _ => about(input)(error),
            },
        )?;
        let seconds = start.elapsed().as_secs_f64();

        let outputs =
            output.iter().map(|path| files.export(input)?.output(path, Content::Ragdoll(&scene, &ragdoll)));
        let (skin, parts) = ragdoll.posed(&scene, &ragdoll.rest_poses())?;
        let of_files =
            files.save(input, outputs.collect::<Result<_>>()?, Preview::of_hulls([(&skin, &parts)]))?;

        let warnings: Vec<String> =
            ragdoll.report().warnings.iter().map(Warning::to_string).chain(of_files).collect();
        let (name, mut row) = (input.display().to_string(), serde_json::json!(ragdoll.report()));
        reporter.warn(&name, &warnings);
        (row["input"], row["seconds"], row["warnings"]) =
            (name.as_str().into(), seconds.into(), warnings.into());
        let kinds = counted_kinds(&tally(parts.primitives().iter().map(|own| ShapeKind::of(*own))));
        let (limbs, bones) =
            (counted(ragdoll.limbs().len(), "limb"), counted(ragdoll.report().bones, "bone"));
        reporter.result(&row, || {
            format!("{}{name}: {limbs} of {bones}, {kinds}, {seconds:.3} s", table(&ragdoll))
        });
        Ok(())
    }
}

/// A line for each pose and animation.
fn table(ragdoll: &Ragdoll) -> String {
    let (poses, millimeters) = (&ragdoll.report().poses, 1000.0 * ragdoll.units().meters());
    let width = poses.iter().map(|pose| pose.name.chars().count()).fold(0, usize::max);
    let line = |pose: &hullsmith::skeleton::PoseError| {
        format!(
            "{:width$}  {:>8.1}  {:>12.1}\n",
            pose.name,
            pose.error * millimeters,
            pose.uncovered * millimeters
        )
    };
    format!("{:width$}  error mm  uncovered mm\n{}", "pose", poses.iter().map(line).collect::<String>())
}
