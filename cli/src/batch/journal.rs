//! What earlier runs wrote: one line of JSON for each output, added just before that takes its place.
//!
//! An output is finished if its last line matches its files. A file may be replaced if any line matches it.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

use crate::recipe::Recipe;
use crate::row::Row;
use hullsmith::internal::{Ledger, Version, checksum, hash_mesh, io_error};
use hullsmith::{Error, Export, Mesh, Result};

pub(super) const JOURNAL: &str = ".hullsmith-journal";

#[derive(serde::Serialize, serde::Deserialize)]
struct Record {
    version: Version,
    /// Paths are from the output folder.
    output: String,
    made_from: String,
    /// Each file that was written, with a hash of its content.
    files: Vec<(String, String)>,
    row: Row,
}

pub(super) struct Journal {
    folder: PathBuf,
    records: FxHashMap<String, Record>,
    /// Every name and hash in any record.
    written: FxHashSet<(String, String)>,
    file: Mutex<File>,
}

/// The journal, for one output that is being saved.
pub(super) struct Page<'a> {
    journal: &'a Journal,
    output: &'a Path,
    made_from: &'a str,
    row: &'a Row,
}

/// A hash of all that decides an output. It is taken from the meshes, as a glTF may span files.
pub(super) fn fingerprint(
    input: &Path,
    recipe: &Recipe,
    export: &Export,
    objects: &[(String, Mesh)],
) -> Result<String> {
    // JSON names each setting and sorts them, so the order of a struct's fields does not count.
    let settings = json!({
        "hullsmith": env!("CARGO_PKG_VERSION"),
        "per_object": recipe.per_object,
        "params": recipe.params(input)?,
        "export": export.settings(),
    });
    let mut hash = Xxh3::new();
    hash.update(settings.to_string().as_bytes());
    for (name, mesh) in objects {
        hash.update(json!(name).to_string().as_bytes());
        hash_mesh(mesh, &mut hash);
    }
    Ok(format!("{:032x}", hash.digest128()))
}

impl Journal {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(JOURNAL);
        let mut file =
            File::options().read(true).append(true).create(true).open(&path).map_err(io_error(&path))?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::bad_file(folder, "another run is writing to this folder"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(io_error(&path))?;
        // A line that was cut short only means that its file is done again.
        if bytes.last().is_some_and(|&last| last != b'\n') {
            file.write_all(b"\n").map_err(io_error(&path))?;
        }
        let records =
            bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Record>(line).ok());
        let mut written = FxHashSet::default();
        let records = records.inspect(|record| written.extend(record.files.iter().cloned()));
        let records = records.map(|record| (record.output.clone(), record)).collect();
        Ok(Self { folder: folder.into(), records, written, file: Mutex::new(file) })
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().into()
    }

    /// The row of `output`, if it was made from the same, and its files are as they were written.
    pub fn finished(&self, output: &Path, made_from: &str) -> Option<Row> {
        let record = self.records.get(&self.name(output)).filter(|record| record.made_from == made_from)?;
        let is_intact = |(name, hash): &(String, String)| {
            checksum(&self.folder.join(name)).is_ok_and(|found| found == *hash)
        };
        record.files.iter().all(is_intact).then(|| record.row.clone())
    }

    pub fn page<'a>(&'a self, output: &'a Path, made_from: &'a str, row: &'a Row) -> Page<'a> {
        Page { journal: self, output, made_from, row }
    }
}

impl Ledger for Page<'_> {
    fn has(&self, path: &Path, checksum: &str) -> bool {
        self.journal.written.contains(&(self.journal.name(path), checksum.into()))
    }

    fn add(&self, files: &[(PathBuf, String)]) -> Result<()> {
        let Self { journal, output, made_from, row } = *self;
        let files = files.iter().map(|(path, checksum)| (journal.name(path), checksum.clone())).collect();
        let record = Record {
            version: Version,
            output: journal.name(output),
            made_from: made_from.into(),
            files,
            row: row.clone(),
        };
        let append = || {
            let line = serde_json::to_string(&record)? + "\n";
            journal.file.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes())
        };
        append().map_err(io_error(&journal.folder.join(JOURNAL)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(JOURNAL), include_str!("../../../tests/fixtures/journal-v1.jsonl"))
            .unwrap();
        let record = &Journal::open(folder.path()).unwrap().records["table.urdf"];
        assert_eq!((record.row.hulls, record.files.len()), (5, 6));
    }
}
