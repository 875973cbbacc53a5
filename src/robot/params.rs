//! What the caller asks of a robot.

use std::path::PathBuf;

use wildmatch::WildMatch;

use super::model::Link;
use crate::error::require;
use crate::io::write::package;
use crate::{Error, Import, Params, Result, Unit};

const MOST_SAMPLES: usize = 1_000_000;

/// The settings for a robot's colliders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RobotParams {
    /// The settings for every link. A relative length is a share of the link's own diagonal, and a
    /// region is in the link's frame.
    pub fit: Params,
    /// Other settings, for the links whose names match a pattern with `*` and `?`. The last match wins.
    pub links: Vec<(String, Params)>,
    /// Whether the hulls are made from the collision meshes. By default they are made from the visual ones.
    pub from_collisions: bool,
    /// Where to look first for `package://`: folders that are packages, or have them below.
    pub package_paths: Vec<PathBuf>,
    /// How the meshes are read.
    pub import: Import,
    /// The random poses in which false contacts are counted. By default 200.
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
            fit: Params::default(),
            links: Vec::new(),
            from_collisions: false,
            package_paths: Vec::new(),
            import: Import::default(),
            samples: 200,
            package: None,
            free_joint: false,
        }
    }
}

impl RobotParams {
    setters! {
        fit: Params, from_collisions: bool, package_paths: Vec<PathBuf>, import: Import, samples: usize,
        package: String, free_joint: bool,
    }

    /// Adds settings for the links whose names match `pattern`.
    #[must_use]
    pub fn link(mut self, pattern: &str, params: Params) -> Self {
        self.links.push((pattern.into(), params));
        self
    }

    pub(super) fn validate(&self) -> Result<()> {
        for params in self.links.iter().map(|(_, params)| params).chain([&self.fit]) {
            params.validate()?;
            require(params.units.is_none_or(|unit| unit == Unit::Meter), "units", "a robot is in metres")?;
        }
        require(self.samples <= MOST_SAMPLES, "samples", "must be at most a million")?;
        self.package.as_deref().map_or(Ok(()), package::validate)
    }

    /// The settings of each link.
    pub(super) fn by_link(&self, links: &[Link]) -> Result<Vec<&Params>> {
        let mut chosen = vec![&self.fit; links.len()];
        for (pattern, params) in &self.links {
            let matcher = WildMatch::new(pattern);
            let matching: Vec<usize> =
                (0..links.len()).filter(|&link| matcher.matches(&links[link].name)).collect();
            if matching.is_empty() {
                return Err(Error::argument("link", format!("no link's name matches `{pattern}`")));
            }
            matching.into_iter().for_each(|link| chosen[link] = params);
        }
        Ok(chosen)
    }
}
