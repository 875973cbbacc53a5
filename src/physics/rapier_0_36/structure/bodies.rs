//! Keeps the bodies and colliders as the actors and their chunks are.

use rapier3d::prelude::*;

use super::Structure;
use crate::destruct::{ActorId, ChunkId, Event};
use crate::physics::parry_0_31::stepping::{self, Bodies, Motion, Velocity};
use crate::physics::parry_0_31::{Union, mass_properties, narrow};
use crate::physics::rapier_0_36::material::body_like;

pub(super) fn motion(body: &RigidBody) -> Motion {
    Motion {
        pose: *body.position(),
        centre: body.center_of_mass(),
        velocity: Velocity { linear: body.linvel(), angular: body.angvel() },
        is_asleep: body.is_dynamic() && body.is_sleeping(),
    }
}

struct InWorld<'a> {
    structure: &'a mut Structure,
    world: &'a mut PhysicsWorld,
}

impl Bodies for InWorld<'_> {
    fn motion(&self, actor: ActorId) -> Option<Motion> {
        self.world.bodies.get(self.structure.body(actor)?).map(motion)
    }

    fn create(&mut self, actor: ActorId, from: ActorId, pose: Pose) {
        let body = body_like(&self.world.bodies[self.structure.bodies[&from]]).pose(pose);
        self.structure.add_body(self.world, actor, body);
    }

    fn remove(&mut self, actor: ActorId) {
        self.structure.bodies.remove(&actor).and_then(|body| self.world.remove_body(body));
    }

    fn show(&mut self, actor: ActorId, chunk: ChunkId) {
        self.structure.add_collider(self.world, actor, chunk);
    }

    fn hide(&mut self, chunk: ChunkId) {
        self.structure.colliders.remove(&chunk).and_then(|(_, own)| self.world.remove_collider(own));
    }

    fn finish(&mut self, actor: ActorId, velocity: impl Fn(Vector) -> Velocity) {
        if self.structure.destructible.actor(actor).is_some_and(|actor| !actor.is_anchored()) {
            let body = &mut self.world.bodies[self.structure.bodies[&actor]];
            if body.is_fixed() {
                body.set_body_type(RigidBodyType::Dynamic, true);
            }
            body.recompute_mass_properties_from_colliders(&self.world.colliders);
            let Velocity { linear, angular } = velocity(body.local_center_of_mass());
            body.set_linvel(linear, true);
            body.set_angvel(angular, true);
        }
    }
}

impl Structure {
    /// Brings the world up to date. The actors that `events` start from must have their bodies.
    pub(super) fn replay(
        &mut self,
        world: &mut PhysicsWorld,
        events: &[Event],
        thrown: &[(ActorId, [f64; 3])],
    ) {
        stepping::replay(&mut InWorld { structure: self, world }, events, thrown);
    }

    pub(super) fn add_body(&mut self, world: &mut PhysicsWorld, actor: ActorId, mut body: RigidBodyBuilder) {
        if self.destructible.actor(actor).is_some_and(|actor| actor.is_anchored()) {
            body.body_type = RigidBodyType::Fixed;
        }
        self.bodies.insert(actor, world.insert_body(body));
    }

    pub(super) fn add_collider(&mut self, world: &mut PhysicsWorld, actor: ActorId, id: ChunkId) {
        let (chunk, params) = (&self.destructible.asset().chunks()[id.0], &self.params);
        let centre = chunk.mass.center.into();
        // A sliver that `f32` cannot hold is no reason to lose the chunk's mass.
        let shape = Union::of_hulls(&chunk.hulls, chunk.mass.center)
            .map_or_else(|_| SharedShape::ball(0.5 * chunk.mass.volume.cbrt() as f32), SharedShape::new);
        let collider = ColliderBuilder::new(shape)
            .translation(narrow(&centre))
            .mass_properties(mass_properties(&chunk.mass, params.density))
            .friction(params.friction)
            .collision_groups(params.groups);
        self.colliders.insert(id, (actor, world.insert_collider(collider, Some(self.bodies[&actor]))));
    }
}
