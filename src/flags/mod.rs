//! The settings as flags, which the command and the packages for C and JavaScript share.

#![allow(missing_docs, reason = "clap would show them as help")]

mod cuts;
mod fit;
mod pattern;
mod values;

pub use cuts::CutOptions;
pub use fit::FitOptions;
pub use pattern::PatternOptions;
pub use values::{direction, numbers};

use std::ffi::OsString;

use crate::{Error, Result};

/// Parses `words` that did not come from the command line. A mistake is one of the argument `name`.
pub fn parse<T: clap::Args>(
    name: &'static str,
    words: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> Result<T> {
    let command =
        clap::Command::new(name).no_binary_name(true).args_override_self(true).disable_help_flag(true);
    let parsed =
        T::augment_args(command).try_get_matches_from(words).and_then(|found| T::from_arg_matches(&found));
    parsed.map_err(|error| {
        let message = error.to_string();
        let cause: Vec<&str> = message.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
        Error::argument(name, cause.join(" ").trim_start_matches("error: "))
    })
}
