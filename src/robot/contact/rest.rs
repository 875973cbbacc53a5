//! The robot at rest: which pairs of links are excluded, and finer hulls for those that touch falsely.
//!
//! Where two colliders overlap though their meshes are apart, both links get a region with a finer
//! tolerance. The two tolerances add up to less than the gap, so no point there is in a hull of each.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::scene::{Scene, TOUCH};
use crate::geometry::Bounds;
use crate::robot::colliders::{Part, inverse};
use crate::robot::model::{Model, Pose};
use crate::robot::report::Reason;
use crate::{Control, Decomposition, Length, Region, Result, decompose_with};

/// New hulls may overlap just outside the regions, so each round makes them larger by `GROWTH`.
const ROUNDS: i32 = 4;
const GROWTH: f64 = 1.5;
/// The share of a gap that the hulls of both sides may take together.
const SHARE_OF_GAP: f64 = 0.96;

/// For each part, regions with their tolerances.
type Regions = BTreeMap<usize, Vec<(Region, Length)>>;

/// Refines the hulls, and returns the pairs to exclude.
pub(crate) fn part_at_rest(
    scene: &mut Scene,
    model: &Model,
    control: &Control,
) -> Result<BTreeMap<[usize; 2], Reason>> {
    let (poses, mut excluded, mut distant) = (model.at_rest(), BTreeMap::new(), Vec::new());
    for pair @ [first, second] in scene.pairs() {
        // An MJCF's author has chosen what collides, so it gets only the exclusions that new hulls need.
        let is_new = pair.iter().any(|&link| scene.colliders.fit_of(link).is_some());
        let may_jam = || model.links[second].parent == Some(first) || scene.colliders_touch(pair, &poses);
        match model.joints_between(first, second) {
            _ if model.is_mjcf && !is_new => {}
            Some(0 | 1) if !model.is_mjcf => _ = excluded.insert(pair, Reason::Adjacent),
            Some(1) if may_jam() => _ = excluded.insert(pair, Reason::Adjacent),
            Some(2..) => distant.push(pair),
            _ => {}
        }
    }
    for round in 0.. {
        control.check()?;
        let touching = distant
            .par_iter()
            .copied()
            .filter(|pair| !excluded.contains_key(pair) && scene.colliders_touch(*pair, &poses));
        let gaps: Vec<_> = touching.map(|pair| (pair, gap(scene, pair, &poses))).collect();
        let mut regions = Regions::new();
        for &(pair, gap) in &gaps {
            match gap {
                None => _ = excluded.insert(pair, Reason::Touching),
                Some(_) if round == 0 && scene.solids_touch(pair, &poses) => {
                    _ = excluded.insert(pair, Reason::Enclosed)
                }
                Some(gap) => add_regions(&mut regions, scene, pair, &poses, gap, GROWTH.powi(round)),
            }
        }
        if round == ROUNDS || !refine(scene, regions, control)? {
            gaps.into_iter().for_each(|(pair, _)| _ = excluded.entry(pair).or_insert(Reason::Inseparable));
            break;
        }
    }
    Ok(excluded)
}

/// How far each link's colliders may stand from its mesh: before the margin, and by the margin.
fn errors_and_margins(scene: &Scene, pair: [usize; 2]) -> ([f64; 2], f64) {
    let fits = pair.map(|link| scene.colliders.fit_of(link));
    (
        fits.map(|fit| fit.map_or(0.0, Decomposition::error)),
        fits.iter().flatten().map(|fit| fit.margin()).sum(),
    )
}

/// A close lower bound on the distance between the meshes, or `None` if they touch.
fn gap(scene: &Scene, pair: [usize; 2], poses: &[Pose]) -> Option<f64> {
    let ([first, second], margins) = errors_and_margins(scene, pair);
    // The colliders touch, so the meshes are no farther apart than this, unless one is within the other.
    let most = first + second + margins;
    let tried = std::iter::successors(Some(TOUCH), |gap| Some(gap * 1.4).filter(|&next| next < most));
    tried.take_while(|&gap| !scene.meshes_are_within(pair, poses, gap)).last()
}

/// Shares `room` between two links by their `errors`, as a fine tolerance costs a large link more.
fn shares(room: f64, errors: [f64; 2]) -> [f64; 2] {
    let lesser = errors[0].min(errors[1]);
    let smaller = lesser.min(room * (lesser / (errors[0] + errors[1])).max(0.25));
    if errors[0] == lesser { [smaller, room - smaller] } else { [room - smaller, smaller] }
}

/// Adds, for the part of each link, a box around each overlap, grown by so many `tolerances`.
fn add_regions(
    regions: &mut Regions,
    scene: &Scene,
    pair: [usize; 2],
    poses: &[Pose],
    gap: f64,
    tolerances: f64,
) {
    let (errors, margins) = errors_and_margins(scene, pair);
    let overlaps: Vec<_> = scene.overlaps(pair, poses).collect();
    for (link, tolerance) in pair.into_iter().zip(shares(SHARE_OF_GAP * gap - margins, errors)) {
        let (Some(collider), Some(fit)) = (&scene.colliders.by_link[link], scene.colliders.fit_of(link))
        else {
            continue;
        };
        if tolerance <= 0.0 || tolerance >= fit.error() {
            continue;
        }
        let into_part = inverse(&collider.frame) * poses[link].inv_mul(&poses[pair[0]]).to_homogeneous();
        for corners in &overlaps {
            let corners: Vec<_> =
                corners.iter().map(|&corner| into_part.transform_point(&corner.into()).coords).collect();
            let Bounds { min, max } = Bounds::of(&corners).grown(tolerances * fit.tolerance());
            let region = Region::Box { min: min.into(), max: max.into() };
            regions.entry(collider.part).or_default().push((region, Length::Absolute(tolerance)));
        }
    }
}

/// Decomposes parts again with their new `regions`, and says whether any has new hulls.
fn refine(scene: &mut Scene, regions: Regions, control: &Control) -> Result<bool> {
    let again = |(index, part): (usize, &mut Part)| {
        let mut params = part.params.clone();
        params.regions.extend(regions.get(&index)?);
        // If the limits do not allow the finer hulls, the first ones stay, and the pair is reported.
        let fit = decompose_with(&part.mesh, &params, &control.silent())
            .ok()
            .filter(|fit| fit.within_tolerance())?;
        part.fit = Some(fit);
        part.params = params;
        part.is_refined = true;
        Some(index)
    };
    let changed: Vec<usize> =
        scene.colliders.parts.par_iter_mut().enumerate().with_max_len(1).filter_map(again).collect();
    control.check()?;
    if !changed.is_empty() {
        scene.colliders.place_hulls(|part| changed.contains(&part))?;
        scene.update_hulls();
    }
    Ok(!changed.is_empty())
}
