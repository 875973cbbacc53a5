//! What every adapter does for a destructible after a step: gather the loads, refund, and replay the events.
//!
//! It is public for `bevy_hullsmith`, and is not part of the stable API.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use parry3d::math::{Pose, Vector};
use rustc_hash::FxBuildHasher;

use super::{narrow, wide};
use crate::destruct::{ActorId, ChunkId, Contact, Event, Load, Outcome, refunds};

#[derive(Clone, Copy, Default)]
pub struct Velocity {
    pub linear: Vector,
    pub angular: Vector,
}

#[derive(Clone, Copy)]
pub struct Motion {
    pub pose: Pose,
    /// The centre of mass, which `velocity` is that of.
    pub centre: Vector,
    pub velocity: Velocity,
    pub is_asleep: bool,
}

impl Motion {
    pub fn at(&self, point: Vector) -> Velocity {
        let Velocity { linear, angular } = self.velocity;
        Velocity { linear: linear + angular.cross(point - self.centre), angular }
    }
}

/// What an engine tells of its last step. Everything is in the world's frame.
pub trait Scene {
    type Body: Copy + Eq + Hash;

    /// How the body moves, and the gravity on it.
    fn motion(&self, body: Self::Body) -> Option<(Motion, Vector)>;

    /// The body's mass, which is zero unless it is dynamic, and what pressed on it.
    fn contacts(&self, body: Self::Body) -> (f64, Vec<(Self::Body, Contact)>);

    /// What the step did to the body's velocity, less gravity.
    fn change(&self, body: Self::Body) -> Option<Vector>;
}

/// The bodies of the `actors`, and the load on each. Those that sleep are left out if `lets_sleep`.
pub fn loads<S: Scene>(
    scene: &S,
    actors: impl IntoIterator<Item = (ActorId, S::Body)>,
    lets_sleep: bool,
) -> (Vec<S::Body>, Vec<Load>) {
    let load = |(actor, body)| {
        let (motion, gravity) = scene.motion(body).filter(|(motion, _)| !(lets_sleep && motion.is_asleep))?;
        let turned = |way: Vector| wide(motion.pose.rotation.inverse() * way);
        let local = |(other, mut contact): (S::Body, Contact)| {
            contact.normal = turned(narrow(&contact.normal.into()));
            for (point, _) in &mut contact.points {
                *point = turned(narrow(&(*point).into()) - motion.pose.translation);
            }
            contact.body(FxBuildHasher.hash_one(other))
        };
        let (mass, contacts) = scene.contacts(body);
        let load = Load::new(actor, turned(gravity)).spin(turned(motion.velocity.angular)).mass(mass);
        let load = load.contacts(contacts.into_iter().map(local).collect());
        // A body that the engine has lost to an overflow must not keep the others from breaking.
        load.is_sound().then_some((body, load))
    };
    actors.into_iter().filter_map(load).unzip()
}

/// The impulses that undo the surplus of `outcomes`, each as a body, a point and an impulse.
pub fn refunded<'a, S: Scene<Body: 'a>>(
    scene: &S,
    outcomes: impl IntoIterator<Item = (&'a [S::Body], &'a Outcome)>,
) -> Vec<(S::Body, Vector, Vector)> {
    let shares = outcomes.into_iter().flat_map(|(bodies, outcome)| bodies.iter().zip(&outcome.surplus));
    let surplus = shares.map(|(body, shares)| (*body, &shares[..]));
    let impulses = refunds(surplus, |body| scene.contacts(body), |body| scene.change(body).map(wide));
    let narrowed = |vector: [f64; 3]| narrow(&vector.into());
    impulses.into_iter().map(|(body, point, impulse)| (body, narrowed(point), narrowed(impulse))).collect()
}

/// A refund undoes a blow, so it may slow a spin but never adds to one.
pub fn slower(before: Vector, after: Vector) -> Vector {
    if after.length() > before.length() { before } else { after }
}

/// The bodies of one destructible's actors.
pub trait Bodies {
    fn motion(&self, actor: ActorId) -> Option<Motion>;

    /// Adds a body with no chunks, which behaves as that of `from` does.
    fn create(&mut self, actor: ActorId, from: ActorId, pose: Pose);

    fn remove(&mut self, actor: ActorId);

    fn show(&mut self, actor: ActorId, chunk: ChunkId);

    fn hide(&mut self, chunk: ChunkId);

    /// Ends the changes to a body. If it is loose, it takes the `velocity` at its new centre of mass, which
    /// is given in the body's frame.
    fn finish(&mut self, actor: ActorId, velocity: impl Fn(Vector) -> Velocity);
}

/// Brings the bodies up to date. Each goes on as that part of its former body did, plus what is `thrown`.
pub fn replay(bodies: &mut impl Bodies, events: &[Event], thrown: &[(ActorId, [f64; 3])]) {
    let mut motions = BTreeMap::<ActorId, Option<Motion>>::new();
    for event in events {
        let mut note = |actor: ActorId| *motions.entry(actor).or_insert_with(|| bodies.motion(actor));
        match *event {
            Event::Created { actor, from } => {
                let motion = note(from);
                motions.insert(actor, motion);
                motion.into_iter().for_each(|motion| bodies.create(actor, from, motion.pose));
            }
            Event::Left { actor, chunk } => {
                note(actor);
                bodies.hide(chunk);
            }
            Event::Appeared { actor, chunk } => bodies.show(actor, chunk),
            Event::Loosened { actor } => _ = note(actor),
            Event::Removed { actor } => {
                motions.remove(&actor);
                bodies.remove(actor);
            }
            Event::Crushed { .. } => {}
        }
    }
    for &(actor, gain) in thrown {
        if let Some(motion) = motions.entry(actor).or_insert_with(|| bodies.motion(actor)) {
            motion.velocity.linear += motion.pose.rotation * narrow(&gain.into());
        }
    }
    for (actor, motion) in motions.into_iter().filter_map(|(actor, motion)| Some((actor, motion?))) {
        bodies.finish(actor, |centre| motion.at(motion.pose * centre));
    }
}
