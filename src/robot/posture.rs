//! The positions of a robot's joints, and the poses that they give its links.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use nalgebra::UnitQuaternion;
use rustc_hash::FxHashMap;

use super::model::{Joint, Model, Motion, Pose};
use super::params::RobotParams;
use crate::geometry::random_direction;
use crate::io::quoted;
use crate::{Error, Result};

pub(super) struct Postures<'a> {
    model: &'a Model,
    /// For each joint that mimics another, that other.
    leaders: Vec<Option<usize>>,
    /// A position for each joint.
    pub rest: Vec<f64>,
}

impl<'a> Postures<'a> {
    /// Rest is a keyframe or else zero, changed as the caller asks, and moved into each range.
    pub fn new(model: &'a Model, params: &RobotParams) -> Result<Self> {
        let by_name: FxHashMap<&str, usize> = model.joints().map(|joint| &*joint.name).zip(0..).collect();
        let leaders =
            model.joints().map(|joint| by_name.get(&*joint.mimic.as_ref()?.leader).copied()).collect();
        let named = |wanted: &str| model.keyframes.iter().find(|(name, _)| name == wanted);
        let unknown =
            |kind, name: &str| Error::argument("rest", format!("the robot has no {kind} {}", quoted(name)));
        let keyframe = match &params.keyframe {
            Some(name) => Some(named(name).ok_or_else(|| unknown("keyframe", name))?),
            None => named("home").or(model.keyframes.first()),
        };
        let mut rest = keyframe.map_or_else(|| vec![0.0; model.joints().count()], |(_, own)| own.clone());
        for (name, position) in &params.rest {
            rest[*by_name.get(&**name).ok_or_else(|| unknown("moving joint", name))?] = *position;
        }
        for (position, range) in rest.iter_mut().zip(model.joints().map(|joint| joint.range)) {
            *position = range.map_or(*position, |[low, high]| position.clamp(low, high));
        }
        Ok(Self { model, leaders, rest })
    }

    /// Whether the joint with this index moves of its own.
    pub fn is_free(&self, joint: usize) -> bool {
        self.leaders[joint].is_none()
    }

    pub fn at_rest(&self) -> Vec<Pose> {
        self.poses(self.rest.clone(), None)
    }

    /// The links as the file places them, which may be outside the joints' ranges.
    pub fn as_written(&self) -> Vec<Pose> {
        self.placed(&vec![0.0; self.rest.len()], None)
    }

    /// The poses with one `joint`, which has this `index`, at a `share` of its range, and the rest at rest.
    pub fn swept(&self, index: usize, joint: &Joint, share: f64) -> Vec<Pose> {
        let mut positions = self.rest.clone();
        positions[index] = at_share(joint, share);
        self.poses(positions, None)
    }

    pub fn random(&self, seed: usize) -> Vec<Pose> {
        let rng = &mut Rng::with_seed(seed as u64);
        self.poses(self.model.joints().map(|joint| at_share(joint, rng.f64())).collect(), Some(rng))
    }

    fn poses(&self, mut positions: Vec<f64>, rng: Option<&mut Rng>) -> Vec<Pose> {
        // A leader may itself follow a later joint.
        for _ in 0..2 {
            for (index, joint) in self.model.joints().enumerate() {
                if let Some((mimic, leader)) = joint.mimic.as_ref().zip(self.leaders[index]) {
                    positions[index] = positions[leader] * mimic.factor + mimic.offset;
                }
            }
        }
        self.placed(&positions, rng)
    }

    /// Each link's pose in the robot's frame. With `rng`, a ball joint turns about any axis.
    fn placed(&self, positions: &[f64], mut rng: Option<&mut Rng>) -> Vec<Pose> {
        let (mut poses, mut positions) = (Vec::<Pose>::new(), positions.iter());
        for link in &self.model.links {
            let mut pose = link.parent.map_or(link.pose, |parent| poses[parent] * link.pose);
            for (joint, position) in link.joints.iter().zip(&mut positions) {
                let axis = rng.as_deref_mut().filter(|_| joint.motion == Motion::Ball).map(random_direction);
                let way = axis.unwrap_or(*joint.axis) * *position;
                pose *= match joint.motion {
                    Motion::Slide => way.into(),
                    Motion::Free => Pose::identity(),
                    _ => Pose::rotation_wrt_point(UnitQuaternion::from_scaled_axis(way), joint.anchor.into()),
                };
            }
            poses.push(pose);
        }
        poses
    }
}

/// The position at a `share` of the joint's range. A slide goes nowhere in a direction without a limit, and a
/// hinge goes once around.
fn at_share(joint: &Joint, share: f64) -> f64 {
    let [low, high] = joint.range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
    let (reach, turn) = if joint.motion == Motion::Slide { (0.0, 0.0) } else { (PI, TAU) };
    let [low, high] = match [low, high].map(f64::is_finite) {
        [true, true] => [low, high],
        [true, false] => [low, low + turn],
        [false, true] => [high - turn, high],
        [false, false] => [-reach, reach],
    };
    low + (high - low) * share
}
