//! Things rest and nest on the hulls, in rapier.

use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};
use hullsmith::{Params, decompose, parry_0_31};

use crate::shapes::{self, lathe};

/// The collider of `shape`, and where its origin is.
fn collider_of(shape: &shapes::Shape, params: &Params) -> (ColliderBuilder, Vector) {
    let (collider, origin) = collider(&decompose(&shape.mesh(), params).unwrap(), 1000.0).unwrap();
    (collider, origin.map(|along| along as f32).into())
}

/// Drops `count` copies of `shape` onto the ground, `pitch` apart, and gives their poses at rest.
fn stacked(shape: &shapes::Shape, params: &Params, count: usize, pitch: f32) -> Vec<Pose> {
    let (collider, origin) = collider_of(shape, params);
    let mut world = PhysicsWorld::new();
    (world.integration_parameters.length_unit, world.integration_parameters.dt) = (0.1, 1.0 / 500.0);
    world
        .insert(RigidBodyBuilder::fixed().translation(Vector::NEG_Y), ColliderBuilder::cuboid(1.0, 1.0, 1.0));
    let place =
        |level: usize| RigidBodyBuilder::dynamic().translation(origin + Vector::Y * (pitch * level as f32));
    let bodies: Vec<_> = (0..count).map(|level| world.insert(place(level), collider.clone()).0).collect();
    (0..1000).for_each(|_| world.step());
    bodies.into_iter().map(|body| *world.bodies[body].position()).collect()
}

#[test]
fn five_cans_stand_upright_on_each_other() {
    let can = lathe(
        &[
            [0.0, 0.0],
            [0.029, 0.0],
            [0.032, 0.001],
            [0.033, 0.005],
            [0.033, 0.11],
            [0.031, 0.114],
            [0.028, 0.115],
            [0.0, 0.115],
        ],
        96,
    );
    for (level, pose) in stacked(&can, &Params::default(), 5, 0.115).into_iter().enumerate() {
        let tilt = (pose.rotation * Vector::Y).cross(Vector::Y).length().to_degrees();
        assert!(
            tilt < 3.0 && (pose.translation.y - 0.115 * (level as f32 + 0.5)).abs() < 0.005,
            "{level}: {pose:?}"
        );
    }
}

#[test]
fn cups_nest_as_deep_as_their_meshes() {
    // The wall leans by 0.1 and is 3.6 mm across, so the cups touch at a pitch of 36 mm.
    let cup =
        lathe(&[[0.0, 0.0], [0.03, 0.0], [0.04, 0.1], [0.0364, 0.1], [0.0268, 0.004], [0.0, 0.004]], 48);
    let pitch = |params: &Params| {
        let poses = stacked(&cup, params, 2, 0.07);
        poses[1].translation.y - poses[0].translation.y
    };
    let nested = Params::default()
        .clear(cup.clone().moved([0.0, 0.0365, 0.0]).mesh())
        .clear(cup.clone().moved([0.0, -0.0365, 0.0]).mesh());
    let [with, without] = [nested, Params::default()].map(|params| pitch(&params));
    assert!((with - 0.036).abs() < 0.001 && without > 0.045, "{with} {without}");
}

#[test]
fn parry_makes_no_face_with_more_corners_than_allowed() {
    for (shape, most) in [
        (shapes::table(), 3),
        (shapes::ell(), 3),
        (shapes::pan(), 4),
        (shapes::pan(), 8),
        (shapes::gear(), 16),
    ] {
        for hull in decompose(&shape.mesh(), &Params::default().max_face_vertices(most)).unwrap().hulls() {
            let (polyhedron, _) = parry_0_31::polyhedron(hull).unwrap();
            assert!(polyhedron.faces().iter().all(|face| face.num_vertices_or_edges as usize <= most));
        }
    }
}
