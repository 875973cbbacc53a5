//! The library's settings as flags.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};
use hullsmith::settings::{Job, Kind, Setting, Settings};
use hullsmith::{Engine, Error, Mesh, Result};

/// These settings also decide what is read or written, so their flags stand with those for files.
const WITH_THE_FILES: [&str; 4] = ["engine", "units", "up", "colliders"];

/// Those that each job adds. Clap wants names that last.
static SETTINGS: LazyLock<[Vec<Setting>; 3]> = LazyLock::new(|| Job::ALL.map(Job::own_settings));

pub(super) type FitOptions = Flags<{ Job::Decompose as usize }>;
pub(super) type CutOptions = Flags<{ Job::Slice as usize }>;
pub(super) type PatternOptions = Flags<{ Job::Fracture as usize }>;

/// The flags that were given, of those that one job adds.
#[derive(Clone, Default)]
pub(super) struct Flags<const JOB: usize> {
    given: Vec<(String, Option<String>)>,
    /// The files of the mates.
    pub clear: Vec<PathBuf>,
}

impl<const JOB: usize> Flags<JOB> {
    fn declared() -> impl Iterator<Item = &'static Setting> {
        SETTINGS[JOB].iter().filter(|setting| !WITH_THE_FILES.contains(&setting.name))
    }

    /// `settings`, followed by these.
    pub fn added_to(&self, mut settings: Settings) -> Settings {
        self.given.iter().for_each(|(flag, text)| settings.set(flag, text.as_deref()));
        settings
    }
}

impl FitOptions {
    /// The settings, on top of those for `engine`. `load` reads a mate.
    pub fn settings(&self, engine: Option<Engine>, load: impl Fn(&Path) -> Result<Mesh>) -> Result<Settings> {
        let mut settings = self.added_to(Settings::default());
        settings.set_value("engine", engine);
        settings.mates = self.clear.iter().map(|mate| load(mate)).collect::<Result<_>>()?;
        Ok(settings)
    }

    /// These flags, followed by those that the flag `name` gives one part: a tolerance, flags, or the one and then the others.
    pub fn followed_by(&self, name: &'static str, own: &str) -> Result<Self> {
        let starts_with_tolerance = own.trim_start().starts_with(|first: char| first != '-');
        let words = starts_with_tolerance.then_some("--tolerance").into_iter().chain(own.split_whitespace());
        let command =
            Command::new(name).no_binary_name(true).args_override_self(true).disable_help_flag(true);
        let mut all = self.clone();
        let found = Self::augment_args(command).try_get_matches_from(words);
        found.and_then(|found| all.update_from_arg_matches(&found)).map_err(|error| {
            let message = error.to_string();
            let cause: Vec<&str> =
                message.lines().map(str::trim).take_while(|line| !line.is_empty()).collect();
            Error::argument(name, cause.join(" ").trim_start_matches("error: "))
        })?;
        Ok(all)
    }
}

/// The help of a setting whose flag stands with those for files.
pub(super) fn help_of(name: &str) -> String {
    SETTINGS.iter().flatten().filter(|setting| setting.name == name).map(summary).collect()
}

fn summary(setting: &Setting) -> String {
    let line = setting.help[0].trim_end_matches('.');
    match setting.kind {
        Kind::Word(words) | Kind::Words(words) => format!("{line} [{}]", words.join(", ")),
        _ if setting.is_on() => format!("Do not {}", line.to_lowercase()),
        _ if setting.is_list => format!("{line}; may be repeated"),
        _ => line.into(),
    }
}

fn argument(setting: &'static Setting) -> Arg {
    let flag = Arg::new(&*setting.flag).long(&*setting.flag).help(summary(setting));
    let flag = match setting.kind {
        Kind::Switch => return flag.action(ArgAction::SetTrue),
        Kind::Mesh => flag.value_parser(value_parser!(PathBuf)),
        _ => flag.value_parser(move |text: &str| (setting.check)(text).map(|()| text.to_owned())),
    };
    let default = setting.default.as_ref().map(|text| format!(" [default: {text}]")).unwrap_or_default();
    flag.help(summary(setting) + &default)
        .short((setting.name == "tolerance").then_some('t'))
        .value_name(setting.unit)
        .allow_hyphen_values(matches!(setting.kind, Kind::Numbers(_) | Kind::Tuple(_)))
        .action(if setting.is_list { ArgAction::Append } else { ArgAction::Set })
}

impl<const JOB: usize> Args for Flags<JOB> {
    fn augment_args(command: Command) -> Command {
        let heading = ["Fit", "Cuts", "Pattern"][JOB];
        command.args(Self::declared().map(|setting| argument(setting).help_heading(heading)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const JOB: usize> FromArgMatches for Flags<JOB> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for setting in Self::declared() {
            let (id, given) = (&setting.flag, |text| (setting.flag.clone(), text));
            match setting.kind {
                Kind::Switch => self.given.extend(matches.get_flag(id).then(|| given(None))),
                Kind::Mesh => {
                    self.clear.extend(matches.get_many(id).into_iter().flatten().cloned::<PathBuf>())
                }
                _ => self
                    .given
                    .extend(matches.get_many(id).into_iter().flatten().cloned().map(Some).map(given)),
            }
        }
        Ok(())
    }
}
