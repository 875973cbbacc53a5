//! Files, one format to a module. The extension picks the format.

mod accessor;
mod builder;
mod gltf;
mod obj;
mod obj_writer;
mod off;
mod ply;
mod scalar;
mod stl;
mod text;

use std::io::{BufWriter, Write};
use std::path::Path;

use builder::Builder;
use obj_writer::ObjWriter;

use crate::{Decomposition, Error, Hull, Mesh, Piece, Result};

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

fn parse(bytes: &[u8], path: &Path) -> Result<Builder, Fault> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Fault::at(1, "this is a Git LFS pointer, not the mesh; run `git lfs pull`"));
    }
    match &*extension(path) {
        "obj" => obj::read(bytes),
        "off" => off::read(bytes),
        "stl" => stl::read(bytes),
        "ply" => ply::read(bytes),
        "gltf" | "glb" => gltf::read(bytes, path.parent().unwrap_or(Path::new(""))),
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
        parse(&read_file(path)?, path).and_then(Builder::into_mesh).map_err(|fault| fault.in_file(path))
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
            let stored = serde_json::from_str::<Decomposition>(&text::decode(&bytes));
            stored
                .map(|stored| stored.hulls)
                .map_err(|error| Fault::at(error.line().max(1), error.to_string()))
        } else {
            parse(&bytes, path).and_then(Builder::into_hulls)
        };
        hulls.map_err(|fault| fault.in_file(path))
    }
}

impl Decomposition {
    /// Writes the hulls as OBJ, or the whole result as JSON, by the extension. An older file is
    /// replaced only once the new one is complete.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or [`Error::BadFile`] for another extension.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match &*extension(path) {
            "obj" => replace(path, |out| write_hulls(&mut ObjWriter::new(out), "", self.hulls())),
            "json" => replace(path, |out| Ok(serde_json::to_writer(out, self)?)),
            _ => Err(Fault::new("the extension must be obj or json").in_file(path)),
        }
    }
}

impl Piece {
    /// Writes pieces by the extension: their meshes as OBJ, or all of them as JSON.
    ///
    /// # Errors
    ///
    /// As [`Decomposition::save`].
    pub fn save_all(pieces: &[Self], path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match &*extension(path) {
            "obj" => write_pieces(path, pieces, |obj, name, piece| obj.mesh(&name, piece.mesh())),
            "json" => replace(path, |out| Ok(serde_json::to_writer(out, pieces)?)),
            _ => Err(Fault::new("the extension must be obj or json").in_file(path)),
        }
    }

    /// Writes the pieces' hulls as OBJ.
    ///
    /// # Errors
    ///
    /// As [`Decomposition::save`].
    pub fn save_colliders(pieces: &[Self], path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        match &*extension(path) {
            "obj" => {
                write_pieces(path, pieces, |obj, name, piece| write_hulls(obj, &(name + "_"), piece.hulls()))
            }
            _ => Err(Fault::new("the extension must be obj").in_file(path)),
        }
    }
}

fn write_hulls(obj: &mut ObjWriter, prefix: &str, hulls: &[Hull]) -> std::io::Result<()> {
    hulls.iter().enumerate().try_for_each(|(index, hull)| obj.hull(&format!("{prefix}hull_{index}"), hull))
}

fn write_pieces(
    path: &Path,
    pieces: &[Piece],
    write: impl Fn(&mut ObjWriter, String, &Piece) -> std::io::Result<()>,
) -> Result<()> {
    replace(path, |out| {
        let mut obj = ObjWriter::new(out);
        pieces
            .iter()
            .enumerate()
            .try_for_each(|(index, piece)| write(&mut obj, format!("piece_{index}"), piece))
    })
}

/// Writes a file beside `path`, and renames it into place when it is whole.
pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
    let attempt = || {
        let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new()
            .prefix(".hullsmith")
            .make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut out = BufWriter::new(draft);
        write(&mut out)?;
        let draft = out.into_inner()?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    attempt().map_err(io_error(path))
}
