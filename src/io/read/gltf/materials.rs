//! A glTF's materials, textures, samplers and images, kept as they are written.

use std::path::Path;
use std::sync::Arc;

use gltf::json::Index;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::buffers::{Buffers, file_of, read_uri};
use super::document::{Document, parse_json};
use super::{Chunks, chunks};
use crate::io::fault::Fault;
use crate::io::materials::{Image, ImageKind, Material};
use crate::io::read::looks::Looks;

pub(in crate::io::read) fn read(bytes: &[u8], looks: &mut Looks) -> Result<(), Fault> {
    let Chunks { json, blob } = chunks(bytes)?;
    let root = parse_json(&json)?;
    let document = Document::new(&root)?;
    let list = |key: &str| root[key].as_array().cloned().unwrap_or_default();
    let buffers = Buffers::new(&document, blob.as_deref(), looks.companions);

    // Images may share their bytes, and a small file must not fill the memory with copies.
    let mut read = FxHashMap::default();
    for (index, mut gltf) in list("images").into_iter().enumerate() {
        let place = [&gltf["bufferView"], &gltf["uri"]].map(Value::to_string);
        let content = read.entry(place).or_insert_with(|| content(index, &gltf, &buffers, looks)).clone();
        let Some(fields) = gltf.as_object_mut() else { return Err(Fault::new("an image is not an object")) };
        fields.retain(|key, _| key != "bufferView" && (key != "uri" || content.is_none()));
        looks.materials.images.push(Image { gltf, content });
    }

    let materials = &mut looks.materials;
    let named =
        document.material_names().into_iter().zip(list("materials")).filter(|(_, gltf)| gltf.is_object());
    materials.by_name = named.map(|(name, gltf)| (name, Material { gltf, library: None })).collect();
    (materials.textures, materials.samplers) = (list("textures"), list("samplers"));
    let required = list("extensionsRequired");
    let extension = |name: &Value| Some((name.as_str()?.to_owned(), required.contains(name)));
    materials.extensions = list("extensionsUsed").iter().filter_map(extension).collect();
    Ok(())
}

/// The bytes of the image with this `index`. One that cannot be read gets a warning.
fn content(
    index: usize,
    image: &Value,
    buffers: &Buffers,
    looks: &mut Looks,
) -> Option<(ImageKind, Arc<[u8]>)> {
    let uri = image["uri"].as_str().unwrap_or("data:");
    let name = file_of(uri).unwrap_or_else(|| format!("image {index}").into());
    let name = Path::new(&*name);
    let bytes: crate::Result<Arc<[u8]>> = match image["bufferView"].as_u64() {
        Some(view) => {
            let view = buffers.view(Index::new(view.try_into().unwrap_or(u32::MAX)), 0);
            view.map(|(bytes, _)| bytes.into()).map_err(|fault| fault.in_file(name))
        }
        None => read_uri(uri, looks.companions).map(Arc::from),
    };
    let unknown = || Fault::new("the image must be a PNG, a JPEG, a WebP or a KTX2").in_file(name);
    let content = bytes.and_then(|bytes| Ok((ImageKind::of(&bytes).ok_or_else(unknown)?, bytes)));
    content.map_err(|error| looks.warn(name, error)).ok()
}
