//! What an engine says acts on an actor, and what it is told in return.

use super::asset::Target;
use super::jam::{HEAVY_BY_IMPACT, Jam};
use super::{ActorId, ChunkId, Destructible, Event, Impact};
use crate::Result;
use crate::error::require;
use crate::geometry::{Bounds, Vec3, unit};
use crate::mesh::is_coordinate;

/// Where another body touches an actor, in the asset's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The direction in which the actor is pushed.
    pub normal: [f64; 3],
    /// The corners of the area that touches, each with its impulse in this frame.
    pub points: Vec<([f64; 3], f64)>,
    /// The other body's mass, or zero if it is fixed.
    pub mass: f64,
    /// Any number that tells the other body from the rest. Its contacts are then one blow. Those with no number
    /// are one blow if they have the same mass and push the same way.
    pub body: Option<u64>,
}

impl Contact {
    /// A contact with these fields.
    pub fn new(normal: [f64; 3], points: Vec<([f64; 3], f64)>, mass: f64) -> Self {
        Self { normal, points, mass, body: None }
    }

    /// Sets [`body`](#structfield.body).
    #[must_use]
    pub fn body(self, body: u64) -> Self {
        Self { body: Some(body), ..self }
    }

    /// A fixed body may be the ground below and a wall beside, so its sides count apart.
    fn is_one_blow_with(&self, other: &Self) -> bool {
        let is_beside = Vec3::from(other.normal).dot(&Vec3::from(self.normal)) > 0.0;
        (self.body, self.mass) == (other.body, other.mass)
            && (is_beside || self.body.is_some() && self.mass > 0.0)
    }

    /// The sum of the points' impulses.
    pub fn impulse(&self) -> f64 {
        self.points.iter().map(|(_, impulse)| impulse).sum()
    }

    pub(super) fn total(&self) -> Vec3 {
        unit(self.normal.into()) * self.impulse()
    }

    /// The most that the contact can have pushed along a unit vector, with a friction of one.
    pub(super) fn most_along(&self, way: &Vec3) -> f64 {
        (self.total().dot(way) + self.total().cross(way).norm()).max(0.0)
    }

    /// Where the whole impulse acts.
    pub(super) fn middle(&self) -> Vec3 {
        self.points.iter().map(|&(point, impulse)| Vec3::from(point) * impulse).sum::<Vec3>() / self.impulse()
    }

    fn is_sound(&self) -> bool {
        let is_sound = |&(point, impulse): &([f64; 3], f64)| {
            impulse >= 0.0 && point.into_iter().chain([impulse]).all(is_coordinate)
        };
        self.mass >= 0.0 && self.normal.into_iter().all(is_coordinate) && self.points.iter().all(is_sound)
    }
}

/// What acts on one actor in one frame, in the asset's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// The actor.
    pub actor: ActorId,
    /// The acceleration of gravity.
    pub gravity: [f64; 3],
    /// The actor's angular velocity.
    pub spin: [f64; 3],
    /// The actor's mass. Without it or a material, no rubble is crushed.
    pub mass: f64,
    /// What touches it.
    pub contacts: Vec<Contact>,
}

impl Load {
    /// Gravity alone.
    pub fn new(actor: ActorId, gravity: [f64; 3]) -> Self {
        Self { actor, gravity, spin: [0.0; 3], mass: 0.0, contacts: Vec::new() }
    }

    setters! { spin: [f64; 3], mass: f64, contacts: Vec<Contact> }

    /// Marks `share` of a contact as surplus, and as much of the others of the same blow. The body goes on, so what
    /// has not broken meets it again in the next frame.
    pub(super) fn break_through(&self, contact: usize, share: f64, surplus: &mut [f64]) {
        let broken = &self.contacts[contact];
        for (other, surplus) in self.contacts.iter().zip(surplus) {
            if other.is_one_blow_with(broken) {
                *surplus = surplus.max(share);
            }
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.gravity.into_iter().chain(self.spin).all(is_coordinate)
            && self.mass >= 0.0
            && self.contacts.iter().all(Contact::is_sound)
    }
}

/// What loads did. An engine applies the [`refunds`](super::refunds), then replays the events, then adds the throws.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What changed.
    pub events: Vec<Event>,
    /// For each load and each of its contacts, the share of the impulse that what broke could not take.
    pub surplus: Vec<Vec<f64>>,
    /// The parts of crushed chunks, each with the velocity that it gains, in the asset's frame.
    pub thrown: Vec<(ActorId, [f64; 3])>,
}

impl Outcome {
    /// Nothing yet, once the loads are checked.
    pub(super) fn new(loads: &[Load]) -> Result<Self> {
        require(
            loads.iter().all(Load::is_sound),
            "loads",
            "must be finite, with no negative impulse or mass",
        )?;
        Ok(Self {
            surplus: loads.iter().map(|load| vec![0.0; load.contacts.len()]).collect(),
            ..Self::default()
        })
    }
}

/// The part of a contact that one support chunk takes.
pub(super) struct Push {
    pub contact: usize,
    pub chunk: ChunkId,
    pub point: Vec3,
    pub impulse: Vec3,
}

impl Destructible {
    /// Turns the contacts of `loads` into damage. A contact's whole impulse sets the amount, and its points
    /// share that as they share the impulse. A chunk that is struck with more than breaks its bonds comes off,
    /// however far away those are. What comes off takes no more than the breaking impulse, and rubble
    /// that a heavy body presses against something with more than that is crushed away.
    ///
    /// # Errors
    ///
    /// [`Error::BadArgument`](crate::Error::BadArgument) if a number is not finite, or an impulse is
    /// negative. Nothing has then changed.
    pub fn absorb(&mut self, loads: &[Load], impact: &Impact) -> Result<Outcome> {
        let mut outcome = Outcome::new(loads)?;
        for (index, load) in loads.iter().enumerate() {
            let Some(actor) = self.actor(load.actor) else { continue };
            if load.contacts.iter().all(|contact| impact.damage([0.0; 3], contact.impulse()).is_none()) {
                continue;
            }
            let leaf = self.loose_chunk(actor).filter(|&chunk| self.asset.children(chunk).is_empty());
            if let Some(chunk) = leaf.filter(|_| load.mass > 0.0) {
                let density = load.mass / self.asset.chunks()[chunk.0].mass.volume;
                let jam = Jam::of(&self.asset, chunk, load, HEAVY_BY_IMPACT * density);
                let share = impact.surplus_on_rubble(jam.impulse);
                if share > 0.0 {
                    jam.clear(self, load, share, (index, &mut outcome));
                    continue;
                }
            }
            let (before, first_event) = (actor.standing(), outcome.events.len());
            let pushes = self.loose_chunk(actor).is_none().then(|| self.pushes(load));
            // What splits off at one point is still there to take the others.
            let mut family = vec![load.actor];
            for contact in &load.contacts {
                for &(point, impulse) in &contact.points {
                    let Some(damage) = impact.damage(point, contact.impulse()) else { break };
                    for member in 0..family.len() {
                        let events = self.damage(family[member], &damage.scaled(impulse / contact.impulse()));
                        family.extend(events.iter().filter_map(Event::created));
                        outcome.events.extend(events);
                    }
                }
            }
            // A chunk may be larger than the damage reaches, and must not hang on by its far side.
            for push in pushes.iter().flatten() {
                let strongest =
                    self.holding(push.chunk).map(|bond| self.bond_health[bond.0]).fold(1.0, f32::max);
                if impact.surplus(push.impulse.norm() / f64::from(strongest)) > 0.0 {
                    outcome.events.extend(self.release(push.chunk));
                }
            }
            if outcome.events.len() > first_event {
                let mut broken: Vec<usize> = match pushes {
                    Some(all) => all
                        .iter()
                        .filter(|push| self.has_come_off(push.chunk, before))
                        .map(|push| push.contact)
                        .collect(),
                    None => (0..load.contacts.len()).collect(),
                };
                broken.dedup();
                for contact in broken {
                    let share = impact.surplus(load.contacts[contact].impulse());
                    load.break_through(contact, share, &mut outcome.surplus[index]);
                }
            }
        }
        Ok(outcome)
    }

    /// Whether a support chunk is now much freer to move than in an actor of this standing.
    pub(super) fn has_come_off(&self, chunk: ChunkId, (was_anchored, weight): (bool, u64)) -> bool {
        let owner = self.actor(self.actors.owners[chunk.0]).filter(|owner| owner.supports > 0);
        owner.is_none_or(|owner| !owner.is_anchored() && (was_anchored || 2 * owner.weight <= weight))
    }

    /// Shares each contact of a bonded actor out among its support chunks.
    pub(super) fn pushes(&self, load: &Load) -> Vec<Push> {
        let mut pushes = Vec::new();
        for (index, contact) in load.contacts.iter().enumerate() {
            let normal = unit(contact.normal.into());
            let covered = self.covered(load.actor, contact);
            for &(corner, impulse) in contact.points.iter().filter(|(_, impulse)| *impulse > 0.0) {
                // An engine gives only corners, but the whole area between them bears.
                let mut bearers: Vec<(ChunkId, Vec3, f64)> = Vec::new();
                if covered.len() > 1 {
                    let distance = |point: &Vec3| (point - Vec3::from(corner)).norm();
                    let reach = 1.01 * covered.iter().map(|(_, point)| distance(point)).fold(0.0, f64::max);
                    let weight = |chunk, point| self.asset.size(chunk).powi(2) * (reach - distance(point));
                    bearers
                        .extend(covered.iter().map(|(chunk, point)| (*chunk, *point, weight(*chunk, point))));
                }
                bearers.retain(|(.., weight)| *weight > 0.0);
                if bearers.is_empty() {
                    bearers.extend(self.nearest(load.actor, corner).map(|chunk| (chunk, corner.into(), 1.0)));
                }
                let scale = impulse / bearers.iter().map(|(.., weight)| weight).sum::<f64>();
                pushes.extend(bearers.into_iter().map(|(chunk, point, weight)| {
                    let own = weight * scale;
                    Push { contact: index, chunk, point, impulse: normal * own }
                }));
            }
        }
        pushes
    }

    fn support_of(&self, actor: ActorId, target: Target) -> Option<ChunkId> {
        let Target::Chunk(chunk) = target else { return None };
        (self.actors.owners[chunk.0] == actor).then_some(chunk)
    }

    fn nearest(&self, actor: ActorId, point: [f64; 3]) -> Option<ChunkId> {
        self.asset.centroids().nearest_neighbor_iter(point).find_map(|item| self.support_of(actor, item.data))
    }

    /// The support chunks that lie against a contact between its points, each with its middle there.
    fn covered(&self, actor: ActorId, contact: &Contact) -> Vec<(ChunkId, Vec3)> {
        let corners: Vec<Vec3> = contact.points.iter().map(|(point, _)| (*point).into()).collect();
        let first = corners.first().filter(|_| corners.len() > 1);
        let Some(size) = first.and_then(|&first| Some(self.asset.size(self.nearest(actor, first.into())?)))
        else {
            return Vec::new();
        };
        let (normal, area) = (unit(contact.normal.into()), Bounds::of(&corners));
        if area.diagonal() < size {
            return Vec::new();
        }
        let against = |(centre, target): ([f64; 3], Target)| {
            let chunk = self.support_of(actor, target)?;
            let depth = (Vec3::from(centre) - corners[0]).dot(&normal);
            let point = Vec3::from(centre) - normal * depth;
            let is_outermost = depth.abs() < self.asset.extent(chunk, &normal);
            (is_outermost && area.grown(0.25 * size).holds(&point)).then_some((chunk, point))
        };
        self.asset.within(&area.grown(2.0 * size)).filter_map(against).collect()
    }
}
