//! Reading meshes and hulls. The extension picks the format.

mod builder;
mod collada;
#[cfg(feature = "cli")]
pub(super) mod faces;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
#[cfg(feature = "bindings")]
mod held;
mod looks;
mod msh;
mod mtl;
mod named;
mod obj;
mod off;
mod ply;
mod polygon;
mod scalar;
mod scene;
mod stl;

use std::path::Path;

use self::builder::Builder;
#[cfg(feature = "bindings")]
pub use self::held::HeldFiles;
use self::looks::Looks;
pub(super) use self::named::names_in;
pub(crate) use self::scene::Original;
use crate::io::fault::Fault;
use crate::io::file::{Companions, extension, read_file};
use crate::io::materials::Materials;
use crate::io::{stored, text};
use crate::sources::Sources;
use crate::{Hull, Mesh, Primitive, Result, Unit};

const MESH_EXTENSIONS: [&str; 8] = ["obj", "off", "stl", "ply", "dae", "fbx", "gltf", "glb"];

/// Whether the extension is that of a format that is read.
pub fn is_mesh(path: &Path) -> bool {
    MESH_EXTENSIONS.contains(&&*extension(path))
}

impl Unit {
    /// The unit of a mesh that is read from `path`, if its format has one. glTF is in metres, and
    /// COLLADA and FBX are converted to them.
    pub fn of_file(path: impl AsRef<Path>) -> Option<Self> {
        matches!(&*extension(path.as_ref()), "gltf" | "glb" | "dae" | "fbx").then_some(Self::Meter)
    }
}

/// How files are read. [`Mesh::load`] uses the defaults.
///
/// ```
/// let mesh = hullsmith::Import::default().outside_files(true).load("data/mug.obj")?;
/// # Ok::<(), hullsmith::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Import {
    /// Whether a model may name files outside its own folder, as a glTF's buffers can. By default
    /// that is refused, so that a stranger's model cannot pass your files off as its geometry.
    pub outside_files: bool,
}

impl Import {
    setters! { outside_files: bool }

    /// As [`Mesh::load`].
    ///
    /// # Errors
    ///
    /// As [`Mesh::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Mesh> {
        let mut mesh = self.read(path.as_ref(), Builder::into_mesh)?;
        mesh.sources = Sources::of([path]);
        Ok(mesh)
    }

    /// As [`Mesh::load_objects`].
    ///
    /// # Errors
    ///
    /// As [`Mesh::load`].
    pub fn load_objects(&self, path: impl AsRef<Path>) -> Result<Vec<(String, Mesh)>> {
        let (mut objects, sources) = (self.read(path.as_ref(), Builder::into_objects)?, Sources::of([path]));
        objects.iter_mut().for_each(|(_, mesh)| mesh.sources = sources.clone());
        Ok(objects)
    }

    /// As [`Hull::load_all`], with the [primitive](crate::Decomposition::primitives) that each
    /// hull stands for. Only JSON has any.
    ///
    /// # Errors
    ///
    /// As [`Mesh::load`].
    pub fn load_parts(&self, path: impl AsRef<Path>) -> Result<(Vec<Hull>, Vec<Option<Primitive>>)> {
        let path = path.as_ref();
        if extension(path) == "json" {
            return stored::parts(&text::decode(&read_file(path)?)).map_err(|fault| fault.in_file(path));
        }
        Ok(self.read(path, Builder::into_hulls)?.into_iter().map(|hull| (hull, None)).unzip())
    }

    /// `None` for a placeholder: a file that is valid but has no shape, or has no bytes at all.
    #[cfg(feature = "robots")]
    pub(crate) fn load_unless_empty(&self, path: &Path) -> Result<Option<Mesh>> {
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            return Ok(None);
        }
        self.read(
            path,
            |builder| if builder.has_a_shape() { builder.into_mesh().map(Some) } else { Ok(None) },
        )
    }

    /// The materials of a glTF, COLLADA or FBX file, or of the libraries that an OBJ names. Other formats have none. A
    /// library or an image that cannot be read is among the [warnings](Materials::warnings).
    ///
    /// # Errors
    ///
    /// As [`Mesh::load`].
    pub fn load_materials(&self, path: impl AsRef<Path>) -> Result<Materials> {
        let path = path.as_ref();
        parse_materials(|| read_file(path), path, self.companions(path))
    }

    fn companions<'a>(&self, model: &'a Path) -> Companions<'a> {
        if self.outside_files { Companions::Anywhere(model) } else { Companions::Beside(model) }
    }

    fn read<T>(&self, path: &Path, finish: fn(Builder) -> Result<T, Fault>) -> Result<T> {
        parse(&read_file(path)?, path, self.companions(path))
            .and_then(finish)
            .map_err(|fault| fault.in_file(path))
    }
}

fn parse(bytes: &[u8], path: &Path, companions: Companions) -> Result<Builder, Fault> {
    // Other programs have formats of that extension too, so a folder's run passes it over.
    if !is_mesh(path) && extension(path) != "msh" {
        return Err(Fault::new(format!("the extension must be one of {}", MESH_EXTENSIONS.join(", "))));
    }
    refuse_a_pointer(bytes)?;
    match &*extension(path) {
        "obj" => obj::read(bytes),
        "off" => off::read(bytes),
        "stl" => stl::read(bytes),
        "ply" => ply::read(bytes),
        "msh" => msh::read(bytes),
        "dae" => collada::read(bytes),
        #[cfg(feature = "fbx")]
        "fbx" => fbx::read(bytes),
        #[cfg(not(feature = "fbx"))]
        "fbx" => Err(needs_feature("FBX", "fbx")),
        _ => gltf::read(bytes, companions),
    }
}

fn refuse_a_pointer(bytes: &[u8]) -> Result<(), Fault> {
    match bytes.starts_with(b"version https://git-lfs") {
        true => Err(Fault::at(1, "this is a Git LFS pointer, not the mesh; run `git lfs pull`")),
        false => Ok(()),
    }
}

/// `bytes` is called only for a format that has materials.
fn parse_materials<B: AsRef<[u8]>>(
    bytes: impl FnOnce() -> Result<B>,
    path: &Path,
    companions: Companions,
) -> Result<Materials> {
    let read: fn(&[u8], &mut Looks) -> Result<(), Fault> = match &*extension(path) {
        "obj" => mtl::read,
        "dae" => collada::materials::read,
        #[cfg(feature = "fbx")]
        "fbx" => fbx::materials::read,
        "gltf" | "glb" => gltf::materials::read,
        _ => return Ok(Materials::default()),
    };
    let mut looks = Looks::new(path, companions);
    read(bytes()?.as_ref(), &mut looks).map_err(|fault| fault.in_file(path))?;
    Ok(looks.materials)
}

fn needs_feature(format: &str, feature: &str) -> Fault {
    Fault::new(format!("{format} is read only with hullsmith's `{feature}` feature, which this build lacks"))
}

impl Mesh {
    /// Reads an OBJ, OFF, STL, PLY, COLLADA, FBX, glTF or GLB file, by its extension. FBX needs the feature
    /// `fbx`, and compressed glTF needs `draco` or `meshopt`.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io), or [`Error::BadFile`](crate::Error::BadFile) with the line and
    /// the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Import::default().load(path)
    }

    /// As [`load`](Self::load), from the content of a file called `name`. No other file is opened.
    ///
    /// # Errors
    ///
    /// [`Error::BadFile`](crate::Error::BadFile) with the line and the cause.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let name = name.as_ref();
        parse(bytes, name, Companions::None).and_then(Builder::into_mesh).map_err(|fault| fault.in_file(name))
    }

    /// Reads each object of a file with its name: the nodes of glTF, COLLADA and FBX, STL's solids, and OBJ's objects or
    /// else its groups. Names may be empty, or repeat.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn load_objects(path: impl AsRef<Path>) -> Result<Vec<(String, Self)>> {
        Import::default().load_objects(path)
    }
}

impl Hull {
    /// Reads anyone's hulls: a stored [`Decomposition`](crate::Decomposition) from JSON, or the hull of
    /// each object in a mesh file. If the file has one object, each group of connected faces is a hull.
    ///
    /// # Errors
    ///
    /// As [`Mesh::load`].
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        Ok(Import::default().load_parts(path)?.0)
    }
}
