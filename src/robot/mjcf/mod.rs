//! MJCF: reading it, and writing it again with new colliders.

mod classes;
mod compiler;
mod edit;
mod geom;
mod include;
mod meaning;
mod paths;
mod read;

pub(super) use compiler::asset_files;
pub(super) use edit::with_colliders;
pub(super) use include::expand_includes;
pub(super) use read::read;
