//! What the last step did to the actors, and what breaking does to the bodies in return.

use rapier3d::prelude::*;
use rustc_hash::FxHashSet;

use super::Structure;
use super::bodies::motion;
use super::velocities::Velocities;
use crate::destruct::{Contact, Event, Impact};
use crate::physics::parry_0_31::stepping::{Motion, Scene, loads, refunded, slower};
use crate::physics::rapier_0_36::contacts::{Touch, mass, neighbours, touches};

struct LastStep<'a> {
    world: &'a PhysicsWorld,
    velocities: &'a Velocities,
    /// Whether the contacts of bodies that sleep count. They are loads, but no blows.
    counts_rest: bool,
}

impl LastStep<'_> {
    fn body(&self, handle: Option<RigidBodyHandle>) -> Option<&RigidBody> {
        self.world.bodies.get(handle?)
    }

    fn touches(&self, handle: Option<RigidBodyHandle>) -> impl Iterator<Item = Touch> {
        let all = self.body(handle).into_iter().flat_map(|body| touches(self.world, body));
        all.filter(|touch| self.counts_rest || !touch.is_asleep)
    }
}

impl Scene for LastStep<'_> {
    /// `None` stands for a collider with no body.
    type Body = Option<RigidBodyHandle>;

    fn motion(&self, handle: Self::Body) -> Option<(Motion, Vector)> {
        self.body(handle).map(|body| (motion(body), self.world.gravity * body.gravity_scale()))
    }

    fn contacts(&self, handle: Self::Body) -> (f64, Vec<(Self::Body, Contact)>) {
        (mass(self.body(handle)), self.touches(handle).map(|touch| (touch.other, touch.contact)).collect())
    }

    fn change(&self, handle: Self::Body) -> Option<Vector> {
        self.velocities.change(self.world, handle?)
    }
}

impl Structure {
    /// Turns the last step's contacts into damage by `impact`, or else into stress, and carries the outcome out.
    pub(super) fn answer(&mut self, world: &mut PhysicsWorld, impact: Option<&Impact>) -> Vec<Event> {
        let scene = LastStep { world, velocities: &self.velocities, counts_rest: impact.is_none() };
        let (instance, seconds) = (&mut self.destructible, world.integration_parameters.dt);
        let actors = self.bodies.iter().map(|(actor, body)| (*actor, Some(*body)));
        let (bodies, loads) = loads(&scene, actors, impact.is_some() || instance.is_settled());
        let outcome = match impact {
            Some(impact) => instance.absorb(&loads, impact),
            None => instance.bear(&loads, seconds.into()),
        };
        let Ok(mut outcome) = outcome else { return Vec::new() };

        let (mut spent, mut near) = (FxHashSet::default(), Vec::new());
        for (&body, shares) in bodies.iter().zip(&mut outcome.surplus) {
            near.extend(scene.body(body).into_iter().flat_map(|body| neighbours(world, body)));
            if shares.iter().any(|share| *share > 0.0) {
                for (touch, share) in scene.touches(body).zip(shares).filter(|(_, share)| **share > 0.0) {
                    match touch.is_spent {
                        true => *share = 0.0,
                        false => _ = spent.insert(touch.own),
                    }
                }
            }
        }
        for (handle, point, impulse) in refunded(&scene, [(&bodies[..], &outcome)]) {
            if let Some(body) = handle.and_then(|handle| world.bodies.get_mut(handle)) {
                let spin = body.angvel();
                body.apply_impulse_at_point(impulse, point, true);
                body.set_angvel(slower(spin, body.angvel()), true);
            }
        }
        self.replay(world, &outcome.events, &outcome.thrown);
        self.renew(world, &spent);
        self.velocities.note(world, near.into_iter().chain(self.bodies.values().copied()));
        outcome.events
    }

    /// Inserts colliders afresh. Their contacts are then spent, so that no later call refunds them again.
    fn renew(&mut self, world: &mut PhysicsWorld, handles: &FxHashSet<ColliderHandle>) {
        if handles.is_empty() {
            return;
        }
        for (actor, handle) in self.colliders.values_mut().filter(|(_, handle)| handles.contains(handle)) {
            if let Some(collider) = world.remove_collider(*handle) {
                let body = self.bodies[actor];
                *handle = world.insert_collider(collider, Some(body));
                world.bodies[body].recompute_mass_properties_from_colliders(&world.colliders);
            }
        }
    }
}
