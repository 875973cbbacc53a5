//! From a scene and its rules to a level.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::join::{Block, joined};
use super::rules::Choice;
use super::sharing::{Request, Shared, Sharing};
use super::sides::Sides;
use super::{Body, Cache, Instance, Level, LevelParams, LevelReport, Pose, Role, Scene};
use crate::geometry::{Bounds, Mat4, Rigid, Trs, Vec3};
use crate::version::Version;
use crate::warning::short;
use crate::{
    Control, Decomposition, Error, Length, MassProperties, Mesh, Method, Params, Result, Unit, Warning,
};

/// A closed mesh that faces inward is a room if it is this many metres across every way, and otherwise a prop.
const SMALLEST_ROOM: f64 = 2.0;
/// The most nodes that are named in warnings.
const MOST_WARNINGS: usize = 20;

/// A node that gets a collider.
struct Member {
    node: usize,
    mesh: usize,
    map: Mat4,
}

impl Level {
    /// Gives the nodes of `scene` their colliders.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`] for a bad setting, [`Error::EmptyMesh`] if no node is left to fit, or
    /// [`Error::InObject`] with what [`decompose`](crate::decompose) says of one node.
    pub fn fit(scene: &Scene, params: &LevelParams) -> Result<Self> {
        Self::fit_with(scene, params, &mut Cache::default(), &Control::new())
    }

    /// As [`fit`](Self::fit), with progress and cancelling. Hulls are taken from the `cache` where it has them, and
    /// it is left with those of this level.
    ///
    /// # Errors
    ///
    /// Those of [`fit`](Self::fit), and [`Error::Cancelled`].
    pub fn fit_with(
        scene: &Scene,
        params: &LevelParams,
        cache: &mut Cache,
        control: &Control,
    ) -> Result<Self> {
        params.validate()?;
        let (units, worlds) = (scene.units_or(params.fit.units), scene.worlds());
        let (choices, mut warnings) = params.choices(scene);
        let (meshes, members) = members(scene, &worlds, &choices);
        if members.is_empty() {
            return Err(Error::EmptyMesh);
        }
        let meshes: Vec<&Mesh> = meshes.iter().map(|mesh| &**mesh).collect();
        let (owners, settings) = (owners(scene, &choices), settings(params, units)?);
        let forms: Vec<(Bounds, Sides)> =
            meshes.par_iter().map(|mesh| (mesh.bounds(), Sides::of(mesh))).collect();
        let request = |&Member { node, mesh, map }: &Member| {
            let (bounds, sides) = forms[mesh];
            let size = Vec3::from_fn(|axis, _| map.column(axis).norm() * bounds.size()[axis]);
            let is_room = sides == Sides::Inward && size.min() * units.meters() >= SMALLEST_ROOM;
            let is_dynamic = owners[node].is_some_and(|(_, is_dynamic)| is_dynamic);
            let own = 2 * choices[node].fit.map_or(0, |rule| rule + 1);
            let is_sheet =
                !is_dynamic && (is_room || sides == Sides::One || settings[own].method == Method::Surface);
            let is_backed = is_sheet && params.backing.is_none() && takes_a_backing(&settings[own]);
            let params = own + usize::from(is_sheet);
            Request { name: &scene.nodes[node].name, mesh, map, params, diagonal: size.norm(), is_backed }
        };
        let requests: Vec<Request> = members.par_iter().map(request).collect();
        let sharing = Sharing { meshes: &meshes, params: &settings, is_lenient: true, control };
        let shared = sharing.fit(&requests, cache)?;
        let misses = misses(&requests, &settings, &shared);
        warnings.extend(
            idle_zones(&params.fit, &shared.shapes).chain(misses.iter().take(MOST_WARNINGS).cloned()),
        );

        let Shared { shapes, places, cached } = shared;
        let report = LevelReport {
            nodes: members.len(),
            skipped: scene.nodes.iter().filter(|node| node.mesh.is_some()).count() - members.len(),
            decomposed: shapes.len() - cached,
            cached,
            within_tolerance: misses.is_empty(),
            warnings,
            ..LevelReport::default()
        };
        let instance = |(member, (shape, trs)): (&Member, (usize, Trs))| {
            let (name, pose) = (scene.nodes[member.node].name.clone(), Pose::of(&trs.pose));
            Instance { name, nodes: vec![member.node], shape, scale: trs.scale.into(), pose, body: None }
        };
        let instances = members.iter().zip(places).map(instance).collect();
        let mut level = Self { version: Version, units, shapes, instances, bodies: Vec::new(), report };
        level.add_bodies(scene, &worlds, &owners, &choices);
        let may_join = |at: usize| !choices[members[at].node].is_apart && owners[members[at].node].is_none();
        level.join(|at| may_join(at).then_some(requests[at].params / 2 * 2), &settings);
        level.count();
        control.reach(1.0).map(|()| level)
    }

    fn add_bodies(
        &mut self,
        scene: &Scene,
        worlds: &[Mat4],
        owners: &[Option<(usize, bool)>],
        choices: &[Choice],
    ) {
        let mut by_owner = BTreeMap::<(usize, bool), Vec<usize>>::new();
        for (at, instance) in self.instances.iter().enumerate() {
            owners[instance.nodes[0]]
                .into_iter()
                .for_each(|owner| by_owner.entry(owner).or_default().push(at));
        }
        for ((node, is_dynamic), own) in by_owner {
            let pose = Trs::near(&worlds[node]).pose;
            let mass_of = |&at: &usize| {
                let trs = self.instances[at].trs().then(&pose.inverse());
                self.shapes[self.instances[at].shape]
                    .mass
                    .transformed(&trs.linear(), &trs.pose.translation.vector)
            };
            let mass = MassProperties::sum(own.iter().map(mass_of));
            let cubic_meters = mass.volume * self.units.meters().powi(3);
            let density =
                choices[node].mass.map(|kilograms| kilograms / cubic_meters).or(choices[node].density);
            own.iter().for_each(|&at| self.instances[at].body = Some(self.bodies.len()));
            let name = scene.nodes[node].name.clone();
            self.bodies.push(Body { name, node, is_dynamic, pose: Pose::of(&pose), mass, density });
        }
    }

    /// Joins instances for which `settings_of` gives the same answer, and drops the shapes that are left unused.
    fn join(&mut self, settings_of: impl Fn(usize) -> Option<usize> + Sync, settings: &[Params]) {
        let block = |(at, own): (usize, &Instance)| {
            Block::of(at, settings_of(at)?, &self.shapes[own.shape], &own.trs())
        };
        let blocks = self.instances.par_iter().enumerate().filter_map(block).collect();
        let limits: Vec<_> = settings.iter().map(Params::hull_limits).collect();
        for Block { mut members, hull, primitive, mass, error, .. } in joined(blocks, &limits) {
            if members.len() > 1 {
                members.sort_unstable();
                let (hulls, primitives, first) = (vec![hull], vec![primitive], members[0]);
                let shape =
                    Decomposition { hulls, primitives, mass, error, ..self.in_world(&self.instances[first]) };
                let pose = Rigid::from(Vec3::from(mass.center));
                self.shapes.push(shape.transformed(&pose.inverse().into()));
                let nodes =
                    members.iter().flat_map(|&at| std::mem::take(&mut self.instances[at].nodes)).collect();
                let own = &mut self.instances[first];
                (own.nodes, own.shape, own.scale, own.pose) =
                    (nodes, self.shapes.len() - 1, [1.0; 3], Pose::of(&pose));
            }
        }
        self.instances.retain(|instance| !instance.nodes.is_empty());
        let mut used: Vec<[u32; 1]> = self.instances.iter().map(|instance| [instance.shape as u32]).collect();
        let kept = crate::mesh::compact(&mut used, self.shapes.len());
        self.instances.iter_mut().zip(used).for_each(|(instance, [shape])| instance.shape = shape as usize);
        self.shapes = kept
            .iter()
            .map(|&at| std::mem::replace(&mut self.shapes[at as usize], Decomposition::empty()))
            .collect();
    }

    fn count(&mut self) {
        let Self { shapes, instances, bodies, report, .. } = self;
        report.joined = instances.iter().map(|own| own.nodes.len()).filter(|&count| count > 1).sum();
        report.bodies = bodies.len();
        report.hulls = instances.iter().map(|own| shapes[own.shape].hulls.len()).sum();
        report.distinct_hulls = shapes.iter().map(|shape| shape.hulls.len()).sum();
        report.error =
            instances.iter().map(|own| shapes[own.shape].error * own.trs().scale.amax()).fold(0.0, f64::max);
    }
}

/// The meshes that are fitted, and the nodes that show them.
fn members<'a>(scene: &'a Scene, worlds: &[Mat4], choices: &[Choice]) -> (Vec<Cow<'a, Mesh>>, Vec<Member>) {
    let (mut meshes, mut known, mut members) = (Vec::new(), BTreeMap::new(), Vec::new());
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
            mesh.has_a_triangle().then(|| {
                meshes.push(mesh);
                meshes.len() - 1
            })
        });
        // Artists hide a node by scaling it to nothing.
        let is_visible = |&mesh: &usize| {
            Trs::of(&map).is_some() || meshes[mesh].faces().any(|face| has_an_area(&map, &face))
        };
        members.extend(index.filter(is_visible).map(|mesh| Member { node, mesh, map }));
    }
    (meshes, members)
}

fn has_an_area(map: &Mat4, [a, b, c]: &[Vec3; 3]) -> bool {
    map.transform_vector(&(b - a)).cross(&map.transform_vector(&(c - a))) != Vec3::zeros()
}

/// For each node, the node of the body that it moves with, and whether that is dynamic.
fn owners(scene: &Scene, choices: &[Choice]) -> Vec<Option<(usize, bool)>> {
    let mut is_animated = vec![false; scene.nodes.len()];
    let tracks = scene.animations.iter().flat_map(|animation| &animation.tracks);
    tracks.filter(|track| track.moves()).for_each(|track| is_animated[track.node] = true);
    let mut owners: Vec<Option<(usize, bool)>> = Vec::new();
    for (index, (node, choice)) in scene.nodes.iter().zip(choices).enumerate() {
        let above = node.parent.and_then(|parent| owners[parent]);
        owners.push(match (above, choice.role, node.mesh) {
            (Some((_, true)), ..) => above,
            (_, Some(Role::Dynamic), Some(_)) => Some((index, true)),
            (_, Some(Role::Static), _) => None,
            (None, Some(Role::Kinematic), Some(_)) => Some((index, false)),
            _ if is_animated[index] => Some((index, false)),
            _ => above,
        });
    }
    owners
}

/// The level's settings and then each rule's, in the scene's units. Each is followed by its form for a sheet.
fn settings(params: &LevelParams, units: Unit) -> Result<Vec<Params>> {
    let mut all = Vec::new();
    for own in [&params.fit]
        .into_iter()
        .chain(params.rules.iter().map(|rule| rule.fit.as_ref().unwrap_or(&params.fit)))
    {
        let solid = own.clone().units(units).in_mesh_units()?;
        let mut sheet = if solid.is_exact() { solid.clone() } else { solid.clone().method(Method::Surface) };
        if takes_a_backing(&solid) {
            sheet.thickness = params.backing.map(|depth| depth.in_units(Some(units))).transpose()?;
        }
        all.extend([solid, sheet]);
    }
    Ok(all)
}

fn takes_a_backing(params: &Params) -> bool {
    params.thickness.is_none()
        && params.mates.is_empty()
        && params.clone().method(Method::Surface).thickness(Length::Absolute(1.0)).validate().is_ok()
}

/// A warning for one node of each shape that misses its tolerance.
fn misses(requests: &[Request], settings: &[Params], shared: &Shared) -> Vec<Warning> {
    let mut by_shape = BTreeMap::new();
    for (request, (shape, trs)) in requests.iter().zip(&shared.places) {
        let (parts, asked) =
            (&shared.shapes[*shape], settings[request.params].tolerance.resolve(request.diagonal));
        let error = parts.error * trs.scale.amax();
        if error > asked * (1.0 + crate::geometry::EPSILON) {
            let cause =
                if parts.within_tolerance { "the mesh is too large for it" } else { "a cap wins over it" };
            let problem =
                format!("its error is {}, over the tolerance of {}, as {cause}", short(error), short(asked));
            by_shape.entry(shape).or_insert(Warning::Node { node: request.name.into(), problem });
        }
    }
    by_shape.into_values().collect()
}

/// Warnings of the level's own regions and mates that touch no node.
fn idle_zones(params: &Params, shapes: &[Decomposition]) -> impl Iterator<Item = Warning> {
    let regions = (0..params.regions.len())
        .filter(move |at| shapes.iter().all(|shape| shape.idle_regions.contains(at)));
    let mates =
        (0..params.mates.len()).filter(move |at| shapes.iter().all(|shape| shape.idle_mates.contains(at)));
    regions.map(|region| Warning::IdleRegion { region }).chain(mates.map(|mate| Warning::IdleMate { mate }))
}
