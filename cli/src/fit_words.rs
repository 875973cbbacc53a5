//! The flags for the fit, kept as words, so that each link of a robot can change them.

use std::ffi::OsString;

use clap::{ArgMatches, Args, Command, FromArgMatches, parser::ValueSource};

use hullsmith::Result;
use hullsmith::internal::{FitOptions, parse};

/// The flags of [`FitOptions`] as they were given, so that a link's own can be parsed after them.
pub(super) struct FitWords(Vec<OsString>);

impl FitWords {
    /// The options, changed by a link's `own`: a tolerance, flags, or the one and then the others.
    pub fn followed_by(&self, own: &str) -> Result<FitOptions> {
        let starts_with_tolerance = own.trim_start().starts_with(|first: char| first != '-');
        let own = starts_with_tolerance.then_some("--tolerance").into_iter().chain(own.split_whitespace());
        parse("link", self.0.iter().cloned().chain(own.map(OsString::from)))
    }
}

impl Args for FitWords {
    fn augment_args(command: Command) -> Command {
        FitOptions::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        FitOptions::augment_args_for_update(command)
    }
}

impl FromArgMatches for FitWords {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut words = Vec::new();
        for argument in Self::augment_args(Command::new("fit")).get_arguments() {
            let (id, flag) =
                (argument.get_id().as_str(), format!("--{}", argument.get_long().unwrap_or_default()));
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            for value in matches.get_raw(id).into_iter().flatten() {
                let mut word = OsString::from(&flag);
                if argument.get_action().takes_values() {
                    word.extend(["=".as_ref(), value]);
                }
                words.push(word);
            }
        }
        Ok(Self(words))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|new| *self = new)
    }
}
