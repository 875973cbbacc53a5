//! What the command's crate needs beyond the library. It is not part of the stable API.

use xxhash_rust::xxh3::Xxh3;

use crate::Mesh;
pub use crate::error::require;
use crate::geometry::Bounds;
pub use crate::hull::extrude::extrude;
pub use crate::io::disk::{Ledger, check_places, checksum, file_id};
pub use crate::io::file::io_error;
pub use crate::io::write::ContentKind;
pub use crate::io::{ASSET_EXTENSIONS, extension, is_mesh, triangulate_faces};
use crate::io::{Names, plain};
pub use crate::preview::PREVIEW_EXTENSIONS;
pub use crate::robot::fitted::check_outputs;
pub use crate::version::Version;
pub use crate::warning::short;

/// The diagonal of the box around all the `meshes`.
pub fn diagonal<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> f64 {
    Bounds::of_boxes(meshes.into_iter().map(Mesh::bounds)).diagonal()
}

/// Adds all of `mesh` to `hash`.
pub fn hash_mesh(mesh: &Mesh, hash: &mut Xxh3) {
    let counts = [mesh.positions.len(), mesh.triangles.len(), mesh.channels.len()];
    hash.update(serde_json::json!([counts, mesh.material_names()]).to_string().as_bytes());
    mesh.positions.as_flattened().iter().for_each(|value| hash.update(&value.to_le_bytes()));
    let values = mesh.channels.iter().flat_map(|channel| &channel.values).map(|value| value.to_bits());
    let words = mesh.triangles.as_flattened().iter().chain(&mesh.materials).copied().chain(values);
    words.for_each(|word| hash.update(&word.to_le_bytes()));
}

/// Plain names for `wanted` that differ from each other.
pub fn distinct_names(wanted: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut names = Names::default();
    // A model's name is made plain again, so a long one must leave room for its number.
    let short = |name: String| {
        plain(&name)
            .char_indices()
            .take_while(|(at, _)| *at < 140)
            .map(|(_, letter)| letter)
            .collect::<String>()
    };
    wanted.into_iter().map(|name| names.unique(&short(name))).collect()
}
