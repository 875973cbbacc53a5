//! Which limbs touch in a pose.

use super::Ragdoll;
use crate::Hull;
use crate::geometry::{Bounds, Padded, Vec3, argmax, mean, near_pairs, separation};
use crate::scene::Pose;

/// Limbs touch if they are nearer than this share of the ragdoll's diagonal, as engines make contacts a little early.
const NEAR: f64 = 0.004;

impl Ragdoll {
    /// The pairs that are excluded, and those that touch or nearly do in these `poses` and that no joint holds.
    pub(crate) fn excluded_in(&self, poses: &[Pose]) -> Vec<[usize; 2]> {
        let mut parts: Vec<(usize, Hull)> = Vec::new();
        for (at, (limb, pose)) in self.limbs.iter().zip(poses).enumerate() {
            let placed = limb.parts.transformed(&pose.rigid().into());
            parts.extend(placed.shapes().fine_hulls().iter().map(|hull| (at, hull.clone())));
        }
        let boxes: Vec<(usize, Bounds)> =
            parts.iter().map(|(_, hull)| Bounds::of(&hull.points())).enumerate().collect();
        let gap = NEAR * Bounds::of_boxes(boxes.iter().map(|(_, bounds)| *bounds)).diagonal();
        let mut pairs = self.excluded.clone();
        for [one, other] in near_pairs(boxes, gap).into_iter().map(|pair| pair.map(|at| &parts[at])) {
            let pair = [one.0.min(other.0), one.0.max(other.0)];
            let is_held =
                pair[0] == pair[1] || self.limbs[pair[1]].joint.is_some_and(|joint| joint.parent == pair[0]);
            if !is_held && !pairs.contains(&pair) && are_near(&one.1, &other.1, gap) {
                pairs.push(pair);
            }
        }
        pairs.sort_unstable();
        pairs
    }
}

fn are_near(one: &Hull, other: &Hull, gap: f64) -> bool {
    let points = one.points();
    let (start, support) =
        (mean(&points), |way: &Vec3| argmax(&points, |point| way.dot(point)).copied().unwrap_or(points[0]));
    let meets = |corners| separation(support, &start, &Padded { corners, radii: [gap; 3] }, 0.0).is_none();
    other.height()(&start) < 0.0 || other.faces().any(meets)
}
