//! The files that go beside an output, under names that the user did not choose.

use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::seal;
use crate::io::file::{extension, folder_of};
use crate::io::names::plain;

/// A folder of sidecars, named after the output.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Folder {
    /// What the output names. Outputs of one stem share it, and each tidies only its own files.
    Meshes,
    /// A file for each hull.
    Hulls,
}

pub(crate) struct Sidecars {
    output: PathBuf,
    /// What leads from the output's folder to the one that they are in. It is empty but for an interim file.
    way: String,
    folders: Vec<Folder>,
    pub(super) files: Vec<(PathBuf, Vec<u8>)>,
    added: rustc_hash::FxHashSet<PathBuf>,
    /// What the writer has called the hulls, in their order, so that a preview can use the same names.
    pub hull_names: Vec<String>,
}

impl Sidecars {
    pub(super) fn of(output: &Path, way: &str) -> Self {
        let (folders, files, added, hull_names) = Default::default();
        Self { output: output.into(), way: way.into(), folders, files, added, hull_names }
    }

    /// The output's stem in plain letters, for naming what belongs to it.
    pub fn stem(&self) -> String {
        let stem = self.output.file_stem().unwrap_or_default();
        let name = plain(&stem.to_string_lossy());
        // Stems that differ only in what was replaced must not share a name.
        if *stem == *name { name } else { format!("{name}_{:08x}", xxh3_64(stem.as_encoded_bytes()) as u32) }
    }

    /// The folder's name. What an earlier save left in it is deleted, as it would pass for part of this one.
    pub fn folder(&mut self, folder: Folder) -> String {
        if !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
        self.folder_name(folder)
    }

    fn folder_name(&self, folder: Folder) -> String {
        self.stem() + if folder == Folder::Meshes { "_meshes" } else { "_hulls" }
    }

    /// Where the sidecar called `name` goes.
    pub fn place(&self, name: impl AsRef<Path>) -> PathBuf {
        self.output.with_file_name(Path::new(&self.way).join(name))
    }

    /// What the output calls the sidecar `name`.
    pub fn reference(&self, name: &str) -> String {
        format!("{}{name}", self.way)
    }

    /// Adds a sidecar once, and returns what the output calls it. An image's name must hold its checksum.
    pub fn add(&mut self, name: impl AsRef<Path>, content: Vec<u8>) -> String {
        let place = self.place(&name);
        if self.added.insert(place.clone()) {
            let bytes = seal::sealed(&place, &extension(&self.output), content);
            self.files.push((place, bytes));
        }
        self.reference(&name.as_ref().to_string_lossy())
    }

    /// Deletes the sealed files in the folders, but those to `keep`.
    pub(super) fn remove_stale(&self, keep: impl Fn(&Path) -> bool) {
        for &folder in &self.folders {
            let entries = folder_of(&self.output).join(self.folder_name(folder)).read_dir();
            let files = entries.into_iter().flatten().flatten();
            for path in
                files.filter(|file| file.file_type().is_ok_and(|kind| kind.is_file())).map(|file| file.path())
            {
                let is_own = |owner: String| folder == Folder::Hulls || owner == extension(&self.output);
                let owner = || seal::owner(&path, &std::fs::read(&path).ok()?);
                if !keep(&path) && owner().is_some_and(is_own) {
                    _ = std::fs::remove_file(&path);
                }
            }
        }
    }
}

/// Refuses a file that is in the way of the sidecar at `path`, before the work starts.
#[cfg(feature = "cli")]
pub(crate) fn check_sidecar(path: &Path) -> crate::Result<()> {
    let is_sealed = || std::fs::read(path).is_ok_and(|old| seal::owner(path, &old).is_some());
    if path.is_file() && !is_sealed() { Err(super::not_ours(path)) } else { Ok(()) }
}
