//! Pieces of meshes that are open, cross themselves or have sheets.

use fastrand::Rng;
use hullsmith::{FractureParams, Length, Piece, Plane, SliceParams, fracture, slice};

use crate::oracle::*;
use crate::pieces::{PLANES, assert_add_up, assert_good_colliders, bare, enclosed, shape};
use crate::shapes::*;

fn broken(whole: &Shape, settings: SliceParams) -> Vec<Piece> {
    fracture(&whole.mesh(), &FractureParams::default().pieces(12).slice(settings)).unwrap()
}

fn area_with(pieces: &[Piece], material: &str) -> f64 {
    let area = |piece: &Piece| {
        let (mesh, own) = (piece.mesh(), shape(piece.mesh()));
        let faces =
            own.corners().zip(mesh.materials().iter().chain(std::iter::repeat(&0))).filter(|(_, slot)| {
                mesh.material_names().get(**slot as usize).map_or("default", String::as_str) == material
            });
        faces.map(|([a, b, c], _)| 0.5 * (b - a).cross(&(c - a)).norm()).sum::<f64>()
    };
    pieces.iter().map(area).sum()
}

#[test]
fn holes_are_closed_with_the_caps_material() {
    let cube = cuboid([0.0; 3], [1.0; 3]).without(|point| point.y < 0.01);
    let halves = slice(&cube.mesh(), &[Plane::new([1.0, 0.0, 0.0], 0.5).unwrap()], &bare()).unwrap();
    assert_add_up(&halves, 1.0, 1e-12);
    assert_close(area_with(&halves, "inside"), 3.0, 1e-12);

    let column = lathe(&[[0.5, 0.0], [0.5, 4.0]], 16);
    let hut = blocks(&[[[0.0; 3], [4.0, 3.0, 4.0]]], &[[[0.3, 0.0, 0.3], [3.7, 2.7, 3.7]]]);
    let closed_column = enclosed(&lathe(&[[0.0, 0.0], [0.5, 0.0], [0.5, 4.0], [0.0, 4.0]], 16));
    for (whole, volume) in [(column, closed_column), (hut.without(|point| point.y < 0.01), enclosed(&hut))] {
        let pieces = broken(&whole, SliceParams::default());
        assert_add_up(&pieces, volume, 1e-6);
        assert_good_colliders(&pieces, diagonal(&whole));
    }
}

#[test]
fn shells_that_cross_or_touch_count_once() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut block = || {
            let low = [(); 3].map(|()| 0.5 * f64::from(rng.u8(..5)));
            [low, low.map(|start| start + 0.5 * f64::from(rng.u8(1..5)))]
        };
        let all: Vec<Block> = (0..6).map(|_| block()).collect();
        let shells = all.iter().map(|&[low, high]| cuboid(low, high)).reduce(Shape::with).unwrap();
        let union = blocks(&all, &[]);
        // Files round their coordinates, so that faces which should touch only nearly do.
        let rounded = shells.turned(0.1 * seed as f64).mapped(|point| point.cast::<f32>().cast());
        let pieces = broken(&rounded, bare());
        assert_add_up(&pieces, enclosed(&union), 1e-5);
        assert_close(area_with(&pieces, "default"), union.mesh().info().area, 1e-4);
    }
}

#[test]
fn parts_that_the_mesh_has_meeting_along_an_edge_stay_together() {
    let whole = cuboid([0.0; 3], [1.0; 3]).with(cuboid([1.0, 1.0, 0.0], [2.0, 2.0, 1.0]));
    let halves = slice(&whole.mesh(), &[Plane::new([0.0, 0.0, 1.0], 0.5).unwrap()], &bare()).unwrap();
    assert_eq!(halves.len(), 2);
    assert_add_up(&halves, 2.0, 1e-12);
}

#[test]
fn a_flag_is_cut_as_a_sheet_and_stays_on_its_pole() {
    let flag = sheet(6, 4, |row, column| {
        Point::new(0.3 * row as f64, 3.0 + 0.25 * column as f64, 0.1 * (row as f64).sin())
    });
    let whole = cuboid([-0.1, 0.0, -0.1], [0.1, 4.0, 0.1]).with(flag.two_sided());
    let planes = [Plane::new([0.0, 1.0, 0.0], 1.0).unwrap(), Plane::new([1.0, 0.0, 0.0], 1.0).unwrap()];
    let pieces = slice(&whole.mesh(), &planes, &SliceParams::default()).unwrap();
    assert_eq!(pieces.len(), 3);
    assert!(pieces[0].mesh().info().bounds[1][0] > 0.99 && pieces[2].mesh().info().bounds[0][0] > 0.99);
    assert_close(area_with(&pieces, "inside"), 0.08, 1e-9);
    assert_close(
        pieces.iter().map(|piece| piece.mass_properties().volume).sum(),
        whole.mesh().mass_properties().volume,
        0.01,
    );
    pieces.iter().for_each(|piece| assert_covers(&shape(piece.mesh()), piece.hulls(), 1e-4));
}

#[test]
fn pieces_have_only_the_triangles_that_their_shapes_need() {
    let pane = cuboid([0.0; 3], [4.0, 3.0, 0.1]).subdivided(2).unwelded();
    let uvs: Vec<[f32; 2]> = pane.positions.iter().map(|&[x, y, _]| [x as f32, y as f32]).collect();
    let mesh = pane.mesh().with_attribute(hullsmith::Attribute::Uv(0), &uvs).unwrap();
    for pattern in [PLANES, hullsmith::Pattern::Glass { normal: [0.0, 0.0, 1.0] }] {
        for piece in fracture(&mesh, &FractureParams::default().pattern(pattern)).unwrap() {
            let (mesh, uvs) =
                (piece.mesh(), piece.mesh().attribute::<2>(&hullsmith::Attribute::Uv(0)).unwrap());
            assert_eq!(mesh.triangles().len(), piece.hulls()[0].triangles().len());
            let outer = mesh.triangles().iter().zip(mesh.materials()).filter(|(_, slot)| **slot == 0);
            for &vertex in outer.flat_map(|(triangle, _)| triangle) {
                let ([x, y, _], [u, v]) = (mesh.positions()[vertex as usize], uvs[vertex as usize]);
                assert!((x - f64::from(u)).abs() + (y - f64::from(v)).abs() < 1e-5);
            }
        }
    }
}

#[test]
fn dust_joins_a_neighbour() {
    let whole = table();
    let (side, params) = (0.06 * diagonal(&whole), FractureParams::default().pieces(30).seed(2));
    let smallest = |pieces: &[Piece]| pieces[pieces.len() - 1].mass_properties().volume.cbrt();
    assert!(smallest(&fracture(&whole.mesh(), &params).unwrap()) < side);
    let pieces =
        fracture(&whole.mesh(), &params.slice(SliceParams::default().min_size(Length::Relative(0.06))))
            .unwrap();
    assert!(
        smallest(&pieces) >= side
            && pieces.len() > 5
            && pieces.iter().all(|piece| piece.mesh().info().shells == 1)
    );
    assert_add_up(&pieces, enclosed(&whole), 1e-6);
    assert_good_colliders(&pieces, diagonal(&whole));
}
