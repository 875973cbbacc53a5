//! Cuts at the speed of a game: of a prepared body, over several frames, and with one hull to a piece.

use fastrand::Rng;
use hullsmith::Length::Relative;
use hullsmith::{
    Effort, FractureParams, Fracturer, Params, Piece, Plane, SliceParams, fracture, prepare, slice,
};
use rayon::prelude::*;

use crate::oracle::*;
use crate::pieces::{assert_add_up, assert_good_colliders, shape};
use crate::search::random_shape;
use crate::shapes::*;

fn random_cut(piece: &Piece, rng: &mut Rng) -> [Plane; 1] {
    let normal = [(); 3].map(|()| rng.f64() - 0.5);
    [Plane::through(piece.mass_properties().center, normal).unwrap()]
}

#[test]
fn the_pieces_of_a_prepared_body_keep_every_promise_through_several_cuts() {
    (0..12).into_par_iter().for_each(|seed| {
        let (whole, rng, params) = (random_shape(seed), &mut Rng::with_seed(seed), SliceParams::default());
        let effort = [Effort::Fast, Effort::Default, Effort::Fast][seed as usize % 3];
        let body = prepare(&whole.mesh(), &params.clone().colliders(Some(Params::default().effort(effort))))
            .unwrap();
        let (volume, mut pieces) = (body.mass_properties().volume, vec![body]);
        for _ in 0..3 {
            let largest = pieces.remove(0);
            pieces.extend(largest.slice(&random_cut(&largest, rng), &params).unwrap());
        }
        assert_add_up(&pieces, volume, 1e-9);
        assert_good_colliders(&pieces, diagonal(&whole));
    });
}

#[test]
fn a_cut_keeps_the_hulls_that_it_leaves_alone_unless_they_fit_too_loosely() {
    let at = |share| SliceParams::default().colliders(Some(Params::default().tolerance(Relative(share))));
    let body = prepare(&knot(60).mesh(), &at(0.02)).unwrap();
    let body: Piece = serde_json::from_str(&serde_json::to_string(&body).unwrap()).unwrap();
    let kept = |params: &SliceParams| {
        let pieces = body.slice(&random_cut(&body, &mut Rng::with_seed(0)), params).unwrap();
        let is_old = |volume: &f64| body.hulls().iter().any(|old| (old.volume() / volume - 1.0).abs() < 1e-9);
        pieces.iter().flat_map(Piece::hulls).map(|hull| hull.volume()).filter(is_old).count()
    };
    assert!(3 * kept(&at(0.02)) >= body.hulls().len());
    assert_eq!(kept(&at(0.01)), 0);
}

#[test]
fn an_open_mesh_is_prepared_closed_and_in_one_piece() {
    let open = sphere(12).without(|middle| middle.y > 0.8).with(cuboid([2.0; 3], [3.0; 3])).mesh();
    let body = prepare(&open, &SliceParams::default()).unwrap();
    assert_add_up(&[body], open.mass_properties().volume, 1e-3);
}

#[test]
fn a_slice_in_steps_gives_the_same_pieces() {
    let (mesh, params) = (mug().mesh(), SliceParams::default());
    let body = prepare(&mesh, &params).unwrap();
    let planes = random_cut(&body, &mut Rng::with_seed(1));
    let stepped = |mut fracturer: Fracturer| {
        let steps = std::iter::from_fn(|| (!fracturer.step().unwrap()).then_some(())).count();
        assert!(steps > 5);
        fracturer.finish().unwrap()
    };
    assert_eq!(
        stepped(Fracturer::slicing(&mesh, &planes, &params).unwrap()),
        slice(&mesh, &planes, &params).unwrap()
    );
    assert_eq!(
        stepped(Fracturer::slicing_again(&body, &planes, &params).unwrap()),
        body.slice(&planes, &params).unwrap()
    );
}

#[test]
fn one_hull_to_a_piece_covers_it_closely() {
    for seed in 0..8 {
        let (whole, one) =
            (random_shape(seed), SliceParams::default().colliders(Some(Params::default().max_hulls(1))));
        for piece in fracture(&whole.mesh(), &FractureParams::default().pieces(5).slice(one)).unwrap() {
            let [hull] = piece.hulls() else { panic!("seed {seed}") };
            assert_covers(&shape(piece.mesh()), piece.hulls(), 2e-5 * diagonal(&whole));
            let least = hullsmith::convex_hull(piece.mesh().positions()).unwrap().volume();
            // The 34 faces that 64 vertices allow add a tenth to a ball.
            assert!(hull.volume() <= 1.15 * least + 1e-6, "seed {seed}");
        }
    }
}
