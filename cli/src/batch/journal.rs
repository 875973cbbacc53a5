//! What earlier runs finished: one line of JSON for each output, added once that is whole.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use serde_json::json;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::recipe::Recipe;
use crate::row::Row;
use hullsmith::internal::{Version, hash_mesh, io_error};
use hullsmith::{Error, Mesh, Result};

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
    file: Mutex<File>,
}

/// A hash of all that decides an output. It is taken from the meshes, as a glTF may span files.
pub(super) fn fingerprint(input: &Path, recipe: &Recipe, objects: &[(String, Mesh)]) -> Result<String> {
    // JSON names each setting and sorts them, so the order of a struct's fields does not count.
    let settings = json!({
        "hullsmith": env!("CARGO_PKG_VERSION"),
        "per_object": recipe.per_object,
        "params": recipe.params(input)?,
        "export": recipe.files.export(input)?.settings(),
    });
    let mut hash = Xxh3::new();
    hash.update(settings.to_string().as_bytes());
    for (name, mesh) in objects {
        hash.update(json!(name).to_string().as_bytes());
        hash_mesh(mesh, &mut hash);
    }
    Ok(format!("{:032x}", hash.digest128()))
}

fn content_hash(path: &Path) -> std::io::Result<String> {
    Ok(format!("{:032x}", xxh3_128(&std::fs::read(path)?)))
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
        let records = records.map(|record| (record.output.clone(), record)).collect();
        Ok(Self { folder: folder.into(), records, file: Mutex::new(file) })
    }

    fn name(&self, path: &Path) -> String {
        path.strip_prefix(&self.folder).unwrap_or(path).to_string_lossy().into()
    }

    /// The row of `output`, if it was made from the same, and its files are as they were written.
    pub fn finished(&self, output: &Path, made_from: &str) -> Option<Row> {
        let record = self.records.get(&self.name(output)).filter(|record| record.made_from == made_from)?;
        let is_intact = |(name, hash): &(String, String)| {
            content_hash(&self.folder.join(name)).is_ok_and(|found| found == *hash)
        };
        record.files.iter().all(is_intact).then(|| record.row.clone())
    }

    pub fn record(&self, output: &Path, made_from: String, files: &[PathBuf], row: &Row) -> Result<()> {
        let append = || {
            let files = files.iter().map(|path| Ok((self.name(path), content_hash(path)?)));
            let files = files.collect::<std::io::Result<_>>()?;
            let record =
                Record { version: Version, output: self.name(output), made_from, files, row: row.clone() };
            let line = serde_json::to_string(&record)? + "\n";
            self.file.lock().unwrap_or_else(PoisonError::into_inner).write_all(line.as_bytes())
        };
        append().map_err(io_error(&self.folder.join(JOURNAL)))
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
