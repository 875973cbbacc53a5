//! Bodies cross the seams of floors in rapier.

use std::ops::Range;

use hullsmith::parry_0_31::{Union, compound};
use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};
use hullsmith::{Decomposition, Params, ShapeKind, convex_hull, decompose};
use rayon::prelude::*;

use crate::scenes::{self, Floor, RADIUS};
use crate::shapes::{Point, cuboid};

fn narrow(point: Point) -> Vector {
    <[f32; 3]>::from(point.cast()).into()
}

/// The worst of some crossings: the hop and the sinking in metres, and the share of the speed that was lost.
#[derive(Clone, Copy, Debug, Default)]
struct Worst([f32; 3]);

impl Worst {
    fn and(self, other: Self) -> Self {
        Self([0, 1, 2].map(|at| self.0[at].max(other.0[at])))
    }

    fn is_smooth(self) -> bool {
        self.0[0] < 0.005 && self.0[1] < 0.005 && self.0[2] < 0.05
    }
}

/// Sends a ball, a box and a capsule along each lane.
fn cross(floor: &Floor, (shape, origin): (SharedShape, [f64; 3]), seed: u64) -> Worst {
    let (rng, radius) = (&mut fastrand::Rng::with_seed(seed), RADIUS as f32);
    let (turn, place) = (floor.turn.cast::<f32>(), Pose::from_translation(narrow(origin.into())));
    let turn = Rotation::from_array(turn.coords.into());
    let up = turn * Vector::Y;
    let bodies = [
        SharedShape::ball(radius),
        SharedShape::cuboid(radius, radius, radius),
        SharedShape::capsule_x(radius, radius),
    ];
    let mut worst = Worst::default();
    for [from, to] in floor.lanes.iter().map(|ends| ends.map(narrow)) {
        let (way, length) = (to - from).normalize_and_length();
        for body in &bodies {
            let speed = 2.0 + 13.0 * rng.f32();
            let mut world = PhysicsWorld { gravity: up * -9.81, ..PhysicsWorld::new() };
            world.insert_collider(ColliderBuilder::new(shape.clone()).position(place).friction(0.0), None);
            let yaw = Rotation::from_rotation_y(rng.f32() * std::f32::consts::TAU);
            let start = Pose::from_parts(from + up * radius, turn * yaw);
            let moving = RigidBodyBuilder::dynamic().pose(start).linvel(way * speed);
            let (handle, _) = world.insert(moving, ColliderBuilder::new(body.clone()).friction(0.0));
            for _ in 0..(60.0 * length / speed) as usize {
                world.step();
                let moved = &world.bodies[handle];
                let (height, kept) = (moved.translation().dot(up) - radius, moved.linvel().dot(way) / speed);
                worst = worst.and(Worst([height, -height, 1.0 - kept]));
            }
        }
    }
    worst
}

/// The worst crossing of each floor, on the shape that `shape` makes of its hulls.
fn crossings(
    seeds: Range<u64>,
    shape: impl Fn(&Decomposition) -> (SharedShape, [f64; 3]) + Sync,
) -> Vec<(u64, Worst)> {
    let crossing = |seed: u64| {
        let floor = scenes::floor(seed, 2);
        (seed, cross(&floor, shape(&decompose(&floor.shape.mesh(), &floor.params).unwrap()), seed))
    };
    let found: Vec<_> = seeds.into_par_iter().map(crossing).collect();
    println!("{:?}", found.iter().fold(Worst::default(), |worst, (_, own)| worst.and(*own)));
    found
}

fn rough_floors(seeds: Range<u64>) -> Vec<(u64, Worst)> {
    let mended =
        |parts: &Decomposition| collider(parts, 1.0).map(|(own, origin)| (own.shape, origin)).unwrap();
    crossings(seeds, mended).into_iter().filter(|(_, own)| !own.is_smooth()).collect()
}

#[test]
fn bodies_cross_random_floors_smoothly() {
    let rough = rough_floors(0..100);
    assert!(rough.is_empty(), "{rough:?}");
}

#[test]
#[ignore = "takes a minute"]
fn hardly_any_of_a_thousand_floors_is_rough() {
    let rough = rough_floors(0..1000);
    assert!(rough.len() <= 2 && rough.iter().all(|(_, own)| own.0[0] < 0.02), "{rough:?}");
}

#[test]
fn plain_compounds_are_rough() {
    let found = crossings(0..8, |parts| compound(parts).unwrap());
    assert!(found.iter().filter(|(_, own)| !own.is_smooth()).count() >= 4, "{found:?}");
}

/// Slabs of 12 by 2 m that lie in a row along x, each from its left end and with its top at a height.
fn slabs(slabs: &[[f64; 2]]) -> SharedShape {
    let hull = |&[left, top]: &[f64; 2]| {
        convex_hull(&cuboid([left, -1.0, -1.0], [left + 12.0, top, 1.0]).positions).unwrap()
    };
    SharedShape::new(Union::of_hulls(&slabs.iter().map(hull).collect::<Vec<_>>(), [0.0; 3]).unwrap())
}

/// The greatest height of the underside of a ball, and of a box, that slide along x, each with its last speed.
fn slide(floor: &SharedShape) -> [(f32, f32); 2] {
    [SharedShape::ball(0.25), SharedShape::cuboid(0.25, 0.25, 0.25)].map(|shape| {
        let mut world = PhysicsWorld::new();
        world.insert_collider(ColliderBuilder::new(floor.clone()).friction(0.0), None);
        let body =
            RigidBodyBuilder::dynamic().translation(Vector::new(1.0, 0.25, 0.0)).linvel(Vector::X * 7.0);
        let (body, _) = world.insert(body, ColliderBuilder::new(shape).friction(0.0));
        let height = |_| {
            world.step();
            world.bodies[body].translation().y - 0.25
        };
        ((0..150).map(height).fold(0.0, f32::max), world.bodies[body].linvel().x)
    })
}

#[test]
fn a_small_step_or_a_crack_is_crossed_and_a_wall_is_not() {
    for second in [[12.0, 0.02], [9.0, 0.02], [9.0, -0.02], [12.01, 0.0]] {
        let found = slide(&slabs(&[[0.0, 0.0], second]));
        let is_smooth =
            |&(hop, speed): &(f32, f32)| hop < (second[1] as f32).max(0.0) + 0.005 && speed > 6.65;
        assert!(found.iter().all(is_smooth), "{second:?}: {found:?}");
    }
    for wall in [[12.0, 0.4], [9.0, 2.0]] {
        let found = slide(&slabs(&[[0.0, 0.0], wall]));
        assert!(found.iter().all(|&(_, speed)| speed < 0.1), "{wall:?}: {found:?}");
    }
}

#[test]
fn a_turned_box_is_stretched_along_the_axes_of_its_union() {
    let (bar, scale) = (cuboid([-1.0, -0.1, -0.2], [1.0, 0.1, 0.2]), Vector::new(3.0, 1.0, 0.5));
    let parts =
        decompose(&bar.clone().turned(0.6).mesh(), &Params::default().shapes(&[ShapeKind::Box])).unwrap();
    let scaled = Union::new(&parts, [0.0; 3]).unwrap().scale_dyn(scale, 10).unwrap();
    for corner in bar.turned(0.6).positions {
        let holds = |share: f32| scaled.contains_local_point(narrow(corner.into()) * scale * share);
        assert!(holds(0.97) && !holds(1.03), "{corner:?}");
    }
}
