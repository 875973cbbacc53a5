//! Files, one format to a module. The extension picks the format.

mod accessor;
mod builder;
mod draft;
mod export;
mod glb_writer;
mod gltf;
mod instances;
mod mjcf;
mod names;
mod obj;
mod obj_writer;
mod off;
mod palette;
mod ply;
mod scalar;
mod stl;
mod text;
mod urdf;

use std::path::Path;

use builder::Builder;
#[cfg(feature = "cli")]
pub(crate) use draft::DRAFT_PREFIX;
pub(crate) use draft::replace;
pub use export::Export;
#[cfg(feature = "cli")]
pub(crate) use export::{COLLIDER_EXTENSIONS, HULL_EXTENSIONS, PIECE_EXTENSIONS};
pub(crate) use palette::colour;

use crate::destruct::Asset;
use crate::{Decomposition, Error, Hull, Mesh, Result};

pub(crate) const MESH_EXTENSIONS: [&str; 6] = ["obj", "off", "stl", "ply", "gltf", "glb"];
const MAX_FILE_BYTES: u64 = 8 << 30;

/// What is wrong with a file's content, before its name is known.
#[derive(Debug)]
struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    fn new(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    fn at(line: usize, cause: impl Into<String>) -> Self {
        Self::new(cause).on(line)
    }

    fn on(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    fn in_file(self, path: &Path) -> Error {
        Error::BadFile { path: path.into(), line: self.line, cause: self.cause }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::new(error.to_string())
    }
}

impl From<serde_json::Error> for Fault {
    fn from(error: serde_json::Error) -> Self {
        Self { line: Some(error.line()).filter(|&line| line > 0), cause: error.to_string() }
    }
}

pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn io_error(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |source| Error::Io { path: path.into(), source }
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata().map_err(io_error(path))?;
    if !metadata.is_file() {
        return Err(Fault::new("not a regular file").in_file(path));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(Fault::from(Error::TooLarge {
            what: "bytes",
            count: metadata.len(),
            limit: MAX_FILE_BYTES,
        })
        .in_file(path));
    }
    std::fs::read(path).map_err(io_error(path))
}

/// `folder` is where the files that this one names are.
fn parse(bytes: &[u8], path: &Path, folder: Option<&Path>) -> Result<Builder, Fault> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Fault::at(1, "this is a Git LFS pointer, not the mesh; run `git lfs pull`"));
    }
    match &*extension(path) {
        "obj" => obj::read(bytes),
        "off" => off::read(bytes),
        "stl" => stl::read(bytes),
        "ply" => ply::read(bytes),
        "gltf" | "glb" => gltf::read(bytes, folder),
        _ => Err(Fault::new(format!("the extension must be one of {}", MESH_EXTENSIONS.join(", ")))),
    }
}

impl Mesh {
    /// Reads an OBJ, OFF, STL, PLY, glTF or GLB file, by its extension.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or [`Error::BadFile`] with the line and the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        parse(&read_file(path)?, path, path.parent())
            .and_then(Builder::into_mesh)
            .map_err(|fault| fault.in_file(path))
    }

    /// As [`load`](Self::load), from the content of a file called `name`. No other file is opened.
    ///
    /// # Errors
    ///
    /// [`Error::BadFile`] with the line and the cause.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let name = name.as_ref();
        parse(bytes, name, None).and_then(Builder::into_mesh).map_err(|fault| fault.in_file(name))
    }

    /// Reads each object of a file with its name: glTF's nodes, STL's solids, and OBJ's objects or
    /// else its groups. Names may be empty, or repeat.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn load_objects(path: impl AsRef<Path>) -> Result<Vec<(String, Self)>> {
        let path = path.as_ref();
        parse(&read_file(path)?, path, path.parent())
            .and_then(Builder::into_objects)
            .map_err(|fault| fault.in_file(path))
    }
}

impl Hull {
    /// Reads anyone's hulls: a stored [`Decomposition`] from JSON, or the hull of each object in a
    /// mesh file. If the file has one object, each group of connected faces is a hull.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or [`Error::BadFile`] with the line and the cause.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let path = path.as_ref();
        let bytes = read_file(path)?;
        let hulls = if extension(path) == "json" {
            stored_hulls(&text::decode(&bytes))
        } else {
            parse(&bytes, path, path.parent()).and_then(Builder::into_hulls)
        };
        hulls.map_err(|fault| fault.in_file(path))
    }
}

/// The hulls of a stored decomposition, or of a list of named ones.
fn stored_hulls(text: &str) -> Result<Vec<Hull>, Fault> {
    let hulls = if text.trim_start().starts_with('[') {
        let objects = serde_json::from_str::<Vec<export::Named<Decomposition>>>(text);
        objects.map(|objects| objects.into_iter().flat_map(|object| object.decomposition.hulls).collect())
    } else {
        serde_json::from_str::<Decomposition>(text).map(|stored| stored.hulls)
    };
    Ok(hulls?)
}

impl Asset {
    /// Reads an asset from JSON, and checks it as [`Asset::new`] does.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or [`Error::BadFile`] with the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        serde_json::from_str(&text::decode(&read_file(path)?))
            .map_err(|error| Fault::from(error).in_file(path))
    }

    /// Writes the asset as JSON. An older file is replaced only once the new one is complete.
    ///
    /// # Errors
    ///
    /// [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        replace(path.as_ref(), |out| Ok(serde_json::to_writer(out, self)?))
    }
}
