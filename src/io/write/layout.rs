//! Levels and ragdolls for the writers: shapes that are shared, where they stand, and the bodies that they move with.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::format::{Holds, Instances};
use super::scene::{Body, Collider};
use super::{Content, Export};
use crate::error::require;
use crate::geometry::{Mat3, Mat4, Rigid, Trs, Turn, Vec3};
use crate::io::names::{Names, plain};
use crate::scene::sharing::rounded;
use crate::scene::{Level, Scene};
use crate::skeleton::{Joint, Ragdoll};
use crate::{Decomposition, MassProperties, Result};

/// Its placements share the [bodies](super::scene::Scene::bodies) of the scene that is written.
#[derive(Default)]
pub(super) struct Layout {
    pub placements: Vec<Placement>,
    /// Each comes after the one that it hangs from.
    pub movers: Vec<Mover>,
    /// The pairs of movers that never collide, besides those that a joint holds.
    pub excluded: Vec<[usize; 2]>,
}

pub(super) struct Placement {
    /// Plain and unique.
    pub name: String,
    pub shape: usize,
    /// Into the world.
    pub trs: Trs,
    pub mover: Option<usize>,
    /// The node of the source that it belongs to, if there is just one.
    pub node: Option<usize>,
}

pub(super) struct Mover {
    pub name: String,
    pub node: usize,
    pub pose: Rigid,
    pub is_dynamic: bool,
    pub mass: MassProperties,
    pub density: Option<f64>,
    pub joint: Option<Joint>,
}

/// Gathers the shapes, each in as many copies as the format needs.
struct Builder<'a, 'b> {
    export: &'b Export,
    holds: &'b Holds,
    bodies: Vec<Body<'a>>,
    /// By whether it is a mesh, its index, and what is done to the copy.
    known: BTreeMap<(bool, usize, Vec<u64>), usize>,
    layout: Layout,
    names: Names,
    shape_names: Names,
}

impl Layout {
    /// The shared shapes and their layout, if the `content` has one.
    pub fn of<'a>(
        export: &Export,
        holds: &Holds,
        content: Content<'a>,
    ) -> Result<Option<(Vec<Body<'a>>, Self)>> {
        let (bodies, known, layout, names, shape_names) = Default::default();
        let mut builder = Builder { export, holds, bodies, known, layout, names, shape_names };
        match content {
            Content::Level(scene, level) => builder.add_level(scene, level)?,
            Content::Ragdoll(scene, ragdoll) => builder.add_ragdoll(scene, ragdoll)?,
            _ => return Ok(None),
        }
        Ok(Some((builder.bodies, builder.layout)))
    }

    /// Turns the whole about the origin, and changes its unit of length. The shapes need only the `scale`.
    pub fn transform(&mut self, rotation: &Mat3, scale: f64) {
        let turn = Turn::from(nalgebra::Rotation3::from_matrix_unchecked(*rotation));
        let moved = |pose: &Rigid| {
            Rigid::from_parts((rotation * pose.translation.vector * scale).into(), turn * pose.rotation)
        };
        self.placements.iter_mut().for_each(|own| own.trs.pose = moved(&own.trs.pose));
        for Mover { pose, mass, joint, .. } in &mut self.movers {
            (*pose, *mass) = (moved(pose), mass.transformed(&(Mat3::identity() * scale), &Vec3::zeros()));
            joint
                .iter_mut()
                .for_each(|own| own.in_parent.position = own.in_parent.position.map(|part| part * scale));
        }
    }

    /// The static placements, and then those of each mover.
    pub fn by_mover(&self) -> Vec<Vec<&Placement>> {
        let mut lists = vec![Vec::new(); self.movers.len() + 1];
        self.placements.iter().for_each(|own| lists[own.mover.map_or(0, |mover| mover + 1)].push(own));
        lists
    }
}

impl<'a> Builder<'a, '_> {
    fn add_level(&mut self, scene: &'a Scene, level: &Level) -> Result<()> {
        level.check_scene(scene)?;
        require(self.export.mass.is_none(), "mass", "is for one body; give it in a rule")?;
        if self.holds.instances != Instances::Scaled {
            level.check_copies(0)?;
        }
        let mut names = Names::default();
        for body in level.bodies() {
            let (name, pose) = (names.unique(&plain(&body.name)), body.pose.rigid());
            let &crate::scene::Body { node, is_dynamic, mass, density, .. } = body;
            self.layout.movers.push(Mover { name, node, pose, is_dynamic, mass, density, joint: None });
        }
        for own in level.instances() {
            let node = (own.nodes.len() == 1).then_some(own.nodes[0]);
            self.add_shape(&own.name, (own.shape, &level.shapes()[own.shape]), own.trs(), own.body, node);
        }
        // A GLB has the scene itself.
        if !self.holds.mesh_with_hulls || self.holds.instances == Instances::Scaled {
            return Ok(());
        }
        let (worlds, mut movers) = (scene.worlds(), vec![None; scene.nodes().len()]);
        level.bodies().iter().enumerate().for_each(|(at, body)| movers[body.node] = Some(at));
        for node in 0..scene.nodes().len() {
            self.add_mesh(scene, node, &worlds, scene.lineage(node).find_map(|above| movers[above]))?;
        }
        Ok(())
    }

    fn add_ragdoll(&mut self, scene: &Scene, ragdoll: &Ragdoll) -> Result<()> {
        ragdoll.check_scene(scene)?;
        // A GLB has the scene itself, whose bones are as they were saved.
        let is_saved = self.holds.instances == Instances::Scaled;
        let poses = if is_saved { ragdoll.poses_among(&scene.worlds()) } else { ragdoll.rest_poses() };
        self.layout.excluded = ragdoll.excluded_in(&poses);
        for (at, (limb, pose)) in ragdoll.limbs().iter().zip(poses).enumerate() {
            let (node, pose, mass, joint) =
                (limb.node, pose.rigid(), limb.parts.mass_properties(), limb.joint);
            let name = self.add_shape(&limb.name, (at, &limb.parts), pose.into(), Some(at), Some(node));
            self.layout.movers.push(Mover { name, node, pose, is_dynamic: true, mass, density: None, joint });
        }
        Ok(())
    }

    /// `trs` as what is done to a copy of a shape, and what an instance then does.
    fn split(&self, trs: Trs) -> (Trs, Trs) {
        let size = trs.scale.amax();
        let relative = trs.scale.map(|scale| rounded(scale.abs() / size).copysign(scale));
        match self.holds.instances {
            Instances::Copied => (trs, Rigid::identity().into()),
            Instances::Moved => (Trs::scaling(relative * rounded(size)), trs.pose.into()),
            Instances::EvenlyScaled => (Trs::scaling(relative), Trs { scale: Vec3::repeat(size), ..trs }),
            Instances::Scaled => (Rigid::identity().into(), trs),
        }
    }

    /// Returns the placement's name.
    fn add_shape(
        &mut self,
        name: &str,
        (index, parts): (usize, &Decomposition),
        trs: Trs,
        mover: Option<usize>,
        node: Option<usize>,
    ) -> String {
        let (name, (baked, trs)) = (self.names.unique(&plain(name)), self.split(trs));
        let copy = (self.holds.instances == Instances::Copied).then_some(self.bodies.len() as u64);
        let key = (false, index, baked.scale.iter().map(|scale| scale.to_bits()).chain(copy).collect());
        let shape = *self.known.entry(key).or_insert_with(|| {
            let (name, parts) = (self.shape_names.unique(&name), parts.transformed(&baked));
            let collider = |(at, shape)| {
                Collider::new(self.export, self.holds, &name, &format!("{name}_"), at, shape).into_owned()
            };
            let colliders = parts.shapes().iter().enumerate().map(collider).collect();
            self.bodies.push(Body {
                name,
                mass: parts.mass_properties(),
                is_centred: false,
                colliders,
                meshes: Vec::new(),
            });
            self.bodies.len() - 1
        });
        self.layout.placements.push(Placement { name: name.clone(), shape, trs, mover, node });
        name
    }

    fn add_mesh(
        &mut self,
        scene: &'a Scene,
        node: usize,
        worlds: &[Mat4],
        mover: Option<usize>,
    ) -> Result<()> {
        let (Some((mesh, map)), own) = (scene.shown(node, worlds), &scene.nodes()[node]) else {
            return Ok(());
        };
        let (baked, trs) = match Trs::of(&map).map(|trs| self.split(trs)) {
            Some((baked, trs)) => (baked.matrix(), trs),
            None => (map, Rigid::identity().into()),
        };
        let skinned = own.skin.as_ref().map(|_| node as u64);
        let key =
            (true, own.mesh.unwrap_or(0), baked.iter().map(|entry| entry.to_bits()).chain(skinned).collect());
        let name = self.names.unique(&format!("{}_visual", plain(&own.name)));
        if !self.known.contains_key(&key) {
            let mesh = match baked == Mat4::identity() {
                true => mesh,
                false => match mesh.into_owned().transformed(&baked) {
                    Err(crate::Error::EmptyMesh) => return Ok(()),
                    moved => Cow::Owned(moved?),
                },
            };
            let (name, mass) = (self.shape_names.unique(&name), MassProperties::sum([].into_iter()));
            self.known.insert(key.clone(), self.bodies.len());
            self.bodies.push(Body {
                meshes: vec![(name.clone(), mesh)],
                name,
                mass,
                is_centred: false,
                colliders: Vec::new(),
            });
        }
        self.layout.placements.push(Placement {
            name,
            shape: self.known[&key],
            trs,
            mover,
            node: Some(node),
        });
        Ok(())
    }
}
