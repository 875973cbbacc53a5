//! Things that are allowed, but seldom meant.

use std::fmt;

use crate::ShapeKind;

/// A likely mistake, which does not stop the work.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// A simulator, which takes lengths as metres, would get a body of an unlikely size.
    #[non_exhaustive]
    UnlikelySize {
        /// The diagonal of the body's bounding box.
        meters: f64,
    },
    /// Something about one link of a robot.
    #[non_exhaustive]
    Link {
        /// The link's name.
        link: String,
        /// What is doubtful.
        problem: String,
    },
    /// Something about one node of a scene.
    #[non_exhaustive]
    Node {
        /// The node's name.
        node: String,
        /// What is doubtful.
        problem: String,
    },
    /// The pattern of a rule matches no node or bone, so the rule changes nothing.
    #[non_exhaustive]
    IdleRule {
        /// That pattern.
        pattern: String,
    },
    /// A rule gives a mass or a density, but matches no node that is a dynamic body.
    #[non_exhaustive]
    IdleMass {
        /// The rule's pattern.
        pattern: String,
    },
    /// A scene already has colliders, and keeps them beside the new ones.
    CollidersTwice,
    /// A file is where the cache would be, and is not one that Hullsmith wrote. It is left alone.
    #[non_exhaustive]
    ForeignCache {
        /// That file.
        path: std::path::PathBuf,
    },
    /// A material library or an image that a model names cannot be read, so its look may be incomplete.
    #[non_exhaustive]
    UnreadLook {
        /// That file.
        path: std::path::PathBuf,
        /// Why it cannot be read.
        cause: String,
    },
    /// A region lies farther from the mesh than the tolerance, so it changes nothing.
    #[non_exhaustive]
    IdleRegion {
        /// Its index.
        region: usize,
    },
    /// A mate lies where no hull could reach, so it changes nothing.
    #[non_exhaustive]
    IdleMate {
        /// Its index.
        mate: usize,
    },
    /// To keep within the caps, a hull stands over a large flat face or a plane that the mesh rests on.
    ContactLost,
    /// A format lacks a kind of primitive, so it gets a polyhedron around each, which may reach beyond the error.
    #[non_exhaustive]
    PrimitiveAsHull {
        /// That kind.
        kind: ShapeKind,
    },
    /// URDF lacks capsules, so each is written as a cylinder and two spheres, which fill the same space.
    CapsuleInThreeParts,
    /// A part of a mesh's attributes or materials is left out of a file.
    #[non_exhaustive]
    Dropped {
        /// The file's format.
        format: &'static str,
        /// What is left out.
        what: String,
    },
    /// A setting of an export means nothing to the file that is written.
    #[non_exhaustive]
    IdleSetting {
        /// The file's format.
        format: &'static str,
        /// The setting's name.
        setting: &'static str,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IdleRegion { region } => {
                write!(formatter, "region {region} touches nothing; are its units and frame the mesh's?")
            }
            Self::ContactLost => write!(
                formatter,
                "to keep within the caps, a hull stands over a flat face or a resting plane; allow more hulls or vertices"
            ),
            Self::IdleMate { mate } => {
                write!(formatter, "mate {mate} touches nothing; are its units and frame the mesh's?")
            }
            Self::PrimitiveAsHull { kind: ShapeKind::Box } => {
                write!(formatter, "this format has no box, so each is written as a hull")
            }
            Self::PrimitiveAsHull { kind } => write!(
                formatter,
                "this format has no {kind}, so each is written as a hull around it, which may reach beyond the error"
            ),
            Self::CapsuleInThreeParts => {
                write!(formatter, "URDF has no capsule, so each is written as a cylinder and two spheres")
            }
            Self::Dropped { format, what } => write!(formatter, "the {format} file leaves out {what}"),
            Self::IdleSetting { format, setting } => {
                write!(formatter, "the setting `{setting}` changes nothing in the {format} file")
            }
            Self::UnlikelySize { meters } => write!(
                formatter,
                "a simulator will take the model to be {} m across; state its real units (--units)",
                short(*meters)
            ),
            Self::UnreadLook { path, cause } => {
                write!(formatter, "the model's look may be incomplete, as {path:?} cannot be read: {cause}")
            }
            Self::Node { node, problem } => write!(formatter, "node `{}`: {problem}", node.escape_debug()),
            Self::CollidersTwice => {
                write!(formatter, "the scene already has colliders, and keeps them beside the new ones")
            }
            Self::IdleMass { pattern } => {
                write!(formatter, "no dynamic body takes its mass from `{}`", pattern.escape_debug())
            }
            Self::IdleRule { pattern } => write!(formatter, "nothing matches `{}`", pattern.escape_debug()),
            Self::ForeignCache { path } => {
                write!(
                    formatter,
                    "{path:?} is not a cache as hullsmith wrote it, so it is neither used nor replaced"
                )
            }
            Self::Link { link, problem } => write!(formatter, "link `{}`: {problem}", link.escape_debug()),
        }
    }
}

/// As its text, for reports.
#[cfg(feature = "serde")]
impl serde::Serialize for Warning {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// `value` to four significant digits.
pub fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}
