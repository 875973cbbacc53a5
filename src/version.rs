//! The version that every stored form carries.

/// Stored as the number 1. Data from a later version is refused, not misread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "u32", try_from = "u32")
)]
pub(crate) struct Version;

const CURRENT: u32 = 1;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        CURRENT
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(stored: u32) -> Result<Self, String> {
        match stored {
            CURRENT => Ok(Self),
            _ => Err(format!(
                "the data has format version {stored}, and this hullsmith reads version {CURRENT}"
            )),
        }
    }
}
