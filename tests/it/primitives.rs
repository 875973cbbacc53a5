//! Boxes, spheres, capsules and cylinders keep the promises of hulls, as the true round shapes.

use fastrand::Rng;
use hullsmith::Length::{Absolute, Relative};
use hullsmith::ShapeKind::{Box, Capsule, Cylinder, Hull, Sphere};
use hullsmith::{
    Decomposition, Effort, Error, FractureParams, Method, Params, Primitive, Region, ShapeKind, SliceParams,
    decompose, fracture, measure_parts,
};
use nalgebra::Matrix3;

use crate::oracle::*;
use crate::shapes::*;

pub fn every() -> Params {
    Params::default().shapes(ShapeKind::ALL)
}

fn only(kind: ShapeKind) -> Params {
    Params::default().shapes(&[kind])
}

pub fn kinds(parts: &Decomposition) -> Vec<ShapeKind> {
    let mut kinds: Vec<_> =
        parts.primitives().iter().map(|part| part.map_or(Hull, |own| own.kind())).collect();
    kinds.sort();
    kinds
}

pub fn pill() -> Shape {
    sphere(15).mapped(|point| point + Point::y() * 2.0 * point.y.signum())
}

/// One of each kind, apart.
pub fn assortment() -> Shape {
    let corners = [[0, 0, 0], [3, 0, 0], [0, 3, 0], [0, 0, 3]];
    let others =
        [pill(), rod(1.0, 0.5, 24), cuboid([0.0; 3], [1.0, 2.0, 1.5])].map(|shape| shape.turned(0.6));
    let others = others.into_iter().chain([shape_of(&hullsmith::convex_hull(&corners).unwrap())]);
    let places = [[4.0, 0.0, 0.0], [-3.0, 0.0, 0.0], [0.0, 3.0, 0.0], [0.0, 0.0, 3.0]];
    others.zip(places).fold(sphere(12), |all, (shape, place)| all.with(shape.moved(place)))
}

/// Negative inside, and at most the distance outside.
fn height_over(shape: &Primitive, point: Point) -> f64 {
    let at = Matrix3::from(shape.axes()).tr_mul(&(point - Point::from(shape.center())));
    let past_end = at.z.abs() - shape.half_length();
    match shape.kind() {
        Box => (at.abs() - Point::from(shape.half_extents())).max(),
        Cylinder => past_end.max(at.xy().norm() - shape.radius()),
        _ => past_end.max(0.0).hypot(at.xy().norm()) - shape.radius(),
    }
}

/// Where the way from the middle to `target` leaves the shape.
fn surface_towards(shape: &Primitive, target: Point) -> Point {
    let centre = Point::from(shape.center());
    let (mut inner, mut outer) =
        (centre, centre + (target - centre).normalize() * 2.0 * Point::from(shape.half_extents()).norm());
    for _ in 0..40 {
        let middle = (inner + outer) / 2.0;
        *(if height_over(shape, middle) < 0.0 { &mut inner } else { &mut outer }) = middle;
    }
    inner
}

fn scatter(rng: &mut Rng) -> Point {
    Point::from_fn(|_, _| 2.0 * rng.f64() - 1.0)
}

fn surface_points(shape: &Primitive, count: usize) -> Vec<Point> {
    let (rng, half) = (&mut Rng::with_seed(0), Point::from(shape.half_extents()));
    let mut way = || {
        Matrix3::from(shape.axes()) * (2.0 * scatter(rng)).map(|x| x.clamp(-1.0, 1.0)).component_mul(&half)
    };
    (0..count).map(|_| surface_towards(shape, Point::from(shape.center()) + way())).collect()
}

fn true_hulls(parts: &Decomposition) -> Vec<hullsmith::Hull> {
    parts
        .hulls()
        .iter()
        .zip(parts.primitives())
        .filter(|(_, own)| own.is_none())
        .map(|(hull, _)| hull.clone())
        .collect()
}

fn holds(parts: &Decomposition, point: Point, slack: f64) -> bool {
    parts.primitives().iter().flatten().any(|shape| height_over(shape, point) <= slack)
        || covers(&true_hulls(parts), point, slack)
}

/// The farthest from the solid that a search of the primitives finds.
fn excess_of_primitives(parts: &Decomposition, distance: impl Fn(Point) -> f64) -> f64 {
    let mut starts = Vec::new();
    for shape in parts.primitives().iter().flatten() {
        let points = surface_points(shape, 30 + 1500 / parts.hulls().len());
        let centre = Point::from(shape.center());
        // Few of those points are near the middle of a disc.
        let ends =
            [-1.0, 1.0].map(|sign| centre + Point::from(shape.axes()[2]) * sign * shape.half_extents()[2]);
        let points = [centre, ends[0], ends[1]]
            .into_iter()
            .chain(points.iter().step_by(8).map(|point| point.lerp(&centre, 0.6)))
            .chain(points.iter().copied());
        starts.extend(points.map(|point| (distance(point), point, shape)));
    }
    starts.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rng = &mut Rng::with_seed(1);
    let climb = |(mut found, mut point, shape): (f64, Point, &Primitive)| {
        for _ in 0..80 {
            let next = point + scatter(rng) * found * rng.f64().powi(2);
            let next = if height_over(shape, next) > 0.0 { surface_towards(shape, next) } else { next };
            if distance(next) > found {
                (found, point) = (distance(next), next);
            }
        }
        found
    };
    starts.into_iter().take(24).map(climb).fold(0.0, f64::max)
}

/// Decomposes `truth`, and asserts the promises for the true shapes and for the polyhedra around them.
fn checked_parts(truth: &Shape, params: &Params) -> Decomposition {
    let (parts, size) = (decompose(&truth.mesh(), params).unwrap(), diagonal(truth));
    assert!(kinds(&parts).iter().all(|kind| params.shapes.contains(kind)));
    assert!(parts.hulls().len() <= params.max_hulls.unwrap_or(usize::MAX));
    for (hull, shape) in parts.hulls().iter().zip(parts.primitives()) {
        assert_valid(hull);
        assert!(hull.vertices().len() <= params.max_vertices);
        assert!(
            shape
                .iter()
                .flat_map(|own| surface_points(own, 20))
                .all(|point| height(hull, point) < 1e-5 * size)
        );
    }
    let (rng, is_solid) = (&mut Rng::with_seed(2), params.method == Method::Solid);
    for corner in truth.positions.iter().cycle().step_by(7).take(400) {
        let on = point_on(truth, rng);
        let within = Some(on.lerp(&point_on(truth, rng), rng.f64()))
            .filter(|at| is_solid && winding(truth, *at) > 0.7);
        for point in [Point::from(*corner), on].into_iter().chain(within) {
            let point = point + scatter(rng).normalize() * parts.margin();
            assert!(holds(&parts, point, 1e-5 * size), "{point:?} is not covered");
        }
    }
    let distance =
        |point| if is_solid { solid_distance(truth, point) } else { surface_distance(truth, point) };
    let found =
        excess_of_primitives(&parts, distance).max(excess(truth, &true_hulls(&parts))) - parts.margin();
    assert!(found <= parts.error() + 1e-6 * size, "reports {}, has {found}", parts.error());
    assert!(
        parts.error() <= 1.1 * found.max(0.0) + 0.05 * parts.tolerance(),
        "reports {}, has only {found}",
        parts.error()
    );
    assert!(parts.within_tolerance() || params.max_hulls.is_some());
    assert!(parts.error() <= parts.tolerance() || !parts.within_tolerance());
    parts
}

#[test]
fn what_was_modelled_from_primitives_comes_back_as_those() {
    let bar = || cuboid([-2.0, -0.3, -0.2], [2.0, 0.3, 0.2]);
    let united_cross =
        blocks(&[[[-2.0, -0.3, -0.3], [2.0, 0.3, 0.3]], [[-0.3, -2.0, -0.3], [0.3, 2.0, 0.3]]], &[]);
    let dumbbell =
        rod(0.3, 4.0, 16).with(sphere(12).moved([0.0, 2.0, 0.0])).with(sphere(12).moved([0.0, -2.0, 0.0]));
    let cases = [
        (sphere(12), vec![Sphere]),
        (pill(), vec![Capsule]),
        (rod(1.0, 0.6, 16), vec![Cylinder]),
        (rod(0.05, 4.0, 12), vec![Cylinder]),
        (cuboid([0.0; 3], [4.0, 0.05, 0.05]), vec![Box]),
        (table(), vec![Box; 5]),
        (ell(), vec![Box; 2]),
        (united_cross, vec![Box; 2]),
        (bar().with(bar().turned(1.2)), vec![Box; 2]),
        (cuboid([-1.5, 2.0, -0.7], [1.5, 3.5, 0.7]).with(rod(0.4, 5.0, 24)), vec![Box, Cylinder]),
        (dumbbell, vec![Sphere, Sphere, Cylinder]),
        (cart(), [vec![Box], vec![Cylinder; 6]].concat()),
        (assortment(), ShapeKind::ALL.into()),
    ];
    let mut wrong = Vec::new();
    for (index, (shape, expected)) in cases.into_iter().enumerate() {
        let without_hulls = Params::default().shapes(&expected);
        for (angle, params) in [(0.0, every()), (0.9, every()), (2.3, without_hulls)] {
            let found = kinds(&checked_parts(&shape.clone().turned(angle), &params));
            wrong.extend((found != expected).then_some((index, angle, found)));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn a_faceted_wheel_has_the_pose_and_the_size_of_the_round_one() {
    let parts = decompose(&rod(0.5, 0.2, 20).turned(0.7).moved([3e4, 0.0, 1.0]).mesh(), &every()).unwrap();
    let [Some(wheel)] = parts.primitives() else { panic!("{:?}", kinds(&parts)) };
    let axis = Shape { positions: vec![[0.0, 1.0, 0.0]], triangles: Vec::new() }.turned(0.7).positions[0];
    let turn = nalgebra::UnitQuaternion::new_normalize(wheel.quaternion().into());
    assert_close((turn * Point::z()).dot(&Point::from(axis)).abs(), 1.0, 1e-9);
    assert!((Point::from(wheel.center()) - Point::new(3e4, 0.0, 1.0)).norm() < 1e-6);
    assert_close(wheel.radius(), 0.5, 1e-6);
    assert_close(wheel.half_length(), 0.1, 1e-6);
}

#[test]
fn with_hulls_there_are_never_more_parts_than_with_hulls_alone() {
    for (shape, most) in [(mug(), 100), (gear(), 100), (knot(64), 100), (cart(), 3), (torus(24), 5)] {
        let hulls = decompose(&shape.mesh(), &Params::default().max_hulls(most)).unwrap().hulls().len();
        assert!(checked_parts(&shape, &every().max_hulls(most)).hulls().len() <= hulls);
    }
}

#[test]
fn random_settings_keep_every_promise() {
    let lists: [&[ShapeKind]; 7] =
        [&[Box], &[Sphere], &[Capsule], &[Cylinder], &[Box, Sphere], &[Hull, Capsule], ShapeKind::ALL];
    for seed in 0..21 {
        let rng = &mut Rng::with_seed(seed);
        let bowl = sphere(6).without(|centre| centre.y > 0.0).two_sided();
        let shape =
            [ell(), torus(12), table(), bowl, rod(1.0, 1.0, 5)][seed as usize % 5].clone().turned(rng.f64());
        let mut params =
            Params::default().shapes(lists[seed as usize % 7]).tolerance(Relative(0.04 + 0.03 * rng.f64()));
        for _ in 0..2 {
            params = match rng.usize(..7) {
                0 => params.max_vertices(4 << rng.u8(..3)),
                1 | 2 => params.max_hulls(rng.usize(1..=12)),
                3 => params.margin(Relative(0.03 * rng.f64())),
                4 => params.effort(if rng.bool() { Effort::Fast } else { Effort::Best }),
                5 if !params.shapes.contains(&Hull) => params.method(Method::Surface),
                _ => params.loose(true),
            };
        }
        println!("seed {seed}: {params:?}");
        checked_parts(&shape, &params);
    }
}

#[test]
fn a_number_of_spheres_is_placed_near_the_best() {
    // Each of four spheres on a square bar must reach the corners of a cube.
    let parts = checked_parts(&cuboid([0.0; 3], [4.0, 1.0, 1.0]), &only(Sphere).max_hulls(4));
    assert_close(parts.error(), 0.5 * (3f64.sqrt() - 1.0), 0.08);
}

#[test]
fn the_bytes_do_not_depend_on_threads() {
    for params in [
        every(),
        only(Box).max_hulls(9),
        Params::default().shapes(&[Sphere, Capsule]).tolerance(Relative(0.05)),
    ] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| decompose(&mug().mesh(), &params).unwrap())
        });
        assert!(one == five);
    }
}

#[test]
fn no_primitive_enters_a_mate() {
    let (ring, shaft) =
        (torus(24), rod(0.62, 3.0, 16).mapped(|point| Point::new(point.x, -point.z, point.y)));
    for params in [every(), only(Sphere), only(Box), only(Capsule).max_hulls(12)] {
        let params = params.tolerance(Relative(0.08));
        let is_entered = |params: &Params| {
            let parts = checked_parts(&ring, params);
            let mut points = parts.primitives().iter().flatten().flat_map(|shape| surface_points(shape, 300));
            points.any(|point| point.xy().norm() < 0.6)
        };
        assert!(!is_entered(&params.clone().clear(shaft.mesh())));
        assert!(params.shapes != [Sphere] || is_entered(&params));
    }
}

#[test]
fn a_region_and_a_reach_hold_for_primitives() {
    let (ring, region) = (torus(24), Region::Sphere { center: [1.0, 0.0, 0.0], radius: 0.6 });
    for params in [every(), only(Box), only(Sphere)] {
        let parts = checked_parts(&ring, &params.tolerance(Relative(0.08)).region(region, Absolute(0.06)));
        let in_region =
            |point: Point| if (point - Point::x()).norm() < 0.6 { solid_distance(&ring, point) } else { 0.0 };
        assert!(excess_of_primitives(&parts, in_region) <= 0.06);
    }
    let flask =
        blocks(&[[[0.0; 3], [2.0; 3]]], &[[[0.2; 3], [1.8; 3]], [[0.9, 1.0, 0.9], [1.1, 3.0, 1.1]]]).mesh();
    for params in [every(), only(Box)] {
        assert_eq!(kinds(&decompose(&flask, &params.clone().reach(Absolute(0.2))).unwrap()), [Box]);
        assert!(decompose(&flask, &params).unwrap().hulls().len() > 5);
    }
}

#[test]
fn boxes_alone_rest_and_keep_a_floor_as_the_mesh_does() {
    let tray = pan();
    let parts = checked_parts(&tray, &only(Box));
    let (rng, lift) = (&mut Rng::with_seed(0), 1e-3 * diagonal(&tray));
    for _ in 0..1000 {
        let at = scatter(rng);
        assert!(!holds(&parts, Point::new(at.x, -lift, at.z), 0.0));
        assert!(at.xz().norm() > 0.7 || !holds(&parts, Point::new(at.x, 0.04 + lift, at.z), 0.0));
    }
}

#[test]
fn measure_judges_the_true_shapes() {
    let (mesh, params) = (cuboid([-1.0; 3], [1.0; 3]).mesh(), only(Sphere).max_hulls(1).max_vertices(4));
    let parts = decompose(&mesh, &params).unwrap();
    let found = measure_parts(&mesh, parts.hulls(), parts.primitives(), &params).unwrap();
    assert_close(found.excess, 3f64.sqrt() - 1.0, 0.04);
    assert_close(found.iou, 2.0 / (std::f64::consts::PI * 3f64.sqrt()), 0.04);
    assert!(found.missing == 0.0 && measure_parts(&mesh, parts.hulls(), &[], &params).unwrap().excess > 2.0);

    let larger = cuboid([-2.0; 3], [2.0; 3]).mesh();
    assert_close(
        measure_parts(&larger, parts.hulls(), parts.primitives(), &params).unwrap().missing,
        3f64.sqrt(),
        0.02,
    );
    assert!(measure_parts(&mesh, parts.hulls(), &vec![None; parts.hulls().len() + 1], &params).is_err());
}

#[test]
fn settings_that_primitives_cannot_keep_are_refused_by_name() {
    let mesh = ell().mesh();
    for (params, name) in [
        (Params::default().shapes(&[]), "shapes"),
        (every().tolerance(Absolute(0.0)), "shapes"),
        (every().disjoint(true), "shapes"),
        (every().method(Method::Surface).thickness(Absolute(0.1)), "shapes"),
        (only(Sphere).tolerance(Relative(0.0003)), "shapes"),
        (only(Box).margin(Relative(0.1)), "margin"),
    ] {
        let error = decompose(&mesh, &params).unwrap_err();
        assert!(matches!(error, Error::BadArgument { .. }) && error.to_string().contains(name), "{error}");
    }
    let pieces = FractureParams::default().slice(SliceParams::default().colliders(Some(every())));
    assert!(fracture(&mesh, &pieces).unwrap_err().to_string().contains("shapes"));
    assert!("cone".parse::<ShapeKind>().unwrap_err().to_string().contains("`cone`"));
}
