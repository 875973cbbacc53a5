//! Assets as files: JSON, or a compact binary form that loses nothing.
//!
//! The binary form is `HSMA`, a version, the length of the contents and the XXH3 of the rest, as little-endian
//! numbers of 4, 8 and 8 bytes. The chunks, bonds and strengths follow in postcard's encoding, packed by LZMA2.
//! Its long window finds the vertices that a chunk shares with its neighbours, its parent and its hulls.

use std::io::{self, Read, Write};
use std::path::Path;

use lzma_rust2::{Lzma2Options, Lzma2Reader, Lzma2Writer};
use xxhash_rust::xxh3::xxh3_64;

use super::disk::Output;
use super::fault::Fault;
use super::file::{extension, read_file};
use super::text;
use crate::destruct::Asset;
use crate::sources::Sources;
use crate::version::Version;
use crate::{Error, Result};

/// What an asset is written as.
pub const ASSET_EXTENSIONS: [&str; 2] = ["hsa", "json"];

const MAGIC: &[u8] = b"HSMA";
const VERSION: Version = Version;
/// In bytes. A reader must use the same, so it belongs to the format.
const WINDOW: u32 = 8 << 20;
const MAX_CONTENTS: u64 = 4 << 30;

impl Asset {
    /// Reads an asset in either of the forms of [`save`](Self::save), and checks it as [`Asset::new`] does.
    ///
    /// # Errors
    ///
    /// [`Error::Io`], or [`Error::BadFile`] with the cause.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = read_file(path)?;
        let asset = match bytes.starts_with(MAGIC) {
            true => unpack(&bytes).map_err(Fault::new),
            false => serde_json::from_str(&text::decode(&bytes)).map_err(Fault::from),
        };
        asset.map_err(|fault| fault.in_file(path))
    }

    /// Writes the asset in the binary form if the extension is `.hsa`, and otherwise as JSON.
    ///
    /// # Errors
    ///
    /// Those of [`output`](Self::output) and of [`Output::save`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.output(path)?.save().map(drop)
    }

    /// What [`save`](Self::save) writes.
    ///
    /// # Errors
    ///
    /// Those of [`to_bytes`](Self::to_bytes).
    pub fn output(&self, path: impl AsRef<Path>) -> Result<Output<'_>> {
        let path = path.as_ref();
        let packed = is_binary(path).then(|| self.to_bytes()).transpose()?;
        Ok(Output::new(path, self.sources(), move |out, _| match &packed {
            Some(bytes) => out.write_all(bytes),
            None => Ok(serde_json::to_writer(out, self)?),
        }))
    }

    pub(super) fn sources(&self) -> Sources {
        Sources::default().and(self.chunks().iter().map(|chunk| &chunk.mesh.sources))
    }

    /// The binary form.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if it would unpack to over 4 GiB.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let failure = |error: &dyn std::error::Error| Error::argument("asset", error.to_string());
        let contents = postcard::to_allocvec(&(self.chunks(), self.bonds(), self.strengths()));
        let contents = contents.map_err(|error| failure(&error))?;
        let length = check_length(contents.len() as u64)?;
        let packed = compress(&contents).map_err(|error| failure(&error))?;
        let version = u32::from(VERSION).to_le_bytes();
        Ok([MAGIC, &version, &length.to_le_bytes(), &xxh3_64(&packed).to_le_bytes(), &packed].concat())
    }

    /// Reads the binary form, and checks it as [`Asset::new`] does.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] with the cause.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        unpack(bytes).map_err(|cause| Error::argument("bytes", cause))
    }
}

fn is_binary(path: &Path) -> bool {
    extension(path) == ASSET_EXTENSIONS[0]
}

fn check_length(count: u64) -> Result<u64> {
    match count > MAX_CONTENTS {
        true => Err(Error::TooLarge { what: "unpacked bytes", count, limit: MAX_CONTENTS }),
        false => Ok(count),
    }
}

fn compress(contents: &[u8]) -> io::Result<Vec<u8>> {
    let mut options = Lzma2Options::with_preset(3);
    options.lzma_options.dict_size = WINDOW;
    let mut writer = Lzma2Writer::new(Vec::new(), options);
    writer.write_all(contents)?;
    writer.finish()
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], String> {
    let (first, rest) = bytes.split_first_chunk().ok_or("the asset is cut short")?;
    *bytes = rest;
    Ok(*first)
}

fn unpack(bytes: &[u8]) -> Result<Asset, String> {
    let mut rest = bytes.strip_prefix(MAGIC).ok_or("it does not start as a binary asset does")?;
    let _: Version = u32::from_le_bytes(take(&mut rest)?).try_into()?;
    let length = check_length(u64::from_le_bytes(take(&mut rest)?)).map_err(|error| error.to_string())?;
    if u64::from_le_bytes(take(&mut rest)?) != xxh3_64(rest) {
        return Err("the asset is damaged or cut short, as its checksum does not match".into());
    }
    let (mut reader, mut contents) = (Lzma2Reader::new(rest, WINDOW, None).take(length + 1), Vec::new());
    if reader.read_to_end(&mut contents).is_err() || contents.len() as u64 != length {
        return Err("the asset is damaged, as it does not unpack to its stated length".into());
    }
    let (chunks, bonds, strengths) =
        postcard::from_bytes(&contents).map_err(|_| "a mesh, a hull or a list in the asset is not sound")?;
    Asset::new(chunks, bonds)
        .and_then(|asset| asset.with_strengths(strengths))
        .map_err(|error| error.to_string())
}
