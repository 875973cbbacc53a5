//! The diffuse colour or image of each COLLADA material, under its id.

use std::path::Path;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::document::{Document, with_decimal_points};
use super::parse;
use crate::io::fault::Fault;
use crate::io::read::looks::{Look, Looks, Texture};
use crate::io::xml::{self, Element};

pub(in crate::io::read) fn read(bytes: &[u8], looks: &mut Looks) -> Result<(), Fault> {
    let text = xml::decode(bytes);
    let top = parse(&text)?;
    let (document, mut effects) = (Document::new(&text, &top), FxHashMap::default());
    for material in top.all("library_materials").flat_map(|library| library.all("material")) {
        let url = material.child("instance_effect").and_then(|instance| instance.get("url"));
        let Some((id, effect)) = material.get("id").zip(url.and_then(|url| document.find(url, &["effect"])))
        else {
            continue;
        };
        let converted = effects.entry(effect.span.start).or_insert_with(|| {
            let look = look(&document, effect, looks);
            looks.material(look)
        });
        looks.materials.by_name.insert(id.into(), converted.clone());
    }
    Ok(())
}

fn look(document: &Document, effect: &Element, looks: &mut Looks) -> Look {
    let diffuse = effect.descendants().find(|own| own.name == "diffuse");
    let part = |name| diffuse?.child(name);
    let color = part("color").and_then(|own| own.numbers(&with_decimal_points(document.content(own))).ok());
    let file = part("texture").and_then(|texture| file(document, effect, texture.get("texture")?));
    let path = file.map(|file| looks.locate(Path::new(""), &file));
    Look {
        color: color.and_then(|numbers| numbers.first_chunk().copied()),
        texture: path.and_then(|path| looks.image(&path)).map(Texture::of),
        ..Look::default()
    }
}

/// The file of the image that `name` leads to: through a sampler and a surface, a sampler alone, or neither.
fn file<'a>(document: &Document<'a>, effect: &'a Element, mut name: &'a str) -> Option<String> {
    for _ in 0..2 {
        let is_named = |own: &&Element| own.name == "newparam" && own.get("sid") == Some(name);
        let Some(parameter) = effect.descendants().find(is_named) else { break };
        let link = parameter
            .descendants()
            .find(|own| ["source", "init_from", "instance_image"].contains(&&*own.name))?;
        name = link.get("url").unwrap_or(document.content(link).trim());
    }
    let place = document.find(name, &["image"])?.child("init_from")?;
    let uri =
        quick_xml::escape::unescape(document.content(place.child("ref").unwrap_or(place)).trim()).ok()?;
    Some(percent_decode_str(uri.trim_start_matches("file://")).decode_utf8_lossy().into())
}
