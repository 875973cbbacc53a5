//! glTF 2.0 and its binary form: the triangles of the default scene, in the scene's frame.

use std::path::Path;

use gltf::json::{self, Index, Root, mesh::Mode, mesh::Semantic, validation::Checked::Valid};
use nalgebra::{Matrix4, Quaternion, UnitQuaternion};

use super::accessor::Buffers;
use super::{Builder, Fault};
use crate::Attribute;
use crate::geometry::{Vec3, unit};
use crate::mesh::check_count;

const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) fn item<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, Fault> {
    list.get(index.value()).ok_or_else(|| Fault::new(format!("{what} {index} does not exist")))
}

pub(super) fn read(bytes: &[u8], folder: &Path) -> Result<Builder, Fault> {
    let (text, blob) = if bytes.starts_with(b"glTF") {
        // The crate subtracts the header's size from this length unchecked.
        if bytes.get(8..).and_then(<[u8]>::first_chunk).is_none_or(|length| u32::from_le_bytes(*length) < 12)
        {
            return Err(Fault::new("the GLB header is cut short"));
        }
        let glb = gltf::Glb::from_slice(bytes).map_err(|error| Fault::new(format!("bad GLB: {error}")))?;
        (glb.json, glb.bin)
    } else {
        (bytes.into(), None)
    };
    let (root, materials) = parse(&super::text::decode(&text))?;
    let buffers = Buffers::new(&root, blob.as_deref(), folder);

    let mut builder = Builder::default();
    let mut visited = vec![false; root.nodes.len()];
    let mut waiting: Vec<_> =
        top_nodes(&root)?.into_iter().rev().map(|node| (node, Matrix4::identity())).collect();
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
            placed.push((node, item(&root.meshes, mesh, "mesh")?, transform));
        }
    }
    for (node, mesh, transform) in placed {
        builder.start_object(node.name.as_ref().or(mesh.name.as_ref()).map_or("", String::as_str));
        for primitive in &mesh.primitives {
            let material = primitive.material.and_then(|index| materials.get(index.value()));
            if !materials.is_empty() {
                builder.use_material(material.map_or("default", String::as_str));
            }
            add_primitive(&mut builder, &buffers, primitive, &transform)?;
        }
    }
    Ok(builder)
}

/// Only what shapes the geometry is parsed, so that no fault or extension elsewhere stands in the way.
/// The materials' names come with it.
fn parse(text: &str) -> Result<(Root, Vec<String>), Fault> {
    const NEEDED: [&str; 9] = [
        "asset",
        "scene",
        "scenes",
        "nodes",
        "meshes",
        "accessors",
        "bufferViews",
        "buffers",
        "extensionsRequired",
    ];
    let mut parts: serde_json::Map<String, serde_json::Value> =
        serde_json::from_str(text.trim_end_matches('\0'))
            .map_err(|error| Fault::at(error.line().max(1), format!("bad JSON: {error}")))?;
    let mut required = parts.get("extensionsRequired").and_then(|list| list.as_array()).into_iter().flatten();
    if let Some(name) = required.find_map(|name| name.as_str().filter(|name| COMPRESSIONS.contains(name))) {
        return Err(Fault::new(format!(
            "the geometry is compressed with {name}, which is not read; export it uncompressed"
        )));
    }
    let name = |(index, material): (usize, &serde_json::Value)| {
        material["name"].as_str().map_or_else(|| format!("material_{index}"), str::to_owned)
    };
    let materials = parts
        .get("materials")
        .and_then(|list| list.as_array())
        .into_iter()
        .flatten()
        .enumerate()
        .map(name)
        .collect();
    parts.retain(|key, _| NEEDED.contains(&key.as_str()));
    let root =
        serde_json::from_value(parts.into()).map_err(|error| Fault::new(format!("not glTF 2.0: {error}")))?;
    Ok((root, materials))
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
    let wide = |vector: [f32; 3]| Vec3::from(vector.map(f64::from));
    placement(
        wide(node.translation.unwrap_or_default()),
        node.rotation.unwrap_or_default().0.map(f64::from),
        wide(node.scale.unwrap_or([1.0; 3])),
    )
}

fn placement(translation: Vec3, rotation: [f64; 4], scale: Vec3) -> Matrix4<f64> {
    let rotation = UnitQuaternion::new_normalize(Quaternion::from(rotation));
    Matrix4::new_translation(&translation)
        * rotation.to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&scale)
}

fn add_primitive(
    builder: &mut Builder,
    buffers: &Buffers,
    primitive: &json::mesh::Primitive,
    transform: &Matrix4<f64>,
) -> Result<(), Fault> {
    let (Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)), Some(&positions)) =
        (primitive.mode, primitive.attributes.get(&Valid(Semantic::Positions)))
    else {
        return Ok(());
    };
    let positions = buffers.read::<3>(positions)?;
    let indices: Vec<u32> = match primitive.indices {
        Some(indices) => buffers.read::<1>(indices)?.into_iter().map(|[index]| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    if let Some(index) = indices.iter().find(|&&index| index as usize >= positions.len()) {
        return Err(Fault::new(format!("a primitive uses vertex {index}, but has only {}", positions.len())));
    }
    check_count("vertices", builder.positions.len() + positions.len())?;
    let first = builder.positions.len() as u32;
    builder.positions.extend(
        positions.into_iter().map(|point| <[f64; 3]>::from(transform.transform_point(&point.into()))),
    );

    add_attributes(builder, buffers, primitive, first as usize, transform)?;

    let mirrored = transform.determinant() < 0.0;
    let count = if mode == Mode::Triangles { indices.len() / 3 } else { indices.len().saturating_sub(2) };
    for at in 0..count {
        let corners = match mode {
            Mode::TriangleStrip => [at, at + 1 + at % 2, at + 2 - at % 2],
            Mode::TriangleFan => [at + 1, at + 2, 0],
            _ => [3 * at, 3 * at + 1, 3 * at + 2],
        };
        let [a, b, c] = corners.map(|corner| first + indices[corner]);
        builder.polygon(&if mirrored { [a, c, b] } else { [a, b, c] })?;
    }
    Ok(())
}

fn add_attributes(
    builder: &mut Builder,
    buffers: &Buffers,
    primitive: &json::mesh::Primitive,
    first: usize,
    transform: &Matrix4<f64>,
) -> Result<(), Fault> {
    let linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
    let (for_normals, handedness) =
        (linear.try_inverse().unwrap_or(linear).transpose(), linear.determinant().signum());
    for (semantic, &accessor) in &primitive.attributes {
        match semantic {
            Valid(Semantic::Normals) => {
                let turned = buffers
                    .read::<3>(accessor)?
                    .into_iter()
                    .map(|normal| unit(for_normals * Vec3::from(normal)).into());
                builder.set_rows(&Attribute::Normal, first, &turned.collect::<Vec<[f64; 3]>>());
            }
            Valid(Semantic::Tangents) => {
                let turn = |[x, y, z, sign]: [f64; 4]| {
                    unit(linear * Vec3::new(x, y, z)).push(sign * handedness).into()
                };
                builder.set_rows(
                    &Attribute::Tangent,
                    first,
                    &buffers.read::<4>(accessor)?.into_iter().map(turn).collect::<Vec<[f64; 4]>>(),
                );
            }
            Valid(Semantic::TexCoords(set @ ..8)) => {
                builder.set_rows(&Attribute::Uv(*set), first, &buffers.read::<2>(accessor)?)
            }
            Valid(Semantic::Colors(0)) => {
                builder.set_rows(&Attribute::Color, first, &buffers.read::<4>(accessor)?)
            }
            _ => {}
        }
    }
    Ok(())
}
