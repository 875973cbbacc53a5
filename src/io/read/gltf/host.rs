//! A glTF as it is written, with its buffers and images gathered into one.

use gltf::json::Index;
use serde_json::{Value, json};

use super::buffers::{Buffers, read_uri};
use super::document::MESHOPT;
use crate::io::fault::Fault;
use crate::io::file::Companions;
use crate::io::host::Host;
use crate::io::materials::ImageKind;

pub(super) fn whole(json: Value, buffers: &Buffers, companions: Companions) -> Result<Host, Fault> {
    let mut host = Host { json, bytes: Vec::new() };
    let listed = std::mem::replace(&mut host.json["buffers"], json!([{ "byteLength": 0 }]));
    // Each buffer's new index, and where it starts there.
    let (mut places, mut starts) = (Vec::new(), rustc_hash::FxHashMap::default());
    for (index, (buffer, listed)) in
        buffers.document.buffers.iter().zip(listed.as_array().into_iter().flatten()).enumerate()
    {
        // Such a buffer has no data. It is the room that compressed views unpack into.
        if MESHOPT.iter().any(|name| listed["extensions"][name]["fallback"] == true) {
            places.push((
                host.push(
                    "buffers",
                    json!({ "byteLength": listed["byteLength"], "extensions": listed["extensions"] }),
                ),
                0,
            ));
            continue;
        }
        if !starts.contains_key(&buffer.uri) {
            starts.insert(&buffer.uri, host.append(buffers.whole(Index::new(index as u32))?));
        }
        places.push((0, starts[&buffer.uri]));
    }
    let relocate = |view: &mut Value| {
        if let Some(&(buffer, start)) = view["buffer"].as_u64().and_then(|index| places.get(index as usize)) {
            view["byteOffset"] = view["byteOffset"].as_u64().unwrap_or(0).saturating_add(start as u64).into();
            view["buffer"] = buffer.into();
        }
    };
    for view in host.json.get_mut("bufferViews").and_then(Value::as_array_mut).into_iter().flatten() {
        relocate(view);
        for name in MESHOPT {
            view.pointer_mut(&format!("/extensions/{name}")).into_iter().for_each(relocate);
        }
    }
    // An image that cannot be read keeps its URI. Reading the materials warns of it.
    let mut views = rustc_hash::FxHashMap::default();
    for index in 0..host.json["images"].as_array().map_or(0, Vec::len) {
        let Some(uri) = host.json["images"][index]["uri"].as_str().map(String::from) else { continue };
        let stored = views.entry(uri).or_insert_with_key(|uri| {
            let bytes = read_uri(uri, companions).ok()?;
            Some((ImageKind::of(&bytes)?, host.view(&bytes)))
        });
        if let (Some((kind, view)), Some(image)) = (*stored, host.json["images"][index].as_object_mut()) {
            image.remove("uri");
            image.extend([
                ("bufferView".into(), view.into()),
                ("mimeType".into(), format!("image/{}", kind.name()).into()),
            ]);
        }
    }
    Ok(host)
}
