//! Files that take their place only once they are whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::file::{folder_of, io_error};
use crate::Result;

/// How the name of an unfinished file starts.
pub const DRAFT_PREFIX: &str = ".hullsmith-draft";

/// A finished file beside its place. It is deleted if it is dropped.
pub(crate) struct Draft {
    file: tempfile::TempPath,
    place: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let attempt = || {
            let draft = tempfile::Builder::new()
                .prefix(DRAFT_PREFIX)
                .make_in(folder_of(path), |path| std::fs::File::create_new(path))?;
            let mut out = BufWriter::new(draft);
            write(&mut out)?;
            let draft = out.into_inner()?;
            draft.as_file().sync_all()?;
            Ok(Self { file: draft.into_temp_path(), place: path.into() })
        };
        attempt().map_err(io_error(path))
    }

    /// Puts the file in its place, and returns that.
    pub fn commit(self) -> Result<PathBuf> {
        self.file.persist(&self.place).map_err(|failure| io_error(&self.place)(failure.error))?;
        Ok(self.place)
    }
}

pub(crate) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Draft::new(path, write)?.commit().map(drop)
}
