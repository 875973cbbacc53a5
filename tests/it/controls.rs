//! Settings, refusals, progress and repeatability.

use hullsmith::Length::{Absolute, Relative};
use hullsmith::{Control, Effort, Error, Mesh, Params, Region, decompose, decompose_with, measure_parts};

use crate::oracle::*;
use crate::shapes::*;

#[test]
fn alpha_beta_and_resolution_change_the_result() {
    let run = |params: Params| checked(&mug(), &params).hulls().to_vec();
    let usual = run(Params::default());
    assert_ne!(usual, run(Params::default().alpha(2.0)));
    assert_ne!(usual, run(Params::default().beta(2.0)));
    assert_ne!(usual, run(Params::default().resolution(30)));
}

#[test]
fn any_number_of_threads_gives_the_same_result() {
    for (shape, effort) in [
        (creature(40), Effort::Default),
        (mug().without(|centre| centre.x < -0.03), Effort::Default),
        (torus(24), Effort::Best),
    ] {
        let [one, two, seven] = [1, 2, 7].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| decompose(&shape.mesh(), &Params::default().effort(effort)).unwrap())
        });
        assert!(one == two && one == seven);
    }
}

#[test]
fn disjoint_hulls_do_not_overlap() {
    for shape in
        [mug(), knot(64), table().turned(0.5), sphere(10).without(|centre| centre.y > 0.0).two_sided()]
    {
        let parts = checked(&shape, &Params::default().disjoint(true));
        assert_disjoint(parts.hulls(), 1e-4 * diagonal(&shape));
    }
}

#[test]
fn a_finer_region_holds_its_own_tolerance() {
    let region = Region::Box { min: [0.0, -2.0, -1.0], max: [2.0, 0.0, 1.0] };
    let parts =
        checked(&torus(48), &Params::default().tolerance(Relative(0.06)).region(region, Absolute(0.03)));
    let rng = &mut fastrand::Rng::with_seed(0);
    let points = parts
        .hulls()
        .iter()
        .map(shape_of)
        .flat_map(|hull| (0..100).map(|_| point_on(&hull, rng)).collect::<Vec<_>>());
    let inside = points.filter(|point| point.x > 0.0 && point.y < 0.0);
    let worst = inside.map(|point| solid_distance(&torus(48), point)).fold(0.0, f64::max);
    assert!(worst > 0.0 && worst <= 0.03 && parts.error() > 0.06, "{worst}");
}

#[test]
fn bad_settings_are_named() {
    let ball = Region::Sphere { center: [0.0; 3], radius: -1.0 };
    let cases = [
        ("tolerance", Params::default().tolerance(Absolute(f64::NAN))),
        ("tolerance", Params::default().tolerance(Relative(-0.01))),
        ("max_hulls", Params::default().max_hulls(0)),
        ("max_vertices", Params::default().max_vertices(3)),
        ("alpha", Params::default().alpha(-1.0)),
        ("resolution", Params::default().resolution(1 << 30)),
        ("margin", Params::default().margin(Absolute(0.1)).disjoint(true)),
        ("reach", Params::default().reach(Absolute(0.0))),
        ("max_aspect", Params::default().max_aspect(2.0)),
        ("margin", Params::default().margin(Absolute(0.1)).clear(ell().mesh())),
        ("max_hulls", Params::default().tolerance(Absolute(0.0)).max_hulls(3)),
        ("region", Params::default().region(ball, Absolute(0.1))),
    ];
    for (expected, params) in cases {
        assert!(
            matches!(decompose(&ell().mesh(), &params), Err(Error::BadArgument { name, .. }) if name == expected),
            "{expected}"
        );
    }
}

#[test]
fn a_tolerance_too_fine_is_refused_with_one_that_works() {
    for params in [Params::default(), Params::default().memory_limit(64 << 20)] {
        let refused = decompose(&ell().mesh(), &params.clone().tolerance(Absolute(1e-9)));
        let Err(Error::ToleranceTooFine { finest, .. }) = refused else { panic!("{refused:?}") };
        assert_eq!(decompose(&ell().mesh(), &params.tolerance(Absolute(finest))).unwrap().hulls().len(), 2);
    }
    assert!(matches!(
        decompose(&ell().mesh(), &Params::default().resolution(1024)),
        Err(Error::TooLarge { .. })
    ));
}

#[test]
fn best_effort_is_refused_where_it_would_not_fit_the_memory_limit() {
    let (mesh, params) = (knot(200).mesh(), Params::default().memory_limit(22 << 20));
    assert!(decompose(&mesh, &params).is_ok());
    let refusal = decompose(&mesh, &params.effort(Effort::Best)).unwrap_err();
    assert!(refusal.to_string().contains("memory"), "{refusal}");
}

#[test]
fn a_slice_is_limited_by_its_pieces_and_not_by_its_planes() {
    use hullsmith::{Plane, SliceParams, slice};
    let cube = cuboid([-1.0; 3], [1.0; 3]).mesh();
    let grid = |count| {
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]
            .map(|axis| cube.parallel_planes(axis, count).unwrap())
            .concat()
    };
    let (free, cramped) = (
        SliceParams::default().colliders(None),
        SliceParams::default().colliders(None).memory_limit(16 << 20),
    );
    let refusal = |count, params| slice(&cube, &grid(count), params).unwrap_err().to_string();
    assert!(refusal(333, &free).contains("pieces are over the limit of 100000"));
    assert!(refusal(20, &cramped).contains("working memory"));

    // As many planes through one axis leave few pieces.
    let turned = |step| f64::from(step) * std::f64::consts::PI / 60.0 + 0.01;
    let fan: Vec<Plane> =
        (0..60).map(turned).map(|angle| Plane::new([angle.cos(), angle.sin(), 0.0], 0.0).unwrap()).collect();
    assert_eq!(slice(&cube, &fan, &cramped).unwrap().len(), 120);
}

#[test]
fn bad_arrays_are_refused_with_the_place() {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];
    assert!(matches!(Mesh::new(&corners, &[]), Err(Error::EmptyMesh)));
    assert!(matches!(Mesh::new(&corners, &[[0, 0, 1]]), Err(Error::EmptyMesh)));
    assert!(matches!(Mesh::new(&[[1.0; 3]; 3], &[[0, 1, 2]]), Err(Error::EmptyMesh)));
    assert!(matches!(
        Mesh::new(&corners, &[[0, 1, 2], [0, 1, 3]]),
        Err(Error::BadIndex { triangle: 1, index: 3, .. })
    ));
    assert!(matches!(
        Mesh::new(&[corners[0], [f64::NAN; 3]], &[[0, 1, 1]]),
        Err(Error::BadCoordinate { vertex: 1, .. })
    ));
}

#[test]
fn progress_reaches_one_and_cancelling_stops_the_work() {
    let control = Control::new();
    decompose_with(&ell().mesh(), &Params::default(), &control).unwrap();
    assert_eq!(control.progress(), 1.0);

    let (control, params) =
        (Control::new(), Params::default().tolerance(Relative(0.001)).effort(Effort::Best));
    std::thread::scope(|scope| {
        let job = scope.spawn(|| decompose_with(&knot(200).mesh(), &params, &control));
        while control.progress() == 0.0 && !job.is_finished() {
            std::thread::yield_now();
        }
        control.cancel();
        assert!(matches!(job.join().unwrap(), Err(Error::Cancelled)));
    });
}

#[test]
fn measure_finds_known_concavities() {
    let concavity = |solid: &Shape, parts: &[Shape]| {
        let hulls: Vec<_> =
            parts.iter().map(|part| hullsmith::convex_hull(&part.positions).unwrap()).collect();
        measure_parts(&solid.mesh(), &hulls, &[], &Params::default()).unwrap().concavity
    };
    let near =
        |found: f64, expected: f64| assert!((found - expected).abs() < 0.002, "{found} is not {expected}");
    let bars = [cuboid([0.0; 3], [2.0, 1.0, 1.0]), cuboid([0.0; 3], [1.0, 2.0, 1.0])];
    near(concavity(&ell(), &bars), 0.0);
    near(concavity(&ell(), &[ell()]), 0.5);

    // The floor of a narrow slot lies deep under the hull, which is nowhere far from the solid.
    let slotted = blocks(&[[[0.0; 3], [4.0; 3]]], &[[[1.98, 0.0, 3.0], [2.02, 4.0, 4.0]]]);
    near(concavity(&slotted, &[cuboid([0.0; 3], [4.0; 3])]), 1.0 / 2.0);

    // A thin layer all over is near to the solid, but has much volume.
    let cube = || cuboid([0.0; 3], [2.0; 3]);
    let radius = (3.0 * (2.04f64.powi(3) - 8.0) / (4.0 * std::f64::consts::PI)).cbrt();
    near(concavity(&cube(), &[cuboid([-0.02; 3], [2.02; 3])]), 0.3 * radius);
    near(concavity(&cube(), &[cube(), cuboid([0.5; 3], [1.5; 3])]), 0.0);
    near(concavity(&cube(), &[cube(), cuboid([3.0, 0.0, 0.0], [4.0, 1.0, 1.0])]), 2.0);

    // Triangles that are buried in the solid are no part's surface.
    let crossing = cube().with(cuboid([1.0, 0.0, 0.0], [3.0, 2.0, 2.0]));
    near(concavity(&crossing, &[cuboid([0.0; 3], [3.0, 2.0, 2.0])]), 0.0);
}

#[test]
fn measure_finds_known_distances() {
    let hull = |shape: Shape| hullsmith::convex_hull(&shape.positions).unwrap();
    let whole = measure_parts(&ell().mesh(), &[hull(ell())], &[], &Params::default()).unwrap();
    assert!((0.5..0.515).contains(&whole.excess) && whole.missing == 0.0, "{whole:?}");
    assert_close(whole.iou, 3.0 / 3.5, 0.01);
    let half =
        measure_parts(&ell().mesh(), &[hull(cuboid([0.0; 3], [2.0, 1.0, 1.0]))], &[], &Params::default())
            .unwrap();
    assert_close(half.missing, 1.0, 1e-9);

    let hollow = blocks(&[[[0.0; 3], [1.0; 3]]], &[[[0.2; 3], [0.8; 3]]]);
    let inner =
        measure_parts(&hollow.mesh(), &[hull(hollow)], &[], &Params::default().keep_cavities(true)).unwrap();
    assert!((0.3..0.31).contains(&inner.excess), "{inner:?}");
}
