//! Distances that may be given in proportion to the mesh.

use std::fmt;
use std::str::FromStr;

use super::unit::Unit;
use crate::error::require;
use crate::{Error, Result};

/// A distance, in the mesh's units, in proportion to the mesh, or in real units.
///
/// It parses from `0.005`, `2%` or `0.1mm`, and from `2%,5mm` as the finer of the two.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Length {
    /// In the mesh's units.
    Absolute(f64),
    /// As a share of the diagonal of the mesh's bounding box: 0.02 is 2%.
    Relative(f64),
    /// In metres. The mesh's [`units`](crate::Params#structfield.units) must be known.
    Meters(f64),
    /// The finer of a share of the diagonal and a length in the mesh's units.
    RelativeOrAbsolute(f64, f64),
    /// The finer of a share of the diagonal and a length in metres.
    RelativeOrMeters(f64, f64),
}

impl Length {
    /// The distance in the units of a mesh with this `diagonal`. Metres are left as they are.
    pub fn resolve(self, diagonal: f64) -> f64 {
        match self {
            Self::Absolute(length) | Self::Meters(length) => length,
            Self::Relative(share) => share * diagonal,
            Self::RelativeOrAbsolute(share, length) | Self::RelativeOrMeters(share, length) => {
                // Unlike `min`, this lets no bad number pass for the other.
                if length < share * diagonal || length.is_nan() { length } else { share * diagonal }
            }
        }
    }

    /// The same distance for a mesh in `units`, and not in metres.
    pub(crate) fn in_units(self, units: Option<Unit>) -> Result<Self> {
        match (self, units) {
            (Self::Meters(meters), Some(unit)) => Ok(Self::Absolute(meters / unit.meters())),
            (Self::RelativeOrMeters(share, meters), Some(unit)) => {
                Ok(Self::RelativeOrAbsolute(share, meters / unit.meters()))
            }
            (Self::Meters(_) | Self::RelativeOrMeters(..), None) => Err(Error::argument(
                "units",
                format!("the mesh's units must be stated, for a length such as {self}"),
            )),
            _ => Ok(self),
        }
    }

    pub(crate) fn share_of(self, diagonal: f64) -> f64 {
        match self {
            Self::Relative(share) => share,
            _ => self.resolve(diagonal) / diagonal,
        }
    }

    pub(crate) fn require_positive(self, name: &'static str) -> Result<()> {
        require(
            self.resolve(1.0) > 0.0 && self.resolve(1.0).is_finite(),
            name,
            "must be a positive, finite distance",
        )
    }
}

impl FromStr for Length {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some((one, other)) = text.split_once(',') {
            return match [one.parse(), other.parse()] {
                [Ok(Self::Relative(share)), Ok(Self::Meters(meters))]
                | [Ok(Self::Meters(meters)), Ok(Self::Relative(share))] => {
                    Ok(Self::RelativeOrMeters(share, meters))
                }
                // A comma between two digits may be a decimal one, as in `0,5%`.
                [Ok(Self::Relative(share)), Ok(Self::Absolute(length))] => {
                    Ok(Self::RelativeOrAbsolute(share, length))
                }
                _ => Err(Error::argument(
                    "distance",
                    format!("`{text}` is not like 2%, 0.005, 0.1mm or 2%,5mm"),
                )),
            };
        }
        let (trimmed, number) = (text.trim(), |text: &str| text.trim().parse::<f64>());
        let parsed = if let Some(percent) = trimmed.strip_suffix('%') {
            number(percent).map(|percent| Self::Relative(percent / 100.0))
        } else if let Some((count, unit)) = Unit::split_off(trimmed) {
            number(count).map(|count| Self::Meters(count * unit.meters()))
        } else {
            number(trimmed).map(Self::Absolute)
        };
        parsed.map_err(|_| Error::argument("distance", format!("`{text}` is not like 2%, 0.005 or 0.1mm")))
    }
}

impl fmt::Display for Length {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absolute(length) => write!(formatter, "{length}"),
            Self::Meters(meters) => write!(formatter, "{meters}m"),
            Self::Relative(share) => write!(formatter, "{}%", share * 100.0),
            Self::RelativeOrAbsolute(share, length) => {
                write!(formatter, "{},{length}", Self::Relative(*share))
            }
            Self::RelativeOrMeters(share, meters) => {
                write!(formatter, "{},{meters}m", Self::Relative(*share))
            }
        }
    }
}
