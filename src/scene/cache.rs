//! The hulls of an earlier run, by the mesh and the settings that gave them.

use std::collections::BTreeMap;

use xxhash_rust::xxh3::Xxh3;

use crate::version::Version;
use crate::{Decomposition, Mesh, Params};

/// Lets [`Level::fit_with`](super::Level::fit_with) redo only the meshes that changed since its last call.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cache {
    version: Version,
    pub(crate) entries: BTreeMap<String, Decomposition>,
}

impl Default for Cache {
    fn default() -> Self {
        Self { version: Version, entries: BTreeMap::new() }
    }
}

impl Cache {
    /// The number of meshes whose hulls it holds.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Another version of Hullsmith may find better hulls, so it has other keys.
    pub(super) fn key(mesh: &Mesh, params: &Params) -> String {
        let mut hash = Xxh3::new();
        let mut settings = params.clone();
        settings.mates.clear();
        hash.update(format!("{} {settings:?}", env!("CARGO_PKG_VERSION")).as_bytes());
        for mesh in [mesh].into_iter().chain(&params.mates) {
            hash.update(&(mesh.triangles.len() as u64).to_le_bytes());
            hash.update(&Vec::from_iter(
                mesh.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()),
            ));
            hash.update(&Vec::from_iter(
                mesh.positions.as_flattened().iter().flat_map(|value| value.to_le_bytes()),
            ));
        }
        format!("{:032x}", hash.digest128())
    }
}
