//! Writes OBJ's material libraries.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use super::draft::Draft;
use super::file::folder_of;
use super::materials::{Material, Materials};
use super::names::plain;
use crate::Result;

/// Where the library of the OBJ at `output` goes. Its name has no spaces, which would part it in two.
pub(super) fn library_beside(output: &Path) -> PathBuf {
    output.with_file_name(super::mesh_folder::own_stem(output) + ".mtl")
}

/// Drafts the library at `path`, and beside it the images that are in no file yet. `used` holds each
/// material's name in the meshes, and its name in the OBJ. `spare` refuses a file that is in the way.
pub(super) fn draft(
    path: &Path,
    materials: &Materials,
    used: &BTreeMap<String, String>,
    spare: impl Fn(&Path) -> Result<()>,
) -> Result<Vec<Draft>> {
    let (mut text, mut files) = (String::new(), BTreeMap::<PathBuf, &[u8]>::new());
    let stem = plain(&path.file_stem().unwrap_or_default().to_string_lossy());
    let blank = Material::plain();
    for (name, written) in used {
        let material = materials.by_name.get(name).unwrap_or(&blank);
        let converted = || {
            let factor = &material.gltf["pbrMetallicRoughness"]["baseColorFactor"];
            let [red, green, blue] = [0, 1, 2].map(|part| factor[part].as_f64().unwrap_or(1.0));
            let mut lines = vec![(format!("Kd {red} {green} {blue}"), None)];
            if let Some((index, image)) = materials.color_image(material)
                && let Some((kind, bytes)) = &image.content
            {
                let file = path.with_file_name(format!("{stem}_image_{index}.{}", kind.name()));
                files.insert(file.clone(), bytes);
                lines.push(("map_Kd".into(), Some(file)));
            }
            lines
        };
        _ = writeln!(text, "newmtl {written}");
        for (line, file) in material.library.clone().unwrap_or_else(converted) {
            let file = file.map(|file| format!(" {}", relative(&file, folder_of(path))));
            _ = writeln!(text, "{line}{}", file.unwrap_or_default());
        }
    }
    files.insert(path.into(), text.as_bytes());
    let draft = |(file, bytes): (PathBuf, &[u8])| {
        spare(&file).and_then(|()| Draft::new(&file, |out| out.write_all(bytes)))
    };
    files.into_iter().map(draft).collect()
}

/// The way from `folder` to `file`, with forward slashes.
fn relative(file: &Path, folder: &Path) -> String {
    let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.into());
    let (file, folder) = (real(folder_of(file)).join(file.file_name().unwrap_or_default()), real(folder));
    let way = pathdiff::diff_paths(&file, folder).unwrap_or(file);
    way.to_string_lossy().replace('\\', "/")
}
