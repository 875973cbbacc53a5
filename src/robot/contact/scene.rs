//! A robot's colliders and meshes, ready to be tested against each other in any pose.

use std::sync::OnceLock;

use nalgebra::Matrix4;

use super::overlap::{Ball, Convex};
use super::proximity::is_within;
use crate::Params;
use crate::geometry::Vec3;
use crate::mesh::Surface;
use crate::robot::colliders::{Colliders, inverse};
use crate::robot::model::Pose;
use crate::solid::{Solid, Tree};

/// Meshes that come this near each other, in metres, count as touching.
pub(super) const TOUCH: f64 = 0.001;
/// The vertices that are tested. A link that lies within another has many of its vertices inside, so few are needed.
const SAMPLED_VERTICES: usize = 2000;

pub(crate) struct Scene {
    pub colliders: Colliders,
    /// The hulls of each link, and a ball around them.
    hulls: Vec<(Vec<Convex>, Ball)>,
    /// One for each part, built when first needed. No rayon work runs meanwhile.
    trees: Vec<OnceLock<Tree>>,
}

impl Scene {
    pub fn new(colliders: Colliders) -> Self {
        let mut scene = Self {
            trees: colliders.parts.iter().map(|_| OnceLock::new()).collect(),
            hulls: Vec::new(),
            colliders,
        };
        scene.update_hulls();
        scene
    }

    pub(super) fn update_hulls(&mut self) {
        self.hulls.clear();
        for collider in &self.colliders.by_link {
            let hulls = collider.as_ref().map(|own| own.shapes().fine_hulls()).unwrap_or_default();
            let points: Vec<Vec3> = hulls.iter().flat_map(|hull| hull.points()).collect();
            self.hulls.push((hulls.iter().map(Convex::new).collect(), Ball::around(&points)));
        }
    }

    /// Every two links that have colliders.
    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let links = (0..self.hulls.len()).filter(|&link| !self.hulls[link].0.is_empty());
        links.clone().flat_map(move |first| {
            links.clone().filter(move |&second| first < second).map(move |second| [first, second])
        })
    }

    /// For every two hulls of the pair that overlap, the corners of the overlap, in the first link's frame.
    pub(super) fn overlaps(
        &self,
        [first, second]: [usize; 2],
        poses: &[Pose],
    ) -> impl Iterator<Item = Vec<Vec3>> {
        let ((ours, our_ball), (theirs, their_ball)) = (&self.hulls[first], &self.hulls[second]);
        let pose = poses[first].inv_mul(&poses[second]);
        let near = if our_ball.meets(their_ball, &pose) { &ours[..] } else { &[] };
        let near = near.iter().filter(move |own| own.ball.meets(their_ball, &pose));
        near.flat_map(move |own| theirs.iter().map(move |other| own.overlap(other, &pose)))
            .filter(|corners| !corners.is_empty())
    }

    pub(super) fn colliders_touch(&self, pair: [usize; 2], poses: &[Pose]) -> bool {
        self.overlaps(pair, poses).next().is_some()
    }

    /// The parts of two links, and the map from the frame of the second into that of the first.
    fn parts(&self, pair: [usize; 2], poses: &[Pose]) -> Option<([usize; 2], Matrix4<f64>)> {
        let [ours, theirs] =
            [self.colliders.by_link[pair[0]].as_ref()?, self.colliders.by_link[pair[1]].as_ref()?];
        let between_links = poses[pair[0]].inv_mul(&poses[pair[1]]).to_homogeneous();
        Some(([ours.part, theirs.part], inverse(&ours.frame) * between_links * theirs.frame))
    }

    pub(super) fn meshes_are_within(&self, pair: [usize; 2], poses: &[Pose], distance: f64) -> bool {
        let tree = |part: usize| {
            self.trees[part].get_or_init(|| Tree::new(Surface::of(&self.colliders.parts[part].mesh)))
        };
        self.parts(pair, poses)
            .is_some_and(|([ours, theirs], map)| is_within(tree(ours), tree(theirs), &map, distance))
    }

    /// Whether sampled vertices show one link to reach into the solid of the other, which holds sealed
    /// space and spans holes. No tolerance would part such links.
    pub(super) fn solids_touch(&self, [first, second]: [usize; 2], poses: &[Pose]) -> bool {
        let reaches_into = |(parts, map): ([usize; 2], Matrix4<f64>)| {
            let [outer, inner] = parts.map(|part| &self.colliders.parts[part]);
            let bounds = outer.mesh.bounds();
            let (solid, frame) = Solid::of(
                &outer.mesh,
                &bounds,
                outer.params.inside(),
                Params::default().detail(bounds.diagonal()),
            );
            let corners = inner.mesh.triangles().as_flattened();
            let sampled = corners.iter().step_by(corners.len() / SAMPLED_VERTICES + 1);
            let mut points =
                sampled.map(|&vertex| map.transform_point(&inner.mesh.position(vertex).into()).coords);
            points.any(|point| bounds.holds(&point) && solid.contains(&frame.local(&point)))
        };
        [[first, second], [second, first]]
            .into_iter()
            .filter_map(|pair| self.parts(pair, poses))
            .any(reaches_into)
    }
}
