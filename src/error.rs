//! Everything that can go wrong.

use std::path::PathBuf;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused or could not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no triangles, or none with three distinct corners.
    #[error("the mesh has no triangles with three distinct corners")]
    EmptyMesh,
    /// A coordinate is not a number, is infinite or is beyond 10⁵⁰.
    #[error("vertex {vertex} has the coordinate {value}; coordinates must be finite and within 1e50")]
    #[non_exhaustive]
    BadCoordinate {
        /// The vertex's index.
        vertex: usize,
        /// The coordinate.
        value: f64,
    },
    /// A triangle names a vertex that does not exist.
    #[error("triangle {triangle} uses vertex {index}, but there are only {vertices} vertices")]
    #[non_exhaustive]
    BadIndex {
        /// The triangle's index.
        triangle: usize,
        /// The index that it holds.
        index: u32,
        /// The number of vertices.
        vertices: usize,
    },
    /// An argument or a setting is out of range.
    #[error("{name}: {problem}")]
    #[non_exhaustive]
    BadArgument {
        /// The argument or setting.
        name: &'static str,
        /// What is wrong with it.
        problem: String,
    },
    /// The tolerance needs more memory or precision than there is.
    #[error(
        "a tolerance of {asked} is too fine for this mesh and memory limit; the finest that would do is {finest}"
    )]
    #[non_exhaustive]
    ToleranceTooFine {
        /// The tolerance that was asked for, in the mesh's units.
        asked: f64,
        /// The finest that is accepted, in the mesh's units.
        finest: f64,
    },
    /// The input is over a stated limit.
    #[error("{count} {what} are over the limit of {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        count: u64,
        /// How many are accepted.
        limit: u64,
    },
    /// The points lie in one plane, so they have no hull with a volume.
    #[error("the points lie in one plane, so they enclose no volume")]
    Flat,
    /// No hull within the caps fits some part of the mesh, however finely it is cut.
    #[error("no hull within the caps fits the mesh near {near:?}; raise the caps or the tolerance")]
    #[non_exhaustive]
    CapsTooTight {
        /// A point of that part.
        near: [f64; 3],
    },
    /// A mate, which no hull may enter, itself enters the solid.
    #[error("mate {mate} enters the mesh by at least {depth} near {near:?}")]
    #[non_exhaustive]
    MateEnters {
        /// The mate's index.
        mate: usize,
        /// The deepest point that was found.
        near: [f64; 3],
        /// Its depth, in the mesh's units.
        depth: f64,
    },
    /// A chunk does not fit into its asset.
    #[error("chunk {chunk}: {problem}")]
    #[non_exhaustive]
    BadChunk {
        /// The chunk's index.
        chunk: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// A bond does not fit into its asset.
    #[error("bond {bond}: {problem}")]
    #[non_exhaustive]
    BadBond {
        /// The bond's index.
        bond: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// One object of several could not be fitted.
    #[error("object `{}`: {cause}", name.escape_debug())]
    #[non_exhaustive]
    InObject {
        /// The name of the object, the node or the bone.
        name: String,
        /// What went wrong with it.
        cause: Box<Error>,
    },
    /// The [`Control`](crate::Control) was cancelled.
    #[error("cancelled")]
    Cancelled,
    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: std::io::Error,
    },
    /// A file's content or type is wrong.
    #[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    #[non_exhaustive]
    BadFile {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, where the format has lines.
        line: Option<usize>,
        /// What is wrong.
        cause: String,
    },
}

impl Error {
    #[cfg(feature = "cli")]
    #[doc(hidden)]
    pub fn bad_file(path: &std::path::Path, cause: impl Into<String>) -> Self {
        Self::BadFile { path: path.into(), line: None, cause: cause.into() }
    }

    pub(crate) fn in_object(self, name: &str) -> Self {
        match self {
            Self::Cancelled => self,
            _ => Self::InObject { name: name.into(), cause: self.into() },
        }
    }

    #[doc(hidden)]
    pub fn argument(name: &'static str, problem: impl Into<String>) -> Self {
        Self::BadArgument { name, problem: problem.into() }
    }
}

/// Refuses the argument `name` unless it is `valid`.
pub fn require(valid: bool, name: &'static str, problem: &str) -> Result<()> {
    if valid { Ok(()) } else { Err(Error::argument(name, problem)) }
}
