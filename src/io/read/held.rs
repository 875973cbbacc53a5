//! Reading a model and its companions from memory, where there is no disk.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use super::{Builder, parse, parse_materials};
use crate::io::fault::Fault;
use crate::io::file::{Companions, folder_of};
use crate::{Materials, Mesh, Result};

/// The contents of files, by their paths from one folder.
#[derive(Debug, Default)]
pub struct HeldFiles(BTreeMap<PathBuf, Vec<u8>>);

impl HeldFiles {
    /// Adds a file. A path that leads out of the folder is refused.
    pub fn add(&mut self, path: &Path, bytes: Vec<u8>) -> Result<()> {
        self.0.insert(
            within(path).ok_or_else(|| Fault::new("it leads out of the folder").in_file(path))?,
            bytes,
        );
        Ok(())
    }

    /// As [`Mesh::load`].
    pub fn mesh(&self, model: &Path) -> Result<Mesh> {
        let builder = parse(self.content(model)?, model, Companions::Held(model, self));
        builder.and_then(Builder::into_mesh).map_err(|fault| fault.in_file(model))
    }

    /// As [`Import::load_materials`](crate::Import::load_materials).
    pub fn materials(&self, model: &Path) -> Result<Materials> {
        parse_materials(|| self.content(model), model, Companions::Held(model, self))
    }

    /// The images that an OBJ's library names where they are, if it is written with these `materials`.
    pub fn linked_images(&self, materials: &Materials) -> BTreeMap<PathBuf, &[u8]> {
        let statements =
            materials.by_name.values().filter_map(|material| material.library.as_ref()).flatten();
        let images = statements.filter_map(|(_, image)| image.as_deref());
        images.filter_map(|image| Some((within(image)?, self.get(image)?))).collect()
    }

    pub(in crate::io) fn get(&self, path: &Path) -> Option<&[u8]> {
        self.0.get(&within(path)?).map(Vec::as_slice)
    }

    /// Files that are picked one by one lose their folders, so a `name` that leads nowhere is sought beside the model.
    pub(in crate::io) fn named_by(&self, model: &Path, name: &str) -> Result<&[u8]> {
        let (folder, name) = (folder_of(model), Path::new(name));
        let found = self.get(&folder.join(name)).or_else(|| self.get(&folder.join(name.file_name()?)));
        found.ok_or_else(|| missing(name))
    }

    fn content(&self, path: &Path) -> Result<&[u8]> {
        self.get(path).ok_or_else(|| missing(path))
    }
}

fn missing(path: &Path) -> crate::Error {
    Fault::new("it is not among the files that were opened").in_file(path)
}

/// `path` with no `.` or `..`, unless it leads out of the folder that it starts in.
fn within(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut so_far, part| match part {
        Component::Normal(name) => Some(so_far.join(name)),
        Component::CurDir => Some(so_far),
        Component::ParentDir => so_far.pop().then_some(so_far),
        Component::RootDir | Component::Prefix(_) => None,
    })
}
