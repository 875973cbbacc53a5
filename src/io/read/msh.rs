//! MuJoCo's old binary format: four counts, and then the positions, normals, texture coordinates and triangles.

use super::builder::Builder;
use crate::io::fault::Fault;

const HEADER: usize = 4;

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let (words, rest) = bytes.as_chunks::<4>();
    let counts =
        words.first_chunk::<HEADER>().ok_or_else(|| Fault::new("the file ends within its header"))?;
    let [vertices, normals, uvs, triangles] = counts.map(|count| u64::from(u32::from_le_bytes(count)));
    let needed = HEADER as u64 + 3 * (vertices + normals + triangles) + 2 * uvs;
    if needed != words.len() as u64 || !rest.is_empty() {
        let lengths = format!("its counts need {} bytes, and it has {}", 4 * needed, bytes.len());
        return Err(Fault::new(format!("this is not MuJoCo's MSH: {lengths}")));
    }
    let (positions, mut builder) =
        (words[HEADER..][..3 * vertices as usize].as_chunks::<3>().0, Builder::default());
    builder
        .positions
        .extend(positions.iter().map(|point| point.map(|word| f64::from(f32::from_le_bytes(word)))));
    for triangle in words[words.len() - 3 * triangles as usize..].as_chunks::<3>().0 {
        let corners = triangle.map(u32::from_le_bytes);
        if corners.iter().any(|&corner| u64::from(corner) >= vertices) {
            return Err(Fault::new(format!(
                "the triangle {corners:?} names a vertex beyond the {vertices} there are"
            )));
        }
        builder.polygon(&corners)?;
    }
    Ok(builder)
}
