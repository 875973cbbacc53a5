//! `bevy_rapier3d`

use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_rapier3d::rapier::prelude as raw;
use hullsmith::destruct::Contact;
use hullsmith::parry_0_31::stepping::slower;

use super::{Backend, Motion, Systems};
use crate::mass::{placement, wide};

/// The engine of `bevy_rapier3d`.
pub struct Rapier;

/// The entity of a body's simulation, and the body in it, once rapier has taken that up.
fn find(world: &World, body: Entity) -> Option<(Entity, &raw::RigidBody)> {
    let context = world.get::<RapierContextEntityLink>(body)?.0;
    let handle = world.get::<RapierRigidBodyHandle>(body)?.0;
    Some((context, world.get::<RapierRigidBodySet>(context)?.bodies.get(handle)?))
}

fn mass(body: &raw::RigidBody) -> f64 {
    if body.is_dynamic() { body.mass().into() } else { 0.0 }
}

fn contacts(world: &World, body: Entity) -> Option<(f64, Vec<(Entity, Contact)>)> {
    let ((context, body), mut contacts) = (find(world, body)?, Vec::new());
    let (simulation, set) =
        (world.get::<RapierContextSimulation>(context)?, world.get::<RapierRigidBodySet>(context)?);
    for &own in body.colliders() {
        for pair in simulation.narrow_phase.contact_pairs_with(own) {
            let is_first = pair.collider1 == own;
            for manifold in pair.solver_manifolds() {
                let data = &manifold.data;
                let point = |solved: &raw::SolverContact| {
                    let impulse = manifold.points.get(solved.contact_indices()[0] as usize)?.data.impulse;
                    let (first, second) = data.solver_contact_world_points(solved, &set.bodies);
                    Some((wide(if is_first { first } else { second }), impulse.max(0.0).into()))
                };
                let (other, normal) =
                    if is_first { (data.rigid_body2, -data.normal) } else { (data.rigid_body1, data.normal) };
                let mass = other.and_then(|other| set.bodies.get(other)).map_or(0.0, mass);
                let contact =
                    Contact::new(wide(normal), data.solver_contacts.iter().filter_map(point).collect(), mass);
                let other =
                    other.and_then(|other| set.rigid_body_entity(other)).unwrap_or(Entity::PLACEHOLDER);
                contacts.extend((contact.impulse() > 0.0).then_some((other, contact)));
            }
        }
    }
    Some((mass(body), contacts))
}

fn push(world: &mut World, entity: Entity, point: Vec3, impulse: Vec3) -> Option<()> {
    let (context, handle) = (find(world, entity)?.0, world.get::<RapierRigidBodyHandle>(entity)?.0);
    let body = world.get_mut::<RapierRigidBodySet>(context)?.into_inner().bodies.get_mut(handle)?;
    let spin = body.angvel();
    body.apply_impulse_at_point(impulse, point, true);
    body.set_angvel(slower(spin, body.angvel()), true);
    // The component would otherwise put the old velocity back.
    let velocity = Velocity { linear: body.linvel(), angular: body.angvel() };
    world.get_mut::<Velocity>(entity).map(|mut own| *own = velocity)
}

impl Backend for Rapier {
    type Body = RigidBody;
    type Disabled = RigidBodyDisabled;

    fn disabled() -> RigidBodyDisabled {
        RigidBodyDisabled
    }

    fn schedule() -> InternedScheduleLabel {
        PostUpdate.intern()
    }

    fn after_step(systems: Systems) -> Systems {
        systems.after(PhysicsSet::Writeback).before(TransformSystems::Propagate)
    }

    fn last_step(world: &World, body: Entity) -> Option<(Vec3, f32)> {
        let (context, body) = find(world, body)?;
        let configuration = world.get::<RapierConfiguration>(context)?;
        let simulation = world.get::<RapierContextSimulation>(context)?;
        let share = match *world.get_resource()? {
            TimestepMode::Fixed { substeps, .. } | TimestepMode::Variable { substeps, .. } => {
                1.0 / substeps as f32
            }
            TimestepMode::Interpolated { time_scale, substeps, .. } => time_scale / substeps as f32,
        };
        (configuration.physics_pipeline_active && simulation.step_stats().num_steps > 0).then(|| {
            (configuration.gravity * body.gravity_scale(), simulation.integration_parameters.dt * share)
        })
    }

    fn motion(world: &World, entity: Entity) -> Option<Motion> {
        world.get::<RigidBody>(entity)?;
        let (place, body) = (placement(world, entity), find(world, entity).map(|(_, body)| body));
        let pose = raw::Pose::from_parts(place.translation, place.rotation);
        let solved = body.map(|body| Velocity { linear: body.linvel(), angular: body.angvel() });
        let Velocity { linear, angular } = world.get(entity).copied().or(solved).unwrap_or_default();
        Some(Motion {
            pose,
            centre: pose * body.map_or(Vec3::ZERO, |body| body.local_center_of_mass()),
            velocity: super::Velocity { linear, angular },
            is_asleep: body.is_some_and(|body| body.is_dynamic() && body.is_sleeping()),
        })
    }

    fn contacts(world: &World, body: Entity) -> (f64, Vec<(Entity, Contact)>) {
        contacts(world, body).unwrap_or_default()
    }

    fn push(world: &mut World, impulses: &[(Entity, Vec3, Vec3)]) {
        impulses.iter().for_each(|&(body, point, impulse)| _ = push(world, body, point, impulse));
    }

    fn set_collider(world: &mut World, entity: Entity, shape: raw::SharedShape, mass: raw::MassProperties) {
        let mass = ColliderMassProperties::MassProperties(MassProperties::from_rapier(mass));
        world.entity_mut(entity).insert((Collider::from(shape), mass));
    }

    fn set_body(world: &mut World, entity: Entity, velocity: Option<super::Velocity>) {
        let kind = if velocity.is_some() { RigidBody::Dynamic } else { RigidBody::Fixed };
        let super::Velocity { linear, angular } = velocity.unwrap_or_default();
        world.entity_mut(entity).insert((kind, Velocity { linear, angular }));
    }

    fn inherit(world: &mut World, from: Entity, to: Entity) {
        type OfBody = (Damping, GravityScale, LockedAxes, Ccd, SoftCcd, Dominance, RapierContextEntityLink);
        type OfCollider = (Friction, Restitution, CollisionGroups, SolverGroups, ActiveEvents, ActiveHooks);
        world.entity_mut(from).clone_components::<(OfBody, OfCollider)>(to);
    }
}
