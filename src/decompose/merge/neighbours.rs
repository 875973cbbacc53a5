//! Which clusters are near each other.

use crate::decompose::model::Cluster;

/// The pairs of clusters whose boxes are within `gap` of each other.
pub(super) fn near_pairs(slots: &[Option<Cluster>], gap: f64) -> Vec<[usize; 2]> {
    let boxes: Vec<_> = slots
        .iter()
        .enumerate()
        .filter_map(|(index, slot)| Some((index, slot.as_ref()?.part.bounds)))
        .collect();
    crate::geometry::near_pairs(boxes, gap)
}
