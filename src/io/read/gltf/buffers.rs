//! The bytes of a glTF's buffers and buffer views, loaded and decompressed when first needed.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use base64::Engine;
use gltf::json::{Buffer, Index, buffer};

use super::document::{Document, MESHOPT, item};
use crate::io::fault::Fault;
use crate::io::file::Companions;

/// The most that one file's compressed data may grow to. 20 million triangles take about half of this.
const MOST_DECOMPRESSED_BYTES: u64 = 2 << 30;

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    blob: Option<&'a [u8]>,
    companions: Companions<'a>,
    /// A buffer is loaded when first needed, as it may hold only animations or images.
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
    #[cfg(feature = "meshopt")]
    decompressed: Vec<OnceCell<Vec<u8>>>,
    /// The bytes that decompressing may still give.
    #[cfg_attr(not(any(feature = "draco", feature = "meshopt")), allow(dead_code))]
    pub budget: Cell<u64>,
}

/// The value in `cell`, which is made first if need be.
pub(super) fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T, Fault>) -> Result<&T, Fault> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, blob: Option<&'a [u8]>, companions: Companions<'a>) -> Self {
        Self {
            document,
            blob,
            companions,
            loaded: vec![OnceCell::new(); document.buffers.len()],
            #[cfg(feature = "meshopt")]
            decompressed: vec![OnceCell::new(); document.buffer_views.len()],
            budget: MOST_DECOMPRESSED_BYTES.into(),
        }
    }

    /// Counts `bytes` against the budget.
    #[cfg(any(feature = "draco", feature = "meshopt"))]
    pub fn spend(&self, bytes: u64) -> Result<(), Fault> {
        let too_much =
            || Fault::new(format!("it decompresses to over {} GiB", MOST_DECOMPRESSED_BYTES >> 30));
        self.budget.set(self.budget.get().checked_sub(bytes).ok_or_else(too_much)?);
        Ok(())
    }

    pub fn whole(&self, index: Index<Buffer>) -> Result<&[u8], Fault> {
        let buffer = item(&self.document.buffers, index, "buffer")?;
        let bytes = cached(&self.loaded[index.value()], || match &buffer.uri {
            Some(uri) => read_uri(uri, self.companions)
                .map(Cow::from)
                .map_err(|error| Fault::new(format!("cannot read its buffer {error}"))),
            None => self.blob.map(Cow::from).ok_or_else(|| Fault::new("a buffer has no data")),
        })?;
        Ok(bytes)
    }

    /// The bytes of a buffer from `offset` on, if there are `length` of them.
    pub fn part(&self, index: Index<Buffer>, offset: u64, length: u64) -> Result<Option<&[u8]>, Fault> {
        Ok(self.whole(index)?.get(offset as usize..).and_then(|rest| rest.get(..length as usize)))
    }

    /// The view's bytes from `offset` on, and its stride.
    pub fn view(&self, index: Index<buffer::View>, offset: u64) -> Result<(&[u8], Option<usize>), Fault> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match MESHOPT.iter().find_map(|name| view.extensions.get(name)) {
            #[cfg(feature = "meshopt")]
            Some(compression) => {
                let decompress = || super::meshopt::decompress(self, compression);
                Some(&cached(&self.decompressed[index.value()], decompress)?[..])
            }
            // Unless the extension is required, the view also points to plain data.
            _ => self.part(view.buffer, view.byte_offset, view.byte_length)?,
        };
        let bytes = bytes
            .and_then(|bytes| bytes.get(offset as usize..))
            .ok_or_else(|| Fault::new(format!("buffer view {index} runs past the end of its buffer")))?;
        Ok((bytes, view.byte_stride))
    }
}

/// The file that a URI names, unless it holds its data itself.
pub(super) fn file_of(uri: &str) -> Option<Cow<'_, str>> {
    (!uri.starts_with("data:")).then(|| percent_encoding::percent_decode_str(uri).decode_utf8_lossy())
}

pub(super) fn read_uri(uri: &str, companions: Companions) -> crate::Result<Vec<u8>> {
    if let Some(file) = file_of(uri) {
        return companions.read(&file);
    }
    let bad = |cause: String| Fault::new(cause).in_file("in a data URI".as_ref());
    let (_, encoded) = uri.split_once(";base64,").ok_or_else(|| bad("it is not in base64".into()))?;
    let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
    decoded.map_err(|error| bad(format!("its base64 is bad: {error}")))
}
