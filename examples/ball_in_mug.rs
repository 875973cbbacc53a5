//! Drops a ball into the mug in a rapier world, and says where it comes to rest.

use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};
use hullsmith::{Mesh, Params, decompose};

const RADIUS: f32 = 0.02;

/// The ball's position and speed after four seconds.
fn drop_ball() -> hullsmith::Result<(Vector, f32)> {
    let mesh = Mesh::load(concat!(env!("CARGO_MANIFEST_DIR"), "/data/mug.obj"))?;
    let parts = decompose(&mesh, &Params::default())?;
    let (mug, origin) = collider(&parts, 2400.0)?;
    println!("{} hulls, within {:.1} mm of the mug", parts.hulls().len(), 1000.0 * parts.error());

    let mut world = PhysicsWorld::new();
    world.integration_parameters.dt = 1.0 / 240.0;
    world.integration_parameters.length_unit = 0.1;
    world.insert(
        RigidBodyBuilder::fixed().translation(Vector::NEG_Y * 0.1),
        ColliderBuilder::cuboid(1.0, 0.1, 1.0),
    );
    world.insert(RigidBodyBuilder::dynamic().translation(origin.map(|x| x as f32).into()), mug);
    let ball = RigidBodyBuilder::dynamic().translation(Vector::new(0.005, 0.15, 0.0)).angular_damping(2.0);
    let (ball, _) = world.insert(ball, ColliderBuilder::ball(RADIUS).density(500.0));
    (0..960).for_each(|_| world.step());
    Ok((world.bodies[ball].translation(), world.bodies[ball].linvel().length()))
}

fn main() -> hullsmith::Result<()> {
    let (position, speed) = drop_ball()?;
    println!("the ball is at {position:.3}, moving at {speed:.4} m/s; the rim is at a height of 0.095");
    Ok(())
}

#[test]
fn the_ball_rests_on_the_floor_of_the_mug() {
    let (position, speed) = drop_ball().unwrap();
    assert!((position.y - (0.008 + RADIUS)).abs() < 0.004, "{position}");
    assert!(position.x.hypot(position.z) < 0.035 - RADIUS + 0.002, "{position}");
    assert!(speed < 0.005, "{speed}");
}
