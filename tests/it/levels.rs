//! Whole levels: sharing, rules, joining and the cache.

use fastrand::Rng;
use hullsmith::scene::{Cache, Level, LevelParams, Node, Role, Rule, Scene};
use hullsmith::{Control, Error, Length, Params, Region, ShapeKind, Warning};
use nalgebra::{Matrix4, Rotation3};

use crate::level::{arch, gate, stairs, tile, urn};
use crate::oracle::{assert_close, assert_covers, assert_valid, covers, excess, total_volume};
use crate::shapes::{Point, Shape, cuboid, ell, terrain};

pub fn random_pose(rng: &mut Rng, reach: f64) -> Matrix4<f64> {
    let mut vector = |size: f64| Point::from_fn(|_, _| size * (2.0 * rng.f64() - 1.0));
    Rotation3::new(vector(3.0)).to_homogeneous().append_translation(&vector(reach))
}

fn in_world(shape: &Shape, map: &Matrix4<f64>) -> Shape {
    let moved = shape.clone().mapped(|point| map.transform_point(&point.into()).coords);
    if map.determinant() < 0.0 { moved.flipped(1) } else { moved }
}

/// Each node is named by its index.
pub fn scene_of(shapes: &[Shape], nodes: &[(usize, Matrix4<f64>)]) -> Scene {
    let mut scene = Scene::default();
    shapes.iter().for_each(|shape| _ = scene.add_mesh(shape.mesh()));
    for (at, (mesh, map)) in nodes.iter().enumerate() {
        scene.add_node(Node::new(&at.to_string()).mesh(*mesh).transform((*map).into())).unwrap();
    }
    scene
}

pub fn grid(pose: &Matrix4<f64>, cells: impl Iterator<Item = [usize; 3]>) -> Vec<(usize, Matrix4<f64>)> {
    // As in a file, the transforms are rounded.
    let place = |[x, y, z]: [usize; 3]| pose.prepend_translation(&Point::new(x as f64, y as f64, z as f64));
    cells.map(|cell| (0, place(cell).cast::<f32>().cast())).collect()
}

#[test]
fn instances_share_their_hulls_and_each_keeps_the_promises_in_the_world() {
    let shapes = [gate(), stairs(), urn(), arch()];
    for seed in 0..4 {
        let rng = &mut Rng::with_seed(seed);
        let node = |at: usize| {
            let mut scale = Point::from_fn(|_, _| 1.0 + 2.0 * rng.f64());
            scale = if at.is_multiple_of(3) { Point::repeat(scale.x) } else { scale };
            scale[rng.usize(..3)] *= if rng.bool() { -1.0 } else { 1.0 };
            (at % 4, random_pose(rng, 50.0) * Matrix4::new_nonuniform_scaling(&scale))
        };
        let nodes: Vec<_> = (0..12).map(node).collect();
        let level = Level::fit(&scene_of(&shapes, &nodes), &LevelParams::default()).unwrap();
        assert_eq!((level.report().decomposed, level.shapes().len(), level.instances().len()), (4, 4, 12));
        for (instance, (mesh, map)) in level.instances().iter().zip(&nodes) {
            let (truth, parts) = (in_world(&shapes[*mesh], map), level.in_world(instance));
            parts.hulls().iter().for_each(assert_valid);
            assert_covers(&truth, parts.hulls(), 1e-4);
            assert!(excess(&truth, parts.hulls()) <= parts.error() + 1e-5 && parts.error() <= 0.050_001);
        }
    }
}

#[test]
fn settings_that_a_transform_would_distort_hold_in_the_world() {
    let (rng, brick) = (&mut Rng::with_seed(0), cuboid([0.0; 3], [1.0; 3]));
    let stretch = Matrix4::new_nonuniform_scaling(&Point::new(3.0, -1.0, 0.5));
    let maps =
        [Matrix4::identity(), Matrix4::new_scaling(2.0), stretch].map(|map| random_pose(rng, 50.0) * map);
    let sheared = random_pose(rng, 50.0) * stretch * random_pose(rng, 0.0);
    let nodes: Vec<_> = maps.into_iter().chain([sheared]).map(|map| (0, map)).collect();
    let scene = scene_of(std::slice::from_ref(&brick), &nodes);
    let fit = |params: Params| Level::fit(&scene, &LevelParams::default().fit(params)).unwrap();

    let grown = fit(Params::default().margin(Length::Absolute(0.02)));
    for (instance, (_, map)) in grown.instances().iter().zip(&nodes) {
        let (truth, parts) = (in_world(&brick, map), grown.in_world(instance));
        for [a, b, c] in truth.corners() {
            let at = |height: f64| (a + b + c) / 3.0 + (b - a).cross(&(c - a)).normalize() * height;
            assert!(covers(parts.hulls(), at(0.0199), 0.0) && !covers(parts.hulls(), at(0.0205), 0.0));
        }
    }
    let boxes = fit(Params::default().shapes(&[ShapeKind::Box, ShapeKind::Hull]));
    for (instance, volume) in boxes.instances().iter().zip([1.0, 8.0, 1.5]) {
        assert_close(boxes.in_world(instance).primitives()[0].unwrap().volume(), volume, 1e-4);
    }
}

#[test]
fn a_region_refines_only_the_instance_that_it_touches() {
    let nodes = grid(&Matrix4::identity(), (0..3).map(|at| [5 * at, 0, 0]));
    let around = |x: f64| Region::Sphere { center: [x, 0.4, 0.0], radius: 0.5 };
    let params = Params::default()
        .region(around(5.0), Length::Absolute(0.006))
        .region(around(99.0), Length::Absolute(0.006));
    let level = Level::fit(&scene_of(&[urn()], &nodes), &LevelParams::default().fit(params)).unwrap();
    let [first, middle, last] = [0, 1, 2].map(|at| &level.instances()[at]);
    assert!(first.shape == last.shape && first.shape != middle.shape);
    assert!(excess(&in_world(&urn(), &nodes[1].1), level.in_world(middle).hulls()) <= 0.006);
    assert!(matches!(level.report().warnings[..], [Warning::IdleRegion { region: 1, .. }]));
}

#[test]
fn copies_that_a_file_has_baked_are_decomposed_once() {
    let rng = &mut Rng::with_seed(0);
    let maps = [1.0, 1.5, -1.0, -1.2].map(|scale| random_pose(rng, 9.0) * Matrix4::new_scaling(scale));
    let mut shapes = maps.map(|map| in_world(&arch(), &map)).to_vec();
    // The same triangles in another shape are no copy.
    shapes.push(arch().mapped(|point| Point::new(point.x, point.y * 1.01, point.z)));
    let nodes: Vec<_> = (0..5).map(|mesh| (mesh, Matrix4::identity())).collect();
    let level = Level::fit(&scene_of(&shapes, &nodes), &LevelParams::default()).unwrap();
    assert_eq!(level.report().decomposed, 2);
    for (instance, truth) in level.instances().iter().zip(&shapes) {
        assert_covers(truth, level.in_world(instance).hulls(), 1e-4);
    }
}

#[test]
fn a_floor_or_a_stack_at_any_slant_is_one_part() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let pose = random_pose(rng, 30.0) * Matrix4::new_scaling(0.5 + 3.0 * rng.f64());
        let (shape, size) =
            if seed % 2 == 0 { (tile(), [16, 1, 16]) } else { (cuboid([0.0; 3], [1.0; 3]), [5, 3, 4]) };
        let count = size.iter().product();
        let mut nodes =
            grid(&pose, (0..count).map(|at| [at % size[0], at / size[0] % size[1], at / size[0] / size[1]]));
        rng.shuffle(&mut nodes);
        let (scene, boxes) = (scene_of(&[shape], &nodes), Params::default().shapes(&[ShapeKind::Box]));
        let level = Level::fit(&scene, &LevelParams::default()).unwrap();
        let [only] = level.instances() else { panic!("{seed}: {} parts", level.instances().len()) };
        assert_eq!((only.nodes.len(), level.shapes()[0].hulls()[0].vertices().len()), (count, 8), "{seed}");
        let apart = Level::fit(&scene, &LevelParams::default().rule(Rule::new("*").apart(true))).unwrap();
        assert_eq!((apart.instances().len(), apart.shapes().len()), (count, 1));
        let each = total_volume(apart.in_world(&apart.instances()[0]).hulls());
        assert_close(total_volume(level.shapes()[0].hulls()), each * count as f64, 2e-3);
        let boxes = Level::fit(&scene, &LevelParams::default().fit(boxes)).unwrap();
        assert!(boxes.instances().len() == 1 && boxes.shapes()[0].primitives()[0].is_some(), "{seed}");
    }
}

#[test]
fn joining_never_fills_a_hole_or_a_bend() {
    for seed in 0..20 {
        let (rng, cells) = (&mut Rng::with_seed(seed), (0..144).map(|at| [at % 12, 0, at / 12]));
        let (pose, (kept, holes)) =
            (random_pose(rng, 30.0), cells.partition::<Vec<_>, _>(|_| rng.f64() < 0.85));
        let level =
            Level::fit(&scene_of(&[tile()], &grid(&pose, kept.iter().copied())), &LevelParams::default())
                .unwrap();
        let hulls: Vec<_> =
            level.instances().iter().flat_map(|own| level.in_world(own).hulls().to_vec()).collect();
        let is_floor = |&[x, _, z]: &[usize; 3]| {
            covers(&hulls, pose.transform_point(&[x as f64, -0.01, z as f64].into()).coords, 0.0)
        };
        assert!(
            kept.iter().all(is_floor) && !holes.iter().any(is_floor) && 3 * hulls.len() < kept.len(),
            "{seed}"
        );
    }
    // Each step is within what counts as snapped, and all of them together are not.
    let sag = |at: usize| {
        (0, Matrix4::new_translation(&Point::new(at as f64, 1e-6 * (at as f64 - 100.0).powi(2), 0.0)))
    };
    let level = Level::fit(
        &scene_of(&[cuboid([0.0; 3], [1.0; 3])], &Vec::from_iter((0..200).map(sag))),
        &LevelParams::default(),
    )
    .unwrap();
    assert!(level.instances().iter().all(|own| !covers(
        level.in_world(own).hulls(),
        Point::new(100.5, 1.005, 0.5),
        0.0
    )));
}

#[test]
fn only_one_sided_meshes_get_a_body_behind_them() {
    let hulls_of = |shape: &Shape, params: &LevelParams| {
        let level =
            Level::fit(&scene_of(std::slice::from_ref(shape), &[(0, Matrix4::identity())]), params).unwrap();
        level.in_world(&level.instances()[0]).hulls().to_vec()
    };
    let (plain, floor) = (LevelParams::default(), tile().mapped(|point| point * 2000.0));
    let holds = |shape: &Shape, params: &LevelParams, y: f64| {
        covers(&hulls_of(shape, params), Point::new(0.5, y, 0.5), 0.0)
    };
    assert_eq!([0.001, -0.04].map(|y| holds(&floor, &plain, y)), [false, true]);
    assert_eq!(
        [-0.9, -1.1].map(|y| holds(&floor, &plain.clone().backing(Length::Meters(1.0)), y)),
        [true, false]
    );
    assert!(!holds(&tile().mapped(|point| point * 4.0), &plain.clone().backing(Length::Meters(0.0)), -0.02));
    // A closed room stays hollow, a block with no bottom is one solid, and so is a small prop that is inside out.
    let room = cuboid([0.0; 3], [6.0, 3.0, 6.0]).flipped(1);
    assert_eq!([1.5, -0.04].map(|y| holds(&room, &plain, y)), [false, true]);
    for solid in [
        cuboid([0.0; 3], [1.0, 0.1, 1.0]).without(|middle| middle.y == 0.0),
        cuboid([0.0; 3], [1.0; 3]).flipped(1),
    ] {
        assert_eq!(hulls_of(&solid, &plain).len(), 1);
    }
    let hills = terrain(8).mapped(|point| point * 0.2);
    let hulls = hulls_of(&hills, &plain);
    assert!(hills.corners().all(|[a, b, c]| covers(&hulls, (a + b + c) / 3.0 - Point::y() * 0.02, 0.0)));
    assert!(hills.corners().all(|[a, b, c]| !covers(&hulls, (a + b + c) / 3.0 + Point::y() * 0.15, 0.0)));
}

#[test]
fn rooms_stay_empty_and_props_that_are_merged_with_a_floor_stay_solid() {
    let fit = |shape: Shape, params: &LevelParams| {
        Level::fit(&scene_of(&[shape], &[(0, Matrix4::identity())]), params)
    };
    let hulls_of = |shape: Shape| {
        let level = fit(shape, &LevelParams::default()).unwrap();
        Vec::from_iter(level.instances().iter().flat_map(|own| level.in_world(own).hulls().to_vec()))
    };
    let (corridor, middle) = (cuboid([0.0; 3], [1.5, 2.5, 10.0]).flipped(1), Point::new(0.7, 1.0, 5.0));
    for room in [corridor.clone(), corridor.with(cuboid([-0.3; 3], [1.8, 2.8, 10.3]))] {
        let hulls = hulls_of(room);
        assert!(!covers(&hulls, middle, 0.0) && covers(&hulls, Point::new(0.7, -0.03, 5.0), 0.0));
    }
    let hulls = hulls_of(
        tile()
            .mapped(|point| point * 20.0)
            .with(cuboid([0.0; 3], [1.0, 2.0, 6.0]))
            .with(cuboid([-3.0, 0.0, -3.0], [-2.0, 1.0, -2.0])),
    );
    assert!(
        hulls.len() == 3 && covers(&hulls, middle, 0.0) && covers(&hulls, Point::new(8.0, -0.03, 8.0), 0.0)
    );
    let boxes = LevelParams::default().fit(Params::default().shapes(&[ShapeKind::Box]));
    assert!(fit(tile(), &boxes.backing(Length::Meters(0.5))).unwrap_err().to_string().contains("backing"));
}

#[test]
fn rules_add_up() {
    let base = LevelParams::default();
    let rules = [
        Rule::new("0").fit(base.fit.clone().shapes(&[ShapeKind::Box]).max_hulls(9)),
        Rule::new("*").fit(base.fit.clone().max_hulls(1)).mass(3.0),
    ];
    let level = Level::fit(
        &scene_of(&[ell()], &[(0, Matrix4::identity())]),
        &rules.into_iter().fold(base, LevelParams::rule),
    )
    .unwrap();
    assert!(matches!(level.shapes()[0].primitives(), [Some(_)]));
    assert!(level.report().warnings.iter().any(|own| matches!(own, Warning::IdleMass { .. })));
}

#[test]
fn rules_match_names_groups_extras_and_materials() {
    let mut scene = Scene::default();
    let block = scene.add_mesh(ell().mesh());
    let two = cuboid([0.0; 3], [1.0; 3]).with(cuboid([0.0, 5.0, 0.0], [1.0, 6.0, 1.0])).mesh();
    let slots = (0..two.triangles().len()).map(|at| u32::from(2 * at >= two.triangles().len())).collect();
    let tree = scene.add_mesh(two.with_materials(vec!["bark".into(), "Leaves".into()], slots).unwrap());
    let mut add = |node: Node| scene.add_node(node).unwrap();
    let (props, hidden) = (add(Node::new("Props")), add(Node::new("sky-nocol.001")));
    let chest = add(Node::new("chest").mesh(block).parent(props).at([9.0, 0.0, 0.0]));
    add(Node::new("lid").mesh(block).parent(chest).at([0.0, 3.0, 0.0]));
    add(Node::new("vase").mesh(block).parent(props));
    add(Node::new("door").mesh(block).extra("kind", "sliding"));
    add(Node::new("cloud").mesh(block).parent(hidden));
    add(Node::new("gone").mesh(block).transform(Matrix4::new_scaling(0.0).into()));
    add(Node::new("Oak").mesh(tree));
    let rules = [
        Rule::new("props").role(Role::Dynamic).mass(12.0),
        Rule::new("v?se").role(Role::Skip),
        Rule::new("extras.kind:slid*").role(Role::Kinematic).fit(Params::default().max_hulls(1)),
        Rule::new("material:leaves").role(Role::Skip),
        Rule::new("cloud").role(Role::Static),
        Rule::new("nothing").apart(true),
    ];
    let level =
        Level::fit(&scene, &rules.into_iter().fold(LevelParams::default(), LevelParams::rule)).unwrap();
    let found =
        level.instances().iter().map(|own| (&*own.name, own.body, level.shapes()[own.shape].hulls().len()));
    assert_eq!(
        Vec::from_iter(found),
        [("chest", Some(0), 2), ("lid", Some(0), 2), ("door", Some(1), 1), ("Oak", None, 1)]
    );
    let [chest, door] = level.bodies() else { panic!() };
    assert!(chest.is_dynamic && !door.is_dynamic && chest.pose.position == [9.0, 0.0, 0.0]);
    assert_close(chest.density.unwrap() * 2.0 * level.shapes()[0].mass_properties().volume, 12.0, 1e-9);
    assert!(
        matches!(&level.report().warnings[..], [Warning::IdleRule { .. }, Warning::Node { node, .. }] if node == "door")
    );
    let none = Level::fit(&scene, &LevelParams::default().rule(Rule::new("*").role(Role::Skip)));
    assert!(matches!(none, Err(Error::EmptyMesh)));
    assert!(scene.add_node(Node::new("orphan").parent(99)).unwrap_err().to_string().contains("orphan"));
}

#[test]
fn a_second_fit_redoes_only_what_changed_and_gives_the_same_level() {
    let (mut cache, params) = (Cache::default(), LevelParams::default());
    let nodes: Vec<_> =
        (0..9).map(|at| (at % 3, random_pose(&mut Rng::with_seed(at as u64), 20.0))).collect();
    let mut counts = |shapes: &[Shape], nodes: &[_], params: &LevelParams| {
        let (scene, control) = (scene_of(shapes, nodes), Control::new());
        let (level, fresh) = (
            Level::fit_with(&scene, params, &mut cache, &control).unwrap(),
            Level::fit(&scene, params).unwrap(),
        );
        assert!(level.shapes() == fresh.shapes() && control.progress() == 1.0 && cache.len() == 3);
        (level.report().decomposed, level.report().cached)
    };
    assert_eq!(counts(&[gate(), stairs(), arch()], &nodes, &params), (3, 0));
    assert_eq!(counts(&[gate(), stairs(), arch()], &nodes[2..], &params), (0, 3));
    assert_eq!(counts(&[gate(), urn(), arch()], &nodes, &params), (1, 2));
    assert_eq!(
        counts(&[gate(), urn(), arch()], &nodes, &params.clone().fit(params.fit.clone().max_vertices(12))),
        (3, 0)
    );

    let (scene, control) = (scene_of(&[gate(), urn(), arch()], &nodes), Control::new());
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| Level::fit(&scene, &params).unwrap())
    };
    assert_eq!(on(1), on(5));
    control.cancel();
    assert!(matches!(Level::fit_with(&scene, &params, &mut cache, &control), Err(Error::Cancelled)));
}
