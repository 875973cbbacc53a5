//! An output that is complete in a hidden folder, and the renames that put it in its place.
//!
//! No system renames several files at once. So before any sidecar is replaced, the older file gives way to
//! an interim one, which names a full set of new sidecars in the hidden folder. After each rename, the file
//! at the output's path therefore names sidecars that belong together.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::inputs::Inputs;
use super::sidecars::Sidecars;
use super::{Ledger, Output, check, make_folder_for, not_ours, seal};
use crate::Result;
use crate::io::file::io_error;

/// The checksum of the file at `path`, as a [`Ledger`] holds it.
pub fn checksum(path: &Path) -> io::Result<String> {
    fs::read(path).map(|bytes| checksum_of(&bytes))
}

fn checksum_of(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

pub(super) struct Draft {
    path: PathBuf,
    pub sidecars: Sidecars,
    /// From where to where, in order.
    renames: Vec<(PathBuf, PathBuf)>,
    room: Room,
}

impl Draft {
    pub fn new(output: &Output, inputs: &Inputs, ledger: Option<&dyn Ledger>) -> Result<Self> {
        let (path, failure) = (&output.path, io_error(&output.path));
        let room = Room::beside(path).map_err(&failure)?;
        let (file, mut sidecars) = (room.own.join("file"), Sidecars::of(path, ""));
        write(&file, |out| (output.render)(out, &mut sidecars)).map_err(&failure)?;

        let is_known = |path: &Path, old: &[u8]| ledger.is_some_and(|own| own.has(path, &checksum_of(old)));
        if ledger.is_some()
            && let Some(old) = content(path)?
            && !is_known(path, &old)
            && old != fs::read(&file).map_err(&failure)?
        {
            return Err(not_ours(path));
        }
        let (mut renames, mut replaces_one) = (Vec::new(), false);
        for (index, (place, bytes)) in sidecars.files.iter().enumerate() {
            if let Some(old) = content(place)? {
                if old == *bytes {
                    continue;
                }
                check(place, inputs)?;
                if place.is_symlink() || !(seal::owner(place, &old).is_some() || is_known(place, &old)) {
                    return Err(not_ours(place));
                }
                replaces_one = true;
            }
            let draft = room.own.join(index.to_string());
            write(&draft, |out| out.write_all(bytes)).map_err(io_error(place))?;
            make_folder_for(place).map_err(io_error(place))?;
            renames.push((draft, place.clone()));
        }
        let sum = |file: &Path| checksum(file).map(|sum| (path.clone(), sum)).map_err(&failure);
        if replaces_one && path.exists() {
            let interim = room.interim(output).map_err(&failure)?;
            ledger.map_or(Ok(()), |ledger| ledger.add(&[sum(&interim)?]))?;
            renames.insert(0, (interim, path.clone()));
        }
        if let Some(ledger) = ledger {
            let sums = sidecars.files.iter().map(|(place, bytes)| (place.clone(), checksum_of(bytes)));
            ledger.add(&sums.chain([sum(&file)?]).collect::<Vec<_>>())?;
        }
        renames.push((file, path.clone()));
        Ok(Self { path: path.clone(), sidecars, renames, room })
    }

    /// Puts every file in its place, and returns their paths.
    pub fn commit(&mut self) -> Result<Vec<PathBuf>> {
        for (draft, place) in &self.renames {
            rename(draft, place).map_err(io_error(place))?;
            self.room.is_in_use |= *place == self.path;
        }
        self.room.clear();
        Ok(self.sidecars.files.iter().map(|(place, _)| place).chain([&self.path]).cloned().collect())
    }
}

/// The bytes of the file at `path`, if there is one.
fn content(path: &Path) -> Result<Option<Vec<u8>>> {
    match path.symlink_metadata() {
        Err(_) => Ok(None),
        Ok(_) if !path.is_file() => Err(not_ours(path)),
        Ok(_) => fs::read(path).map(Some).map_err(io_error(path)),
    }
}

fn write(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    make_folder_for(path)?;
    let mut out = BufWriter::new(File::create_new(path)?);
    content(&mut out)?;
    out.into_inner()?.sync_all()
}

fn rename(draft: &Path, place: &Path) -> io::Result<()> {
    // Who may read the file stays as its owner set it, on the file systems that record that.
    if let Ok(old) = place.metadata() {
        _ = fs::set_permissions(draft, old.permissions());
    }
    match fs::rename(draft, place) {
        // A folder of sidecars may be a link to another disk.
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let near = place.with_file_name(hidden_name(place));
            fs::copy(draft, &near).and_then(|_| fs::rename(near, place))
        }
        outcome => outcome,
    }
}

fn hidden_name(path: &Path) -> String {
    format!(".hullsmith-draft-{:016x}", xxh3_64(path.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// The hidden folder of one output. Its lock makes those who save to the same path take turns.
struct Room {
    folder: PathBuf,
    lock: File,
    /// A folder within it for this attempt, as the file of a killed one may still name what that left.
    own: PathBuf,
    /// The way to that from the output's folder.
    way: String,
    /// Whether the file at the output's path may name what is in `own`.
    is_in_use: bool,
}

impl Room {
    fn beside(path: &Path) -> io::Result<Self> {
        let name = hidden_name(path);
        let folder = path.with_file_name(&name);
        make_folder_for(path)?;
        let lock = loop {
            match fs::create_dir(&folder) {
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                _ => {}
            }
            match File::options().append(true).create(true).open(folder.join("lock")) {
                // The last holder has just removed the folder.
                Err(error) if error.kind() == ErrorKind::NotFound && !folder.is_symlink() => {}
                Err(error) => return Err(error),
                // Some network file systems have no locks. A lock that was deleted has been given a length.
                Ok(lock) if lock.lock().is_err() || lock.metadata()?.len() == 0 => break lock,
                Ok(_) => {}
            }
        };
        let attempt = (0..).find(|number: &u64| !folder.join(number.to_string()).exists()).unwrap_or(0);
        let (own, way) = (folder.join(attempt.to_string()), format!("{name}/{attempt}/interim/"));
        Ok(Self { folder, lock, own, way, is_in_use: false })
    }

    /// Writes the interim file with its sidecars, and returns its path.
    fn interim(&self, output: &Output) -> io::Result<PathBuf> {
        let (file, mut sidecars) = (self.own.join("interim-file"), Sidecars::of(&output.path, &self.way));
        write(&file, |out| (output.render)(out, &mut sidecars))?;
        sidecars.files.iter().try_for_each(|(place, bytes)| write(place, |out| out.write_all(bytes)))?;
        Ok(file)
    }

    /// Removes what every attempt left.
    fn clear(&self) {
        for entry in self.folder.read_dir().into_iter().flatten().flatten() {
            if entry.file_name() != "lock" {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        if !self.is_in_use {
            _ = fs::remove_dir_all(&self.own);
        }
        if fs::remove_file(self.folder.join("lock")).is_ok() {
            _ = self.lock.write_all(b"deleted");
        }
        _ = fs::remove_dir(&self.folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::disk::Folder;
    use crate::sources::Sources;

    /// A file that lists its sidecars, each of which holds the `edition`.
    fn output(path: &Path, edition: usize) -> Output<'static> {
        Output::new(path, Sources::default(), move |out, sidecars| {
            let folder = sidecars.folder(Folder::Meshes);
            (0..edition + 2).try_for_each(|index| {
                writeln!(out, "{}", sidecars.add(format!("{folder}/{index}.obj"), edition.to_string().into()))
            })
        })
    }

    /// The edition that is at `path`, which must be whole.
    fn edition(path: &Path) -> usize {
        let list = fs::read_to_string(path).unwrap();
        let found = list.lines().map(|name| fs::read_to_string(path.with_file_name(name)).unwrap());
        let found: Vec<usize> = found.map(|text| text.lines().last().unwrap().parse().unwrap()).collect();
        assert_eq!(found, vec![found[0]; found[0] + 2]);
        found[0]
    }

    /// Returns whether there was no more to do than that many renames.
    fn killed_after(renames: usize, output: &Output) -> bool {
        let mut draft = Draft::new(output, &Inputs::of(Sources::default()), None).unwrap();
        draft.renames.iter().take(renames).for_each(|(draft, place)| rename(draft, place).unwrap());
        draft.room.is_in_use = true;
        renames >= draft.renames.len()
    }

    #[test]
    fn two_kills_at_any_moments_leave_a_whole_output() {
        for (first, second) in (0..7).flat_map(|first| [0, 2].map(move |second| (first, second))) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("arm.urdf");
            output(&path, 1).save().unwrap();
            assert_eq!(killed_after(first, &output(&path, 2)), first == 6);
            assert_eq!(edition(&path), if first == 0 { 1 } else { 2 });
            killed_after(second, &output(&path, 0));
            assert_eq!(edition(&path) == 0, second > 0);

            output(&path, 1).save().unwrap();
            let count = |folder: &Path| folder.read_dir().unwrap().count();
            assert_eq!(
                (edition(&path), count(folder.path()), count(&path.with_file_name("arm_meshes"))),
                (1, 2, 3)
            );
        }
    }

    #[test]
    fn those_who_save_to_one_path_take_turns() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("arm.urdf");
        std::thread::scope(|scope| {
            for edition in 0..4 {
                scope.spawn(move || (0..3).for_each(|_| drop(output(path, edition).save().unwrap())));
            }
        });
        assert_eq!(edition(path) + 2, path.with_file_name("arm_meshes").read_dir().unwrap().count());
    }
}
