//! Where a glTF file puts its meshes: the default scene's nodes, their instances and their joints.

use gltf::json::{Accessor, Index};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::accessor::Accessors;
use super::document::{Document, Node, Skin, item};
use crate::geometry::Vec3;
use crate::io::fault::Fault;

/// A node, with its place in the scene.
pub(super) struct Placed<'a> {
    pub index: Index<Node>,
    pub parent: Option<Index<Node>>,
    pub node: &'a Node,
    pub transform: Matrix4<f64>,
    pub is_visible: bool,
}

/// The nodes of the default scene, each before its children.
pub(super) fn default_scene(document: &Document) -> Result<Vec<Placed<'_>>, Fault> {
    if document.scenes.is_empty() {
        return descend(document, &roots(document));
    }
    descend(document, &item(&document.scenes, document.scene.unwrap_or(Index::new(0)), "scene")?.nodes)
}

fn roots(document: &Document) -> Vec<Index<Node>> {
    let children: FxHashSet<usize> =
        document.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    let parentless = (0..document.nodes.len()).filter(|node| !children.contains(node));
    parentless.map(|node| Index::new(node as u32)).collect()
}

fn descend<'a>(document: &'a Document, tops: &[Index<Node>]) -> Result<Vec<Placed<'a>>, Fault> {
    let mut visited = vec![false; document.nodes.len()];
    let mut waiting: Vec<_> = tops.iter().rev().map(|&top| (top, None, Matrix4::identity(), true)).collect();
    let mut placed = Vec::new();
    while let Some((index, parent, above, is_parent_visible)) = waiting.pop() {
        let node = item(&document.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(Fault::new(format!("node {index} has two parents, or is its own ancestor")));
        }
        let transform = above * local_transform(node);
        let is_visible = is_parent_visible && node.extensions["KHR_node_visibility"]["visible"] != false;
        waiting.extend(
            node.children.iter().flatten().rev().map(|&child| (child, Some(index), transform, is_visible)),
        );
        placed.push(Placed { index, parent, node, transform, is_visible });
    }
    Ok(placed)
}

/// For each skin and each of its joints, the map from the mesh's own frame into the scene.
pub(super) fn joint_transforms(
    document: &Document,
    accessors: Accessors,
) -> Result<Vec<Vec<Matrix4<f64>>>, Fault> {
    if document.nodes.iter().all(|node| node.skin.is_none()) {
        return Ok(Vec::new());
    }
    let mut in_scene = vec![None; document.nodes.len()];
    for placed in descend(document, &roots(document))? {
        in_scene[placed.index.value()] = Some(placed.transform);
    }
    let of_skin = |skin: &Skin| {
        let mut transforms = Vec::new();
        for joint in &skin.joints {
            let found = in_scene.get(joint.value()).copied().flatten();
            transforms.push(
                found.ok_or_else(|| Fault::new(format!("a skin's joint, node {joint}, is in no scene")))?,
            );
        }
        if let Some(accessor) = skin.inverse_bind_matrices {
            let unbinding = accessors.read_exactly::<16>(accessor, transforms.len())?;
            for (transform, unbind) in transforms.iter_mut().zip(unbinding) {
                *transform *= Matrix4::from_column_slice(&unbind);
            }
        }
        Ok(transforms)
    };
    document.skins.iter().map(of_skin).collect()
}

/// The accessors of a node's `EXT_mesh_gpu_instancing`. With none, there is one instance.
#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Instancing {
    translation: Option<Index<Accessor>>,
    rotation: Option<Index<Accessor>>,
    scale: Option<Index<Accessor>>,
}

impl Instancing {
    pub fn of(node: &Node) -> Result<Self, Fault> {
        Option::deserialize(&node.extensions["EXT_mesh_gpu_instancing"]["attributes"])
            .map(Option::unwrap_or_default)
            .map_err(|error| Fault::new(format!("bad instancing: {error}")))
    }

    /// The instances that the accessors claim.
    pub fn count(&self, document: &Document) -> u64 {
        let accessors = [self.translation, self.rotation, self.scale].into_iter().flatten();
        accessors.map(|accessor| document.count(accessor)).fold(1, u64::max)
    }

    pub fn transforms(
        &self,
        accessors: Accessors,
    ) -> Result<impl Iterator<Item = Matrix4<f64>> + use<>, Fault> {
        let translations = self.translation.map_or(Ok(Vec::new()), |index| accessors.read::<3>(index))?;
        let rotations = self.rotation.map_or(Ok(Vec::new()), |index| accessors.read::<4>(index))?;
        let scales = self.scale.map_or(Ok(Vec::new()), |index| accessors.read::<3>(index))?;
        let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
        Ok((0..count).map(move |at| {
            placement(translations.get(at).copied(), rotations.get(at).copied(), scales.get(at).copied())
        }))
    }
}

pub(super) fn local_transform(node: &Node) -> Matrix4<f64> {
    match node.matrix {
        Some(matrix) => Matrix4::from_column_slice(&matrix),
        None => placement(node.translation, node.rotation, node.scale),
    }
}

fn placement(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> Matrix4<f64> {
    let rotation = UnitQuaternion::new_normalize(rotation.map_or(Quaternion::identity(), Quaternion::from));
    Matrix4::new_translation(&Vec3::from(translation.unwrap_or_default()))
        * rotation.to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&Vec3::from(scale.unwrap_or([1.0; 3])))
}
