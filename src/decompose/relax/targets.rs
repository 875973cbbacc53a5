//! The points that the cells of one attempt must hold, and those that they must avoid.

use super::points::{Mask, Plane, Point, Points, combine, members};
use super::samples::{Member, Patch};
use crate::decompose::tuning::relax::*;
use crate::geometry::{HalfSpace, Vec3};
use crate::hull::{Cloud, inner_hull};

#[derive(Default)]
pub(super) struct Targets {
    pub hold: Points,
    pub avoid: Points,
    /// For each point to avoid, a plane that has it above and the solid near it below.
    pub walls: Vec<Plane>,
    /// About how far hulls may reach from the solid here.
    pub room: f32,
    /// The longest step of a plane. It is the same, or more where the samples are far apart.
    pub scale: f32,
}

impl Targets {
    /// The sparse samples of the `group`, and those of the `patches` that a hull of some of it could reach.
    pub fn new(group: &[&Member], patches: &[Patch]) -> Self {
        let mut targets = Self {
            room: group[0].room as f32,
            scale: group[0].room.max(STRIDE * group[0].spacing) as f32,
            ..Self::default()
        };
        group.iter().flat_map(|member| member.sparse.iter()).for_each(|point| targets.hold.push(point));

        let corners = group.iter().flat_map(|member| &member.cluster.rough.polytope.points);
        let cloud = Cloud::new(&corners.copied().collect::<Vec<_>>());
        let tangent = |normal: Vec3| Plane::from(&HalfSpace::through(&cloud.support(&normal).1, normal));
        let outline = inner_hull(&cloud, OUTLINE * cloud.bounds().diagonal()).faces;
        let outline: Vec<Plane> =
            outline.iter().map(|face| tangent(face.plane.normal).raised(targets.band())).collect();
        let (mut within, mut outside) = (Mask::new(), Mask::new());
        let bounds = cloud.bounds().grown(group[0].room);
        for patch in patches.iter().filter(|patch| patch.bounds.gap(&bounds) == 0.0) {
            patch.points.all(&mut within);
            outside.clone_from(&within);
            patch.points.remove_within(&outline, &mut outside);
            combine(&mut within, &outside, |all, outside| all & !outside);
            targets.add(patch, members(&within));
        }
        targets
    }

    /// Adds these points of `patch`.
    pub fn add(&mut self, patch: &Patch, indices: impl Iterator<Item = usize>) {
        for index in indices {
            self.avoid.push(patch.points.get(index));
            self.walls.push(patch.walls[index]);
        }
    }

    /// How near a point must be for a plane to heed it.
    #[inline]
    pub fn band(&self) -> f32 {
        BAND * (self.scale * self.room).sqrt()
    }

    /// Whether a point to avoid leaves so little room that only its own wall will pass it, as over a flat face.
    #[inline]
    pub fn is_cramped(&self, index: usize) -> bool {
        self.avoid.get(index).margin < CRAMPED * self.room
    }

    /// The points to avoid, each moved by this `share` of the way to the solid.
    pub fn closer(&self, share: f32) -> Points {
        let mut moved = Points::default();
        for (index, (Point { at, margin }, wall)) in self.avoid.iter().zip(&self.walls).enumerate() {
            let way = if self.is_cramped(index) { 0.0 } else { share * margin / AVOID_MARGIN };
            moved.push(Point { at: at - wall.normal * way, margin });
        }
        moved
    }
}
