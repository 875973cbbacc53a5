//! The types that settings have, and how each is written as text.

use std::str::FromStr;

use crate::geometry::Vec3;
use crate::{Effort, Engine, Error, Length, Method, ShapeKind, Unit};

/// The type of a value, which each front end maps to one of its own. Parts are written with commas between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `true` or `false`.
    Switch,
    /// A whole number that is not negative.
    Count,
    /// A whole number of up to 64 bits.
    Seed,
    /// A real number.
    Number,
    /// So many real numbers.
    Numbers(usize),
    /// A [`Length`].
    Length,
    /// An axis such as `-y`, or three numbers.
    Direction,
    /// Any text.
    Text,
    /// A material's name, or its slot where materials have no names.
    Material,
    /// One of these words.
    Word(&'static [&'static str]),
    /// Some of these words.
    Words(&'static [&'static str]),
    /// Named parts, in order.
    Tuple(&'static [(&'static str, Kind)]),
    /// A mesh, which has no text.
    Mesh,
}

impl Kind {
    pub(super) fn unit(self) -> &'static str {
        match self {
            Self::Count | Self::Seed => "N",
            Self::Number => "NUMBER",
            Self::Numbers(3) => "X,Y,Z",
            Self::Length => "DISTANCE",
            Self::Direction => "AXIS",
            Self::Word(_) | Self::Material => "NAME",
            Self::Words(_) => "NAMES",
            Self::Mesh => "FILE",
            Self::Switch | Self::Numbers(_) | Self::Text | Self::Tuple(_) => "VALUE",
        }
    }
}

/// A type that a setting can have.
pub trait Value: Sized {
    /// What the front ends map to a type of their own.
    const KIND: Kind;
    /// Whether each text adds an entry.
    const IS_LIST: bool = false;

    /// The value of `text`, or what is wrong with that.
    fn parse(text: &str) -> Result<Self, String>;

    /// The text that gives this value, if it can be a default.
    fn text(&self) -> Option<String> {
        None
    }

    /// Takes `text` in place of the value, or adds it to a list.
    fn set(&mut self, text: &str) -> Result<(), String> {
        Self::parse(text).map(|value| *self = value)
    }
}

impl<T: Value> Value for Option<T> {
    const KIND: Kind = T::KIND;

    fn parse(text: &str) -> Result<Self, String> {
        T::parse(text).map(Some)
    }

    fn text(&self) -> Option<String> {
        self.as_ref()?.text()
    }
}

impl<T: Value> Value for Vec<T> {
    const KIND: Kind = T::KIND;
    const IS_LIST: bool = true;

    fn parse(text: &str) -> Result<Self, String> {
        Ok(vec![T::parse(text)?])
    }

    fn set(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| self.push(value))
    }
}

fn standard<T: FromStr>(text: &str, expected: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("`{text}` is not {expected}"))
}

/// Parses one of the library's own types. The caller names the setting, so only the problem is kept.
fn own<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| match error {
        Error::BadArgument { problem, .. } => problem,
        _ => error.to_string(),
    })
}

/// Each line gives a type, its kind, how it is parsed, and how it is shown.
macro_rules! values {
    ($($type:ty: $kind:expr, $parse:expr, $show:expr;)*) => {$(
        impl Value for $type {
            const KIND: Kind = $kind;

            fn parse(text: &str) -> Result<Self, String> {
                $parse(text)
            }

            fn text(&self) -> Option<String> {
                Some($show(self))
            }
        }
    )*};
}

values! {
    bool: Kind::Switch, |text| standard(text, "true or false"), Self::to_string;
    usize: Kind::Count, |text| standard(text, "a whole number from 0"), Self::to_string;
    u64: Kind::Seed, |text| standard(text, "a whole number from 0"), Self::to_string;
    f64: Kind::Number, |text| standard(text, "a number"), Self::to_string;
    String: Kind::Text, |text| standard(text, "text"), Self::clone;
    Length: Kind::Length, own, Self::to_string;
    Unit: Kind::Word(&["mm", "cm", "m", "in"]), own, Self::to_string;
    Method: Kind::Word(&["solid", "surface"]), own, lower_case;
    Effort: Kind::Word(&["fast", "default", "best"]), own, lower_case;
    Engine: Kind::Word(&["physx", "unity", "jolt", "mujoco", "unreal", "godot", "box3d"]), own, lower_case;
    // The kinds are one value, so that a robot's link can replace them.
    Vec<ShapeKind>: Kind::Words(&["hull", "box", "sphere", "capsule", "cylinder"]),
        |text: &str| text.split(',').map(own).collect(), |kinds: &Self| joined(kinds);
}

fn lower_case(variant: &impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn joined(parts: &[impl ToString]) -> String {
    parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(",")
}

impl<const N: usize> Value for [f64; N] {
    const KIND: Kind = Kind::Numbers(N);

    fn parse(text: &str) -> Result<Self, String> {
        numbers(text)
    }

    fn text(&self) -> Option<String> {
        Some(joined(self))
    }
}

/// Exactly `N` numbers with commas between.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers: Vec<f64> = text.split(',').map(f64::parse).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|found: Vec<f64>| format!("expected {N} numbers, found {}", found.len()))
}

/// An axis such as `-y`, or three numbers.
pub fn direction(text: &str) -> Result<[f64; 3], String> {
    let (sign, letter) = text.strip_prefix('-').map_or((1.0, text), |letter| (-1.0, letter));
    match ["x", "y", "z"].iter().position(|axis| letter.eq_ignore_ascii_case(axis)) {
        Some(axis) => Ok(Vec3::ith(axis, sign).into()),
        None => numbers(text).map_err(|_| "expected x, y, z, or three numbers".into()),
    }
}
