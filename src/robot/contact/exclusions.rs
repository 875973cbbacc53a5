//! The pairs of links that a simulator should not test: those that are adjacent, or touch in nearly every pose.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::scene::{Meeting, Scene, TOUCH};
use crate::Warning;
use crate::io::quoted;
use crate::robot::model::Model;
use crate::robot::posture::Postures;
use crate::robot::report::Reason;

/// Of this many random poses, all but `EXCEPTIONS` are nearly every one.
const POSES: usize = 200;
const EXCEPTIONS: usize = 6;

#[derive(Default)]
pub(crate) struct Exclusions {
    pub pairs: BTreeMap<[usize; 2], Reason>,
    /// Other pairs, whose colliders overlap at rest.
    pub at_rest: Vec<[usize; 2]>,
    pub warnings: Vec<Warning>,
}

/// The `clear` pairs are known to move through their ranges without a false contact.
pub(crate) fn exclusions(
    scene: &Scene,
    model: &Model,
    postures: &Postures,
    clear: &BTreeSet<[usize; 2]>,
) -> Exclusions {
    let (rest, random) =
        (postures.at_rest(), (0..POSES).map(|seed| postures.random(seed)).collect::<Vec<_>>());
    let depth_at_rest = |pair| {
        let meeting = Meeting::of(pair, &rest);
        scene.overlapping(&meeting).map(|[ours, theirs]| ours.depth(theirs, &meeting.pose)).reduce(f64::max)
    };
    let nearly_always = |pair, holds: &dyn Fn(&Meeting) -> bool| {
        random.iter().filter(|poses| !holds(&Meeting::of(pair, poses))).nth(EXCEPTIONS).is_none()
    };
    let reason = |&(pair, joints): &([usize; 2], usize)| {
        if joints > 1 && !model.tied.contains(&pair) {
            return nearly_always(pair, &|meeting| scene.colliders_touch(meeting)).then(|| {
                if nearly_always(pair, &|meeting| scene.meshes_are_within(meeting, TOUCH)) {
                    Reason::Touching
                } else if scene.solids_touch(&Meeting::of(pair, &rest)) {
                    Reason::Enclosed
                } else {
                    Reason::Inseparable
                }
            });
        }
        // An MJCF's author has chosen what collides, so it gets only the exclusions that new hulls need.
        let is_direct = model.links[pair[1]].parent == Some(pair[0]) || model.tied.contains(&pair);
        let may_jam = || {
            (is_direct && !clear.contains(&pair)) || depth_at_rest(pair).is_some_and(|own| own > 0.1 * TOUCH)
        };
        (!model.is_mjcf || (joints > 0 && may_jam())).then_some(Reason::Adjacent)
    };
    let pairs: Vec<_> =
        scene.pairs(model).into_iter().filter(|&(pair, _)| !model.is_mjcf || scene.is_new(pair)).collect();
    let reasons: Vec<_> = pairs.par_iter().map(reason).collect();
    let mut found = Exclusions::default();
    for ((pair, joints), reason) in pairs.into_iter().zip(reasons) {
        let (link, other) = (&model.links[pair[0]], quoted(&model.links[pair[1]].name));
        let depth = (reason.is_none() && joints > 0).then(|| depth_at_rest(pair)).flatten();
        found.pairs.extend(reason.map(|reason| (pair, reason)));
        found.at_rest.extend(depth.map(|_| pair));
        if reason == Some(Reason::Inseparable) {
            let problem =
                format!("its colliders nearly always touch those of {other}, though their meshes do not");
            found.warnings.push(link.warning(problem + "; the pair is excluded"));
        } else if let Some(depth) = depth.filter(|&depth| depth > 0.5 * TOUCH && scene.is_new(pair)) {
            let meshes = if scene.meshes_are_within(&Meeting::of(pair, &rest), TOUCH) {
                "their meshes touch too"
            } else {
                "their meshes are apart"
            };
            let problem = format!(
                "at rest its colliders are {:.1} mm deep in those of {other}, and {meshes}",
                1e3 * depth
            );
            found
                .warnings
                .push(link.warning(problem + "; the pair still collides, as it is apart in other poses"));
        }
    }
    found
}
