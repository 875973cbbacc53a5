//! Primitives that are compressed by `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;
use std::fmt::Display;

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Index, buffer::View, mesh::Semantic};
use serde::Deserialize;
use serde_json::Value;

use super::accessor::Decompressed;
use super::buffers::Buffers;
use super::document::{Primitive, item};
use crate::io::fault::Fault;

/// Room for 16 attributes of four `f32`s.
const MOST_VERTEX_BYTES: u64 = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer_view: Index<View>,
    /// The id that each attribute has in the compressed data.
    attributes: BTreeMap<Checked<Semantic>, u32>,
}

pub(super) fn decompress(
    buffers: &Buffers,
    primitive: &Primitive,
    compression: &Value,
) -> Result<Decompressed, Fault> {
    let Compression { buffer_view, attributes } = Compression::deserialize(compression)
        .map_err(|error| Fault::new(format!("bad Draco extension: {error}")))?;
    let bad =
        |problem: &dyn Display| Fault::new(format!("bad Draco data in buffer view {buffer_view}: {problem}"));
    let bytes = buffers.view(buffer_view, 0)?.0;
    // Many primitives may name one view, and each takes time.
    buffers.spend(bytes.len() as u64)?;

    // The size of the scene was checked by the accessors' counts, so the data must keep within those.
    let corners = buffers.document.counts(primitive).into_iter().fold(0, u64::max);
    let limits = DecodeLimits::default()
        .with_max_points(corners)
        .with_max_faces(corners)
        .with_max_decoded_bytes(buffers.budget.get().min(corners * MOST_VERTEX_BYTES));
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .map_err(|error| bad(&error))?;

    let mut numbers = BTreeMap::new();
    // Attributes that the `gltf` crate does not know share one key, and are not read.
    for (semantic, &index) in primitive.attributes.iter().filter(|(semantic, _)| matches!(semantic, Valid(_)))
    {
        let accessor = item(&buffers.document.accessors, index, "accessor")?;
        let (Some(&id), Valid(shape)) = (attributes.get(semantic), accessor.type_) else { continue };
        let width = shape.multiplicity();
        let attribute =
            mesh.attribute_by_unique_id(id).filter(|own| usize::from(own.num_components()) == width);
        let attribute =
            attribute.ok_or_else(|| bad(&format!("it has no attribute {id} of {width} components")))?;
        buffers.spend(mesh.num_points() as u64 * (width * size_of::<f32>()) as u64)?;
        numbers.insert(index.value(), attribute.read_f32s(mesh.num_points(), width));
    }
    buffers.spend(size_of_val(mesh.faces()) as u64)?;
    Ok(Decompressed { faces: mesh.faces().iter().map(|face| face.map(|point| point.0)).collect(), numbers })
}
