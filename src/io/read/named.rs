//! The other files that a model names, whether or not they are read.

use std::collections::BTreeSet;
use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{mtl, obj};
use crate::io::file::{extension, read_file};
use crate::io::{text, xml};

/// The names, as paths from its folder, in the file at `path`. One that cannot be read has none.
pub(in crate::io) fn names_in(path: &Path) -> BTreeSet<String> {
    let find: fn(&[u8]) -> Option<Vec<String>> = match &*extension(path) {
        "obj" => in_obj,
        "mtl" => in_mtl,
        "ply" => in_ply,
        "dae" => in_collada,
        #[cfg(feature = "fbx")]
        "fbx" => super::fbx::materials::named_files,
        "gltf" | "glb" => in_gltf,
        _ => {
            let files = super::Import::default().load_materials(path).unwrap_or_default().files;
            return files.iter().map(|file| file.to_string_lossy().into()).collect();
        }
    };
    read_file(path).ok().and_then(|bytes| find(&bytes)).into_iter().flatten().collect()
}

fn in_obj(bytes: &[u8]) -> Option<Vec<String>> {
    let mut names = Vec::new();
    for (_, rest) in mtl::statements(&text::decode(bytes)).filter(|(keyword, _)| *keyword == "mtllib") {
        names.extend(obj::name(rest).split_whitespace().map(String::from).chain([obj::name(rest)]));
    }
    Some(names)
}

fn in_mtl(bytes: &[u8]) -> Option<Vec<String>> {
    let text = text::decode(bytes);
    let maps = mtl::statements(&text).filter(|(keyword, _)| mtl::is_map(keyword));
    Some(maps.map(|(_, rest)| mtl::split_options(&obj::name(rest)).1.into()).collect())
}

fn in_ply(bytes: &[u8]) -> Option<Vec<String>> {
    let header = text::decode(&bytes[..bytes.windows(10).position(|word| word == b"end_header")?]);
    let names = text::lines(&header).filter_map(|(_, line)| line.strip_prefix("comment TextureFile"));
    Some(names.map(|name| name.trim().into()).collect())
}

fn in_collada(bytes: &[u8]) -> Option<Vec<String>> {
    let text = xml::decode(bytes);
    let top = xml::parse(&text, 0).ok()?;
    let images = top.descendants().filter(|element| element.name == "image");
    let places =
        images.filter_map(|image| image.child("init_from")).map(|own| own.child("ref").unwrap_or(own));
    let uris = places.filter_map(|place| quick_xml::escape::unescape(&text[place.inner.clone()?]).ok());
    Some(uris.flat_map(|uri| paths_of(&uri)).collect())
}

fn in_gltf(bytes: &[u8]) -> Option<Vec<String>> {
    let json = super::gltf::chunks(bytes).ok()?.json;
    let root: Value = serde_json::from_str(text::decode(&json).trim_end_matches('\0')).ok()?;
    let items = ["buffers", "images"].into_iter().filter_map(|list| root[list].as_array()).flatten();
    let uris = items.filter_map(|item| item["uri"].as_str()).filter(|uri| !uri.starts_with("data:"));
    Some(uris.flat_map(paths_of).collect())
}

/// Exporters differ in whether they encode a path.
fn paths_of(uri: &str) -> [String; 2] {
    let path = uri.trim().trim_start_matches("file://");
    [path.into(), percent_decode_str(path).decode_utf8_lossy().into()]
}
