//! Reading a file with its hierarchy, instances, skins and animations.

use std::path::Path;
use std::sync::Arc;

use super::builder::Builder;
use super::{Import, gltf, parse, refuse_a_pointer};
use crate::io::fault::Fault;
use crate::io::file::{extension, read_file};
use crate::io::host::Host;
use crate::io::materials::Materials;
use crate::scene::{Node, Scene};
use crate::sources::Sources;
use crate::{Result, Unit};

/// What a scene keeps of its file, to write it again.
#[derive(Clone, Debug, Default)]
pub(crate) struct Original {
    pub materials: Materials,
    /// The file itself, if it is a glTF.
    pub host: Option<Arc<Host>>,
    /// Which way is up, if the format says so.
    pub up: Option<[f64; 3]>,
}

impl Import {
    /// As [`Scene::load`].
    ///
    /// # Errors
    ///
    /// As [`Mesh::load`](crate::Mesh::load).
    pub fn load_scene(&self, path: impl AsRef<Path>) -> Result<Scene> {
        let path = path.as_ref();
        let (bytes, companions) = (read_file(path)?, self.companions(path));
        let read = || match &*extension(path) {
            "gltf" | "glb" => gltf::graph::read(&bytes, companions),
            #[cfg(feature = "fbx")]
            "fbx" => super::fbx::graph::read(&bytes),
            _ => flat(parse(&bytes, path, companions)?),
        };
        let mut scene =
            refuse_a_pointer(&bytes).and_then(|()| read()).map_err(|fault| fault.in_file(path))?;
        (scene.units, scene.sources) = (Unit::of_file(path), Sources::of([path]));
        scene.meshes.iter_mut().for_each(|mesh| mesh.sources = scene.sources.clone());
        scene.original.materials = self.load_materials(path)?;
        scene.original.up = matches!(&*extension(path), "gltf" | "glb" | "fbx").then_some([0.0, 1.0, 0.0]);
        Ok(scene)
    }
}

/// A node for each object.
fn flat(builder: Builder) -> Result<Scene, Fault> {
    let mut scene = Scene::default();
    for (name, mesh) in builder.into_objects()? {
        let mesh = scene.add_mesh(mesh);
        scene.add_node(Node::new(&name).mesh(mesh))?;
    }
    Ok(scene)
}

impl Scene {
    /// Reads the default scene of a glTF or an FBX file. Any other mesh file gives a node for each of its objects.
    ///
    /// # Errors
    ///
    /// As [`Mesh::load`](crate::Mesh::load).
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Import::default().load_scene(path)
    }
}
