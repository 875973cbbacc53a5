//! Pictures of hulls and pieces, made with no GPU or display.

mod page;
mod picture;
mod raster;
mod scene;

use std::borrow::Cow;
use std::path::Path;

use crate::destruct::Chunk;
use crate::error::require;
use crate::geometry::{Bounds, Vec3};
use crate::io::{Output, extension};
use crate::solid::Inside;
use crate::sources::Sources;
use crate::{Cap, Decomposition, Error, Hull, MassProperties, Mesh, Method, Piece, Region, Result, Unit};

/// What a preview is written as.
#[cfg(feature = "cli")]
pub const PREVIEW_EXTENSIONS: [&str; 2] = ["png", "html"];

/// Something to look at: a PNG picture, or an HTML page that works offline.
///
/// ```
/// use hullsmith::{Mesh, Params, Preview, decompose};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("table.png");
///
/// let mesh = Mesh::load("data/table.off")?;
/// Preview::of_hulls([(&mesh, &decompose(&mesh, &Params::default())?)]).save(path)?;
/// # Ok::<(), hullsmith::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Preview<'a> {
    kind: Kind,
    /// What the errors are measured to.
    inside: Inside,
    groups: Vec<Group<'a>>,
    title: Option<String>,
    framing: Option<Region>,
    units: Option<Unit>,
    cap_material: String,
    up: [f64; 3],
    mesh_names: Vec<String>,
    /// For the hulls of all the groups, in a row.
    hull_names: Vec<String>,
}

/// A mesh and its hulls.
#[derive(Clone, Debug)]
struct Group<'a> {
    mesh: &'a Mesh,
    hulls: Cow<'a, [Hull]>,
    /// What the hulls were taken from.
    parts: Option<&'a Decomposition>,
    /// That of a piece.
    volume: Option<f64>,
    /// The radius of the ball that the hulls were fitted for, if any.
    reach: Option<f64>,
}

impl<'a> Group<'a> {
    fn new(mesh: &'a Mesh, hulls: impl Into<Cow<'a, [Hull]>>) -> Self {
        Self { mesh, hulls: hulls.into(), parts: None, volume: None, reach: None }
    }

    fn of_piece(mesh: &'a Mesh, hulls: &'a [Hull], mass: MassProperties) -> Self {
        Self { volume: Some(mass.volume), ..Self::new(mesh, hulls) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Hulls,
    Pieces,
    Meshes,
}

impl<'a> Preview<'a> {
    fn new(kind: Kind, groups: impl Iterator<Item = Group<'a>>) -> Self {
        Self {
            kind,
            inside: Inside::WithCavities,
            groups: groups.collect(),
            title: None,
            framing: None,
            units: None,
            cap_material: Cap::default().material,
            up: [0.0, 1.0, 0.0],
            mesh_names: Vec::new(),
            hull_names: Vec::new(),
        }
    }

    /// Meshes beside their coloured hulls and primitives.
    pub fn of_hulls(objects: impl IntoIterator<Item = (&'a Mesh, &'a Decomposition)>) -> Self {
        let objects: Vec<_> = objects.into_iter().collect();
        // Cavities that were kept have no hulls deep in them, so taking all as filled hides little.
        let is_surface = objects.iter().any(|(_, parts)| parts.method() == Method::Surface);
        let inside = if is_surface { Inside::Nothing } else { Inside::Filled };
        let group = |(mesh, parts): (_, &'a Decomposition)| Group {
            parts: Some(parts),
            reach: parts.reach(),
            ..Group::new(mesh, parts.shapes().fine_hulls())
        };
        Self { inside, ..Self::new(Kind::Hulls, objects.into_iter().map(group)) }
    }

    /// As [`of_hulls`](Self::of_hulls), for the links of a robot, each with its reach.
    #[cfg(feature = "robots")]
    pub(crate) fn of_links(links: impl Iterator<Item = (&'a Mesh, &'a [Hull], Option<f64>)>) -> Self {
        let groups = links.map(|(mesh, hulls, reach)| Group { reach, ..Group::new(mesh, hulls) });
        Self { inside: Inside::Filled, ..Self::new(Kind::Hulls, groups) }.units(Unit::Meter)
    }

    /// Pieces drawn apart, beside their hulls if they have any.
    pub fn of_pieces(pieces: impl IntoIterator<Item = &'a Piece>) -> Self {
        Self::new(
            Kind::Pieces,
            pieces
                .into_iter()
                .map(|piece| Group::of_piece(piece.mesh(), piece.hulls(), piece.mass_properties())),
        )
    }

    /// As [`of_pieces`](Self::of_pieces), for chunks.
    pub fn of_chunks(chunks: impl IntoIterator<Item = &'a Chunk>) -> Self {
        Self::new(
            Kind::Pieces,
            chunks.into_iter().map(|chunk| Group::of_piece(&chunk.mesh, &chunk.hulls, chunk.mass)),
        )
    }

    /// Meshes where they are, each in a colour of its own.
    pub fn of_meshes(meshes: impl IntoIterator<Item = &'a Mesh>) -> Self {
        Self::new(Kind::Meshes, meshes.into_iter().map(|mesh| Group::new(mesh, Vec::new())))
    }

    /// Sets the page's title, which by default is the stem of the file's name.
    #[must_use]
    pub fn title(self, title: &str) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Fits the picture to `region` and not to its content, so that the frames of a film match.
    #[must_use]
    pub fn framing(self, region: Region) -> Self {
        Self { framing: Some(region), ..self }
    }

    /// Gives the page's figures the mesh's units.
    #[must_use]
    pub fn units(self, units: Unit) -> Self {
        Self { units: Some(units), ..self }
    }

    /// Names the material of the faces that the page shows as cut, if it is not [`Cap`]'s default.
    #[must_use]
    pub fn cap_material(self, name: &str) -> Self {
        Self { cap_material: name.into(), ..self }
    }

    /// Shows this direction of the mesh as upward, in place of y.
    #[must_use]
    pub fn up(self, up: [f64; 3]) -> Self {
        Self { up, ..self }
    }

    /// Names the meshes or the pieces on the page, in their order.
    #[must_use]
    pub fn mesh_names(self, names: impl IntoIterator<Item = String>) -> Self {
        Self { mesh_names: names.into_iter().collect(), ..self }
    }

    /// Names the hulls on the page, in their order through all the meshes.
    #[must_use]
    pub fn hull_names(self, names: impl IntoIterator<Item = String>) -> Self {
        Self { hull_names: names.into_iter().collect(), ..self }
    }

    /// Gives the hulls the names that they have in `output`. One that holds another number of hulls changes nothing.
    ///
    /// # Errors
    ///
    /// As [`Output::to_files`].
    pub fn named_as(self, output: &Output) -> Result<Self> {
        let (names, count) =
            (output.hull_names()?, self.groups.iter().map(|group| group.hulls.len()).sum::<usize>());
        Ok(if names.len() == count { self.hull_names(names) } else { self })
    }

    /// Writes a PNG or an HTML file, by the extension.
    ///
    /// # Errors
    ///
    /// Those of [`output`](Self::output) and of [`Output::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.output(path)?.save().map(drop)
    }

    /// What [`save`](Self::save) writes.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] for another extension, if `up` is no direction, or if there is nothing to show.
    pub fn output(&self, path: impl AsRef<Path>) -> Result<Output<'static>> {
        require(!self.groups.is_empty(), "preview", "there is nothing to show")?;
        require(Vec3::from(self.up).norm().is_normal(), "up", "must be a direction")?;
        self.framing.iter().try_for_each(Region::validate)?;
        let path = path.as_ref();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let bytes = match &*extension(path) {
            "png" => picture::png(self).map_err(|source| Error::Io { path: path.into(), source })?,
            "html" => page::html(&self.scene(&stem)).into(),
            _ => {
                return Err(Error::argument(
                    "preview",
                    format!("{} must end in png or html", path.display()),
                ));
            }
        };
        let of_parts = self.groups.iter().filter_map(|group| Some(&group.parts?.sources));
        let sources =
            Sources::default().and(self.groups.iter().map(|group| &group.mesh.sources).chain(of_parts));
        Ok(Output::new(path, sources, move |out, _| out.write_all(&bytes)))
    }

    fn bounds(&self) -> Bounds {
        Bounds::of_boxes(self.groups.iter().map(|group| group.mesh.bounds()))
    }
}
