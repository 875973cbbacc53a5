//! ROS packages, by which a URDF names its files.

use std::path::Path;

use crate::Result;
use crate::error::require;
use crate::io::file::{folder_of, real};

pub(crate) fn validate(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
    require(is_plain && !name.is_empty(), "package", "must be a name of letters, digits, `_`, `-` and `.`")
}

/// Whether `folder` is the package `name`, by its own name or that in its manifest.
pub(crate) fn is_package(folder: &Path, name: &str) -> bool {
    let manifest = || std::fs::read_to_string(folder.join("package.xml")).unwrap_or_default();
    folder.file_name().is_some_and(|own| own == name) || manifest().contains(&format!("<name>{name}</name>"))
}

/// What a URDF at `path` puts before a path from its own folder. If no folder above it is the
/// `package`, its own is taken to be.
pub(crate) fn uri_prefix(path: &Path, package: Option<&str>) -> String {
    let Some(package) = package else { return String::new() };
    let folder = real(folder_of(path));
    let root = folder.ancestors().find(|above| is_package(above, package)).unwrap_or(&folder);
    let below = folder.iter().skip(root.iter().count()).map(|name| format!("{}/", name.to_string_lossy()));
    format!("package://{package}/{}", below.collect::<String>())
}
