//! A GLB's materials: those of the source as they are written, and a colour for each hull.

use std::collections::BTreeMap;
use std::io;

use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::io::materials::{Image, Material, Materials};
use crate::io::palette::colour;

pub(super) struct MaterialList<'a> {
    source: &'a Materials,
    list: Vec<Value>,
    /// The index of each slot's material, by its name.
    slots: BTreeMap<String, usize>,
}

impl<'a> MaterialList<'a> {
    pub fn new(source: &'a Materials) -> Self {
        Self { source, list: Vec::new(), slots: BTreeMap::new() }
    }

    pub fn of_hull(&mut self, name: &str) -> usize {
        // glTF's colours are linear, which squaring comes near enough to.
        let [red, green, blue] = colour(self.list.len() - self.slots.len()).map(|part| part * part);
        let look = json!({ "baseColorFactor": [red, green, blue, 1.0], "metallicFactor": 0.0 });
        self.list.push(json!({ "name": name, "pbrMetallicRoughness": look }));
        self.list.len() - 1
    }

    pub fn of_slot(&mut self, name: &str) -> usize {
        *self.slots.entry(name.into()).or_insert_with(|| {
            let mut material =
                self.source.by_name.get(name).map_or_else(|| Material::plain().gltf, |own| own.gltf.clone());
            material["name"] = name.into();
            self.list.push(material);
            self.list.len() - 1
        })
    }

    /// The materials and the lists that they refer to, by their keys. The images go into the `buffer`.
    pub fn finish(self, buffer: &mut Buffer) -> io::Result<BTreeMap<&'static str, Vec<Value>>> {
        let (source, mut lists) = (self.source, BTreeMap::from([("materials", self.list)]));
        if !self.slots.keys().any(|name| source.by_name.contains_key(name)) {
            return Ok(lists);
        }
        // Images that shared their bytes still do.
        let mut stored = BTreeMap::new();
        let image = |Image { gltf, content }: &Image| {
            let mut image = gltf.clone();
            if let Some((kind, bytes)) = content {
                let view =
                    stored.entry(bytes.as_ptr()).or_insert_with(|| buffer.view(bytes.iter().copied(), None));
                image["bufferView"] = view.value().into();
                image["mimeType"] = format!("image/{}", kind.name()).into();
            }
            image
        };
        let images = source.images.iter().map(image).collect();
        lists.extend([
            ("images", images),
            ("textures", source.textures.clone()),
            ("samplers", source.samplers.clone()),
        ]);

        let text = serde_json::to_string(&lists)?;
        for (name, is_required) in
            source.extensions.iter().filter(|(name, _)| text.contains(&format!("\"{name}\":")))
        {
            buffer.root.extensions_used.push(name.clone());
            buffer.root.extensions_required.extend(is_required.then(|| name.clone()));
        }
        Ok(lists)
    }
}
