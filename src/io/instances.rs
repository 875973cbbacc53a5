//! Where a glTF file puts its meshes: the default scene's nodes, and their instances.

use gltf::json::{self, Index, Root};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};

use super::Fault;
use super::accessor::Buffers;
use super::gltf::item;
use crate::geometry::Vec3;

/// The accessors of a node's `EXT_mesh_gpu_instancing`.
#[derive(serde::Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Instancing {
    translation: Option<Index<json::Accessor>>,
    rotation: Option<Index<json::Accessor>>,
    scale: Option<Index<json::Accessor>>,
}

impl Instancing {
    /// The instances that the accessors claim.
    pub fn count(&self, root: &Root) -> u64 {
        let accessors = [self.translation, self.rotation, self.scale].into_iter().flatten();
        accessors
            .filter_map(|index| root.accessors.get(index.value()))
            .map(|own| own.count.0)
            .max()
            .unwrap_or(1)
    }

    pub fn transforms(&self, buffers: &Buffers) -> Result<Vec<Matrix4<f64>>, Fault> {
        let [translations, scales] = [self.translation, self.scale]
            .map(|index| index.map_or(Ok(Vec::new()), |index| buffers.read::<3>(index)));
        let (translations, scales) = (translations?, scales?);
        let rotations = self.rotation.map_or(Ok(Vec::new()), |index| buffers.read::<4>(index))?;
        let one = |at: usize| {
            placement(
                translations.get(at).copied().unwrap_or_default(),
                rotations.get(at).copied().unwrap_or([0.0, 0.0, 0.0, 1.0]),
                scales.get(at).copied().unwrap_or([1.0; 3]),
            )
        };
        Ok((0..translations.len().max(rotations.len()).max(scales.len()).max(1)).map(one).collect())
    }
}

/// A node's index, its mesh and its place in the scene.
type Placed<'a> = (usize, &'a json::Mesh, Matrix4<f64>);

pub(super) fn placed(root: &Root) -> Result<Vec<Placed<'_>>, Fault> {
    let mut visited = vec![false; root.nodes.len()];
    let mut waiting: Vec<_> =
        top_nodes(root)?.into_iter().rev().map(|node| (node, Matrix4::identity())).collect();
    let mut placed = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(Fault::new(format!("node {index} has two parents, or is its own ancestor")));
        }
        let transform = parent * local_transform(node);
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, transform)));
        if let Some(mesh) = node.mesh {
            // The specification has a skinned mesh ignore its node's transform.
            let transform = if node.skin.is_some() { Matrix4::identity() } else { transform };
            placed.push((index.value(), item(&root.meshes, mesh, "mesh")?, transform));
        }
    }
    Ok(placed)
}

fn top_nodes(root: &Root) -> Result<Vec<Index<json::Node>>, Fault> {
    if !root.scenes.is_empty() {
        return Ok(item(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children: rustc_hash::FxHashSet<usize> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    Ok((0..root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect())
}

fn local_transform(node: &json::Node) -> Matrix4<f64> {
    if let Some(matrix) = node.matrix {
        return Matrix4::from_column_slice(&matrix).cast();
    }
    let wide = |vector: [f32; 3]| vector.map(f64::from);
    placement(
        wide(node.translation.unwrap_or_default()),
        node.rotation.unwrap_or_default().0.map(f64::from),
        wide(node.scale.unwrap_or([1.0; 3])),
    )
}

fn placement(translation: [f64; 3], rotation: [f64; 4], scale: [f64; 3]) -> Matrix4<f64> {
    let rotation = UnitQuaternion::new_normalize(Quaternion::from(rotation));
    Matrix4::new_translation(&Vec3::from(translation))
        * rotation.to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&Vec3::from(scale))
}
