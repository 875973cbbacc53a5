//! What the solid of an open, repeated or self-crossing mesh is, and that pieces are cut from the same one.

use fastrand::Rng;
use hullsmith::{
    Effort, FractureParams, Hull, Length, Params, Piece, SliceParams, decompose, fracture, slice,
};

use crate::oracle::*;
use crate::pieces::{assert_add_up, bare, enclosed};
use crate::shapes::*;

fn volume(shape: &Shape) -> f64 {
    shape.mesh().mass_properties().volume
}

fn hulls(shape: &Shape, tolerance: f64) -> Vec<Hull> {
    let params = Params::default().tolerance(Length::Absolute(tolerance));
    decompose(&shape.mesh(), &params).unwrap().hulls().to_vec()
}

/// Every triangle drawn in towards its centre, which leaves a crack along each edge.
fn cracked(shape: &Shape, share: f64) -> Shape {
    let shrunk = |[a, b, c]: [Point; 3]| [a, b, c].map(|corner| corner.lerp(&((a + b + c) / 3.0), share));
    Shape::from_corners(shape.corners().map(shrunk))
}

/// One closed shell that passes through itself.
fn looped_tube() -> Shape {
    let path = |along: f64| {
        let t = 2.9 * along - 1.45;
        Point::new(t * t - 1.0, t * (t * t - 1.0), 0.04 * t)
    };
    tube(path, 0.2, 16, 6)
}

fn assert_apart(pieces: &[Piece], size: f64) {
    for (at, piece) in pieces.iter().enumerate() {
        let corners = piece.hulls().iter().flat_map(Hull::vertices).map(|&corner| Point::from(corner));
        let others = pieces[..at].iter().chain(&pieces[at + 1..]).flat_map(Piece::hulls);
        let holds = |hull: &Hull, point: Point| {
            let spans = |axis: usize| {
                [1.0, -1.0]
                    .iter()
                    .all(|side| hull.vertices().iter().any(|own| side * (own[axis] - point[axis]) > 0.0))
            };
            (0..3).all(spans) && height(hull, point) < -5e-4 * size
        };
        assert!(
            !piece.overlaps()
                && corners.step_by(3).all(|corner| !others.clone().any(|hull| holds(hull, corner)))
        );
    }
}

#[test]
fn open_walls_on_a_floor_leave_the_doorway_between_them_empty() {
    for seed in 0..4 {
        let rng = &mut Rng::with_seed(seed);
        let (door, tall) = (0.4 + 0.3 * rng.f64(), 2.0 + rng.f64());
        let wall = |from: f64| {
            cuboid([from, 0.0, 0.0], [from + 2.0, tall, 0.4]).without(|at| at.y == 0.0 || at.z == 0.0)
        };
        // The floor faces away from the walls, so that its winding number adds to theirs.
        let floor = cuboid([-6.0, 0.0, -6.0], [6.0, 1.0, 6.0]).without(|at| at.y > 0.0);
        let level = floor.with(wall(door)).with(wall(-2.0 - door));
        let hulls = hulls(&level, 0.1);
        for point in (1..8).flat_map(|step| [-0.3, 0.2].map(|z| Point::new(0.0, 0.3 * f64::from(step), z))) {
            assert!(!covers(&hulls, point, 0.0), "seed {seed}: {point:?}");
        }
        assert!(covers(&hulls, Point::new(door + 1.0, 0.9 * tall, 0.3), 0.0));
        assert!(!covers(&hulls, Point::new(door + 1.0, 0.3, -0.3), 0.0));
    }
}

#[test]
fn a_room_is_hollow_and_its_furniture_is_solid() {
    let walls = |door: f64| {
        let is_door = |at: Point| at.x == 0.0 && at.y < door && at.z < door;
        cuboid([0.0; 3], [4.0; 3]).subdivided(2).without(is_door).flipped(1)
    };
    let room = walls(2.0).with(cuboid([1.0, 0.2, 1.0], [2.0, 1.2, 2.0]).without(|at| at.y < 0.21));
    let found = hulls(&room, 0.1);
    assert!(!covers(&found, Point::repeat(2.5), 0.0) && covers(&found, Point::new(1.5, 0.7, 1.5), 0.0));
    assert_close(volume(&room), 1.0 + 92.0 * 0.0015 * diagonal(&room), 0.02);
    // With an opening under the tolerance, it is a box that is inside out.
    assert_eq!(hulls(&walls(1.0), 1.2).len(), 1);
    assert_close(volume(&walls(0.0)), 64.0, 1e-9);
}

#[test]
fn repeated_faces_change_nothing() {
    let bin = blocks(&[[[0.0; 3], [3.0, 2.0, 2.0]]], &[[[0.1; 3], [2.9, 1.9, 2.1]]]);
    for seed in 0..12 {
        let (rng, mut junk) = (&mut Rng::with_seed(seed), bin.clone());
        junk.triangles.swap_remove(rng.usize(..junk.triangles.len()));
        for _ in 0..3 {
            junk.triangles.push(junk.triangles[rng.usize(..junk.triangles.len())]);
        }
        assert_close(volume(&junk), enclosed(&bin), 1e-9);
    }
}

#[test]
fn gaps_are_bridged_where_that_takes_less_area() {
    let block = cuboid([0.0; 3], [1.0, 2.0, 1.5]);
    let bowl = lathe(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.9, 0.9], [0.9, 0.1], [0.0, 0.1]], 24);
    let ring = lathe(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.6], [0.0, 1.6]], 24);
    for (damaged, whole, share) in [
        (cracked(&block, 1e-4), &block, 1e-3),
        (cracked(&block.subdivided(1), 0.05), &block, 0.01),
        (bowl.without(|at| at.y > 0.91), &bowl, 1e-3),
        (ring.without(|at| at.y < 1e-9 || at.y > 1.59), &ring, 1e-9),
    ] {
        assert_close(volume(&damaged), enclosed(whole), share);
        let pieces = fracture(&damaged.mesh(), &FractureParams::default().pieces(4).slice(bare())).unwrap();
        assert_close(pieces.iter().map(|piece| piece.mass_properties().volume).sum(), enclosed(whole), share);
    }
}

#[test]
fn a_shell_that_crosses_itself_counts_once() {
    let tube = looped_tube();
    let pieces = fracture(&tube.mesh(), &FractureParams::default().pieces(6)).unwrap();
    assert!(volume(&tube) < 0.97 * enclosed(&tube));
    assert_add_up(&pieces, volume(&tube), 0.003);
    assert_apart(&pieces, diagonal(&tube));
}

#[test]
fn sheets_that_lie_too_close_to_part_are_one_piece() {
    let skin = |radius: f64| lathe(&[[radius, 0.0], [radius, 1.0]], 16).two_sided();
    let whole = skin(1.0).with(skin(0.985));
    let pieces = slice(&whole.mesh(), &[], &SliceParams::default()).unwrap();
    assert!(pieces.len() == 1 && pieces[0].hulls().len() < 40 && !pieces[0].overlaps());
    assert_eq!(slice(&whole.mesh(), &[], &bare()).unwrap().len(), 2);
}

#[test]
fn any_scene_of_open_shells_gets_hulls_within_the_tolerance() {
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let shell = |_| {
            let (block, share) = (cuboid([0.0; 3], [(); 3].map(|()| 0.1 + rng.f64())), rng.f64());
            let shell = match rng.u8(..5) {
                0 => block.without(|at| at.y == 0.0 || at.x == 0.0),
                1 => sphere(8).mapped(|point| point * 0.4).without(|at| at.x + at.y > 0.4 * share),
                2 => block.without(|at| at.y == 0.0).flipped(1),
                3 => cracked(&block, 0.2 * share),
                _ => lathe(&[[0.3, -1.0], [0.3, 1.0]], 8),
            };
            shell
                .turned(6.0 * share * (seed % 2) as f64)
                .moved([(); 3].map(|()| 0.4 * f64::from(rng.u8(..5))))
        };
        let scene = (0..2 + seed % 5).map(shell).reduce(Shape::with).unwrap();
        let parts = decompose(&scene.mesh(), &Params::default().effort(Effort::Fast)).unwrap();
        assert!(parts.within_tolerance(), "seed {seed}");
    }
}

#[test]
fn heaps_of_any_shells_break_into_closed_pieces_that_add_up_and_lie_apart() {
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let mut shell = |_| {
            let block = cuboid([0.0; 3], [(); 3].map(|()| 0.5 + rng.f64()));
            let shell = match rng.u8(..7) {
                0 => block,
                1 => block.without(|at| at.y == 0.0),
                2 => block.clone().with(block),
                3 => block.flipped(1),
                4 => cracked(&block, 0.01),
                5 => lathe(&[[0.3, -1.0], [0.3, 1.0]], 8),
                _ => looped_tube(),
            };
            shell.turned(6.0 * rng.f64()).moved([(); 3].map(|()| rng.f64()))
        };
        let heap = (0..2 + seed % 4).map(&mut shell).reduce(Shape::with).unwrap();
        let pieces = fracture(&heap.mesh(), &FractureParams::default().pieces(6).seed(seed)).unwrap();
        let params = Params::default().keep_cavities(true).tolerance(Length::Relative(0.1));
        assert_add_up(&pieces, decompose(&heap.mesh(), &params).unwrap().mass_properties().volume, 0.005);
        assert_apart(&pieces, diagonal(&heap));
    }
}
