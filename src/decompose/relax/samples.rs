//! The points that stand for a cluster's share of the solid, and for the space near it that hulls must avoid.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::points::{Plane, Point, Points};
use crate::decompose::fit::{Limit, Tolerance};
use crate::decompose::model::Cluster;
use crate::decompose::tuning::relax::*;
use crate::geometry::{Bounds, Vec3, random_direction, random_index, unit};
use crate::mesh::Sample;
use crate::voxel::Voxel;

/// A cluster, with the points to hold in it.
pub(super) struct Member {
    pub cluster: Cluster,
    /// The least that a hull may reach from any of its corners.
    pub room: f64,
    /// About how far apart its sparse points lie.
    pub spacing: f64,
    /// The points that move the cells from the start.
    pub sparse: Points,
    /// Those that are looked at only once all the others are held.
    pub dense: Points,
    /// The planes of the first cell that was made around it.
    pub planes: Vec<Plane>,
    /// How often an attempt has been aimed at it.
    pub tries: usize,
}

impl Member {
    /// Samples the cluster's surface, and more thinly its inside.
    pub fn new(tolerance: &Tolerance, cluster: Cluster) -> Self {
        let (hull, rng) = (&cluster.rough.polytope, &mut Rng::with_seed(0));
        let room = hull.points.iter().map(|corner| tolerance.room_at(corner)).fold(f64::MAX, f64::min);
        let (spacing, mut sparse, mut dense) = (spacing(&cluster, room), Vec::new(), Points::default());
        let mut add = |sieve: &mut Sieve, point: &Vec3| {
            if sieve.admits(point) { sparse.push(*point) } else { dense.push(held(tolerance, point)) }
        };
        let sieve = &mut Sieve::new(SPARSE * spacing);
        hull.points.iter().for_each(|corner| add(sieve, corner));
        let count = (DENSE * cluster.part.area() / (spacing * spacing)) as usize;
        cluster.part.sample(count.min(MOST_SAMPLES), rng).iter().for_each(|sample| add(sieve, &sample.point));
        // Sharp edges and corners stand out between the drawn points.
        let stride = (cluster.part.cloud.len() as f64 / (VERTEX_SHARE * count as f64 + 1.0)) as usize + 1;
        cluster.part.cloud.every(stride).for_each(|vertex| add(sieve, &vertex));
        let sieve = &mut Sieve::new(2.0 * spacing);
        for _ in 0..(2.0 * hull.volume() / spacing.powi(3)) as usize {
            let [a, b] = [(); 2].map(|()| hull.points[random_index(rng, hull.points.len())]);
            let point = a.lerp(&b, rng.f64());
            if tolerance.solid.voxels.at(&point) == Voxel::Inside {
                add(sieve, &point);
            }
        }
        // Points that lie together can be tested together.
        let (axis, mut sorted) = (cluster.part.bounds.size().imax(), Points::default());
        sparse.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        sparse.iter().for_each(|point| sorted.push(held(tolerance, point)));
        Self { cluster, room, spacing, sparse: sorted, dense, planes: Vec::new(), tries: 0 }
    }

    /// Points on the border of the space that hulls may fill, near this cluster.
    pub fn patch(&self, tolerance: &Tolerance) -> Patch {
        let (spacing, rng) = (SPARSE_LIMITS * self.spacing, &mut Rng::with_seed(0));
        let count = (4.0 * self.cluster.part.area() / (spacing * spacing)) as usize;
        let (mut starts, mut sieve) = (Vec::new(), Sieve::new(spacing));
        for Sample { point, normal } in self.cluster.part.sample(count.clamp(8, MOST_SAMPLES), rng) {
            // Leaning to one side leads into holes, and around the rim of a sheet.
            let (room, way) = (tolerance.room_at(&point), unit(normal + random_direction(rng) * 0.9));
            let is_open =
                |start: &Vec3| tolerance.solid.estimate(start, room) > 0.3 * room && sieve.admits(start);
            starts.extend([point + way * room, point - way * room].into_iter().filter(is_open));
        }
        // Limits crowd together in creases, where they matter most.
        let mut sieve = Sieve::new(IN_CREASES * spacing);
        let limits = starts.iter().filter_map(|start| tolerance.limit_near(start));
        Patch::new(limits.filter(|limit| sieve.admits(&limit.point)))
    }
}

/// How far apart a cluster's points lie: between its `room` and what would give every cluster as many.
fn spacing(cluster: &Cluster, room: f64) -> f64 {
    let own = (f64::from(cluster.rough.area()) / POINTS_PER_CLUSTER).sqrt();
    let own = own.max(cluster.part.bounds.diagonal() / 64.0);
    (own * room).sqrt().clamp(0.6 * own, 2.0 * own)
}

/// A point of the solid, as one to hold.
#[inline]
pub(super) fn held(tolerance: &Tolerance, point: &Vec3) -> Point {
    Point { at: point.cast(), margin: HOLD_MARGIN * tolerance.room_at(point) as f32 }
}

/// Points to avoid that lie close together.
pub(super) struct Patch {
    pub bounds: Bounds,
    pub points: Points,
    /// For each, a plane that has it above and the solid near it below.
    pub walls: Vec<Plane>,
}

impl Patch {
    pub fn new(limits: impl IntoIterator<Item = Limit>) -> Self {
        let mut patch = Self { bounds: Bounds::EMPTY, points: Points::default(), walls: Vec::new() };
        for Limit { point, wall, room } in limits {
            patch.bounds = patch.bounds.with(&point);
            patch.points.push(Point { at: point.cast(), margin: AVOID_MARGIN * room as f32 });
            patch.walls.push(Plane::from(&wall));
        }
        patch
    }
}

/// Lets one point through from each cell of a lattice.
pub(super) struct Sieve {
    per_unit: f64,
    taken: FxHashSet<u64>,
}

impl Sieve {
    pub fn new(spacing: f64) -> Self {
        Self { per_unit: spacing.recip(), taken: FxHashSet::default() }
    }

    #[inline]
    pub fn admits(&mut self, point: &Vec3) -> bool {
        self.taken.insert(
            point.iter().fold(0, |key, along| key << 21 ^ (along * self.per_unit + 1e6) as i64 as u64),
        )
    }
}
