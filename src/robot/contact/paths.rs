//! The ways that two links pass each other, and where on those their colliders touch though their meshes leave room.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::scene::{Meeting, Scene};
use crate::robot::model::{Model, Motion};
use crate::robot::posture::Postures;

/// Meshes that are this far apart, in metres, leave room.
pub(super) const PLAY: f64 = 0.00045;
/// The steps in which a joint goes through its range.
const STEPS: usize = 64;
/// Within this many steps of a true contact, colliders may touch. They must, a little before their meshes do.
const APPROACH: usize = 2;
/// With more moving joints between them, two links do not work together.
const MOST_JOINTS: usize = 2;
/// A drawer, a door or a lid is mounted on the base, and this many joints deep at most, for its latch.
const FURNITURE_DEPTH: usize = 2;

pub(super) struct Path {
    pub meetings: Vec<Meeting>,
    /// Whether the meshes leave no room in each. That never changes, and is slow to find.
    is_tight: Vec<OnceLock<bool>>,
    /// Whether it is one pose of links that no simulator keeps apart unasked.
    pub is_vital: bool,
}

impl Path {
    fn new(meetings: Vec<Meeting>, is_vital: bool) -> Self {
        Self { is_tight: meetings.iter().map(|_| OnceLock::new()).collect(), meetings, is_vital }
    }

    pub fn pair(&self) -> [usize; 2] {
        self.meetings[0].pair
    }

    fn is_tight(&self, scene: &Scene, step: usize) -> bool {
        *self.is_tight[step].get_or_init(|| scene.meshes_are_within(&self.meetings[step], PLAY))
    }

    /// Whether the meshes touch all along it, as those of a bearing do.
    pub fn is_all_tight(&self, scene: &Scene) -> bool {
        (0..self.meetings.len()).step_by(STEPS / 4).all(|step| self.is_tight(scene, step))
    }

    /// The meetings in which the colliders touch, and the meshes are not about to.
    pub fn jams<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a Meeting> {
        let has_room = move |step: usize| {
            let mut near = step.saturating_sub(APPROACH)..self.meetings.len().min(step + APPROACH + 1);
            !self.is_tight(scene, step) && !near.any(|other| self.is_tight(scene, other))
        };
        let steps = self.meetings.iter().enumerate();
        steps.filter(move |&(step, own)| scene.colliders_touch(own) && has_room(step)).map(|(_, own)| own)
    }
}

/// The robot at rest and as it is written, and each joint of its furniture on the way through its range.
pub(super) fn paths(scene: &Scene, model: &Model, postures: &Postures) -> Vec<Path> {
    let pairs: Vec<_> = scene.pairs(model).into_iter().filter(|&(pair, _)| scene.is_new(pair)).collect();
    let (mut paths, mut stills) = (Vec::new(), vec![postures.at_rest(), postures.as_written()]);
    stills.dedup();
    for poses in &stills {
        let distant = pairs.iter().filter(|(pair, joints)| *joints > 1 && !model.tied.contains(pair));
        let near = distant.map(|&(pair, _)| Meeting::of(pair, poses)).filter(|own| scene.may_touch(own));
        paths.extend(near.map(|meeting| Path::new(vec![meeting], true)));
    }

    let is_furniture = furniture(model);
    let works_together = |&&(pair, joints): &&([usize; 2], usize)| {
        (1..=MOST_JOINTS).contains(&joints) && pair.iter().all(|&link| is_furniture[link])
    };
    let pairs: Vec<[usize; 2]> = pairs.iter().filter(works_together).map(|(pair, _)| *pair).collect();
    let joints: Vec<_> =
        model.joints().enumerate().filter(|(at, _)| postures.is_free(*at) && !pairs.is_empty()).collect();
    paths.par_extend(joints.into_par_iter().flat_map_iter(|(index, joint)| {
        let poses: Vec<_> =
            (0..=STEPS).map(|step| postures.swept(index, joint, step as f64 / STEPS as f64)).collect();
        let moves = |link: usize| poses[0][link] != poses[1][link];
        let path = |&pair: &[usize; 2]| poses.iter().map(|own| Meeting::of(pair, own)).collect::<Vec<_>>();
        let passes = |own: &Vec<Meeting>| {
            (own[0].pose.to_matrix() - own[1].pose.to_matrix()).amax() > 1e-9
                && own.iter().any(|meeting| scene.may_touch(meeting))
        };
        let moved = pairs.iter().filter(|pair| pair.iter().any(|&link| moves(link)));
        moved.map(path).filter(passes).map(|own| Path::new(own, false)).collect::<Vec<_>>()
    }));
    paths
}

/// For each link, whether it is the base of an object, or part of a short chain on that. The links of an arm or a leg
/// fit each other closely too, but parting those would take many hulls, and simulators never test them.
fn furniture(model: &Model) -> Vec<bool> {
    let is_base = |link: usize| model.links[link].joints.iter().any(|joint| joint.motion == Motion::Free);
    let own = |link: usize| usize::from(!model.links[link].joints.is_empty());
    let (mut above, mut below) = (vec![0; model.links.len()], vec![0; model.links.len()]);
    let parents = model.links.iter().enumerate().filter_map(|(link, own)| Some((link, own.parent?)));
    let parents: Vec<_> = parents.filter(|&(link, _)| !is_base(link)).collect();
    parents.iter().for_each(|&(link, parent)| above[link] = above[parent] + own(link));
    parents
        .iter()
        .rev()
        .for_each(|&(link, parent)| below[parent] = below[parent].max(below[link] + own(link)));
    above
        .into_iter()
        .zip(below)
        .map(|(above, below)| above == 0 || above + below <= FURNITURE_DEPTH)
        .collect()
}
