//! A mesh's stored form, which is checked on loading as a new mesh is.

use super::{Channel, Mesh};
use crate::version::Version;

#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Stored {
    version: Version,
    positions: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
    attributes: Vec<Channel>,
    material_names: Vec<String>,
    materials: Vec<u32>,
}

impl From<Mesh> for Stored {
    fn from(Mesh { positions, triangles, channels, materials, material_names, .. }: Mesh) -> Self {
        Self {
            version: Version,
            positions,
            triangles,
            attributes: channels,
            material_names: material_names.to_vec(),
            materials,
        }
    }
}

impl TryFrom<Stored> for Mesh {
    type Error = crate::Error;

    fn try_from(stored: Stored) -> crate::Result<Self> {
        let mesh = stored
            .attributes
            .into_iter()
            .try_fold(Self::from_parts(stored.positions, stored.triangles)?, Self::with_channel)?;
        if stored.materials.is_empty() {
            Ok(mesh)
        } else {
            mesh.with_materials(stored.material_names, stored.materials)
        }
    }
}
