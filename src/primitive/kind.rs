//! The kinds of shape that a part can have.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// What a part is to an engine. The kinds are ordered from the cheapest to the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ShapeKind {
    /// A ball.
    Sphere,
    /// All that lies within a radius of a segment.
    Capsule,
    /// A box in any orientation.
    Box,
    /// A round cylinder with flat ends.
    Cylinder,
    /// A convex polyhedron.
    Hull,
}

impl ShapeKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Sphere, Self::Capsule, Self::Box, Self::Cylinder, Self::Hull];

    fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Capsule => "capsule",
            Self::Box => "box",
            Self::Cylinder => "cylinder",
            Self::Hull => "hull",
        }
    }

    /// The kind of a part that may be a primitive.
    #[doc(hidden)]
    pub fn of(part: Option<super::Primitive>) -> Self {
        part.map_or(Self::Hull, |primitive| primitive.kind)
    }

    /// Whether it has flat faces and sharp edges.
    pub(crate) fn has_edges(self) -> bool {
        !matches!(self, Self::Sphere | Self::Capsule)
    }
}

impl fmt::Display for ShapeKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for ShapeKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == text.trim()).ok_or_else(|| {
            Error::argument("shapes", format!("`{text}` is not hull, box, sphere, capsule or cylinder"))
        })
    }
}
