//! A COLLADA file's elements by their ids, and the limit on what it may unfold into.

use rustc_hash::FxHashMap;

use crate::io::fault::Fault;
use crate::io::read::builder::MOST_CORNERS;
use crate::io::text::quoted;
use crate::io::xml::Element;

/// The corners that each visit to an element counts as, so that nodes which only instance each other
/// meet the limit too.
const VISIT_COST: u64 = 64;

pub(super) struct Document<'a> {
    text: &'a str,
    /// Exporters often give a node the id of its geometry.
    by_id: FxHashMap<&'a str, Vec<&'a Element>>,
    corners: u64,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, top: &'a Element) -> Self {
        let mut by_id = FxHashMap::<&str, Vec<&Element>>::default();
        for element in top.descendants() {
            let Some(id) = element.get("id") else { continue };
            by_id.entry(id).or_default().push(element);
        }
        Self { text, by_id, corners: 0 }
    }

    pub fn content(&self, element: &Element) -> &'a str {
        &self.text[element.inner.clone().unwrap_or_default()]
    }

    /// The element of one of these `kinds` that an attribute points to.
    pub fn target(&self, element: &Element, attribute: &str, kinds: &[&str]) -> Result<&'a Element, Fault> {
        let url = element.require(attribute)?;
        let id = url.strip_prefix('#').unwrap_or(url);
        let decoded = percent_encoding::percent_decode_str(id).decode_utf8_lossy();
        let mut named =
            self.by_id.get(id).or_else(|| self.by_id.get(&*decoded)).into_iter().flatten().copied();
        named.find(|found| kinds.contains(&&*found.name)).ok_or_else(|| {
            element.fault(format!("points to {}, which is no {} in this file", quoted(url), kinds[0]))
        })
    }

    pub fn spend(&mut self, corners: usize) -> Result<(), Fault> {
        self.corners += corners as u64 + VISIT_COST;
        if self.corners > MOST_CORNERS {
            return Err(Fault::new(format!("the scene has over {MOST_CORNERS} corners, with its instances")));
        }
        Ok(())
    }
}
