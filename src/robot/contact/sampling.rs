//! Counts the random poses in which the colliders and the meshes disagree about a contact.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::scene::{Meeting, Scene, TOUCH};
use crate::robot::model::Model;
use crate::robot::posture::Postures;
use crate::robot::report::{FalseContact, Reason};
use crate::{Control, Result};

/// For false contacts and then for missed ones: the number of poses with any, and the pairs that have them.
pub(crate) fn sample(
    scene: &Scene,
    model: &Model,
    postures: &Postures,
    excluded: &BTreeMap<[usize; 2], Reason>,
    samples: usize,
    control: &Control,
) -> Result<[(usize, Vec<FalseContact>); 2]> {
    let counts = |&(pair, joints): &([usize; 2], usize)| {
        joints > 1 && excluded.get(&pair).is_none_or(|reason| *reason == Reason::Inseparable)
    };
    let pairs: Vec<_> = scene.pairs(model).into_iter().filter(counts).map(|(pair, _)| pair).collect();
    let in_pose = |seed: usize| {
        control.check()?;
        let (poses, mut wrong) = (postures.random(seed), [Vec::new(), Vec::new()]);
        for &pair in &pairs {
            let (meeting, is_excluded) = (Meeting::of(pair, &poses), excluded.contains_key(&pair));
            let may_miss = is_excluded || !pair.iter().all(|&link| scene.is_covered(link));
            if !is_excluded && scene.colliders_touch(&meeting) {
                wrong[0].extend((!scene.meshes_are_within(&meeting, TOUCH)).then_some(pair));
            } else if may_miss && scene.visuals_cross(&meeting) {
                wrong[1].push(pair);
            }
        }
        Ok(wrong)
    };
    let by_pose: Vec<_> = (0..samples).into_par_iter().map(in_pose).collect::<Result<_>>()?;
    Ok([0, 1].map(|kind| {
        let mut counts = BTreeMap::<[usize; 2], usize>::new();
        by_pose.iter().flat_map(|wrong| &wrong[kind]).for_each(|&pair| *counts.entry(pair).or_default() += 1);
        let mut found: Vec<_> = counts
            .into_iter()
            .map(|(pair, poses)| FalseContact { links: model.names(pair), poses })
            .collect();
        found.sort_by_key(|contact| std::cmp::Reverse(contact.poses));
        (by_pose.iter().filter(|wrong| !wrong[kind].is_empty()).count(), found)
    }))
}
