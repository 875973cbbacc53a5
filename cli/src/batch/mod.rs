//! `hullsmith decompose FOLDER`: many files at once, and again where an earlier run stopped.

mod journal;
mod queue;
mod tree;

use std::path::Path;
use std::time::Duration;

use clap::Args;

use self::journal::{Journal, fingerprint};
use self::tree::{Entry, Filter};
use super::files::positive;
use super::recipe::{Recipe, with_hulls};
use super::report::{Reporter, progress_bar, watched};
use super::row::{Row, timed};
use hullsmith::internal::{ContentKind, io_error, require};
use hullsmith::{Control, Error, Result};

const DEFAULT_SECONDS: f64 = 300.0;

#[derive(Args)]
#[command(next_help_heading = "Folders")]
pub(super) struct BatchOptions {
    /// The format of a folder's outputs [default: obj]
    #[arg(long, value_parser = clap::builder::PossibleValuesParser::new(ContentKind::Hulls.extensions().into_iter().chain(["mjcf"])))]
    format: Option<String>,
    /// Give up on a file after this long [default: 300 in a folder]
    #[arg(long, value_name = "SECONDS", value_parser = positive)]
    time_limit: Option<f64>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(serde::Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Outcome {
    Done {
        output: String,
        #[serde(flatten)]
        row: Row,
    },
    Skipped {
        output: String,
        #[serde(flatten)]
        row: Row,
    },
    Failed {
        input: String,
        cause: String,
    },
}

impl BatchOptions {
    pub fn refuse_for_a_file(&self) -> Result<()> {
        require(self.format.is_none(), "format", "is for a folder; a file's extension picks its format")?;
        require(self.filter.include.is_empty(), "include", "is for a folder")?;
        require(self.filter.exclude.is_empty(), "exclude", "is for a folder")
    }

    /// Runs `work` on the file at `path`, and cancels `control` if the time limit passes first.
    pub fn in_time<T>(
        &self,
        path: &Path,
        default: Option<f64>,
        control: &Control,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(seconds) = self.time_limit.or(default) else { return work() };
        let limit = Duration::from_secs_f64(seconds.clamp(1e-3, 1e9));
        watched(limit, || control.cancel(), work).map_err(|error| match control.is_cancelled() {
            true => Error::bad_file(path, format!("not finished within the time limit of {seconds} s")),
            false => error,
        })
    }

    pub fn run(&self, input: &Path, output: &Path, recipe: &Recipe, reporter: &Reporter) -> Result<()> {
        require(recipe.files.preview.is_none(), "preview", "is for one file, not a folder")?;
        require(recipe.files.name.is_none(), "name", "is for one file, not a folder")?;
        let format = self.format.as_deref().map_or("obj", |name| if name == "mjcf" { "xml" } else { name });
        recipe.files.export(input)?;
        let (entries, unread) = tree::plan(input, output, format, &self.filter)?;
        for path in &unread {
            reporter.warn(
                &path.display().to_string(),
                &["this format cannot be read; export the model as GLB or OBJ".into()],
            );
        }
        if entries.is_empty() {
            let among = if self.filter.include.is_empty() && self.filter.exclude.is_empty() {
                ""
            } else {
                " that the filter takes"
            };
            return Err(Error::bad_file(input, format!("the folder holds no mesh{among}")));
        }
        std::fs::create_dir_all(output).map_err(io_error(output))?;
        let journal = Journal::open(output)?;

        let bar = progress_bar(entries.len() as u64);
        let one = |entry: &Entry| {
            let convert = std::panic::AssertUnwindSafe(|| self.convert(entry, recipe, &journal));
            let outcome = std::panic::catch_unwind(convert).unwrap_or_else(|_| {
                Err(Error::bad_file(&entry.input, "hullsmith failed on this file; please report it"))
            });
            let outcome = outcome.unwrap_or_else(|error| {
                reporter.note_bad_input();
                Outcome::Failed { input: entry.input.display().to_string(), cause: error.to_string() }
            });
            bar.inc(1);
            bar.suspend(|| report(&outcome, reporter));
            outcome
        };
        let outcomes = queue::run(&entries, recipe.params(input)?.memory_limit, one)?;
        bar.finish_and_clear();
        if !reporter.json {
            let done = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Done { .. })).count();
            let failed = outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Failed { .. })).count();
            let others = if unread.is_empty() {
                String::new()
            } else {
                format!(", {} in other formats", unread.len())
            };
            reporter.line(&format!(
                "{done} done, {} already done, {failed} failed{others}",
                outcomes.len() - done - failed
            ));
        }
        Ok(())
    }

    fn convert(&self, entry: &Entry, recipe: &Recipe, journal: &Journal) -> Result<Outcome> {
        let (input, output) =
            (&entry.input, entry.output.as_ref().map_err(|cause| Error::bad_file(&entry.input, cause))?);
        let objects = recipe.load(input)?;
        let export = recipe.export(input, output)?.name(entry.name.clone());
        let (made_from, shown) =
            (fingerprint(input, recipe, &export, &objects)?, output.display().to_string());
        if let Some(row) = journal.finished(output, &made_from) {
            return Ok(Outcome::Skipped {
                output: shown,
                row: Row { input: input.display().to_string(), ..row },
            });
        }
        let (params, control) = (recipe.params(input)?, Control::new());
        let (all, mut row) = self
            .in_time(input, Some(DEFAULT_SECONDS), &control, || timed(input, &objects, &params, &control))?;
        let done = with_hulls(&objects, &all);
        let hulls = export.output(output, recipe.content(&done))?;
        row.warnings.extend(hulls.warnings().iter().map(ToString::to_string));
        hulls.save_unnamed(&journal.page(output, &made_from, &row))?;
        Ok(Outcome::Done { output: shown, row })
    }
}

fn report(outcome: &Outcome, reporter: &Reporter) {
    if let Outcome::Done { row, .. } = outcome {
        reporter.warn(&row.input, &row.warnings);
    }
    reporter.result(outcome, || match outcome {
        Outcome::Done { row, .. } => row.summary(),
        Outcome::Skipped { row, .. } => format!("{}: already done", row.input),
        Outcome::Failed { cause, .. } => format!("failed: {cause}"),
    });
}
