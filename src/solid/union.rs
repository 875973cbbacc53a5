//! The boundary of an enclosure's solid, where its shells cross or touch each other or themselves.
//!
//! Each triangle is cut along the others that meet it, and each part is judged by the crossings on its
//! two sides. Triangles are trimmed one by one, so the parts must be stitched afterwards.

use super::winding::{Counts, Group, Winding};
use crate::geometry::{
    Bounds, EPSILON, HalfSpace, Side, Vec3, area_vector, argmax, clip_polygon, mean, unit,
};

/// A point this near a plane lies in it.
pub(crate) const NEAR: f64 = EPSILON;
/// A triangle that is narrower has no side to judge.
const NARROWEST: f64 = 1e-4 * EPSILON;
/// Directions at a slant to every likely face. Some one of them is steep to any face.
const WAYS: [Vec3; 3] =
    [Vec3::new(0.577, 0.803, 1.0), Vec3::new(-0.911, 0.347, 1.0), Vec3::new(0.293, -0.859, 1.0)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The solid is behind it.
    Boundary,
    /// The solid is in front of it.
    InsideOut,
    /// Both sides are empty.
    Sheet,
    /// Both sides are solid, or another triangle bounds the solid there.
    Buried,
}

/// A triangle, or a convex part of one.
pub(crate) struct Trimmed {
    /// Its place in the tree.
    pub triangle: usize,
    pub role: Role,
    /// `None` for the whole triangle.
    pub ring: Option<Vec<Vec3>>,
}

type Segment = [Vec3; 2];

/// `None` if the triangle has no area.
fn plane_of(corners: &[Vec3; 3]) -> Option<HalfSpace> {
    let normal = area_vector(corners);
    let is_wide = normal.norm_squared() > NARROWEST * NARROWEST * Bounds::of(corners).size().norm_squared();
    is_wide.then(|| HalfSpace::through(&corners[0], unit(normal)))
}

impl Winding {
    /// Adds the parts of one of the tree's triangles that are not buried.
    pub fn trim(&self, triangle: usize, kept: &mut Vec<Trimmed>) {
        let corners = self.tree.surface.corners(triangle);
        let Some(plane) = plane_of(&corners) else { return };
        let (segments, coplanar) = self.contacts(triangle, &plane);
        let rings = cut_along(corners.to_vec(), segments, &plane.normal);
        let roles: Vec<Role> =
            rings.iter().map(|ring| self.role(triangle, &plane, &mean(ring), &coplanar)).collect();
        if roles.iter().all(|role| *role == roles[0]) {
            kept.extend((roles[0] != Role::Buried).then_some(Trimmed {
                triangle,
                role: roles[0],
                ring: None,
            }));
            return;
        }
        let parts = rings.into_iter().zip(roles).filter(|(_, role)| *role != Role::Buried);
        kept.extend(parts.map(|(ring, role)| Trimmed { triangle, role, ring: Some(ring) }));
    }

    /// The lines in a triangle's plane along which its role may change, and the triangles in that plane, in order.
    fn contacts(&self, triangle: usize, plane: &HalfSpace) -> (Vec<Segment>, Vec<usize>) {
        let own = self.tree.surface.corners(triangle);
        let (mut segments, mut coplanar) = (Vec::new(), vec![triangle]);
        let slab = plane.both_sides().map(|side| side.raised(2.0 * NEAR));
        self.tree.find_within(&slab, &Bounds::of(&own).grown(2.0 * NEAR), &mut |other| {
            if other == triangle || self.group(other) == Group::SHEET {
                return false;
            }
            let corners @ [a, b, c] = self.tree.surface.corners(other);
            let Some(their_plane) = plane_of(&corners) else { return false };
            let heights = corners.map(|corner| plane.height(&corner));
            let our_heights = own.map(|corner| their_plane.height(&corner));
            let lies = |heights: &[f64; 3]| heights.iter().all(|height| height.abs() <= NEAR);
            let facing = plane.normal.dot(&their_plane.normal);
            if (lies(&heights) || lies(&our_heights)) && facing.abs() > 0.99 {
                coplanar.push(other);
                // Of two triangles that face alike, the later gives way to the earlier.
                if facing > 0.0 && self.tree.source(other) < self.tree.source(triangle) {
                    segments.extend([[a, b], [b, c], [c, a]]);
                }
            } else if our_heights.iter().any(|&height| height > 0.0)
                && our_heights.iter().any(|&height| height < 0.0)
            {
                segments.extend(section(&corners, heights));
            }
            false
        });
        coplanar.sort_unstable();
        (segments, coplanar)
    }

    fn role(&self, triangle: usize, plane: &HalfSpace, point: &Vec3, coplanar: &[usize]) -> Role {
        let way = argmax(WAYS, |way| way.dot(&plane.normal).abs()).unwrap_or(WAYS[0]);
        let facing = if plane.normal.dot(&way) > 0.0 { 1 } else { -1 };
        // The ray starts under the triangles that coincide here. Those that it meets before them are passed over.
        let start = point - way * (8.0 * NEAR);
        let (mut above, mut here) = (Counts::default(), vec![(triangle, facing)]);
        self.tree.for_each_above(&start, way, |other, sign| match coplanar.binary_search(&other) {
            Ok(_) if other == triangle => {}
            Ok(_) => here.push((other, sign)),
            Err(_) => {
                let corners = self.tree.surface.corners(other);
                if f64::from(sign) * area_vector(&corners).dot(&(corners[0] - point)) > 0.0 {
                    above.add(self.group(other), sign);
                }
            }
        });
        let is_solid_above = above.is_solid();
        here.iter().for_each(|&(other, sign)| above.add(self.group(other), sign));
        let outward = match (above.is_solid(), is_solid_above) {
            (false, false) => return Role::Sheet,
            (true, true) => return Role::Buried,
            (true, false) => 1,
            (false, true) => -1,
        };
        let enclosing = here.iter().filter(|(other, _)| self.group(*other) != Group::SHEET);
        match enclosing.min_by_key(|&&(other, sign)| (sign != outward, self.tree.source(other))) {
            Some(&(first, _)) if first != triangle => Role::Buried,
            _ if facing == outward => Role::Boundary,
            _ => Role::InsideOut,
        }
    }
}

/// Where a triangle, with its corners at these heights over a plane, meets that plane.
fn section(corners: &[Vec3; 3], heights: [f64; 3]) -> Option<Segment> {
    let sides = heights.map(|height| Side::of(height, NEAR));
    let mut ends = (0..3).filter_map(|at| {
        let next = (at + 1) % 3;
        match (sides[at], sides[next]) {
            (Side::On, _) => Some(corners[at]),
            (Side::Below, Side::Above) | (Side::Above, Side::Below) => {
                Some(corners[at].lerp(&corners[next], heights[at] / (heights[at] - heights[next])))
            }
            _ => None,
        }
    });
    Some([ends.next()?, ends.next()?])
}

/// Convex rings that fill `ring`, and that no segment passes through.
fn cut_along(ring: Vec<Vec3>, mut segments: Vec<Segment>, normal: &Vec3) -> Vec<Vec<Vec3>> {
    for at in 0..ring.len() {
        if !segments.is_empty() {
            keep_within(&mut segments, &wall_on(&[ring[at], ring[(at + 1) % ring.len()]], normal));
        }
    }
    let (mut waiting, mut rings) = (vec![(ring, segments)], Vec::new());
    while let Some((ring, mut segments)) = waiting.pop() {
        if segments.is_empty() {
            rings.push(ring);
            continue;
        }
        let wall = wall_on(&segments.swap_remove(segments.len() / 2), normal);
        let reaches = |side: &HalfSpace| ring.iter().any(|corner| side.height(corner) > NEAR);
        if !wall.both_sides().iter().all(reaches) {
            waiting.push((ring, segments));
            continue;
        }
        for (half, side) in clip_polygon(&ring, &wall).into_iter().zip(wall.both_sides()) {
            let mut own = segments.clone();
            keep_within(&mut own, &side);
            waiting.push((half, own));
        }
    }
    rings
}

/// The half-space that stands on a segment, and holds what is to its left.
fn wall_on([from, to]: &Segment, normal: &Vec3) -> HalfSpace {
    HalfSpace::through(from, unit((to - from).cross(normal)))
}

/// Shortens the segments to their parts in `side`, and drops those that only graze it.
fn keep_within(segments: &mut Vec<Segment>, side: &HalfSpace) {
    segments.retain_mut(|[from, to]| {
        let [start, end] = [side.height(from), side.height(to)];
        if start >= -NEAR && end >= -NEAR {
            return false;
        }
        if start.max(end) > 0.0 {
            let crossing = from.lerp(to, start / (start - end));
            *(if start > 0.0 { from } else { to }) = crossing;
        }
        true
    });
}
