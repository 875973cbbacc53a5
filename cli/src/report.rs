//! What the command prints: results on standard output, progress and errors on standard error.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use hullsmith::internal::io_error;
pub(super) use hullsmith::internal::short;
use hullsmith::{Control, Error, ShapeKind};

const BAD_INPUT: u8 = 1;
const BAD_USAGE: u8 = 2;

pub(super) const SURFACE_HINT: &str = "; it encloses little, so `--method surface` may suit it";

/// Prints the help, the version or a mistake in the arguments, and returns the exit status.
pub(super) fn usage(message: &clap::Error) -> u8 {
    if message.use_stderr() {
        _ = message.print();
        return BAD_USAGE;
    }
    let reporter = Reporter::new(false);
    reporter.check_printed(message.print());
    reporter.status()
}

pub(super) struct Reporter {
    pub json: bool,
    status: AtomicU8,
    has_lost_output: AtomicBool,
}

impl Reporter {
    pub fn new(json: bool) -> Self {
        Self { json, status: AtomicU8::new(0), has_lost_output: AtomicBool::new(false) }
    }

    /// Prints one input's result, as JSON or as the `summary`.
    pub fn result(&self, value: &impl serde::Serialize, summary: impl FnOnce() -> String) {
        if !self.json {
            return self.line(&summary());
        }
        match serde_json::to_string(value) {
            Ok(json) => self.line(&json),
            Err(error) => self.check_printed(Err(error.into())),
        }
    }

    pub fn line(&self, text: &str) {
        self.check_printed(writeln!(io::stdout(), "{text}"));
    }

    /// Output that is lost is a failure, reported once. A reader that has left, as `head` does, wants none.
    fn check_printed(&self, printed: io::Result<()>) {
        if let Err(source) = printed.and_then(|()| io::stdout().flush())
            && source.kind() != io::ErrorKind::BrokenPipe
            && !self.has_lost_output.swap(true, Relaxed)
        {
            self.fail(&io_error("standard output".as_ref())(source));
        }
    }

    pub fn fail(&self, error: &Error) {
        _ = writeln!(io::stderr(), "hullsmith: {error}");
        self.status.fetch_max(
            if matches!(error, Error::BadArgument { .. }) { BAD_USAGE } else { BAD_INPUT },
            Relaxed,
        );
    }

    /// Prints likely mistakes about `input`. They leave the exit status alone.
    pub fn warn(&self, input: &str, warnings: &[String]) {
        warnings
            .iter()
            .for_each(|warning| _ = writeln!(io::stderr(), "hullsmith: warning: {input}: {warning}"));
    }

    pub fn note_bad_input(&self) {
        self.status.fetch_max(BAD_INPUT, Relaxed);
    }

    pub fn status(&self) -> u8 {
        self.status.load(Relaxed)
    }
}

pub(super) fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed}");
    ProgressBar::new(length).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Runs `work`, while another thread calls `tick` after each `period`.
pub(super) fn watched<T>(period: Duration, tick: impl Fn() + Send, work: impl FnOnce() -> T) -> T {
    let (done, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                tick();
            }
        });
        let _until_done = done;
        work()
    })
}

/// Runs `work`, and shows its progress on a terminal once it has taken a noticeable time.
pub(super) fn with_progress<T>(work: impl FnOnce(&Control) -> T) -> T {
    let (control, bar) = (Control::new(), progress_bar(1000));
    let show = || bar.set_position((control.progress() * 1000.0) as u64);
    let result = watched(Duration::from_millis(250), show, || work(&control));
    bar.finish_and_clear();
    result
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!(
        "{count} {noun}{}",
        if count == 1 {
            ""
        } else if noun.ends_with('x') {
            "es"
        } else {
            "s"
        }
    )
}

/// How many parts there are of each kind.
pub(super) fn tally(kinds: impl Iterator<Item = ShapeKind>) -> BTreeMap<ShapeKind, usize> {
    let mut counts = BTreeMap::new();
    kinds.for_each(|kind| *counts.entry(kind).or_default() += 1);
    counts
}

pub(super) fn counted_kinds(counts: &BTreeMap<ShapeKind, usize>) -> String {
    counts.iter().map(|(kind, &count)| counted(count, &kind.to_string())).collect::<Vec<_>>().join(", ")
}

/// Says which error a line gives, if it is not the distance from the solid.
pub(super) fn reach_note(radius: Option<f64>) -> String {
    radius.map(|radius| format!(", as met by a ball of radius {}", short(radius))).unwrap_or_default()
}
