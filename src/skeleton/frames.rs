//! The poses that a ragdoll is fitted to and checked in.

use super::figure::Figure;
use crate::geometry::{Mat4, Rigid, Trs};
use crate::scene::Scene;

/// A saved pose that differs from the rest pose by less than this, in any entry of a bone's matrix, is the same.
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

/// Which frames are taken.
pub(super) struct Sampling {
    /// Evenly spread keys of each animation. Where that would be over `most` in all, each gives fewer.
    pub each: usize,
    pub most: usize,
    /// Whether the bones only turn, as a ragdoll's do. Animations also stretch them.
    pub is_rigid: bool,
}

pub(super) struct Frames<'a> {
    scene: &'a Scene,
    figure: &'a Figure,
    /// The rest pose, and the saved pose if that differs.
    stills: Vec<Vec<Mat4>>,
    /// The times of each animation's keys.
    times: Vec<Vec<f64>>,
}

impl<'a> Frames<'a> {
    pub fn of(scene: &'a Scene, figure: &'a Figure) -> Self {
        let differs = |(saved, rest): (&Mat4, &Mat4)| (saved - rest).amax() > SAME_POSE * saved.amax();
        let saved = Some(scene.locals()).filter(|saved| saved.iter().zip(&figure.rest).any(differs));
        let times = scene.animations.iter().map(|animation| animation.times()).collect();
        Self { scene, figure, stills: [figure.rest.clone()].into_iter().chain(saved).collect(), times }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        let stills = ["rest pose", "saved pose"].into_iter().take(self.stills.len());
        stills.chain(self.scene.animations.iter().map(|animation| &*animation.name))
    }

    /// The rest pose comes first.
    pub fn sampled(&self, sampling: &Sampling) -> Vec<Frame> {
        let frame = |(clip, mut locals): (usize, Vec<Mat4>)| {
            for (local, rest) in locals
                .iter_mut()
                .zip(&self.figure.rest)
                .filter(|(own, rest)| sampling.is_rigid && **own != **rest)
            {
                // A node that is scaled to nothing shows no turn.
                let (mut turned, own) = (Trs::near(rest), Trs::near(local));
                turned.pose.rotation =
                    if own.scale.amin() > 0.0 { own.pose.rotation } else { turned.pose.rotation };
                *local = turned.matrix();
            }
            Frame { clip, worlds: self.scene.worlds_of(locals) }
        };
        let mut frames: Vec<Frame> = self.stills.iter().cloned().enumerate().map(frame).collect();
        let each = sampling.each.min(sampling.most / self.times.len().max(1)).max(1);
        for (at, (animation, times)) in self.scene.animations.iter().zip(&self.times).enumerate() {
            let count = each.min(times.len());
            let time = |step: usize| times[(2 * step + 1) * times.len() / (2 * count)];
            frames.extend(
                (0..count)
                    .map(|step| frame((self.stills.len() + at, animation.locals(self.scene, time(step))))),
            );
        }
        frames
    }
}
