//! What the stages pass to each other: fragments of the solid, parts made of fragments, and clusters,
//! which are parts whose hull fits.

mod cluster;
mod cut;
mod fragment;
mod part;

pub(super) use cluster::Cluster;
pub(super) use cut::Cut;
pub(super) use fragment::Fragment;
pub(super) use part::Part;
