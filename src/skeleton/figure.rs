//! All the meshes that one skeleton moves, as one skin.

use std::collections::{BTreeMap, BTreeSet};

use crate::geometry::{Mat4, Trs, Vec3};
use crate::scene::Scene;
use crate::scene::graph::Skin;
use crate::{Error, Mesh, Result, Warning};

/// The share by which bones may differ in length or scale between two poses of one skeleton.
const MOST_CHANGE: f64 = 0.25;
/// The cosine of half of 45°, the most by which the root of such a pose may lean.
const UPRIGHT: f64 = 0.924;

/// What one bone adds to a vertex.
#[derive(Clone, Copy)]
pub(super) struct Influence {
    /// The bone's node.
    pub bone: usize,
    pub weight: f64,
    /// The vertex in the bone's frame.
    point: Vec3,
}

pub(super) struct Figure {
    /// The nodes of the bones, each after its parent.
    pub bones: BTreeSet<usize>,
    pub vertices: Vec<Vec<Influence>>,
    pub triangles: Vec<[u32; 3]>,
    /// Each node's transform into its parent's frame at rest.
    pub rest: Vec<Mat4>,
}

impl Figure {
    /// The skeleton of the largest skinned mesh, with the other skins on it and the props that its bones carry.
    pub fn of(scene: &Scene, warnings: &mut Vec<Warning>) -> Result<Self> {
        let (worlds, skipped) = (scene.worlds(), scene.marked_to_skip());
        let shown = (0..scene.nodes.len()).filter(|&node| !skipped[node]);
        let shown: Vec<(usize, &Mesh)> =
            shown.filter_map(|node| Some((node, &scene.meshes[scene.nodes[node].mesh?]))).collect();
        let skins = || {
            shown
                .iter()
                .filter_map(|(node, mesh)| Some((scene.nodes[*node].skin.as_ref()?, mesh.triangles.len())))
        };
        let none = || Error::argument("scene", "it has no skinned mesh to make a ragdoll of");
        let (main, _) = crate::geometry::argmax(skins(), |(_, size)| *size as f64).ok_or_else(none)?;
        // Each mesh of an FBX lists only the bones that move it, so skins belong together by their topmost bones.
        let all: BTreeSet<usize> = skins().flat_map(|(skin, _)| &skin.bones).map(|(bone, _)| *bone).collect();
        let top = |bone: usize| scene.lineage(bone).filter(|node| all.contains(node)).last();
        let tops: BTreeSet<_> = main.bones.iter().map(|(bone, _)| top(*bone)).collect();
        let is_ours = |skin: &Skin| skin.bones.iter().any(|(bone, _)| tops.contains(&top(*bone)));
        let bones = skins()
            .filter(|(skin, _)| is_ours(skin))
            .flat_map(|(skin, _)| &skin.bones)
            .map(|(bone, _)| *bone);
        let mut figure = Self {
            bones: bones.collect(),
            vertices: Vec::new(),
            triangles: Vec::new(),
            rest: bind_pose(scene, main, &worlds).unwrap_or_else(|| scene.locals()),
        };
        for &(node, mesh) in &shown {
            let carrier = scene.lineage(node).find(|above| figure.bones.contains(above));
            match (
                &scene.nodes[node].skin,
                carrier.and_then(|bone| Some((bone, worlds[bone].try_inverse()?))),
            ) {
                (Some(skin), _) if is_ours(skin) => {
                    figure.add(mesh, &worlds, &skin.bones, |vertex| &skin.weights[vertex])
                }
                (Some(_), _) => warnings.push(Warning::Node {
                    node: scene.nodes[node].name.clone(),
                    problem: "it is left out, as it has another skeleton than the largest skinned mesh"
                        .into(),
                }),
                (None, Some((bone, back))) => {
                    figure.add(mesh, &worlds, &[(bone, back * worlds[node])], |_| &[(0, 1.0)])
                }
                (None, None) => {}
            }
        }
        Ok(figure)
    }

    fn add<'a>(
        &mut self,
        mesh: &Mesh,
        worlds: &[Mat4],
        bones: &[(usize, Mat4)],
        weights: impl Fn(usize) -> &'a [(u32, f64)],
    ) {
        let first = self.vertices.len() as u32;
        for (vertex, point) in mesh.points().enumerate() {
            let influence = |&(at, weight): &(u32, f64)| {
                let (bone, bind) = &bones[at as usize];
                Influence { bone: *bone, weight, point: bind.transform_point(&point.into()).coords }
            };
            self.vertices.push(weights(vertex).iter().map(influence).collect());
        }
        let is_mirror = (worlds[bones[0].0] * bones[0].1).determinant() < 0.0;
        let wound = |&[a, b, c]: &[u32; 3]| {
            if is_mirror { [a, c, b] } else { [a, b, c] }.map(|corner| first + corner)
        };
        self.triangles.extend(mesh.triangles.iter().map(wound));
    }

    /// The skin, where the nodes have these transforms.
    pub fn posed(&self, worlds: &[Mat4]) -> Result<Mesh> {
        let moved = |own: &Influence| (worlds[own.bone] * own.point.push(1.0)).xyz() * own.weight;
        let blend = |influences: &Vec<Influence>| influences.iter().map(moved).sum::<Vec3>().into();
        Mesh::from_parts(self.vertices.iter().map(blend).collect(), self.triangles.clone())
    }
}

/// Each node's transform into its parent's frame when `skin` was bound. A file is often saved in the middle of an
/// action, so this is the better pose to rest in. There is none if the bones were then of other lengths.
fn bind_pose(scene: &Scene, skin: &Skin, worlds: &[Mat4]) -> Option<Vec<Mat4>> {
    let (mut locals, binds) = (scene.locals(), BTreeMap::from_iter(skin.bones.iter().copied()));
    let (mut length, mut change) = (0.0, 0.0);
    for (&bone, bind) in &binds {
        let (parent, back) = (scene.nodes[bone].parent, bind.try_inverse()?);
        if let Some(above) = parent.and_then(|parent| binds.get(&parent)) {
            let [saved, bound] = [locals[bone], above * back].map(|local| local.column(3).xyz().norm());
            (length, change, locals[bone]) = (length + saved, change + (saved - bound).abs(), above * back);
        } else if !scene.lineage(bone).skip(1).any(|node| binds.contains_key(&node)) {
            // The mesh may have been bound in other units or axes than the scene's. Then its root stays as it is.
            let [saved, bound] = [worlds[bone], scene.top() * back].map(|world| Trs::near(&world));
            let is_upright = saved.pose.rotation.dot(&bound.pose.rotation).abs() > UPRIGHT;
            if is_upright && (saved.scale - bound.scale).amax() < MOST_CHANGE * saved.scale.amax() {
                locals[bone] =
                    parent.map_or(scene.top(), |parent| worlds[parent]).try_inverse()? * scene.top() * back;
            }
        }
    }
    (change <= MOST_CHANGE * length).then_some(locals)
}
