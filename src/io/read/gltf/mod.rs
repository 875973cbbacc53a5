//! glTF 2.0 and its binary form: the triangles of the default scene, as it stands with no animation.

mod accessor;
mod animation;
mod buffers;
mod document;
#[cfg(feature = "draco")]
mod draco;
pub(super) mod graph;
mod host;
pub(super) mod materials;
#[cfg(feature = "meshopt")]
mod meshopt;
mod primitive;
mod scene;

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};

use gltf::json::{mesh::Semantic, validation::Checked::Valid};
use nalgebra::Matrix4;

use self::accessor::{Accessors, Decompressed};
use self::buffers::Buffers;
use self::document::{DRACO, Document, Mesh, Node, Primitive, item, parse_json};
use self::primitive::{Pose, active_targets, joint_sets};
use self::scene::{Instancing, Placed};
use super::builder::{Budget, Builder};
use crate::io::fault::Fault;
use crate::io::file::Companions;

/// The corners that each use of a primitive counts as besides, as even an empty one takes time and a name.
const READ_COST: u64 = 16;

pub(super) fn read(bytes: &[u8], companions: Companions) -> Result<Builder, Fault> {
    let Chunks { json, blob } = chunks(bytes)?;
    let document = Document::new(&parse_json(&json)?)?;
    let mut shown = Vec::new();
    for placed in scene::default_scene(&document)?.into_iter().filter(|placed| placed.is_visible) {
        if let Some(mesh) = placed.node.mesh {
            shown.push((placed, item(&document.meshes, mesh, "mesh")?));
        }
    }
    shown.retain(|(_, mesh)| !mesh.primitives.is_empty());
    check_size(&document, &shown)?;

    let buffers = Buffers::new(&document, blob.as_deref(), companions);
    let accessors = Accessors { buffers: &buffers, decompressed: None };
    let skins = scene::joint_transforms(&document, accessors)?;
    let materials = document.material_names();
    let (mut builder, mut meshes) = (Builder::default(), BTreeMap::new());
    for (Placed { node, transform, .. }, mesh) in shown {
        let (transform, joints) = match node.skin {
            Some(skin) => {
                item(&document.skins, skin, "skin")?;
                (Matrix4::identity(), &skins[skin.value()][..])
            }
            None => (transform, &[][..]),
        };
        let decompressed = match meshes.entry(node.mesh) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let each = mesh.primitives.iter().map(|primitive| decompress(&buffers, primitive));
                new.insert(each.collect::<Result<Vec<_>, _>>()?)
            }
        };
        for instance in Instancing::of(node)?.transforms(accessors)? {
            builder.start_object(node.name.as_ref().or(mesh.name.as_ref()).map_or("", String::as_str));
            let pose = Pose { weights: weights(node, mesh), transform: transform * instance, joints };
            for (primitive, decompressed) in mesh.primitives.iter().zip(&*decompressed) {
                use_material(&mut builder, primitive, &materials);
                let accessors = Accessors { decompressed: decompressed.as_ref(), ..accessors };
                primitive::add(&mut builder, accessors, primitive, &pose)?;
            }
        }
    }
    Ok(builder)
}

/// The last of the `materials` stands for none.
fn use_material(builder: &mut Builder, primitive: &Primitive, materials: &[String]) {
    let none = materials.len() - 1;
    if none > 0 {
        builder.use_material(&materials[primitive.material.map_or(none, |index| index.min(none))]);
    }
}

/// What a primitive holds in Draco's form, unless it also has that uncompressed, which is more exact.
fn decompress(buffers: &Buffers, primitive: &Primitive) -> Result<Option<Decompressed>, Fault> {
    let document = buffers.document;
    let positions = primitive.attributes.get(&Valid(Semantic::Positions));
    let positions = positions.and_then(|index| document.accessors.get(index.value()));
    let is_required = document.extensions_required.iter().any(|name| name == DRACO);
    let is_needed = positions.is_some_and(|own| is_required || own.buffer_view.is_none());
    match primitive.extensions.get(DRACO).filter(|_| is_needed) {
        #[cfg(feature = "draco")]
        Some(compression) => draco::decompress(buffers, primitive, compression).map(Some),
        #[cfg(not(feature = "draco"))]
        Some(_) => Err(super::needs_feature(DRACO, "draco")),
        None => Ok(None),
    }
}

pub(super) struct Chunks<'a> {
    pub json: Cow<'a, [u8]>,
    blob: Option<Cow<'a, [u8]>>,
}

pub(super) fn chunks(bytes: &[u8]) -> Result<Chunks<'_>, Fault> {
    if !bytes.starts_with(b"glTF") {
        return Ok(Chunks { json: bytes.into(), blob: None });
    }
    // The crate subtracts the header's size from this length unchecked.
    if bytes.get(8..).and_then(<[u8]>::first_chunk).is_none_or(|length| u32::from_le_bytes(*length) < 12) {
        return Err(Fault::new("the GLB header is cut short"));
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(|error| Fault::new(format!("bad GLB: {error}")))?;
    Ok(Chunks { json: glb.json, blob: glb.bin })
}

fn weights<'a>(node: &'a Node, mesh: &'a Mesh) -> &'a [f32] {
    node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default()
}

/// A small file can show one mesh a great many times, so the counts are checked before any is read.
fn check_size(document: &Document, shown: &[(Placed, &Mesh)]) -> Result<(), Fault> {
    let mut budget = Budget::default();
    for (Placed { node, .. }, mesh) in shown {
        budget.add(cost(document, node, mesh).saturating_mul(Instancing::of(node)?.count(document)))?;
    }
    Ok(())
}

/// The corners that reading `mesh` once counts as.
fn cost(document: &Document, node: &Node, mesh: &Mesh) -> u64 {
    let of_primitive = |primitive: &Primitive| {
        let [indices, vertices] = document.counts(primitive);
        let passes = active_targets(primitive, weights(node, mesh)).count() + joint_sets(primitive).count();
        let targets = primitive.targets.as_ref().map_or(0, Vec::len);
        let corners = indices.max(vertices.saturating_mul(passes.max(1) as u64));
        corners.saturating_add(READ_COST + targets as u64)
    };
    mesh.primitives.iter().map(of_primitive).fold(0, u64::saturating_add)
}
