//! From a scene and its rules to a level.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::join::{Block, joined};
use super::members::{Member, members};
use super::rules::Choice;
use super::settings::{Form, Settings};
use super::sharing::{Request, Shared, Sharing};
use super::{Body, Cache, Instance, Level, LevelParams, LevelReport, Pose, Role, Scene};
use crate::geometry::{Mat4, Rigid, Trs, Vec3};
use crate::version::Version;
use crate::warning::short;
use crate::{Control, Decomposition, Error, MassProperties, Mesh, Params, Result, Warning};

/// The most nodes that are named in warnings.
const MOST_WARNINGS: usize = 20;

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
        let (portions, members) = members(scene, &worlds, &choices);
        if members.is_empty() {
            return Err(Error::EmptyMesh);
        }
        let (owners, mut settings, mut requests) =
            (owners(scene, &choices), Settings::new(params, units), Vec::new());
        for &Member { node, portion, map } in &members {
            let (name, size) = (&scene.nodes[node].name, portions[portion].bounds.size());
            let scale = Vec3::from_fn(|axis, _| map.column(axis).norm());
            let form = match owners[node] {
                Some((_, true)) => Form::Solid,
                _ => Form::of(portions[portion].sides, &size, &(scale * units.meters())),
            };
            let (params, is_backed) =
                settings.of(&choices[node].fit, form).map_err(|error| error.in_object(name))?;
            requests.push(Request {
                name,
                mesh: portion,
                map,
                params,
                diagonal: size.component_mul(&scale).norm(),
                is_backed,
            });
        }
        let (meshes, settings): (Vec<&Mesh>, _) =
            (portions.iter().map(|own| &*own.mesh).collect(), settings.all);
        let sharing = Sharing { meshes: &meshes, params: &settings, is_lenient: true, control };
        let shared = sharing.fit(&requests, cache)?;
        let misses = misses(&requests, &settings, &shared);
        warnings.extend(
            idle_zones(&params.fit, &shared.shapes).chain(misses.iter().take(MOST_WARNINGS).cloned()),
        );

        let Shared { shapes, places, cached } = shared;
        let nodes = members.chunk_by(|one, other| one.node == other.node).count();
        let report = LevelReport {
            nodes,
            skipped: scene.nodes.iter().filter(|node| node.mesh.is_some()).count() - nodes,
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
        level.add_bodies(scene, &worlds, &owners);
        level.weigh(params, &choices);
        let may_join = |at: usize| !choices[members[at].node].is_apart && owners[members[at].node].is_none();
        level.join(|at| may_join(at).then_some(requests[at].params), &settings);
        level.count();
        control.reach(1.0).map(|()| level)
    }

    fn add_bodies(&mut self, scene: &Scene, worlds: &[Mat4], owners: &[Option<(usize, bool)>]) {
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
            own.iter().for_each(|&at| self.instances[at].body = Some(self.bodies.len()));
            let name = scene.nodes[node].name.clone();
            self.bodies.push(Body { name, node, is_dynamic, pose: Pose::of(&pose), mass, density: None });
        }
    }

    fn weigh(&mut self, params: &LevelParams, choices: &[Choice]) {
        let mut is_used = vec![false; params.rules.len()];
        for body in self.bodies.iter_mut().filter(|body| body.is_dynamic) {
            let Some(index) = choices[body.node].weight else { continue };
            let (rule, cubic_meters) = (&params.rules[index], body.mass.volume * self.units.meters().powi(3));
            (body.density, is_used[index]) =
                (rule.mass.map(|kilograms| kilograms / cubic_meters).or(rule.density), true);
        }
        let idle = params
            .rules
            .iter()
            .zip(is_used)
            .filter(|(rule, is_used)| rule.mass.or(rule.density).is_some() && !is_used);
        self.report
            .warnings
            .extend(idle.map(|(rule, _)| Warning::IdleMass { pattern: rule.pattern.clone() }));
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

/// For each node, the node of the body that it moves with, and whether that is dynamic.
fn owners(scene: &Scene, choices: &[Choice]) -> Vec<Option<(usize, bool)>> {
    let is_animated = scene.animated();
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
