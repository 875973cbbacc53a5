//! What the caller asks of a robot.

use std::path::PathBuf;

use wildmatch::WildMatch;

use super::model::Link;
use super::report::Source;
use crate::error::require;
use crate::io::write::package;
use crate::{Error, Import, Length, Params, Result, Unit};

const MOST_SAMPLES: usize = 1_000_000;

/// The settings for a robot's colliders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RobotParams {
    /// The settings for every link. A relative length is a share of the link's own diagonal, and a
    /// region is in the link's frame. By default the tolerance is [`TOLERANCE`](Self::TOLERANCE).
    pub fit: Params,
    /// Other settings, for the links whose names match a pattern with `*` and `?`. The last match wins.
    pub links: Vec<(String, Params)>,
    /// Whether the hulls are made from the collision meshes. By default they are made from the visual ones.
    pub from_collisions: bool,
    /// Other sources, for the links whose names match a pattern. [`Source::Kept`] leaves a link's colliders
    /// alone, and any other replaces them whatever they mean. The last match wins.
    pub sources: Vec<(String, Source)>,
    /// The most colliders in the whole robot. It wins over the tolerances.
    pub budget: Option<usize>,
    /// The keyframe of an MJCF in which the robot rests. By default that is `home`, or else the first.
    pub keyframe: Option<String>,
    /// The positions of some joints at rest, in radians or metres from where the file places their links.
    pub rest: Vec<(String, f64)>,
    /// The kilograms in a cubic metre of those links of a URDF that have no inertial.
    pub density: Option<f64>,
    /// What all the lengths of a URDF are multiplied by. Its masses stay as they are.
    pub scale: Option<f64>,
    /// Where to look first for `package://`: folders that are packages, or have them below.
    pub package_paths: Vec<PathBuf>,
    /// How the meshes are read.
    pub import: Import,
    /// The random poses in which false and missed contacts are counted. By default 200.
    pub samples: usize,
    /// The ROS package that a URDF is written into. Its new meshes are then named by `package://`, and
    /// such names in the input stay as they are.
    pub package: Option<String>,
    /// Whether a URDF that becomes MJCF gets a free joint at its root. By default that is fixed.
    pub free_joint: bool,
}

impl Default for RobotParams {
    fn default() -> Self {
        Self {
            fit: Params::default().tolerance(Self::TOLERANCE),
            links: Vec::new(),
            from_collisions: false,
            sources: Vec::new(),
            budget: None,
            keyframe: None,
            rest: Vec::new(),
            density: None,
            scale: None,
            package_paths: Vec::new(),
            import: Import::default(),
            samples: 200,
            package: None,
            free_joint: false,
        }
    }
}

/// What is asked for one link.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub params: &'a Params,
    pub source: Source,
    /// Whether the caller chose that source for this very link.
    pub is_by_name: bool,
}

impl RobotParams {
    /// The default tolerance: 2% of the link's diagonal, and at most 10 mm.
    pub const TOLERANCE: Length = Length::RelativeOrMeters(0.02, 0.01);

    setters! {
        fit: Params, from_collisions: bool, package_paths: Vec<PathBuf>, import: Import, samples: usize,
        package: String, free_joint: bool, budget: usize, keyframe: String, density: f64, scale: f64,
    }

    /// The settings as text, on top of a robot's own defaults. A planner's file as the `output` asks for spheres.
    #[cfg(feature = "bindings")]
    #[doc(hidden)]
    pub fn fit_from(settings: crate::settings::Settings, output: Option<&std::path::Path>) -> Result<Params> {
        let is_for_planners =
            output.is_some_and(|path| ["yml", "yaml", "xrdf"].contains(&&*crate::io::extension(path)));
        let settings = settings.or_else("tolerance", &Self::TOLERANCE.to_string());
        if is_for_planners { settings.or_else("shapes", "sphere") } else { settings }.decompose()
    }

    /// Adds settings for the links whose names match `pattern`.
    #[must_use]
    pub fn link(mut self, pattern: &str, params: Params) -> Self {
        self.links.push((pattern.into(), params));
        self
    }

    /// Adds a source for the links whose names match `pattern`.
    #[must_use]
    pub fn source(mut self, pattern: &str, source: Source) -> Self {
        self.sources.push((pattern.into(), source));
        self
    }

    /// Adds the position of a joint at rest.
    #[must_use]
    pub fn rest(mut self, joint: &str, position: f64) -> Self {
        self.rest.push((joint.into(), position));
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        for params in self.links.iter().map(|(_, params)| params).chain([&self.fit]) {
            params.validate()?;
            require(params.units.is_none_or(|unit| unit == Unit::Meter), "units", "a robot is in metres")?;
        }
        require(self.samples <= MOST_SAMPLES, "samples", "must be at most a million")?;
        for (name, value) in [("density", self.density), ("scale", self.scale)] {
            require(value.is_none_or(|own| (1e-9..1e9).contains(&own)), name, "must be positive and finite")?;
        }
        require(self.rest.iter().all(|(_, position)| position.is_finite()), "rest", "must be finite")?;
        self.package.as_deref().map_or(Ok(()), package::validate)
    }

    pub(super) fn by_link(&self, links: &[Link]) -> Result<Vec<Choice<'_>>> {
        let matching = |pattern: &str| {
            let matcher = WildMatch::new(pattern);
            let found: Vec<usize> =
                (0..links.len()).filter(|&link| matcher.matches(&links[link].name)).collect();
            let none = || Error::argument("link", format!("no link's name matches `{pattern}`"));
            Some(found).filter(|found| !found.is_empty()).ok_or_else(none)
        };
        let source = if self.from_collisions { Source::Collision } else { Source::Visual };
        let mut chosen = vec![Choice { params: &self.fit, source, is_by_name: false }; links.len()];
        for (pattern, params) in &self.links {
            matching(pattern)?.into_iter().for_each(|link| chosen[link].params = params);
        }
        for &(ref pattern, source) in &self.sources {
            for link in matching(pattern)? {
                (chosen[link].source, chosen[link].is_by_name) = (source, true);
            }
        }
        Ok(chosen)
    }
}
