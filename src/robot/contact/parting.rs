//! Finer hulls for links whose colliders touch where their meshes leave room.
//!
//! Around each overlap, both links get a region with a finer tolerance. The two tolerances add up to less than
//! the gap, so no point there is in a hull of each.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::overlap::at;
use super::paths::{PLAY, Path, paths};
use super::scene::{Meeting, Scene};
use crate::geometry::{Bounds, Vec3};
use crate::robot::colliders::{Part, inverse};
use crate::robot::model::Model;
use crate::robot::posture::Postures;
use crate::{Control, Decomposition, Length, Region, Result, decompose_with};

/// New hulls may overlap just outside the regions, so each round makes them larger by `GROWTH`.
const ROUNDS: i32 = 5;
const GROWTH: f64 = 1.5;
/// The share of a gap that the hulls of both sides may take together.
const SHARE_OF_GAP: f64 = 0.96;
/// The ratio to within which a gap is measured.
const GAP_STEP: f64 = 1.4;
/// The finest tolerance that the default memory limit allows, as a share of the diagonal.
const FINEST: f64 = 2e-4;
/// To clear a whole path, a link may have this many times its first hulls, and so many more.
const MOST_HULLS: [usize; 2] = [2, 32];

/// For each part, boxes with their tolerances.
type Regions = BTreeMap<usize, Vec<(Bounds, f64)>>;

/// Refines the hulls, within a `budget` of colliders. Returns the pairs that then move through their ranges
/// without a false contact.
pub(crate) fn part(
    scene: &mut Scene,
    model: &Model,
    postures: &Postures,
    budget: usize,
    control: &Control,
) -> Result<BTreeSet<[usize; 2]>> {
    let all = paths(scene, model, postures);
    let can_be_parted = |path: &&Path| {
        let is_enclosed = || path.jams(scene).next().is_some_and(|first| scene.solids_touch(first));
        (path.is_vital || !path.is_all_tight(scene)) && !is_enclosed()
    };
    let (mut open, hopeless): (Vec<&Path>, Vec<_>) = all.par_iter().partition(can_be_parted);
    let count = |part: &Part| part.fit.as_ref().map_or(0, |fit| fit.hulls().len());
    let mut most: Vec<_> =
        scene.colliders.parts.iter().map(|own| MOST_HULLS[0] * count(own) + MOST_HULLS[1]).collect();
    for only_vital in [false, true] {
        for round in 0..ROUNDS {
            let due = open.par_iter().with_max_len(1).filter(|path| path.is_vital || !only_vital);
            let found: Vec<Regions> = due.map(|path| regions(scene, path, GROWTH.powi(round))).collect();
            let mut regions = Regions::new();
            found.into_iter().flatten().for_each(|(part, own)| regions.entry(part).or_default().extend(own));
            if !refine(scene, regions, &mut most, budget, control)? {
                break;
            }
        }
        most.fill(usize::MAX);
    }
    open.retain(|path| !path.is_vital);
    let jammed = open.par_iter().filter(|path| path.jams(scene).next().is_some()).chain(&hopeless);
    let jammed: BTreeSet<_> = jammed.map(|path| path.pair()).collect();
    Ok(open.iter().map(|path| path.pair()).filter(|pair| !jammed.contains(pair)).collect())
}

/// Shares `room` between two links by their `errors`, as a fine tolerance costs a large link more.
fn shares(room: f64, errors: [f64; 2]) -> [f64; 2] {
    let lesser = errors[0].min(errors[1]);
    let smaller = lesser.min(room * (lesser / (errors[0] + errors[1])).max(0.25));
    if errors[0] == lesser { [smaller, room - smaller] } else { [room - smaller, smaller] }
}

/// For the part of each link, a box around each overlap on the path, grown by so many `tolerances`.
fn regions(scene: &Scene, path: &Path, tolerances: f64) -> Regions {
    let fits = path.pair().map(|link| scene.colliders.fit_of(link));
    let errors = fits.map(|fit| fit.map_or(0.0, Decomposition::error));
    let margins: f64 = fits.iter().flatten().map(|fit| fit.margin()).sum();
    let into_parts =
        path.pair().map(|link| scene.colliders.by_link[link].as_ref().map(|own| inverse(&own.frame)));
    // Where the colliders touch, the meshes are no farther apart than this.
    let (mut gap, mut boxes) = (errors[0] + errors[1] + margins, FxHashMap::default());
    let mut order = Vec::new();
    for meeting @ Meeting { pose, .. } in path.jams(scene) {
        while gap > PLAY && scene.meshes_are_within(meeting, gap) {
            gap = (gap / GAP_STEP).max(PLAY);
        }
        for hulls @ [ours, theirs] in scene.overlapping(meeting) {
            let index = *boxes.entry(hulls.map(std::ptr::from_ref)).or_insert(order.len());
            order.resize(boxes.len(), [Bounds::EMPTY; 2]);
            for corner in ours.overlap(theirs, pose) {
                let in_links: [Vec3; 2] = [corner, at(&pose.inverse(), &corner)];
                for ((bounds, point), map) in order[index].iter_mut().zip(in_links).zip(into_parts) {
                    *bounds =
                        bounds.with(&map.map_or(point, |map| map.transform_point(&point.into()).coords));
                }
            }
        }
    }
    let mut regions = Regions::new();
    for (side, tolerance) in shares(SHARE_OF_GAP * gap - margins, errors).into_iter().enumerate() {
        let own = scene.colliders.by_link[path.pair()[side]].as_ref().zip(fits[side]);
        let Some((collider, fit)) = own.filter(|_| tolerance > 0.0 && tolerance < errors[side]) else {
            continue;
        };
        let boxes = order.iter().map(|boxes| boxes[side]).filter(|own| own.min.x <= own.max.x);
        for bounds in boxes {
            regions
                .entry(collider.part)
                .or_default()
                .push((bounds.grown(tolerances * fit.tolerance()), tolerance));
        }
    }
    regions
}

/// The boxes, with those joined whose common box is no larger than both. Each box costs every proof some time.
fn joined(boxes: Vec<(Bounds, f64)>) -> Vec<(Bounds, f64)> {
    let (volume, mut kept) = (|own: &Bounds| own.size().product(), Vec::<(Bounds, f64)>::new());
    for (mut bounds, mut tolerance) in boxes {
        while let Some(at) = kept.iter().position(|(other, own)| {
            own.max(tolerance) < 2.0 * own.min(tolerance)
                && volume(&other.union(&bounds)) <= volume(other) + volume(&bounds)
        }) {
            let (other, own) = kept.swap_remove(at);
            (bounds, tolerance) = (bounds.union(&other), tolerance.min(own));
        }
        kept.push((bounds, tolerance));
    }
    kept
}

/// Decomposes parts again with their new `regions`, and says whether any has new hulls. One that would have over its
/// `most` keeps those that it has, and is not tried again.
fn refine(
    scene: &mut Scene,
    regions: Regions,
    most: &mut [usize],
    budget: usize,
    control: &Control,
) -> Result<bool> {
    let mut spare = budget - scene.colliders.count();
    let again = |(index, boxes): (usize, Vec<(Bounds, f64)>)| {
        let part = &scene.colliders.parts[index];
        let (mut params, finest) = (part.params.clone(), FINEST * part.mesh.bounds().diagonal());
        params.tolerance = Length::Absolute(part.fit.as_ref().filter(|_| most[index] > 0)?.tolerance());
        params.regions.extend(joined(boxes).into_iter().map(|(Bounds { min, max }, tolerance)| {
            (Region::Box { min: min.into(), max: max.into() }, Length::Absolute(tolerance.max(finest)))
        }));
        let fit = decompose_with(&part.mesh, &params, &control.silent())
            .ok()
            .filter(Decomposition::within_tolerance);
        Some((index, params.regions, fit))
    };
    let regions: Vec<_> = regions.into_iter().filter(|_| spare > 0).collect();
    let tried: Vec<_> = regions.into_par_iter().with_max_len(1).filter_map(again).collect();
    control.check()?;
    let mut changed = Vec::new();
    for (index, regions, fit) in tried {
        let part = &mut scene.colliders.parts[index];
        let allowed = spare + part.fit.as_ref().map_or(0, |own| part.cost(own));
        match fit.filter(|fit| fit.hulls().len() <= most[index] && part.cost(fit) <= allowed) {
            Some(fit) => {
                spare = allowed - part.cost(&fit);
                (part.fit, part.params.regions, part.is_refined) = (Some(fit), regions, true);
                changed.push(index);
            }
            None => most[index] = 0,
        }
    }
    if !changed.is_empty() {
        scene.colliders.place_hulls(|part| changed.contains(&part))?;
        scene.update_hulls();
    }
    Ok(!changed.is_empty())
}
