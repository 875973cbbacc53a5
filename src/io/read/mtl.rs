//! Reads OBJ's material libraries.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::obj::name;
use crate::io::file::{Companions, folder_of};
use crate::io::materials::{Material, Materials};
use crate::io::text;

/// Statements besides `map_*` that end in the name of an image.
const MAPS: [&str; 5] = ["bump", "disp", "decal", "refl", "norm"];

/// The keyword of each line that has one, and the rest.
fn statements(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text::lines(text).filter_map(|(_, line)| line.trim().split_once(char::is_whitespace))
}

/// The materials in the libraries that the OBJ at `path` names. A library that cannot be read is passed
/// over, as models often travel without theirs.
pub(super) fn read(obj: &[u8], path: &Path, companions: Companions) -> Materials {
    let mut reader =
        Reader { model: path, companions, materials: Materials::default(), textures: FxHashMap::default() };
    for (_, rest) in statements(&text::decode(obj)).filter(|(keyword, _)| *keyword == "mtllib") {
        // The line holds one name with spaces, or several without.
        let whole = name(rest).replace('\\', "/");
        if !reader.add_library(&whole) {
            whole.split_whitespace().for_each(|one| _ = reader.add_library(one));
        }
    }
    reader.materials
}

struct Reader<'a> {
    model: &'a Path,
    companions: Companions<'a>,
    materials: Materials,
    /// A reference to each image so far, if it could be read.
    textures: FxHashMap<PathBuf, Option<Value>>,
}

impl Reader<'_> {
    /// Returns whether the library could be read.
    fn add_library(&mut self, library: &str) -> bool {
        let path = folder_of(self.model).join(library);
        if self.materials.files.contains(&path) {
            return true;
        }
        let Ok(bytes) = self.companions.read(library) else { return false };
        self.materials.files.push(path);
        let mut found: Vec<(String, Material)> = Vec::new();
        for (keyword, rest) in
            statements(&text::decode(&bytes)).filter(|(keyword, _)| !keyword.starts_with('#'))
        {
            match (keyword, found.last_mut()) {
                ("newmtl", _) => {
                    found.push((name(rest), Material { library: Some(Vec::new()), ..Material::plain() }))
                }
                (_, Some((_, material))) => {
                    self.add_statement(material, keyword, &name(rest), Path::new(library))
                }
                (_, None) => {}
            }
        }
        self.materials.by_name.extend(found);
        true
    }

    fn add_statement(&mut self, material: &mut Material, keyword: &str, rest: &str, library: &Path) {
        let is_map = keyword.starts_with("map_") || MAPS.contains(&keyword);
        let (options, file) = if is_map { split_options(rest) } else { (rest, "") };
        let image = is_map.then(|| library.with_file_name(file.replace('\\', "/")));
        let look = &mut material.gltf["pbrMetallicRoughness"];
        let numbers: Vec<f64> = rest.split_whitespace().map_while(|word| word.parse().ok()).collect();
        match (keyword, &image, &numbers[..]) {
            ("Kd", _, &[red, green, blue]) if [red, green, blue].iter().all(|part| part.is_finite()) => {
                look["baseColorFactor"] = json!([red, green, blue, 1.0].map(|part| part.clamp(0.0, 1.0)));
            }
            ("map_Kd", Some(image), _) => {
                self.texture(image).into_iter().for_each(|own| look["baseColorTexture"] = own)
            }
            _ => {}
        }
        let line = format!("{keyword} {options}").trim_end().to_owned();
        material
            .library
            .get_or_insert_default()
            .push((line, image.map(|image| folder_of(self.model).join(image))));
    }

    /// `image` is relative to the model.
    fn texture(&mut self, image: &Path) -> Option<Value> {
        let load = || {
            let bytes = self.companions.read(&image.to_string_lossy()).ok()?;
            self.materials.add_texture(bytes, &folder_of(self.model).join(image))
        };
        self.textures.entry(image.into()).or_insert_with(load).clone()
    }
}

/// The options that a map's statement starts with, such as `-s 2 2 -clamp on`, and its file.
fn split_options(rest: &str) -> (&str, &str) {
    let (mut file, mut option) = (rest, "");
    while let Some((word, later)) = file.split_once(char::is_whitespace) {
        let is_value = word.parse::<f64>().is_ok() || ["on", "off"].contains(&word);
        if !(word.starts_with('-')
            || (is_value && !option.is_empty())
            || ["-imfchan", "-type"].contains(&option))
        {
            break;
        }
        option = word;
        file = later.trim_start();
    }
    (&rest[..rest.len() - file.len()], file)
}
