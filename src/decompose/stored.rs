//! Reads stored settings and results of any version.
//!
//! Formats that name no fields cannot tell that one is missing. So what a version added comes last, and is
//! read only if the version says that it is there.

use serde::de::Error;

use super::Decomposition;
use crate::version::Version;

/// The fields must be listed in the struct's order. Where they are named, those that are not `required` may be
/// missing, and keep their value in `blank`. Unknown ones are refused, unless there is a name for `others`.
macro_rules! deserialize {
    ($type:ident, blank: $blank:expr, version: $current:literal, $(since $since:literal: [$($field:ident),*],)*
        required: $required:expr, completed: $completed:expr $(, others: $others:ident)?) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{Error, MapAccess, SeqAccess, Visitor};
                use crate::version::next_field;

                #[derive(serde::Deserialize)]
                #[serde(field_identifier)]
                #[allow(non_camel_case_types, reason = "each is named as its field")]
                enum Field { version, $($($field,)*)* $(#[serde(other)] $others)? }

                struct AnyVersion;

                impl<'de> Visitor<'de> for AnyVersion {
                    type Value = $type;

                    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                        formatter.write_str(concat!("struct ", stringify!($type)))
                    }

                    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<$type, A::Error> {
                        let (mut value, mut missing): ($type, Vec<&str>) = ($blank, $required.into());
                        while let Some(field) = fields.next_key()? {
                            let name = match field {
                                Field::version => { fields.next_value::<Version<$current>>()?; "version" }
                                $($(Field::$field => { value.$field = fields.next_value()?; stringify!($field) })*)*
                                $(Field::$others => { fields.next_value::<serde::de::IgnoredAny>()?; "" })?
                            };
                            missing.retain(|other| *other != name);
                        }
                        match missing.first() {
                            Some(name) => Err(Error::missing_field(name)),
                            None => $completed(value),
                        }
                    }

                    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<$type, A::Error> {
                        let (mut value, number): ($type, u32) = ($blank, next_field(&mut fields)?);
                        Version::<$current>::try_from(number).map_err(Error::custom)?;
                        $(if number >= $since {
                            $(value.$field = next_field(&mut fields)?;)*
                        })*
                        $completed(value)
                    }
                }

                let names = &["version", $($(stringify!($field),)*)*];
                deserializer.deserialize_struct(stringify!($type), names, AnyVersion)
            }
        }
    };
}
pub(super) use deserialize;

deserialize! {
    Decomposition,
    blank: Decomposition::empty(),
    version: 3,
    since 1: [tolerance, error, within_tolerance, margin, sheet_thickness, method, thickness, mass, hulls],
    since 2: [reach, idle_regions, idle_mates, primitives],
    since 3: [loses_contact],
    required: ["version", "tolerance", "error", "within_tolerance", "margin", "sheet_thickness", "mass", "hulls"],
    completed: with_an_entry_for_each_hull,
    others: unknown
}

fn with_an_entry_for_each_hull<E: Error>(mut parts: Decomposition) -> Result<Decomposition, E> {
    if parts.primitives.is_empty() {
        parts.primitives = vec![None; parts.hulls.len()];
    }
    let is_matched = parts.primitives.len() == parts.hulls.len();
    is_matched.then_some(parts).ok_or_else(|| E::custom("`primitives` must have one entry for each hull"))
}
