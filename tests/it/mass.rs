//! Mass properties against closed forms.

use std::f64::consts::PI;

use hullsmith::{MassProperties, Params, decompose};
use nalgebra::Matrix3;

use crate::oracle::assert_close;
use crate::shapes::*;

fn mass(shape: &Shape, params: Params) -> MassProperties {
    decompose(&shape.mesh(), &params).unwrap().mass_properties()
}

#[test]
fn a_box_is_exact_turned_inside_out_and_far_away() {
    let shape = cuboid([-0.5, -1.0, -1.5], [0.5, 1.0, 1.5]).turned(0.8).moved([1e5, 0.0, 0.0]);
    for shape in [shape.clone(), shape.clone().flipped(1), shape.two_sided()] {
        let found = mass(&shape, Params::default());
        assert_close(found.volume, 6.0, 1e-9);
        assert!((Point::from(found.center) - Point::new(1e5, 0.0, 0.0)).norm() < 1e-9);
        let long_axis = Point::from(
            Shape { positions: vec![[0.0, 0.0, 1.0]], triangles: vec![] }.turned(0.8).positions[0],
        );
        assert!((Matrix3::from(found.inertia) * long_axis - long_axis * 2.5).norm() < 1e-8);
    }
}

#[test]
fn a_torus_matches_its_formulas() {
    let found = torus(160).mesh().mass_properties();
    assert_close(found.volume, 2.0 * PI * PI * 0.09, 0.003);
    assert_close(found.inertia[2][2], found.volume * (1.0 + 0.75 * 0.09), 0.003);
}

#[test]
fn crossing_shells_count_once() {
    let cross = cuboid([0.0, 2.0, 0.0], [5.0, 3.0, 1.0]).with(cuboid([3.0, 0.0, 0.0], [4.0, 5.0, 1.0]));
    let found = mass(&cross, Params::default());
    assert_close(found.volume, 9.0, 0.002);
    assert_close(found.center[0], (5.0 * 2.5 + 4.0 * 3.5) / 9.0, 0.002);
}

#[test]
fn a_cavity_weighs_only_when_it_is_filled() {
    let hollow = blocks(&[[[0.0; 3], [1.0; 3]]], &[[[0.25; 3], [0.75; 3]]]);
    assert_close(mass(&hollow, Params::default()).volume, 1.0, 1e-12);
    assert_close(mass(&hollow, Params::default().keep_cavities(true)).volume, 0.875, 1e-12);
}

#[test]
fn a_sheet_weighs_its_area_times_its_thickness() {
    let square = sheet(3, 3, |row, column| Point::new(row as f64, column as f64, 0.0)).turned(0.4);
    let open_crate = cuboid([0.0; 3], [1.0; 3]).without(|centre| centre.y == 1.0).two_sided();
    for (shape, area) in [(square.clone(), 9.0), (square.two_sided(), 9.0), (open_crate, 5.0)] {
        let parts = decompose(&shape.mesh(), &Params::default()).unwrap();
        assert_close(parts.mass_properties().volume, area * parts.sheet_thickness(), 1e-6);
    }
}

#[test]
fn a_missing_face_loses_no_mass() {
    assert_close(mass(&ell().without(|centre| centre.y == 2.0), Params::default()).volume, 3.0, 0.01);
}
