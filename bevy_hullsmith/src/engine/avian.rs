//! `avian3d`

use avian3d::dynamics::solver::islands::WakeBody;
use avian3d::parry::{mass_properties::MassProperties, math::Pose, shape::SharedShape};
use avian3d::prelude::*;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use hullsmith::destruct::Contact;
use hullsmith::parry_0_31::stepping::slower;

use super::{Backend, Motion, Systems, Velocity};
use crate::mass::{placement, wide};

/// Avian adds a contact's impulse to its total twice in each substep: on solving it, and on relaxing it.
const PASSES: f32 = 2.0;

/// The engine of `avian3d`.
pub struct Avian;

fn mass(world: &World, body: Entity) -> f64 {
    let is_dynamic = world.get::<RigidBody>(body).is_some_and(RigidBody::is_dynamic);
    world.get::<ComputedMass>(body).filter(|_| is_dynamic).map_or(0.0, |mass| mass.value().into())
}

impl Backend for Avian {
    type Body = RigidBody;
    type Disabled = RigidBodyDisabled;

    fn disabled() -> RigidBodyDisabled {
        RigidBodyDisabled
    }

    fn schedule() -> InternedScheduleLabel {
        FixedPostUpdate.intern()
    }

    fn after_step(systems: Systems) -> Systems {
        systems.in_set(PhysicsSystems::Last)
    }

    fn last_step(world: &World, body: Entity) -> Option<(Vec3, f32)> {
        let scale = world.get::<GravityScale>(body).map_or(1.0, |scale| scale.0);
        let seconds = world.get_resource::<Time<Physics>>()?.delta_secs();
        (seconds > 0.0).then_some((world.get_resource::<Gravity>()?.0 * scale, seconds))
    }

    fn motion(world: &World, entity: Entity) -> Option<Motion> {
        let body = world.get_entity(entity).ok().filter(EntityRef::contains::<RigidBody>)?;
        let (position, rotation) = (body.get::<Position>()?, body.get::<Rotation>()?);
        let pose = match *position == Position::PLACEHOLDER {
            true => {
                Some(placement(world, entity)).map(|own| Pose::from_parts(own.translation, own.rotation))?
            }
            false => Pose::from_parts(position.0, rotation.0),
        };
        Some(Motion {
            pose,
            centre: pose * body.get::<ComputedCenterOfMass>()?.0,
            velocity: Velocity {
                linear: body.get::<LinearVelocity>()?.0,
                angular: body.get::<AngularVelocity>()?.0,
            },
            is_asleep: body.contains::<Sleeping>(),
        })
    }

    fn contacts(world: &World, body: Entity) -> (f64, Vec<(Entity, Contact)>) {
        let (Some(graph), Some(motion)) = (world.get_resource::<ContactGraph>(), Self::motion(world, body))
        else {
            return Default::default();
        };
        let (colliders, mut contacts) =
            (world.get::<RigidBodyColliders>(body).into_iter().flatten(), Vec::new());
        for pair in colliders.flat_map(|collider| graph.contact_pairs_with(collider)) {
            let is_first = pair.body1 == Some(body);
            let other = if is_first { pair.body2 } else { pair.body1 }.unwrap_or(Entity::PLACEHOLDER);
            for manifold in &pair.manifolds {
                let point = |point: &ContactPoint| {
                    let arm = if is_first { point.anchor1 } else { point.anchor2 };
                    (wide(motion.centre + arm), (point.normal_impulse.max(0.0) / PASSES).into())
                };
                let normal = if is_first { -manifold.normal } else { manifold.normal };
                let contact = Contact::new(
                    wide(normal),
                    manifold.points.iter().map(point).collect(),
                    mass(world, other),
                );
                contacts.extend((contact.impulse() > 0.0).then_some((other, contact)));
            }
        }
        (mass(world, body), contacts)
    }

    fn push(world: &mut World, impulses: &[(Entity, Vec3, Vec3)]) {
        let mut bodies = world.query::<Forces>();
        for &(body, point, impulse) in impulses {
            if let Ok(mut forces) = bodies.get_mut(world, body) {
                let spin = forces.angular_velocity();
                forces.apply_linear_impulse_at_point(impulse, point);
                *forces.angular_velocity_mut() = slower(spin, forces.angular_velocity());
            }
        }
    }

    fn set_collider(world: &mut World, entity: Entity, shape: SharedShape, mass: MassProperties) {
        // Avian does not wake what lies on a collider that changes. A static body refuses to wake.
        for (other, _) in Self::contacts(world, entity).1 {
            _ = WakeBody(other).apply(world);
        }
        let inertia = AngularInertia::new_with_local_frame(
            mass.principal_inertia(),
            mass.principal_inertia_local_frame,
        );
        world.entity_mut(entity).insert((
            Collider::from(shape),
            Mass(mass.mass()),
            inertia,
            CenterOfMass(mass.local_com),
        ));
    }

    fn set_body(world: &mut World, entity: Entity, velocity: Option<Velocity>) {
        let kind = if velocity.is_some() { RigidBody::Dynamic } else { RigidBody::Static };
        let (Velocity { linear, angular }, mut body) =
            (velocity.unwrap_or_default(), world.entity_mut(entity));
        if body.get::<RigidBody>() != Some(&kind) {
            body.insert(kind);
        }
        body.insert((LinearVelocity(linear), AngularVelocity(angular)));
    }

    fn inherit(world: &mut World, from: Entity, to: Entity) {
        type OfBody = (LinearDamping, AngularDamping, GravityScale, LockedAxes, Dominance);
        type OfCollider =
            (Friction, Restitution, CollisionLayers, CollisionEventsEnabled, ActiveCollisionHooks);
        world.entity_mut(from).clone_components::<(OfBody, OfCollider)>(to);
    }
}
