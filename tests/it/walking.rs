//! A level in rapier.

use fastrand::Rng;
use hullsmith::rapier_0_36::insert_level;
use hullsmith::rapier_0_36::rapier3d::control::{
    CharacterAutostep, CharacterLength, KinematicCharacterController,
};
use hullsmith::rapier_0_36::rapier3d::prelude::*;
use hullsmith::scene::{Level, LevelParams, Role, Rule, Scene};
use hullsmith::{Length, Params};

use crate::level::{DOORWAYS, STAIRS};
use crate::oracle::assert_close;

fn yard(params: &LevelParams) -> (Level, PhysicsWorld, Vec<RigidBodyHandle>) {
    let scene = Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scenes/yard.glb")).unwrap();
    let (level, mut world) = (Level::fit(&scene, params).unwrap(), PhysicsWorld::new());
    let bodies = insert_level(&mut world, &level, 500.0).unwrap().bodies;
    world.step();
    (level, world, bodies)
}

fn vector(point: [f64; 3]) -> Vector {
    point.map(|part| part as f32).into()
}

/// Where the feet of a walker of 1.8 by 0.7 m are, after it has tried to go along `way`.
fn walk(world: &PhysicsWorld, start: Vector, way: Vector) -> Vector {
    let [max_height, min_width] = [0.25, 0.1].map(CharacterLength::Absolute);
    let autostep = Some(CharacterAutostep { max_height, min_width, include_dynamic_bodies: false });
    let (controller, body) =
        (KinematicCharacterController { autostep, ..Default::default() }, Capsule::new_y(0.55, 0.35));
    let mut middle = start + Vector::Y * 0.93;
    for _ in 0..120 {
        let (pose, wish) = (Pose::from_translation(middle), way / 120.0 - Vector::Y * 0.005);
        middle +=
            controller.move_shape(1.0 / 60.0, &world.query_pipeline(), &body, &pose, wish, drop).translation;
    }
    middle - Vector::Y * 0.9
}

#[test]
fn a_character_walks_through_each_doorway_and_up_the_stairs() {
    let gets_out = |world: &PhysicsWorld, (middle, way): ([f64; 3], [f64; 3])| {
        let (middle, way) = (vector(middle), vector(way));
        let end = walk(world, middle - way * 1.0, way * 1.8);
        (end - middle).dot(way) > 0.7 && end.y.abs() < 0.05
    };
    let (_, world, _) = yard(&LevelParams::default());
    assert!(DOORWAYS.into_iter().all(|doorway| gets_out(&world, doorway)));
    assert!(!gets_out(&world, ([4.0, 0.0, 0.0], [0.0, 0.0, -1.0])), "walls stop it");
    let top = walk(&world, vector(STAIRS) - Vector::Z, Vector::Z * 5.0);
    assert!((top.y - 1.0).abs() < 0.05 && top.z > STAIRS[2] as f32 + 2.0, "{top}");

    let (_, coarse, _) =
        yard(&LevelParams::default().fit(Params::default().tolerance(Length::Meters(0.6)).loose(true)));
    assert!(!DOORWAYS.into_iter().any(|doorway| gets_out(&coarse, doorway)));
}

/// How high a seeded ball rises as it rolls over the yard, and how fast it ends.
fn roll(world: &mut PhysicsWorld, seed: u64) -> (f32, f32) {
    let mut rng = Rng::with_seed(seed);
    let (radius, speed) = (0.05 + 0.3 * rng.f32(), 2.0 + 8.0 * rng.f32());
    let [start, end] = [1.0, 13.0].map(|x| Vector::new(x, radius, 1.0 + 12.0 * rng.f32()));
    let velocity = (end - start).normalize() * speed;
    let ball = RigidBodyBuilder::dynamic()
        .translation(start)
        .linvel(velocity)
        .angvel(Vector::Y.cross(velocity) / radius);
    let (ball, _) = world.insert(ball, ColliderBuilder::ball(radius));
    let step = |_| {
        world.step();
        world.bodies[ball].translation().y - radius
    };
    let highest = (0..(60.0 * 11.0 / speed) as usize).map(step).fold(0.0, f32::max);
    (highest, world.remove_body(ball).unwrap().linvel().length())
}

#[test]
fn a_ball_rolls_across_the_tiles_as_on_one_slab_whether_they_are_joined_or_not() {
    let mut slab = PhysicsWorld::new();
    slab.insert_collider(
        ColliderBuilder::cuboid(8.0, 1.0, 8.0).translation(Vector::new(7.0, -1.0, 7.0)),
        None,
    );
    slab.step();
    for is_apart in [false, true] {
        let rules = [Rule::new("Floors").apart(is_apart), Rule::new("Props").role(Role::Skip)];
        let (level, mut world, _) = yard(&rules.into_iter().fold(LevelParams::default(), LevelParams::rule));
        let tiles = level.instances().iter().filter(|own| own.name.starts_with("tile")).count();
        assert_eq!(tiles, if is_apart { 64 } else { 1 });
        for seed in 0..20 {
            let [(hop, speed), (_, on_the_slab)] = [&mut world, &mut slab].map(|world| roll(world, seed));
            assert!(
                hop < 0.001 && speed > 0.95 * on_the_slab,
                "{seed} {is_apart}: {hop} {speed} {on_the_slab}"
            );
        }
    }
}

#[test]
fn dynamic_props_have_their_mass_and_stay_stacked() {
    let rules = [Rule::new("crate*").role(Role::Dynamic), Rule::new("crate_2").mass(7.0)];
    let (level, mut world, bodies) = yard(&rules.into_iter().fold(LevelParams::default(), LevelParams::rule));
    (0..120).for_each(|_| world.step());
    assert_eq!(
        Vec::from_iter(level.bodies().iter().map(|body| &*body.name)),
        ["crate_0", "crate_1", "crate_2", "lift"]
    );
    for ((handle, body), mass) in bodies.iter().zip(level.bodies()).zip([256.0, 256.0, 7.0]) {
        assert_close(world.bodies[*handle].mass().into(), mass, 1e-4);
        assert!(world.bodies[*handle].translation().distance(vector(body.pose.position)) < 0.01);
    }
    assert!(world.bodies[bodies[3]].is_kinematic());
}
