//! The one way to the disk. Whatever is saved goes through an [`Output`].

mod draft;
mod inputs;
pub(super) mod seal;
mod sidecars;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use self::draft::Draft;
#[cfg(feature = "cli")]
pub use self::draft::checksum;
use self::inputs::Inputs;
#[cfg(feature = "cli")]
pub use self::inputs::file_id;
#[cfg(feature = "cli")]
pub(crate) use self::sidecars::check_sidecar;
pub(crate) use self::sidecars::{Folder, Sidecars};
use super::file::{folder_of, io_error, real_folder};
use crate::sources::Sources;
use crate::{Error, Result, Warning};

/// The [`place`] of each file that is written, with its bytes if it is a sidecar.
type Claims<'a> = FxHashMap<String, Option<&'a [u8]>>;
type Render<'a> = dyn Fn(&mut dyn Write, &mut Sidecars) -> io::Result<()> + 'a;

/// A file that is ready to be saved, with its sidecars: the meshes, materials and images that go beside it.
///
/// Saving makes the folders that it needs, and keeps three promises.
///
/// - No input is replaced: no file that the content was read from, and none that such a file names.
/// - A sidecar replaces only a file that Hullsmith wrote and that is unchanged.
/// - If saving fails or the program is killed, the file is the whole older one or the whole new one, and so
///   are the sidecars that it names.
///
/// ```
/// use hullsmith::{Content, Export, Mesh, Output, Params, Preview, decompose};
/// # let folder = tempfile::tempdir().unwrap();
/// # let (model, picture) = (folder.path().join("mug.urdf"), folder.path().join("mug.png"));
///
/// let mesh = Mesh::load("data/mug.obj")?;
/// let parts = decompose(&mesh, &Params::default())?;
/// let hulls = Export::default().output(model, Content::Hulls(Some(&mesh), &parts))?;
/// hulls.warnings().iter().for_each(|warning| eprintln!("{warning}"));
/// Output::save_all([hulls, Preview::of_hulls([(&mesh, &parts)]).output(picture)?])?;
/// # Ok::<(), hullsmith::Error>(())
/// ```
#[must_use = "nothing is written until it is saved"]
pub struct Output<'a> {
    path: PathBuf,
    render: Box<Render<'a>>,
    sources: Sources,
    warnings: Vec<Warning>,
}

/// A record of the files that a program wrote under names of its own choice, with their checksums.
pub trait Ledger {
    /// Whether the program ever wrote this content to `path`.
    fn has(&self, path: &Path, checksum: &str) -> bool;
    /// Notes files that are about to take their places.
    fn add(&self, files: &[(PathBuf, String)]) -> Result<()>;
}

impl std::fmt::Debug for Output<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Output").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<'a> Output<'a> {
    /// `render` writes the file and adds its sidecars. It may be called twice.
    pub(crate) fn new(
        path: &Path,
        sources: Sources,
        render: impl Fn(&mut dyn Write, &mut Sidecars) -> io::Result<()> + 'a,
    ) -> Self {
        Self { path: path.into(), render: Box::new(render), sources, warnings: Vec::new() }
    }

    pub(crate) fn with_warnings(self, warnings: impl IntoIterator<Item = Warning>) -> Self {
        Self { warnings: warnings.into_iter().collect(), ..self }
    }

    /// What the format leaves out or replaces, and what else is doubtful.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Names more files that may not be replaced. Those that Hullsmith read for the content need no naming.
    pub fn inputs(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self { sources: self.sources.and([&Sources::of(paths)]), ..self }
    }

    /// Writes the file and its sidecars, and returns their paths, with its own last.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or [`Error::BadArgument`] if a file that may not be replaced is in the way.
    pub fn save(self) -> Result<Vec<PathBuf>> {
        save(vec![self], None)
    }

    /// Saves several outputs. None takes its place until all are complete, and none may replace another.
    ///
    /// # Errors
    ///
    /// As [`save`](Self::save).
    pub fn save_all(outputs: impl IntoIterator<Item = Self>) -> Result<Vec<PathBuf>> {
        save(outputs.into_iter().collect(), None)
    }

    /// As [`save`](Self::save) for a path that no user chose, so only a file in the `ledger` is replaced.
    #[doc(hidden)]
    pub fn save_unnamed(self, ledger: &dyn Ledger) -> Result<Vec<PathBuf>> {
        save(vec![self], Some(ledger))
    }

    /// The path and the bytes of each file that saving would write.
    ///
    /// # Errors
    ///
    /// [`Error::Io`] if the format cannot hold the content.
    pub fn to_files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let (mut bytes, mut sidecars) = (Vec::new(), Sidecars::of(&self.path, ""));
        (self.render)(&mut bytes, &mut sidecars).map_err(io_error(&self.path))?;
        Ok([(self.path.clone(), bytes)].into_iter().chain(sidecars.files).collect())
    }

    /// What the file calls its hulls, in their order. Only writing it settles that.
    pub(crate) fn hull_names(&self) -> Result<Vec<String>> {
        let mut sidecars = Sidecars::of(&self.path, "");
        (self.render)(&mut io::sink(), &mut sidecars).map_err(io_error(&self.path))?;
        Ok(sidecars.hull_names)
    }
}

fn save(mut outputs: Vec<Output>, ledger: Option<&dyn Ledger>) -> Result<Vec<PathBuf>> {
    let inputs = Inputs::of(Sources::default().and(outputs.iter().map(|output| &output.sources)));
    // Each draft holds a lock, and taking those in one order rules out a deadlock.
    outputs.sort_by_cached_key(|output| place(&output.path));
    let mut claims = claim_all(outputs.iter().map(|output| &*output.path), &inputs)?;
    let drafts = outputs.iter().map(|output| Draft::new(output, &inputs, ledger));
    let mut drafts = drafts.collect::<Result<Vec<_>>>()?;
    for (path, bytes) in drafts.iter().flat_map(|draft| &draft.sidecars.files) {
        claim(&mut claims, path, Some(bytes))?;
    }
    let claimed: rustc_hash::FxHashSet<String> = claims.into_keys().collect();
    let mut written = Vec::new();
    for draft in &mut drafts {
        written.extend(draft.commit()?);
        draft.sidecars.remove_stale(|path| claimed.contains(&place(path)) || inputs.include(path));
    }
    Ok(written)
}

/// Refuses `paths` as the places of outputs for what is read from `inputs`, before the work starts.
#[cfg(feature = "cli")]
pub fn check_places<'a>(
    paths: impl IntoIterator<Item = &'a Path>,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    claim_all(paths, &Inputs::of(Sources::of(inputs))).map(drop)
}

fn claim_all<'a, 'b>(paths: impl IntoIterator<Item = &'a Path>, inputs: &Inputs) -> Result<Claims<'b>> {
    let mut claims = Claims::default();
    for path in paths {
        check(path, inputs)?;
        claim(&mut claims, path, None)?;
    }
    Ok(claims)
}

fn check(path: &Path, inputs: &Inputs) -> Result<()> {
    // A `..` after a folder that is yet to be made leads somewhere only once it is resolved.
    let found = real_folder(path);
    if found.exists() && !found.is_file() {
        return Err(refusal(path, "is not a regular file, so it is never replaced"));
    }
    if inputs.include(&found) {
        return Err(refusal(path, "is an input, or is named by one, so it is never replaced"));
    }
    Ok(())
}

/// One text for all the ways to write a path. Many file systems ignore case.
fn place(path: &Path) -> String {
    real_folder(path).to_string_lossy().to_lowercase()
}

/// Two outputs may share a place only for a sidecar with the same `bytes`.
fn claim<'a>(claims: &mut Claims<'a>, path: &Path, bytes: Option<&'a [u8]>) -> Result<()> {
    match claims.insert(place(path), bytes) {
        Some(other) if other.is_none() || other != bytes => {
            Err(refusal(path, "must not be the same file as another output"))
        }
        _ => Ok(()),
    }
}

fn refusal(path: &Path, problem: &str) -> Error {
    Error::argument("output", format!("{} {problem}", path.display()))
}

fn not_ours(path: &Path) -> Error {
    let cause = "is not as hullsmith wrote it, so it is never replaced; move it, or choose another output";
    refusal(path, cause)
}

fn make_folder_for(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder_of(path))
}
