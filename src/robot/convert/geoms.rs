//! The links' geoms, with the mesh assets and the files that those need.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::frames::placement;
use crate::geometry::Vec3;
use crate::io::disk::Sidecars;
use crate::io::write::mjcf::{self, visual_asset};
use crate::io::write::obj::mesh_file;
use crate::io::write::tag::{Tag, spaced};
use crate::io::{Names, plain};
use crate::primitive::Shapes;
use crate::robot::meshes::Meshes;
use crate::robot::model::{Geometry, Link, Shape};
use crate::robot::primitives::Primitive;
use crate::{Mesh, ShapeKind};

pub(super) struct Geoms<'a> {
    pub assets: Vec<Tag>,
    /// What the names of assets and classes start with.
    prefix: String,
    meshes: &'a Meshes,
    /// The folder of the visual meshes, as the file names it.
    folder: &'a str,
    names: Names,
    /// The asset of each visual mesh at each scale.
    visuals: FxHashMap<(*const Mesh, String), String>,
    /// The visual meshes, each with the name of its file.
    files: Vec<(String, Arc<Mesh>)>,
}

impl<'a> Geoms<'a> {
    pub fn new(prefix: &str, meshes: &'a Meshes, folder: &'a str) -> Self {
        Self {
            assets: Vec::new(),
            prefix: prefix.into(),
            meshes,
            folder,
            names: Names::default(),
            visuals: FxHashMap::default(),
            files: Vec::new(),
        }
    }

    /// Adds the visual meshes to the `sidecars`, in their `folder`.
    pub fn add_files(&self, sidecars: &mut Sidecars, folder: &str) -> io::Result<()> {
        let files = self
            .files
            .par_iter()
            .with_max_len(1)
            .map(|(name, mesh)| mesh_file(name, mesh, &Vec3::zeros(), None));
        for ((name, _), bytes) in self.files.iter().zip(files.collect::<io::Result<Vec<_>>>()?) {
            sidecars.add(format!("{folder}/{name}.obj"), bytes);
        }
        Ok(())
    }

    pub fn of_link(&mut self, link: &Link, shapes: Shapes) -> Vec<Tag> {
        let (owner, mut geoms) = (format!("{}_{}", self.prefix, plain(&link.name)), Vec::new());
        let [visual, collider] = ["visual", "collision"]
            .map(|class| Tag::new("geom").with("class", format!("{}_{class}", self.prefix)));
        let collider = collider.with("mass", 0);
        for shape in &link.visuals {
            let color = shape.color.map(|color| ("rgba", spaced(color)));
            geoms.extend(self.shaped(visual.clone().with_all(color), shape, &owner));
        }
        for shape in link.collisions.iter().filter(|shape| shapes.hulls.is_empty() && !shape.is_mesh()) {
            geoms.extend(self.shaped(collider.clone(), shape, &owner));
        }
        for (index, (hull, primitive)) in shapes.iter().enumerate() {
            let name = self.names.unique(&format!("{owner}_{}_{index}", ShapeKind::of(primitive)));
            let (geom, asset) = mjcf::collider(collider.clone().with("name", &name), &name, hull, primitive);
            self.assets.extend(asset);
            geoms.push(geom);
        }
        geoms
    }

    /// `geom` with the form and the place of `shape`, unless that is only a placeholder.
    fn shaped(&mut self, geom: Tag, shape: &Shape, owner: &str) -> Option<Tag> {
        let geom = geom.with_all(placement(&shape.pose));
        let mesh = self.meshes.of(shape)?;
        let (kind, size) = match shape.geometry {
            Geometry::Primitive(Primitive::Box { half_sides }) => ("box", spaced(&half_sides)),
            Geometry::Primitive(Primitive::Cylinder { radius, half_length }) => {
                ("cylinder", spaced([radius, half_length]))
            }
            Geometry::Primitive(Primitive::Capsule { radius, half_length }) if half_length > 0.0 => {
                ("capsule", spaced([radius, half_length]))
            }
            Geometry::Primitive(Primitive::Capsule { radius, .. }) => ("sphere", spaced([radius])),
            Geometry::Primitive(Primitive::Ellipsoid { radii }) => ("sphere", spaced([radii.x])),
            _ => return Some(geom.with("mesh", self.visual(mesh, &shape.scale, owner))),
        };
        Some(geom.with("type", kind).with("size", size))
    }

    /// The name of the asset for `mesh` at this scale.
    fn visual(&mut self, mesh: Arc<Mesh>, scale: &Vec3, owner: &str) -> String {
        let key = (Arc::as_ptr(&mesh), spaced(scale));
        if let Some(name) = self.visuals.get(&key) {
            return name.clone();
        }
        let name = self.names.unique(&plain(&format!("{owner}_visual")));
        let files = &mut self.files;
        let asset = if mesh.positions().len() < 4 {
            visual_asset(&name, &mesh, &Vec3::zeros())
        } else {
            let known = files.iter().position(|(_, known)| Arc::ptr_eq(known, &mesh));
            let index = known.unwrap_or(files.len());
            files.extend(known.is_none().then(|| (name.clone(), mesh)));
            Tag::named("mesh", &name)
                .with("inertia", "shell")
                .with("file", format!("{}/{}.obj", self.folder, files[index].0))
        };
        self.assets.push(asset.with("scale", &key.1));
        self.visuals.insert(key, name.clone());
        name
    }
}
