//! The last step's contacts, as `destruct` takes them.

use rapier3d::prelude::*;

use super::wide;
use crate::destruct::Contact;

/// One manifold of one of a body's colliders.
pub(super) struct Touch {
    pub own: ColliderHandle,
    pub other: Option<RigidBodyHandle>,
    /// Whether the other collider is gone, as after breaking in this contact.
    pub is_spent: bool,
    /// A pair that sleeps keeps its last impulse.
    pub is_asleep: bool,
    /// In the world's frame.
    pub contact: Contact,
}

/// Zero if no impulse can move it.
pub(super) fn mass(body: Option<&RigidBody>) -> f64 {
    body.filter(|body| body.is_dynamic()).map_or(0.0, |body| body.mass().into())
}

pub(super) fn touches(world: &PhysicsWorld, body: &RigidBody) -> Vec<Touch> {
    let is_still = |body: &RigidBody| body.is_fixed() || body.is_sleeping();
    let mut touches = Vec::new();
    for &own in body.colliders() {
        let frame = body.position() * world.colliders[own].position_wrt_parent().unwrap_or(&Pose::IDENTITY);
        for pair in world.contact_pairs_with(own) {
            let is_first = pair.collider1 == own;
            let collider = world.colliders.get(if is_first { pair.collider2 } else { pair.collider1 });
            let other = collider.and_then(Collider::parent);
            let (partner, is_spent) = (other.and_then(|other| world.bodies.get(other)), collider.is_none());
            let is_asleep = !is_spent && is_still(body) && partner.is_none_or(is_still);
            for manifold in pair.solver_manifolds() {
                let points = points(manifold, is_first, &frame);
                if points.iter().any(|(_, impulse)| *impulse > 0.0) {
                    let normal = if is_first { -manifold.data.normal } else { manifold.data.normal };
                    let contact = Contact::new(wide(normal), points, mass(partner));
                    touches.push(Touch { own, other, is_spent, is_asleep, contact });
                }
            }
        }
    }
    touches
}

/// The bodies whose boxes meet those of `body`, some of them more than once.
pub(super) fn neighbours(world: &PhysicsWorld, body: &RigidBody) -> impl Iterator<Item = RigidBodyHandle> {
    body.colliders().iter().flat_map(move |&own| {
        let other =
            move |pair: &ContactPair| if pair.collider1 == own { pair.collider2 } else { pair.collider1 };
        world.contact_pairs_with(own).filter_map(move |pair| world.colliders.get(other(pair))?.parent())
    })
}

/// The points that were solved, on the first collider or the second, which is at `frame`.
fn points(manifold: &ContactManifold, is_first: bool, frame: &Pose) -> Vec<([f64; 3], f64)> {
    let part = if is_first { manifold.subshape_pos1() } else { manifold.subshape_pos2() };
    let frame = frame * part.unwrap_or(&Pose::IDENTITY);
    let solved = manifold.data.solver_contacts.iter();
    solved
        .filter_map(|solved| manifold.points.get(solved.contact_indices()[0] as usize))
        .map(|point| {
            let place = if is_first { point.local_p1 } else { point.local_p2 };
            (wide(frame * place), point.data.impulse.max(0.0).into())
        })
        .collect()
}
