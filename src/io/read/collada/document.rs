//! A COLLADA file's elements by their ids, and the limit on what it may unfold into.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::io::fault::Fault;
use crate::io::read::builder::Budget;
use crate::io::text::quoted;
use crate::io::xml::Element;

/// Some exporters write numbers in their user's language. Only spaces part numbers, so a comma has no other meaning.
pub(super) fn with_decimal_points(numbers: &str) -> Cow<'_, str> {
    if numbers.contains(',') { numbers.replace(',', ".").into() } else { numbers.into() }
}

pub(super) struct Document<'a> {
    text: &'a str,
    /// Exporters often give a node the id of its geometry.
    by_id: FxHashMap<&'a str, Vec<&'a Element>>,
    /// Each visit to an element counts, so that nodes which only instance each other meet the limit too.
    pub budget: Budget,
    /// The first instance of something that is gone, which explains a scene with no polygons.
    pub dangling: Option<Fault>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, top: &'a Element) -> Self {
        let mut by_id = FxHashMap::<&str, Vec<&Element>>::default();
        for element in top.descendants() {
            let Some(id) = element.get("id") else { continue };
            by_id.entry(id).or_default().push(element);
        }
        Self { text, by_id, budget: Budget::default(), dangling: None }
    }

    pub fn content(&self, element: &Element) -> &'a str {
        &self.text[element.inner.clone().unwrap_or_default()]
    }

    /// The element of one of these `kinds` that has this id, with or without a `#` before it.
    pub fn find(&self, url: &str, kinds: &[&str]) -> Option<&'a Element> {
        let id = url.strip_prefix('#').unwrap_or(url);
        let decoded = percent_encoding::percent_decode_str(id).decode_utf8_lossy();
        let named = self.by_id.get(id).or_else(|| self.by_id.get(&*decoded))?;
        named.iter().copied().find(|found| kinds.contains(&&*found.name))
    }

    /// The element of one of these `kinds` that an attribute points to.
    pub fn target(&self, element: &Element, attribute: &str, kinds: &[&str]) -> Result<&'a Element, Fault> {
        let url = element.require(attribute)?;
        self.find(url, kinds).ok_or_else(|| {
            element.fault(format!("points to {}, which is no {} in this file", quoted(url), kinds[0]))
        })
    }

    /// As [`target`](Self::target), or nothing if that was in this file and is gone. Editors leave such
    /// instances behind, and viewers show nothing for them.
    pub fn instanced(
        &mut self,
        element: &Element,
        attribute: &str,
        kinds: &[&str],
    ) -> Result<Option<&'a Element>, Fault> {
        match self.target(element, attribute, kinds) {
            Err(fault) if element.get(attribute).is_some_and(|url| url.starts_with('#')) => {
                self.dangling.get_or_insert(fault);
                Ok(None)
            }
            found => found.map(Some),
        }
    }
}
