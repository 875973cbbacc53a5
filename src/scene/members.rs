//! What is fitted: the meshes that the rules leave, and the nodes that show them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::rules::Choice;
use super::sides::Sides;
use super::{Role, Scene};
use crate::Mesh;
use crate::geometry::{Bounds, Mat4, Trs, Vec3};

/// A mesh, or the part of one that is solid or is not.
pub(super) struct Portion<'a> {
    pub mesh: Cow<'a, Mesh>,
    /// Those of the whole mesh.
    pub bounds: Bounds,
    pub sides: Sides,
}

/// A mesh where a node shows it.
pub(super) struct Member {
    pub node: usize,
    pub portion: usize,
    pub map: Mat4,
}

/// The members are in the order of their nodes.
pub(super) fn members<'a>(
    scene: &'a Scene,
    worlds: &[Mat4],
    choices: &[Choice],
) -> (Vec<Portion<'a>>, Vec<Member>) {
    let (mut meshes, mut known, mut shown) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (node, choice) in choices.iter().enumerate().filter(|(_, choice)| choice.role != Some(Role::Skip)) {
        let Some((mut mesh, map)) = scene.shown(node, worlds) else { continue };
        let key =
            (scene.nodes[node].mesh, scene.nodes[node].skin.as_ref().map(|_| node), &choice.skipped_slots);
        let index = *known.entry(key).or_insert_with(|| {
            if !choice.skipped_slots.is_empty() {
                let kept =
                    (0..).zip(mesh.materials()).filter(|(_, slot)| !choice.skipped_slots.contains(slot));
                mesh = Cow::Owned(mesh.part(kept.map(|(triangle, _)| triangle)));
            }
            meshes.push(mesh);
            meshes.len() - 1
        });
        shown.push((node, index, map));
    }
    let (mut portions, mut starts) = (Vec::new(), vec![0]);
    for own in meshes.into_par_iter().map(split).collect::<Vec<_>>() {
        portions.extend(own);
        starts.push(portions.len());
    }
    let all = shown.into_iter().flat_map(|(node, mesh, map)| {
        (starts[mesh]..starts[mesh + 1]).map(move |portion| Member { node, portion, map })
    });
    // Artists hide a node by scaling it to nothing.
    let is_visible = |Member { portion, map, .. }: &Member| {
        Trs::of(map).is_some() || portions[*portion].mesh.faces().any(|face| has_an_area(map, &face))
    };
    let members = all.filter(is_visible).collect();
    (portions, members)
}

/// Props that are merged with a floor stay solid.
fn split(mesh: Cow<Mesh>) -> Vec<Portion> {
    if !mesh.has_a_triangle() {
        return Vec::new();
    }
    let (bounds, (sides, props)) = (mesh.bounds(), Sides::of(&mesh));
    if props.is_empty() {
        return vec![Portion { mesh, bounds, sides }];
    }
    let rest =
        mesh.part((0..mesh.triangles.len() as u32).filter(|triangle| props.binary_search(triangle).is_err()));
    let both = [(rest, sides), (mesh.part(props), Sides::Solid { hollow: Vec3::zeros() })];
    both.into_iter()
        .filter(|(own, _)| own.has_a_triangle())
        .map(|(own, sides)| Portion { mesh: Cow::Owned(own), bounds, sides })
        .collect()
}

fn has_an_area(map: &Mat4, [a, b, c]: &[Vec3; 3]) -> bool {
    map.transform_vector(&(b - a)).cross(&map.transform_vector(&(c - a))) != Vec3::zeros()
}
