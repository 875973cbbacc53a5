//! A robot's colliders and meshes, ready to be tested against each other in any pose.

use nalgebra::Matrix4;
use rayon::prelude::*;

use super::overlap::{Ball, Convex};
use super::proximity::is_within;
use crate::geometry::Vec3;
use crate::mesh::Surface;
use crate::robot::colliders::{Colliders, inverse};
use crate::robot::meshes::Meshes;
use crate::robot::model::{Model, Pose};
use crate::robot::report::Source;
use crate::robot::sources::disagreement;
use crate::solid::{Solid, Tree};
use crate::{Mesh, Params};

/// Meshes that come this near each other, in metres, count as touching.
pub(super) const TOUCH: f64 = 0.001;
/// The vertices that are tested. A link that lies within another has many of its vertices inside, so few are needed.
const SAMPLED_VERTICES: usize = 2000;

/// Two links, the lower first, and the pose of the second in the frame of the first.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub pair: [usize; 2],
    pub pose: Pose,
}

impl Meeting {
    /// `poses` are those of all the links.
    pub fn of(pair: [usize; 2], poses: &[Pose]) -> Self {
        Self { pair, pose: poses[pair[0]].inv_mul(&poses[pair[1]]) }
    }
}

pub(crate) struct Scene {
    pub colliders: Colliders,
    /// The hulls of each link, and a ball around them.
    hulls: Vec<(Vec<Convex>, Ball)>,
    /// One for each part.
    trees: Vec<Tree>,
    /// For each link, its visuals in its own frame, if it has any and its colliders are not made from them.
    visuals: Vec<Option<(Tree, Ball)>>,
}

impl Scene {
    pub fn new(colliders: Colliders, model: &Model, meshes: &Meshes) -> Self {
        let visuals = |link: usize| {
            colliders.by_link[link].as_ref().filter(|own| own.source != Source::Visual)?;
            disagreement(&model.links[link], meshes).is_none().then_some(())?;
            let surface =
                Surface::of(&meshes.joined(&model.links[link].visuals, &Matrix4::identity()).ok()??);
            let ball = Ball::around(&surface.positions);
            Some((Tree::new(surface), ball))
        };
        let visuals = (0..model.links.len()).map(visuals).collect();
        let trees = colliders.parts.par_iter().map(|part| Tree::new(Surface::of(&part.mesh))).collect();
        let mut scene = Self { trees, hulls: Vec::new(), visuals, colliders };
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

    /// Every two links of one object that have colliders which the file lets meet, and the moving joints between them.
    pub(super) fn pairs(&self, model: &Model) -> Vec<([usize; 2], usize)> {
        let links = (0..self.hulls.len()).filter(|&link| !self.hulls[link].0.is_empty());
        let pairs = links.clone().flat_map(|first| links.clone().map(move |second| [first, second]));
        let pairs = pairs.filter(|&pair| pair[0] < pair[1] && model.lets_collide(pair));
        pairs.filter_map(|pair| Some((pair, model.joints_between(pair[0], pair[1])?))).collect()
    }

    /// Whether either link has new colliders.
    pub(super) fn is_new(&self, pair: [usize; 2]) -> bool {
        pair.iter().any(|&link| self.colliders.fit_of(link).is_some())
    }

    pub(super) fn may_touch(&self, Meeting { pair, pose }: &Meeting) -> bool {
        self.hulls[pair[0]].1.meets(&self.hulls[pair[1]].1, pose)
    }

    /// Every two hulls of the links that overlap.
    pub(super) fn overlapping(&self, meeting: &Meeting) -> impl Iterator<Item = [&Convex; 2]> {
        let ([(ours, _), (theirs, their_ball)], pose) =
            (meeting.pair.map(|link| &self.hulls[link]), meeting.pose);
        let near = if self.may_touch(meeting) { &ours[..] } else { &[] };
        let near = near.iter().filter(move |own| own.ball.meets(their_ball, &pose));
        near.flat_map(move |own| {
            theirs.iter().filter(move |other| own.meets(other, &pose)).map(move |other| [own, other])
        })
    }

    pub(super) fn colliders_touch(&self, meeting: &Meeting) -> bool {
        self.overlapping(meeting).next().is_some()
    }

    /// The mesh that a link's colliders stand for, its tree, and the map from its frame to the link's.
    fn part(&self, link: usize) -> Option<(&Mesh, &Tree, Matrix4<f64>)> {
        let collider = self.colliders.by_link[link].as_ref()?;
        let mesh = &self.colliders.parts[collider.part].mesh;
        Some((mesh, &self.trees[collider.part], collider.frame))
    }

    pub(super) fn meshes_are_within(&self, Meeting { pair, pose }: &Meeting, distance: f64) -> bool {
        self.part(pair[0]).zip(self.part(pair[1])).is_some_and(
            |((_, ours, our_frame), (_, theirs, their_frame))| {
                is_within(
                    ours,
                    theirs,
                    &(inverse(&our_frame) * pose.to_homogeneous() * their_frame),
                    distance,
                )
            },
        )
    }

    /// Whether the links cross each other as they are drawn.
    pub(super) fn visuals_cross(&self, Meeting { pair, pose }: &Meeting) -> bool {
        let [ours, theirs] =
            pair.map(|link| self.visuals[link].as_ref().map_or(&self.hulls[link].1, |(_, ball)| ball));
        let drawn = |link: usize| match &self.visuals[link] {
            Some((tree, _)) => Some((tree, Matrix4::identity())),
            None => self.part(link).map(|(_, tree, frame)| (tree, frame)),
        };
        ours.meets(theirs, pose)
            && drawn(pair[0]).zip(drawn(pair[1])).is_some_and(|((ours, our_frame), (theirs, their_frame))| {
                is_within(ours, theirs, &(inverse(&our_frame) * pose.to_homogeneous() * their_frame), 0.0)
            })
    }

    /// Whether the link's colliders cover all that is drawn of it.
    pub(super) fn is_covered(&self, link: usize) -> bool {
        self.visuals[link].is_none()
    }

    /// Whether sampled vertices show one link to reach into the solid of the other, which holds sealed
    /// space and spans holes. No tolerance would part such links.
    pub(super) fn solids_touch(&self, &Meeting { pair: [first, second], pose }: &Meeting) -> bool {
        let reaches_into = |(host, guest, pose): (usize, usize, Pose)| {
            let ((outer, _, our_frame), (inner, _, their_frame)) = (self.part(host)?, self.part(guest)?);
            let inside = self.colliders.parts[self.colliders.by_link[host].as_ref()?.part].params.inside();
            let (bounds, map) = (outer.bounds(), inverse(&our_frame) * pose.to_homogeneous() * their_frame);
            let (solid, frame) =
                Solid::of(outer, &bounds, inside, Params::default().detail(bounds.diagonal()));
            let corners = inner.triangles().as_flattened();
            let sampled = corners.iter().step_by(corners.len() / SAMPLED_VERTICES + 1);
            let mut points =
                sampled.map(|&vertex| map.transform_point(&inner.position(vertex).into()).coords);
            points.find(|point| bounds.holds(point) && solid.contains(&frame.local(point)))
        };
        [(first, second, pose), (second, first, pose.inverse())].into_iter().find_map(reaches_into).is_some()
    }
}
