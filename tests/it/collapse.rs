//! Structures under stress in rapier.

use hullsmith::destruct::*;
use hullsmith::rapier_0_36::{Sets, Structure, StructureParams, rapier3d::prelude::*};

use crate::destruct::{GROUND, sliced};
use crate::shapes::{Shape, blocks, cuboid};
use crate::structures::{stand, totals};

fn raise(asset: &Asset, material: Material) -> (PhysicsWorld, Structure) {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(99.0, 1.0, 99.0).translation(Vector::NEG_Y), None);
    let instance = Destructible::new(asset).with_material(material).unwrap();
    let structure =
        Structure::new(&mut world, instance, Pose::IDENTITY, &StructureParams::default()).unwrap();
    (world, structure)
}

fn run(world: &mut PhysicsWorld, structure: &mut Structure, steps: usize) -> Vec<Event> {
    let step = |_| {
        world.step();
        structure.step(world)
    };
    (0..steps).flat_map(step).collect()
}

fn fractured(shape: &Shape, levels: &[usize]) -> Asset {
    let params = LevelParams::default().levels(levels.to_vec()).support(2);
    Asset::from_mesh(&shape.mesh(), &params).unwrap().anchored(&GROUND).unwrap()
}

fn top(world: &PhysicsWorld) -> f32 {
    world.colliders.iter().map(|(_, collider)| collider.compute_aabb().maxs.y).fold(0.0, f32::max)
}

fn fastest(world: &PhysicsWorld) -> f32 {
    world.bodies.iter().map(|(_, body)| body.linvel().length()).fold(0.0, f32::max)
}

/// Walls of 6 by 4 by 0.3 m: one in slices, and one in irregular chunks.
fn walls() -> [Asset; 2] {
    let size = [6.0, 4.0, 0.3];
    let even = sliced(size, &[[1; 3], [3, 2, 1], [4, 4, 1], [2, 2, 1]], 2).anchored(&GROUND).unwrap();
    [even, fractured(&cuboid([0.0; 3], size), &[8, 10])]
}

/// A ball of four tonnes that flies at the middle of a wall.
fn wrecking_ball(world: &mut PhysicsWorld, speed: f32) -> RigidBodyHandle {
    let ball = RigidBodyBuilder::dynamic().translation(Vector::new(3.1, 2.2, -0.8)).linvel(Vector::Z * speed);
    world.insert(ball.gravity_scale(0.0), ColliderBuilder::ball(0.5).mass(4000.0)).0
}

fn assert_through(world: &PhysicsWorld, ball: RigidBodyHandle) {
    let (place, speed) = (world.bodies[ball].translation().z, world.bodies[ball].linvel().z);
    assert!(place > 1.5 && (6.0..10.0).contains(&speed), "it is at {place} m with {speed} m/s");
    assert!(fastest(world) < 25.0, "debris flies at {} m/s", fastest(world));
}

#[test]
fn a_ball_goes_through_a_wall_and_keeps_most_of_its_speed() {
    for asset in walls() {
        for material in [Material::MASONRY, Material::CONCRETE] {
            let (mut world, mut wall) = raise(&asset, material);
            let ball = wrecking_ball(&mut world, 10.0);
            run(&mut world, &mut wall, 30);
            assert_through(&world, ball);
        }
    }
}

#[test]
fn a_slow_ball_is_stopped_and_does_no_harm() {
    for asset in walls() {
        let (mut world, mut wall) = raise(&asset, Material::CONCRETE);
        let ball = wrecking_ball(&mut world, 0.2);
        assert_eq!(run(&mut world, &mut wall, 120), []);
        assert!(world.bodies[ball].linvel().z < 0.01);
    }
}

#[test]
fn a_ball_goes_through_by_impact_damage_too_and_is_refunded_once() {
    let impact = Impact::new(500.0, 1000.0, 0.6).unwrap();
    for asset in walls() {
        for (mut world, mut wall) in
            [stand(&asset, Pose::IDENTITY, &StructureParams::default()), raise(&asset, Material::MASONRY)]
        {
            let ball = wrecking_ball(&mut world, 10.0);
            for _ in 0..30 {
                world.step();
                wall.absorb_contacts(&mut world, &impact);
                wall.step(&mut world);
                assert!(world.bodies[ball].linvel().z < 10.01);
            }
            assert_through(&world, ball);
        }
    }
}

#[test]
fn rubble_does_not_jam_a_ball_in_any_wall() {
    let (impact, mut slow) = (Impact::new(500.0, 1000.0, 0.6).unwrap(), Vec::new());
    for seed in 0..12 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let size = [5.0 + 2.0 * rng.f64(), 3.5 + rng.f64(), 0.2 + 0.15 * rng.f64()];
        let asset = match seed % 2 {
            0 => {
                sliced(size, &[[1; 3], [rng.usize(8..14), rng.usize(6..10), 1]], 1).anchored(&GROUND).unwrap()
            }
            _ => fractured(&cuboid([0.0; 3], size), &[rng.usize(7..10), rng.usize(8..12)]),
        };
        for by_impact in [false, true] {
            let (mut world, mut wall) = match by_impact {
                true => stand(&asset, Pose::IDENTITY, &StructureParams::default()),
                false => raise(&asset, Material::MASONRY),
            };
            let ball = wrecking_ball(&mut world, 10.0);
            for _ in 0..30 {
                run(&mut world, &mut wall, 1);
                if by_impact {
                    wall.absorb_contacts(&mut world, &impact);
                }
            }
            let speed = world.bodies[ball].linvel().z;
            slow.extend((speed < 6.0).then_some((seed, by_impact, speed)));
        }
    }
    assert_eq!(slow, []);
}

#[test]
fn damage_goes_where_each_contact_is() {
    let slab = sliced([8.0, 1.0, 1.0], &[[1; 3], [8, 1, 1]], 1).anchored(&GROUND).unwrap();
    let (mut world, mut slab) = stand(&slab, Pose::IDENTITY, &StructureParams::default());
    let feet = [-3.5, 3.5].map(|x| (Pose::from_translation(Vector::X * x), SharedShape::ball(0.2)));
    let body = RigidBodyBuilder::dynamic().translation(Vector::new(4.0, 1.3, 0.5)).linvel(Vector::Y * -3.0);
    world.insert(body, ColliderBuilder::compound(feet.into()).mass(1000.0));
    for _ in 0..5 {
        world.step();
        slab.absorb_contacts(&mut world, &Impact::new(500.0, 1e5, 0.6).unwrap());
    }
    let is_hurt = |chunk: usize| slab.destructible().chunk_health()[chunk] < 1.0;
    assert_eq!([1, 4, 5, 8].map(is_hurt), [true, false, false, true]);
}

#[test]
fn a_tower_whose_base_is_destroyed_comes_down() {
    let even = |size, slices: &[[usize; 3]]| sliced(size, slices, 2).anchored(&GROUND).unwrap();
    let towers = [
        ([2.0, 12.0], even([2.0, 12.0, 2.0], &[[1; 3], [1, 3, 1], [2, 4, 2], [2, 2, 1]])),
        ([4.0, 24.0], even([4.0, 24.0, 4.0], &[[1; 3], [1, 4, 1], [2, 3, 2], [2; 3]])),
        ([3.0, 15.0], even([3.0, 15.0, 3.0], &[[1; 3], [1, 5, 1], [3, 3, 3]])),
        ([3.0, 18.0], fractured(&cuboid([0.0; 3], [3.0, 18.0, 3.0]), &[8, 8, 3])),
    ];
    for ([width, height], asset) in towers {
        for material in [Material::CONCRETE, Material::MASONRY] {
            let (mut world, mut tower) = raise(&asset, material);
            assert_eq!(run(&mut world, &mut tower, 10), []);
            let blow = Damage::radial([0.5 * width, 0.5, 0.5 * width], width, width, 1.0).unwrap();
            tower.damage(&mut world, &blow);
            let mut most = 0.0;
            for _ in 0..480 {
                run(&mut world, &mut tower, 1);
                most = fastest(&world).max(most);
            }
            assert!(f64::from(top(&world)) < height / 3.0, "{} m of {height} stand", top(&world));
            assert!(f64::from(most) < 2.0 * (2.0 * 9.81 * height).sqrt(), "debris flies at {most} m/s");
        }
    }
}

/// A wall, a slab of 5 m that stands out from it at a height of 3 m, and two props under the slab's far edge.
fn balcony() -> Asset {
    let corners = [
        [[0.0; 3], [1.0, 4.0, 3.0]],
        [[1.0, 3.0, 0.0], [6.0, 3.25, 3.0]],
        [[5.5, 0.0, 0.0], [6.0, 3.0, 0.5]],
        [[5.5, 0.0, 2.5], [6.0, 3.0, 3.0]],
    ];
    fractured(&blocks(&corners, &[]), &[10, 10])
}

#[test]
fn a_balcony_falls_when_its_props_go() {
    let asset = balcony();
    let (mut world, mut house) = raise(&asset, Material::CONCRETE);
    assert_eq!(run(&mut world, &mut house, 120), []);
    let before = house.destructible().actors().next().unwrap().0;
    house.damage(&mut world, &Damage::segment([5.75, 0.8, 0.0], [5.75, 0.8, 3.0], 1.5, 1.5, 1.0).unwrap());
    assert!(house.destructible().actor(before).unwrap().is_anchored());
    run(&mut world, &mut house, 300);
    let mut fallen = 0;
    for (id, actor) in house.destructible().actors() {
        let pose = world.bodies[house.body(id).unwrap()].position();
        for [x, y, z] in actor.chunks().map(|chunk| asset.chunks()[chunk.0].mass.center.map(|x| x as f32)) {
            if x > 4.0 && y > 3.0 {
                assert!((pose * Vector::new(x, y, z)).y < 2.5);
                fallen += 1;
            }
        }
    }
    assert!(fallen > 0 && top(&world) > 3.9, "{fallen} chunks fell, and {} m stand", top(&world));
}

#[test]
fn an_intact_building_stands_for_a_minute_with_furniture_in_it() {
    let rooms = [0.3, 3.3, 6.3].map(|floor| [[0.4, floor, -1.0], [5.6, floor + 2.7, 5.6]]);
    let building = fractured(&blocks(&[[[0.0; 3], [6.0, 9.3, 6.0]]], &rooms), &[12, 12]);
    let (mut world, mut building) = raise(&building, Material::CONCRETE);
    let piano = RigidBodyBuilder::dynamic().translation(Vector::new(3.0, 3.85, 2.0)).can_sleep(false);
    let (piano, _) = world.insert(piano, ColliderBuilder::cuboid(0.7, 0.5, 0.3).mass(400.0));
    let whole = building.destructible().state();
    assert_eq!(run(&mut world, &mut building, 3600), []);
    let instance = building.destructible();
    assert!(instance.state() == whole && instance.is_settled() && world.bodies[piano].translation().y > 3.7);
    let anchors = instance.asset().bonds().iter().enumerate().filter(|(_, bond)| bond.other.is_none());
    let carried: f64 = anchors.map(|(id, _)| instance.bond_load(BondId(id)).unwrap().force[1]).sum();
    crate::oracle::assert_close(carried, 9.81 * f64::from(totals(&world).0), 1e-3);
}

#[test]
fn two_structures_that_break_each_other_are_refunded_once() {
    let block = Destructible::new(&sliced([2.0; 3], &[[1; 3], [3; 3], [2; 3]], 1));
    let mut world = PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::new() };
    let mut both = [(0.0, 12.0), (2.5, -4.0)].map(|(x, speed)| {
        let (instance, pose) = (block.clone().with_material(Material::MASONRY).unwrap(), Vector::X * x);
        let one =
            Structure::new(&mut world, instance, Pose::from_translation(pose), &StructureParams::default());
        let (_, body) = world.bodies.iter_mut().last().unwrap();
        body.set_linvel(Vector::X * speed, true);
        one.unwrap()
    });
    let energy =
        |world: &PhysicsWorld| world.bodies.iter().map(|(_, body)| body.kinetic_energy()).sum::<f32>();
    let start = energy(&world);
    for _ in 0..30 {
        world.step();
        both.iter_mut().for_each(|one| _ = one.step(&mut world));
        assert!(energy(&world) < 1.02 * start, "{}", energy(&world) / start);
    }
    assert!(both.iter().all(|one| one.destructible().actors().len() > 9));
}

#[test]
fn debris_has_a_lifetime_and_a_least_size() {
    let asset = sliced([1.0, 4.0, 1.0], &[[1; 3], [1, 4, 1], [2; 3]], 1).anchored(&GROUND).unwrap();
    let params = StructureParams::default().debris_lifetime(0.5).min_debris_size(0.6);
    let (mut world, mut column) = stand(&asset, Pose::IDENTITY, &params);
    // The top chunk breaks into eight of 0.5 m, and the next comes off whole.
    column.damage(&mut world, &Damage::radial([0.5, 3.5, 0.5], 0.6, 0.6, 1.0).unwrap());
    column.break_bonds(&mut world, &[BondId(1)]).unwrap();
    assert_eq!((run(&mut world, &mut column, 28).len(), world.bodies.len()), (0, 2));
    assert!(matches!(run(&mut world, &mut column, 4)[..], [Event::Left { .. }, Event::Removed { .. }]));
    assert_eq!(world.bodies.len(), 1);
    let instance = Destructible::new(&asset);
    assert!(Structure::new(&mut world, instance, Pose::IDENTITY, &params.debris_lifetime(f32::NAN)).is_err());
}

#[test]
fn separate_sets_give_the_same_result_as_a_world() {
    let [asset, _] = walls();
    let [(mut one, mut first), (mut other, mut second)] = [(); 2].map(|()| raise(&asset, Material::MASONRY));
    let balls = [&mut one, &mut other].map(|world| wrecking_ball(world, 10.0));
    let apart = |_| {
        other.step();
        let mut sets = Sets {
            gravity: other.gravity,
            integration_parameters: &other.integration_parameters,
            islands: &mut other.islands,
            narrow_phase: &mut other.narrow_phase,
            bodies: &mut other.bodies,
            colliders: &mut other.colliders,
            impulse_joints: &mut other.impulse_joints,
            multibody_joints: &mut other.multibody_joints,
            soft_bodies: &mut other.soft_bodies,
        };
        sets.as_world(|world| second.step(world))
    };
    let events: Vec<Event> = (0..60).flat_map(apart).collect();
    assert!(!events.is_empty() && events == run(&mut one, &mut first, 60));
    assert_eq!(first.snapshot(&one), second.snapshot(&other));
    assert_eq!(one.bodies[balls[0]].position(), other.bodies[balls[1]].position());
}

#[test]
fn a_snapshot_restores_poses_velocities_and_the_material() {
    let [asset, other] = walls();
    let (mut world, mut wall) = raise(&asset, Material::MASONRY);
    let ball = wrecking_ball(&mut world, 10.0);
    run(&mut world, &mut wall, 20);
    world.remove_body(ball);
    let (snapshot, mut later, params) =
        (wall.snapshot(&world), PhysicsWorld::new(), StructureParams::default());
    assert!(Structure::restore(&mut later, &other, &snapshot, &params).is_err() && later.bodies.is_empty());
    let restored = Structure::restore(&mut later, &asset, &snapshot, &params).unwrap();
    assert_eq!(restored.snapshot(&later), snapshot);
    let (before, after) = (totals(&world), totals(&later));
    assert!(
        before.1.length() > 10.0 && after.1.distance(before.1) < 1e-4 * before.1.length(),
        "{before:?} {after:?}"
    );
    assert!(after.2.distance(before.2) < 1e-3 * before.2.length());
}

#[cfg(feature = "cli")]
#[test]
fn version_1_of_a_snapshot_opens_and_is_checked() {
    let (text, mut world) = (include_str!("../fixtures/snapshot-v1.json"), PhysicsWorld::new());
    let mut restore = |text: &str| {
        let snapshot = serde_json::from_str(text).unwrap();
        Structure::restore(&mut world, &crate::baked::pair(), &snapshot, &StructureParams::default())
    };
    assert!(restore(&text.replace("0.0,1.0]", "0.0,3.0]")).unwrap_err().to_string().starts_with("pose"));
    assert_eq!(restore(text).unwrap().destructible().material(), Some(Material::WOOD));
    assert!(totals(&world).1.distance(Vector::X * 1000.0) < 0.01);
}
