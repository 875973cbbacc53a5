//! A glTF's materials, textures, samplers and images, kept as they are written.

use std::path::Path;

use gltf::json::Index;
use serde_json::Value;

use super::accessor::Buffers;
use super::document::Document;
use super::{Chunks, chunks};
use crate::io::fault::Fault;
use crate::io::file::Companions;
use crate::io::materials::{Image, ImageKind, Material, Materials};
use crate::io::text;

pub(in crate::io::read) fn read(
    bytes: &[u8],
    path: &Path,
    companions: Companions,
) -> Result<Materials, Fault> {
    let Chunks { json, blob } = chunks(bytes)?;
    let text = text::decode(&json);
    let document = Document::parse(&text)?;
    let root: Value = serde_json::from_str(text.trim_end_matches('\0'))?;
    let list = |key: &str| root[key].as_array().cloned().unwrap_or_default();
    let buffers = Buffers::new(&document, blob.as_deref(), companions);

    // Images may share their bytes, and a small file must not fill the memory with copies.
    let mut read = rustc_hash::FxHashMap::default();
    let mut images = Vec::new();
    for mut gltf in list("images") {
        let content = || {
            let bytes = match gltf["bufferView"].as_u64() {
                Some(view) => buffers.view(Index::new(view.try_into().ok()?), 0).ok()?.0.into(),
                None => buffers.load(Some(gltf["uri"].as_str()?)).ok()?,
            };
            Some((ImageKind::of(&bytes)?, std::sync::Arc::from(bytes)))
        };
        let place = [&gltf["bufferView"], &gltf["uri"]].map(Value::to_string);
        let content = read.entry(place).or_insert_with(content).clone();
        let Some(fields) = gltf.as_object_mut() else { return Err(Fault::new("an image is not an object")) };
        fields.retain(|key, _| key != "bufferView" && (key != "uri" || content.is_none()));
        images.push(Image { gltf, content });
    }
    let named =
        document.material_names().into_iter().zip(list("materials")).filter(|(_, gltf)| gltf.is_object());
    let required = list("extensionsRequired");
    let extension = |name: &Value| Some((name.as_str()?.to_owned(), required.contains(name)));
    Ok(Materials {
        by_name: named.map(|(name, gltf)| (name, Material { gltf, library: None })).collect(),
        textures: list("textures"),
        samplers: list("samplers"),
        images,
        extensions: list("extensionsUsed").iter().filter_map(extension).collect(),
        files: vec![path.into()],
    })
}
