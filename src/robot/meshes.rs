//! The meshes of a robot's shapes. Each file is read once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use nalgebra::Matrix4;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::Files;
use super::model::{Geometry, Shape};
use crate::io::Fault;
use crate::mesh::check_count;
use crate::{Error, Import, Mesh, Result};

pub(super) struct Meshes {
    pub import: Import,
    /// Those that could be read. A placeholder with no triangles has `None`.
    by_path: FxHashMap<PathBuf, Option<Arc<Mesh>>>,
}

impl Meshes {
    pub fn new(import: &Import) -> Self {
        Self { import: import.clone(), by_path: FxHashMap::default() }
    }

    /// Reads the files of `shapes`. One that cannot be read matters only once it is [required](Self::require).
    pub fn try_to_load<'a>(&mut self, shapes: impl Iterator<Item = &'a Shape>) {
        let path =
            |shape: &'a Shape| if let Geometry::File(path) = &shape.geometry { Some(&**path) } else { None };
        let paths: Vec<&Path> = shapes.filter_map(path).collect::<FxHashSet<_>>().into_iter().collect();
        let load =
            |&path: &&Path| Some((path.into(), self.import.load_unless_empty(path).ok()?.map(Arc::new)));
        self.by_path = paths.par_iter().with_max_len(1).filter_map(load).collect();
    }

    /// Fails with the cause if the file of some shape could not be read.
    pub fn require<'a>(&self, shapes: impl IntoIterator<Item = &'a Shape>, files: &Files) -> Result<()> {
        shapes.into_iter().try_for_each(|shape| match &shape.geometry {
            Geometry::File(path) if !self.by_path.contains_key(path) => {
                self.import.load_unless_empty(path).map(drop)
            }
            Geometry::Missing(cause) => Err(Fault::at(shape.line, cause).in_file(files.path(shape.file))),
            _ => Ok(()),
        })
    }

    /// The mesh of a shape that was loaded, as its file has it.
    pub fn of(&self, shape: &Shape) -> Option<Arc<Mesh>> {
        if shape.scale.iter().any(|&factor| factor == 0.0) {
            return None;
        }
        match &shape.geometry {
            Geometry::File(path) => self.by_path.get(path)?.clone(),
            Geometry::Missing(_) | Geometry::Generated => None,
            Geometry::Inline(mesh) => Some(mesh.clone()),
            Geometry::Primitive(primitive) => primitive
                .hull()
                .and_then(|hull| Mesh::new(hull.vertices(), hull.triangles()).ok())
                .map(Arc::new),
        }
    }

    /// The same in its link's frame. One that lies beyond any real size has none.
    pub fn placed(&self, shape: &Shape) -> Option<Mesh> {
        self.joined([shape], &Matrix4::identity()).ok()?
    }

    /// The bare triangles of `shapes` as one mesh, taken from their link's frame by `into_frame`.
    pub fn joined<'a>(
        &self,
        shapes: impl IntoIterator<Item = &'a Shape>,
        into_frame: &Matrix4<f64>,
    ) -> Result<Option<Mesh>> {
        let (mut positions, mut triangles) = (Vec::<[f64; 3]>::new(), Vec::new());
        for shape in shapes {
            let Some(mesh) = self.of(shape) else { continue };
            check_count("vertices", positions.len() + mesh.positions().len())?;
            check_count("triangles", triangles.len() + mesh.triangles().len())?;
            let (first, map) = (positions.len() as u32, into_frame * shape.transform());
            let order = if map.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
            positions.extend(
                mesh.positions().iter().map(|&point| <[f64; 3]>::from(map.transform_point(&point.into()))),
            );
            triangles
                .extend(mesh.triangles().iter().map(|triangle| order.map(|corner| first + triangle[corner])));
        }
        match Mesh::from_parts(positions, triangles) {
            Err(Error::EmptyMesh) => Ok(None),
            mesh => mesh.map(Some),
        }
    }
}
