//! The public quickhulls, beside parry's.

use fastrand::Rng;
use hullsmith::{Error, convex_hull, convex_hull_2d};
use parry3d::math::Vector;

use crate::oracle::*;
use crate::shapes::*;

#[test]
fn volumes_agree_with_parry() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut coordinate = || if seed % 2 == 0 { rng.f32() } else { f32::from(rng.u8(..4)) };
        let points: Vec<[f32; 3]> =
            (0..20 + 10 * seed).map(|_| [coordinate(), coordinate(), coordinate()]).collect();
        let ours = convex_hull(&points).unwrap();
        assert_valid(&ours);
        assert!(points.iter().all(|point| height(&ours, point.map(f64::from).into()) < 1e-5));

        let (vertices, triangles) = parry3d::transformation::convex_hull(
            &points.iter().map(|&point| Vector::from(point)).collect::<Vec<_>>(),
        );
        let cone = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize].as_dvec3());
            a.dot(b.cross(c)) / 6.0
        };
        assert_close(ours.volume(), triangles.iter().map(cone).sum(), 1e-4);
    }
}

#[test]
fn points_in_faces_and_edges_are_not_vertices() {
    for angle in [0.0, 0.1, 1.0, 2.5] {
        let cube = cuboid([0.0; 3], [1.0; 3]).subdivided(4).turned(angle).unwelded();
        let hull = convex_hull(&cube.positions).unwrap();
        assert_eq!((hull.vertices().len(), hull.polygons().len(), hull.triangles().len()), (8, 6, 12));
    }
    let prism =
        convex_hull(&lathe(&[[1.0, 0.0], [1.0, 0.5], [1.0, 1.0]], 100).turned(0.3).positions).unwrap();
    assert_eq!((prism.vertices().len(), prism.polygons().len()), (200, 102));
}

#[test]
fn every_point_of_a_sphere_is_a_vertex() {
    let ball = sphere(40);
    assert_eq!(convex_hull(&ball.positions).unwrap().vertices().len(), ball.positions.len());
}

#[test]
fn sets_with_no_volume_are_refused() {
    let grid = sheet(5, 5, |row, column| Point::new(row as f64, column as f64, 0.0)).turned(0.5).positions;
    let line: Vec<_> = (0..9).map(|step| [f64::from(step); 3]).collect();
    for points in [grid, line, vec![[1.0; 3]; 7], vec![]] {
        assert!(matches!(convex_hull(&points), Err(Error::Flat)));
    }
    assert!(matches!(convex_hull(&[[f32::INFINITY; 3]; 4]), Err(Error::BadCoordinate { vertex: 0, .. })));
}

#[test]
fn outlines_turn_left_and_hold_every_point() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let points: Vec<[f64; 2]> =
            (0..8 + seed).map(|_| [f64::from(rng.u8(..6)), f64::from(rng.u8(..6))]).collect();
        let ring = convex_hull_2d(&points).unwrap();
        for at in 0..ring.len() {
            let [a, b, c] = [0, 1, 2].map(|step| points[ring[(at + step) % ring.len()]]);
            let left = |p: &[f64; 2]| (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
            assert!(left(&c) > 0.0 && points.iter().all(|point| left(point) >= 0.0), "seed {seed}");
        }
    }
    assert_eq!(convex_hull_2d(&[[1, 1], [0, 0], [3, 3], [2, 2]]).unwrap(), [2, 1]);
    assert_eq!(convex_hull_2d(&[[1, 1]; 3]).unwrap(), [0]);
}
