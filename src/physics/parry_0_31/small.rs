//! The normal between two small hulls.
//!
//! parry's search for the nearest points gives up on any triangle of under a few square centimetres, whatever the
//! shapes' size, and then reports a deep overlap along a false normal. So it is run again on enlarged copies.

use parry3d::math::{Pose, Vector};
use parry3d::query::details::contact_support_map_support_map;
use parry3d::shape::SupportMap;

use super::convex::Convex;

/// The search is sound for two hulls whose diagonals add up to this many metres.
const LARGE_ENOUGH: f32 = 0.5;
/// What they are enlarged to add up to.
const ENLARGED: f32 = 8.0;
/// The cosine within which parry's normal was right: 1°.
const SAME: f32 = 0.99985;

struct Enlarged<'a>(&'a Convex, f32);

impl SupportMap for Enlarged<'_> {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.0.support(direction) * self.1
    }
}

/// The true normal from `own` to `other`, which is at `pose`, if that is not `normal`.
pub(super) fn corrected(own: &Convex, other: &Convex, pose: &Pose, normal: Vector) -> Option<Vector> {
    let size = own.diagonal + other.diagonal;
    let gap = || (pose * other.support(pose.rotation.inverse() * -normal) - own.support(normal)).dot(normal);
    if size > LARGE_ENOUGH || gap() > 0.0 {
        return None;
    }
    let scale = ENLARGED / size;
    let pose = Pose::from_parts(pose.translation * scale, pose.rotation);
    let contact =
        contact_support_map_support_map(&pose, &Enlarged(own, scale), &Enlarged(other, scale), f32::MAX)?;
    Some(contact.normal1).filter(|found| found.dot(normal) < SAME)
}
