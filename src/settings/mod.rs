//! The settings as text, which is how the command, Python, C and JavaScript all give them.
//!
//! Each is declared once, by the `settings!` macro: in [`Params`], or in one of the groups here. The command builds its
//! flags from [`Job::settings`], and the types for Python and TypeScript are generated from it.

mod cuts;
mod fit;
mod pattern;
mod setting;
mod values;

pub use setting::Setting;
pub(crate) use setting::{Field, Group};
pub use values::{Kind, Value, direction, numbers};

use self::cuts::Cuts;
use self::fit::Fit;
use self::pattern::Layout;
use crate::{Error, FractureParams, Mesh, Params, Result, SliceParams};

/// What settings are for. Each job also takes those of the jobs before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Job {
    /// Covering a mesh with hulls.
    Decompose,
    /// Cutting a mesh by planes.
    Slice,
    /// Breaking a mesh by a pattern.
    Fracture,
}

impl Job {
    /// Every job, in order.
    pub const ALL: [Self; 3] = [Self::Decompose, Self::Slice, Self::Fracture];

    /// The settings that this job adds to those of the jobs before it.
    pub fn own_settings(self) -> Vec<Setting> {
        match self {
            Self::Decompose => [Params::settings(), Fit::settings()].concat(),
            Self::Slice => Cuts::settings(),
            Self::Fracture => Layout::settings(),
        }
    }

    /// All the settings that this job takes.
    pub fn settings(self) -> Vec<Setting> {
        Self::ALL.into_iter().filter(|job| *job <= self).flat_map(Self::own_settings).collect()
    }
}

/// The settings that a caller gave. A later value replaces an earlier one, unless the setting is a list.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    given: Vec<(String, Option<String>)>,
    /// The meshes of the setting `clear`, which each front end reads in its own way.
    pub mates: Vec<Mesh>,
}

impl Settings {
    /// Gives a setting by its name or its flag. A switch needs no text. Mistakes are found when a job reads them.
    pub fn set(&mut self, key: &str, text: Option<&str>) {
        self.given.push((key.into(), text.map(String::from)));
    }

    /// The same settings, with another default for one. Any value that is given replaces it.
    #[must_use]
    pub fn or_else(mut self, key: &str, text: &str) -> Self {
        self.given.insert(0, (key.into(), Some(text.into())));
        self
    }

    /// Whether the setting of a decomposition with this `name` was given.
    pub(crate) fn gives(&self, name: &str) -> bool {
        self.has::<Params>(name)
    }

    /// Gives a setting that is already parsed, unless it is `None`.
    pub fn set_value(&mut self, name: &str, value: Option<impl Value>) {
        value.text().iter().for_each(|text| self.set(name, Some(text)));
    }

    /// The settings of a decomposition.
    pub fn decompose(&self) -> Result<Params> {
        self.check(Job::Decompose)?;
        self.fit(Params::default())
    }

    /// The settings of a slice.
    pub fn slice(&self) -> Result<SliceParams> {
        self.check(Job::Slice)?;
        self.cuts()
    }

    /// The settings of a fracture.
    pub fn fracture(&self) -> Result<FractureParams> {
        self.check(Job::Fracture)?;
        Ok(self.layout()?.slice(self.cuts()?))
    }

    fn check(&self, job: Job) -> Result<()> {
        let known = job.settings();
        match self.given.iter().find(|(key, _)| !known.iter().any(|setting| setting.is_called(key))) {
            Some((key, _)) => {
                Err(Error::argument("options", format!("`{key}` is not a setting of this job")))
            }
            None => Ok(()),
        }
    }

    /// Whether the setting of `G` with this `name` was given.
    fn has<G: Group>(&self, name: &str) -> bool {
        let is_given = |setting: &Setting| self.given.iter().any(|(key, _)| setting.is_called(key));
        G::settings().iter().any(|setting| setting.name == name && is_given(setting))
    }

    /// `group`, with those of its settings that were given.
    fn read<G: Group>(&self, mut group: G) -> Result<G> {
        for Field { setting, set } in G::fields() {
            for (key, text) in self.given.iter().filter(|(key, _)| setting.is_called(key)) {
                let outcome = setting.text(key, text.as_deref()).and_then(|text| set(&mut group, text));
                outcome.map_err(|problem| Error::argument(setting.name, problem))?;
            }
        }
        Ok(group)
    }
}
