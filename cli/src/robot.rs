//! `hullsmith robot`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::flags::{FitOptions, help_of};
use super::report::{Reporter, counted, with_progress};
use hullsmith::internal::{PREVIEW_EXTENSIONS, check_outputs, extension, require};
use hullsmith::robot::{LinkReport, Reason, Report, Robot, RobotParams, Source};
use hullsmith::{Engine, Error, Import, Output, Params, Result, Warning};

#[derive(Args)]
pub(super) struct Arguments {
    /// A URDF or MJCF file
    input: PathBuf,
    /// Where to write the robot: .urdf, .xml (MJCF), or spheres for a planner as .yml (cuRobo) or .xrdf
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Settings for some links, as 'finger*=0.2mm', 'base=--from collision --max-hulls 4' or 'foot*=keep'; may be repeated
    #[arg(long, value_name = "PATTERN=SETTINGS")]
    link: Vec<String>,
    /// The meshes that the hulls are made from
    #[arg(long, value_enum, default_value = "visual")]
    from: Meshes,
    /// The most colliders in the whole robot, spent where the error is largest
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
    /// The keyframe of an MJCF in which the robot rests [default: home, or the first]
    #[arg(long, value_name = "NAME")]
    keyframe: Option<String>,
    /// A joint's position at rest, in radians or metres; may be repeated
    #[arg(long, value_name = "JOINT=POSITION", value_delimiter = ',')]
    rest: Vec<String>,
    /// Weigh the links of a URDF that have no inertial, at this many kg/m³
    #[arg(long, value_name = "DENSITY")]
    density: Option<f64>,
    /// Multiply every length in a URDF by this
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f64>,
    /// The random poses in which false and missed contacts are counted
    #[arg(long, value_name = "N", default_value_t = RobotParams::default().samples)]
    samples: usize,
    /// A ROS package, or a folder of them, for package://; may be repeated
    #[arg(long, value_name = "FOLDER")]
    package_path: Vec<PathBuf>,
    /// In URDF, name the hulls by package://NAME, and keep such names
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
    /// From URDF to MJCF, give the root a free joint
    #[arg(long)]
    free_joint: bool,
    #[arg(long, help = help_of("engine"))]
    engine: Option<Engine>,
    /// Let a model name buffers and images outside its own folder
    #[arg(long)]
    outside_files: bool,
    /// Draw the robot at rest as .png, or as an .html page that works offline
    #[arg(long, value_name = "FILE")]
    preview: Option<PathBuf>,
    #[command(flatten)]
    fit: FitOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Meshes {
    Visual,
    Collision,
}

#[derive(serde::Serialize)]
struct Row<'a> {
    input: String,
    #[serde(flatten)]
    report: &'a Report,
}

impl Arguments {
    fn fit(&self, of_link: &str) -> Result<Params> {
        let import = Import::default().outside_files(self.outside_files);
        let settings =
            self.fit.followed_by("link", of_link)?.settings(self.engine, |mate| import.load(mate))?;
        RobotParams::fit_from(settings, self.output.as_deref())
    }

    fn params(&self) -> Result<RobotParams> {
        let mut params =
            RobotParams::default().fit(self.fit("")?).samples(self.samples).free_joint(self.free_joint);
        params =
            params.from_collisions(self.from == Meshes::Collision).package_paths(self.package_path.clone());
        params.import = Import::default().outside_files(self.outside_files);
        params.package = self.package.clone();
        (params.budget, params.keyframe) = (self.budget, self.keyframe.clone());
        (params.density, params.scale) = (self.density, self.scale);
        for given in &self.rest {
            let parsed =
                given.rsplit_once('=').and_then(|(joint, position)| Some((joint, position.parse().ok()?)));
            let (joint, position) = parsed
                .ok_or_else(|| Error::argument("rest", format!("`{given}` is not like 'elbow=-1.2'")))?;
            params = params.rest(joint, position);
        }
        for link in &self.link {
            let malformed = || Error::argument("link", format!("`{link}` is not like 'finger*=0.2mm'"));
            let (pattern, own) = link.split_once('=').ok_or_else(malformed)?;
            let (source, own) = source_in(own)?;
            params.sources.extend(source.map(|source| (pattern.into(), source)));
            if source.is_none() || !own.is_empty() {
                params = params.link(pattern, self.fit(&own)?);
            }
        }
        Ok(params)
    }

    pub fn run(&self, reporter: &Reporter) -> Result<()> {
        let params = self.params()?;
        check_outputs(&self.input, &params, self.output.as_deref(), self.preview.as_deref())?;
        let is_picture = |path: &PathBuf| PREVIEW_EXTENSIONS.contains(&&*extension(path));
        require(self.preview.iter().all(is_picture), "preview", "must end in png or html")?;

        let robot = with_progress(|control| Robot::fit_with(&self.input, &params, control))?;
        let mut report = robot.report().clone();
        let output = self.output.as_ref().map(|path| robot.output(path)).transpose()?;
        let preview =
            self.preview.as_ref().map(|path| robot.preview_named_as(path, output.as_ref())).transpose()?;
        let outputs: Vec<Output> = output.into_iter().chain(preview).collect();
        report.warnings.extend(outputs.iter().flat_map(Output::warnings).cloned());
        Output::save_all(outputs)?;
        let row = Row { input: self.input.display().to_string(), report: &report };
        reporter.warn(&row.input, &report.warnings.iter().map(Warning::to_string).collect::<Vec<_>>());
        reporter.result(&row, || table(&report) + &summary(&row));
        Ok(())
    }
}

/// The source that a link's `settings` name, by `keep` or `--from`, and the rest of them.
fn source_in(settings: &str) -> Result<(Option<Source>, String)> {
    let settings = settings.replace("--from=", "--from ");
    let (mut words, mut source, mut rest) = (settings.split_whitespace(), None, Vec::new());
    while let Some(word) = words.next() {
        match (word, (word == "--from").then(|| words.next())) {
            ("keep", _) => source = Some(Source::Kept),
            (_, Some(Some("visual"))) => source = Some(Source::Visual),
            (_, Some(Some("collision"))) => source = Some(Source::Collision),
            (_, Some(_)) => return Err(Error::argument("link", "--from takes visual or collision")),
            (_, None) => rest.push(word),
        }
    }
    Ok((source, rest.join(" ")))
}

/// A line for each link that has new hulls.
fn table(report: &Report) -> String {
    let links: Vec<&LinkReport> = report.links.iter().filter(|link| link.source != Source::Kept).collect();
    let width = links.iter().map(|link| link.name.chars().count()).fold("link".len(), usize::max);
    let mut text = format!("{:width$}  triangles  hulls  vertices  error mm  tolerance mm\n", "link");
    for LinkReport {
        name,
        source,
        triangles,
        hulls,
        vertices,
        error,
        tolerance,
        within_tolerance,
        refined,
        ..
    } in links
    {
        let [error, tolerance] = [error, tolerance].map(|meters| 1000.0 * meters);
        text += &format!(
            "{name:width$}  {triangles:>9}  {hulls:>5}  {vertices:>8}  {error:>8.2}  {tolerance:>12.2}"
        );
        let notes = [
            (*source == Source::Collision, "  from its collision meshes"),
            (*refined, "  finer near a neighbour"),
            (!within_tolerance, "  over the tolerance"),
        ];
        text.extend(notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note).chain(["\n"]));
    }
    text
}

fn summary(Row { input, report }: &Row) -> String {
    let fitted = report.links.iter().filter(|link| link.source != Source::Kept).count();
    let mut text = format!(
        "{input}: {} in {}, {:.3} s",
        counted(report.hulls, "hull"),
        counted(fitted, "link"),
        report.seconds
    );
    for exclusion in report
        .excluded
        .iter()
        .filter(|exclusion| matches!(exclusion.reason, Reason::Touching | Reason::Enclosed))
    {
        text += &format!("\n{} touch in nearly every pose, and are excluded", exclusion.links.join(" and "));
    }
    let contacts = [
        ("colliders touch where the meshes do not", report.false_contacts, &report.false_pairs),
        ("visuals cross where the colliders do not", report.missed_contacts, &report.missed_pairs),
    ];
    for (what, count, pairs) in contacts.into_iter().filter(|_| report.samples > 0) {
        text += &format!("\n{what} in {count} of {} random poses", report.samples);
        text.extend(pairs.first().map(|most| format!(", most often {}", most.links.join(" and "))));
    }
    text
}
