//! Writes a URDF again, with new `<collision>` elements and with paths that hold from its new folder.

use std::io;
use std::path::Path;

use super::read::{Urdf, extensions};
use crate::ShapeKind;
use crate::io::disk::{Folder, Sidecars};
use crate::io::file::{folder_of, real, relative};
use crate::io::write::inertial::Inertial;
use crate::io::write::tag::Tag;
use crate::io::write::{package, urdf};
use crate::io::xml::Element;
use crate::io::{Names, plain};
use crate::primitive::Shapes;
use crate::robot::description::Description;
use crate::robot::files::Edits;
use crate::robot::meshes::Meshes;
use crate::robot::paths::in_package;
use crate::robot::succession::Succession;

pub(crate) struct Rewrite<'a> {
    pub description: &'a Description,
    pub urdf: &'a Urdf,
    pub meshes: &'a Meshes,
    /// What is new to each link.
    pub shapes: Vec<Shapes<'a>>,
    pub inertials: &'a [Option<Inertial>],
    pub package: Option<&'a str>,
}

impl Rewrite<'_> {
    /// The text for `output`. The hulls become its `sidecars`.
    pub fn text(&self, output: &Path, sidecars: &mut Sidecars) -> io::Result<String> {
        let Description { files, top: robot, model, .. } = self.description;
        let (mut edits, mut owners) = (Edits::new(files), Names::default());
        let prefix = package::uri_prefix(output, self.package);
        // Older hulls are tidied away even if there are no new ones.
        sidecars.folder(Folder::Meshes);
        for (index, own) in model.links.iter().enumerate() {
            let (link, shapes, old) =
                (&robot.children[self.urdf.places[index].0], self.shapes[index], &own.collisions);
            let mut elements = Vec::from_iter(self.inertials[index].as_ref().map(urdf::inertial));
            let (owner, succession) =
                (owners.unique(&plain(&own.name)), Succession::new(old, shapes.hulls, self.meshes));
            let element_of = |at: usize| link.all("collision").find(|own| own.span.contains(&old[at].start));
            let mut names = Names::default();
            old.iter().flat_map(|shape| &shape.name).for_each(|name| names.reserve(name));
            for (part, (hull, primitive)) in shapes.iter().enumerate() {
                // Gazebo finds a link's friction and sensors by the names that it gives to unnamed collisions.
                let nearest = succession.nearest[part];
                let name = nearest.and_then(|at| old[at].name.as_deref());
                let name = name.map(|name| {
                    succession.namesake(part).map_or_else(|| names.unique(name), |_| name.into())
                });
                let (attributes, children) =
                    nearest.and_then(element_of).map(|own| extensions(own, files)).unwrap_or_default();
                let start = |ending: &str| {
                    let named = Tag::new("collision")
                        .with_all(name.as_ref().map(|name| ("name", format!("{name}{ending}"))));
                    named
                        .with_all(attributes.clone())
                        .holding(children.iter().map(|text| Tag::verbatim(text)))
                };
                let file = format!("{owner}_{}_{part}", ShapeKind::of(primitive));
                elements.extend(urdf::collisions(&start, &file, (hull, primitive), &prefix, sidecars)?);
                sidecars.hull_names.push(name.unwrap_or(file));
            }
            let replaced =
                (0..old.len()).filter(|&at| !shapes.hulls.is_empty() && !succession.stays(old, at));
            replaced.filter_map(element_of).for_each(|element| edits.remove(element));
            if let Some(last) = link.all("collision").next_back().or(link.all("visual").next_back()) {
                edits.insert_after(last, elements);
            }
        }
        move_paths(&mut edits, robot, self.urdf, &real(folder_of(output)), self.package.is_some());
        Ok(edits.finish())
    }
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
        for (name, value) in [("meshdir", "."), ("assetdir", "."), ("strippath", "false")] {
            if compiler.get(name).is_some() {
                edits.set(compiler, name, value);
            }
        }
    }
}
