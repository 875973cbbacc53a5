//! A robot's links, joints and shapes, whichever format they came in.

use std::path::PathBuf;
use std::sync::Arc;

use nalgebra::{Isometry3, Matrix4, UnitVector3};

use super::primitives::Primitive;
use crate::geometry::Vec3;
use crate::io::xml::Element;
use crate::{Mesh, Warning};

pub(super) type Pose = Isometry3<f64>;

pub(super) struct Model {
    pub name: String,
    /// Each comes after its parent.
    pub links: Vec<Link>,
    /// If so, the first link is the world, whose children are robots and objects of their own.
    pub is_mjcf: bool,
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
pub(super) struct Link {
    pub name: String,
    pub parent: Option<usize>,
    /// In the parent's frame, at rest.
    pub pose: Pose,
    /// What moves it from there, in order. A link that is fixed to its parent has none.
    pub joints: Vec<Joint>,
    pub visuals: Vec<Shape>,
    pub collisions: Vec<Shape>,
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
    /// In radians or metres from rest.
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
    pub color: Option<[f64; 4]>,
    /// Where it was written.
    pub file: usize,
    pub line: usize,
}

#[derive(Clone)]
pub(super) enum Geometry {
    File(PathBuf),
    /// A file that could not be found, which matters only if it is needed. It holds the cause.
    Missing(String),
    Inline(Arc<Mesh>),
    Primitive(Primitive),
}

impl Shape {
    pub fn new(geometry: Geometry, element: &Element) -> Self {
        let (pose, scale) = (Pose::identity(), Vec3::repeat(1.0));
        Self { geometry, reference: pose, scale, pose, color: None, file: element.file, line: element.line }
    }

    pub fn is_mesh(&self) -> bool {
        !matches!(self.geometry, Geometry::Primitive(_))
    }

    pub fn transform(&self) -> Matrix4<f64> {
        self.pose.to_homogeneous()
            * Matrix4::new_nonuniform_scaling(&self.scale)
            * self.reference.inverse().to_homogeneous()
    }
}

impl Link {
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
    /// Each link's pose in the robot's frame, if each is moved from rest by what `motion` gives for it.
    pub fn poses(&self, mut motion: impl FnMut(usize) -> Pose) -> Vec<Pose> {
        let mut poses: Vec<Pose> = Vec::new();
        for (index, link) in self.links.iter().enumerate() {
            poses.push(
                link.parent.map_or(Pose::identity(), |parent| poses[parent]) * link.pose * motion(index),
            );
        }
        poses
    }

    pub fn at_rest(&self) -> Vec<Pose> {
        self.poses(|_| Pose::identity())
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
