//! A robot's links, joints and shapes, whichever format they came in.

use std::path::PathBuf;
use std::sync::Arc;

use nalgebra::{Isometry3, Matrix4, UnitVector3};
use rustc_hash::FxHashSet;

use super::primitives::Primitive;
use super::report::Source;
use crate::geometry::Vec3;
use crate::io::xml::Element;
use crate::{Mesh, Warning};

pub(super) type Pose = Isometry3<f64>;

#[derive(Default)]
pub(super) struct Model {
    pub name: String,
    /// Each comes after its parent.
    pub links: Vec<Link>,
    /// If so, the first link is the world, whose children are robots and objects of their own.
    pub is_mjcf: bool,
    /// Pairs of links that the file excludes itself, and pairs that a constraint ties together.
    pub excluded: FxHashSet<[usize; 2]>,
    pub tied: FxHashSet<[usize; 2]>,
    /// Each has a name, and a position for each of the [`joints`](Self::joints).
    pub keyframes: Vec<(String, Vec<f64>)>,
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
pub(super) struct Link {
    pub name: String,
    pub parent: Option<usize>,
    /// In the parent's frame, with its joints at zero.
    pub pose: Pose,
    /// What moves it from there, in order. A link that is fixed to its parent has none.
    pub joints: Vec<Joint>,
    pub visuals: Vec<Shape>,
    pub collisions: Vec<Shape>,
    /// What its colliders mean that no hulls could take over, if anything.
    pub meaning: Option<String>,
    /// MuJoCo's `contype` and `conaffinity`, of all its colliders together.
    pub masks: Option<[u32; 2]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    Hinge,
    Slide,
    Ball,
    Free,
}

pub(super) struct Joint {
    pub name: String,
    pub motion: Motion,
    /// In the link's frame.
    pub axis: UnitVector3<f64>,
    pub anchor: Vec3,
    /// In radians or metres. Either end may be infinite.
    pub range: Option<[f64; 2]>,
    pub mimic: Option<Mimic>,
}

/// A joint's position as a line in another's.
pub(super) struct Mimic {
    pub leader: String,
    pub factor: f64,
    pub offset: f64,
}

#[derive(Clone)]
pub(super) struct Shape {
    pub geometry: Geometry,
    /// The frame within the geometry that is scaled and placed.
    pub reference: Pose,
    /// It may mirror.
    pub scale: Vec3,
    /// In the link's frame.
    pub pose: Pose,
    pub name: Option<String>,
    /// Whether a sensor or the like names it, and so needs this very shape.
    pub is_pinned: bool,
    pub color: Option<[f64; 4]>,
    pub texture: Option<PathBuf>,
    /// Where it was written.
    pub file: usize,
    pub line: usize,
    pub start: usize,
}

#[derive(Clone)]
pub(super) enum Geometry {
    File(PathBuf),
    /// A file that could not be found, which matters only if it is needed. It holds the cause.
    Missing(String),
    Inline(Arc<Mesh>),
    /// A mesh that MuJoCo makes itself.
    Generated,
    Primitive(Primitive),
}

impl Shape {
    pub fn new(geometry: Geometry, element: &Element) -> Self {
        let (pose, scale) = (Pose::identity(), Vec3::repeat(1.0));
        let (file, line, start) = (element.file, element.line, element.span.start);
        Self {
            geometry,
            reference: pose,
            scale,
            pose,
            name: None,
            is_pinned: false,
            color: None,
            texture: None,
            file,
            line,
            start,
        }
    }

    pub fn is_mesh(&self) -> bool {
        !matches!(self.geometry, Geometry::Primitive(_))
    }

    pub fn sphere_radius(&self) -> Option<f64> {
        let Geometry::Primitive(Primitive::Ellipsoid { radii }) = self.geometry else { return None };
        (radii.min() == radii.max()).then_some(radii.x)
    }

    pub fn transform(&self) -> Matrix4<f64> {
        self.pose.to_homogeneous()
            * Matrix4::new_nonuniform_scaling(&self.scale)
            * self.reference.inverse().to_homogeneous()
    }
}

impl Link {
    /// The shapes that hulls from this `source` stand for.
    pub fn shapes(&self, source: Source) -> &[Shape] {
        if source == Source::Visual { &self.visuals } else { &self.collisions }
    }

    pub fn warning(&self, problem: impl Into<String>) -> Warning {
        Warning::Link { link: self.name.clone(), problem: problem.into() }
    }
}

impl Joint {
    pub fn new(name: &str, motion: Motion, axis: UnitVector3<f64>) -> Self {
        Self { name: name.into(), motion, axis, anchor: Vec3::zeros(), range: None, mimic: None }
    }
}

impl Model {
    pub fn joints(&self) -> impl Iterator<Item = &Joint> + Clone {
        self.links.iter().flat_map(|link| &link.joints)
    }

    /// Whether the file lets the colliders of two links, the lower first, meet.
    pub fn lets_collide(&self, pair: [usize; 2]) -> bool {
        let [[our_type, our_affinity], [their_type, their_affinity]] =
            pair.map(|link| self.links[link].masks.unwrap_or([1; 2]));
        (our_type & their_affinity) | (their_type & our_affinity) != 0 && !self.excluded.contains(&pair)
    }

    /// The jointed links on the way from one link to another, or `None` if they belong to separate objects.
    pub fn joints_between(&self, mut first: usize, mut second: usize) -> Option<usize> {
        let (mut count, is_with_top) = (0, first.min(second) == 0);
        while first != second {
            let later = if first > second { &mut first } else { &mut second };
            let link = &self.links[*later];
            if link.joints.iter().any(|joint| joint.motion == Motion::Free) {
                return None;
            }
            count += usize::from(!link.joints.is_empty());
            *later = link.parent?;
        }
        (first != 0 || is_with_top || !self.is_mjcf).then_some(count)
    }

    pub fn names(&self, pair: [usize; 2]) -> [String; 2] {
        pair.map(|link| self.links[link].name.clone())
    }
}
