//! Gathers a model's materials in glTF's terms.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use crate::io::file::{Companions, folder_of};
use crate::io::materials::{Material, Materials};
use crate::{Error, Warning};

/// What the formats other than glTF say of a material.
#[derive(Default)]
pub(super) struct Look {
    /// In linear light.
    pub color: Option<[f64; 3]>,
    pub opacity: Option<f64>,
    /// Whether an image says where the surface can be seen through.
    pub has_opacity_image: bool,
    pub texture: Option<Texture>,
}

/// The image that gives a material its colour, and how it lies on texture coordinates whose v counts
/// from the bottom. They are scaled, turned anticlockwise and then offset.
#[derive(Clone, Copy)]
pub(super) struct Texture {
    pub image: usize,
    pub scale: [f64; 2],
    pub radians: f64,
    pub offset: [f64; 2],
    /// Along u and v, whether the image's edge goes on, in place of the image repeating.
    pub is_clamped: [bool; 2],
}

impl Texture {
    pub fn of(image: usize) -> Self {
        Self { image, scale: [1.0; 2], radians: 0.0, offset: [0.0; 2], is_clamped: [false; 2] }
    }

    /// As `KHR_texture_transform`, where v counts from the top, unless it changes nothing.
    fn transform(&self) -> Option<Value> {
        let Self { scale, radians, offset: [across, up], .. } = *self;
        let (sin, cos) = libm::sincos(radians);
        let offset = [across - sin * scale[1], 1.0 - up - cos * scale[1]];
        let changes = (scale, radians, offset) != ([1.0; 2], 0.0, [0.0; 2]);
        (changes && offset.iter().chain(&scale).all(|part| part.is_finite()))
            .then(|| json!({ "offset": offset, "rotation": radians, "scale": scale }))
    }
}

pub(super) struct Looks<'a> {
    model: &'a Path,
    pub companions: Companions<'a>,
    pub materials: Materials,
    /// Each image file so far by its real path, with its index if it could be used.
    images: FxHashMap<PathBuf, Option<usize>>,
}

impl<'a> Looks<'a> {
    pub fn new(model: &'a Path, companions: Companions<'a>) -> Self {
        let materials = Materials { files: vec![model.into()], ..Materials::default() };
        Self { model, companions, materials, images: FxHashMap::default() }
    }

    pub fn path(&self, name: &Path) -> PathBuf {
        folder_of(self.model).join(name)
    }

    /// One path for all the ways to spell `name`.
    pub fn real_path(&self, name: &Path) -> PathBuf {
        self.path(name).canonicalize().unwrap_or_else(|_| self.path(name))
    }

    /// Records the file that is `written` in a file of `folder`, and returns its path from the model.
    /// Exporters write paths on the author's disk, so one that leads nowhere is sought in `folder` itself.
    pub fn locate(&mut self, folder: &Path, written: &str) -> PathBuf {
        let given = folder.join(written.replace('\\', "/"));
        let moved = folder.join(given.file_name().unwrap_or_default());
        let is_moved = !self.companions.has(&self.path(&given)) && self.companions.has(&self.path(&moved));
        let found = if is_moved { moved } else { given };
        self.materials.files.push(self.path(&found));
        found
    }

    pub fn warn(&mut self, name: &Path, error: Error) {
        let cause = match error {
            Error::Io { source, .. } => source.to_string(),
            Error::BadFile { cause, .. } => cause,
            other => other.to_string(),
        };
        self.materials.warnings.push(Warning::UnreadLook { path: self.path(name), cause });
    }

    /// The index of the image in the file `name`. One that cannot be used gets a warning.
    pub fn image(&mut self, name: &Path) -> Option<usize> {
        let real = self.real_path(name);
        if let Some(&known) = self.images.get(&real) {
            return known;
        }
        let bytes = self.companions.read(&name.to_string_lossy());
        let added = bytes.and_then(|bytes| self.materials.add_image(&bytes, name));
        let image = added.map_err(|error| self.warn(name, error)).ok();
        self.images.insert(real, image);
        image
    }

    pub fn material(&mut self, look: Look) -> Material {
        let mut material = Material::plain();
        let fraction = |value: f64| if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) };
        let opacity = look.opacity.map_or(1.0, fraction);
        if opacity < 1.0 || look.has_opacity_image {
            material.gltf["alphaMode"] = "BLEND".into();
        }
        let surface = &mut material.gltf["pbrMetallicRoughness"];
        if look.color.is_some() || opacity < 1.0 {
            let [red, green, blue] = look.color.unwrap_or([1.0; 3]).map(fraction);
            surface["baseColorFactor"] = json!([red, green, blue, opacity]);
        }
        if let Some(texture) = look.texture {
            surface["baseColorTexture"] = self.materials.add_texture(texture.image, texture.is_clamped);
            if let Some(transform) = texture.transform() {
                surface["baseColorTexture"]["extensions"] = json!({ "KHR_texture_transform": transform });
                self.materials.use_extension("KHR_texture_transform", false);
            }
        }
        material
    }
}

/// A name for each of a file's materials, and last one for faces that have none. No two are the same,
/// as a mesh knows its materials by name.
pub(super) fn slot_names<'a>(given: impl Iterator<Item = Option<&'a str>>) -> Vec<String> {
    let named = |(index, name): (usize, Option<&str>)| {
        name.map_or_else(|| format!("material_{index}"), str::to_owned)
    };
    let mut names: Vec<String> = given.enumerate().map(named).chain(["default".into()]).collect();
    let mut taken: FxHashSet<String> = names.iter().cloned().collect();
    let mut seen = FxHashSet::default();
    for (index, name) in names.iter_mut().enumerate() {
        if !seen.insert(name.clone()) {
            while !taken.insert(name.clone()) {
                *name = format!("{name}_{index}");
            }
        }
    }
    names
}

/// A vertex colour as files other than glTF hold it, which is in sRGB, in linear light.
pub(super) fn linear_color(color: [f64; 4]) -> [f64; 4] {
    let [red, green, blue, alpha] = color.map(|part| part.clamp(0.0, 1.0));
    let linear =
        |part: f64| if part <= 0.04045 { part / 12.92 } else { libm::pow((part + 0.055) / 1.055, 2.4) };
    [linear(red), linear(green), linear(blue), alpha]
}

/// An opacity that is full on any scale.
pub(super) const OPAQUE: f64 = f64::INFINITY;

/// What stands for full brightness among `colors` whose file does not say: 1, or else 255. Rounding and
/// bright light can take a fraction somewhat over 1.
pub(super) fn full_scale<'a>(colors: impl IntoIterator<Item = &'a [f64; 4]>) -> f64 {
    if colors.into_iter().any(|color| color[..3].iter().any(|&part| part > 2.0)) { 255.0 } else { 1.0 }
}
