//! Large flat faces, and the space over them that must stay clear.

use fastrand::Rng;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::face_map::FaceMap;
use super::obstacle::Obstacle;
use crate::decompose::fit::Limit;
use crate::decompose::tuning::contact::{
    COARSE_LIFT, FACE_BAND, FACET_WIDTH, GENTLE, LARGE_FACE, LIFT, RIM_BALL, SAMPLES_PER_FACE,
};
use crate::geometry::{Bounds, EPSILON, HalfSpace, Padded, Vec3, area_vector, mean, unit};
use crate::hull::Cloud;
use crate::solid::{Scope, Solid};

pub(crate) struct FlatFace {
    pub plane: HalfSpace,
    pub map: FaceMap,
    /// How far a hull may stand over it.
    pub lift: f64,
    /// How far its own triangles do.
    stray: f64,
    /// The height up to which the space is kept clear. The tolerance sees to the rest.
    height: f64,
    /// An upright line in each open cell, unless the whole solid lies behind the plane.
    pub clearance: Option<Obstacle>,
}

/// The large flat faces that have room above them somewhere. `cloud` holds the solid's points.
pub(super) fn flat_faces(solid: &Solid, cloud: &Cloud, scope: Scope, tolerance: f64) -> Vec<FlatFace> {
    let face = |plane: HalfSpace| {
        let (plane, triangles) = triangles_in(solid, plane)?;
        let (map, lift) = (FaceMap::new(plane, &triangles), LIFT.max(COARSE_LIFT * tolerance.min(1.0)));
        let stray = HalfSpace::tangent(triangles.as_flattened(), plane.normal).offset - plane.offset;
        // Only the ball shows that there is room, so the lines end within it.
        let height = tolerance.min(1.5 * RIM_BALL);
        let mut face = FlatFace { plane, map, lift, stray, height, clearance: None };
        if plane.height(&cloud.support(&plane.normal).1) > lift {
            face.keep_clear(solid, scope);
        }
        face.map.has_open().then_some(face)
    };
    likely_planes(solid).into_par_iter().filter_map(face).collect()
}

/// The planes that several samples of the surface share.
fn likely_planes(solid: &Solid) -> Vec<HalfSpace> {
    let count = (SAMPLES_PER_FACE * solid.area / LARGE_FACE) as usize;
    let (mut planes, mut hits) = (Vec::<HalfSpace>::new(), FxHashMap::default());
    for sample in solid.surface().sample(count.min(1 << 16), &mut Rng::with_seed(0)) {
        let plane = HalfSpace::through(&sample.point, sample.normal);
        let hits = hits.entry(plane.key()).or_insert(0.0);
        *hits += 1.0;
        let is_known = |known: &HalfSpace| {
            known.normal.dot(&plane.normal) > 1.0 - 1e-6 && known.height(&sample.point).abs() < FACE_BAND
        };
        if *hits > 0.4 * SAMPLES_PER_FACE && !planes.iter().any(is_known) {
            planes.push(plane);
        }
    }
    planes
}

/// The triangles that lie in `plane` and the plane that fits them, if they make a large face.
fn triangles_in(solid: &Solid, plane: HalfSpace) -> Option<(HalfSpace, Vec<[Vec3; 3]>)> {
    let near = solid.triangles_within(&plane.both_sides().map(|side| side.raised(FACE_BAND)));
    let lies_in = |corners: &[Vec3; 3]| {
        corners.iter().all(|corner| plane.height(corner).abs() <= FACE_BAND)
            && unit(area_vector(corners)).dot(&plane.normal) > 0.9999
    };
    let triangles: Vec<[Vec3; 3]> = near.iter().copied().filter(lies_in).collect();
    let area: Vec3 = triangles.iter().map(area_vector).sum();
    let fitted = HalfSpace::through(&mean(triangles.as_flattened()), unit(area));
    let length = Bounds::of(triangles.as_flattened()).diagonal();
    let is_facet = || area.norm() < FACET_WIDTH * length && gentle_border(&near, &fitted) > 1.5 * length;
    (area.norm() >= LARGE_FACE && !is_facet()).then_some((fitted, triangles))
}

/// The length of the edges from which the surface rises gently out of `plane`. A facet of a bore has one
/// along each side.
fn gentle_border(triangles: &[[Vec3; 3]], plane: &HalfSpace) -> f64 {
    let rising = |corners @ [a, b, c]: [Vec3; 3]| {
        let is_border = |[from, to, tip]: &[Vec3; 3]| {
            plane.height(from).abs().max(plane.height(to).abs()) <= FACE_BAND && plane.height(tip) > FACE_BAND
        };
        let [from, to, _] = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find(is_border)?;
        GENTLE.contains(&unit(area_vector(&corners)).dot(&plane.normal)).then(|| (to - from).norm())
    };
    triangles.iter().copied().filter_map(rising).sum()
}

impl FlatFace {
    /// Whether `point` is in the space that must stay clear, to within a cell.
    #[inline]
    pub fn is_under(&self, point: &Vec3) -> bool {
        // One comparison that seldom holds is far quicker than two that each hold half the time.
        let middle = 0.5 * self.height + self.lift;
        (self.plane.height(point) - middle).abs() < middle - 2.0 * self.lift && self.map.is_open(point)
    }

    /// Points just over the face: all along the rim of the space that must stay clear, and thinly within it.
    /// Where that space is tall, there are more at its top.
    pub fn limits(&self) -> impl Iterator<Item = Limit> {
        let rise = (self.height > 0.5 * RIM_BALL).then(|| self.plane.normal * (self.height - self.lift));
        self.clearance.iter().flat_map(|_| self.map.open_samples()).flat_map(move |foot| {
            let low = self.limit_over(&foot);
            [low].into_iter().chain(rise.map(|rise| Limit { point: low.point + rise, ..low }))
        })
    }

    /// The lowest point over `point` that must stay clear.
    pub fn limit_over(&self, point: &Vec3) -> Limit {
        let point = point + self.plane.normal * (self.lift - self.plane.height(point));
        Limit { point, wall: self.plane.raised(self.stray + 0.5 * EPSILON), room: self.lift }
    }

    /// Puts a line in each cell that a ball can touch, and closes the rest.
    fn keep_clear(&mut self, solid: &Solid, scope: Scope) {
        // A hull may reach up to the first line, so that must lie within the promised rim.
        let radius = RIM_BALL - 0.7 * self.map.cell;
        let (floor, needed, cell) = (self.plane.raised(0.5 * LIFT), radius - 0.5 * LIFT, self.map.cell);
        // A ball that has room to spare shows that the balls around it are clear too.
        const RECENT_BALLS: usize = 32;
        let (mut lines, mut clear) = (Vec::new(), Vec::new());
        self.map.retain_open(|foot| {
            let [bottom, top, ball] = [self.lift, self.height.max(self.lift), radius]
                .map(|height| foot + self.plane.normal * height);
            let mut is_clear = || {
                let is_known =
                    |(centre, spare): &(Vec3, f64)| (ball - centre).norm_squared() <= spare * spare;
                clear.iter().rev().take(RECENT_BALLS).any(is_known) || {
                    let spare = solid.distance_above(&ball, &floor, 2.0 * radius) - needed;
                    clear.extend((spare > cell).then_some((ball, spare)));
                    spare >= 0.0
                }
            };
            let is_open =
                scope.ceiling(&ball) >= 0.98 * radius && solid.rough_distance(&ball) >= needed && is_clear();
            lines.extend(is_open.then_some(Padded::from([bottom, top, top])));
            is_open
        });
        self.clearance = Obstacle::new(lines, EPSILON);
    }
}
