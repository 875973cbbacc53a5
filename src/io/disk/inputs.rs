//! The files that no output may replace: those that were read, and those that they name.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::io::file::{folder_of, real};
use crate::io::read::names_in;
use crate::sources::Sources;

/// What is the same for every path to a file, through links and in any case that the file system allows.
#[cfg(unix)]
pub type FileId = (u64, u64);
/// What is the same for every path to a file, through links and in any case that the file system allows.
#[cfg(not(unix))]
pub type FileId = PathBuf;

/// That of the file at `path`, if there is one.
pub fn file_id(path: &Path) -> Option<FileId> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        path.metadata().ok().map(|file| (file.dev(), file.ino()))
    }
    #[cfg(not(unix))]
    path.canonicalize().ok()
}

pub(super) struct Inputs {
    sources: Sources,
    /// Finding them reads the sources again, so it waits until some file is in the way.
    ids: OnceCell<FxHashSet<FileId>>,
}

impl Inputs {
    pub fn of(sources: Sources) -> Self {
        Self { sources, ids: OnceCell::new() }
    }

    pub fn include(&self, path: &Path) -> bool {
        file_id(path).is_some_and(|id| self.ids.get_or_init(|| self.find()).contains(&id))
    }

    fn find(&self) -> FxHashSet<FileId> {
        let (mut ids, mut waiting) = (FxHashSet::default(), self.sources.paths().to_vec());
        while let Some(path) = waiting.pop() {
            if file_id(&path).is_some_and(|id| ids.insert(id)) {
                // A model that is a link may have its companions at either end.
                let folders = [folder_of(&path), folder_of(&real(&path))].map(PathBuf::from);
                for name in names_in(&path) {
                    waiting.extend(folders.iter().flat_map(|folder| files_called(&name, folder)));
                }
            }
        }
        ids
    }
}

/// The files that a model in `folder` may mean. One from another system may name them in the wrong case, or by a
/// path that held only there, and other programs then look beside the model.
fn files_called(name: &str, folder: &Path) -> Vec<PathBuf> {
    let path = folder.join(name.replace('\\', "/"));
    if path.exists() {
        return vec![path];
    }
    let near = [folder_of(&path), folder].into_iter().flat_map(Path::read_dir).flatten().flatten();
    let alike =
        near.filter(|file| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(file.file_name())));
    alike.map(|file| file.path()).collect()
}
