//! Default classes, and the attributes that an element gets from them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::io::xml::Element;
use crate::io::{Fault, quoted};

pub(super) const MAIN: &str = "main";

/// For each class, the sections that say what it holds, the latest first. A class starts as a copy of its parent,
/// so what a later section adds to the main class does not reach it.
pub(super) struct Classes<'a>(FxHashMap<&'a str, Vec<&'a Element>>);

/// An element, and then each default that stands behind it.
pub(super) struct Layers<'a>(Vec<&'a Element>);

impl<'a> Classes<'a> {
    pub fn read(top: &'a Element) -> Result<Self, Fault> {
        let (mut classes, main) = (FxHashMap::default(), top.all("default").rev().collect::<Vec<_>>());
        let mut waiting: Vec<Vec<_>> = (0..main.len()).map(|later| main[later..].to_vec()).collect();
        classes.insert(MAIN, main);
        while let Some(outer) = waiting.pop() {
            for section in outer[0].all("default") {
                let (name, own) = (section.require("class")?, [&[section], &outer[..]].concat());
                if classes.insert(name, own.clone()).is_some() {
                    return Err(section.fault(format!("repeats the class {}", quoted(name))));
                }
                waiting.push(own);
            }
        }
        Ok(Self(classes))
    }

    /// `inherited` is the class that holds if the element names none.
    pub fn layers(&self, element: &'a Element, inherited: &'a str) -> Result<Layers<'a>, Fault> {
        let name = element.get("class").unwrap_or(inherited);
        let sections = self
            .0
            .get(name)
            .ok_or_else(|| element.fault(format!("has the unknown class {}", quoted(name))))?;
        let defaults = sections.iter().flat_map(|section| section.all(&element.name).rev());
        Ok(Layers([element].into_iter().chain(defaults).collect()))
    }

    /// Whether the main class gives elements of this `kind` the attribute `name`.
    pub fn main_sets(&self, kind: &str, name: &str) -> bool {
        self.0[MAIN].iter().flat_map(|section| section.all(kind)).any(|own| own.get(name).is_some())
    }
}

impl<'a> Layers<'a> {
    pub fn element(&self) -> &'a Element {
        self.0[0]
    }

    /// The first layer that has any of these attributes, or else the element itself.
    pub fn having(&self, names: &[&str]) -> &'a Element {
        self.0.iter().find(|layer| names.iter().any(|name| layer.get(name).is_some())).unwrap_or(&self.0[0])
    }

    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.having(&[name]).get(name)
    }

    pub fn array<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>, Fault> {
        self.having(&[name]).array(name)
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Fault> {
        self.having(&[name]).number(name)
    }

    /// The attributes that any layer gives, in the order of their names.
    pub fn names(&self) -> BTreeSet<&'a str> {
        self.0.iter().flat_map(|layer| &layer.attributes).map(|own| &*own.name).collect()
    }

    /// The words of a list, where each layer may give only the first few and leave the rest to the next.
    pub fn merged(&self, name: &str) -> String {
        let mut words = Vec::new();
        for list in self.0.iter().filter_map(|layer| layer.get(name)) {
            words.extend(list.split_whitespace().skip(words.len()));
        }
        words.join(" ")
    }
}
