//! Files: readers, writers, and the one way to the disk. The extension picks the format.

mod asset;
mod cache;
pub(crate) mod disk;
mod fault;
pub(crate) mod file;
mod host;
mod materials;
mod names;
mod normals;
mod palette;
mod read;
mod stored;
mod text;
pub(crate) mod write;
pub(crate) mod xml;

#[cfg(feature = "cli")]
pub use asset::ASSET_EXTENSIONS;
pub use disk::Output;
pub use file::extension;
pub use materials::Materials;
pub(crate) use palette::colour;
#[cfg(feature = "bindings")]
pub use read::HeldFiles;
pub use read::Import;
pub(crate) use read::Original;
#[cfg(feature = "cli")]
pub use read::{faces::triangulate_faces, is_mesh};
pub use write::{Content, Export};
#[cfg(feature = "robots")]
pub(crate) use {
    fault::Fault,
    file::{folder_of, read_file},
    names::{Names, plain},
    text::quoted,
};
