//! Writes a URDF again, with new `<collision>` elements and with paths that hold from its new folder.

use std::io;
use std::path::Path;

use super::read::Urdf;
use crate::ShapeKind;
use crate::io::disk::{Folder, Sidecars};
use crate::io::file::{folder_of, real, relative};
use crate::io::write::{package, urdf::collisions};
use crate::io::xml::Element;
use crate::io::{Names, plain};
use crate::primitive::Shapes;
use crate::robot::files::{Edits, Files};
use crate::robot::paths::in_package;

/// The text for `output`. The hulls among the `shapes` of each link become its `sidecars`.
pub(crate) fn with_colliders(
    robot: &Element,
    files: &Files,
    urdf: &Urdf,
    shapes: &[Shapes],
    output: &Path,
    sidecars: &mut Sidecars,
    package: Option<&str>,
) -> io::Result<String> {
    let (mut edits, mut names) = (Edits::new(files), Names::default());
    let prefix = package::uri_prefix(output, package);
    // Older hulls are tidied away even if there are no new ones.
    sidecars.folder(Folder::Meshes);
    for (&(place, _), shapes) in urdf.places.iter().zip(shapes).filter(|(_, own)| !own.hulls.is_empty()) {
        let link = &robot.children[place];
        let owner = names.unique(&plain(link.get("name").unwrap_or_default()));
        let mut elements = Vec::new();
        for (index, (hull, primitive)) in shapes.iter().enumerate() {
            let name = format!("{owner}_{}_{index}", ShapeKind::of(primitive));
            elements.extend(collisions(&name, &name, (hull, primitive), &prefix, sidecars)?);
        }
        link.all("collision").for_each(|old| edits.remove(old));
        if let Some(last) = link.all("collision").next_back().or(link.all("visual").next_back()) {
            edits.insert_after(last, elements);
        }
    }
    move_paths(&mut edits, robot, urdf, &real(folder_of(output)), package.is_some());
    Ok(edits.finish())
}

fn move_paths(edits: &mut Edits, robot: &Element, urdf: &Urdf, folder: &Path, keeps_packages: bool) {
    for element in robot.all("link").chain(robot.all("material")).flat_map(Element::descendants) {
        if let Some(name) =
            element.get("filename").filter(|name| !keeps_packages || in_package(name).is_none())
            && let Some(file) = urdf.found.get(name)
        {
            edits.set(element, "filename", &relative(file, folder));
        }
    }
    // MuJoCo would look for the meshes in the old folder.
    for compiler in robot.all("mujoco").flat_map(|mujoco| mujoco.all("compiler")) {
        for (name, value) in [("meshdir", "."), ("strippath", "false")] {
            if compiler.get(name).is_some() {
                edits.set(compiler, name, value);
            }
        }
    }
}
