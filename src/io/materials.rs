//! How material slots look: what a source file says of them, and colours and images of the caller's.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::fault::Fault;
use super::file::read_file;
use crate::error::require;
use crate::{Attribute, Mesh, Result, Warning};

const WEBP: &str = "EXT_texture_webp";
const CLAMP_TO_EDGE: u32 = 33071;
const REPEAT: u32 = 10497;

/// The looks of material slots, by their names. A GLB or an OBJ that an [`Export`](crate::Export)
/// writes gives them to its meshes.
///
/// ```
/// use hullsmith::{Export, FractureParams, Import, Mesh, fracture};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("pieces.glb");
///
/// let pieces = fracture(&Mesh::load("data/mug.obj")?, &FractureParams::default())?;
/// let materials = Import::default().load_materials("data/mug.obj")?.color("inside", [0.8, 0.4, 0.3])?;
/// Export::default().materials(materials).save_pieces(path, &pieces)?;
/// # Ok::<(), hullsmith::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Materials {
    pub(super) by_name: BTreeMap<String, Material>,
    /// As in glTF, which the materials and each other refer to by index.
    pub(super) textures: Vec<Value>,
    pub(super) samplers: Vec<Value>,
    pub(super) images: Vec<Image>,
    /// The glTF extensions of the source, each with whether it is required.
    pub(super) extensions: Vec<(String, bool)>,
    /// The files that they were read from.
    pub(super) files: Vec<PathBuf>,
    pub(super) warnings: Vec<Warning>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Material {
    /// As in glTF, whatever the source. Opacity is the fourth number of `baseColorFactor`, and tiling is
    /// the `KHR_texture_transform` of `baseColorTexture`.
    pub gltf: Value,
    /// Its statements, if it is from a material library. A file's name is split off the end of one.
    pub library: Option<Vec<(String, Option<PathBuf>)>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Image {
    /// As in glTF. It says where the image is only if that could not be read.
    pub gltf: Value,
    pub content: Option<(ImageKind, Arc<[u8]>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ImageKind {
    Png,
    Jpeg,
    Webp,
    Ktx2,
}

impl ImageKind {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xFF, 0xD8, 0xFF, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::Webp),
            [0xAB, b'K', b'T', b'X', ..] => Some(Self::Ktx2),
            _ => None,
        }
    }

    /// The extension of such a file, and the end of its media type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpeg",
            Self::Webp => "webp",
            Self::Ktx2 => "ktx2",
        }
    }
}

impl Materials {
    /// Gives the slot called `name` a colour: red, green and blue from 0 to 1, in linear light. It
    /// tints the slot's image, if there is one.
    ///
    /// # Errors
    ///
    /// If a number is out of range.
    pub fn color(mut self, name: &str, [red, green, blue]: [f64; 3]) -> Result<Self> {
        let is_sound = [red, green, blue].iter().all(|part| (0.0..=1.0).contains(part));
        require(is_sound, "color", "its red, green and blue must be from 0 to 1")?;
        self.restyled(name)["baseColorFactor"] = json!([red, green, blue, 1.0]);
        Ok(self)
    }

    /// Gives the slot called `name` the image in a PNG, JPEG or WebP file, which repeats.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io), or [`Error::BadFile`](crate::Error::BadFile) for another file.
    pub fn image(mut self, name: &str, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let image = self.add_image(&read_file(path)?, path)?;
        self.files.push(path.into());
        self.restyled(name)["baseColorTexture"] = self.add_texture(image, [false; 2]);
        Ok(self)
    }

    /// The material libraries and images that the model names, and that could not be read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Adds the content of the file at `path`, and returns its index.
    pub(super) fn add_image(&mut self, bytes: &[u8], path: &Path) -> Result<usize> {
        let kind = ImageKind::of(bytes).filter(|&kind| kind != ImageKind::Ktx2);
        let kind =
            kind.ok_or_else(|| Fault::new("the image must be a PNG, a JPEG or a WebP").in_file(path))?;
        self.images.push(Image { gltf: json!({}), content: Some((kind, bytes.into())) });
        Ok(self.images.len() - 1)
    }

    /// Returns a reference to a new texture, which repeats along u and v unless it `is_clamped` there.
    pub(super) fn add_texture(&mut self, image: usize, is_clamped: [bool; 2]) -> Value {
        let mut texture = json!({ "source": image });
        if matches!(self.images[image].content, Some((ImageKind::Webp, _))) {
            texture = json!({ "extensions": { WEBP: texture } });
            self.use_extension(WEBP, true);
        }
        if is_clamped.contains(&true) {
            let [u, v] = is_clamped.map(|is_clamped| if is_clamped { CLAMP_TO_EDGE } else { REPEAT });
            texture["sampler"] = self.samplers.len().into();
            self.samplers.push(json!({ "wrapS": u, "wrapT": v }));
        }
        self.textures.push(texture);
        json!({ "index": self.textures.len() - 1 })
    }

    pub(super) fn use_extension(&mut self, name: &str, is_required: bool) {
        match self.extensions.iter_mut().find(|(known, _)| known == name) {
            Some((_, was_required)) => *was_required |= is_required,
            None => self.extensions.push((name.into(), is_required)),
        }
    }

    /// The colour and the image of a slot, to be changed. What a library said of it no longer holds.
    fn restyled(&mut self, name: &str) -> &mut Value {
        let material = self.by_name.entry(name.into()).or_insert_with(Material::plain);
        material.library = None;
        if !material.gltf["pbrMetallicRoughness"].is_object() {
            material.gltf["pbrMetallicRoughness"] = json!({});
        }
        &mut material.gltf["pbrMetallicRoughness"]
    }

    /// Whether a slot of `mesh` has an image, and the mesh no texture coordinates to place it by.
    pub(super) fn lack_coordinates_on(&self, mesh: &Mesh) -> bool {
        let mut own = mesh.material_names().iter().filter_map(|name| self.by_name.get(name));
        mesh.attribute::<2>(&Attribute::Uv(0)).is_none()
            && own.any(|material| self.color_image(material).is_some())
    }

    /// The image that gives a material its colour, with its index.
    pub(super) fn color_image(&self, material: &Material) -> Option<(usize, &Image)> {
        let texture = material.gltf["pbrMetallicRoughness"]["baseColorTexture"]["index"].as_u64()?;
        let texture = self.textures.get(texture as usize)?;
        let index = texture["source"].as_u64().or(texture["extensions"][WEBP]["source"].as_u64())? as usize;
        Some((index, self.images.get(index)?))
    }
}

impl Material {
    /// White, and not a metal.
    pub fn plain() -> Self {
        Self { gltf: json!({ "pbrMetallicRoughness": { "metallicFactor": 0.0 } }), library: None }
    }
}
