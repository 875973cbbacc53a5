//! Only what a ball can touch has to fit.

use hullsmith::Length::Absolute;
use hullsmith::{Params, Region, decompose, measure_parts};

use crate::oracle::*;
use crate::shapes::*;

/// A block with three deep slots of 0.1, and one of 0.6 around x = 3.
fn comb() -> Shape {
    let slot = |x: f64, width: f64| [[x, 0.3, -1.0], [x + width, 2.0, 2.0]];
    blocks(&[[[0.0; 3], [4.0, 1.5, 1.0]]], &[slot(0.5, 0.1), slot(1.0, 0.1), slot(1.5, 0.1), slot(2.7, 0.6)])
}

fn params() -> Params {
    Params::default().tolerance(Absolute(0.04)).reach(Absolute(0.2))
}

#[test]
fn narrow_slots_are_filled_and_a_wide_one_stays_open() {
    let parts = decompose(&comb().mesh(), &params()).unwrap();
    assert_eq!((parts.hulls().len(), parts.reach()), (3, Some(0.2)));
    assert!(parts.error() <= 0.04 && excess(&comb(), parts.hulls()) > 0.045);
    assert_covers(&comb(), parts.hulls(), 1e-5);
    for centre in [[2.9, 0.5, 0.5], [3.1, 0.5, 0.1], [3.0, 1.2, 0.9], [1.05, 1.694, 0.5]].map(Point::from) {
        assert!(
            parts
                .hulls()
                .iter()
                .all(|hull| surface_distance(&shape_of(hull), centre) >= 0.16 && height(hull, centre) > 0.0)
        );
    }
    let [by_ball, by_distance] = [params(), Params::default()]
        .map(|params| measure_parts(&comb().mesh(), parts.hulls(), &[], &params).unwrap());
    assert!(by_ball.excess <= 0.045 && by_distance.excess > 0.049, "{by_ball:?} {by_distance:?}");
    assert_eq!((by_ball.reach, by_distance.reach), (Some(0.2), None));
}

#[test]
fn a_wide_room_behind_a_narrow_neck_is_out_of_reach() {
    let flask = blocks(&[[[0.0; 3], [2.0; 3]]], &[[[0.2; 3], [1.8; 3]], [[0.9, 1.0, 0.9], [1.1, 3.0, 1.1]]]);
    let count = |radius: f64| {
        decompose(&flask.mesh(), &Params::default().reach(Absolute(radius))).unwrap().hulls().len()
    };
    assert!(count(0.2) == 1 && count(0.08) > 5);
}

#[test]
fn a_region_or_a_mate_overrides_the_reach() {
    let middle = Point::new(1.05, 1.0, 0.5);
    let region = Region::Sphere { center: middle.into(), radius: 0.2 };
    let blade = cuboid([1.02, 0.5, 0.2], [1.08, 2.0, 0.8]);
    let fills = |params: Params| covers(decompose(&comb().mesh(), &params).unwrap().hulls(), middle, 0.0);
    assert!(fills(params()));
    assert!(!fills(params().region(region, Absolute(0.01))) && !fills(params().clear(blade.mesh())));
    assert!(!fills(params().region(region, Absolute(0.04))));
}
