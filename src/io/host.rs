//! A whole glTF, to which more can be added without touching what it has.

use std::io::{self, Write};

use serde_json::{Value, json};

/// All its data is in `bytes`, which are its first buffer.
#[derive(Clone, Debug)]
pub(crate) struct Host {
    pub json: Value,
    pub bytes: Vec<u8>,
}

/// The value under `key`, which is made an object first if it is none. A file may have anything there.
pub(super) fn entry<'a>(object: &'a mut Value, key: &str) -> &'a mut Value {
    if !object.is_object() {
        *object = json!({});
    }
    &mut object[key]
}

/// Adds `item` to the list under `key`, and returns its index.
pub(super) fn push(object: &mut Value, key: &str, item: Value) -> usize {
    let list = entry(object, key);
    let mut items = if let Value::Array(items) = list.take() { items } else { Vec::new() };
    let index = items.len();
    items.push(item);
    // Unlike `into`, this does not visit the items.
    *list = Value::Array(items);
    index
}

impl Host {
    pub(super) fn push(&mut self, key: &str, item: Value) -> usize {
        push(&mut self.json, key, item)
    }

    /// Adds `item` to a list of the document's `extension`.
    pub(super) fn push_extended(&mut self, extension: &str, key: &str, item: Value) -> usize {
        self.declare(extension);
        push(entry(entry(&mut self.json, "extensions"), extension), key, item)
    }

    pub(super) fn uses(&self, extension: &str) -> bool {
        self.json["extensionsUsed"].as_array().is_some_and(|used| used.iter().any(|name| name == extension))
    }

    pub(super) fn declare(&mut self, extension: &str) {
        if !self.uses(extension) {
            self.push("extensionsUsed", extension.into());
        }
    }

    /// Adds `bytes` to the buffer, and returns where they start.
    pub(super) fn append(&mut self, bytes: &[u8]) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        start
    }

    pub(super) fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.append(bytes);
        self.push("bufferViews", json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() }))
    }

    pub(super) fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        if self.bytes.len() > 0xF000_0000 {
            return Err(io::Error::other("a GLB must hold under 4 GiB"));
        }
        if !self.bytes.is_empty() {
            let own = json!({ "byteLength": self.bytes.len() });
            match self.json["buffers"].get_mut(0) {
                Some(first) => *first = own,
                None => _ = self.push("buffers", own),
            }
        }
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let bin = (!self.bytes.is_empty()).then(|| self.bytes.into());
        gltf::Glb { header, json: serde_json::to_vec(&self.json)?.into(), bin }
            .to_writer(out)
            .map_err(io::Error::other)
    }
}
