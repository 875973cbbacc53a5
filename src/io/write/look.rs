//! Materials as the formats other than glTF hold them: a few numbers, and images in files.
//!
//! Few programs follow a texture's tiling in those formats, so it is applied to the texture coordinates.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use nalgebra::{Matrix2, Vector2};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::format::MaterialSupport;
use super::image::ImageFile;
use crate::io::materials::Materials;
use crate::io::names::{Names, plain};
use crate::{Attribute, Mesh};

#[derive(Default)]
pub(super) struct Looks {
    /// Those of the slots that the meshes use.
    pub by_slot: BTreeMap<String, Look>,
    /// What the format has no place for.
    pub dropped: BTreeSet<String>,
}

pub(super) struct Look {
    /// Plain and unique.
    pub name: String,
    pub index: usize,
    /// Red, green, blue and opacity.
    pub color: [f64; 4],
    /// The opacity under which nothing shows, if all above is solid.
    pub cutoff: Option<f64>,
    pub metallic: f64,
    pub roughness: f64,
    pub emission: [f64; 3],
    pub maps: Vec<Map>,
    /// Those of its material library, which then stand for all the rest.
    pub statements: Option<Vec<(String, Option<PathBuf>)>>,
    placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Color,
    /// The fourth channel of the colour's image.
    Opacity,
    Normal,
    Emission,
    MetallicRoughness,
    Occlusion,
}

impl Role {
    pub const ALL: &[Self] =
        &[Self::Color, Self::Opacity, Self::Normal, Self::Emission, Self::MetallicRoughness, Self::Occlusion];

    /// Its name in a warning, and the reference to its texture in a glTF `material`.
    fn in_gltf(self, material: &Value) -> (&'static str, &Value) {
        match self {
            Self::Color => ("colour", base(material, "Texture")),
            Self::Opacity if is_see_through(material) => ("opacity", base(material, "Texture")),
            Self::Opacity => ("opacity", &Value::Null),
            Self::Normal => ("normal", &material["normalTexture"]),
            Self::Emission => ("emission", &material["emissiveTexture"]),
            Self::MetallicRoughness => {
                ("roughness", &material["pbrMetallicRoughness"]["metallicRoughnessTexture"])
            }
            Self::Occlusion => ("occlusion", &material["occlusionTexture"]),
        }
    }
}

pub(super) struct Map {
    pub role: Role,
    pub image: ImageFile,
    /// Across and down.
    pub wrap: [Wrap; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

/// Where a texture lies: by which set of coordinates, and how those are mapped.
#[derive(Clone, Copy, PartialEq)]
struct Placement {
    set: u64,
    linear: Matrix2<f64>,
    offset: Vector2<f64>,
}

/// The faces of a mesh that have one look.
pub(super) struct Part<'a> {
    pub name: String,
    pub mesh: Cow<'a, Mesh>,
    pub look: Option<&'a Look>,
}

const SPECULAR_GLOSSINESS: &str = "KHR_materials_pbrSpecularGlossiness";

impl Looks {
    pub fn new<'a>(
        materials: &Materials,
        support: MaterialSupport,
        meshes: impl Iterator<Item = &'a Mesh>,
    ) -> Self {
        let used = |mesh: &'a Mesh| {
            let slots: BTreeSet<u32> = mesh.materials().iter().copied().collect();
            slots.into_iter().map(|slot| &mesh.material_names()[slot as usize])
        };
        let slots: BTreeSet<&String> = meshes.flat_map(used).collect();
        let (mut looks, mut names, mut files) = (Self::default(), Names::default(), FxHashMap::default());
        for (slot, material) in slots.into_iter().filter_map(|slot| materials.by_name.get_key_value(slot)) {
            let MaterialSupport::Looks { maps, images, statements, .. } = support else {
                looks
                    .dropped
                    .extend(matches!(support, MaterialSupport::None).then(|| "the materials' looks".into()));
                break;
            };
            let mut look = Look::of(&material.gltf, names.unique(&plain(slot)), looks.by_slot.len());
            look.statements = material.library.clone().filter(|_| statements);
            if look.statements.is_none() {
                let mut file = |index: usize| {
                    let (kind, bytes) = materials.images.get(index)?.content.as_ref()?;
                    files
                        .entry(bytes.as_ptr())
                        .or_insert_with(|| ImageFile::new(*kind, bytes, images))
                        .clone()
                };
                let lost = look.add_maps(materials, &material.gltf, maps, &mut file);
                looks.dropped.extend(lost);
            }
            looks.by_slot.insert(slot.clone(), look);
        }
        looks
    }

    /// The faces of `mesh` by their look. Those without one come first.
    fn split<'a>(&'a self, mesh: &'a Mesh) -> Vec<(Option<&'a Look>, Cow<'a, Mesh>)> {
        let of_slot: Vec<_> = mesh.material_names().iter().map(|name| self.by_slot.get(name)).collect();
        let mut groups = BTreeMap::<_, (_, Vec<u32>)>::new();
        for face in 0..mesh.triangles().len() {
            let look = mesh.materials().get(face).and_then(|&slot| of_slot[slot as usize]);
            groups.entry(look.map(|look| look.index)).or_insert((look, Vec::new())).1.push(face as u32);
        }
        let is_whole = groups.len() == 1;
        let part = |faces| if is_whole { Cow::Borrowed(mesh) } else { Cow::Owned(mesh.part(faces)) };
        groups.into_values().map(|(look, faces)| (look, part(faces))).collect()
    }

    /// The mesh `name` as visuals that have one look each.
    pub fn parts<'a>(&'a self, name: &str, mesh: &'a Mesh) -> Vec<Part<'a>> {
        let groups = self.split(mesh);
        let is_whole = groups.len() == 1;
        let part = |(index, (look, mesh))| {
            let name = if is_whole { format!("{name}_visual") } else { format!("{name}_visual_{index}") };
            Part { name, mesh, look }
        };
        groups.into_iter().enumerate().map(part).collect()
    }

    /// The mesh with the first set of texture coordinates where its looks' images lie, if that is a change.
    pub fn placed_on(&self, mesh: &Mesh) -> Option<Mesh> {
        let mut own = mesh.material_names().iter().filter_map(|name| self.by_slot.get(name));
        own.find(|look| look.placement != Placement::of(&Value::Null))?;
        let first = mesh.channels.iter().position(|channel| channel.attribute == Attribute::Uv(0))?;
        let mut placed = mesh.emptied();
        for (look, part) in self.split(mesh) {
            let mut part = part.into_owned();
            if let Some(Placement { set, linear, offset }) = look.map(|look| look.placement) {
                let chosen = set.try_into().ok().and_then(|set| part.attribute::<2>(&Attribute::Uv(set)));
                let uvs = chosen.unwrap_or(part.channels[first].values.as_chunks().0).iter();
                let mapped =
                    uvs.flat_map(|&uv| <[f32; 2]>::from((linear * Vector2::from(uv).cast() + offset).cast()));
                part.channels[first].values = mapped.collect();
            }
            placed.append(&part);
        }
        Some(placed)
    }
}

impl Look {
    fn of(material: &Value, name: String, index: usize) -> Self {
        let (pbr, extensions) = (&material["pbrMetallicRoughness"], &material["extensions"]);
        let mut color = numbers(base(material, "Factor"), 1.0);
        if !is_see_through(material) {
            color[3] = 1.0;
        }
        let metal_by_default = if extensions[SPECULAR_GLOSSINESS].is_object() { 0.0 } else { 1.0 };
        Self {
            name,
            index,
            color,
            cutoff: (material["alphaMode"] == "MASK")
                .then(|| material["alphaCutoff"].as_f64().unwrap_or(0.5)),
            metallic: pbr["metallicFactor"].as_f64().unwrap_or(metal_by_default),
            roughness: pbr["roughnessFactor"].as_f64().unwrap_or(1.0),
            emission: numbers(&material["emissiveFactor"], 0.0),
            maps: Vec::new(),
            statements: None,
            placement: Placement::of(&Value::Null),
        }
    }

    pub fn map(&self, role: Role) -> Option<&Map> {
        self.maps.iter().find(|map| map.role == role)
    }

    /// Adds the maps of a glTF `material` that have one of the `roles`, and returns what is left out.
    fn add_maps(
        &mut self,
        materials: &Materials,
        material: &Value,
        roles: &[Role],
        file: &mut dyn FnMut(usize) -> Option<ImageFile>,
    ) -> Vec<String> {
        let extensions = material["extensions"].as_object().into_iter().flat_map(|all| all.keys());
        let mut lost: Vec<String> =
            extensions.map(|name| format!("the materials' `{}`", name.escape_debug())).collect();
        for &role in Role::ALL {
            let (name, reference) = role.in_gltf(material);
            let Some(texture) = item(&materials.textures, &reference["index"]) else { continue };
            // An extension gives the image in another encoding.
            let others = texture["extensions"].as_object().into_iter().flat_map(|all| all.values());
            let mut sources = [texture].into_iter().chain(others).filter_map(|own| own["source"].as_u64());
            let fits = self.maps.is_empty() || Placement::of(reference) == self.placement;
            let image = roles.contains(&role).then(|| sources.find_map(|index| file(index as usize)));
            match image {
                Some(Some(image)) if role == Role::Opacity && image.name.ends_with("jpeg") => {}
                Some(Some(image)) if fits => {
                    let sampler = item(&materials.samplers, &texture["sampler"]).unwrap_or(&Value::Null);
                    self.placement = Placement::of(reference);
                    self.maps.push(Map {
                        role,
                        image,
                        wrap: ["wrapS", "wrapT"].map(|axis| Wrap::of(&sampler[axis])),
                    });
                    continue;
                }
                Some(Some(_)) => lost.push(format!("the {name} maps that are tiled in a way of their own")),
                Some(None) => lost.push(format!("the {name} maps whose images cannot be read or converted")),
                None => lost.push(format!("the {name} maps")),
            }
            // These factors scale their maps, and would be far too strong alone.
            match role {
                Role::Emission => self.emission = [0.0; 3],
                Role::MetallicRoughness => self.metallic = 0.0,
                _ => {}
            }
        }
        lost
    }
}

fn item<'a>(list: &'a [Value], index: &Value) -> Option<&'a Value> {
    list.get(index.as_u64()? as usize)
}

fn numbers<const N: usize>(list: &Value, default: f64) -> [f64; N] {
    std::array::from_fn(|index| list[index].as_f64().unwrap_or(default))
}

/// The `Factor` or the `Texture` of the base colour, in either of glTF's models.
fn base<'a>(material: &'a Value, part: &str) -> &'a Value {
    let usual = material["pbrMetallicRoughness"].get(format!("baseColor{part}"));
    usual.unwrap_or(&material["extensions"][SPECULAR_GLOSSINESS][format!("diffuse{part}")])
}

fn is_see_through(material: &Value) -> bool {
    material["alphaMode"] == "BLEND" || material["alphaMode"] == "MASK"
}

impl Wrap {
    fn of(mode: &Value) -> Self {
        match mode.as_u64().map(|mode| mode as u32) {
            Some(gltf::json::texture::CLAMP_TO_EDGE) => Self::Clamp,
            Some(gltf::json::texture::MIRRORED_REPEAT) => Self::Mirror,
            _ => Self::Repeat,
        }
    }
}

impl Placement {
    /// By `KHR_texture_transform`, which scales, then turns, then shifts.
    fn of(reference: &Value) -> Self {
        let transform = &reference["extensions"]["KHR_texture_transform"];
        let (sine, cosine) = libm::sincos(transform["rotation"].as_f64().unwrap_or(0.0));
        let scale = Matrix2::from_diagonal(&numbers::<2>(&transform["scale"], 1.0).into());
        Self {
            set: transform["texCoord"].as_u64().or(reference["texCoord"].as_u64()).unwrap_or(0),
            linear: Matrix2::new(cosine, sine, -sine, cosine) * scale,
            offset: numbers::<2>(&transform["offset"], 0.0).into(),
        }
    }
}
