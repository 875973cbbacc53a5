//! What a collider means besides its shape, and whether hulls could take that over.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::read::{Geom, pairs};
use crate::io::quoted;
use crate::io::xml::Element;

/// The attributes of a geom that are about its shape, its mass or its look. All others go to its hulls.
const NOT_OF_CONTACT: &str = "name class type size pos quat euler axisangle xyaxes zaxis fromto mesh hfield fitscale \
    mass density shellinertia fluidshape fluidcoef group rgba material castshadow";
/// These act through the geom's own frame, or once for each of its contacts.
const BOUND_TO_THE_SHAPE: [&str; 2] = ["surfacevel", "adhesion"];

/// The names and values of a geom's contact settings.
pub(super) fn contact_settings<'a>(geom: &Geom<'a>) -> Vec<(&'a str, String)> {
    let names =
        geom.layers.names().into_iter().filter(|name| !NOT_OF_CONTACT.split(' ').any(|own| own == *name));
    names.map(|name| (name, geom.layers.merged(name))).collect()
}

/// A text that is the same for geoms that behave the same in a contact.
pub(super) fn behaviour(top: &Element, geom: &Geom) -> String {
    let numbers =
        |words: String| words.split(' ').map(|word| word.parse().ok()).collect::<Vec<Option<f64>>>();
    let settings: Vec<_> =
        contact_settings(geom).into_iter().map(|(name, words)| (name, numbers(words))).collect();
    let name = geom.layers.element().get("name");
    let as_seen = |pair: &Element| {
        let others =
            pair.attributes.iter().filter(|own| !own.name.starts_with("geom") || Some(&*own.value) != name);
        others
            .map(|own| format!("{}={}", own.name.trim_end_matches(['1', '2']), own.value))
            .collect::<BTreeSet<_>>()
    };
    let own =
        pairs(top).filter(|pair| name.is_some() && [pair.get("geom1"), pair.get("geom2")].contains(&name));
    format!("{settings:?} {:?}", own.map(as_seen).collect::<BTreeSet<_>>())
}

/// The geoms that an element names.
fn named_by(element: &Element) -> impl Iterator<Item = &str> {
    let typed = [("objtype", "objname"), ("reftype", "refname")].into_iter();
    let typed = typed.filter(|(kind, _)| element.get(kind) == Some("geom")).map(|(_, name)| name);
    ["geom", "geom1", "geom2"].into_iter().chain(typed).filter_map(|name| element.get(name))
}

/// The geoms that sensors, tendons and the like name.
pub(super) fn referenced(top: &Element) -> FxHashSet<&str> {
    top.descendants().filter(|element| element.name != "pair").flat_map(named_by).collect()
}

/// Why hulls could not behave as these `colliders` of one body do, if they could not.
pub(super) fn meaning(top: &Element, colliders: &[&Geom]) -> Option<String> {
    let sensors = top.all("sensor").flat_map(|section| section.all("contact").chain(section.all("tactile")));
    let is_own = |name: &&str| colliders.iter().any(|geom| geom.layers.element().get("name") == Some(name));
    let is_set = |name: &&str| {
        colliders
            .iter()
            .any(|geom| geom.layers.merged(name).split_whitespace().any(|word| word.parse() != Ok(0.0)))
    };
    if let Some(name) = sensors.flat_map(named_by).find(is_own) {
        Some(format!("a sensor reads the contacts of {}", quoted(name)))
    } else if let Some(name) = BOUND_TO_THE_SHAPE.into_iter().find(is_set) {
        Some(format!("one has a `{name}`, which depends on its shape"))
    } else {
        let differ = colliders.windows(2).any(|pair| behaviour(top, pair[0]) != behaviour(top, pair[1]));
        differ.then(|| "they differ in their contact settings or their pairs".into())
    }
}
