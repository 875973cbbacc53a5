//! Opening files, and the files that they name.

use std::path::{Component, Path, PathBuf};

use super::fault::Fault;
use crate::{Error, Result};

const MAX_FILE_BYTES: u64 = 8 << 30;

/// The extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Names `path` in the system's error.
/// `path` from the root, with no links or `..`. Its end need not exist.
pub(crate) fn real(path: &Path) -> PathBuf {
    let step = |mut so_far: PathBuf, part: Component| {
        if part == Component::ParentDir {
            so_far.pop();
            return so_far;
        }
        so_far.push(part);
        so_far.canonicalize().ok().filter(|_| matches!(part, Component::Normal(_))).unwrap_or(so_far)
    };
    path.canonicalize().unwrap_or_else(|_| {
        std::path::absolute(path).as_deref().unwrap_or(path).components().fold(PathBuf::new(), step)
    })
}

/// As [`real`], but a file that is a link keeps its own name, whose extension tells its format.
pub(crate) fn real_folder(file: &Path) -> PathBuf {
    real(folder_of(file)).join(file.file_name().unwrap_or_default())
}

/// The way to `target` from `folder`, with forward slashes. Both are real paths.
pub(crate) fn relative(target: &Path, folder: &Path) -> String {
    let way = pathdiff::diff_paths(target, folder).unwrap_or_else(|| target.into());
    let way = way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if way.is_empty() { ".".into() } else { way }
}

/// Turns what the system said about `path` into an error.
pub fn io_error(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |source| Error::Io { path: path.into(), source }
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(io_error(path))?;
    if !metadata.is_file() {
        return Err(Fault::new("not a regular file").in_file(path));
    }
    if metadata.len() > MAX_FILE_BYTES {
        let too_large = Error::TooLarge { what: "bytes", count: metadata.len(), limit: MAX_FILE_BYTES };
        return Err(Fault::from(too_large).in_file(path));
    }
    std::fs::read(path).map_err(io_error(path))
}

/// The other files that a model may name.
#[derive(Clone, Copy)]
pub(super) enum Companions<'a> {
    /// The model came as bytes.
    None,
    /// Those that are in memory with this model.
    #[cfg(feature = "bindings")]
    Held(&'a Path, &'a super::HeldFiles),
    /// Those in or below the folder of this model.
    Beside(&'a Path),
    /// Any, by a path from the folder of this model.
    Anywhere(&'a Path),
}

impl Companions<'_> {
    /// Whether there is a file at `path`, which starts with the model's folder.
    pub fn has(self, path: &Path) -> bool {
        match self {
            #[cfg(feature = "bindings")]
            Self::Held(_, files) => files.get(path).is_some(),
            _ => path.is_file(),
        }
    }

    pub fn read(self, name: &str) -> Result<Vec<u8>> {
        #[cfg(feature = "bindings")]
        if let Self::Held(model, files) = self {
            return files.named_by(model, name).map(Vec::from);
        }
        let (Self::Beside(model) | Self::Anywhere(model)) = self else {
            return Err(Fault::new("it is another file, which bytes cannot reach").in_file(name.as_ref()));
        };
        let path = folder_of(model).join(name);
        if matches!(self, Self::Beside(_)) && !is_beside(&path, model)? {
            let cause =
                "it lies outside the model's folder; allow that with `outside_files` or --outside-files";
            return Err(Fault::new(cause).in_file(name.as_ref()));
        }
        read_file(&path)
    }
}

fn is_beside(path: &Path, model: &Path) -> Result<bool> {
    let real = |path: &Path| path.canonicalize().map_err(io_error(path));
    let path = real(path)?;
    // Download caches and build sandboxes link a model and its companions from another folder.
    Ok(path.starts_with(real(folder_of(model))?) || path.starts_with(folder_of(&real(model)?)))
}
