//! Pieces in rapier lie still where they are made, and their heaps fall asleep.

use hullsmith::rapier_0_36::{rapier3d::prelude::*, replace_body};
use hullsmith::{FractureParams, Piece, fracture};
use rayon::prelude::*;

use crate::scenes::breakable;

/// A world with the pieces in place of a body at `pose`. If `is_plain`, they are plain compounds.
fn broken(pieces: &[Piece], pose: Pose, is_plain: bool) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let (body, _) = world.insert(RigidBodyBuilder::dynamic().pose(pose), ColliderBuilder::ball(1.0));
    replace_body(&mut world, body, [0.0; 3], pieces).unwrap();
    for (_, collider) in world.colliders.iter_mut().filter(|_| is_plain) {
        let TypedShape::Compound(plain) = collider.shape().as_typed_shape() else { panic!("no compound") };
        collider.set_shape(SharedShape::new(plain.clone()));
    }
    world
}

/// The greatest speed that a piece reaches with no gravity.
fn kick(mut world: PhysicsWorld) -> f32 {
    world.gravity = Vector::ZERO;
    let step = |_| {
        world.step();
        world.bodies.iter().map(|(_, body)| body.linvel().length()).fold(0.0, f32::max)
    };
    (0..10).map(step).fold(0.0, f32::max)
}

/// Whether the pieces sleep within ten seconds of falling onto the ground.
fn sleeps(mut world: PhysicsWorld, diagonal: f32) -> bool {
    let side = 50.0 * diagonal;
    let ground = ColliderBuilder::cuboid(side, diagonal, side).translation(Vector::NEG_Y * diagonal);
    world.insert_collider(ground, None);
    (0..600).any(|_| {
        world.step();
        world.bodies.iter().all(|(_, body)| body.is_sleeping())
    })
}

/// What `test` finds of each break, given its world and its diagonal.
fn breaks<T: Send>(seeds: &[u64], is_plain: bool, test: impl Fn(PhysicsWorld, f32) -> T + Sync) -> Vec<T> {
    let one = |&seed: &u64| {
        let (shape, diagonal) = breakable(seed);
        let pieces = fracture(&shape.mesh(), &FractureParams::default().pieces(20).seed(seed)).unwrap();
        let turn = Vector::new(0.3, seed as f32, 0.2).normalize() * 0.4;
        test(broken(&pieces, Pose::new(Vector::Y * diagonal as f32, turn), is_plain), diagonal as f32)
    };
    seeds.par_iter().map(one).collect()
}

#[test]
fn pieces_lie_still_where_they_are_made() {
    let (seeds, kicks) = (Vec::from_iter(0..20), |world, diagonal| kick(world) / diagonal);
    let [mended, plain] = [breaks(&seeds, false, kicks), breaks(&seeds[..4], true, kicks)];
    assert!(
        mended.iter().all(|&kick| kick < 0.01) && plain.iter().any(|&kick| kick > 0.1),
        "{mended:?} {plain:?}"
    );
}

#[test]
fn the_heaps_of_boxes_fall_asleep() {
    let boxes: Vec<u64> = (1..20).step_by(2).collect();
    assert_eq!(breaks(&boxes, false, sleeps), [true; 10]);
}

#[test]
#[ignore = "takes minutes"]
fn no_piece_is_thrown_in_two_hundred_breaks() {
    let test = |world: PhysicsWorld, diagonal: f32| {
        let copy = || PhysicsWorld {
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            ..PhysicsWorld::new()
        };
        let mut damped = copy();
        damped.integration_parameters.contact_clustering = false;
        damped.bodies.iter_mut().for_each(|(_, body)| body.set_angular_damping(2.0));
        (kick(copy()) / diagonal, [copy(), damped].map(|world| sleeps(world, diagonal)))
    };
    let found = breaks(&Vec::from_iter(0..200), false, test);
    for (kind, first) in [("models", 0), ("boxes", 1)] {
        let asleep =
            [0, 1].map(|at| found[first..].iter().step_by(2).filter(|(_, sleeps)| sleeps[at]).count());
        println!(
            "Of 100 heaps of {kind}, {} sleep, or {} if damped and not clustered.",
            asleep[0], asleep[1]
        );
    }
    let worst = found.iter().map(|(kick, _)| *kick).fold(0.0, f32::max);
    println!("The fastest piece moves {worst} diagonals a second.");
    assert!(worst < 0.01);
}
