//! The numbers in a glTF file's buffers: strided, quantized or sparse.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::{Accessor, Index, buffer::View, validation::Checked::Valid};

use super::document::{Document, item};
use crate::io::fault::Fault;
use crate::io::file::Companions;
use crate::io::read::scalar::Scalar;

/// The most rows of zeros that an accessor may stand for, when no data accounts for their number.
const MOST_ZEROS: u64 = 100_000;

pub(super) struct Buffers<'a> {
    document: &'a Document,
    blob: Option<&'a [u8]>,
    companions: Companions<'a>,
    /// A buffer is loaded when first needed, as it may hold only animations or images.
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(document: &'a Document, blob: Option<&'a [u8]>, companions: Companions<'a>) -> Self {
        Self { document, blob, companions, loaded: vec![OnceCell::new(); document.buffers.len()] }
    }

    fn load(&self, uri: Option<&str>) -> Result<Cow<'a, [u8]>, Fault> {
        let Some(uri) = uri else {
            return self.blob.map(Cow::from).ok_or_else(|| Fault::new("a buffer has no data"));
        };
        let bytes = read_uri(uri, self.companions);
        bytes.map(Cow::from).map_err(|error| Fault::new(format!("cannot read its buffer {error}")))
    }

    /// The view's bytes from `offset` on, and its stride.
    pub fn view(&self, index: Index<View>, offset: u64) -> Result<(&[u8], Option<usize>), Fault> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let buffer = item(&self.document.buffers, view.buffer, "buffer")?;
        let cell = &self.loaded[view.buffer.value()];
        let bytes = match cell.get() {
            Some(bytes) => bytes,
            None => self.load(buffer.uri.as_deref()).map(|bytes| cell.get_or_init(|| bytes))?,
        };
        let within = || {
            bytes
                .get(view.byte_offset.unwrap_or_default().0 as usize..)?
                .get(offset as usize..view.byte_length.0 as usize)
        };
        let bytes = within()
            .ok_or_else(|| Fault::new(format!("buffer view {index} runs past the end of its buffer")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// `count` rows, of which the first `N` numbers are read. Numbers that a row lacks are one.
    fn rows<const N: usize>(
        &self,
        view: Index<View>,
        offset: u64,
        layout: (Scalar, usize),
        count: u64,
    ) -> Result<Vec<[f64; N]>, Fault> {
        let ((bytes, stride), (scalar, width)) = (self.view(view, offset)?, layout);
        let row_size = width * scalar.size();
        let rows = bytes
            .chunks(stride.unwrap_or(0).max(row_size))
            .filter(|row| row.len() >= row_size)
            .take(count as usize);
        let number = |row: &[u8], at: usize| {
            row[..row_size]
                .get(at * scalar.size()..)
                .and_then(|bytes| scalar.read(bytes))
                .unwrap_or(scalar.full_scale())
        };
        let rows: Vec<[f64; N]> = rows.map(|row| std::array::from_fn(|at| number(row, at))).collect();
        if (rows.len() as u64) < count {
            return Err(Fault::new(format!(
                "an accessor counts {count} items, but buffer view {view} holds {}",
                rows.len()
            )));
        }
        Ok(rows)
    }

    pub fn read<const N: usize>(&self, index: Index<Accessor>) -> Result<Vec<[f64; N]>, Fault> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        if accessor.buffer_view.is_none() {
            // The count alone would decide the allocation.
            let data = match &accessor.sparse {
                Some(sparse) => self.view(sparse.values.buffer_view, 0)?.0.len() as u64,
                None => 0,
            };
            if accessor.count.0 > MOST_ZEROS + 64 * data {
                return Err(Fault::new(format!(
                    "accessor {index} counts {} items, with no data for them",
                    accessor.count.0
                )));
            }
        }
        self.read_up_to(index, usize::MAX)
    }

    pub fn read_exactly<const N: usize>(
        &self,
        index: Index<Accessor>,
        count: usize,
    ) -> Result<Vec<[f64; N]>, Fault> {
        let rows = self.read_up_to(index, count)?;
        if rows.len() < count {
            return Err(Fault::new(format!(
                "accessor {index} has {} items, where {count} are needed",
                rows.len()
            )));
        }
        Ok(rows)
    }

    /// The first `most` rows. They start as zeros if the accessor has no buffer view.
    pub fn read_up_to<const N: usize>(
        &self,
        index: Index<Accessor>,
        most: usize,
    ) -> Result<Vec<[f64; N]>, Fault> {
        let accessor = item(&self.document.accessors, index, "accessor")?;
        let bad = |problem: &str| Fault::new(format!("accessor {index} {problem}"));
        let (Valid(GenericComponentType(component)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(bad("has an unknown type"));
        };
        if shape.multiplicity() != N && (shape.multiplicity(), N) != (3, 4) {
            return Err(bad(&format!("should have {N} components")));
        }
        let layout = (scalar(component), shape.multiplicity());
        let count = accessor.count.0.min(most as u64);
        let mut rows = match accessor.buffer_view {
            Some(view) => self.rows(view, accessor.byte_offset.unwrap_or_default().0, layout, count)?,
            None => vec![[0.0; N]; count as usize],
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(kind)) = sparse.indices.component_type else {
                return Err(bad("has an unknown type"));
            };
            let (places, values, changed) = (&sparse.indices, &sparse.values, sparse.count.0.min(count));
            let places =
                self.rows::<1>(places.buffer_view, places.byte_offset.0, (scalar(kind), 1), changed)?;
            let values = self.rows(values.buffer_view, values.byte_offset.0, layout, changed)?;
            for ([place], value) in places.into_iter().zip(values) {
                if place as u64 >= accessor.count.0 {
                    return Err(bad("has a sparse index out of range"));
                }
                if let Some(row) = rows.get_mut(place as usize) {
                    *row = value;
                }
            }
        }
        if accessor.normalized {
            rows.as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value = (*value / layout.0.full_scale()).max(-1.0));
        }
        Ok(rows)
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

fn scalar(component: ComponentType) -> Scalar {
    match component {
        ComponentType::I8 => Scalar::I8,
        ComponentType::U8 => Scalar::U8,
        ComponentType::I16 => Scalar::I16,
        ComponentType::U16 => Scalar::U16,
        ComponentType::U32 => Scalar::U32,
        ComponentType::F32 => Scalar::F32,
    }
}
