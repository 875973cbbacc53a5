//! The parts of a glTF's JSON that shape its geometry.
//!
//! Nothing else is parsed, so that no fault elsewhere stands in the way. Nodes, primitives and views
//! are not the `gltf` crate's, which rounds transforms to `f32` and drops the extensions that it does not know.

use std::collections::BTreeMap;

use gltf::json::mesh::{Mode, MorphTarget, Semantic};
use gltf::json::{Accessor, Asset, Buffer, Index, validation::Checked};
use serde::Deserialize;
use serde_json::Value;

use crate::io::fault::Fault;
use crate::io::read::looks::slot_names;
use crate::io::read::needs_feature;
use crate::io::text::{self, quoted};

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
const READ: [&str; 4] = [DRACO, "KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_node_visibility"];
/// An extension whose name goes on like this after its vendor leaves the triangles as they are.
const HARMLESS: &str = "materials_ texture_ packing_ techniques_ technique_ blend lights_ audio animation_ \
    interactivity xmp physics_ implicit_shapes collider node_selectability node_hoverability";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Document {
    #[serde(rename = "asset")]
    _asset: Asset,
    pub scene: Option<Index<Scene>>,
    #[serde(default)]
    pub scenes: Vec<Scene>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    #[serde(default)]
    pub meshes: Vec<Mesh>,
    #[serde(default)]
    pub skins: Vec<Skin>,
    #[serde(default)]
    pub accessors: Vec<Accessor>,
    #[serde(default)]
    pub buffer_views: Vec<View>,
    #[serde(default)]
    pub buffers: Vec<Buffer>,
    #[serde(default)]
    pub materials: Value,
    #[serde(default)]
    pub extensions_required: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index<Node>>,
}

#[derive(Deserialize)]
pub(super) struct Node {
    pub name: Option<String>,
    pub children: Option<Vec<Index<Node>>>,
    pub mesh: Option<Index<Mesh>>,
    pub skin: Option<Index<Skin>>,
    pub weights: Option<Vec<f32>>,
    pub matrix: Option<[f64; 16]>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    #[serde(default)]
    pub extras: Value,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    #[serde(default)]
    pub joints: Vec<Index<Node>>,
    pub inverse_bind_matrices: Option<Index<Accessor>>,
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub name: Option<String>,
    pub primitives: Vec<Primitive>,
    pub weights: Option<Vec<f32>>,
}

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub attributes: BTreeMap<Checked<Semantic>, Index<Accessor>>,
    pub indices: Option<Index<Accessor>>,
    pub material: Option<usize>,
    #[serde(default)]
    pub mode: Checked<Mode>,
    pub targets: Option<Vec<MorphTarget>>,
    #[serde(default)]
    pub extensions: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: Index<Buffer>,
    #[serde(default)]
    pub byte_offset: u64,
    pub byte_length: u64,
    pub byte_stride: Option<usize>,
    #[serde(default)]
    pub extensions: Value,
}

pub(super) fn item<'a, T, Kind>(list: &'a [T], index: Index<Kind>, what: &str) -> Result<&'a T, Fault> {
    list.get(index.value()).ok_or_else(|| Fault::new(format!("{what} {index} does not exist")))
}

/// The JSON, with each whole number as an integer, as the specification lets 5126 be written `5126.0`.
pub(super) fn parse_json(bytes: &[u8]) -> Result<Value, Fault> {
    let mut json = serde_json::from_str(text::decode(bytes).trim_end_matches('\0'))
        .map_err(|error| Fault::at(error.line().max(1), format!("bad JSON: {error}")))?;
    // Materials are passed on as they are written, and of their numbers only two are integers.
    let mut waiting: Vec<(&mut Value, bool)> = vec![(&mut json, false)];
    while let Some((value, is_kept)) = waiting.pop() {
        match value {
            Value::Array(items) => waiting.extend(items.iter_mut().map(|item| (item, is_kept))),
            Value::Object(fields) => waiting.extend(fields.iter_mut().map(|(key, field)| {
                (field, key == "materials" || (is_kept && key != "index" && key != "texCoord"))
            })),
            Value::Number(number) if number.is_f64() && !is_kept => {
                // Comparing bits leaves -0 as it is.
                let whole = number.as_f64().filter(|&own| (own as u64 as f64).to_bits() == own.to_bits());
                whole.into_iter().for_each(|whole| *number = (whole as u64).into());
            }
            _ => {}
        }
    }
    Ok(json)
}

impl Document {
    pub fn new(json: &Value) -> Result<Self, Fault> {
        let required = json["extensionsRequired"].as_array().into_iter().flatten();
        required.filter_map(Value::as_str).try_for_each(check_extension)?;
        Self::deserialize(json).map_err(|error| Fault::new(format!("not glTF 2.0: {error}")))
    }

    /// The items that an accessor claims to have.
    pub fn count(&self, accessor: Index<Accessor>) -> u64 {
        self.accessors.get(accessor.value()).map_or(0, |own| own.count.0)
    }

    /// The indices that a primitive claims to have, and the vertices.
    pub fn counts(&self, primitive: &Primitive) -> [u64; 2] {
        let vertices = primitive.attributes.values().map(|&accessor| self.count(accessor)).fold(0, u64::max);
        [primitive.indices.map_or(0, |accessor| self.count(accessor)), vertices]
    }

    /// As [`slot_names`].
    pub fn material_names(&self) -> Vec<String> {
        slot_names(self.materials.as_array().into_iter().flatten().map(|material| material["name"].as_str()))
    }
}

fn check_extension(name: &str) -> Result<(), Fault> {
    if MESHOPT.contains(&name) {
        return if cfg!(feature = "meshopt") { Ok(()) } else { Err(needs_feature(name, "meshopt")) };
    }
    let subject = name.split_once('_').map_or(name, |(_vendor, subject)| subject);
    if READ.contains(&name) || HARMLESS.split(' ').any(|start| subject.starts_with(start)) {
        return Ok(());
    }
    Err(Fault::new(format!(
        "it requires the extension {}, which may change the geometry and is not read",
        quoted(name)
    )))
}
