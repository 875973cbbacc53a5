//! Primitives in rapier.

use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};
use hullsmith::{Params, decompose, parry_0_31};

use crate::oracle::assert_close;
use crate::primitives::{assortment, every};
use crate::shapes::{Point, Shape, cuboid, rod};

/// How far a cart's body moves up and down on its way along a slope, and how far it gets.
fn bob_and_distance(params: &Params) -> (f32, f32) {
    let mut world = PhysicsWorld::new();
    // The slope of 10° is the ground, with gravity at a slant.
    world.gravity = Vector::new(10f32.to_radians().sin(), -10f32.to_radians().cos(), 0.0) * 9.81;
    world.integration_parameters.dt = 1.0 / 240.0;
    // By default rapier keeps a contact for 5 cm, which gives even a true cylinder facets.
    world.integration_parameters.contact_recycling = false;
    world.insert(
        RigidBodyBuilder::fixed().translation(Vector::NEG_Y * 0.3),
        ColliderBuilder::new(SharedShape::halfspace(Vector::Y)),
    );
    let add = |world: &mut PhysicsWorld, shape: &Shape, place: Vector| {
        let (collider, _) = collider(&decompose(&shape.mesh(), params).unwrap(), 500.0).unwrap();
        world
            .insert(RigidBodyBuilder::dynamic().translation(place).can_sleep(false), collider.friction(1.0))
            .0
    };
    let body = add(&mut world, &cuboid([-0.8, -0.1, -0.4], [0.8, 0.1, 0.4]), Vector::ZERO);
    let wheel = rod(0.3, 0.12, 24).mapped(|point| Point::new(point.x, -point.z, point.y));
    for [x, z] in [[-0.6, -0.5], [-0.6, 0.5], [0.6, -0.5], [0.6, 0.5]] {
        let place = Vector::new(x, 0.0, z);
        let wheel = add(&mut world, &wheel, place);
        world.impulse_joints.insert(
            body,
            wheel,
            RevoluteJointBuilder::new(Vector::Z).local_anchor1(place),
            true,
        );
    }
    let step = |_| {
        world.step();
        world.bodies[body].translation()
    };
    let path: Vec<Vector> = (0..720).map(step).collect();
    let heights = path[120..].iter().map(|place| place.y);
    (heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min), path[719].x)
}

#[test]
fn a_cart_with_faceted_wheels_rolls_smoothly_on_cylinders() {
    let [(on_hulls, _), (on_cylinders, distance)] =
        [Params::default(), every()].map(|params| bob_and_distance(&params));
    println!(
        "The body bobs by {on_hulls} m on hulls, and by {on_cylinders} m on cylinders, over {distance} m."
    );
    assert!(distance > 5.0 && on_cylinders < 0.1 * on_hulls);
}

#[test]
fn the_compound_has_native_shapes_in_their_places() {
    let parts = decompose(&assortment().moved([2e5, 0.0, 0.0]).mesh(), &every()).unwrap();
    let (compound, origin) = parry_0_31::compound(&parts).unwrap();
    let shapes = compound.as_compound().unwrap().shapes();
    assert_eq!(shapes.len(), 5);
    for ((pose, native), primitive) in shapes.iter().zip(parts.primitives()) {
        assert_eq!(native.as_convex_polyhedron().is_some(), primitive.is_none());
        let Some(primitive) = primitive else { continue };
        assert_close(native.mass_properties(1.0).mass().into(), primitive.volume(), 1e-5);
        for (axis, half) in primitive.axes().into_iter().zip(primitive.half_extents()) {
            let point =
                Point::from(primitive.center()) - Point::from(origin) + Point::from(axis) * (half + 1.0);
            let point = Vector::from(<[f32; 3]>::from(point.cast()));
            assert_close(native.distance_to_point(pose, point, true).into(), 1.0, 1e-4);
        }
    }
}
