//! The meshes in a folder, and where the output of each goes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};
use wildmatch::WildMatch;

use super::journal::JOURNAL;
use hullsmith::Result;
use hullsmith::internal::{distinct_names, extension, file_id, io_error, is_mesh, require};

/// Formats of models that a folder may hold, whether or not they can be read.
const MODEL_EXTENSIONS: &str = "3dm 3ds 3mf abc amf blend brep c4d drc dwg dxf f3d fbx fcstd iges igs ipt lwo ma \
    max mb md2 md3 msh scad skp sldprt step stp usd usda usdc usdz vox vrm vrml vtk vtp wrl x3d";

#[derive(Args)]
pub(super) struct Filter {
    /// Take only the files whose name, or path in the folder, matches, as '*.glb'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub include: Vec<String>,
    /// Leave out the files that match, as 'drafts/*'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub exclude: Vec<String>,
}

impl Filter {
    /// `path` is from the input folder.
    fn takes(&self, path: &Path) -> bool {
        let texts = [path.as_os_str(), path.file_name().unwrap_or_default()]
            .map(|own| own.to_string_lossy().replace('\\', "/"));
        let matches = |pattern: &String| {
            texts.iter().any(|text| WildMatch::new_case_insensitive(pattern).matches(text))
        };
        (self.include.is_empty() || self.include.iter().any(matches)) && !self.exclude.iter().any(matches)
    }
}

pub(super) struct Entry {
    pub input: PathBuf,
    /// The model's, which no other entry has.
    pub name: String,
    pub bytes: u64,
    /// Or why there can be none.
    pub output: Result<PathBuf, String>,
}

/// Every mesh under `input`, less hidden files and output folders, in order of name; and the models in
/// formats that cannot be read.
pub(super) fn plan(
    input: &Path,
    output: &Path,
    format: &str,
    filter: &Filter,
) -> Result<(Vec<Entry>, Vec<PathBuf>)> {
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
    let (mut entries, mut unread) = (Vec::new(), Vec::new());
    for found in
        WalkDir::new(input).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        match found {
            Ok(file) if !file.file_type().is_dir() && is_mesh(file.path()) => {
                let place = output.join(file.path().strip_prefix(input).unwrap_or(file.path()));
                let bytes = file.metadata().map_or(0, |metadata| metadata.len());
                entries.push(Entry {
                    input: file.into_path(),
                    name: String::new(),
                    bytes,
                    output: Ok(place),
                });
            }
            Ok(file)
                if file.file_type().is_file()
                    && MODEL_EXTENSIONS.split(' ').any(|own| own == extension(file.path())) =>
            {
                unread.push(file.into_path());
            }
            Err(error) if error.depth() == 0 => return Err(io_error(input)(error.into())),
            // A link back up the tree, or a dead link to something else, hides no mesh.
            Err(error) if error.loop_ancestor().is_none() => {
                let path = error.path().unwrap_or(input).to_owned();
                if is_mesh(&path) || path.is_dir() {
                    entries.push(Entry {
                        input: path,
                        name: String::new(),
                        bytes: 0,
                        output: Err(error.io_error().map(ToString::to_string).unwrap_or_default()),
                    });
                }
            }
            _ => {}
        }
    }
    // Names are given before the filter applies, so that it changes none.
    name_outputs(&mut entries, format);
    name_models(&mut entries, input);
    protect_inputs(&mut entries);
    let is_taken = |path: &Path| filter.takes(path.strip_prefix(input).unwrap_or(path));
    entries.retain(|entry| is_taken(&entry.input));
    unread.retain(|path| is_taken(path));
    Ok((entries, unread))
}

/// A model is named after its file, and after its folders too if another file has the same stem.
fn name_models(entries: &mut [Entry], folder: &Path) {
    let stem = |entry: &Entry| entry.input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut counts = FxHashMap::<String, usize>::default();
    entries.iter().for_each(|entry| *counts.entry(stem(entry).to_lowercase()).or_default() += 1);
    let wanted = |entry: &Entry| match counts[&stem(entry).to_lowercase()] {
        1 => stem(entry),
        _ => entry
            .input
            .strip_prefix(folder)
            .unwrap_or(&entry.input)
            .with_extension("")
            .to_string_lossy()
            .into(),
    };
    let names = distinct_names(entries.iter().map(wanted));
    entries.iter_mut().zip(names).for_each(|(entry, name)| entry.name = name);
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
fn protect_inputs(entries: &mut [Entry]) {
    let inputs: FxHashSet<_> = entries.iter().filter_map(|entry| file_id(&entry.input)).collect();
    for entry in entries {
        if let Ok(output) = &entry.output
            && file_id(output).is_some_and(|id| inputs.contains(&id))
        {
            entry.output = Err(format!("{} is an input, so it is never replaced", output.display()));
        }
    }
}
