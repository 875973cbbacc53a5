//! Random scenes for physics engines, for the tests and the benchmarks.
#![allow(dead_code, reason = "each user takes only some scenes")]

use fastrand::Rng;
use hullsmith::{Length, Method, Params};
use nalgebra::UnitQuaternion;

use super::shapes::{self, Point, Shape, blocks, cuboid};

/// Half the size of the bodies that cross a floor.
pub const RADIUS: f64 = 0.25;

/// A floor of 12 to 24 m a side, with pits, and often a corner missing. Its top passes through zero.
pub struct Floor {
    pub shape: Shape,
    pub params: Params,
    /// Turns y to the way up.
    pub turn: UnitQuaternion<f64>,
    /// The ends of straight paths on the top that keep clear of its edges.
    pub lanes: Vec<[Point; 2]>,
}

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

pub fn floor(seed: u64, lanes: usize) -> Floor {
    let rng = &mut Rng::with_seed(seed);
    let [width, length] = [(); 2].map(|()| between(rng, 12.0, 24.0));
    let pit = |_| {
        let [x, z] = [width, length].map(|side| between(rng, 1.0, side - 5.0));
        [[x, -9.0, z], [x + between(rng, 1.5, 4.0), 1.0, z + between(rng, 1.5, 4.0)]]
    };
    let mut pits: Vec<_> = (0..1 + seed % 4).map(pit).collect();
    if rng.bool() {
        let [x, z] = [width, length].map(|side| between(rng, 0.4, 0.7) * side);
        pits.push([[x, -9.0, z], [99.0, 1.0, 99.0]]);
    }
    let mut shape = blocks(&[[[0.0, -between(rng, 0.3, 2.0), 0.0], [width, 0.0, length]]], &pits);
    let method = if rng.bool() { Method::Solid } else { Method::Surface };
    if method == Method::Surface && rng.bool() {
        shape = shape.without(|point| point.y < 0.0);
    }
    let turn = match rng.u8(..4) {
        0 => UnitQuaternion::identity(),
        1 => UnitQuaternion::from_euler_angles(std::f64::consts::FRAC_PI_2, 0.0, 0.0),
        _ => UnitQuaternion::new(Point::from_fn(|_, _| between(rng, -2.0, 2.0))),
    };
    // A perspective keeps lines straight, and leaves no two edges parallel.
    let askew = f64::from(rng.bool());
    let slant = Point::new(between(rng, -0.008, 0.008), 0.0, between(rng, -0.008, 0.008)) * askew;
    let place = |point: Point| {
        let shrink = 1.0 / (1.0 + slant.dot(&point));
        turn * point.component_mul(&Point::new(shrink, 1.0, shrink))
    };
    let params = Params::default().method(method).tolerance(Length::Relative(0.005 * 10f64.powf(rng.f64())));

    let margin = 3.0 * RADIUS;
    let is_clear = |point: Point| {
        let is_beside = |[low, high]: &shapes::Block| {
            [0, 2].iter().any(|&axis| point[axis] < low[axis] - margin || point[axis] > high[axis] + margin)
        };
        pits.iter().all(is_beside)
    };
    let ends = |_| {
        [(); 2].map(|()| {
            Point::new(between(rng, margin, width - margin), 0.0, between(rng, margin, length - margin))
        })
    };
    let is_lane = |[from, to]: &[Point; 2]| {
        (to - from).norm() > 5.0 && (0..=200).all(|step| is_clear(from.lerp(to, f64::from(step) / 200.0)))
    };
    let lanes = (0..9999).map(ends).filter(is_lane).take(lanes).map(|ends| ends.map(place)).collect();
    Floor { shape: shape.mapped(place), params, turn, lanes }
}

/// A box or one of the models, with a diagonal of 0.1 to 10 m, and that diagonal. It stands on y = 0.
pub fn breakable(seed: u64) -> (Shape, f64) {
    let rng = &mut Rng::with_seed(seed);
    let shape = match seed % 10 {
        0 => shapes::mug(),
        2 => shapes::gear(),
        4 => shapes::creature(24),
        6 => shapes::knot(48),
        8 => shapes::table(),
        _ => cuboid([0.0; 3], [(); 3].map(|()| between(rng, 0.4, 1.0))),
    };
    let [low, high] = shape.mesh().info().bounds.map(Point::from);
    let (diagonal, foot) = (0.1 * 100f64.powf(rng.f64()), Point::new(0.0, low.y, 0.0));
    (shape.mapped(|point| (point - foot) * diagonal / (high - low).norm()), diagonal)
}
