//! Files, one format to a module. The extension picks the format.

mod asset;
mod body;
mod draft;
mod export;
mod fault;
mod file;
mod glb_writer;
mod gltf_physics;
#[cfg(feature = "bindings")]
mod in_memory;
pub(crate) mod inertial;
mod inputs;
mod materials;
mod mesh_folder;
pub(crate) mod mjcf;
mod mtl;
mod names;
mod normals;
mod obj_writer;
pub(crate) mod package;
mod palette;
mod read;
mod stl_writer;
mod stored;
mod text;
pub(crate) mod urdf;
mod usd;
pub(crate) mod xml;

#[cfg(feature = "cli")]
pub use asset::ASSET_EXTENSIONS;
#[cfg(feature = "cli")]
pub use draft::DRAFT_PREFIX;
pub(crate) use draft::replace;
pub use export::Export;
#[cfg(feature = "cli")]
pub use export::{COLLIDER_EXTENSIONS, HULL_EXTENSIONS, PIECE_EXTENSIONS};
pub use file::extension;
#[cfg(feature = "robots")]
pub use file::io_error;
#[cfg(feature = "bindings")]
pub use in_memory::{Files, files_of_parts, files_of_pieces};
pub use materials::Materials;
pub(crate) use palette::colour;
pub use read::Import;
#[cfg(feature = "cli")]
pub use read::is_mesh;
#[cfg(feature = "robots")]
pub(crate) use {
    body::turn_between,
    draft::Draft,
    fault::Fault,
    file::{folder_of, read_file},
    inputs::Inputs,
    mesh_folder::{Content, MeshFolder},
    names::{Names, plain},
    text::quoted,
};
