//! A character's limbs and joints.

use super::Joint;
use super::figure::Figure;
use crate::error::require;
use crate::geometry::{Mat4, Trs};
use crate::scene::{Pose, Scene};
use crate::version::Version;
use crate::{Decomposition, Error, Mesh, Result, Unit, Warning};

/// Rigid limbs that stand for a skinned character. Its serde form is the JSON that the command writes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(remote = "Self"))]
pub struct Ragdoll {
    pub(super) version: Version,
    pub(super) units: Unit,
    pub(super) limbs: Vec<Limb>,
    pub(super) excluded: Vec<[usize; 2]>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) report: RagdollReport,
}

/// One rigid body of a ragdoll. Its frame is its bone's, without the bone's scale.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Limb {
    /// The name of its bone.
    pub name: String,
    /// The index of that bone among the scene's nodes.
    pub node: usize,
    /// Where it is at rest.
    pub pose: Pose,
    /// Its collider, with its share of the character's solid as the mass.
    pub parts: Decomposition,
    /// Only the first limb has none.
    pub joint: Option<Joint>,
}

/// What fitting a ragdoll came to.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct RagdollReport {
    /// The number of bones in the skeleton.
    pub bones: usize,
    /// The names of the limbs.
    pub limbs: Vec<String>,
    /// The parts of every kind.
    pub hulls: usize,
    /// The pairs of limbs that touch at rest, and that no joint holds.
    pub excluded: Vec<[String; 2]>,
    /// The volume of the character.
    pub volume: f64,
    /// How well it fits the rest pose, the saved pose if that differs, and each animation.
    pub poses: Vec<PoseError>,
    /// Likely mistakes.
    pub warnings: Vec<Warning>,
}

/// How well a ragdoll fits one pose or animation. Both lengths are the largest among sampled frames and points.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PoseError {
    /// The name of the pose or the animation.
    pub name: String,
    /// How far a collider reaches from the character's solid.
    pub error: f64,
    /// How far the skin stands out of its limb's collider.
    pub uncovered: f64,
}

impl Ragdoll {
    /// The limbs, each after its parent.
    pub fn limbs(&self) -> &[Limb] {
        &self.limbs
    }

    /// The pairs of limbs that touch at rest, and so never collide. Nor do two that a joint holds.
    pub fn excluded(&self) -> &[[usize; 2]] {
        &self.excluded
    }

    /// The units of all its lengths.
    pub fn units(&self) -> Unit {
        self.units
    }

    /// What the fit came to. It is not stored.
    pub fn report(&self) -> &RagdollReport {
        &self.report
    }

    /// The volume of all the limbs' solids.
    pub fn volume(&self) -> f64 {
        self.limbs.iter().map(|limb| limb.parts.mass.volume).sum()
    }

    /// Each limb's pose at rest, which is the pose that the skin was bound in.
    pub fn rest_poses(&self) -> Vec<Pose> {
        self.limbs.iter().map(|limb| limb.pose).collect()
    }

    /// Each limb's pose after so many `seconds` of an animation of the ragdoll's scene.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] if the scene has no such animation, or is not the ragdoll's.
    pub fn poses_in(&self, scene: &Scene, animation: &str, seconds: f64) -> Result<Vec<Pose>> {
        self.check_scene(scene)?;
        require(seconds.is_finite(), "seconds", "must be finite")?;
        let found = scene.animations.iter().find(|own| own.name == animation);
        let found =
            found.ok_or_else(|| Error::argument("animation", format!("none is called `{animation}`")))?;
        Ok(self.poses_among(&scene.worlds_of(found.locals(scene, seconds))))
    }

    /// Each limb's pose, if the scene's nodes have these transforms into the world.
    pub(crate) fn poses_among(&self, worlds: &[Mat4]) -> Vec<Pose> {
        self.limbs.iter().map(|limb| Pose::of(&Trs::near(&worlds[limb.node]).pose)).collect()
    }

    /// The skin and all the colliders in the world, if the limbs have these `poses`. The other bones keep the
    /// places that they have at rest on the limbs. It suits a [`Preview`](crate::Preview).
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] unless there is a pose for each limb, and the scene is the ragdoll's.
    pub fn posed(&self, scene: &Scene, poses: &[Pose]) -> Result<(Mesh, Decomposition)> {
        self.check_scene(scene)?;
        require(poses.len() == self.limbs.len(), "poses", "there must be one for each limb")?;
        let shift = |at: usize| (poses[at].rigid() * self.limbs[at].pose.rigid().inverse()).to_homogeneous();
        let moved = |(node, world): (usize, Mat4)| {
            let limb =
                scene.lineage(node).find_map(|above| self.limbs.iter().position(|limb| limb.node == above));
            shift(limb.unwrap_or(0)) * world
        };
        let figure = Figure::of(scene, &mut Vec::new())?;
        let worlds: Vec<Mat4> =
            scene.worlds_of(figure.rest.clone()).into_iter().enumerate().map(moved).collect();
        let mut skin = figure.posed(&worlds)?;
        skin.sources = scene.sources.clone();
        let placed =
            self.limbs.iter().zip(poses).map(|(limb, pose)| limb.parts.transformed(&pose.rigid().into()));
        let mut parts = Decomposition::gathered(&placed.collect::<Vec<_>>());
        parts.error = self.report.poses.iter().map(|pose| pose.error).fold(parts.error, f64::max);
        Ok((skin, parts))
    }

    pub(crate) fn check_scene(&self, scene: &Scene) -> Result<()> {
        let is_own = |limb: &Limb| scene.nodes.get(limb.node).is_some_and(|node| node.name == limb.name);
        require(self.limbs.iter().all(is_own), "scene", "it is not the one that the ragdoll was fitted to")
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Ragdoll {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Ragdoll {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ragdoll = Self::deserialize(deserializer)?;
        let is_sound = |(at, limb): (usize, &Limb)| {
            let holds =
                |joint: Joint| joint.parent < at && joint.in_parent.is_sound() && joint.in_limb.is_sound();
            limb.pose.is_sound() && limb.joint.map_or(at == 0, holds)
        };
        let Self { limbs, excluded, .. } = &ragdoll;
        if let Some(at) = limbs.iter().enumerate().position(|limb| !is_sound(limb)) {
            return Err(serde::de::Error::custom(format!("limb {at} has a bad pose or parent")));
        }
        if limbs.is_empty()
            || excluded.iter().any(|&[one, other]| one == other || one.max(other) >= limbs.len())
        {
            return Err(serde::de::Error::custom("it has no limbs, or excludes a pair that it lacks"));
        }
        Ok(ragdoll)
    }
}
