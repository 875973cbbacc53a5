//! The numbers in a glTF file's buffers: strided, quantized or sparse.

use std::collections::BTreeMap;

use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::{Accessor, Index, buffer::View, validation::Checked::Valid};

use super::buffers::Buffers;
use super::document::item;
use crate::io::fault::Fault;
use crate::io::read::scalar::Scalar;

/// The most rows of zeros that an accessor may stand for, when no data accounts for their number.
const MOST_ZEROS: u64 = 100_000;

/// What a compressed primitive holds in place of buffer views.
pub(super) struct Decompressed {
    pub faces: Vec<[u32; 3]>,
    /// The numbers of each accessor, by its index.
    pub numbers: BTreeMap<usize, Vec<f32>>,
}

#[derive(Clone, Copy)]
pub(super) struct Accessors<'a, 'file> {
    pub buffers: &'a Buffers<'file>,
    pub decompressed: Option<&'a Decompressed>,
}

impl Accessors<'_, '_> {
    fn decompressed(&self, index: Index<Accessor>) -> Option<&[f32]> {
        self.decompressed?.numbers.get(&index.value()).map(Vec::as_slice)
    }

    /// `count` rows, of which the first `N` numbers are read. Numbers that a row lacks are one.
    fn rows<const N: usize>(
        &self,
        view: Index<View>,
        offset: u64,
        layout: (Scalar, usize),
        count: u64,
    ) -> Result<Vec<[f64; N]>, Fault> {
        let ((bytes, stride), (scalar, width)) = (self.buffers.view(view, offset)?, layout);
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
        let accessor = item(&self.buffers.document.accessors, index, "accessor")?;
        if accessor.buffer_view.is_none() && self.decompressed(index).is_none() {
            // The count alone would decide the allocation.
            let data = match &accessor.sparse {
                Some(sparse) => self.buffers.view(sparse.values.buffer_view, 0)?.0.len() as u64,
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
        let accessor = item(&self.buffers.document.accessors, index, "accessor")?;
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
        let mut rows = match (self.decompressed(index), accessor.buffer_view) {
            // Compressing may split or merge vertices, and encoders often leave the count as it was.
            (Some(numbers), _) => {
                let row = |row: &[f32]| {
                    std::array::from_fn(|at| row.get(at).map_or(layout.0.full_scale(), |&own| own.into()))
                };
                numbers.chunks(layout.1).take(most).map(row).collect()
            }
            (None, Some(view)) => {
                self.rows(view, accessor.byte_offset.unwrap_or_default().0, layout, count)?
            }
            (None, None) => vec![[0.0; N]; count as usize],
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
