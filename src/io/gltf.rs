//! glTF 2.0 and its binary form: the triangles of the default scene, in the scene's frame.

use std::path::Path;

use gltf::json::{self, Index, Root, mesh::Mode, mesh::Semantic, validation::Checked::Valid};
use nalgebra::Matrix4;

use super::accessor::Buffers;
use super::instances::{Instancing, placed};
use super::{Builder, Fault};
use crate::Attribute;
use crate::geometry::{Vec3, unit};
use crate::mesh::check_count;

const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The most indices, or vertices where they are more, in one scene: 20 million triangles.
const MOST_CORNERS: u64 = 60_000_000;
/// What each use of a primitive counts as besides, as even an empty one takes time and a name.
const READ_COST: u64 = 16;

pub(super) fn item<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T, Fault> {
    list.get(index.value()).ok_or_else(|| Fault::new(format!("{what} {index} does not exist")))
}

pub(super) fn read(bytes: &[u8], folder: Option<&Path>) -> Result<Builder, Fault> {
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
    let Document { root, materials, instancing } = parse(&super::text::decode(&text))?;
    let (buffers, placed) = (Buffers::new(&root, blob.as_deref(), folder), placed(&root)?);

    // A small file can show one mesh a great many times, so the counts are checked before any is read.
    let count =
        |accessor: &Index<json::Accessor>| root.accessors.get(accessor.value()).map_or(0, |own| own.count.0);
    let mut total = 0u64;
    for (node, mesh, _) in &placed {
        let copies = instancing[*node].as_ref().map_or(1, |own| own.count(&root));
        for primitive in &mesh.primitives {
            let size = primitive.attributes.values().chain(&primitive.indices).map(count).max().unwrap_or(0);
            total = total.saturating_add(size.saturating_add(READ_COST).saturating_mul(copies.max(1)));
            if total > MOST_CORNERS {
                return Err(Fault::new(format!(
                    "the scene has over {MOST_CORNERS} corners, with its instances"
                )));
            }
        }
    }

    let mut builder = Builder::default();
    for (node, mesh, transform) in placed.into_iter().filter(|(_, mesh, _)| !mesh.primitives.is_empty()) {
        let copies = instancing[node]
            .as_ref()
            .map_or(Ok(vec![Matrix4::identity()]), |own| own.transforms(&buffers))?;
        for copy in copies {
            builder.start_object(
                root.nodes[node].name.as_ref().or(mesh.name.as_ref()).map_or("", String::as_str),
            );
            for primitive in &mesh.primitives {
                let material = primitive.material.and_then(|index| materials.get(index.value()));
                if !materials.is_empty() {
                    builder.use_material(material.map_or("default", String::as_str));
                }
                add_primitive(&mut builder, &buffers, primitive, &(transform * copy))?;
            }
        }
    }
    Ok(builder)
}

struct Document {
    root: Root,
    /// The materials' names.
    materials: Vec<String>,
    /// One for each node.
    instancing: Vec<Option<Instancing>>,
}

/// Only what shapes the geometry is parsed, so that no fault or extension elsewhere stands in the way.
fn parse(text: &str) -> Result<Document, Fault> {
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
    let nodes = parts.get("nodes").and_then(|list| list.as_array()).into_iter().flatten();
    let instancing = nodes.map(|node| {
        serde::Deserialize::deserialize(&node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"])
    });
    let instancing = instancing
        .collect::<Result<_, _>>()
        .map_err(|error| Fault::new(format!("bad instancing: {error}")))?;
    parts.retain(|key, _| NEEDED.contains(&key.as_str()));
    let root =
        serde_json::from_value(parts.into()).map_err(|error| Fault::new(format!("not glTF 2.0: {error}")))?;
    Ok(Document { root, materials, instancing })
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
