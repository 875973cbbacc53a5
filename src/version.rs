//! The version that every stored form carries.

/// Stored as the number `CURRENT`. Every earlier version opens, and a later one is refused, not misread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(into = "u32", try_from = "u32")
)]
pub struct Version<const CURRENT: u32 = 1>;

impl<const CURRENT: u32> From<Version<CURRENT>> for u32 {
    fn from(_: Version<CURRENT>) -> Self {
        CURRENT
    }
}

impl<const CURRENT: u32> TryFrom<u32> for Version<CURRENT> {
    type Error = String;

    fn try_from(stored: u32) -> Result<Self, String> {
        if (1..=CURRENT).contains(&stored) {
            return Ok(Self);
        }
        Err(format!("the data has format version {stored}, and this hullsmith reads up to version {CURRENT}"))
    }
}

/// The next field of a stored form that names none.
#[cfg(feature = "serde")]
pub(crate) fn next_field<'de, T: serde::Deserialize<'de>, A: serde::de::SeqAccess<'de>>(
    fields: &mut A,
) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| serde::de::Error::custom("the stored data is cut short"))
}
