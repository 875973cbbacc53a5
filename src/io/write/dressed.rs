//! A mesh with its materials, as MJCF's assets in files of their own.

use std::collections::BTreeSet;
use std::io;

use super::look::Looks;
use super::mjcf::{MATERIALS, material, visual_asset};
use super::obj::mesh_file;
use super::scene::in_model;
use super::tag::Tag;
use crate::geometry::Vec3;
use crate::io::disk::{Folder, Sidecars};
use crate::{Materials, Mesh};

pub(crate) struct Dressed {
    looks: Looks,
    /// A geom has one material, so there is a part for each, with the name of its look.
    parts: Vec<(Part, Option<String>)>,
}

enum Part {
    File(Vec<u8>),
    /// MuJoCo refuses a file with under four vertices.
    Inline(Mesh),
}

impl Dressed {
    pub fn new(mesh: &Mesh, materials: &Materials) -> io::Result<Self> {
        let looks = Looks::new(materials, MATERIALS, [mesh].into_iter());
        let mesh = if materials.lack_coordinates_on(mesh) { &mesh.with_planar_uvs() } else { mesh };
        let (placed, mut parts) = (looks.placed_on(mesh), Vec::new());
        for own in looks
            .parts("", placed.as_ref().unwrap_or(mesh))
            .into_iter()
            .filter(|own| own.mesh.has_a_triangle())
        {
            let part = match own.mesh.positions().len() < 4 {
                true => Part::Inline(own.mesh.into_owned()),
                false => Part::File(mesh_file("visual", &own.mesh, &Vec3::zeros(), None)?),
            };
            parts.push((part, own.look.map(|look| look.name.clone())));
        }
        Ok(Self { looks, parts })
    }

    /// What MJCF has no place for.
    pub fn dropped(&self) -> &BTreeSet<String> {
        &self.looks.dropped
    }

    /// Its materials and textures, whose names start with `owner`.
    pub fn materials(&self, owner: &str, sidecars: &mut Sidecars) -> Vec<Tag> {
        self.looks.by_slot.values().flat_map(|look| material(owner, look, sidecars)).collect()
    }

    /// Each part's name, which starts with `name`, its `<mesh>`, and the name of its material among the `owner`'s.
    pub fn meshes(
        &self,
        owner: &str,
        name: &str,
        sidecars: &mut Sidecars,
    ) -> Vec<(String, Tag, Option<String>)> {
        let folder = sidecars.folder(Folder::Meshes);
        let asset = |(index, (part, look)): (usize, &(Part, Option<String>))| {
            let ending = if self.parts.len() == 1 { String::new() } else { format!(".{index}") };
            let name = format!("{name}{ending}");
            let asset = match part {
                Part::Inline(mesh) => visual_asset(&name, mesh, &Vec3::zeros()),
                Part::File(bytes) => {
                    let file = sidecars.add(format!("{folder}/{owner}{ending}.obj"), bytes.clone());
                    Tag::named("mesh", &name).with("inertia", "shell").with("file", file)
                }
            };
            (name, asset, look.as_ref().map(|look| in_model(owner, look)))
        };
        self.parts.iter().enumerate().map(asset).collect()
    }
}
