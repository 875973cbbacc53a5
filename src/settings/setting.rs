//! What the front ends know of one setting.

use super::{Kind, Value};

/// One setting, as it was declared.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its name in Python. JavaScript has it in camel case.
    pub name: &'static str,
    /// Its name for the command and for C. That of a switch that is on by default starts with `no-`.
    pub flag: String,
    /// The type of a value.
    pub kind: Kind,
    /// Whether it is a list, to which each value that is given is added.
    pub is_list: bool,
    /// What the command's help shows in place of a value.
    pub unit: &'static str,
    /// The default as text, unless it is nothing.
    pub default: Option<String>,
    /// Lines of whole sentences. The first can stand alone.
    pub help: Vec<&'static str>,
    /// Says what is wrong with a value's text, if anything.
    pub check: fn(&str) -> Result<(), String>,
}

impl Setting {
    pub(crate) fn new<T: Value>(name: &'static str, help: &[&'static str], default: &T) -> Self {
        let default = default.text();
        let prefix = if default.as_deref() == Some("true") { "no-" } else { "" };
        Self {
            name,
            flag: format!("{prefix}{}", name.replace('_', "-")),
            kind: T::KIND,
            is_list: T::IS_LIST,
            unit: T::KIND.unit(),
            default,
            help: help.iter().map(|line| line.trim()).collect(),
            check: |text| T::parse(text).map(drop),
        }
    }

    /// Whether it is a switch that is on by default, so that its flag turns it off.
    pub fn is_on(&self) -> bool {
        self.kind == Kind::Switch && self.flag.starts_with("no-")
    }

    pub(super) fn is_called(&self, key: &str) -> bool {
        key == self.name || key == self.flag
    }

    /// The value's text, where the setting was `given` under `key`.
    pub(super) fn text<'a>(&self, key: &str, given: Option<&'a str>) -> Result<&'a str, String> {
        match (given, self.is_on() && key == self.flag) {
            (Some(text), false) => Ok(text),
            (Some(_), true) => Err(format!("{key} takes no value")),
            (None, true) => Ok("false"),
            (None, false) if self.kind == Kind::Switch => Ok("true"),
            (None, false) => Err("needs a value".into()),
        }
    }
}

/// A setting that is a field of `G`.
pub(crate) struct Field<G> {
    pub setting: Setting,
    pub set: fn(&mut G, &str) -> Result<(), String>,
}

/// A struct that `settings!` declared.
pub(crate) trait Group: Sized {
    fn fields() -> Vec<Field<Self>>;

    fn settings() -> Vec<Setting> {
        Self::fields().into_iter().map(|field| field.setting).collect()
    }
}
