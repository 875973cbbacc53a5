//! A level's cache as a file: a seal, and then JSON.

use std::path::Path;

use super::disk::{Output, seal};
use super::fault::Fault;
use super::file::read_file;
use crate::scene::Cache;
use crate::sources::Sources;
use crate::{Result, Warning};

impl Cache {
    /// Reads the file that [`output`](Self::output) wrote. If there is none yet, the cache is empty.
    ///
    /// # Errors
    ///
    /// [`Error::Io`](crate::Error::Io), or [`Error::BadFile`](crate::Error::BadFile) for any other file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.exists() {
            return Ok(Self::default());
        }
        let bytes = read_file(path)?;
        let foreign = || Fault::new("it is not a cache as hullsmith wrote it");
        let parsed =
            seal::opened(&bytes).ok_or_else(foreign).and_then(|json| Ok(serde_json::from_slice(json)?));
        parsed.map_err(|fault| fault.in_file(path))
    }

    /// The cache as a file, ready to be saved.
    pub fn output(&self, path: impl AsRef<Path>) -> Output<'_> {
        let sources = Sources::default().and(self.entries.values().map(|parts| &parts.sources));
        Output::new(path.as_ref(), sources, |out, _| out.write_all(&seal::closed(serde_json::to_vec(self)?)))
    }

    /// The cache that the front ends keep for an `output`, and its place. Another file there is left alone.
    #[doc(hidden)]
    pub fn beside(output: &Path, warnings: &mut Vec<Warning>) -> (Self, Option<std::path::PathBuf>) {
        let path = output.with_extension(seal::CACHE);
        match Self::load(&path) {
            Ok(cache) => (cache, Some(path)),
            Err(_) => {
                warnings.push(Warning::ForeignCache { path });
                (Self::default(), None)
            }
        }
    }
}
