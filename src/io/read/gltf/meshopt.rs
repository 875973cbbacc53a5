//! Buffer views that are compressed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use gltf::json::{Buffer, Index};
use meshoptimizer_rs::{Limits, Workspace, codec};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use crate::io::fault::Fault;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer: Index<Buffer>,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

pub(super) fn decompress(buffers: &Buffers, compression: &Value) -> Result<Vec<u8>, Fault> {
    let Compression { buffer, byte_offset, byte_length, byte_stride: stride, count, mode, filter } =
        Compression::deserialize(compression)
            .map_err(|error| Fault::new(format!("bad meshopt extension: {error}")))?;
    let bad = |problem: String| {
        Fault::new(format!("bad meshopt data at byte {byte_offset} of buffer {buffer}: {problem}"))
    };
    let source = buffers.part(buffer, byte_offset, byte_length)?;
    let source = source.ok_or_else(|| bad("it runs past the end".into()))?;
    buffers.spend((count as u64).saturating_mul(stride as u64))?;

    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let decoded = match mode {
        Mode::Attributes => codec::decode_vertex_buffer(count, stride, source, workspace),
        Mode::Triangles => codec::decode_index_buffer(count, stride, source, workspace),
        Mode::Indices => codec::decode_index_sequence(count, stride, source, workspace),
    };
    let mut bytes = decoded.map_err(|error| bad(error.to_string()))?;
    let filtered = match filter {
        Filter::None => Ok(()),
        Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
        Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
        Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
        Filter::Color => codec::decode_filter_color(&mut bytes, count, stride, workspace),
    };
    filtered.map(|()| bytes).map_err(|error| bad(error.to_string()))
}
