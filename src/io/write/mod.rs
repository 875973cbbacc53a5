//! Writing hulls and pieces for engines and simulators. The extension picks the format.

#[cfg(feature = "robots")]
pub(crate) mod dressed;
mod format;
mod glb;
mod image;
pub(crate) mod inertial;
mod json;
mod layout;
mod look;
mod losses;
pub(crate) mod mjcf;
mod mtl;
pub(crate) mod obj;
pub(crate) mod package;
mod scene;
mod stl;
pub(crate) mod tag;
pub(crate) mod urdf;
mod usd;

use std::path::{Path, PathBuf};

pub use self::format::ContentKind;
use self::format::Format;
use self::scene::Scene;
pub(crate) use self::scene::turn_between;
use super::disk::{Folder, Output};
use super::fault::Fault;
use super::materials::Materials;
use crate::destruct::Asset;
use crate::error::require;
use crate::geometry::Vec3;
use crate::scene::Level;
use crate::skeleton::Ragdoll;
use crate::sources::Sources;
use crate::{Decomposition, Engine, Mesh, Piece, Result, Unit};

/// How hulls and pieces are written. Each method returns the files that it wrote.
///
/// They are saved as an [`Output`] is. Ask for the [`output`](Self::output) to learn what a format leaves out.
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
    /// Whether the bodies in GLB and USD never move. A GLB then holds bodies even without `physics`.
    pub static_body: bool,
    /// How the meshes' material slots look. By default they are plain white.
    pub materials: Materials,
    inputs: Sources,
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
            static_body: false,
            materials: Materials::default(),
            inputs: Sources::default(),
        }
    }
}

/// What an [`Export`] writes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Content<'a> {
    /// As [`Export::save`]. The mesh is what `visual` shows.
    Hulls(Option<&'a Mesh>, &'a Decomposition),
    /// As [`Export::save_objects`].
    Objects(&'a [(&'a str, &'a Mesh, &'a Decomposition)]),
    /// As [`Export::save_pieces`].
    Pieces(&'a [Piece]),
    /// As [`Export::save_colliders`].
    Colliders(&'a [Piece]),
    /// As [`Export::save_chunks`].
    Chunks(&'a Asset),
    /// As [`Export::save_level`].
    Level(&'a crate::scene::Scene, &'a Level),
    /// As [`Export::save_ragdoll`].
    Ragdoll(&'a crate::scene::Scene, &'a Ragdoll),
}

impl Content<'_> {
    fn kind(self) -> ContentKind {
        match self {
            Self::Hulls(..) | Self::Objects(_) => ContentKind::Hulls,
            Self::Pieces(_) => ContentKind::Pieces,
            Self::Colliders(_) => ContentKind::Colliders,
            Self::Chunks(_) => ContentKind::Chunks,
            Self::Level(..) => ContentKind::Level,
            Self::Ragdoll(..) => ContentKind::Ragdoll,
        }
    }

    fn sources(self) -> Sources {
        let none = Sources::default();
        match self {
            Self::Hulls(mesh, parts) => parts.sources.and(mesh.map(|mesh| &mesh.sources)),
            Self::Objects(all) => {
                none.and(all.iter().flat_map(|(_, mesh, parts)| [&mesh.sources, &parts.sources]))
            }
            Self::Pieces(all) | Self::Colliders(all) => none.and(all.iter().map(|piece| &piece.mesh.sources)),
            Self::Chunks(asset) => asset.sources(),
            Self::Level(scene, level) => scene.sources.and(level.shapes().iter().map(|shape| &shape.sources)),
            Self::Ragdoll(scene, ragdoll) => {
                scene.sources.and(ragdoll.limbs().iter().map(|limb| &limb.parts.sources))
            }
        }
    }
}

type Written = Result<Vec<PathBuf>>;

impl Export {
    setters! {
        name: String, density: f64, mass: f64, engine: Engine, file_per_hull: bool, free_joint: bool,
        units: Unit, up: [f64; 3], visual: bool, package: String, physics: bool, static_body: bool,
        materials: Materials,
    }

    /// Names one more file that no output may replace. Those that Hullsmith read for the result need no naming.
    #[must_use]
    pub fn input(mut self, path: impl AsRef<Path>) -> Self {
        self.inputs = self.inputs.and([&Sources::of([path])]);
        self
    }

    /// Writes the hulls of `mesh` as OBJ, STL, JSON, GLB, MJCF (`.xml`), URDF or USD. A URDF's hulls go
    /// in the folder `<stem>_meshes`.
    ///
    /// # Errors
    ///
    /// Those of [`output`](Self::output) and of [`Output::save`].
    pub fn save(&self, path: impl AsRef<Path>, mesh: &Mesh, parts: &Decomposition) -> Written {
        self.output(path, Content::Hulls(Some(mesh), parts))?.save()
    }

    /// As [`save`](Self::save), for named objects that were decomposed apart. They make one body.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), and if there are no objects.
    pub fn save_objects(&self, path: impl AsRef<Path>, objects: &[(&str, &Mesh, &Decomposition)]) -> Written {
        self.output(path, Content::Objects(objects))?.save()
    }

    /// Writes the pieces' meshes as OBJ or GLB, or all of each piece as JSON. With `physics`, and for
    /// Unreal and Godot, a GLB holds their hulls too.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save).
    pub fn save_pieces(&self, path: impl AsRef<Path>, pieces: &[Piece]) -> Written {
        self.output(path, Content::Pieces(pieces))?.save()
    }

    /// Writes the pieces' hulls as OBJ, STL, GLB, MJCF or USD. The last two have a body for each piece.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), and if a piece has no hulls.
    pub fn save_colliders(&self, path: impl AsRef<Path>, pieces: &[Piece]) -> Written {
        self.output(path, Content::Colliders(pieces))?.save()
    }

    /// Writes the mesh of every chunk of `asset` as GLB, in a node that is named `chunk_` and its id. They stay in
    /// the asset's frame, as its bodies have that, so of the settings only the materials and the inputs apply.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save).
    pub fn save_chunks(&self, path: impl AsRef<Path>, asset: &Asset) -> Written {
        self.output(path, Content::Chunks(asset))?.save()
    }

    /// Writes a level. A GLB is the `scene` with the colliders added, MJCF and USD keep the instances, and OBJ and STL
    /// have the hulls in the world. JSON is the stored form.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), and if this is not the level's scene.
    pub fn save_level(&self, path: impl AsRef<Path>, scene: &crate::scene::Scene, level: &Level) -> Written {
        self.output(path, Content::Level(scene, level))?.save()
    }

    /// Writes a ragdoll. A GLB is the `scene` with the limbs and joints added, MJCF has a free root, and OBJ and STL
    /// have the hulls at rest. JSON is the stored form.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save), and if this is not the ragdoll's scene.
    pub fn save_ragdoll(
        &self,
        path: impl AsRef<Path>,
        scene: &crate::scene::Scene,
        ragdoll: &Ragdoll,
    ) -> Written {
        self.output(path, Content::Ragdoll(scene, ragdoll))?.save()
    }

    /// The `content` in the format of `path`, ready to be saved, with warnings of all that the format leaves out.
    ///
    /// # Errors
    ///
    /// [`Error::BadFile`](crate::Error::BadFile) if the extension is of no format for this content, or
    /// [`Error::BadArgument`](crate::Error::BadArgument) for a bad setting.
    pub fn output<'a>(&self, path: impl AsRef<Path>, content: Content<'a>) -> Result<Output<'a>> {
        self.validate()?;
        let (path, kind) = (path.as_ref(), content.kind());
        let format = Format::of(path).filter(|format| format.kinds.contains(&kind)).ok_or_else(|| {
            Fault::new(format!("the extension must be one of {}", kind.extensions().join(", "))).in_file(path)
        })?;
        let export = match content {
            Content::Chunks(_) => Self::default().materials(self.materials.clone()),
            Content::Level(scene, level) => {
                // An engine's names are enough for what never moves.
                let is_named = match self.engine {
                    Some(Engine::Godot) => level.bodies().is_empty(),
                    engine => engine == Some(Engine::Unreal),
                };
                self.for_scene(scene, level.units(), format, !is_named)
            }
            Content::Ragdoll(scene, ragdoll) => self.for_scene(scene, ragdoll.units(), format, true),
            _ => self.clone(),
        };
        let (scene, warnings) = Scene::new(export, format, path, content)?;
        let sources = content.sources().and([&self.inputs, &Sources::of(&self.materials.files)]);
        let has_hull_files =
            self.file_per_hull && matches!(kind, ContentKind::Hulls | ContentKind::Colliders);
        let output = Output::new(path, sources, move |out, sidecars| {
            (format.write)(&scene, out, sidecars)?;
            // Only a writer that changes the names reports them itself.
            if sidecars.hull_names.is_empty() {
                sidecars.hull_names.extend(scene.hull_names(&(format.holds)(&scene.export)));
            }
            for collider in scene.colliders().filter(|_| has_hull_files) {
                let (name, folder) = (&collider.name, sidecars.folder(Folder::Hulls));
                match format.name == stl::FORMAT.name {
                    true => sidecars.add(format!("{folder}/{name}.stl"), stl::binary(&collider.hull)?),
                    false => sidecars.add(
                        format!("{folder}/{name}.obj"),
                        obj::hull_file(name, &collider.hull, &Vec3::zeros())?,
                    ),
                };
            }
            Ok(())
        });
        Ok(output.with_warnings(warnings))
    }

    /// These settings, with what the `scene` says where they say nothing.
    fn for_scene(&self, scene: &crate::scene::Scene, units: Unit, format: &Format, has_bodies: bool) -> Self {
        let mut export =
            Self { units: self.units.or(Some(units)), up: self.up.or(scene.original.up), ..self.clone() };
        export.physics |= has_bodies && format.settings.contains(&"physics");
        if export.materials == Materials::default() {
            export.materials = scene.original.materials.clone();
        }
        export
    }

    #[doc(hidden)]
    pub fn validate(&self) -> Result<()> {
        let is_positive = |value: f64| value > 0.0 && value.is_finite();
        require(is_positive(self.density), "density", "must be positive and finite")?;
        require(self.mass.is_none_or(is_positive), "mass", "must be positive and finite")?;
        require(self.up.is_none_or(|up| is_positive(Vec3::from(up).norm())), "up", "must be a direction")?;
        require(!(self.static_body && self.free_joint), "static_body", "cannot go with a free joint")?;
        self.package.as_deref().map_or(Ok(()), package::validate)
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
            static_body,
            materials,
            inputs: _,
        } = self;
        let looks = materials.by_name.iter().map(|(name, own)| format!("{name:?} {own:?}"));
        let images = materials
            .images
            .iter()
            .map(|image| image.content.as_ref().map(|(_, bytes)| xxhash_rust::xxh3::xxh3_64(bytes)));
        serde_json::json!({
            "materials": Vec::from_iter(looks), "images": Vec::from_iter(images),
            "textures": materials.textures, "samplers": materials.samplers,
            "name": name, "density": density, "mass": mass, "engine": engine.map(|engine| format!("{engine:?}")),
            "file_per_hull": file_per_hull, "free_joint": free_joint, "units": units, "up": up,
            "visual": visual, "package": package, "physics": physics, "static_body": static_body,
        })
    }

    /// Whether hulls that are written to `path` get their mesh beside them, which needs the materials.
    #[doc(hidden)]
    pub fn shows_mesh(&self, path: &Path) -> bool {
        Format::of(path).is_some_and(|format| (format.holds)(self).mesh_with_hulls)
    }

    /// Whether pieces that are written to `path` need hulls.
    #[doc(hidden)]
    pub fn keeps_hulls_with_pieces(&self, path: &Path) -> bool {
        Format::of(path).is_some_and(|format| (format.holds)(self).hulls_with_pieces)
    }
}

impl Decomposition {
    /// Writes the hulls as [`Export::save`] does, with its default settings.
    ///
    /// # Errors
    ///
    /// As [`Export::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Export::default().output(path, Content::Hulls(None, self))?.save().map(drop)
    }
}
