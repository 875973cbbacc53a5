//! The default scene of a glTF as a tree, with each mesh read once.

use std::collections::btree_map::{BTreeMap, Entry};

use super::accessor::Accessors;
use super::buffers::Buffers;
use super::document::{self, Document, item, parse_json};
use super::primitive::{self, Pose};
use super::scene::{Instancing, Placed, default_scene, local_transform};
use super::{Chunks, animation, chunks, cost, decompress, host, use_material, weights};
use crate::geometry::{Mat4, Rigid, Trs, Turn, Vec3};
use crate::io::fault::Fault;
use crate::io::file::Companions;
use crate::io::read::builder::{Budget, Builder};
use crate::scene::graph::Skin;
use crate::scene::{Node, Scene};

/// A mesh of the scene, unless it has no triangles, and the joints of its vertices.
type Read = (Option<usize>, Vec<Vec<(u32, f64)>>);

pub(in crate::io::read) fn read(bytes: &[u8], companions: Companions) -> Result<Scene, Fault> {
    let Chunks { json, blob } = chunks(bytes)?;
    let json = parse_json(&json)?;
    let document = Document::new(&json)?;
    let buffers = Buffers::new(&document, blob.as_deref(), companions);
    let accessors = Accessors { buffers: &buffers, decompressed: None };
    let (placed, materials) = (default_scene(&document)?, document.material_names());
    // The index in the scene of each node of the file.
    let mut places = vec![None; document.nodes.len()];
    placed.iter().enumerate().for_each(|(at, own)| places[own.index.value()] = Some(at));

    let (mut scene, mut budget) = (Scene::default(), Budget::default());
    for Placed { index, parent, node, .. } in &placed {
        let parent = parent.and_then(|parent| places[parent.value()]);
        scene.add_node(Node { parent, origin: Some(index.value()), ..described(node, &document) })?;
    }
    let mut meshes = BTreeMap::new();
    for (at, Placed { node, .. }) in placed.iter().enumerate().filter(|(_, own)| own.is_visible) {
        let Some(index) = node.mesh else { continue };
        let mesh = item(&document.meshes, index, "mesh")?;
        let bones = node.skin.map(|skin| bones(item(&document.skins, skin, "skin")?, &places, accessors));
        let bones = bones.transpose()?.unwrap_or_default();
        let key =
            (index, bones.len(), Vec::from_iter(weights(node, mesh).iter().map(|weight| weight.to_bits())));
        let (own, influences): &Read = match meshes.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                budget.add(cost(&document, node, mesh))?;
                new.insert(read_mesh(&mut scene, accessors, node, mesh, bones.len(), &materials)?)
            }
        };
        let instancing = Instancing::of(node)?;
        budget.add((influences.len() + bones.len()) as u64 + instancing.count(&document))?;
        if node.extensions["EXT_mesh_gpu_instancing"].is_null() {
            scene.nodes[at].mesh = *own;
            scene.nodes[at].skin = (!bones.is_empty()).then(|| Skin { bones, weights: influences.clone() });
            continue;
        }
        for transform in instancing.transforms(accessors)? {
            scene.add_node(Node {
                mesh: *own,
                ..Node::new(&scene.nodes[at].name).parent(at).transform(transform.into())
            })?;
        }
    }
    scene.animations = animation::read(&json["animations"], accessors, &places)?;
    scene.original.host = Some(host::whole(json, &buffers, companions)?.into());
    Ok(scene)
}

fn described(node: &document::Node, document: &Document) -> Node {
    let of_mesh = || document.meshes.get(node.mesh?.value())?.name.as_deref();
    let name: String = node.name.as_deref().or_else(of_mesh).unwrap_or_default().chars().take(256).collect();
    let extra = |(key, value): (&String, &serde_json::Value)| {
        (key.clone(), value.as_str().map_or_else(|| value.to_string(), String::from))
    };
    let turn = node.rotation.map_or(Turn::identity(), |parts| Turn::new_normalize(parts.into()));
    let pose = Rigid::from_parts(Vec3::from(node.translation.unwrap_or_default()).into(), turn);
    Node {
        extras: node.extras.as_object().into_iter().flatten().map(extra).collect(),
        rest: node.matrix.is_none().then(|| Trs { pose, scale: node.scale.unwrap_or([1.0; 3]).into() }),
        ..Node::new(&name).transform(local_transform(node).into())
    }
}

fn bones(
    skin: &document::Skin,
    places: &[Option<usize>],
    accessors: Accessors,
) -> Result<Vec<(usize, Mat4)>, Fault> {
    let binds = skin
        .inverse_bind_matrices
        .map(|own| accessors.read_exactly::<16>(own, skin.joints.len()))
        .transpose()?;
    let bone = |(at, joint): (usize, &gltf::json::Index<_>)| {
        let node = places.get(joint.value()).copied().flatten();
        let node =
            node.ok_or_else(|| Fault::new(format!("a skin's joint, node {joint}, is not in the scene")))?;
        Ok((node, binds.as_ref().map_or(Mat4::identity(), |all| Mat4::from_column_slice(&all[at]))))
    };
    skin.joints.iter().enumerate().map(bone).collect()
}

fn read_mesh(
    scene: &mut Scene,
    accessors: Accessors,
    node: &document::Node,
    mesh: &document::Mesh,
    bones: usize,
    materials: &[String],
) -> Result<Read, Fault> {
    let (mut builder, mut influences) = (Builder::default(), Vec::new());
    let pose = Pose { weights: weights(node, mesh), transform: Mat4::identity(), joints: &[] };
    for primitive in &mesh.primitives {
        let (decompressed, first) = (decompress(accessors.buffers, primitive)?, builder.positions.len());
        let accessors = Accessors { decompressed: decompressed.as_ref(), ..accessors };
        use_material(&mut builder, primitive, materials);
        primitive::add(&mut builder, accessors, primitive, &pose)?;
        if bones > 0 {
            influences.extend(primitive::influences(
                accessors,
                primitive,
                bones,
                builder.positions.len() - first,
            )?);
        }
    }
    let mesh = builder.has_a_shape().then(|| builder.into_mesh()).transpose()?;
    Ok((mesh.map(|mesh| scene.add_mesh(mesh)), influences))
}
