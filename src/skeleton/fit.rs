//! From a skinned scene to a ragdoll, and how well that fits.

use rayon::prelude::*;
use wildmatch::WildMatch;

use super::bones::{Group, groups};
use super::figure::Figure;
use super::frames::{Frame, Frames, Sampling};
use super::patch::Patch;
use super::shapes::{self, heights};
use super::{Joint, Limb, PoseError, Ragdoll, RagdollParams, RagdollReport};
use crate::geometry::{Vec3, mean};
use crate::scene::{Pose, Scene};
use crate::solid::{Detail, Inside, Solid};
use crate::version::Version;
use crate::{Control, Decomposition, Error, Mesh, Result, Warning};

/// The frames for the colliders, for the joints' limits, and for the errors.
const FITTED: Sampling = Sampling { each: 12, most: 192, is_rigid: true };
const BENT: Sampling = Sampling { each: 500, most: 5000, is_rigid: true };
const MEASURED: Sampling = Sampling { each: 5, most: 64, is_rigid: false };
/// In degrees, with animations and without.
const SLACK: [f64; 2] = [10.0, 40.0];
const MOST_BONES: usize = 2000;

impl Ragdoll {
    /// Makes a ragdoll of the skinned character in `scene`.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] for a bad setting or a scene with no skin, [`Error::TooLarge`] beyond 2,000 bones, or
    /// [`Error::InObject`] with what [`decompose`](crate::decompose) says of one limb.
    pub fn fit(scene: &Scene, params: &RagdollParams) -> Result<Self> {
        Self::fit_with(scene, params, &Control::new())
    }

    /// As [`fit`](Self::fit), with progress and cancelling.
    ///
    /// # Errors
    ///
    /// Those of [`fit`](Self::fit), and [`Error::Cancelled`].
    pub fn fit_with(scene: &Scene, params: &RagdollParams, control: &Control) -> Result<Self> {
        params.validate()?;
        let (units, mut warnings) = (scene.units_or(params.fit.units), Vec::new());
        let figure = Figure::of(scene, &mut warnings)?;
        if figure.bones.len() > MOST_BONES {
            return Err(Error::TooLarge {
                what: "bones",
                count: figure.bones.len() as u64,
                limit: MOST_BONES as u64,
            });
        }
        let matches = |pattern: &str, node: usize| {
            WildMatch::new_case_insensitive(pattern).matches(&scene.nodes[node].name)
        };
        let frames = Frames::of(scene, &figure);
        let (fitted, bent) = (frames.sampled(&FITTED), frames.sampled(&BENT));
        let skins: Vec<Result<Mesh>> = fitted.par_iter().map(|frame| figure.posed(&frame.worlds)).collect();
        let skins: Vec<Mesh> = skins.into_iter().collect::<Result<_>>()?;
        let groups = groups(scene, &figure, &skins[0], &fitted[0].worlds, params);
        control.reach(0.2)?;
        let of_bones = params.joined.iter().map(|(pattern, _)| pattern);
        let of_bones = of_bones.filter(|pattern| !figure.bones.iter().any(|&bone| matches(pattern, bone)));
        let of_limbs = params.bones.iter().map(|(pattern, _)| pattern);
        let of_limbs = of_limbs.filter(|pattern| !groups.iter().any(|group| matches(pattern, group.node)));
        warnings
            .extend(of_bones.chain(of_limbs).map(|pattern| Warning::IdleRule { pattern: pattern.clone() }));

        let mut limb_of = vec![0; scene.nodes.len()];
        for (at, group) in groups.iter().enumerate() {
            group.bones.iter().for_each(|&bone| limb_of[bone] = at);
        }
        let (patches, diagonal) =
            (Patch::of_each(&figure, &limb_of, groups.len()), skins[0].bounds().diagonal());
        let slack = params.slack.unwrap_or(SLACK[usize::from(scene.animations.is_empty())]).to_radians();
        let limb = |(&Group { node, parent, mass, .. }, patch): (&Group, &Patch)| {
            let (name, pose) = (&scene.nodes[node].name, fitted[0].pose_of(node));
            let own = params.bones.iter().rev().find(|(pattern, _)| matches(pattern, node));
            let own = own
                .map_or(&params.fit, |(_, own)| own)
                .clone()
                .units(units)
                .in_mesh_units()?
                .relative_to(diagonal);
            let poses: Vec<_> =
                skins.iter().zip(&fitted).map(|(skin, frame)| (skin, frame.pose_of(node))).collect();
            let parts =
                shapes::fit(patch, &poses, &own, &control.silent()).map_err(|error| error.in_object(name))?;
            let back = pose.inverse();
            let mass =
                mass.transformed(back.rotation.to_rotation_matrix().matrix(), &back.translation.vector);
            let joint = parent.map(|parent| {
                let relative =
                    |frame: &Frame| frame.pose_of(groups[parent].node).inv_mul(&frame.pose_of(node));
                Joint::around(
                    parent,
                    &bent.iter().map(relative).collect::<Vec<_>>(),
                    &mass.center.into(),
                    slack,
                )
            });
            let parts = Decomposition { mass, sources: parts.sources.and([&scene.sources]), ..parts };
            Ok(Limb { name: name.clone(), node, pose: Pose::of(&pose), parts, joint })
        };
        let limbs: Vec<Result<Limb>> = groups.par_iter().zip(&patches).map(limb).collect();
        let limbs = limbs.into_iter().collect::<Result<_>>()?;
        control.reach(0.5)?;

        let mut ragdoll =
            Self { version: Version, units, limbs, excluded: Vec::new(), report: RagdollReport::default() };
        ragdoll.excluded = ragdoll.excluded_in(&ragdoll.rest_poses());
        ragdoll.report = RagdollReport {
            bones: figure.bones.len(),
            limbs: ragdoll.limbs.iter().map(|limb| limb.name.clone()).collect(),
            hulls: ragdoll.limbs.iter().map(|limb| limb.parts.hulls.len()).sum(),
            excluded: ragdoll
                .excluded
                .iter()
                .map(|pair| pair.map(|at| ragdoll.limbs[at].name.clone()))
                .collect(),
            volume: ragdoll.volume(),
            poses: ragdoll.errors(&figure, &patches, &frames, control)?,
            warnings,
        };
        control.reach(1.0).map(|()| ragdoll)
    }

    fn errors(
        &self,
        figure: &Figure,
        patches: &[Patch],
        frames: &Frames,
        control: &Control,
    ) -> Result<Vec<PoseError>> {
        let probes: Vec<Vec<Vec3>> = self.limbs.iter().map(|limb| probes(&limb.parts)).collect();
        let measure = |frame: &Frame| {
            control.check()?;
            let skin = match figure.posed(&frame.worlds) {
                // An animation may scale the whole character to nothing.
                Err(Error::EmptyMesh) => return Ok((frame.clip, 0.0, 0.0)),
                skin => skin?,
            };
            let (solid, local) = Solid::of(&skin, &skin.bounds(), Inside::Filled, Detail::COARSE);
            let (mut error, mut uncovered) = (0.0f64, 0.0f64);
            for ((limb, patch), probes) in self.limbs.iter().zip(patches).zip(&probes) {
                let (pose, heights) = (frame.pose_of(limb.node), heights(&limb.parts));
                let placed =
                    probes.iter().map(|&probe| local.local(&pose.transform_point(&probe.into()).coords));
                error = placed.map(|point| solid.distance(&point) * local.scale).fold(error, f64::max);
                let outside =
                    |point: Vec3| heights.iter().map(|height| height(&point)).fold(f64::MAX, f64::min);
                let points =
                    patch.points_on(&skin).map(|point| pose.inverse_transform_point(&point.into()).coords);
                uncovered = points.map(outside).fold(uncovered, f64::max);
            }
            Ok((frame.clip, error, uncovered))
        };
        let measured: Vec<Result<_>> = frames.sampled(&MEASURED).par_iter().map(measure).collect();
        let mut poses: Vec<_> =
            frames.names().map(|name| PoseError { name: name.into(), error: 0.0, uncovered: 0.0 }).collect();
        for found in measured {
            let (clip, error, uncovered) = found?;
            (poses[clip].error, poses[clip].uncovered) =
                (poses[clip].error.max(error), poses[clip].uncovered.max(uncovered));
        }
        Ok(poses)
    }
}

/// Points all over the surfaces of the `parts`.
fn probes(parts: &Decomposition) -> Vec<Vec3> {
    let mut points = Vec::new();
    for hull in parts.shapes().fine_hulls().iter() {
        points.extend(hull.points().into_iter().chain(hull.faces().map(|corners| mean(&corners))));
    }
    points
}
