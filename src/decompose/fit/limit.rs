//! Points on the border of the space that hulls may fill, whichever setting draws that border.

use super::tolerance::Tolerance;
use crate::decompose::tuning::contact::{FREE_GAP, RIM_BALL};
use crate::decompose::tuning::fit::LIMIT_SHARE;
use crate::geometry::{HalfSpace, Vec3, argmax, nearest_above, unit};
use crate::solid::Scope;

/// A point that no hull may hold.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub point: Vec3,
    /// It has the point above it, and the solid near the point below.
    pub wall: HalfSpace,
    /// How far the point is from the solid.
    pub room: f64,
}

impl Limit {
    /// The limit that is `room` from `foot` along `normal`.
    fn over(foot: Vec3, normal: Vec3, room: f64) -> Self {
        let point = foot + normal * (LIMIT_SHARE * room);
        Self { point, wall: HalfSpace::through(&point, normal).raised(-0.5 * room), room }
    }

    /// The limit, moved towards the solid by this `share` of its room.
    pub fn closer(self, share: f64) -> Self {
        Self { point: self.point - self.wall.normal * (share * self.room), ..self }
    }
}

impl Tolerance<'_> {
    /// How far a hull may reach from this point of the solid.
    #[inline]
    pub fn room_at(&self, foot: &Vec3) -> f64 {
        // Beside a flat face only the rim is free, however coarse the tolerance is.
        let allowed = self.at(foot).min(if self.flat_faces.is_empty() { f64::MAX } else { 0.5 * RIM_BALL });
        self.way_to_a_mate(foot).map_or(allowed, |way| self.room_in(way.norm()).min(allowed))
    }

    fn way_to_a_mate(&self, point: &Vec3) -> Option<Vec3> {
        let near = self.mates.iter().filter(|mate| mate.is_near(point));
        argmax(near.map(|mate| mate.way_from(point)), |way| -way.norm())
    }

    /// How much of a gap between the solid and a mate a hull may take.
    fn room_in(&self, gap: f64) -> f64 {
        (gap - FREE_GAP * gap.min(self.general)).max(0.01 * self.general)
    }

    /// The plane that has `point` below it, and the nearest part of a mate above it with a thin layer of the solid.
    pub fn wall_before_mate(&self, point: &Vec3) -> Option<HalfSpace> {
        let way = argmax(self.mates.iter().map(|mate| mate.way_from(point)), |way| -way.norm())?;
        let gap = self.solid.surface_distance(&(point + way)).min(self.general);
        Some(HalfSpace::through(&(point + way), unit(way)).raised(-gap - 0.25 * self.general))
            .filter(|wall| wall.height(point) < 0.0)
    }

    /// The limit a tenth short of a `point` that must stay clear, on the way from the solid along `normal`.
    pub fn limit_before(&self, point: &Vec3, normal: Vec3) -> Limit {
        let room = self.solid.surface_distance(point).max(0.01 * self.general);
        Limit::over(point - normal * (1.1 * room), normal, room)
    }

    /// The limit near `start`, if there is one.
    pub fn limit_near(&self, start: &Vec3) -> Option<Limit> {
        let (room, offset) = (self.at(start), self.solid.offset_from_surface(start));
        let foot = start - offset;
        if let Some(way) = self.way_to_a_mate(&foot).filter(|way| self.room_in(way.norm()) < room) {
            let gap = self.solid.offset_from_surface(&(foot + way));
            let limit = Limit::over(foot + way - gap, unit(gap), self.room_in(gap.norm()));
            return Some(limit).filter(|limit| gap.norm() > limit.room);
        }
        let limit = self.clear_of_walls(start, offset, room);
        match self.scope {
            Scope::Reach(reach)
                if room == self.general
                    && limit.is_none_or(|limit| reach.depth(&limit.point) < 0.97 * room) =>
            {
                let (foot, normal) = reach.surface_near(start)?;
                Some(Limit::over(foot, normal, room))
                    .filter(|limit| self.solid.distance(&limit.point) > 0.9 * room)
            }
            _ => limit,
        }
    }

    /// The limit near `start`, which is `offset` from the surface. In a corner it is moved clear of each wall
    /// in turn.
    fn clear_of_walls(&self, start: &Vec3, mut offset: Vec3, room: f64) -> Option<Limit> {
        const WALLS: usize = 3;
        let (mut point, mut walls) = (*start, Vec::new());
        while offset.norm() < 0.98 * room {
            walls.push((unit(offset), unit(offset).dot(&(point - offset)) + room));
            point = nearest_above(&walls, *start);
            if walls.len() > WALLS || (point - start).norm() > 2.0 * room {
                return None;
            }
            offset = self.solid.offset_from_surface(&point);
        }
        Some(Limit::over(point - offset, unit(offset), room))
            .filter(|limit| !self.solid.contains(&limit.point))
    }
}
