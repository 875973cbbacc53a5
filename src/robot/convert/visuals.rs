//! The visual meshes of a URDF with their looks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;

use crate::io::Fault;
use crate::io::write::dressed::Dressed;
use crate::robot::meshes::Meshes;
use crate::robot::model::{Geometry, Model, Shape};
use crate::{Materials, Mesh, Result, Warning};

/// A mesh's file, and the image that the URDF gives it.
pub(super) type Key<'a> = (&'a Path, Option<&'a Path>);

pub(super) fn key(shape: &Shape) -> Option<Key<'_>> {
    let Geometry::File(path) = &shape.geometry else { return None };
    Some((path, shape.texture.as_deref()))
}

/// Each distinct visual mesh. What cannot be read or written of their looks is added to the `warnings`.
pub(super) fn dressed<'a>(
    model: &'a Model,
    meshes: &Meshes,
    warnings: &mut Vec<Warning>,
) -> Result<BTreeMap<Key<'a>, Dressed>> {
    let shapes = model.links.iter().flat_map(|link| &link.visuals);
    let distinct: BTreeMap<_, _> =
        shapes.filter_map(|shape| Some((key(shape)?, meshes.of(shape)?))).collect();
    let dress = |(key @ (path, image), mesh): (Key<'a>, std::sync::Arc<Mesh>)| {
        let (mut mesh, mut materials) = (Mesh::clone(&mesh), meshes.import.load_materials(path)?);
        let mut warnings = materials.warnings().to_vec();
        if let Some(image) = image {
            let slots = vec![0; mesh.triangles().len()];
            match Materials::default().image("texture", image) {
                Ok(own) => (mesh, materials) = (mesh.with_materials(vec!["texture".into()], slots)?, own),
                Err(error) => {
                    warnings.push(Warning::UnreadLook { path: image.into(), cause: error.to_string() })
                }
            }
        }
        let dressed =
            Dressed::new(&mesh, &materials).map_err(|error| Fault::new(error.to_string()).in_file(path))?;
        Ok(((key, dressed), warnings))
    };
    let outcomes: Vec<Result<_>> =
        Vec::from_iter(distinct).into_par_iter().with_max_len(1).map(dress).collect();
    let (all, found): (BTreeMap<_, _>, Vec<_>) = outcomes.into_iter().collect::<Result<_>>()?;
    let dropped: BTreeSet<&String> = all.values().flat_map(Dressed::dropped).collect();
    warnings.extend(found.concat());
    warnings.extend(dropped.into_iter().map(|what| Warning::Dropped { format: "MJCF", what: what.clone() }));
    Ok(all)
}
