//! What each output format can hold. A new one is a module with a `FORMAT`, and an entry in `FORMATS`.

use std::io::{self, Write};
use std::path::Path;

use super::look::{Role, Wrap};
use super::scene::Scene;
use super::{Export, glb, json, mjcf, obj, stl, urdf, usd};
use crate::io::disk::Sidecars;
use crate::io::file::extension;
use crate::io::materials::ImageKind;
use crate::{Attribute, ShapeKind};

const FORMATS: [&Format; 7] =
    [&obj::FORMAT, &stl::FORMAT, &json::FORMAT, &glb::FORMAT, &mjcf::FORMAT, &urdf::FORMAT, &usd::FORMAT];

pub(super) struct Format {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub kinds: &'static [ContentKind],
    /// Which way is up, if the format has axes of its own. It is then in metres too.
    pub up: Option<[f64; 3]>,
    /// Which it follows of the settings that only some formats do.
    pub settings: &'static [&'static str],
    pub holds: fn(&Export) -> Holds,
    pub write: fn(&Scene, &mut dyn Write, &mut Sidecars) -> io::Result<()>,
}

/// What a format holds under some settings. All else is left out with a warning.
pub(super) struct Holds {
    /// Whether a simulator takes bodies and their masses from it.
    pub bodies: bool,
    /// The other kinds become hulls.
    pub primitives: &'static [ShapeKind],
    /// Whether a capsule is made of a cylinder and two spheres.
    pub splits_capsules: bool,
    pub mesh_with_hulls: bool,
    pub hulls_with_pieces: bool,
    /// Whether it holds a vertex attribute with that many numbers.
    pub attribute: fn(&Attribute, usize) -> bool,
    pub instances: Instances,
    pub materials: MaterialSupport,
}

impl Holds {
    pub const HULLS_ONLY: Self = Self {
        bodies: false,
        primitives: &[],
        splits_capsules: false,
        mesh_with_hulls: false,
        hulls_with_pieces: false,
        attribute: |_, _| false,
        instances: Instances::Copied,
        materials: MaterialSupport::None,
    };
}

/// What an instance may do to a shape that it shares. Beyond that, it gets a copy.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Instances {
    Copied,
    Moved,
    EvenlyScaled,
    Scaled,
}

#[derive(Clone, Copy)]
pub(super) enum MaterialSupport {
    None,
    /// All that glTF has.
    Whole,
    /// A [`Look`](super::look::Look), with its images in files of their own.
    Looks {
        maps: &'static [Role],
        images: &'static [ImageKind],
        /// The ways in which an image may go on past its edge.
        wraps: &'static [Wrap],
        /// Whether a material from an OBJ's library keeps its own statements.
        statements: bool,
    },
}

/// The sorts of [`Content`](super::Content) that a format may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContentKind {
    /// The hulls of one body.
    Hulls,
    /// The meshes of pieces.
    Pieces,
    /// The hulls of pieces.
    Colliders,
    /// The meshes of an asset's chunks.
    Chunks,
    /// The colliders of a level.
    Level,
    /// The limbs and joints of a character.
    Ragdoll,
}

impl ContentKind {
    /// The extensions of the formats that take it.
    pub fn extensions(self) -> Vec<&'static str> {
        let formats = FORMATS.iter().filter(|format| format.kinds.contains(&self));
        formats.flat_map(|format| format.extensions).copied().collect()
    }
}

impl Format {
    pub fn of(path: &Path) -> Option<&'static Self> {
        FORMATS.into_iter().find(|format| format.extensions.contains(&&*extension(path)))
    }
}
