//! Slicing and fracture.

use std::collections::HashMap;

use fastrand::Rng;
use hullsmith::{
    Attribute, Cap, Error, FractureParams, Fracturer, Mesh, Params, Pattern, Piece, Plane, SliceParams,
};
use hullsmith::{decompose, fracture, slice};

use crate::oracle::*;
use crate::shapes::*;

pub const PLANES: Pattern = Pattern::Planes { axes: [true; 3] };

pub fn bare() -> SliceParams {
    SliceParams::default().colliders(None)
}

pub fn shape(mesh: &Mesh) -> Shape {
    Shape { positions: mesh.positions().to_vec(), triangles: mesh.triangles().to_vec() }
}

pub fn is_closed(mesh: &Mesh) -> bool {
    let mut balance = HashMap::new();
    for [a, b, c] in
        shape(mesh).corners().map(|corners| corners.map(|corner| corner.map(|x| (x + 0.0).to_bits())))
    {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from, to)).or_insert(0) += 1;
            *balance.entry((to, from)).or_insert(0) -= 1;
        }
    }
    balance.values().all(|&surplus| surplus == 0)
}

pub fn assert_add_up(pieces: &[Piece], volume: f64, share: f64) {
    assert!(pieces.iter().all(|piece| is_closed(piece.mesh()) && piece.mass_properties().volume > 0.0));
    assert_close(pieces.iter().map(|piece| piece.mass_properties().volume).sum(), volume, share);
    assert_close(pieces.iter().map(|piece| enclosed(&shape(piece.mesh()))).sum(), volume, share);
}

/// The volume that the triangles wind around, as often as they do.
pub fn enclosed(shape: &Shape) -> f64 {
    shape.corners().map(|[a, b, c]| a.dot(&b.cross(&c)) / 6.0).sum()
}

/// Each piece's hulls cover it, fit it and keep out of the others', in a mesh of this `size`.
pub fn assert_good_colliders(pieces: &[Piece], size: f64) {
    let rng = &mut Rng::with_seed(0);
    for piece in pieces {
        piece.hulls().iter().for_each(assert_valid);
        assert_covers(&shape(piece.mesh()), piece.hulls(), 2e-5 * size);
        assert!(excess(&shape(piece.mesh()), piece.hulls()) <= 0.02 * size && !piece.overlaps());
        let on_hull = |hull: Shape| (0..20).map(|_| point_on(&hull, rng)).collect::<Vec<_>>();
        let points: Vec<Point> = piece.hulls().iter().map(shape_of).flat_map(on_hull).collect();
        let mut others = pieces.iter().filter(|other| *other != piece).flat_map(Piece::hulls);
        assert!(others.all(|hull| points.iter().all(|&point| height(hull, point) > -5e-4 * size)));
    }
}

#[test]
fn cuts_through_vertices_edges_and_faces_stay_closed() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut cell = || [(); 3].map(|()| f64::from(rng.u8(..3)));
        let cubes: Vec<Block> = (0..9).map(|_| cell()).map(|low| [low, low.map(|x| x + 1.0)]).collect();
        let mesh = blocks(&cubes, &[]).mesh();
        let planes: Vec<Plane> =
            (0..4).filter_map(|_| Plane::through(cell(), cell().map(|x| x - 1.0)).ok()).collect();
        let volume = enclosed(&shape(&mesh));
        assert_add_up(&slice(&mesh, &planes, &bare()).unwrap(), volume, 1e-9);
    }
}

#[test]
fn cells_whose_walls_meet_vertices_edges_and_faces_stay_closed() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut cell = |steps: u8| [(); 3].map(|()| f64::from(rng.u8(..steps)));
        let cubes: Vec<Block> = (0..12).map(|_| cell(3)).map(|low| [low, low.map(|x| x + 1.0)]).collect();
        let sites = (0..10).map(|_| cell(7).map(|x| 0.5 * x)).collect();
        let whole = blocks(&cubes, &[]);
        let params = FractureParams::default().pattern(Pattern::Sites(sites)).slice(bare().islands(false));
        let volume = enclosed(&whole);
        assert_add_up(&fracture(&whole.mesh(), &params).unwrap(), volume, 1e-9);
    }
}

#[test]
fn cells_deep_in_the_solid_are_all_cap() {
    let cube = cuboid([0.0; 3], [1.0; 3]).mesh();
    let red = vec![[1.0, 0.0, 0.0]; cube.positions().len()];
    let params = FractureParams::default().pieces(150);
    let pieces = fracture(&cube.with_attribute(Attribute::Color, &red).unwrap(), &params).unwrap();
    assert_add_up(&pieces, 1.0, 1e-9);
    assert!(pieces.iter().any(|piece| !piece.mesh().materials().contains(&0)));
    for piece in &pieces {
        assert_close(total_volume(piece.hulls()), piece.mass_properties().volume, 1e-3);
        assert!(
            piece.mesh().attribute::<3>(&Attribute::Color).unwrap().iter().all(|colour| *colour == red[0])
        );
    }
}

#[test]
fn a_fracture_reports_progress_and_can_be_cancelled() {
    let (mesh, params, control) = (torus(24).mesh(), FractureParams::default(), hullsmith::Control::new());
    assert_eq!(
        hullsmith::fracture_with(&mesh, &params, &control).unwrap(),
        fracture(&mesh, &params).unwrap()
    );
    assert_eq!(control.progress(), 1.0);
    control.cancel();
    assert!(matches!(hullsmith::fracture_with(&mesh, &params, &control), Err(hullsmith::Error::Cancelled)));
}

#[test]
fn a_seam_that_rounding_has_parted_is_capped() {
    let (mut loose, rng) = (torus(24).unwelded(), &mut Rng::with_seed(0));
    loose.positions.as_flattened_mut().iter_mut().for_each(|coordinate| *coordinate += 1e-15 * rng.f64());
    let pieces = fracture(&loose.mesh(), &FractureParams::default().slice(bare())).unwrap();
    assert_add_up(&pieces, torus(24).mesh().mass_properties().volume, 1e-9);
}

#[test]
fn a_pinhole_costs_no_cap_and_a_sheet_keeps_its_mass() {
    let mut ball = sphere(48);
    let hole = ball.corners().nth(ball.triangles.len() / 2).unwrap().iter().sum::<Point>() / 3.0;
    ball.triangles.remove(ball.triangles.len() / 2);
    let through_it = Plane::through(hole.into(), hole.cross(&Point::new(0.3, 1.0, 0.2)).into()).unwrap();
    let halves = slice(&ball.mesh(), &[through_it], &bare()).unwrap();
    assert!(halves.len() == 2);
    assert_close(halves[0].mass_properties().volume, 0.5 * ball.mesh().mass_properties().volume, 0.01);

    let pane = sheet(4, 4, |row, column| Point::new(row as f64, column as f64, 0.0)).mesh();
    let shards = fracture(&pane, &FractureParams::default().slice(bare())).unwrap();
    assert_close(
        shards.iter().map(|shard| shard.mass_properties().volume).sum(),
        pane.mass_properties().volume,
        1e-6,
    );
}

#[test]
fn a_thousand_cuts_stay_closed() {
    let mesh = torus(24).unwelded().mesh();
    let pieces =
        fracture(&mesh, &FractureParams::default().pieces(1000).pattern(PLANES).slice(bare().islands(false)))
            .unwrap();
    assert_eq!(pieces.len(), 1000);
    assert_add_up(&pieces, mesh.mass_properties().volume, 1e-9);
}

#[test]
fn caps_have_holes_and_rings_in_rings() {
    let pipe = |inner: f64, outer: f64| {
        lathe(&[[inner, 0.0], [outer, 0.0], [outer, 1.0], [inner, 1.0], [inner, 0.0]], 4)
    };
    let pieces = slice(
        &pipe(3.0, 4.0).with(pipe(1.0, 2.0)).mesh(),
        &[Plane::new([0.0, 2.0, 0.0], 0.5).unwrap()],
        &bare(),
    )
    .unwrap();
    let cap_area = |piece: &Piece| {
        let faces = shape(piece.mesh())
            .corners()
            .zip(piece.mesh().materials())
            .filter(|(_, slot)| **slot == 1)
            .map(|(face, _)| face)
            .collect::<Vec<_>>();
        Shape::from_corners(faces).mesh().info().area.round()
    };
    assert_eq!(pieces.iter().map(cap_area).collect::<Vec<_>>(), [14.0, 6.0, 14.0, 6.0]);
    assert_add_up(&pieces, 20.0, 1e-12);
}

#[test]
fn shells_that_cross_touch_or_hold_each_other_are_one_island() {
    let cross = cuboid([0.0, 2.0, 0.0], [5.0, 3.0, 1.0]).with(cuboid([2.0, 0.0, 0.0], [3.0, 5.0, 1.0]));
    let halves = slice(&cross.mesh(), &[Plane::new([0.0, 0.0, 1.0], 0.5).unwrap()], &bare()).unwrap();
    assert_eq!(halves.len(), 2);
    assert_add_up(&halves, 9.0, 1e-12);
    let stacked = cuboid([0.0, 2.0, 0.0], [5.0, 3.0, 1.0]).with(cuboid([2.0, 0.0, 1.0], [3.0, 5.0, 2.0]));
    assert_eq!(slice(&stacked.mesh(), &[], &bare()).unwrap().len(), 1);

    let hollow = blocks(&[[[0.0; 3], [4.0; 3]]], &[[[1.0; 3], [2.0; 3]]]);
    let pieces =
        slice(&hollow.mesh(), &[Plane::new([0.0, 0.0, 1.0], 3.0).unwrap()], &SliceParams::default()).unwrap();
    assert_add_up(&pieces, 63.0, 1e-12);
    assert!(pieces.len() == 2 && !covers(pieces[0].hulls(), Point::repeat(1.5), 0.0));
}

#[test]
fn attributes_follow_the_cut_and_caps_get_their_own() {
    let cube = cuboid([0.0; 3], [1.0; 3]).unwelded();
    let place: Vec<[f32; 3]> = cube.positions.iter().map(|point| point.map(|x| x as f32)).collect();
    let mesh = cube.mesh().with_attribute(Attribute::Custom("place".into()), &place).unwrap();
    let mesh = mesh
        .with_attribute(Attribute::Normal, &[[1.0, 0.0, 0.0]; 36])
        .unwrap()
        .with_attribute(Attribute::Uv(1), &[[9.0; 2]; 36])
        .unwrap();
    let mesh = mesh.with_materials(vec!["bark".into()], vec![0; 12]).unwrap();
    let (plane, cap) = (
        Plane::new([0.0, 0.0, 1.0], 0.25).unwrap(),
        Cap::default().material("wood").uv_scale([2.0; 2]).uv_offset([5.0; 2]),
    );
    for (piece, facing) in
        slice(&mesh, &[plane], &bare().cap(Some(cap))).unwrap().iter().map(Piece::mesh).zip([-1.0, 1.0])
    {
        let place = piece.attribute::<3>(&Attribute::Custom("place".into())).unwrap();
        assert!(
            place.iter().zip(piece.positions()).all(|(place, position)| place.map(f64::from) == *position)
        );
        assert!(is_closed(piece) && piece.material_names() == ["bark", "wood"]);
        let (normals, uvs) = (
            piece.attribute::<3>(&Attribute::Normal).unwrap(),
            piece.attribute::<2>(&Attribute::Uv(1)).unwrap(),
        );
        for (triangle, &slot) in piece.triangles().iter().zip(piece.materials()) {
            let ([x, y, _], vertex) = (place[triangle[0] as usize], triangle[0] as usize);
            let expected = if slot == 1 {
                ([0.0, 0.0, facing], [5.0 + 2.0 * y, 5.0 - 2.0 * x])
            } else {
                ([1.0, 0.0, 0.0], [9.0; 2])
            };
            assert_eq!((normals[vertex], uvs[vertex]), expected);
        }
    }
}

#[test]
fn without_caps_the_pieces_are_open_and_weigh_the_same() {
    let (mesh, across) = (cuboid([0.0; 3], [2.0; 3]).mesh(), Plane::new([0.0, 1.0, 0.0], 0.5).unwrap());
    let open = slice(&mesh, &[across], &SliceParams::default().cap(None)).unwrap();
    assert!(
        open.iter().all(|piece| piece.mesh().info().open_edges == 4 && piece.mesh().materials().is_empty())
    );
    assert_close(open[0].mass_properties().volume, 6.0, 1e-12);
    assert_close(total_volume(open[0].hulls()), 6.0, 1e-9);
}

#[test]
fn tips_that_meet_only_along_an_edge_fall_apart() {
    for angle in [0.0, 0.4] {
        let turned = |point: [f64; 3]| {
            Shape { positions: vec![point], triangles: Vec::new() }.turned(angle).positions[0]
        };
        let (mesh, corner) = (ell().turned(angle).mesh(), turned([1.0, 1.0, 0.0]));
        for sign in [1.0, -1.0] {
            let plane = Plane::through(corner, turned([sign, sign, 0.0])).unwrap();
            let pieces = slice(&mesh, &[plane], &bare()).unwrap();
            assert_eq!(pieces.len(), 3);
            assert_add_up(&pieces, 3.0, 1e-9);
        }
        let sites = Pattern::Sites(vec![turned([0.5; 3]), turned([1.5, 1.5, 0.5])]);
        assert_eq!(
            fracture(&mesh, &FractureParams::default().pattern(sites).slice(bare())).unwrap().len(),
            3
        );
    }
}

#[test]
fn edge_loops_keep_the_shape_and_leave_no_t_junctions() {
    let mesh = torus(16).mesh();
    let looped = mesh.with_edge_loops(&mesh.parallel_planes([0.0, 1.0, 0.0], 5).unwrap()).unwrap();
    assert!(
        is_closed(&looped) && looped.info().shells == 1 && looped.triangles().len() > mesh.triangles().len()
    );
    assert_close(looped.info().area, mesh.info().area, 1e-12);
    assert!(looped.positions().iter().filter(|point| (point[1] - 1.3 / 3.0).abs() < 1e-9).count() >= 16);
}

#[test]
fn a_stroke_cuts_and_a_miss_does_not() {
    let (mesh, stroke) = (
        cuboid([0.0; 3], [1.0; 3]).mesh(),
        Plane::from_stroke([0.25, 0.5, 9.0], [0.0, 1.0, -9.0], [0.0, -1.0, -9.0]).unwrap(),
    );
    assert_close(slice(&mesh, &[stroke], &bare()).unwrap()[0].mass_properties().volume, 0.75, 1e-12);
    assert_eq!(slice(&mesh, &[Plane::new([1.0; 3], 7.0).unwrap()], &bare()).unwrap()[0].mesh(), &mesh);
    assert!(Plane::new([0.0; 3], 1.0).is_err() && Plane::new([1.0; 3], f64::NAN).is_err());
    assert!(fracture(&mesh, &FractureParams::default().pieces(0)).is_err());
}

#[test]
fn colliders_cover_fit_and_keep_apart() {
    let whole = knot(64);
    let guided = |shape: Shape| {
        SliceParams::default().decomposition(decompose(&shape.mesh(), &Params::default()).unwrap())
    };
    let cases = [
        (8, PLANES, SliceParams::default()),
        (2, Pattern::Voronoi, SliceParams::default()),
        (8, Pattern::Voronoi, SliceParams::default().colliders(Some(Params::default()))),
        (40, Pattern::Voronoi, guided(whole.clone())),
        // The hulls of another mesh, which cover only a part of this one.
        (3, Pattern::Voronoi, guided(cuboid([0.0; 3], [4.0; 3]))),
    ];
    for (count, pattern, settings) in cases {
        let params = FractureParams::default().pieces(count).pattern(pattern).slice(settings);
        let pieces = fracture(&whole.mesh(), &params).unwrap();
        assert_add_up(&pieces, enclosed(&whole), 1e-6);
        assert_good_colliders(&pieces, diagonal(&whole));
    }
}

#[test]
fn a_shaft_is_kept_out_of_its_bore_or_reported() {
    let ring = lathe(&[[1.0, 0.0], [1.5, 0.0], [1.5, 1.0], [1.0, 1.0], [1.0, 0.0]], 40);
    let whole = ring.with(lathe(&[[0.0, -1.0], [0.998, -1.0], [0.998, 2.0], [0.0, 2.0]], 40));
    let apart = slice(&whole.mesh(), &[], &SliceParams::default()).unwrap();
    assert_eq!(apart.len(), 2);
    assert_good_colliders(&apart, diagonal(&whole));
    let few = SliceParams::default().colliders(Some(Params::default().max_hulls(2)));
    assert!(slice(&whole.mesh(), &[], &few).unwrap().iter().all(Piece::overlaps));
}

#[test]
fn a_fracturer_that_failed_keeps_failing() {
    let bricks = Pattern::Bricks { size: [1e-3; 3], up: [0.0, 1.0, 0.0] };
    let mut fracturer = Fracturer::new(&ell().mesh(), &FractureParams::default().pattern(bricks)).unwrap();
    assert!(matches!(
        fracturer.advance(std::time::Duration::MAX),
        Err(Error::TooLarge { what: "bricks", .. })
    ));
    assert!(fracturer.step().unwrap_err().to_string().contains("bricks") && fracturer.finish().is_err());
}

#[test]
fn the_memory_limit_counts_the_pieces() {
    let within = |pieces: usize| {
        let slice = SliceParams::default().colliders(Some(Params::default().memory_limit(32 << 20)));
        Fracturer::new(&ell().mesh(), &FractureParams::default().pieces(pieces).slice(slice)).map(drop)
    };
    assert!(within(100).is_ok() && matches!(within(50_000), Err(Error::TooLarge { .. })));
}

#[test]
fn finished_pieces_can_be_taken_as_they_come() {
    let (mesh, params) = (mug().mesh(), FractureParams::default().pieces(12));
    let (mut fracturer, mut early) = (Fracturer::new(&mesh, &params).unwrap(), Vec::new());
    while !fracturer.step().unwrap() {
        early.extend(fracturer.take_finished());
    }
    assert!(early.len() >= 10);
    let mut pieces = [early, fracturer.finish().unwrap()].concat();
    pieces.sort_by(|a, b| b.mass_properties().volume.total_cmp(&a.mass_properties().volume));
    let alone = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert!(pieces == alone.install(|| fracture(&mesh, &params)).unwrap());
}

#[test]
fn each_pattern_has_its_look() {
    let pane = cuboid([0.0; 3], [4.0, 4.0, 0.5]).mesh();
    let run = |pattern: Pattern| {
        fracture(&pane, &FractureParams::default().pieces(40).pattern(pattern).slice(bare())).unwrap()
    };
    for pieces in
        [run(Pattern::Glass { normal: [0.0, 0.0, 1.0] }), run(Pattern::Planes { axes: [true, true, false] })]
    {
        assert!(
            pieces.len() == 40
                && pieces.iter().all(|piece| (piece.mass_properties().center[2] - 0.25).abs() < 1e-9)
        );
    }
    let near_corner = |pieces: Vec<Piece>| {
        pieces.iter().filter(|piece| Point::from(piece.mass_properties().center).norm() < 1.0).count()
    };
    assert!(
        near_corner(run(Pattern::Impact { point: [0.0; 3], radius: 0.3 }))
            > 3 * near_corner(run(Pattern::Voronoi))
    );
    assert_close(
        run(Pattern::Sites(vec![[0.5, 1.0, 0.0], [1.5, 1.0, 0.0]]))[0].mass_properties().volume,
        6.0,
        1e-12,
    );
}

#[test]
fn steps_give_the_same_pieces_and_depth_is_limited() {
    for pattern in [PLANES, Pattern::Voronoi] {
        let (mesh, params) =
            (mug().mesh(), FractureParams::default().pieces(9).pattern(pattern).seed(3).max_depth(2));
        let (pieces, mut fracturer) =
            (fracture(&mesh, &params).unwrap(), Fracturer::new(&mesh, &params).unwrap());
        assert!(std::iter::from_fn(|| (!fracturer.step().unwrap()).then_some(())).count() > 9);
        assert!(
            fracturer.finish().unwrap() == pieces
                && fracture(&mesh, &params.clone().seed(4)).unwrap() != pieces
        );

        let smaller = pieces[0].fracture(&params).unwrap();
        assert!(smaller.len() >= 9 && smaller[0].depth() == 2);
        assert_eq!(smaller[0].fracture(&params).unwrap(), smaller[..1]);
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_command_keeps_texture_coordinates_and_materials() {
    let folder = tempfile::tempdir().unwrap();
    let text = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nvt 0 0\nvt 1 0.5\nusemtl red oak\nf 1/1 3/1 2/1\nf 1/1 2/1 4/2\nf 1/1 4/2 3/1\nf 2/1 3/1 4/2\n";
    std::fs::write(folder.path().join("in.obj"), text).unwrap();
    let run = |line: &str| crate::command::json_rows(folder.path(), line).remove(0);
    assert_eq!(run("slice in.obj -o out.obj --plane=0,0,1,1 --colliders hulls.obj")["hulls"], 2);
    let out = Mesh::load(folder.path().join("out.obj")).unwrap();
    assert!(
        out.material_names() == ["red oak", "inside"]
            && out.attribute::<2>(&Attribute::Uv(0)).unwrap().contains(&[0.5, 0.75])
    );
    assert_eq!(run("slice in.obj -o out.obj --rings 0,0,1,3 --loops-only")["pieces"], 1);
    assert_eq!(run("fracture in.obj -o out.json --pieces 5 --pattern planes")["pieces"], 5);
    let stored: Vec<Piece> =
        serde_json::from_slice(&std::fs::read(folder.path().join("out.json")).unwrap()).unwrap();
    assert_add_up(&stored, 8.0 / 6.0, 1e-12);
}
