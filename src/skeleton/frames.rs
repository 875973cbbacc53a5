//! The poses that a ragdoll is fitted to and checked in.

use super::figure::Figure;
use crate::geometry::{Mat4, Rigid, Trs};
use crate::scene::Scene;

/// A bind pose that differs from the saved one by less than this, in any entry of a bone's matrix, is the same.
const SAME_POSE: f64 = 1e-3;

pub(super) struct Frame {
    /// The index of its name among [`Frames::names`].
    pub clip: usize,
    /// Each node's transform into the world.
    pub worlds: Vec<Mat4>,
}

impl Frame {
    pub fn pose_of(&self, node: usize) -> Rigid {
        Trs::near(&self.worlds[node]).pose
    }
}

pub(super) struct Frames<'a> {
    scene: &'a Scene,
    /// The saved pose, and the bind pose if that differs.
    stills: Vec<Vec<Mat4>>,
    /// The times of each animation's keys.
    times: Vec<Vec<f64>>,
}

impl<'a> Frames<'a> {
    pub fn of(scene: &'a Scene, figure: &Figure) -> Self {
        let differs = |(saved, bound): (&Mat4, &Mat4)| (saved - bound).amax() > SAME_POSE * saved.amax();
        let bound = scene
            .locals()
            .iter()
            .zip(&figure.bound)
            .any(differs)
            .then(|| scene.worlds_of(figure.bound.clone()));
        let times = scene.animations.iter().map(|animation| animation.times()).collect();
        Self { scene, stills: [scene.worlds()].into_iter().chain(bound).collect(), times }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let stills = ["saved pose", "bind pose"].into_iter().take(self.stills.len());
        stills.chain(self.scene.animations.iter().map(|animation| &*animation.name))
    }

    /// The still poses, with the saved one first, and `each` evenly spread keys of every animation. Where that would
    /// be over `most` in all, each gives fewer, and at least one.
    pub fn sampled(&self, each: usize, most: usize) -> Vec<Frame> {
        let each = each.min(most / self.times.len().max(1)).max(1);
        let mut frames: Vec<Frame> =
            self.stills.iter().cloned().enumerate().map(|(clip, worlds)| Frame { clip, worlds }).collect();
        for (at, (animation, times)) in self.scene.animations.iter().zip(&self.times).enumerate() {
            let count = each.min(times.len());
            let time = |step: usize| times[(2 * step + 1) * times.len() / (2 * count)];
            let clip = self.stills.len() + at;
            frames.extend(
                (0..count).map(|step| Frame { clip, worlds: animation.worlds(self.scene, time(step)) }),
            );
        }
        frames
    }
}
