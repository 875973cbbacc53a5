//! A tree of nodes that show meshes, as a glTF or an FBX file has it.

use std::borrow::Cow;

use super::animation::Animation;
use crate::error::require;
use crate::geometry::{Mat4, Trs, Vec3};
use crate::sources::Sources;
use crate::{Error, Mesh, Result, Unit};

/// The most nodes in a scene, with those of its instances.
pub(crate) const MOST_NODES: usize = 1_000_000;

/// Meshes, and the nodes that show them. One that is read from a file has its skins and animations too.
///
/// ```
/// use hullsmith::Mesh;
/// use hullsmith::scene::{Node, Scene};
///
/// let mut scene = Scene::default();
/// let tile = scene.add_mesh(Mesh::new(&[[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]], &[[0, 1, 2], [0, 2, 3]])?);
/// let floor = scene.add_node(Node::new("floor"))?;
/// scene.add_node(Node::new("tile").parent(floor).mesh(tile).at([2.0, 0.0, 0.0]))?;
/// # Ok::<(), hullsmith::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) meshes: Vec<Mesh>,
    /// Each comes after its parent.
    pub(crate) nodes: Vec<Node>,
    pub(crate) animations: Vec<Animation>,
    /// What the whole is scaled by.
    pub(crate) factor: Option<f64>,
    pub(crate) units: Option<Unit>,
    pub(crate) sources: Sources,
    #[cfg(feature = "formats")]
    pub(crate) original: crate::io::Original,
}

/// A place in a [`Scene`], which may show a mesh.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// It may be empty, or repeat.
    pub name: String,
    /// The index of the node that it moves with.
    pub parent: Option<usize>,
    /// The index of its mesh.
    pub mesh: Option<usize>,
    /// The columns of the matrix that leads into its parent's frame.
    pub transform: [[f64; 4]; 4],
    /// Its custom properties, by name, for rules to match.
    pub extras: Vec<(String, String)>,
    /// The transform as the file has it. An animation replaces parts of this, and a mirror can be split in many ways.
    pub(crate) rest: Option<Trs>,
    pub(crate) skin: Option<Skin>,
    /// Its index in the glTF that it was read from.
    #[cfg_attr(not(feature = "formats"), allow(dead_code))]
    pub(crate) origin: Option<usize>,
}

/// How bones move the vertices of a node's mesh.
#[derive(Clone, Debug)]
pub(crate) struct Skin {
    /// Each bone's node, and the map from the mesh into its frame.
    pub bones: Vec<(usize, Mat4)>,
    /// For each vertex, places in `bones` with their weights, which add up to one.
    pub weights: Vec<Vec<(u32, f64)>>,
}

#[cfg(feature = "formats")]
impl Skin {
    /// Rounded weights seldom add up to one, and exporters leave stray vertices with none. Those follow `fallback`.
    pub fn normalised(mut weights: Vec<(u32, f64)>, fallback: u32) -> Vec<(u32, f64)> {
        let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
        weights.iter_mut().for_each(|(_, weight)| *weight /= total);
        if total > 0.0 && total.is_finite() { weights } else { vec![(fallback, 1.0)] }
    }
}

impl Node {
    /// A node at the origin of the scene, with no mesh.
    pub fn new(name: &str) -> Self {
        let transform = Mat4::identity().into();
        let (parent, mesh, extras, rest, skin, origin) = Default::default();
        Self { name: name.into(), parent, mesh, transform, extras, rest, skin, origin }
    }

    setters! { parent: usize, mesh: usize, transform: [[f64; 4]; 4] }

    /// Sets the translation of its transform.
    #[must_use]
    pub fn at(mut self, [x, y, z]: [f64; 3]) -> Self {
        self.transform[3] = [x, y, z, 1.0];
        self
    }

    /// Adds a custom property.
    #[must_use]
    pub fn extra(mut self, name: &str, value: &str) -> Self {
        self.extras.push((name.into(), value.into()));
        self
    }

    pub(crate) fn rest(&self) -> Trs {
        self.rest.unwrap_or_else(|| Trs::near(&self.transform.into()))
    }
}

impl Scene {
    /// Adds a mesh, and returns its index.
    pub fn add_mesh(&mut self, mesh: Mesh) -> usize {
        self.sources = self.sources.and([&mesh.sources]);
        self.meshes.push(mesh);
        self.meshes.len() - 1
    }

    /// Adds a node, and returns its index.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] if its parent or its mesh has not been added or its transform is not finite, or
    /// [`Error::TooLarge`] after a million nodes.
    pub fn add_node(&mut self, node: Node) -> Result<usize> {
        if self.nodes.len() == MOST_NODES {
            return Err(Error::TooLarge {
                what: "nodes",
                count: MOST_NODES as u64 + 1,
                limit: MOST_NODES as u64,
            });
        }
        let checks = [
            (node.parent.is_none_or(|parent| parent < self.nodes.len()), "must come after its parent"),
            (node.mesh.is_none_or(|mesh| mesh < self.meshes.len()), "must come after its mesh"),
            (
                node.transform.as_flattened().iter().all(|value| value.is_finite()),
                "must have a finite transform",
            ),
        ];
        if let Some((_, problem)) = checks.iter().find(|(holds, _)| !holds) {
            return Err(Error::argument("node", format!("`{}` {problem}", node.name.escape_debug())));
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    /// The nodes, each after its parent.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The meshes. One with a skin is as it was bound.
    pub fn meshes(&self) -> &[Mesh] {
        &self.meshes
    }

    /// The name of each animation, and its length in seconds.
    pub fn animations(&self) -> impl Iterator<Item = (&str, f64)> {
        self.animations.iter().map(|own| (&*own.name, own.times().last().copied().unwrap_or(0.0)))
    }

    /// The whole scene, scaled about its origin.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] unless the factor is positive and finite.
    pub fn scaled(self, factor: f64) -> Result<Self> {
        require(factor > 0.0 && factor.is_finite(), "scale", "must be positive and finite")?;
        Ok(Self { factor: Some(self.factor.unwrap_or(1.0) * factor), ..self })
    }

    /// The units of a result: those `asked` for, or the file's, or metres.
    pub(crate) fn units_or(&self, asked: Option<Unit>) -> Unit {
        asked.or(self.units).unwrap_or(Unit::Meter)
    }

    /// What lies above the nodes that have no parent.
    pub(crate) fn top(&self) -> Mat4 {
        Mat4::new_scaling(self.factor.unwrap_or(1.0))
    }

    /// Each node's transform into its parent's frame.
    pub(crate) fn locals(&self) -> Vec<Mat4> {
        self.nodes.iter().map(|node| node.transform.into()).collect()
    }

    /// Each node's transform into the world, if these are the `locals`.
    pub(crate) fn worlds_of(&self, mut locals: Vec<Mat4>) -> Vec<Mat4> {
        for (index, node) in self.nodes.iter().enumerate() {
            locals[index] = node.parent.map_or(self.top(), |parent| locals[parent]) * locals[index];
        }
        locals
    }

    /// The same, as the scene is saved.
    pub(crate) fn worlds(&self) -> Vec<Mat4> {
        self.worlds_of(self.locals())
    }

    /// The node, its parent, and so on.
    pub(crate) fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// What a node shows, and the map from that into the world. A skin's bones place it, and not its node.
    pub(crate) fn shown(&self, node: usize, worlds: &[Mat4]) -> Option<(Cow<'_, Mesh>, Mat4)> {
        let mesh = &self.meshes[self.nodes[node].mesh?];
        let Some(skin) = &self.nodes[node].skin else { return Some((Cow::Borrowed(mesh), worlds[node])) };
        let bones: Vec<Mat4> = skin.bones.iter().map(|(bone, bind)| worlds[*bone] * bind).collect();
        let mut posed = mesh.clone();
        posed
            .channels
            .retain(|own| !matches!(own.attribute, crate::Attribute::Normal | crate::Attribute::Tangent));
        for (position, weights) in posed.positions.iter_mut().zip(&skin.weights) {
            let moved = |&(bone, weight): &(u32, f64)| {
                bones[bone as usize].transform_point(&(*position).into()).coords * weight
            };
            *position = weights.iter().map(moved).sum::<Vec3>().into();
        }
        Some((Cow::Owned(posed), Mat4::identity()))
    }
}
