//! Writes OBJ's material libraries.

use std::collections::BTreeMap;

use super::format::MaterialSupport;
use super::look::{Look, Role, Wrap};
use super::scene::Scene;
use crate::io::disk::Sidecars;
use crate::io::file::{folder_of, real, real_folder, relative};
use crate::io::materials::ImageKind;
use crate::io::names::Names;

/// What readers of OBJ commonly know.
pub(super) const fn support(statements: bool) -> MaterialSupport {
    MaterialSupport::Looks {
        maps: &[Role::Color, Role::Opacity, Role::Normal, Role::Emission],
        images: &[ImageKind::Png, ImageKind::Jpeg],
        wraps: &[Wrap::Repeat, Wrap::Clamp],
        statements,
    }
}

/// Each material slot, with a name for it that OBJ can hold.
pub(super) type NamesInFile = BTreeMap<String, String>;

pub(super) fn names_in_file(scene: &Scene) -> NamesInFile {
    let (mut known, mut names) = (BTreeMap::new(), Names::default());
    for name in scene.meshes().flat_map(|mesh| mesh.material_names()) {
        if !known.contains_key(name) {
            let safe = name.trim().replace(|letter: char| letter.is_control() || "#\\".contains(letter), "_");
            known.insert(name.clone(), names.unique(if safe.is_empty() { "default" } else { &safe }));
        }
    }
    known
}

pub(crate) struct Library {
    /// Its name within its folder. That has no spaces, which would part it in two.
    pub(super) file: String,
    pub(super) names: NamesInFile,
}

impl Library {
    /// Adds the sidecar `<folder><stem>.mtl` and its images, if the scene has any looks.
    pub(super) fn add(scene: &Scene, sidecars: &mut Sidecars, folder: &str, stem: &str) -> Option<Self> {
        if scene.looks.by_slot.is_empty() {
            return None;
        }
        let (file, names, mut lines) = (format!("{stem}.mtl"), names_in_file(scene), Vec::new());
        let home = real(folder_of(&sidecars.place(format!("{folder}{file}"))));
        for (slot, name) in &names {
            lines.push(format!("newmtl {name}"));
            let Some(look) = scene.looks.by_slot.get(slot) else {
                lines.push("Kd 1 1 1".into());
                continue;
            };
            if let Some(statements) = &look.statements {
                lines.extend(statements.iter().map(|(line, image)| match image {
                    Some(image) => format!("{line} {}", relative(&real_folder(image), &home)),
                    None => line.clone(),
                }));
                continue;
            }
            lines.extend(numbers(look));
            for map in &look.maps {
                let image = format!("{stem}_{}", map.image.name);
                sidecars.add(format!("{folder}{image}"), map.image.bytes.to_vec());
                let keyword = match map.role {
                    Role::Opacity => "map_d",
                    Role::Normal => "norm",
                    Role::Emission => "map_Ke",
                    _ => "map_Kd",
                };
                let clamp = if map.wrap == [Wrap::Clamp; 2] { " -clamp on" } else { "" };
                lines.push(format!("{keyword}{clamp} {image}"));
            }
        }
        sidecars.add(format!("{folder}{file}"), (lines.join("\n") + "\n").into());
        Some(Self { file, names })
    }
}

fn numbers(look: &Look) -> impl Iterator<Item = String> {
    let ([red, green, blue, opacity], [glow_red, glow_green, glow_blue]) = (look.color, look.emission);
    let lines = [
        (true, format!("Kd {red} {green} {blue}")),
        (opacity < 1.0, format!("d {opacity}")),
        (look.emission != [0.0; 3], format!("Ke {glow_red} {glow_green} {glow_blue}")),
        (look.metallic > 0.0, format!("Pm {}", look.metallic)),
        (look.roughness < 1.0, format!("Pr {}", look.roughness)),
    ];
    lines.into_iter().filter_map(|(is_needed, line)| is_needed.then_some(line))
}
