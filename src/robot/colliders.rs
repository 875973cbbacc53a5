//! The hulls of each link. Links with the same shapes, moved or mirrored, share one decomposition.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use nalgebra::Matrix4;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::meshes::Meshes;
use super::model::{Geometry, Link, Model, Shape};
use super::params::{Choice, RobotParams};
use super::report::{LinkReport, Source};
use crate::geometry::{Bounds, Vec3};
use crate::io::Fault;
use crate::primitive::Shapes;
use crate::{
    Control, Decomposition, Error, Hull, Length, Mesh, Params, Primitive, Result, Unit, convex_hull,
    decompose_with,
};

/// The default tolerance is at least this share of a link, such as a whole hall, that is too large for its 10 mm.
const FINEST_DEFAULT: f64 = 0.001;

/// A mesh that stands for one link or several.
pub(super) struct Part {
    pub mesh: Mesh,
    /// With no relative lengths.
    pub params: Params,
    /// `None` for the colliders that a link keeps.
    pub fit: Option<Decomposition>,
    pub is_refined: bool,
    /// The links that use it.
    pub users: usize,
}

/// How a link uses a part.
pub(super) struct Collider {
    pub part: usize,
    pub source: Source,
    /// From the part's frame to the link's. It keeps distances, and may mirror.
    pub frame: Matrix4<f64>,
    /// In the link's frame.
    pub hulls: Vec<Hull>,
    pub primitives: Vec<Option<Primitive>>,
}

impl Collider {
    pub fn shapes(&self) -> Shapes<'_> {
        Shapes { hulls: &self.hulls, primitives: &self.primitives }
    }
}

pub(super) struct Colliders {
    pub parts: Vec<Part>,
    /// `None` for a link with nothing to collide.
    pub by_link: Vec<Option<Collider>>,
}

/// The frame in which a link's shapes are decomposed: that of the first, unless the settings name places
/// in the link's own.
fn frame_of(shapes: &[Shape], params: &Params) -> Matrix4<f64> {
    match shapes.first().filter(|_| params.regions.is_empty() && params.mates.is_empty()) {
        Some(first) => {
            first.pose.to_homogeneous() * Matrix4::new_nonuniform_scaling(&first.scale.map(f64::signum))
        }
        None => Matrix4::identity(),
    }
}

pub(super) fn inverse(frame: &Matrix4<f64>) -> Matrix4<f64> {
    frame.try_inverse().unwrap_or_else(Matrix4::identity)
}

/// A key that is equal for shapes that are the same up to rounding.
fn identity(shape: &Shape, into_frame: &Matrix4<f64>) -> (String, Vec<i64>) {
    let geometry = match &shape.geometry {
        Geometry::File(path) => format!("{path:?}"),
        Geometry::Missing(cause) => cause.clone(),
        Geometry::Generated => String::new(),
        Geometry::Inline(mesh) => format!("{mesh:p}"),
        Geometry::Primitive(primitive) => format!("{primitive:?}"),
    };
    (geometry, (into_frame * shape.transform()).iter().map(|entry| (entry * 1e12).round() as i64).collect())
}

/// Names the link in an error.
fn in_link(path: &Path, link: &Link) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Cancelled => error,
        _ => Fault::new(format!("link `{}`: {error}", link.name.escape_debug())).in_file(path),
    }
}

impl Colliders {
    /// `path` is the robot's file. If it `is_sparing`, each link gets just one hull for now.
    pub fn fit(
        model: &Model,
        path: &Path,
        meshes: &Meshes,
        sources: &[Source],
        choices: &[Choice],
        is_sparing: bool,
        control: &Control,
    ) -> Result<Self> {
        let mut this = Self { parts: Vec::new(), by_link: Vec::new() };
        // For each part, its first link, and the least diagonal that it has in any link's frame.
        let (mut known, mut users) = (FxHashMap::default(), Vec::<(usize, f64)>::new());
        for (index, link) in model.links.iter().enumerate() {
            let (source, params) = (sources[index], choices[index].params);
            let own = link.shapes(source);
            let frame = frame_of(own, params);
            let identities: Vec<_> = own.iter().map(|shape| identity(shape, &inverse(&frame))).collect();
            let key = (std::ptr::from_ref(params), source == Source::Kept, identities);
            if !known.contains_key(&key) {
                let Some(mesh) = meshes.joined(own, &inverse(&frame)).map_err(in_link(path, link))? else {
                    this.by_link.push(None);
                    continue;
                };
                known.insert(key.clone(), this.parts.len());
                users.push((index, f64::MAX));
                this.parts.push(Part {
                    mesh,
                    params: params.clone().units(Unit::Meter),
                    fit: None,
                    is_refined: false,
                    users: 0,
                });
            }
            let part = known[&key];
            users[part].1 = users[part].1.min(diagonal_in(&frame, &this.parts[part].mesh));
            this.parts[part].users += 1;
            // Simulators take the convex hull of a mesh that collides.
            let hull = |shape: &Shape| convex_hull(meshes.placed(shape)?.positions()).ok();
            let kept = own.iter().filter(|_| source == Source::Kept).filter_map(hull).collect();
            this.by_link.push(Some(Collider { part, source, frame, hulls: kept, primitives: Vec::new() }));
        }

        let mut jobs: Vec<_> = this
            .parts
            .iter_mut()
            .zip(users)
            .filter(|(_, (link, _))| sources[*link] != Source::Kept)
            .collect();
        // The largest parts start first, so that no thread is left with a long job at the end.
        jobs.sort_by_key(|(part, _)| std::cmp::Reverse(part.mesh.triangles().len()));
        let (count, done) = (jobs.len(), AtomicUsize::new(0));
        let outcomes = jobs.into_par_iter().with_max_len(1).map(|(part, (link, diagonal))| {
            part.decompose(diagonal, is_sparing, control).map_err(in_link(path, &model.links[link]))?;
            control.reach(0.8 * (done.fetch_add(1, Relaxed) + 1) as f32 / count as f32)
        });
        outcomes.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        this.place_hulls(|_| true)?;
        Ok(this)
    }

    /// Gives the hulls of the parts that have `changed` to their links.
    pub fn place_hulls(&mut self, changed: impl Fn(usize) -> bool) -> Result<()> {
        for collider in self.by_link.iter_mut().flatten().filter(|collider| changed(collider.part)) {
            if let Some(fit) = &self.parts[collider.part].fit {
                collider.hulls =
                    fit.hulls().iter().map(|hull| moved(hull, &collider.frame)).collect::<Result<_>>()?;
                let (turn, shift) = (collider.frame.fixed_resize(0.0), collider.frame.column(3).xyz());
                let placed = |part: &Option<Primitive>| part.map(|shape| shape.moved(&turn, 1.0, &shift));
                collider.primitives = fit.primitives().iter().map(placed).collect();
            }
        }
        Ok(())
    }

    /// All the links' colliders, new and kept.
    pub fn count(&self) -> usize {
        self.by_link.iter().flatten().map(|collider| collider.hulls.len()).sum()
    }

    /// The decomposition behind a link's hulls, in its part's frame.
    pub fn fit_of(&self, link: usize) -> Option<&Decomposition> {
        self.parts[self.by_link[link].as_ref()?.part].fit.as_ref()
    }

    /// The colliders that are new to each link.
    pub fn new_shapes(&self) -> Vec<Shapes<'_>> {
        let new =
            self.by_link.iter().map(|collider| collider.as_ref().filter(|own| own.source != Source::Kept));
        new.map(|collider| collider.map(Collider::shapes).unwrap_or_default()).collect()
    }

    pub fn report(&self, model: &Model) -> Vec<LinkReport> {
        let row = |((link, collider), shapes): ((&Link, &Option<Collider>), Shapes)| {
            let part = collider.as_ref().map(|own| &self.parts[own.part]).filter(|part| part.fit.is_some());
            let fit = part.and_then(|part| part.fit.as_ref());
            LinkReport {
                name: link.name.clone(),
                source: collider.as_ref().map_or(Source::Kept, |own| own.source),
                triangles: part.map_or(0, |part| part.mesh.triangles().len()),
                hulls: shapes.hulls.len(),
                vertices: shapes.true_hulls().map(|hull| hull.vertices().len()).sum(),
                error: fit.map_or(0.0, Decomposition::error),
                tolerance: part.map_or(0.0, Part::tolerance),
                within_tolerance: part.zip(fit).is_none_or(|(part, fit)| {
                    fit.within_tolerance()
                        && (fit.tolerance() == part.tolerance() || fit.error() <= part.tolerance())
                }),
                refined: part.is_some_and(|part| part.is_refined),
            }
        };
        model.links.iter().zip(&self.by_link).zip(self.new_shapes()).map(row).collect()
    }
}

impl Part {
    fn decompose(&mut self, diagonal: f64, is_sparing: bool, control: &Control) -> Result<()> {
        let is_default = self.params.tolerance == RobotParams::TOLERANCE;
        self.params = self.params.relative_to(diagonal);
        if is_default {
            self.params.tolerance = Length::Absolute(self.tolerance().max(FINEST_DEFAULT * diagonal));
        }
        let params = if is_sparing { self.params.clone().max_hulls(1) } else { self.params.clone() };
        self.fit = Some(decompose_with(&self.mesh, &params, &control.silent())?);
        Ok(())
    }

    pub fn tolerance(&self) -> f64 {
        self.params.tolerance.resolve(1.0)
    }

    /// The colliders that a `fit` of it would give all its links.
    pub fn cost(&self, fit: &Decomposition) -> usize {
        self.users * fit.hulls().len()
    }
}

fn diagonal_in(frame: &Matrix4<f64>, mesh: &Mesh) -> f64 {
    let corners =
        mesh.triangles().as_flattened().iter().map(|&vertex| frame.transform_vector(&mesh.position(vertex)));
    corners.fold(Bounds::EMPTY, |bounds, corner| bounds.with(&corner)).diagonal()
}

/// `hull` under a map that keeps distances.
pub(super) fn moved(hull: &Hull, map: &Matrix4<f64>) -> Result<Hull> {
    let point = |point: &Vec3| map.transform_point(&(*point).into()).coords;
    if map.determinant() > 0.0 {
        return Ok(hull.clone().mapped(point));
    }
    convex_hull(&hull.points().iter().map(|own| point(own).into()).collect::<Vec<[f64; 3]>>())
}
