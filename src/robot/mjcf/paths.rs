//! Makes the paths in an MJCF hold from another folder.

use std::path::Path;

use super::compiler::Compiler;
use crate::io::file::{real, real_folder, relative};
use crate::io::folder_of;
use crate::io::write::tag::Tag;
use crate::io::xml::Element;
use crate::robot::files::{Edits, Files};

/// Edits the assets' paths to hold from `folder`, and returns the sections that this needs, if any.
pub(super) fn move_paths(
    top: &Element,
    compiler: &Compiler,
    files: &Files,
    folder: &Path,
    edits: &mut Edits,
) -> Vec<Tag> {
    let (home, mut needed) = (folder_of(files.path(0)), Vec::new());
    for element in top.descendants() {
        for file in element.attributes.iter().filter(|own| own.name.starts_with("file")) {
            let directory = if element.name == "texture" { "texturedir" } else { "meshdir" };
            // Programs that merge models overlook a folder in `<compiler>`, so none is added unless paths are stripped.
            let has_folder =
                compiler.setting(directory).is_some() || compiler.get("strippath") == Some("true");
            let start = if has_folder { compiler.folder(directory) } else { folder.into() };
            needed.extend(has_folder.then_some(directory));
            if element.name == "model" {
                let path = real_folder(&folder_of(files.path(element.file)).join(&file.value));
                edits.set(element, &file.name, &relative(&path, folder));
            } else if let Some(path) = compiler.find(element, directory, &file.value)
                && real_folder(&start.join(compiler.file_name(&file.value))) != path
            {
                edits.set(element, &file.name, &relative(&path, &start));
            }
        }
    }
    for section in top.all("compiler") {
        for own in section
            .attributes
            .iter()
            .filter(|own| ["assetdir", "meshdir", "texturedir"].contains(&&*own.name))
        {
            edits.set(section, &own.name, &relative(&real(&home.join(own.value.replace('\\', "/"))), folder));
        }
    }
    let unset = ["meshdir", "texturedir"]
        .into_iter()
        .filter(|name| needed.contains(name) && compiler.setting(name).is_none());
    let way = relative(&real(home), folder);
    unset.filter(|_| way != ".").map(|name| Tag::new("compiler").with(name, &way)).collect()
}
