//! The meshes in a folder, and where the output of each goes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use walkdir::{DirEntry, WalkDir};

use super::journal::JOURNAL;
use hullsmith::internal::{DRAFT_PREFIX, io_error, is_mesh, require};
use hullsmith::{Error, Export, Result};

pub(super) struct Entry {
    pub input: PathBuf,
    pub bytes: u64,
    /// Or why there can be none.
    pub output: Result<PathBuf, String>,
}

/// Every mesh under `input`, less hidden files and output folders, in order of name.
pub(super) fn plan(input: &Path, output: &Path, format: &str, export: Export) -> Result<Vec<Entry>> {
    let real_output = output.canonicalize().ok();
    let is_output = |path: &Path| path.canonicalize().is_ok_and(|path| Some(path) == real_output);
    require(!is_output(input), "output", "must be another folder than the input")?;
    let is_within = real_output
        .as_ref()
        .zip(input.canonicalize().ok())
        .is_some_and(|(output, input)| output.starts_with(input));
    let holds_meshes = || WalkDir::new(output).into_iter().flatten().any(|found| is_mesh(found.path()));
    require(
        !is_within || output.join(JOURNAL).exists() || !holds_meshes(),
        "output",
        "is a folder of the input's own meshes",
    )?;
    let is_wanted = |found: &DirEntry| {
        let is_hidden = found.depth() > 0 && found.file_name().as_encoded_bytes().starts_with(b".");
        let is_written = || is_output(found.path()) || found.path().join(JOURNAL).exists();
        !(is_hidden || (found.depth() > 0 && found.file_type().is_dir() && is_written()))
    };
    let mut entries = Vec::new();
    for found in
        WalkDir::new(input).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        match found {
            Ok(file) if !file.file_type().is_dir() && is_mesh(file.path()) => {
                let place = output.join(file.path().strip_prefix(input).unwrap_or(file.path()));
                let bytes = file.metadata().map_or(0, |metadata| metadata.len());
                entries.push(Entry { input: file.into_path(), bytes, output: Ok(place) });
            }
            Err(error) if error.depth() == 0 => return Err(io_error(input)(error.into())),
            // A link back up the tree, or a dead link to something else, hides no mesh.
            Err(error) if error.loop_ancestor().is_none() => {
                let path = error.path().unwrap_or(input).to_owned();
                if is_mesh(&path) || path.is_dir() {
                    entries.push(Entry {
                        input: path,
                        bytes: 0,
                        output: Err(error.io_error().map(ToString::to_string).unwrap_or_default()),
                    });
                }
            }
            _ => {}
        }
    }
    if entries.is_empty() {
        return Err(Error::bad_file(input, "the folder holds no mesh"));
    }
    name_outputs(&mut entries, format);
    protect_inputs(&mut entries, export);
    Ok(entries)
}

/// `a.stl` gives `a.xml`, or `a.stl.xml` if another input would give that too. Case does not count.
fn name_outputs(entries: &mut [Entry], format: &str) {
    let key = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut claims = FxHashMap::<String, usize>::default();
    for place in entries.iter().filter_map(|entry| entry.output.as_ref().ok()) {
        *claims.entry(key(&place.with_extension(format))).or_default() += 1;
    }
    for place in entries.iter_mut().filter_map(|entry| entry.output.as_mut().ok()) {
        if claims[&key(&place.with_extension(format))] == 1 {
            place.set_extension(format);
            continue;
        }
        let longer = |number: usize| {
            let mut name = OsString::from(&*place);
            name.push(if number == 1 { format!(".{format}") } else { format!(".{number}.{format}") });
            PathBuf::from(name)
        };
        *place = (1..).map(longer).find(|name| !claims.contains_key(&key(name))).unwrap_or_default();
        claims.insert(key(place), usize::MAX);
    }
}

/// Links, or an output folder above the input, can put an output where an input is.
fn protect_inputs(entries: &mut [Entry], export: Export) {
    let export = entries.iter().fold(export, |export, entry| export.input(&entry.input));
    for entry in entries {
        if let Ok(output) = &entry.output
            && let Err(refusal) = export.spare_inputs(output)
        {
            entry.output = Err(refusal.to_string());
        }
    }
}

/// Deletes the unfinished files of a run that was killed.
pub(super) fn remove_drafts(output: &Path) {
    let files = WalkDir::new(output).into_iter().flatten();
    for draft in files.filter(|file| file.file_name().as_encoded_bytes().starts_with(DRAFT_PREFIX.as_bytes()))
    {
        _ = std::fs::remove_file(draft.path());
    }
}
