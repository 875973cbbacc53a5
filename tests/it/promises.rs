//! Cover, fit, caps, exactness and dirty meshes.

use hullsmith::{Effort, Length::Relative, Params, decompose};

use crate::oracle::*;
use crate::shapes::*;

fn assert_exact(shape: &Shape, truth: &Shape, params: &Params, hulls: usize) {
    let parts = checked_as(shape, truth, params);
    assert_eq!(parts.hulls().len(), hulls);
    let found = excess(truth, parts.hulls()) / diagonal(truth);
    assert!(found < 1e-5, "{hulls} hulls are {found} from exact");
}

#[test]
fn the_models_keep_every_promise() {
    for (name, shape) in models() {
        let most = [("mug", 21), ("gear", 28), ("creature", 14), ("knot", 24), ("table", 5)];
        let (count, most) = (
            checked(&shape, &Params::default()).hulls().len(),
            most.iter().find(|row| name.starts_with(row.0)).unwrap().1,
        );
        assert!(count <= most, "{name} has {count} hulls");
    }
}

#[test]
fn every_effort_and_tolerance_keeps_them() {
    let counts = [Effort::Fast, Effort::Default, Effort::Best]
        .map(|effort| checked(&mug(), &Params::default().effort(effort)).hulls().len());
    assert!(counts[0] >= counts[1] && counts[1] >= counts[2], "{counts:?}");
    let counts = [0.004, 0.02, 0.08, 0.5]
        .map(|share| checked(&torus(32), &Params::default().tolerance(Relative(share))).hulls().len());
    assert!(counts.is_sorted_by(|a, b| a > b) && counts[3] == 1, "{counts:?}");
}

#[test]
fn random_heaps_of_crossing_shapes_keep_them() {
    for seed in 0..12 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut any = |index: u64| {
            let scale = Point::from_fn(|_, _| 0.05 + rng.f64());
            let shape = [ell(), sphere(5), torus(12), cuboid([-1.0; 3], [1.0; 3])]
                [((seed + index) % 4) as usize]
                .clone();
            shape.mapped(|point| point.component_mul(&scale)).turned(6.0 * rng.f64()).moved([
                rng.f64(),
                rng.f64(),
                rng.f64(),
            ])
        };
        let heap = any(0).with(any(1)).with(any(2));
        checked(
            &heap,
            &Params::default().tolerance(Relative(0.01 + 0.003 * seed as f64)).keep_cavities(true),
        );
    }
}

#[test]
fn a_box_returns_its_own_eight_vertices() {
    for angle in [0.0, 0.3, 1.1] {
        let shape = cuboid([1.0, 2.0, 3.0], [8.0, 2.3, 5.0]).subdivided(2).turned(angle);
        let parts = checked(&shape, &Params::default());
        let [hull] = parts.hulls() else { panic!("{} hulls", parts.hulls().len()) };
        assert_eq!((hull.vertices().len(), hull.polygons().len()), (8, 6));
        assert!(hull.vertices().iter().all(|vertex| shape.positions.contains(vertex)));
    }
}

#[test]
fn blocks_and_thin_boards_are_exact_however_turned() {
    let bay = |shelf: f64| [[0.01, 0.01, 0.01 + 0.6 * shelf], [0.99, 1.0, 0.6 + 0.6 * shelf]];
    let cupboard = blocks(&[[[0.0; 3], [1.0, 0.5, 1.81]]], &[bay(0.0), bay(1.0), bay(2.0)]);
    let cross = cuboid([0.0, 2.0, 0.0], [5.0, 3.0, 1.0]).with(cuboid([2.0, 0.0, 0.0], [3.0, 5.0, 1.0]));
    for angle in [0.0, 0.2, 0.9, 2.3] {
        for (shape, hulls) in [(ell(), 2), (table(), 5), (cupboard.clone(), 7), (cross.clone(), 2)] {
            let shape = shape.turned(angle).mapped(|point| point.cast::<f32>().cast());
            assert_exact(&shape, &shape, &Params::default(), hulls);
        }
    }
}

#[test]
fn damage_that_leaves_the_solid_alone_changes_nothing() {
    let mut pinholed = ell().subdivided(3);
    for at in (7..1700).step_by(250) {
        pinholed.triangles.swap_remove(at);
    }
    let lidless = ell().without(|centre| centre.y == 2.0);
    for damaged in [
        ell().unwelded(),
        ell().flipped(1),
        ell().flipped(3),
        ell().two_sided(),
        ell().with(ell()),
        pinholed,
        lidless,
    ] {
        assert_exact(&damaged, &ell(), &Params::default(), 2);
    }
}

#[test]
fn scale_and_place_do_not_matter() {
    for shape in [
        ell().mapped(|point| point * 1e-9),
        ell().mapped(|point| point * 1e12),
        ell().moved([3e6, -3e6, 1e6]),
    ] {
        assert_exact(&shape, &shape, &Params::default(), 2);
    }
}

#[test]
fn sheets_get_the_stated_thickness_and_enclose_nothing() {
    let square = sheet(1, 1, |row, column| Point::new(row as f64, column as f64, 0.0)).turned(0.7);
    let parts = decompose(&square.mesh(), &Params::default()).unwrap();
    assert!(parts.sheet_thickness() < 0.002 * diagonal(&square));
    assert_close(total_volume(parts.hulls()), parts.sheet_thickness(), 1e-6);

    let open_crate = cuboid([0.0; 3], [1.0; 3]).without(|centre| centre.y == 1.0).two_sided();
    let parts = checked(&open_crate, &Params::default());
    assert_eq!(parts.hulls().len(), 5);
    assert!(parts.error() < 0.002 * diagonal(&open_crate));

    let bowl = sphere(12).without(|centre| centre.y > 0.5).two_sided();
    assert!(!covers(checked(&bowl, &Params::default()).hulls(), Point::zeros(), 0.0));
}

#[test]
fn an_open_shell_is_solid_up_to_its_rim() {
    let bowl = sphere(16).without(|centre| centre.y > 0.5 + 0.2 * centre.x * centre.x);
    let parts = decompose(&bowl.mesh(), &Params::default()).unwrap();
    assert_covers(&bowl, parts.hulls(), 1e-5);
    assert!(
        covers(parts.hulls(), Point::new(0.0, 0.3, 0.0), 0.0)
            && !covers(parts.hulls(), Point::new(0.0, 0.75, 0.0), 0.0)
    );
}

#[test]
fn sealed_space_is_filled_whatever_the_tolerance() {
    let vented = |width: f64| {
        blocks(
            &[[[0.0; 3], [1.0; 3]]],
            &[[[0.2; 3], [0.8; 3]], [[0.5, 0.5, 0.7], [0.5 + width, 0.5 + width, 1.1]]],
        )
    };
    let board = |axis: usize, at: f64| {
        cuboid(Point::ith(axis, at).into(), (Point::repeat(1.0) + Point::ith(axis, at - 0.9)).into())
    };
    let boards = (0..6)
        .fold(Shape::default(), |all, side| all.with(board(side % 3, if side < 3 { 0.0 } else { 0.9 })));
    for tolerance in [0.01, 0.06] {
        let params = Params::default().tolerance(Relative(tolerance));
        let fills = |shape: &Shape, params: &Params| {
            covers(decompose(&shape.mesh(), params).unwrap().hulls(), Point::repeat(0.45), 0.0)
        };
        for sealed in [vented(0.0), vented(0.003), boards.clone()] {
            assert_eq!(decompose(&sealed.mesh(), &params).unwrap().hulls().len(), 1);
            assert!(!fills(&sealed, &params.clone().keep_cavities(true)));
        }
        assert!(!fills(&vented(0.012), &params));
    }
    assert_exact(&vented(0.0), &vented(0.0), &Params::default().keep_cavities(true), 6);
}

#[test]
fn a_hole_that_is_widest_inside_a_plate_counts_at_its_widest() {
    let profile = [[0.058, 0.0], [1.0, 0.0], [1.0, 0.08], [0.058, 0.08], [0.061, 0.04], [0.058, 0.0]];
    let plate = lathe(&profile, 24);
    let parts =
        decompose(&plate.mesh(), &Params::default().tolerance(hullsmith::Length::Absolute(0.0595))).unwrap();
    let middle = Point::new(0.0, 0.04, 0.0);
    assert!(solid_distance(&plate, middle) > 0.06 && !covers(parts.hulls(), middle, 0.0));
}

#[test]
fn caps_on_a_hull_cause_more_splitting() {
    let ball = sphere(20);
    assert_eq!(checked(&ball, &Params::default()).hulls().len(), 1);
    let count = checked(&ball, &Params::default().max_vertices(16)).hulls().len();
    assert!((2..=14).contains(&count), "{count}");
    let coarse = Params::default().tolerance(Relative(0.05));
    for params in [
        coarse.clone().max_vertices(4),
        coarse.clone().max_polygons(8),
        coarse.clone().max_face_vertices(3),
        coarse.max_polygons(64).max_face_vertices(8),
    ] {
        checked(&gear(), &params);
    }
}

#[test]
fn max_hulls_wins_over_the_tolerance_and_says_so() {
    let errors = [1, 3, 5].map(|cap| {
        let parts = checked(&torus(32), &Params::default().max_hulls(cap));
        assert!(!parts.within_tolerance());
        parts.error()
    });
    assert!(errors.is_sorted_by(|a, b| a > b), "{errors:?}");
    // Five equal arcs of the inner circle would stand this far from it.
    assert!(errors[2] < 1.15 * 0.7 * (1.0 - (std::f64::consts::PI / 5.0).cos()), "{errors:?}");
    assert!(checked(&torus(32), &Params::default().max_hulls(50)).within_tolerance());
}

#[test]
fn max_hulls_at_a_fine_tolerance_finds_about_the_error_that_needs_that_many() {
    let free = checked(&torus(48), &Params::default().tolerance(Relative(0.008)));
    let count = free.hulls().len();
    let capped = checked(&torus(48), &Params::default().tolerance(Relative(0.001)).max_hulls(count));
    assert!(capped.error() < 1.25 * free.error(), "{} and {}", capped.error(), free.error());
}

#[test]
fn disjoint_hulls_with_small_faces_are_not_halved_in_vain() {
    let params = Params::default().disjoint(true).max_face_vertices(4);
    let count = checked(&pan(), &params.clone().tolerance(Relative(0.08))).hulls().len();
    assert!(count < 400, "{count} hulls");
    checked(&ell(), &params.max_hulls(3));
}

#[test]
fn low_poly_props_get_the_fewest_hulls_and_keep_what_they_seal() {
    assert_exact(&table().turned(0.7), &table().turned(0.7), &Params::default(), 5);
    assert_eq!(checked(&bricks(), &Params::default()).hulls().len(), 1);

    // Six boards that stand out beyond each other seal a room smaller than a coarse voxel.
    let board = |axis: usize, side: f64| {
        let (mut low, mut high) = ([-0.03; 3], [0.03; 3]);
        (low[axis], high[axis]) = ((0.02 * side).min(side), (0.02 * side).max(side));
        cuboid(low, high)
    };
    let star = (0..6).map(|at| board(at / 2, [-1.0, 1.0][at % 2])).reduce(Shape::with).unwrap();
    assert!(covers(decompose(&star.mesh(), &Params::default()).unwrap().hulls(), Point::zeros(), 1e-9));
}

#[test]
fn degenerate_triangles_still_get_a_hull() {
    let line =
        Shape { positions: vec![[0.0; 3], [1.0, 1.0, 1.0], [2.0, 2.0, 2.0]], triangles: vec![[0, 1, 2]] };
    let parts = decompose(&line.mesh(), &Params::default()).unwrap();
    parts.hulls().iter().for_each(assert_valid);
    assert!(covers(parts.hulls(), Point::repeat(1.5), 1e-9));
}

#[test]
fn random_triangle_soups_are_covered() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let positions = (0..10).map(|_| [(); 3].map(|()| f64::from(rng.u8(..4)))).collect();
        let soup =
            Shape { positions, triangles: (0..4 + seed).map(|_| [(); 3].map(|()| rng.u32(..10))).collect() };
        let parts = decompose(&soup.mesh(), &Params::default().tolerance(Relative(0.04))).unwrap();
        parts.hulls().iter().for_each(assert_valid);
        let proper = soup.corners().filter(|[a, b, c]| a != b && b != c && c != a);
        assert!(
            proper.flat_map(|[a, b, c]| [a, b, c, (a + b + c) / 3.0]).all(|point| covers(
                parts.hulls(),
                point,
                1e-4
            )),
            "seed {seed}"
        );
    }
}

#[test]
fn a_low_bulge_in_a_bore_is_not_filled() {
    for step in 0..12 {
        // The bore is just too wide at y = 3, narrows a little, and then flares out.
        let profile = [
            [0.8, 0.0],
            [9.0, 0.0],
            [9.0, 8.0],
            [3.0, 8.0],
            [0.96, 4.2],
            [1.05, 3.2],
            [1.05, 2.8],
            [0.8, 0.0],
        ];
        let bored = lathe(&profile, 40).turned(0.37 * f64::from(step));
        let bulge =
            Shape { positions: vec![[0.0, 3.0, 0.0]], triangles: Vec::new() }.turned(0.37 * f64::from(step));
        let parts =
            decompose(&bored.mesh(), &Params::default().tolerance(hullsmith::Length::Absolute(1.0))).unwrap();
        assert!(!covers(parts.hulls(), bulge.positions[0].into(), 0.0), "step {step}");
    }
}
