//! Writing hulls and pieces for engines and simulators. The extension picks the format.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::body::{Body, Collider, turn_between};
use super::draft::Draft;
use super::fault::Fault;
use super::file::extension;
use super::inputs::Inputs;
use super::materials::Materials;
use super::mesh_folder::{Content, MeshFolder};
use super::names::{Names, plain};
use super::obj_writer::{self, names_in_file};
use super::stored::Named;
use super::{glb_writer, gltf_physics, mjcf, mtl, package, stl_writer, urdf, usd};
use crate::destruct::Asset;
use crate::error::require;
use crate::geometry::{Bounds, Mat3, Vec3};
use crate::primitive::Shapes;
use crate::{
    Decomposition, Engine, Hull, MassProperties, Mesh, Piece, Primitive, Result, ShapeKind, Unit, Warning,
};

/// What hulls are written as.
pub const HULL_EXTENSIONS: [&str; 8] = ["obj", "json", "glb", "xml", "urdf", "usda", "usd", "stl"];
/// What pieces are written as.
pub const PIECE_EXTENSIONS: [&str; 3] = ["obj", "json", "glb"];
/// What pieces' hulls are written as.
pub const COLLIDER_EXTENSIONS: [&str; 6] = ["obj", "glb", "xml", "usda", "usd", "stl"];

/// The sizes in metres that raise no doubt about a mesh's units, if those are stated and if not. A
/// part in millimetres is seldom under ten across, and a single body is seldom over ten metres.
const LIKELY_IF_STATED: Range<f64> = 0.001..10_000.0;
const LIKELY: Range<f64> = 0.001..10.0;

/// How hulls and pieces are written. Each method returns the files that it wrote.
///
/// No older file is replaced until all the new ones are complete.
///
/// ```
/// use hullsmith::{Export, Mesh, Params, decompose};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("mug.xml");
///
/// let mesh = Mesh::load("data/mug.obj")?;
/// Export::default().density(2400.0).save(path, &mesh, &decompose(&mesh, &Params::default())?)?;
/// # Ok::<(), hullsmith::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Export {
    /// The model's name. By default the stem of the file's name.
    pub name: Option<String>,
    /// Kilograms per cubic metre, for the formats that hold a mass. By default 1,000.
    pub density: f64,
    /// The kilograms of all that is written, in place of the density.
    pub mass: Option<f64>,
    /// The engine whose names the hulls get. [`Params::for_engine`](crate::Params::for_engine) sets its caps.
    pub engine: Option<Engine>,
    /// Whether each hull is also written to a file of its own, in the folder `<stem>_hulls`.
    pub file_per_hull: bool,
    /// Whether each body in MJCF has a free joint. By default it is fixed to the world.
    pub free_joint: bool,
    /// The mesh's units. MJCF, URDF, USD and GLB are converted from them to metres.
    pub units: Option<Unit>,
    /// The mesh's upward direction. It is turned to z in MJCF, URDF and USD, and to y in GLB.
    pub up: Option<[f64; 3]>,
    /// Whether MJCF, URDF, USD and GLB hold the mesh too, to look at.
    pub visual: bool,
    /// The ROS package that a URDF is written into. Its meshes are then named by `package://`.
    pub package: Option<String>,
    /// Whether a GLB holds rigid bodies, by the physics extensions that Godot reads.
    pub physics: bool,
    /// How the meshes' material slots look in GLB and OBJ. By default they are plain white.
    pub materials: Materials,
    inputs: Inputs,
}

impl Default for Export {
    fn default() -> Self {
        Self {
            name: None,
            density: 1000.0,
            mass: None,
            engine: None,
            file_per_hull: false,
            free_joint: false,
            units: None,
            up: None,
            visual: false,
            package: None,
            physics: false,
            materials: Materials::default(),
            inputs: Inputs::default(),
        }
    }
}

type Written = Result<Vec<PathBuf>>;

impl Export {
    setters! {
        name: String, density: f64, mass: f64, engine: Engine, file_per_hull: bool, free_joint: bool,
        units: Unit, up: [f64; 3], visual: bool, package: String, physics: bool, materials: Materials,
    }

    /// Names a file that the result was made from. An export that would replace it, or write its hulls
    /// into the folder that holds it, is refused.
    #[must_use]
    pub fn input(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs.add(path.as_ref());
        self
    }

    /// Writes the hulls of `mesh` as OBJ, STL, JSON, GLB, MJCF (`.xml`), URDF or USD. A URDF's hulls go
    /// in the folder `<stem>_meshes`.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io), [`Error::BadFile`](crate::Error::BadFile) for another
    /// extension, or [`Error::BadArgument`](crate::Error::BadArgument) for a bad setting or if an
    /// [`input`](Self::input) is in the way.
    pub fn save(&self, path: impl AsRef<Path>, mesh: &Mesh, parts: &Decomposition) -> Written {
        self.save_one(path.as_ref(), Some(mesh), parts)
    }

    fn save_one(&self, path: &Path, mesh: Option<&Mesh>, parts: &Decomposition) -> Written {
        self.write(path, &HULL_EXTENSIONS, vec![self.body(path, mesh, parts)], parts)
    }

    pub(super) fn body<'a>(&self, path: &Path, mesh: Option<&'a Mesh>, parts: &'a Decomposition) -> Body<'a> {
        let name = self.model_name(path);
        let colliders = self.named(&name, "", parts.shapes());
        let meshes = mesh.filter(|_| self.shows_mesh(path)).map(|mesh| (name.clone(), Cow::Borrowed(mesh)));
        Body {
            name,
            mass: parts.mass_properties(),
            is_centred: false,
            colliders,
            meshes: meshes.into_iter().collect(),
        }
    }

    /// As [`save`](Self::save), for named objects that were decomposed apart. They make one body.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), and if there are no objects.
    pub fn save_objects(&self, path: impl AsRef<Path>, objects: &[(&str, &Mesh, &Decomposition)]) -> Written {
        require(!objects.is_empty(), "objects", "there are none")?;
        let (path, mut names) = (path.as_ref(), Names::default());
        let mass = MassProperties::sum(objects.iter().map(|(.., parts)| parts.mass_properties()));
        let mut body = Body {
            name: self.model_name(path),
            mass,
            is_centred: false,
            colliders: Vec::new(),
            meshes: Vec::new(),
        };
        for &(name, mesh, parts) in objects {
            let name = names.unique(&plain(name));
            body.colliders.extend(self.named(&name, &format!("{name}_"), parts.shapes()));
            body.meshes.extend(self.shows_mesh(path).then_some((name, Cow::Borrowed(mesh))));
        }
        let named = |&(name, _, decomposition): &(&str, _, _)| Named { name: name.into(), decomposition };
        self.write(path, &HULL_EXTENSIONS, vec![body], &objects.iter().map(named).collect::<Vec<_>>())
    }

    /// Writes the pieces' meshes as OBJ or GLB, or all of each piece as JSON. With `physics`, and for
    /// Unreal and Godot, a GLB holds their hulls too.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save).
    pub fn save_pieces(&self, path: impl AsRef<Path>, pieces: &[Piece]) -> Written {
        let path = path.as_ref();
        self.clone().file_per_hull(false).write(
            path,
            &PIECE_EXTENSIONS,
            self.piece_bodies(path, pieces),
            &pieces,
        )
    }

    pub(super) fn piece_bodies<'a>(&self, path: &Path, pieces: &'a [Piece]) -> Vec<Body<'a>> {
        let mut bodies = self.bodies(pieces);
        if !self.keeps_hulls_with_pieces(path) {
            bodies.iter_mut().for_each(|body| body.colliders.clear());
        }
        bodies
    }

    /// Writes the pieces' hulls as OBJ, STL, GLB, MJCF or USD. The last two have a body for each piece.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), and if a piece has no hulls.
    pub fn save_colliders(&self, path: impl AsRef<Path>, pieces: &[Piece]) -> Written {
        let path = path.as_ref();
        self.write(path, &COLLIDER_EXTENSIONS, self.collider_bodies(path, pieces)?, &())
    }

    pub(super) fn collider_bodies<'a>(&self, path: &Path, pieces: &'a [Piece]) -> Result<Vec<Body<'a>>> {
        require(pieces.iter().all(|piece| !piece.hulls().is_empty()), "pieces", "they have no hulls")?;
        let mut bodies = self.bodies(pieces);
        if !(self.visual && upward(path).is_some()) {
            bodies.iter_mut().for_each(|body| body.meshes.clear());
        }
        Ok(bodies)
    }

    /// Writes the mesh of every chunk of `asset` as GLB, in a node that is named `chunk_` and its id. They stay in
    /// the asset's frame, as its bodies have that, so of the settings only the materials and the inputs apply.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save).
    pub fn save_chunks(&self, path: impl AsRef<Path>, asset: &Asset) -> Written {
        let meshes = asset.chunks().iter().map(|chunk| Cow::Borrowed(&chunk.mesh));
        let body = Body {
            name: self.model_name(path.as_ref()),
            mass: asset.chunks()[0].mass,
            is_centred: false,
            colliders: Vec::new(),
            meshes: (0..).map(|index| format!("chunk_{index}")).zip(meshes).collect(),
        };
        let bare = Self { materials: self.materials.clone(), inputs: self.inputs.clone(), ..Self::default() };
        bare.write(path.as_ref(), &["glb"], vec![body], &())
    }

    /// What is doubtful about writing the hulls of `meshes` to `path`.
    pub fn warnings<'a>(
        &self,
        path: impl AsRef<Path>,
        meshes: impl IntoIterator<Item = &'a Mesh>,
    ) -> Vec<Warning> {
        let bounds = Bounds::of_boxes(meshes.into_iter().map(|mesh| mesh.bounds()));
        let meters = bounds.diagonal() * self.units.map_or(1.0, Unit::meters);
        let likely = if self.units.is_some() { LIKELY_IF_STATED } else { LIKELY };
        let has_mass = upward(path.as_ref()).is_some() && (self.physics || extension(path.as_ref()) != "glb");
        let size = (has_mass && !likely.contains(&meters)).then_some(Warning::UnlikelySize { meters });
        size.into_iter().chain(self.materials.warnings.clone()).collect()
    }

    /// What stands in for the kinds of primitive among `parts` that the format of `path` lacks.
    pub fn substitutions<'a>(
        &self,
        path: impl AsRef<Path>,
        parts: impl IntoIterator<Item = &'a Decomposition>,
    ) -> Vec<Warning> {
        let kinds: BTreeSet<ShapeKind> = parts.into_iter().flat_map(|parts| parts.shapes().kinds()).collect();
        let format = extension(path.as_ref());
        let is_mesh_file = matches!(&*format, "obj" | "stl" | "glb") || self.file_per_hull;
        let as_hulls = kinds
            .iter()
            .filter(|&&kind| is_mesh_file && kind != ShapeKind::Hull && !self.is_named_for_unreal(kind));
        let in_three =
            (format == "urdf" && kinds.contains(&ShapeKind::Capsule)).then_some(Warning::CapsuleInThreeParts);
        as_hulls.map(|&kind| Warning::PrimitiveAsHull { kind }).chain(in_three).collect()
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let is_positive = |value: f64| value > 0.0 && value.is_finite();
        require(is_positive(self.density), "density", "must be positive and finite")?;
        require(self.mass.is_none_or(is_positive), "mass", "must be positive and finite")?;
        require(self.up.is_none_or(|up| is_positive(Vec3::from(up).norm())), "up", "must be a direction")?;
        self.package.as_deref().map_or(Ok(()), package::validate)
    }

    /// Refuses an export to `path` if an input is in its way.
    #[doc(hidden)]
    pub fn spare_inputs(&self, path: &Path) -> Result<()> {
        self.inputs.spare(path, self.folders(path).iter().flatten())
    }

    /// All that decides what is written, by name.
    #[cfg(feature = "cli")]
    #[doc(hidden)]
    pub fn settings(&self) -> serde_json::Value {
        let Self {
            name,
            density,
            mass,
            engine,
            file_per_hull,
            free_joint,
            units,
            up,
            visual,
            package,
            physics,
            materials: _,
            inputs: _,
        } = self;
        serde_json::json!({
            "name": name, "density": density, "mass": mass, "engine": engine.map(|engine| format!("{engine:?}")),
            "file_per_hull": file_per_hull, "free_joint": free_joint, "units": units, "up": up,
            "visual": visual, "package": package, "physics": physics,
        })
    }

    #[doc(hidden)]
    pub fn keeps_hulls_with_pieces(&self, path: &Path) -> bool {
        let finds_them = self.physics || matches!(self.engine, Some(Engine::Unreal | Engine::Godot));
        extension(path) == "json" || (extension(path) == "glb" && finds_them)
    }

    fn model_name(&self, path: &Path) -> String {
        plain(self.name.as_deref().unwrap_or(&path.file_stem().unwrap_or_default().to_string_lossy()))
    }

    fn shows_mesh(&self, path: &Path) -> bool {
        // Unreal finds a hull's owner by name, among the meshes of the same file.
        let is_owner = self.engine == Some(Engine::Unreal) && extension(path) == "glb";
        is_owner || (self.visual && upward(path).is_some())
    }

    fn named<'a>(&self, owner: &str, prefix: &str, shapes: Shapes<'a>) -> Vec<Collider<'a>> {
        let collider = |(index, (hull, primitive)): (usize, (&'a Hull, Option<Primitive>))| {
            let kind = ShapeKind::of(primitive);
            let name = match self.engine {
                Some(Engine::Unreal) => {
                    format!("{}_{owner}_{index:02}", unreal_prefix(kind).unwrap_or("UCX"))
                }
                Some(Engine::Godot) if !self.physics => format!("{prefix}{kind}_{index}-convcolonly"),
                _ => format!("{prefix}{kind}_{index}"),
            };
            // Unreal takes a sphere's size from the box around its vertices, and a capsule's axis from its tips.
            let fine =
                primitive.filter(|_| self.is_named_for_unreal(kind)).and_then(|shape| shape.fine_hull());
            Collider { name, hull: fine.map_or(Cow::Borrowed(hull), Cow::Owned), primitive }
        };
        shapes.iter().enumerate().map(collider).collect()
    }

    fn is_named_for_unreal(&self, kind: ShapeKind) -> bool {
        self.engine == Some(Engine::Unreal) && unreal_prefix(kind).is_some()
    }

    fn bodies<'a>(&self, pieces: &'a [Piece]) -> Vec<Body<'a>> {
        let body = |(index, piece): (usize, &'a Piece)| {
            let name = format!("piece_{index}");
            let colliders = self.named(&name, &format!("{name}_"), Shapes::of_hulls(piece.hulls()));
            let meshes = vec![(name.clone(), Cow::Borrowed(piece.mesh()))];
            Body { name, mass: piece.mass_properties(), is_centred: true, colliders, meshes }
        };
        pieces.iter().enumerate().map(body).collect()
    }

    /// Puts `bodies` into the units and axes of the format of `path`, which must be a `known` one.
    pub(super) fn convert(&self, path: &Path, known: &[&str], bodies: &mut [Body]) -> Result<()> {
        self.validate()?;
        if !known.contains(&&*extension(path)) {
            return Err(
                Fault::new(format!("the extension must be one of {}", known.join(", "))).in_file(path)
            );
        }
        if let Some(upward) = upward(path) {
            let rotation = self.up.map_or(Mat3::identity(), |up| turn_between(&up.into(), &upward));
            let scale = self.units.map_or(1.0, Unit::meters);
            bodies.iter_mut().try_for_each(|body| body.transform(&rotation, scale))?;
        }
        for (_, mesh) in bodies.iter_mut().flat_map(|body| &mut body.meshes) {
            if self.materials.lack_coordinates_on(mesh) {
                *mesh = Cow::Owned(mesh.with_planar_uvs());
            }
        }
        Ok(())
    }

    fn write(
        &self,
        path: &Path,
        known: &[&str],
        mut bodies: Vec<Body>,
        stored: &impl serde::Serialize,
    ) -> Written {
        self.spare_inputs(path)?;
        self.convert(path, known, &mut bodies)?;
        let main = Draft::new(path, |out| self.write_main(out, path, &bodies, stored))?;
        let mut drafts = self.draft_folders(path, &bodies)?;
        if let Some(library) = self.library(path, &bodies) {
            let mut inputs = self.inputs.clone();
            self.materials.files.iter().for_each(|file| inputs.add(file));
            let used = names_in_file(&bodies);
            drafts.extend(mtl::draft(&library, &self.materials, &used, |file| inputs.spare(file, []))?);
        }
        let written = drafts.into_iter().chain([main]).map(Draft::commit).collect::<Result<Vec<_>>>()?;
        for folder in self.folders(path).iter().flatten() {
            folder.remove_stale(&written, Content::Hull)?;
            folder.remove_stale(&written, Content::Visual)?;
        }
        Ok(written)
    }

    pub(super) fn write_main(
        &self,
        out: &mut dyn Write,
        path: &Path,
        bodies: &[Body],
        stored: &impl serde::Serialize,
    ) -> io::Result<()> {
        let volume: f64 = bodies.iter().map(|body| body.mass.volume).sum();
        let density = self.mass.map_or(self.density, |mass| mass / volume);
        match &*extension(path) {
            "json" => Ok(serde_json::to_writer(out, stored)?),
            "glb" if self.physics => {
                let mut plain = Vec::new();
                glb_writer::write(&mut plain, bodies, &self.materials, density)?;
                gltf_physics::write(out, &plain, bodies, density)
            }
            "glb" => glb_writer::write(out, bodies, &self.materials, density),
            "xml" => mjcf::write(out, &self.model_name(path), bodies, density, self.free_joint),
            "urdf" => {
                let folder = package::uri_prefix(path, self.package.as_deref())
                    + &MeshFolder::beside(path, "meshes").name;
                urdf::write(out, &bodies[0], &folder, density)
            }
            "usda" | "usd" => usd::write(out, &self.model_name(path), bodies, density),
            "stl" => stl_writer::text(out, bodies),
            _ => obj_writer::write(out, bodies, self.library(path, bodies).as_deref()),
        }
    }

    /// The material library that goes beside `path`, if that is an OBJ of meshes with something to say.
    fn library(&self, path: &Path, bodies: &[Body]) -> Option<PathBuf> {
        let has_looks = || names_in_file(bodies).keys().any(|name| self.materials.by_name.contains_key(name));
        (extension(path) == "obj" && has_looks()).then(|| mtl::library_beside(path))
    }

    /// A URDF's own folder, and that of `file_per_hull`.
    fn folders(&self, path: &Path) -> [Option<MeshFolder>; 2] {
        [
            (extension(path) == "urdf").then(|| MeshFolder::beside(path, "meshes")),
            self.file_per_hull.then(|| MeshFolder::beside(path, "hulls")),
        ]
    }

    fn draft_folders(&self, path: &Path, bodies: &[Body]) -> Result<Vec<Draft>> {
        let [of_urdf, per_hull] = self.folders(path);
        let (colliders, mut drafts) = (bodies.iter().flat_map(|body| &body.colliders), Vec::new());
        if let Some(folder) = of_urdf {
            for Collider { name, hull, .. } in colliders.clone().filter(|own| own.primitive.is_none()) {
                drafts.push(folder.hull(name, hull, &Bounds::of(&hull.points()).origin_for_f32())?);
            }
            for (name, mesh) in bodies.iter().flat_map(|body| &body.meshes) {
                drafts.push(folder.visual(
                    &format!("{name}_visual"),
                    mesh,
                    &mesh.bounds().origin_for_f32(),
                )?);
            }
        }
        if let Some(folder) = per_hull {
            for Collider { name, hull, .. } in colliders {
                drafts.push(match &*extension(path) {
                    "stl" => folder.hull_as_stl(name, hull)?,
                    _ => folder.hull(name, hull, &Vec3::zeros())?,
                });
            }
        }
        Ok(drafts)
    }
}

/// What starts the name of a mesh that Unreal takes for a primitive.
fn unreal_prefix(kind: ShapeKind) -> Option<&'static str> {
    match kind {
        ShapeKind::Box => Some("UBX"),
        ShapeKind::Sphere => Some("USP"),
        ShapeKind::Capsule => Some("UCP"),
        ShapeKind::Cylinder | ShapeKind::Hull => None,
    }
}

/// Which way is up, in the formats that have units and axes of their own.
fn upward(path: &Path) -> Option<Vec3> {
    match &*extension(path) {
        "xml" | "urdf" | "usda" | "usd" => Some(Vec3::z()),
        "glb" => Some(Vec3::y()),
        _ => None,
    }
}

impl Decomposition {
    /// Writes the hulls as [`Export::save`] does, with its default settings.
    ///
    /// # Errors
    ///
    /// As [`Export::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Export::default().save_one(path.as_ref(), None, self).map(drop)
    }
}
