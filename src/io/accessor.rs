//! The numbers in a glTF file's buffers: strided, quantized or sparse.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use base64::Engine;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::{Accessor, Index, Root, buffer::View, validation::Checked::Valid};

use super::{Fault, gltf::item, scalar::Scalar};

pub(super) struct Buffers<'a> {
    root: &'a Root,
    blob: Option<&'a [u8]>,
    /// Where the file is, if it is one.
    folder: Option<&'a Path>,
    /// A buffer is loaded when first needed, as it may hold only animations or images.
    loaded: Vec<OnceCell<Cow<'a, [u8]>>>,
}

impl<'a> Buffers<'a> {
    pub fn new(root: &'a Root, blob: Option<&'a [u8]>, folder: Option<&'a Path>) -> Self {
        Self { root, blob, folder, loaded: vec![OnceCell::new(); root.buffers.len()] }
    }

    fn load(&self, uri: Option<&str>) -> Result<Cow<'a, [u8]>, Fault> {
        let Some(uri) = uri else {
            return self.blob.map(Cow::from).ok_or_else(|| Fault::new("a buffer has no data"));
        };
        if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
            let decoded =
                base64::engine::general_purpose::STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
            return decoded
                .map(Cow::from)
                .map_err(|error| Fault::new(format!("a buffer's base64 is bad: {error}")));
        }
        let folder =
            self.folder.ok_or_else(|| Fault::new("a buffer is in another file, which bytes cannot reach"))?;
        let path = folder.join(&*percent_encoding::percent_decode_str(uri).decode_utf8_lossy());
        super::read_file(&path)
            .map(Cow::from)
            .map_err(|error| Fault::new(format!("cannot read its buffer {error}")))
    }

    /// The view's bytes from `offset` on, and its stride.
    fn view(&self, index: Index<View>, offset: u64) -> Result<(&[u8], Option<usize>), Fault> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let buffer = item(&self.root.buffers, view.buffer, "buffer")?;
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
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let bad = |problem: &str| Fault::new(format!("accessor {index} {problem}"));
        let (Valid(GenericComponentType(component)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(bad("has an unknown type"));
        };
        if shape.multiplicity() != N && (shape.multiplicity(), N) != (3, 4) {
            return Err(bad(&format!("should have {N} components")));
        }
        let (layout, count) = ((scalar(component), shape.multiplicity()), accessor.count.0);
        let mut rows = match (accessor.buffer_view, &accessor.sparse) {
            (Some(view), _) => self.rows(view, accessor.byte_offset.unwrap_or_default().0, layout, count)?,
            // The count alone would decide this allocation, so the values must account for most of it.
            (None, Some(sparse)) if count / 64 <= self.view(sparse.values.buffer_view, 0)?.0.len() as u64 => {
                vec![[0.0; N]; count as usize]
            }
            (None, _) => return Err(bad("has no data")),
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(kind)) = sparse.indices.component_type else {
                return Err(bad("has an unknown type"));
            };
            let places = self.rows::<1>(
                sparse.indices.buffer_view,
                sparse.indices.byte_offset.0,
                (scalar(kind), 1),
                sparse.count.0,
            )?;
            let values =
                self.rows(sparse.values.buffer_view, sparse.values.byte_offset.0, layout, sparse.count.0)?;
            for ([place], value) in places.into_iter().zip(values) {
                *rows.get_mut(place as usize).ok_or_else(|| bad("has a sparse index out of range"))? = value;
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
