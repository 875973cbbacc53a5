//! `hullsmith scene`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;

use super::files::{FileOptions, about, positive};
use super::flags::FitOptions;
use super::report::{Reporter, counted, short, with_progress};
use hullsmith::internal::{ContentKind, require};
use hullsmith::scene::{Cache, Level, LevelParams, LevelReport, Rule};
use hullsmith::{Content, Error, Length, Params, Preview, Result, Warning};

#[derive(Args)]
#[command(mut_arg("tolerance", |own| own.help("How far a hull may be from its mesh [default: 2%,5cm]")))]
pub(super) struct Arguments {
    /// A glTF, GLB or FBX file, or any mesh file of several objects
    input: PathBuf,
    /// Where to write the level: .glb (the scene with colliders), .obj, .stl, .json, .xml (MJCF) or .usda
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Changes for some nodes, as '*tree*=skip', 'crate*=dynamic --shapes box --mass 20', 'material:ice=apart' or
    /// 'extras.detail:high=1cm'; may be repeated
    #[arg(long, value_name = "PATTERN=SETTINGS")]
    rule: Vec<String>,
    /// The depth of the body behind a one-sided mesh, or 0 for none [default: the tolerance]
    #[arg(long, value_name = "DISTANCE")]
    backing: Option<Length>,
    /// Neither read nor write STEM.hullsmith-cache beside the output
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    fit: FitOptions,
    #[command(flatten)]
    files: FileOptions,
}

#[derive(serde::Serialize)]
struct Row {
    input: String,
    #[serde(flatten)]
    report: serde_json::Value,
    seconds: f64,
}

impl Arguments {
    fn fit(&self, of_rule: &str) -> Result<Params> {
        LevelParams::fit_from(self.files.settings(&self.fit.followed_by("rule", of_rule)?, &self.input)?)
    }

    fn rule(&self, text: &str) -> Result<Rule> {
        let malformed = |cause: &str| Error::argument("rule", format!("in `{text}`, {cause}"));
        let (pattern, settings) =
            text.split_once('=').ok_or_else(|| malformed("expected a form like 'crate*=dynamic'"))?;
        let settings = settings.replace('=', " ");
        let (mut rule, mut words, mut rest) = (Rule::new(pattern), settings.split_whitespace(), Vec::new());
        while let Some(word) = words.next() {
            let mut number = || positive(words.next().unwrap_or_default()).map_err(|cause| malformed(&cause));
            match (word, word.parse()) {
                (_, Ok(role)) => rule.role = Some(role),
                ("apart", _) => rule.apart = true,
                ("--density", _) => rule.density = Some(number()?),
                ("--mass", _) => rule.mass = Some(number()?),
                (_, Err(unknown)) if rest.is_empty() && word.starts_with(char::is_alphabetic) => {
                    return Err(unknown);
                }
                _ => rest.push(word),
            }
        }
        rule.fit = (!rest.is_empty()).then(|| self.fit(&rest.join(" "))).transpose()?;
        Ok(rule)
    }

    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let Self { input, output, files, .. } = self;
        let mut params = LevelParams::default().fit(self.fit("")?);
        params.rules = self.rule.iter().map(|text| self.rule(text)).collect::<Result<_>>()?;
        params.backing = self.backing;
        require(files.mass.is_none(), "mass", "is for one body; give it in a rule")?;
        files.check(
            &FileOptions::inputs(input, &self.fit),
            &[(output.as_deref(), &ContentKind::Level.extensions())],
        )?;
        let (scene, mut warnings) = (files.units.load_scene(input)?, Vec::new());
        let kept = output.as_deref().filter(|_| !self.no_cache);
        let (mut cache, place) = kept.map(|output| Cache::beside(output, &mut warnings)).unwrap_or_default();

        let start = Instant::now();
        let level = with_progress(|control| Level::fit_with(&scene, &params, &mut cache, control))
            .map_err(about(input))?;
        let seconds = start.elapsed().as_secs_f64();

        let outputs =
            output.iter().map(|path| files.export(input)?.output(path, Content::Level(&scene, &level)));
        let outputs = outputs.collect::<Result<_>>()?;
        let flat = if files.preview.is_some() { level.flattened(&scene)? } else { Vec::new() };
        let of_files =
            files.save(input, outputs, Preview::of_hulls(flat.iter().map(|(mesh, parts)| (mesh, parts))))?;
        place.map(|place| cache.output(place).save()).transpose()?;

        let warnings: Vec<String> =
            level.report().warnings.iter().chain(&warnings).map(Warning::to_string).chain(of_files).collect();
        let mut row =
            Row { input: input.display().to_string(), report: serde_json::json!(level.report()), seconds };
        reporter.warn(&row.input, &warnings);
        row.report["warnings"] = warnings.into();
        reporter.result(&row, || summary(&row, level.report()));
        Ok(())
    }
}

fn summary(Row { input, seconds, .. }: &Row, report: &LevelReport) -> String {
    let (hulls, nodes) = (counted(report.hulls, "hull"), counted(report.nodes, "node"));
    let mut text = format!(
        "{input}: {hulls} ({} distinct) for {nodes}, error {}, {seconds:.3} s",
        report.distinct_hulls,
        short(report.error)
    );
    let counts = [
        ("meshes decomposed", report.decomposed),
        ("from the cache", report.cached),
        ("nodes joined", report.joined),
        ("skipped", report.skipped),
        ("moving bodies", report.bodies),
    ];
    let counts: Vec<String> = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(what, count)| format!("{what}: {count}"))
        .collect();
    text.push('\n');
    text + &counts.join(", ")
}
