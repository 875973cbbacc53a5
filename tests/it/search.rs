//! What the search for few hulls finds, and that it answers a looser request with no worse a result.

use fastrand::Rng;
use hullsmith::Length::{Absolute, Relative};
use hullsmith::{Decomposition, Effort, Params, ShapeKind, Warning, convex_hull, decompose};
use rayon::prelude::*;

use crate::oracle::*;
use crate::shapes::*;

/// A bent tube, a turned bowl, crossing blocks or a lump of balls.
pub fn random_shape(seed: u64) -> Shape {
    let rng = &mut Rng::with_seed(seed);
    let mut point = || Point::from_fn(|_, _| rng.f64() - 0.5);
    match seed % 4 {
        0 => {
            let (turns, phases) = (point().add_scalar(1.0) * 6.0, point() * 6.0);
            tube(|along| (turns * along + phases).map(f64::sin), 0.15, 40, 8)
        }
        1 => {
            let (radii, wall) = (point().add_scalar(1.5) * 0.6, 0.1);
            let outside = [[0.0, 0.0], [radii.x, 0.0], [radii.y, 0.5], [radii.z, 1.0]];
            let inside = [[radii.z - wall, 1.0], [radii.y - wall, 0.5], [radii.x - wall, wall], [0.0, wall]];
            lathe(&[outside, inside].concat(), 24)
        }
        2 => {
            let block = |_| {
                let size = point().map(|side| 0.1 + 4.0 * side * side);
                cuboid((-size).into(), size.into()).turned(9.0 * point().x).moved(point().into())
            };
            (0..5).map(block).reduce(Shape::with).unwrap()
        }
        _ => {
            let balls = [(); 9].map(|()| (point(), 0.22 + 0.2 * point().x));
            implicit(1.0, 24, |at| {
                balls.iter().map(|(centre, radius)| (at - centre).norm() - radius).fold(9.0, f64::min)
            })
        }
    }
}

fn parts(shape: &Shape, params: &Params) -> Decomposition {
    decompose(&shape.mesh(), params).unwrap()
}

/// The steps of a series in which a value is worse than `allowed` of the best before it.
fn setbacks(values: &[f64], allowed: impl Fn(f64) -> f64) -> Vec<usize> {
    let best = |at: usize| values[..at].iter().copied().fold(f64::MAX, f64::min);
    (1..values.len()).filter(|&at| values[at] > allowed(best(at))).collect()
}

#[test]
fn relaxing_finds_fewer_hulls_than_cutting_and_keeps_every_promise() {
    let counts = |seed: u64| {
        let (shape, params) = (random_shape(seed), Params::default().loose(seed % 8 < 4));
        [checked(&shape, &params), parts(&shape, &params.effort(Effort::Fast))].map(|own| own.hulls().len())
    };
    let counts: Vec<_> = (0..8).into_par_iter().map(counts).collect();
    let [relaxed, cut] = [0, 1].map(|at| counts.iter().map(|own| own[at]).sum::<usize>());
    assert!(100 * relaxed < 80 * cut, "{counts:?}");
}

#[test]
fn a_coarser_tolerance_never_costs_more_hulls() {
    (0..6).into_par_iter().for_each(|seed| {
        let shape = if seed == 5 { pan() } else { random_shape(seed) };
        let count = |step| parts(&shape, &Params::default().tolerance(Relative(0.012 * 1.3f64.powi(step))));
        let counts: Vec<f64> = (0..13).map(|step| count(step).hulls().len() as f64).collect();
        assert!(setbacks(&counts, |least| least + 1.0).is_empty(), "seed {seed}: {counts:?}");
    });
}

#[test]
fn more_hulls_never_give_more_error() {
    (0..4).into_par_iter().for_each(|seed| {
        let (shape, params) = (random_shape(seed), Params::default().tolerance(Relative(0.004)));
        let errors =
            [1, 2, 3, 4, 5, 6, 8, 10, 13].map(|most| parts(&shape, &params.clone().max_hulls(most)).error());
        assert!(setbacks(&errors, |least| 1.05 * least).is_empty(), "seed {seed}: {errors:?}");
    });
}

#[test]
fn disjoint_hulls_meet_any_number() {
    (0..12).into_par_iter().for_each(|seed| {
        let params = Params::default().tolerance(Relative(0.01)).disjoint(true);
        let most = 2 + seed as usize % 3;
        assert!(parts(&random_shape(seed), &params.max_hulls(most)).hulls().len() <= most, "seed {seed}");
    });
}

#[test]
fn more_spheres_never_give_more_error() {
    (2..4).into_par_iter().for_each(|seed| {
        let (shape, params) = (random_shape(seed), Params::default().shapes(&[ShapeKind::Sphere]));
        let errors =
            [1, 2, 3, 5, 6, 8, 10, 14].map(|most| parts(&shape, &params.clone().max_hulls(most)).error());
        assert!(setbacks(&errors, |least| 1.05 * least).is_empty(), "seed {seed}: {errors:?}");
    });
}

#[test]
fn a_shallow_plate_is_one_hull_at_a_coarse_tolerance() {
    let plate = lathe(&[[0.0, 0.0], [0.7, 0.0], [1.0, 0.05], [1.0, 0.06], [0.7, 0.04], [0.0, 0.04]], 32);
    let count = |share| checked(&plate, &Params::default().tolerance(Relative(share))).hulls().len();
    assert!(count(0.02) > 1 && count(0.25) == 1);
}

#[test]
fn a_convex_mesh_is_one_hull() {
    (0..12).into_par_iter().for_each(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let (sides, half, bevel) = (rng.usize(3..64), 0.1 + rng.f64(), 0.02 + 0.3 * rng.f64());
        let corners = rod(1.0, 2.0 * half, sides).positions;
        let balls =
            corners.iter().flat_map(|&at| sphere(6).mapped(|point| point * bevel).moved(at).positions);
        let shape = shape_of(&convex_hull(&balls.collect::<Vec<_>>()).unwrap()).turned(rng.f64());
        assert_eq!(parts(&shape, &Params::default()).hulls().len(), 1, "seed {seed}");
    });
}

#[test]
fn hulls_take_at_most_a_third_of_the_gap_to_a_mate() {
    for seed in 0..3 {
        let rng = &mut Rng::with_seed(seed);
        let (play, turn) = (0.01 + 0.04 * rng.f64(), rng.f64());
        let peg =
            |radius: f64| lathe(&[[0.0, -1.0], [radius, -1.0], [radius, 1.0], [0.0, 1.0]], 48).turned(turn);
        let ring = lathe(&[[0.5, -0.3], [1.0, -0.3], [1.0, 0.3], [0.5, 0.3], [0.5, -0.3]], 48).turned(turn);
        let found = checked(&ring, &Params::default().tolerance(Absolute(0.1)).clear(peg(0.5 - play).mesh()));
        let border = peg(0.5 - play / 3.0 - 1e-3);
        assert!((0..2000).all(|_| !covers(found.hulls(), point_on(&border, rng), 0.0)), "seed {seed}");
    }
}

#[test]
fn contact_is_not_given_up_in_silence() {
    let floor = blocks(
        &[[[0.0; 3], [10.0, 0.3, 10.0]], [[0.0; 3], [10.0, 0.5, 0.3]], [[6.0, 0.0, 6.0], [6.4, 0.52, 6.4]]],
        &[],
    );
    let warnings = |params: Params| parts(&floor, &params).warnings();
    assert_eq!(warnings(Params::default()), []);
    assert_eq!(warnings(Params::default().max_hulls(2).loose(true)), []);
    assert_eq!(warnings(Params::default().max_hulls(2)), [Warning::ContactLost]);
}
