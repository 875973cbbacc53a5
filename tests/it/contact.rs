//! Resting poses, flat faces and mates.

use hullsmith::Length::Absolute;
use hullsmith::{Effort, Error, Hull, Params, Region, Warning, decompose};

use crate::oracle::*;
use crate::shapes::*;

fn farthest(hulls: &[Hull], direction: Point) -> f64 {
    hulls
        .iter()
        .flat_map(Hull::vertices)
        .map(|&vertex| direction.dot(&Point::from(vertex)))
        .fold(f64::MIN, f64::max)
}

#[test]
fn a_rounded_carton_rests_on_each_of_its_sides() {
    let half = Point::new(0.8, 0.3, 1.0);
    let corner =
        |at: usize| Point::from_fn(|axis, _| if at >> axis & 1 == 0 { -half[axis] } else { half[axis] });
    let balls = (0..8).flat_map(|at| sphere(6).mapped(|point| point * 0.06 + corner(at)).positions);
    let carton = shape_of(&hullsmith::convex_hull(&balls.collect::<Vec<_>>()).unwrap());
    let (shape, axes) = (
        carton.turned(0.5),
        Shape { positions: vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], triangles: Vec::new() }
            .turned(0.5),
    );
    let floating = |params: Params| {
        let parts = decompose(&shape.mesh(), &params).unwrap();
        assert_covers(&shape, parts.hulls(), 1e-5);
        let over = |side: usize| {
            farthest(parts.hulls(), Point::from(axes.positions[side % 3]) * if side < 3 { 1.0 } else { -1.0 })
                - half[side % 3]
                - 0.06
        };
        (0..6).map(over).fold(0.0, f64::max) / diagonal(&shape)
    };
    for params in [
        Params::default(),
        Params::default().max_vertices(16),
        Params::default().effort(Effort::Fast).max_hulls(1),
    ] {
        assert!(floating(params) < 1e-5);
    }
    assert!(
        [16, 24, 40]
            .into_iter()
            .any(|most| floating(Params::default().max_vertices(most).loose(true)) > 1e-3)
    );
}

#[test]
fn no_hull_stands_over_a_floor_beside_a_low_kerb() {
    let floor = blocks(
        &[[[0.0; 3], [10.0, 0.3, 10.0]], [[0.0; 3], [10.0, 0.5, 0.3]], [[6.0, 0.0, 6.0], [6.4, 0.52, 6.4]]],
        &[],
    );
    let is_lifted = |params: Params| {
        let parts = checked(&floor, &params);
        let points = (0..400)
            .map(|at| Point::new(0.25 + 0.5 * f64::from(at % 20), 0.314, 0.25 + 0.5 * f64::from(at / 20)));
        let mut open =
            points.filter(|point| point.z > 1.0 && (point.x - 6.2).abs().max((point.z - 6.2).abs()) > 1.0);
        open.any(|point| covers(parts.hulls(), point, 0.0))
    };
    for effort in [Effort::Fast, Effort::Default, Effort::Best] {
        assert!(!is_lifted(Params::default().effort(effort)));
    }
    assert!(!is_lifted(Params::default().disjoint(true)));
    assert!(is_lifted(Params::default().loose(true)) && is_lifted(Params::default().max_hulls(1)));
}

#[test]
fn the_bottom_of_a_pan_is_flat() {
    let parts = checked(&pan(), &Params::default());
    for step in 0..200 {
        let (radius, (sin, cos)) =
            (0.8 * (f64::from(step) / 200.0).sqrt(), (2.4 * f64::from(step)).sin_cos());
        assert!(!covers(
            parts.hulls(),
            Point::new(radius * cos, 0.04 + 1e-3 * diagonal(&pan()), radius * sin),
            0.0
        ));
    }
}

fn shaft(radius: f64) -> Shape {
    lathe(&[[0.0, -1.0], [radius, -1.0], [radius, 1.0], [0.0, 1.0]], 72)
}

#[test]
fn no_hull_enters_a_mate_that_is_close_or_touches() {
    let coarse = Params::default().tolerance(Absolute(0.1));
    for (radius, most) in [(0.29, 56), (0.3, 160)] {
        let (gear, shaft) = (gear().turned(0.4), shaft(radius).turned(0.4));
        let parts = checked(&gear, &coarse.clone().clear(shaft.mesh()));
        assert!(parts.hulls().len() <= most && parts.warnings().is_empty(), "{}", parts.hulls().len());
        let rng = &mut fastrand::Rng::with_seed(0);
        for point in (0..3000).map(|_| point_on(&shaft, rng)) {
            assert!(parts.hulls().iter().all(|hull| height(hull, point) > -1e-4 * diagonal(&gear)));
        }
    }
    let refused = decompose(&gear().mesh(), &coarse.clear(shaft(0.29).mesh()).max_hulls(2));
    assert!(matches!(refused, Err(Error::BadArgument { name: "max_hulls", .. })), "{refused:?}");
}

#[test]
fn a_mate_that_enters_the_solid_is_refused_with_the_place_and_the_depth() {
    let params = Params::default().clear(shaft(0.2).mesh()).clear(shaft(0.31).mesh());
    let Err(Error::MateEnters { mate: 1, near: [x, y, z], depth, .. }) = decompose(&gear().mesh(), &params)
    else {
        panic!()
    };
    assert_close(depth, 0.01, 0.05);
    assert!((0.299..0.311).contains(&x.hypot(z)) && y.abs() <= 0.2);
    for mate in [gear(), cuboid([-9.0; 3], [9.0; 3]), cuboid([0.6, -0.01, 0.0], [0.61, 0.01, 0.01])] {
        assert!(matches!(
            decompose(&gear().mesh(), &Params::default().clear(mate.mesh())),
            Err(Error::MateEnters { .. })
        ));
    }
}

#[test]
fn a_region_or_a_mate_that_touches_nothing_gets_a_warning() {
    let ball = |x: f64| Region::Sphere { center: [x, 0.5, 0.5], radius: 0.1 };
    let params = Params::default().region(ball(0.5), Absolute(0.01)).region(ball(50.0), Absolute(0.01));
    let warnings =
        decompose(&ell().mesh(), &params.clear(ell().moved([1e3, 0.0, 0.0]).mesh())).unwrap().warnings();
    assert!(
        matches!(warnings[..], [Warning::IdleRegion { region: 1, .. }, Warning::IdleMate { mate: 0, .. }]),
        "{warnings:?}"
    );
}
