//! A level's colliders: shapes, the places where they stand, and the bodies that some move with.

use super::{Pose, Scene};
use crate::geometry::Trs;
use crate::version::Version;
use crate::{Decomposition, Error, MassProperties, Mesh, Result, Unit, Warning};

/// The most triangles, of meshes and hulls, that a level may have once each instance is a copy of its own.
const MOST_COPIED: usize = 50_000_000;

/// The colliders of a [`Scene`]. Its serde form is the JSON that the command writes.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(remote = "Self"))]
pub struct Level {
    pub(super) version: Version,
    pub(super) units: Unit,
    pub(super) shapes: Vec<Decomposition>,
    pub(super) instances: Vec<Instance>,
    pub(super) bodies: Vec<Body>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) report: LevelReport,
}

/// One of a level's shapes, where it stands in the world.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Instance {
    /// The name of its first node.
    pub name: String,
    /// The indices of the nodes that it stands for. Joined tiles have several, and a floor with props in its mesh is two instances.
    pub nodes: Vec<usize>,
    /// The index of its shape.
    pub shape: usize,
    /// What the shape is scaled by along its axes, before the pose. A mirror is negative.
    pub scale: [f64; 3],
    /// Its pose in the world.
    pub pose: Pose,
    /// The index of the body that it moves with. With none, it is static.
    pub body: Option<usize>,
}

/// A part of a level that moves.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Body {
    /// The name of its node.
    pub name: String,
    /// The index of that node.
    pub node: usize,
    /// Whether the simulation moves it. Otherwise the game or an animation does.
    pub is_dynamic: bool,
    /// Its node's pose in the world.
    pub pose: Pose,
    /// That of its solid, in its own frame.
    pub mass: MassProperties,
    /// Its kilograms for each cubic metre, if a rule gave it a density or a mass.
    pub density: Option<f64>,
}

/// What fitting a level came to.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct LevelReport {
    /// The nodes that got colliders.
    pub nodes: usize,
    /// The nodes that show a mesh and got none.
    pub skipped: usize,
    /// The meshes that were decomposed.
    pub decomposed: usize,
    /// The meshes whose hulls came from the cache.
    pub cached: usize,
    /// The nodes that were joined with others.
    pub joined: usize,
    /// The dynamic and kinematic bodies.
    pub bodies: usize,
    /// The parts of every kind in the world.
    pub hulls: usize,
    /// The same, with each shape counted once.
    pub distinct_hulls: usize,
    /// The largest error of any instance, in the world.
    pub error: f64,
    /// Whether every node meets its tolerance.
    pub within_tolerance: bool,
    /// Likely mistakes, and the nodes that miss their tolerance.
    pub warnings: Vec<Warning>,
}

impl Instance {
    pub(crate) fn trs(&self) -> Trs {
        Trs { pose: self.pose.rigid(), scale: self.scale.into() }
    }
}

impl Level {
    /// The distinct shapes, each in a frame of its own.
    pub fn shapes(&self) -> &[Decomposition] {
        &self.shapes
    }

    /// Where the shapes stand, in the order of their nodes.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The parts that move.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// The units of all its lengths.
    pub fn units(&self) -> Unit {
        self.units
    }

    /// What the fit came to. It is not stored.
    pub fn report(&self) -> &LevelReport {
        &self.report
    }

    /// A copy of the shape of one of this level's instances, in the world.
    pub fn in_world(&self, instance: &Instance) -> Decomposition {
        self.shapes[instance.shape].transformed(&instance.trs())
    }

    /// For each instance, the mesh that it stands for and its shape, both in the world.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] if this is not the level's scene, or [`Error::TooLarge`] beyond 50 million triangles.
    pub fn flattened(&self, scene: &Scene) -> Result<Vec<(Mesh, Decomposition)>> {
        self.check_scene(scene)?;
        let of_node =
            |&node: &usize| scene.nodes[node].mesh.map_or(0, |mesh| scene.meshes[mesh].triangles.len());
        self.check_copies(self.instances.iter().flat_map(|instance| &instance.nodes).map(of_node).sum())?;
        let worlds = scene.worlds();
        let copy = |instance: &Instance| {
            let shown = instance.nodes.iter().filter_map(|&node| scene.shown(node, &worlds));
            let mut meshes = shown.map(|(mesh, map)| mesh.bare(|point| *point).transformed(&map));
            let mut whole = meshes.next().unwrap_or(Err(Error::EmptyMesh))?;
            meshes.try_for_each(|mesh| mesh.map(|mesh| whole.append(&mesh)))?;
            whole.sources = scene.sources.clone();
            Ok((whole, self.in_world(instance)))
        };
        self.instances.iter().map(copy).collect()
    }

    /// Refuses to copy the shape of every instance, beside `others` triangles, if that would be too much.
    pub(crate) fn check_copies(&self, others: usize) -> Result<()> {
        let of_shape = |shape: &Decomposition| shape.hulls().iter().map(|hull| hull.triangles().len()).sum();
        let sizes: Vec<usize> = self.shapes.iter().map(of_shape).collect();
        match others + self.instances.iter().map(|instance| sizes[instance.shape]).sum::<usize>() {
            count @ MOST_COPIED.. => Err(Error::TooLarge {
                what: "triangles of copies",
                count: count as u64,
                limit: MOST_COPIED as u64,
            }),
            _ => Ok(()),
        }
    }

    pub(crate) fn check_scene(&self, scene: &Scene) -> Result<()> {
        let firsts = self.instances.iter().map(|instance| (instance.nodes[0], &instance.name));
        let mut named = firsts.chain(self.bodies.iter().map(|body| (body.node, &body.name)));
        let is_own =
            self.instances.iter().flat_map(|instance| &instance.nodes).all(|&node| node < scene.nodes.len())
                && named.all(|(node, name)| scene.nodes.get(node).is_some_and(|own| own.name == *name));
        crate::error::require(is_own, "scene", "it is not the one that the level was fitted to")
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Level {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Level {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let level = Self::deserialize(deserializer)?;
        let is_sound = |own: &Instance| {
            own.shape < level.shapes.len()
                && own.body.is_none_or(|body| body < level.bodies.len())
                && !own.nodes.is_empty()
                && own.pose.is_sound()
                && own.scale.iter().all(|scale| scale.is_normal())
        };
        let instances = level.instances.iter().filter(|own| !is_sound(own)).map(|own| &own.name);
        let bodies = level.bodies.iter().filter(|own| !own.pose.is_sound()).map(|own| &own.name);
        if let Some(name) = instances.chain(bodies).next() {
            return Err(serde::de::Error::custom(format!("{name:?} has a bad index, pose or scale")));
        }
        Ok(level)
    }
}
