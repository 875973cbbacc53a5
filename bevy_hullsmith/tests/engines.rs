//! The same scenes in both engines, with no window.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hullsmith::hullsmith::destruct::{Anchor, Asset, BoxParams, Damage, Debris, LevelParams, Material};
use bevy_hullsmith::*;

#[derive(Clone, Component, Debug, PartialEq)]
struct Paint(&'static str);

/// What the tests ask of an engine, in that engine's own terms.
trait Physics: Engine + Sized {
    type Collider: Component;
    fn plugins(app: &mut App);
    fn dynamic(linear: Vec3, angular: Vec3, gravity: f32) -> impl Bundle;
    fn ball(radius: f32, mass: f32) -> impl Bundle;
    fn ground() -> impl Bundle;
    fn fixed() -> impl Bundle;
    fn slippery() -> impl Bundle;
    /// Whether the entity's collider holds a point that is given in its frame, after scaling.
    fn holds(world: &World, entity: Entity, point: Vec3) -> bool;
    /// The mass, the centre of mass and the velocity.
    fn state(world: &World, body: Entity) -> (f32, Vec3, Vec3);
}

mod avian {
    use avian3d::prelude::*;
    use bevy::prelude::*;

    impl super::Physics for bevy_hullsmith::Avian {
        type Collider = Collider;

        fn plugins(app: &mut App) {
            app.add_plugins(PhysicsPlugins::default());
        }

        fn dynamic(linear: Vec3, angular: Vec3, gravity: f32) -> impl Bundle {
            (RigidBody::Dynamic, LinearVelocity(linear), AngularVelocity(angular), GravityScale(gravity))
        }

        fn ball(radius: f32, mass: f32) -> impl Bundle {
            (Collider::sphere(radius), Mass(mass))
        }

        fn ground() -> impl Bundle {
            (RigidBody::Static, Collider::cuboid(99.0, 2.0, 99.0))
        }

        fn fixed() -> impl Bundle {
            RigidBody::Static
        }

        fn slippery() -> impl Bundle {
            Friction::ZERO
        }

        fn holds(world: &World, entity: Entity, point: Vec3) -> bool {
            world.get::<Collider>(entity).unwrap().shape_scaled().contains_local_point(point)
        }

        fn state(world: &World, body: Entity) -> (f32, Vec3, Vec3) {
            let body = world.entity(body);
            let centre = body.get::<Rotation>().unwrap().0 * body.get::<ComputedCenterOfMass>().unwrap().0;
            let mass = body.get::<ComputedMass>().unwrap().value();
            (mass, body.get::<Position>().unwrap().0 + centre, body.get::<LinearVelocity>().unwrap().0)
        }
    }
}

mod rapier {
    use bevy::prelude::*;
    use bevy_rapier3d::prelude::*;

    impl super::Physics for bevy_hullsmith::Rapier {
        type Collider = Collider;

        fn plugins(app: &mut App) {
            app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default());
        }

        fn dynamic(linear: Vec3, angular: Vec3, gravity: f32) -> impl Bundle {
            (RigidBody::Dynamic, Velocity { linear, angular }, GravityScale(gravity))
        }

        fn ball(radius: f32, mass: f32) -> impl Bundle {
            (Collider::ball(radius), ColliderMassProperties::Mass(mass))
        }

        fn ground() -> impl Bundle {
            Collider::cuboid(49.5, 1.0, 49.5)
        }

        fn fixed() -> impl Bundle {
            RigidBody::Fixed
        }

        fn slippery() -> impl Bundle {
            Friction::coefficient(0.0)
        }

        fn holds(world: &World, entity: Entity, point: Vec3) -> bool {
            world.get::<Collider>(entity).unwrap().raw.contains_local_point(point)
        }

        fn state(world: &World, body: Entity) -> (f32, Vec3, Vec3) {
            let set = world
                .get::<RapierRigidBodySet>(world.get::<RapierContextEntityLink>(body).unwrap().0)
                .unwrap();
            let body = &set.bodies[set.entity2body()[&body]];
            (body.mass(), body.center_of_mass(), body.linvel())
        }
    }
}

/// What the plugin has triggered.
#[derive(Default, Resource)]
struct Heard {
    pieces: Vec<Entity>,
    failures: Vec<String>,
}

fn app<E: Physics>() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .add_plugins(HullsmithPlugin::<E, Paint>::default())
        .init_asset::<Mesh>()
        .init_resource::<Heard>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 64.0)))
        .add_observer(|broken: On<Broken>, mut heard: ResMut<Heard>| heard.pieces.clone_from(&broken.pieces))
        .add_observer(|failed: On<Failed>, mut heard: ResMut<Heard>| {
            heard.failures.push(failed.cause.to_string())
        });
    E::plugins(&mut app);
    app.finish();
    app.world_mut().spawn((E::ground(), Transform::from_xyz(0.0, -1.0, 0.0)));
    run(&mut app, 2);
    app
}

fn run(app: &mut App, frames: usize) {
    (0..frames).for_each(|_| app.update());
}

/// Waits for work on another thread, with time stopped so that the scene does not depend on how long it takes.
fn wait(app: &mut App, is_done: impl Fn(&World) -> bool) {
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let start = std::time::Instant::now();
    while !is_done(app.world()) {
        assert!(start.elapsed().as_secs() < 600, "{:?}", app.world().resource::<Heard>().failures);
        app.update();
        std::thread::sleep(Duration::from_millis(20));
    }
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
}

fn spawn(app: &mut App, mesh: impl Into<Mesh>, rest: impl Bundle) -> Entity {
    let mesh = Mesh3d(app.world_mut().resource_mut::<Assets<Mesh>>().add(mesh));
    app.world_mut().spawn((mesh, Paint("glaze"), Inside(Paint("clay")), rest)).id()
}

fn broken(app: &mut App, event: Break) -> Vec<Entity> {
    let entity = event.entity;
    app.world_mut().trigger(event);
    wait(app, |world| world.get_entity(entity).is_err());
    app.world().resource::<Heard>().pieces.clone()
}

/// The area that is drawn in `paint`, all of which must have texture coordinates.
fn area(app: &mut App, paint: &'static str) -> f32 {
    let mut drawn = app.world_mut().query::<(&Mesh3d, &Paint)>();
    let meshes = drawn.iter(app.world()).filter(|(_, own)| own.0 == paint);
    let meshes = meshes.map(|(mesh, _)| app.world().resource::<Assets<Mesh>>().get(mesh).unwrap());
    let meshes = meshes.inspect(|mesh| assert!(mesh.contains_attribute(Mesh::ATTRIBUTE_UV_0)));
    meshes.flat_map(|mesh| mesh.triangles().unwrap()).map(|triangle| triangle.area()).sum()
}

#[track_caller]
fn assert_close(found: f32, expected: f32, share: f32) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

fn a_solid_weighs_what_its_mesh_does_and_keeps_its_hole<E: Physics>() {
    let mut app = app::<E>();
    let ring =
        Torus::new(0.5, 1.0).mesh().major_resolution(12).minor_resolution(4).build().translated_by(Vec3::X);
    let cones = ring.triangles().unwrap().map(|Triangle3d { vertices: [a, b, c] }| a.dot(b.cross(c)) / 6.0);
    let (volume, place) =
        (cones.sum::<f32>(), Transform::from_xyz(0.0, 0.6, 0.0).with_scale(Vec3::splat(2.0)));
    let ring = spawn(&mut app, ring, (Solid::new(500.0), place, E::dynamic(Vec3::ZERO, Vec3::ZERO, 1.0)));
    wait(&mut app, |world| world.get::<E::Collider>(ring).is_some());
    let falling = |x: f32| {
        (Transform::from_xyz(x, 1.5, 0.0), E::dynamic(Vec3::ZERO, Vec3::ZERO, 1.0), E::ball(0.3, 1.0))
    };
    let balls = [2.0, 3.5].map(|x| app.world_mut().spawn(falling(x)).id());
    run(&mut app, 32);
    let (mass, centre, _) = E::state(app.world(), ring);
    assert_close(mass, 500.0 * 8.0 * volume, 1e-3);
    assert!(centre.distance(vec3(2.0, 0.5, 0.0)) < 0.07, "{centre}");
    let [inside, on_top] = balls.map(|ball| E::state(app.world(), ball).1.y);
    assert!(inside < 0.4 && on_top > 0.9, "{inside} {on_top}");
}

fn a_body_waits_for_the_collider_of_a_mesh_that_is_still_loading<E: Physics>() {
    let mut app = app::<E>();
    let handle = app.world().resource::<Assets<Mesh>>().reserve_handle();
    let body =
        (Transform::from_xyz(0.0, 1.0, 0.0), E::dynamic(Vec3::ZERO, Vec3::ZERO, 1.0), E::ball(0.1, 1.0));
    let body = app.world_mut().spawn(body).id();
    let part = app.world_mut().spawn((Mesh3d(handle.clone()), Solid::default(), ChildOf(body))).id();
    run(&mut app, 20);
    assert_eq!(app.world().get::<Transform>(body).unwrap().translation.y, 1.0);
    app.world_mut().resource_mut::<Assets<Mesh>>().insert(&handle, Cuboid::default().into()).unwrap();
    wait(&mut app, |world| world.get::<E::Collider>(part).is_some());
    run(&mut app, 50);
    let (mass, centre, _) = E::state(app.world(), body);
    assert_close(mass, 1001.0, 1e-3);
    assert_close(centre.y, 0.5, 0.03);
}

fn pieces_keep_the_mass_the_motion_and_the_materials<E: Physics>() {
    let mut app = app::<E>();
    let place = Transform::from_xyz(0.0, 9.0, 0.0).with_scale(vec3(2.0, 1.0, 1.0));
    let block =
        spawn(&mut app, Cuboid::default(), (Solid::new(100.0), place, E::dynamic(Vec3::Z, Vec3::Y, 0.0)));
    wait(&mut app, |world| world.get::<E::Collider>(block).is_some());
    let halves = broken(&mut app, Break::slice(block, vec3(0.5, 9.0, 0.0), Vec3::X));
    assert_close(area(&mut app, "clay"), 2.0, 1e-4);
    run(&mut app, 1);
    let mut states: Vec<_> = halves.iter().map(|&half| E::state(app.world(), half)).collect();
    states.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The spin carries the short end backward, and the long one forward.
    for ((mass, _, velocity), (expected, speed)) in states.into_iter().zip([(50.0, 0.25), (150.0, 1.25)]) {
        assert_close(mass, expected, 1e-3);
        assert!(velocity.distance(Vec3::Z * speed) < 0.05, "{velocity}");
    }
    let pieces = [broken(&mut app, Break::shatter(halves[0], 5)), vec![halves[1]]].concat();
    run(&mut app, 2);
    let states = pieces.iter().map(|&piece| E::state(app.world(), piece));
    assert_eq!(pieces.len(), 6);
    assert_close(states.clone().map(|(mass, ..)| mass).sum(), 200.0, 1e-3);
    assert!(states.map(|(mass, _, velocity)| velocity * mass).sum::<Vec3>().distance(Vec3::Z * 200.0) < 2.0);
    assert_close(area(&mut app, "glaze"), 6.0, 1e-4);
}

fn a_turned_primitive_is_stretched_with_its_mesh<E: Physics>() {
    let mut app = app::<E>();
    let turn = Quat::from_rotation_z(0.6);
    let (bar, scale) = (Mesh::from(Cuboid::new(2.0, 0.2, 0.4)).rotated_by(turn), vec3(3.0, 1.0, 1.0));
    let boxes = Solid::default().params(hullsmith::Params::default().shapes(&[hullsmith::ShapeKind::Box]));
    let bar = spawn(&mut app, bar, (boxes, Transform::from_xyz(0.0, 9.0, 0.0).with_scale(scale)));
    wait(&mut app, |world| world.get::<E::Collider>(bar).is_some());
    run(&mut app, 3);
    let points = [vec3(0.95, 0.08, 0.0), vec3(-0.95, 0.08, 0.0), vec3(1.1, 0.0, 0.0), vec3(0.5, 0.15, 0.0)];
    assert_eq!(points.map(|at| E::holds(app.world(), bar, scale * (turn * at))), [true, true, false, false]);
}

fn bodies_cross_the_seams_of_a_floor<E: Physics>() {
    for scale in [Vec3::ONE, vec3(1.2, 1.0, 0.9)] {
        let mut app = app::<E>();
        let frame = Ring::new(Rectangle::new(16.0, 16.0), Rectangle::new(6.0, 6.0));
        let floor =
            Mesh::from(Extrusion::new(frame, 1.0)).rotated_by(Quat::from_rotation_x(90f32.to_radians()));
        let place = Transform::from_xyz(0.0, 1.5, 0.0).with_scale(scale);
        let floor = spawn(&mut app, floor, (Solid::default(), place, E::fixed(), E::slippery()));
        let start = |at: Vec3, way: Vec3| {
            (Transform::from_translation(at * scale), E::dynamic(way * 8.0, Vec3::ZERO, 1.0), E::slippery())
        };
        wait(&mut app, |world| world.get::<E::Collider>(floor).is_some());
        let lanes = [(vec3(-7.0, 2.25, 5.0), Vec3::X), (vec3(5.0, 2.25, 7.0), Vec3::NEG_Z)];
        let cubes = lanes
            .map(|(at, way)| spawn(&mut app, Cuboid::from_length(0.5), (Solid::default(), start(at, way))));
        wait(&mut app, |world| cubes.iter().all(|&cube| world.get::<E::Collider>(cube).is_some()));
        let mirrored = |(at, way): (Vec3, Vec3)| start(at * vec3(-1.0, 1.0, -1.0), -way);
        let balls = lanes.map(|lane| app.world_mut().spawn((mirrored(lane), E::ball(0.25, 1.0))).id());
        run(&mut app, 2);
        for _ in 0..85 {
            run(&mut app, 1);
            for (_, centre, velocity) in cubes.iter().chain(&balls).map(|&body| E::state(app.world(), body)) {
                assert!((centre.y - 2.25).abs() < 0.005 && velocity.length() > 7.6, "{centre} {velocity}");
            }
        }
    }
}

fn pieces_lie_still_where_they_are_made<E: Physics>() {
    let mut app = app::<E>();
    let cube = spawn(
        &mut app,
        Cuboid::default(),
        (Transform::from_xyz(0.0, 9.0, 0.0), Solid::default(), E::dynamic(Vec3::ZERO, Vec3::ZERO, 0.0)),
    );
    wait(&mut app, |world| world.get::<E::Collider>(cube).is_some());
    let pieces = broken(&mut app, Break::shatter(cube, 20));
    run(&mut app, 10);
    assert!(pieces.iter().all(|&piece| E::state(app.world(), piece).2.length() < 0.017));
}

fn what_cannot_be_done_is_announced<E: Physics>() {
    let mut app = app::<E>();
    spawn(&mut app, Cuboid::default(), Solid::new(f32::NAN));
    spawn(&mut app, Segment3d::default(), Solid::default());
    let whole = spawn(&mut app, Cuboid::default(), ());
    app.world_mut().trigger(Break::slice(whole, Vec3::ZERO, Vec3::ZERO));
    app.world_mut().spawn(Structure::new(Material::WOOD));
    wait(&mut app, |world| world.resource::<Heard>().failures.len() == 4);
    let failures = app.world().resource::<Heard>().failures.join("\n");
    assert!(
        ["density", "triangles", "plane", "no mesh"].iter().all(|cause| failures.contains(cause)),
        "{failures}"
    );
    assert!(app.world().get::<Mesh3d>(whole).is_some());
}

fn boxes(size: [f64; 3], slices: [usize; 3]) -> Asset {
    let asset = Asset::from_box([0.0; 3], size, &BoxParams::default().slices(vec![[1; 3], slices])).unwrap();
    asset.anchored(&Anchor::Below { up: [0.0, 1.0, 0.0], height: 0.01 }).unwrap()
}

fn bodies(app: &App, structure: Entity) -> Vec<Entity> {
    app.world().get::<Actors>(structure).into_iter().flat_map(|actors| actors.iter()).collect()
}

fn a_ball_goes_through_a_wall<E: Physics>() {
    let mut app = app::<E>();
    let wall = Structure::new(Material::MASONRY).asset(boxes([4.0, 3.0, 0.3], [8, 6, 1]));
    let wall = wall.debris(Debris::new(99, 0.6, 0.0).unwrap());
    let place = Transform::from_xyz(5.0, 0.0, 2.0).with_rotation(Quat::from_rotation_y(90f32.to_radians()));
    let wall = app.world_mut().spawn((wall, place, Paint("glaze"), Inside(Paint("clay")))).id();
    wait(&mut app, |world| world.get::<Instance>(wall).is_some());
    run(&mut app, 5);
    assert_eq!((bodies(&app, wall).len(), area(&mut app, "clay")), (1, 0.0));
    let ball = (
        Transform::from_xyz(4.0, 1.8, 0.1),
        E::dynamic(Vec3::X * 10.0, Vec3::ZERO, 0.0),
        E::ball(0.5, 4000.0),
    );
    let ball = app.world_mut().spawn(ball).id();
    run(&mut app, 25);
    let (_, centre, velocity) = E::state(app.world(), ball);
    assert!(centre.x > 6.3 && (6.0..10.0).contains(&velocity.x), "{centre} {velocity}");
    // Chunks that are crushed away take their share of the wall's 28.2 m² with them.
    let instance = app.world().get::<Instance>(wall).unwrap().destructible();
    let outside = |chunk: hullsmith::destruct::ChunkId| {
        let [x, y, _] = instance.asset().chunks()[chunk.0].mass.center;
        let rims = [x < 0.5, x > 3.5, y < 0.5, y > 2.5].into_iter().filter(|is_rim| *is_rim).count();
        0.5 + 0.15 * rims as f32
    };
    let glaze: f32 = instance.actors().flat_map(|(_, actor)| actor.chunks()).map(outside).sum();
    assert_close(area(&mut app, "glaze"), glaze, 1e-4);
    assert!(area(&mut app, "clay") > 1.0 && bodies(&app, wall).len() > 3);
    let before = bodies(&app, wall).len();
    run(&mut app, 45);
    assert!(bodies(&app, wall).len() < before && area(&mut app, "glaze") < glaze);
    app.world_mut().despawn(wall);
    assert_eq!(area(&mut app, "glaze") + area(&mut app, "clay"), 0.0);
}

fn a_structure_carries_what_rests_on_it<E: Physics>() {
    let mut app = app::<E>();
    let plinth =
        app.world_mut().spawn(Structure::new(Material::CONCRETE).asset(boxes([1.0; 3], [1, 2, 1]))).id();
    wait(&mut app, |world| world.get::<Instance>(plinth).is_some());
    let weight =
        (Transform::from_xyz(0.5, 1.3, 0.5), E::dynamic(Vec3::ZERO, Vec3::ZERO, 1.0), E::ball(0.3, 5000.0));
    app.world_mut().spawn(weight);
    run(&mut app, 25);
    let instance = app.world().get::<Instance>(plinth).unwrap().destructible();
    let foot = instance.bond_load(hullsmith::destruct::BondId(1)).unwrap();
    assert_close(foot.force[1] as f32, 9.81 * 7400.0, 0.05);
}

fn a_tower_of_a_mesh_comes_down_when_its_base_is_hit<E: Physics>() {
    let mut app = app::<E>();
    let tower = Structure::new(Material::MASONRY).levels(LevelParams::default().levels(vec![6, 6]));
    let place = Transform::from_xyz(0.0, 6.0, 0.0).with_scale(vec3(2.0, 12.0, 2.0));
    let tower = spawn(&mut app, Cuboid::default(), (tower, place));
    wait(&mut app, |world| world.get::<Instance>(tower).is_some());
    run(&mut app, 10);
    assert_close(area(&mut app, "glaze"), 104.0, 1e-4);
    app.world_mut().trigger(Hit::new(tower, Damage::radial([0.0, 0.5, 0.0], 2.0, 2.0, 1.0).unwrap()));
    run(&mut app, 300);
    let heights: Vec<f32> = bodies(&app, tower).iter().map(|&body| E::state(app.world(), body).1.y).collect();
    assert!(heights.len() > 3 && heights.iter().all(|height| (0.0..3.0).contains(height)), "{heights:?}");
}

fn a_level_carries_a_ball_and_drops_its_crate<E: Physics>() {
    use bevy_hullsmith::hullsmith::scene::{self, Role, Rule};

    let mut app = app::<E>();
    let params = scene::LevelParams::default().rule(Rule::new("crate").role(Role::Dynamic).mass(30.0));
    let place = Transform::from_xyz(0.0, 5.0, 0.0).with_scale(Vec3::splat(2.0));
    let root = app.world_mut().spawn((LevelColliders::new(params), place)).id();
    app.add_observer(|fitted: On<LevelFitted>, mut heard: ResMut<Heard>| {
        assert_eq!((fitted.report.nodes, fitted.report.hulls), (17, 2));
        heard.pieces.push(fitted.entity);
    });
    // A scene arrives some frames after its root.
    run(&mut app, 3);
    let tile = app.world_mut().resource_mut::<Assets<Mesh>>().add(Plane3d::default());
    for at in 0..16 {
        let place = Transform::from_xyz((at % 4) as f32, 0.0, (at / 4) as f32);
        app.world_mut().spawn((Mesh3d(tile.clone()), place, ChildOf(root)));
    }
    let chest = spawn(
        &mut app,
        Cuboid::from_length(0.5),
        (Name::new("crate"), Transform::from_xyz(1.0, 0.6, 2.0), ChildOf(root)),
    );
    wait(&mut app, |world| world.resource::<Heard>().pieces == [root]);

    let rolling = E::dynamic(Vec3::X * 2.0, Vec3::NEG_Z * 10.0, 1.0);
    let ball = app.world_mut().spawn((rolling, E::ball(0.2, 1.0), Transform::from_xyz(0.0, 5.2, 0.0))).id();
    run(&mut app, 128);
    let ((_, ball, _), (mass, chest, _)) = (E::state(app.world(), ball), E::state(app.world(), chest));
    assert!(ball.distance(Vec3::new(4.0, 5.2, 0.0)) < 0.2, "{ball}");
    assert!((mass - 30.0).abs() < 0.01 && chest.distance(Vec3::new(2.0, 5.5, 4.0)) < 0.03, "{mass} {chest}");
}

macro_rules! in_both_engines {
    ($($scene:ident),* $(,)?) => {$(
        mod $scene {
            #[test]
            fn avian() {
                super::$scene::<bevy_hullsmith::Avian>();
            }

            #[test]
            fn rapier() {
                super::$scene::<bevy_hullsmith::Rapier>();
            }
        }
    )*};
}

in_both_engines! {
    a_solid_weighs_what_its_mesh_does_and_keeps_its_hole,
    a_body_waits_for_the_collider_of_a_mesh_that_is_still_loading,
    pieces_keep_the_mass_the_motion_and_the_materials,
    a_turned_primitive_is_stretched_with_its_mesh,
    bodies_cross_the_seams_of_a_floor,
    a_level_carries_a_ball_and_drops_its_crate,
    pieces_lie_still_where_they_are_made,
    what_cannot_be_done_is_announced,
    a_ball_goes_through_a_wall,
    a_structure_carries_what_rests_on_it,
    a_tower_of_a_mesh_comes_down_when_its_base_is_hit,
}
