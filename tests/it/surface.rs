//! Level geometry: hulls for surfaces that enclose nothing.

use fastrand::Rng;
use hullsmith::{Decomposition, Effort, Hull, Length, Method, Params, decompose};

use crate::oracle::*;
use crate::shapes::*;

fn surface() -> Params {
    Params::default().method(Method::Surface)
}

/// Decomposes `shape`, and asserts the promises against its bare triangles.
fn fitted(shape: &Shape, params: &Params) -> Decomposition {
    checked_as(shape, &shape.clone().two_sided(), params)
}

/// Five wide and three high, facing +z, with the tiles in `hole` left out.
fn wall(steps: usize, hole: [f64; 2]) -> Shape {
    let whole = sheet(steps, steps, |row, column| {
        Point::new(5.0 * row as f64, 3.0 * column as f64, 0.0) / steps as f64
    });
    whole.without(|point| (2.0..3.0).contains(&point.x) && (hole[0]..hole[1]).contains(&point.y))
}

/// A floor and four walls that face inward, with a door in the wall at z = 0.
fn room() -> Shape {
    let walls =
        cuboid([0.0; 3], [5.0, 3.0, 5.0]).flipped(1).without(|point| point.y > 2.99 || point.z < 0.01);
    walls.with(wall(10, [0.0, 2.1]))
}

fn extent(hulls: &[Hull], axis: usize) -> [f64; 2] {
    let all = || hulls.iter().flat_map(Hull::vertices).map(|vertex| vertex[axis]);
    [all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max)]
}

#[test]
fn a_flat_grid_is_one_hull() {
    let grid = wall(100, [0.0; 2]);
    assert_eq!(grid.triangles.len(), 20_000);
    let parts = decompose(&grid.mesh(), &surface()).unwrap();
    assert_eq!(parts.hulls().iter().map(|hull| hull.vertices().len()).collect::<Vec<_>>(), [8]);
    assert!(grid.positions.iter().all(|&vertex| covers(parts.hulls(), vertex.into(), 1e-9)));
}

#[test]
fn doors_and_windows_stay_open() {
    for (steps, angle) in [(5, 0.0), (10, 0.7), (25, 0.0), (40, 2.0)] {
        for (hole, most) in [([0.0, 1.8], 3), ([1.2, 2.4], 4)] {
            let count = fitted(&wall(steps, hole).turned(angle), &surface()).hulls().len();
            assert!(count <= most, "{count} hulls for {steps} steps");
        }
    }
}

#[test]
fn seams_and_t_junctions_do_not_part_a_floor() {
    let rng = &mut Rng::with_seed(0);
    let mut loose = wall(20, [0.0; 2]).unwelded();
    loose.positions.iter_mut().for_each(|position| position[0] += 1e-4 * rng.f64());
    let tiles = loose.with(wall(7, [0.0; 2]).moved([5.0, 0.0, 0.0]));
    assert_eq!(fitted(&tiles, &surface()).hulls().len(), 1);
}

#[test]
fn closed_surfaces_stay_hollow() {
    assert_eq!(fitted(&cuboid([0.0; 3], [1.0, 2.0, 3.0]), &surface()).hulls().len(), 6);
    assert!(!covers(fitted(&sphere(16), &surface()).hulls(), Point::zeros(), 0.0));
}

#[test]
fn every_setting_keeps_its_promise() {
    let hills = terrain(20);
    let settings = [
        surface().max_hulls(5),
        surface().max_vertices(10).effort(Effort::Fast),
        surface().disjoint(true),
        surface().tolerance(Length::Relative(0.007)),
    ];
    for params in settings {
        let parts = fitted(&hills, &params);
        assert!(hills.positions.iter().all(|&vertex| covers(parts.hulls(), vertex.into(), 1e-4)));
    }
}

#[test]
fn thickness_goes_behind_the_front_and_is_not_error() {
    let (flat, thick) = (wall(10, [0.0, 1.8]).mesh(), surface().thickness(Length::Absolute(0.5)));
    let [bare, backed] = [&surface(), &thick].map(|params| decompose(&flat, params).unwrap());
    assert_eq!(
        (bare.error(), bare.hulls().len(), backed.thickness()),
        (backed.error(), backed.hulls().len(), 0.5)
    );
    let [back, front] = extent(backed.hulls(), 2);
    assert!((back + 0.5).abs() < 1e-9 && front.abs() < 1e-9 && extent(bare.hulls(), 2)[1].abs() < 1e-9);
    assert_close(backed.mass_properties().volume, 0.5 * 13.2, 1e-9);
    assert_close(backed.mass_properties().center[2], -0.25, 1e-6);

    let parts = decompose(&terrain(30).mesh(), &thick.clone().max_vertices(24)).unwrap();
    parts.hulls().iter().for_each(assert_valid);
    assert!(parts.hulls().iter().all(|hull| hull.vertices().len() <= 24));
    let covered = |rise: f64| {
        let places = (0..400).map(|step| [step % 20, step / 20].map(|at| 0.8 * f64::from(at) - 7.6));
        places
            .filter(|&[x, z]| covers(parts.hulls(), Point::new(x, terrain_height(x, z) + rise, z), 0.0))
            .count()
    };
    assert!(
        covered(-0.3) > 380 && covered(1.6 * parts.tolerance()) == 0,
        "{} {}",
        covered(-0.3),
        covered(1.6 * parts.tolerance())
    );

    // The underside of a closed ramp must not rise through its foot.
    let ramp = cuboid([0.0; 3], [4.0, 1.0, 2.0])
        .mapped(|point| Point::new(point.x, point.y * point.x / 4.0, point.z));
    let parts = decompose(&ramp.mesh(), &thick.clone().tolerance(Length::Absolute(0.02))).unwrap();
    assert!(
        parts.hulls().iter().flat_map(Hull::vertices).all(|[x, y, _]| (-0.03..x / 4.0 + 0.03).contains(y))
    );

    // The two faces of a thin wall leave each other no room.
    let slab = wall(4, [0.0; 2]).with(wall(4, [0.0; 2]).flipped(1).moved([0.0, 0.0, -0.3]));
    let [back, front] = extent(decompose(&slab.mesh(), &thick).unwrap().hulls(), 2);
    assert!((back + 0.3).abs() < 1e-9 && front.abs() < 1e-9);
    assert!(decompose(&flat, &thick.method(Method::Solid)).is_err());
}

#[cfg(feature = "cli")]
#[test]
fn the_command_suggests_the_method_where_it_suits() {
    let folder = tempfile::tempdir().unwrap();
    for (shape, suits) in [(terrain(12), true), (room(), true), (mug(), false), (sphere(8).flipped(1), false)]
    {
        let positions = shape.positions.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        let faces = shape.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
        std::fs::write(folder.path().join("a.obj"), positions.chain(faces).collect::<String>()).unwrap();
        let hints = |line: &str| {
            String::from_utf8(crate::command::run(folder.path(), line).stdout)
                .unwrap()
                .contains("--method surface")
        };
        assert_eq!(
            ["info a.obj", "decompose a.obj", "decompose a.obj --method surface"].map(hints),
            [suits, suits, false]
        );
    }
}

#[cfg(feature = "rapier-0_36")]
mod in_rapier {
    use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};

    use super::*;

    fn world_of(parts: &Decomposition) -> PhysicsWorld {
        let (mut world, (level, origin)) = (PhysicsWorld::new(), collider(parts, 1.0).unwrap());
        world.insert_collider(level.translation(origin.map(|x| x as f32).into()), None);
        world
    }

    #[test]
    fn a_capsule_walks_through_the_door_and_not_the_walls() {
        let parts = fitted(&room(), &surface());
        let walk = |x: f32, way: Vector| {
            let mut world = world_of(&parts);
            world.gravity = Vector::ZERO;
            let walker = RigidBodyBuilder::dynamic().translation(Vector::new(x, 1.1, 2.5)).lock_rotations();
            let (walker, _) = world.insert(walker, ColliderBuilder::capsule_y(0.55, 0.3));
            for _ in 0..180 {
                world.bodies[walker].set_linvel(way * 1.5, true);
                world.step();
            }
            world.bodies[walker].translation()
        };
        assert!(walk(2.5, Vector::NEG_Z).z < -1.9);
        assert!((0.25..0.5).contains(&walk(1.0, Vector::NEG_Z).z));
        assert!((4.5..4.75).contains(&walk(2.5, Vector::X).x));
    }

    #[test]
    fn a_ball_rolls_over_terrain_and_stays_on_it() {
        let (hills, radius) = (terrain(50), 0.4);
        let parts = decompose(&hills.mesh(), &surface().tolerance(Length::Absolute(0.1))).unwrap();
        let mut world = world_of(&parts);
        let ball = RigidBodyBuilder::dynamic().translation(Vector::new(-8.0, 2.0, 1.0)).linear_damping(2.0);
        let (ball, skin) = world.insert(ball, ColliderBuilder::ball(radius as f32).mass(1.0));
        let mut touches = 0;
        for _ in 0..3000 {
            let body = &mut world.bodies[ball];
            body.set_linvel(body.linvel().with_x(1.0).with_z(0.0), true);
            world.step();
            let centre = Point::from(world.bodies[ball].translation().to_array().map(f64::from));
            let clearance = surface_distance(&hills, centre) - radius;
            assert!(centre.y > terrain_height(centre.x, centre.z) && clearance > -0.03, "{centre:?}");
            if world.contact_pairs_with(skin).any(|pair| pair.total_impulse_magnitude() > 0.0) {
                assert!(clearance < 0.1 + 0.02, "{clearance} at {centre:?}");
                touches += 1;
            }
            if centre.x > 8.0 {
                return assert!(touches > 500);
            }
        }
        panic!("the ball is stuck");
    }
}
