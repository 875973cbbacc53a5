//! Another mesh that must fit into the hulls as it fits into the solid.

use rayon::prelude::*;

use super::gap::Gap;
use super::obstacle::Obstacle;
use crate::Error;
use crate::decompose::tuning::FLATNESS;
use crate::geometry::{
    Bounds, EPSILON, Frame, HalfSpace, Vec3, area_vector, argmax, clip_to_all, mean, segment_crosses, unit,
};
use crate::mesh::Mesh;
use crate::solid::{Detail, Excess, Inside, Scope, Solid};

/// Shapes that overlap by less than this only touch, as far as a file's digits tell.
pub(super) const TOUCHING: f64 = 2.0 * FLATNESS;
/// How far behind each triangle the inside is probed, which shows shapes whose surfaces coincide.
const PROBE_DEPTH: f64 = 25.0 * TOUCHING;
/// Points drawn from the mate, besides its corners, to tell how near it comes.
const SAMPLES: usize = 4096;

pub(crate) struct Mate {
    /// In a frame of its own, as it may be of any size.
    solid: Solid,
    own_frame: Frame,
    frame: Frame,
    /// Its triangles near the solid, in the working `frame`.
    pub obstacle: Option<Obstacle>,
    /// About how near it comes to the solid.
    distance: f64,
}

/// The mates of `solid`, which is in `frame`. One that enters it is refused.
pub(crate) fn mates(
    meshes: &[Mesh],
    solid: &Solid,
    frame: &Frame,
    tolerance: f64,
) -> crate::Result<Vec<Mate>> {
    let mate = |(mate, mesh): (usize, &Mesh)| {
        Mate::new(mesh, solid, frame, tolerance).map_err(|Excess { point, distance }| Error::MateEnters {
            mate,
            near: frame.world(&point).into(),
            depth: distance * frame.scale,
        })
    };
    meshes.iter().enumerate().map(mate).collect()
}

impl Mate {
    /// The mate of `solid`, which is in `frame`, or else the deepest point found of one in the other.
    fn new(mesh: &Mesh, solid: &Solid, frame: &Frame, tolerance: f64) -> Result<Self, Excess> {
        let detail = Detail::COARSE;
        let (own, own_frame) = Solid::of(mesh, &mesh.bounds(), Inside::WithCavities, detail);
        let to_working = |point: &Vec3| frame.local(&own_frame.world(point));
        let to_own = |point: &Vec3| own_frame.local(&frame.world(point));
        let scale = own_frame.scale / frame.scale;

        let in_solid = deepest(&own, solid, to_working, PROBE_DEPTH / scale);
        let in_mate = deepest(solid, &own, to_own, PROBE_DEPTH)
            .map(|found| Excess { point: to_working(&found.point), distance: found.distance * scale });
        let overlap = argmax(in_solid.into_iter().chain(in_mate), |found| found.distance);
        if let Some(found) = overlap.filter(|found| found.distance > TOUCHING) {
            return Err(found);
        }

        let samples = own.surface().sample(SAMPLES, &mut fastrand::Rng::with_seed(0));
        let points = own.surface().positions.par_iter().chain(samples.par_iter().map(|sample| &sample.point));
        let from_mate = points.map(|point| solid.surface_distance(&to_working(point)));
        let from_solid =
            solid.surface().positions.par_iter().map(|point| own.surface_distance(&to_own(point)) * scale);
        let distance = from_mate.chain(from_solid).min_by(f64::total_cmp).unwrap_or(f64::INFINITY);

        // Far parts do not matter, and would be too coarse in `f32`.
        let sides = HalfSpace::around(&solid.bounds.grown(0.5));
        let near = (0..own.surface().triangles.len()).into_par_iter().flat_map_iter(|triangle| {
            let (corners, mut padded) = (own.surface().corners(triangle), Vec::new());
            Gap { solid, tolerance }
                .pad(&clip_to_all(corners.iter().map(to_working).collect(), &sides), &mut padded);
            padded
        });
        let overlap = if distance > TOUCHING { 0.5 * EPSILON } else { 2.0 * TOUCHING };
        Ok(Self {
            obstacle: Obstacle::new(near.collect(), overlap),
            solid: own,
            own_frame,
            frame: *frame,
            distance,
        })
    }

    /// Whether no hull could enter it. Where a ball does not reach, hulls stray beyond the tolerance.
    pub fn is_idle(&self, solid: &Solid, scope: Scope, tolerance: f64) -> bool {
        let is_among = self.obstacle.as_ref().is_some_and(|near| near.bounds.gap(&solid.bounds) == 0.0);
        self.distance > tolerance && !(is_among && matches!(scope, Scope::Reach(_)))
    }

    /// False if `point` is plainly far from it.
    pub fn is_near(&self, point: &Vec3) -> bool {
        self.obstacle.as_ref().is_some_and(|near| near.bounds.holds(point))
    }

    /// From `point` to the nearest point of the mate.
    pub fn way_from(&self, point: &Vec3) -> Vec3 {
        let own = self.own_frame.local(&self.frame.world(point));
        self.frame.local(&self.own_frame.world(&(own - self.solid.offset_from_surface(&own)))) - point
    }

    pub fn contains(&self, point: &Vec3) -> bool {
        self.is_near(point) && self.solid.contains(&self.own_frame.local(&self.frame.world(point)))
    }
}

/// The probe of `guest` that lies deepest in `host`, in the host's frame. A triangle is probed at a corner,
/// at `depth` behind its middle, and wherever an edge runs between two crossings of the host's surface.
fn deepest(
    guest: &Solid,
    host: &Solid,
    to_host: impl Fn(&Vec3) -> Vec3 + Sync,
    depth: f64,
) -> Option<Excess> {
    let probe = |triangle: usize| {
        let own = guest.surface().corners(triangle);
        let corners @ [a, b, c] = own.each_ref().map(&to_host);
        let bounds = Bounds::of(&corners);
        if bounds.gap(&host.bounds) > 0.0 {
            return None;
        }
        let behind = mean(&own) - unit(area_vector(&own)) * depth;
        let mut probes = vec![a];
        probes.extend(guest.contains(&behind).then(|| to_host(&behind)));
        for [from, to] in [[a, b], [b, c], [c, a]] {
            let mut crossings = vec![0.0, 1.0];
            for other in host.triangles_near(&Bounds::of([&from, &to])) {
                if segment_crosses(&from, &to, &other) {
                    let normal = area_vector(&other);
                    crossings.push(normal.dot(&(other[0] - from)) / normal.dot(&(to - from)));
                }
            }
            crossings.sort_by(f64::total_cmp);
            probes.extend(crossings.windows(2).map(|ends| from.lerp(&to, 0.5 * (ends[0] + ends[1]))));
        }
        let inside = probes.into_iter().filter(|point| host.contains(point));
        argmax(inside.map(|point| Excess { point, distance: host.surface_distance(&point) }), |found| {
            found.distance
        })
    };
    let found: Vec<Excess> = (0..guest.surface().triangles.len()).into_par_iter().filter_map(probe).collect();
    argmax(found, |found| found.distance)
}
