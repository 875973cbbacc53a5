//! The colour, opacity and image of each FBX material, and the files that an FBX names.

use std::path::Path;

use rustc_hash::FxHashMap;
use ufbx::{LoadOpts, Material, MaterialMap, WrapMode};

use super::{material_names, parse};
use crate::io::fault::Fault;
use crate::io::read::looks::{Look, Looks, Texture};

pub(in crate::io::read) fn read(bytes: &[u8], looks: &mut Looks) -> Result<(), Fault> {
    let scene =
        parse(bytes, LoadOpts { ignore_animation: true, ignore_geometry: true, ..LoadOpts::default() })?;
    let mut images = FxHashMap::default();
    for (name, material) in material_names(&scene).into_iter().zip(&scene.materials) {
        let (color, factor) = (&material.pbr.base_color, number(&material.pbr.base_factor).unwrap_or(1.0));
        // A layered texture or a shader is shown as its first image.
        let file = color.texture.as_ref().and_then(|texture| texture.file_textures.first());
        let texture = file.filter(|file| file.has_file || !file.content.is_empty()).and_then(|file| {
            // Of the textures that share a file, only one need hold its content.
            let shared = scene.texture_files.get(file.file_index as usize).filter(|_| file.has_file);
            let content = shared.map_or(&file.content, |shared| &shared.content);
            let key = shared.map(|shared| shared.index).ok_or(content.as_ptr());
            Some(placed(file, (*images.entry(key).or_insert_with(|| image(file, content, looks)))?))
        });
        let (fbx, value) = (&material.fbx, color.value_vec4);
        let look = Look {
            // An image takes the place of the colour, where in glTF the colour would tint it.
            color: (color.has_value && texture.is_none())
                .then(|| [value.x, value.y, value.z].map(|part| part * factor)),
            opacity: opacity(material),
            has_opacity_image: [&material.pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor]
                .iter()
                .any(|map| map.texture.is_some()),
            texture,
        };
        let material = looks.material(look);
        looks.materials.by_name.insert(name, material);
    }
    Ok(())
}

/// Each path that the file gives for an image, a geometry cache or a sound.
pub(in crate::io::read) fn named_files(bytes: &[u8]) -> Option<Vec<String>> {
    let scene =
        parse(bytes, LoadOpts { ignore_animation: true, ignore_all_content: true, ..LoadOpts::default() })
            .ok()?;
    let paths = (scene.textures.iter().map(|own| [&own.relative_filename, &own.absolute_filename]))
        .chain(scene.videos.iter().map(|own| [&own.relative_filename, &own.absolute_filename]))
        .chain(scene.cache_files.iter().map(|own| [&own.relative_filename, &own.absolute_filename]))
        .chain(scene.audio_clips.iter().map(|own| [&own.relative_filename, &own.absolute_filename]));
    Some(paths.flatten().filter(|path| !path.is_empty()).map(|path| path.to_string()).collect())
}

fn number(map: &MaterialMap) -> Option<f64> {
    map.has_value.then_some(map.value_vec4.x)
}

/// Exporters disagree on the factor and the colour of transparency, so `Opacity` comes first.
fn opacity(material: &Material) -> Option<f64> {
    let stated = material.element.props.find_prop("Opacity").map(|own| own.value_vec4.x);
    let fbx = &material.fbx;
    let clear = || Some(number(&fbx.transparency_factor)? * number(&fbx.transparency_color)?);
    number(&material.pbr.opacity).or(stated).or_else(|| Some(1.0 - clear().filter(|&clear| clear < 1.0)?))
}

/// The index of the texture's image, which is its embedded `content` if there is any.
fn image(texture: &ufbx::Texture, content: &[u8], looks: &mut Looks) -> Option<usize> {
    let (relative, absolute) = (&*texture.relative_filename, &*texture.absolute_filename);
    let path = looks.locate(Path::new(""), if relative.is_empty() { absolute } else { relative });
    if content.is_empty() {
        return looks.image(&path);
    }
    looks.materials.add_image(content, &path).map_err(|error| looks.warn(&path, error)).ok()
}

fn placed(texture: &ufbx::Texture, image: usize) -> Texture {
    let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
    Texture {
        image,
        scale: [scale.x, scale.y],
        radians: 2.0 * libm::atan2(rotation.z, rotation.w),
        offset: [translation.x, translation.y],
        is_clamped: [texture.wrap_u, texture.wrap_v].map(|mode| mode == WrapMode::Clamp),
    }
}
