//! Shares the solid out among the bones, and joins the small ones to their parents.

use rayon::prelude::*;
use wildmatch::WildMatch;

use super::RagdollParams;
use super::figure::Figure;
use super::patch::Patch;
use crate::geometry::{EPSILON, Mat4, Moments, Vec3, area_vector, argmax, unit};
use crate::mesh::Surface;
use crate::scene::Scene;
use crate::solid::{Detail, Inside, SHEET_THICKNESS, Solid, Tree};
use crate::{MassProperties, Mesh};

/// The points at which the solid is sampled, and the most that are tried in its bounds.
const SAMPLES: f64 = 30_000.0;
const MOST_TRIED: f64 = 1_000_000.0;
/// The share of the diagonal by which faces are moved into the solid, to settle ties.
const SINKING: f64 = 1e-4;
/// Bones with one of these words in their names spread the twist of a limb along it. They have a limb's size, but no joint.
const HELPERS: [&str; 2] = ["twist", "roll"];

/// A bone, with those that are joined to it.
pub(super) struct Group {
    pub node: usize,
    /// The index of the group that it hangs from.
    pub parent: Option<usize>,
    /// In the world.
    pub mass: MassProperties,
    pub bones: Vec<usize>,
}

/// The limbs of a figure whose skin at rest is `skin`, each after its parent.
pub(super) fn groups(
    scene: &Scene,
    figure: &Figure,
    skin: &Mesh,
    worlds: &[Mat4],
    params: &RagdollParams,
) -> Vec<Group> {
    let nodes: Vec<usize> = figure.bones.iter().copied().collect();
    let index_of: Vec<usize> =
        (0..scene.nodes.len()).map(|node| nodes.binary_search(&node).unwrap_or(0)).collect();
    let patches = Patch::of_each(figure, &index_of, nodes.len());
    let surfaces: Vec<Surface> = patches.iter().map(|patch| patch.on(skin)).collect();
    let has_skin = |node: &usize| figure.bones.contains(node) && !patches[index_of[*node]].is_empty();
    let group = |(&node, mass): (&usize, MassProperties)| {
        let parent = scene.lineage(node).skip(1).find(has_skin).map(|above| index_of[above]);
        Group { node, parent, mass, bones: vec![node] }
    };
    let mut groups: Vec<Group> = nodes.iter().zip(masses(skin, &surfaces)).map(group).collect();
    let root = connect(&mut groups, &surfaces, worlds);

    let matcher =
        |(pattern, is_joined): &(String, bool)| (WildMatch::new_case_insensitive(pattern), *is_joined);
    let rules: Vec<_> = params.joined.iter().map(matcher).collect();
    let ruling = |group: &Group| {
        let name = &scene.nodes[group.node].name;
        rules
            .iter()
            .rev()
            .find(|(own, _)| own.matches(name))
            .map(|rule| rule.1)
            .or(is_a_helper(name).then_some(true))
    };
    let rulings: Vec<Option<bool>> = groups
        .iter()
        .zip(&patches)
        .map(|(own, patch)| if patch.is_empty() { Some(true) } else { ruling(own) })
        .collect();
    let least = params.least_share * groups.iter().map(|group| group.mass.volume).sum::<f64>();
    // From the tips inward, so that a hand is weighed with its fingers.
    for at in descending(&groups, root).into_iter().skip(1).rev() {
        if rulings[at].unwrap_or(groups[at].mass.volume < least) {
            join(&mut groups, at);
        }
    }
    loop {
        let (order, volume) = (descending(&groups, root), |at: &usize| groups[*at].mass.volume);
        let free = order.iter().copied().skip(1).filter(|&at| rulings[at].is_none());
        let next = if volume(&root) < least && rulings[root] != Some(false) {
            argmax(free.filter(|&at| groups[at].parent == Some(root)), volume)
        } else {
            None
        };
        let free = order
            .iter()
            .copied()
            .skip(1)
            .filter(|&at| rulings[at].is_none() && order.len() > params.max_limbs);
        let Some(at) = next.or_else(|| argmax(free, |at| -volume(at))) else {
            let place = |old: usize| order.iter().position(|&at| at == old);
            let moved = |&at: &usize| Group {
                parent: groups[at].parent.and_then(place),
                bones: groups[at].bones.clone(),
                ..groups[at]
            };
            return order.iter().map(moved).collect();
        };
        join(&mut groups, at);
    }
}

/// Words end at anything but a letter, and before a capital that follows a small letter.
fn is_a_helper(name: &str) -> bool {
    let mut spaced = String::new();
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && spaced.ends_with(char::is_lowercase)).then_some(' '));
        spaced.push(letter);
    }
    spaced.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| HELPERS.contains(&word))
}

/// Gives each point of the solid to the nearest of the `patches`.
fn masses(skin: &Mesh, patches: &[Surface]) -> Vec<MassProperties> {
    let (solid, frame) = Solid::of(skin, &skin.bounds(), Inside::Filled, Detail::COARSE);
    let (mut all, mut owners, mut moments) =
        (Surface::default(), Vec::new(), vec![Moments::default(); patches.len()]);
    for (owner, patch) in patches.iter().enumerate() {
        // Where two limbs touch face to face, each face is nearer to the points that are behind it.
        let sunk = |face: [Vec3; 3]| {
            let face = face.map(|corner| frame.local(&corner));
            let depth = unit(area_vector(&face)) * SINKING;
            face.map(|corner| corner - depth)
        };
        let local = Surface::soup(patch.iter().map(sunk));
        // This weighs the bones of a figure that is only sheets, and hardly counts beside a solid.
        local.iter().for_each(|face| moments[owner].add_simplex(&face, EPSILON * area_vector(&face).norm()));
        owners.resize(owners.len() + local.triangles.len(), owner);
        all.append(local);
    }
    let (tree, volume, bounds) = (Tree::new(all), solid.moments(SHEET_THICKNESS).mass, solid.bounds);
    let cell = (volume / SAMPLES).max(bounds.grown(0.01).size().product() / MOST_TRIED);
    let spacing = libm::cbrt(cell);
    let [along, across, up]: [usize; 3] = bounds.size().map(|side| (side / spacing) as usize + 1).into();
    let sample = |at: usize| {
        let steps =
            Vec3::new((at % along) as f64, (at / along % across) as f64, (at / along / across) as f64);
        let point = bounds.centre()
            + (steps - Vec3::new(along as f64, across as f64, up as f64).add_scalar(-1.0) * 0.5) * spacing;
        solid.contains(&point).then(|| (owners[tree.source(tree.nearest(&point, None).triangle)], point))
    };
    let samples: Vec<(usize, Vec3)> = (0..along * across * up).into_par_iter().filter_map(sample).collect();
    samples.into_iter().for_each(|(owner, point)| moments[owner].add_simplex(&[point], cell));
    let growth = volume / moments.iter().map(|own| own.mass).sum::<f64>();
    let scaled = |own: MassProperties| MassProperties {
        volume: own.volume * growth,
        inertia: own.inertia.map(|row| row.map(|entry| entry * growth)),
        ..own
    };
    moments.iter().map(|own| scaled(own.in_world(&frame))).collect()
}

/// Makes one tree of the groups, and returns its root. Some rigs hang their limbs from bones that move no skin, so
/// the lighter trees are hung from the skin that is nearest to their roots.
fn connect(groups: &mut [Group], patches: &[Surface], worlds: &[Mat4]) -> usize {
    let mut tops: Vec<usize> = (0..groups.len()).filter(|&at| groups[at].parent.is_none()).collect();
    let weight = |&top: &usize| descending(groups, top).iter().map(|&at| groups[at].mass.volume).sum();
    let root = argmax(tops.iter().copied(), weight).unwrap_or(0);
    tops.retain(|&top| top != root);
    let (mut nearest, mut added) = (vec![(f64::INFINITY, root); groups.len()], root);
    loop {
        for at in descending(groups, added) {
            for &top in &tops {
                let pivot = worlds[groups[top].node].column(3).xyz();
                let distance = patches[at]
                    .positions
                    .iter()
                    .map(|point| (point - pivot).norm())
                    .fold(f64::INFINITY, f64::min);
                nearest[top] = if distance < nearest[top].0 { (distance, at) } else { nearest[top] };
            }
        }
        let Some(top) = argmax(tops.iter().copied(), |&top| -nearest[top].0) else { return root };
        tops.retain(|&other| other != top);
        (groups[top].parent, added) = (Some(nearest[top].1), top);
    }
}

/// The group `top` and all that hang from it, each after its parent.
fn descending(groups: &[Group], top: usize) -> Vec<usize> {
    let (mut order, mut waiting) = (Vec::new(), vec![top]);
    while let Some(next) = waiting.pop() {
        order.push(next);
        waiting.extend((0..groups.len()).rev().filter(|&at| groups[at].parent == Some(next)));
    }
    order
}

/// Gives the group's bones, its mass and its children to its parent.
fn join(groups: &mut [Group], at: usize) {
    let Some(parent) = groups[at].parent.take() else { return };
    let bones = std::mem::take(&mut groups[at].bones);
    groups[parent].bones.extend(bones);
    groups[parent].mass = MassProperties::sum([groups[parent].mass, groups[at].mass].into_iter());
    groups.iter_mut().filter(|own| own.parent == Some(at)).for_each(|own| own.parent = Some(parent));
}
