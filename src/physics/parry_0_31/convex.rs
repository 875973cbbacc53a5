//! A hull as parry's contact generation needs it.
//!
//! parry takes the normal of two shapes from the gap between them. Where they just touch, that gap is rounding
//! error, and the normal may point anywhere, even backwards. So parry is shown a core that lies a thin skin
//! inside the hull, and takes the normal from that. The contact points come from the true faces.

use parry3d::math::Vector;
use parry3d::shape::{PackedFeatureId, PolygonalFeature};
use parry3d::utils::point_cloud_support_point_id;

use super::narrow;
use crate::Hull;
use crate::geometry::{Bounds, HalfSpace, Vec3};

/// The skin's thickness as a share of the hull's diagonal. `f32` then gives normals to about a thousandth.
const SKIN: f64 = 2e-4;
/// The farthest that the core may draw back from a knife's edge, in the same unit. The skin is thinned to suit.
const RECESS: f64 = 2e-3;
/// The angles, in radians, by which a normal is corrected. Less throws nothing, and more is a true tilt.
const NOISE: std::ops::Range<f32> = 3e-3..0.2;
/// A shape is small if its middle is within this share of the hull's diagonal.
const SMALL: f32 = 0.05;

pub(super) struct Convex {
    points: Vec<Vector>,
    /// The same points, at least `skin` inside every face.
    core: Vec<Vector>,
    pub diagonal: f32,
    pub skin: f32,
    pub faces: Vec<Face>,
    /// The corners of all faces, one face after the other.
    corners: Vec<u32>,
}

pub(super) struct Face {
    pub normal: Vector,
    offset: f32,
    corners: std::ops::Range<usize>,
}

impl Face {
    pub fn height(&self, point: Vector) -> f32 {
        self.normal.dot(point) - self.offset
    }
}

impl Convex {
    /// `hull` must lie around zero.
    pub fn new(hull: &Hull) -> Self {
        let (points, planes) = (hull.points(), hull.planes());
        let room = planes.iter().map(|plane| plane.offset).fold(f64::MAX, f64::min);
        let diagonal = Bounds::of(&points).diagonal();
        let skin = (SKIN * diagonal).min(0.25 * room).max(0.0);
        let recess =
            points.iter().map(|point| (sunk(*point, &planes, skin) - point).norm()).fold(0.0, f64::max);
        let skin = skin * (RECESS * diagonal / recess).min(1.0);
        let (mut faces, mut corners) = (Vec::with_capacity(planes.len()), Vec::new());
        for (polygon, plane) in hull.polygons().zip(&planes) {
            let own = corners.len()..corners.len() + polygon.len();
            corners.extend(polygon);
            faces.push(Face { normal: narrow(&plane.normal), offset: plane.offset as f32, corners: own });
        }
        let core = points.iter().map(|point| narrow(&sunk(*point, &planes, skin))).collect();
        Self {
            points: points.iter().map(narrow).collect(),
            core,
            diagonal: diagonal as f32,
            skin: skin as f32,
            faces,
            corners,
        }
    }

    /// The point of the core that lies farthest along `direction`.
    pub fn support(&self, direction: Vector) -> Vector {
        self.core[point_cloud_support_point_id(direction, &self.core)]
    }

    /// The face that `point` is highest above, and that height. It is negative inside.
    pub fn highest(&self, point: Vector) -> (&Face, f32) {
        let heights = self.faces.iter().map(|face| (face, face.height(point)));
        heights.fold((&self.faces[0], f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
    }

    /// The point of the surface that is nearest to `point`, and whether that is inside.
    pub fn project(&self, point: Vector) -> (Vector, bool) {
        let (top, height) = self.highest(point);
        let foot = point - top.normal * height;
        if height <= 0.0 || self.edges_facing(top, point).next().is_none() {
            return (foot, height <= 0.0);
        }
        let visible = self.faces.iter().filter(|face| face.height(point) > 0.0);
        let mut nearest = (foot, f32::MAX);
        for [from, to] in visible.flat_map(|face| self.edges_facing(face, point)) {
            let along = (point - from).dot(to - from) / from.distance_squared(to);
            let on_edge = from.lerp(to, along.clamp(0.0, 1.0));
            if on_edge.distance_squared(point) < nearest.1 {
                nearest = (on_edge, on_edge.distance_squared(point));
            }
        }
        // Rounding can rank a face just over the one that the point really lies above.
        let mut level = self.faces.iter().filter(|face| face.height(point) > height - 0.1 * self.skin);
        let under = level.find(|face| self.edges_facing(face, point).next().is_none());
        (under.map_or(nearest.0, |face| point - face.normal * face.height(point)), false)
    }

    /// The normal of the face under a small shape's `middle`, if `normal` differs from it by noise. On a
    /// wide hull with a thin skin there is some. `nearest` is the middle's projection.
    pub fn steadied(&self, normal: Vector, nearest: Vector, middle: Vector) -> Option<Vector> {
        let (up, height) = (middle - nearest).normalize_and_length();
        if height > SMALL * self.diagonal || !NOISE.contains(&up.distance(normal)) {
            return None;
        }
        Some(self.highest(middle).0.normal).filter(|face| face.distance(up) < NOISE.start)
    }

    /// The edges of `face` that `point` lies outside of, seen along the face's normal.
    fn edges_facing(&self, face: &Face, point: Vector) -> impl Iterator<Item = [Vector; 2]> {
        let (ring, normal) = (&self.corners[face.corners.clone()], face.normal);
        let ends = ring.iter().zip(ring[1..].iter().chain(&ring[..1]));
        let edges = ends.map(|(&from, &to)| [from, to].map(|end| self.points[end as usize]));
        edges.filter(move |&[from, to]| (to - from).cross(point - from).dot(normal) < 0.0)
    }

    /// The face at `touch` that looks most along `normal`, less the skin, which parry adds along that normal.
    /// `other` is the middle of the shape that touches there.
    pub fn feature(&self, normal: Vector, touch: Vector, other: Option<Vector>) -> PolygonalFeature {
        // parry finds `touch` before the normal is corrected.
        let farthest = self.support(normal);
        let touch = if (farthest - touch).dot(normal) > 0.02 * self.diagonal { farthest } else { touch };
        let mut best = (0, f32::MIN);
        for (id, face) in self.faces.iter().enumerate() {
            let is_away = face.height(touch) < -4.0 * self.skin;
            let score = face.normal.dot(normal) - if is_away { 2.0 } else { 0.0 };
            if score > best.1 {
                best = (id, score);
            }
        }
        let face = &self.faces[best.0];
        let mut feature =
            PolygonalFeature { fid: PackedFeatureId::face(best.0 as u32), ..Default::default() };
        let mut add = |at: usize| {
            let (corner, slot) = (self.corners[at], feature.num_vertices);
            feature.vertices[slot] = self.points[corner as usize] - normal * self.skin;
            feature.vids[slot] = PackedFeatureId::vertex(corner);
            feature.eids[slot] = PackedFeatureId::edge(at as u32);
            feature.num_vertices += 1;
        };
        match face.corners.len() {
            ..=4 => face.corners.clone().for_each(add),
            _ => self.four_corners(face, other.unwrap_or(touch)).into_iter().for_each(&mut add),
        }
        feature
    }

    /// The same for a half-space, to which parry adds no point of its own, so the lowest corner must be there.
    pub fn lowest(&self, normal: Vector) -> PolygonalFeature {
        let lowest = point_cloud_support_point_id(normal, &self.points);
        let (mut feature, point) = (self.feature(normal, self.core[lowest], None), self.points[lowest]);
        let (id, count) = (PackedFeatureId::vertex(lowest as u32), feature.num_vertices);
        let distance = |slot: &usize| feature.vertices[*slot].distance_squared(point).to_bits();
        let slot = (0..count).min_by_key(distance).unwrap_or(0);
        (feature.vertices[slot], feature.vids[slot]) = (point - normal * self.skin, id);
        feature
    }

    /// parry takes only four corners of a face. These leave out little of it, and least around its middle, on
    /// which its own body stands, and under `other`, which may stand on it.
    fn four_corners(&self, face: &Face, other: Vector) -> Vec<usize> {
        let point = |at: usize| self.points[self.corners[at] as usize];
        let mut ring: Vec<usize> = face.corners.clone().collect();
        let middle = ring.iter().map(|&at| point(at)).sum::<Vector>() / ring.len() as f32;
        let radius = ring.iter().map(|&at| point(at).distance(middle)).fold(0.0, f32::max);
        // A shape that is larger than the face covers it, or crosses it anywhere.
        let is_small = other.distance(middle) < 1.5 * radius;
        let loss = |ring: &[usize], at: usize| {
            let [from, tip, to] = [ring.len() - 1, 0, 1].map(|step| point(ring[(at + step) % ring.len()]));
            let (inward, length) = face.normal.cross(to - from).normalize_and_length();
            let weight = |kept: Vector| (inward.dot(kept - from).max(0.0) / radius + 0.01).powi(-2);
            length * inward.dot(from - tip) * (weight(middle) + if is_small { weight(other) } else { 0.0 })
        };
        let mut losses: Vec<f32> = (0..ring.len()).map(|at| loss(&ring, at)).collect();
        while ring.len() > 4 {
            let least = (0..ring.len()).min_by(|&a, &b| losses[a].total_cmp(&losses[b])).unwrap_or(0);
            ring.remove(least);
            losses.remove(least);
            for beside in [least + ring.len() - 1, least].map(|at| at % ring.len()) {
                losses[beside] = loss(&ring, beside);
            }
        }
        ring
    }
}

/// `point` moved a short way, until it is `depth` behind all the `planes`, which zero is too.
fn sunk(mut point: Vec3, planes: &[HalfSpace], depth: f64) -> Vec3 {
    let near: Vec<_> = planes.iter().filter(|plane| plane.height(&point) > -4.0 * depth).collect();
    for plane in near.iter().cycle().take(4 * near.len()) {
        point -= plane.normal * (plane.height(&point) + depth).max(0.0);
    }
    // At a sharp tip that is too slow, and the way to the middle does the rest.
    let reach = |plane: &HalfSpace| plane.normal.dot(&point) / (plane.offset - depth);
    point / planes.iter().map(reach).fold(1.0, f64::max)
}
