//! How hits and building scale with the number of chunks: `cargo bench --bench destruct`.

mod common;

use std::time::Instant;

use common::{job, race, shapes};
use hullsmith::destruct::{Anchor, Asset, BoxParams, Damage, Destructible, LevelParams};
use hullsmith::rapier_0_36::{Structure, StructureParams, rapier3d::prelude::*};

const HITS: usize = 8;

/// A block of unit cubes in levels of ten, and its size.
fn block(levels: usize) -> (Asset, [f64; 3]) {
    let tens = [[5, 2, 1], [1, 5, 2], [2, 1, 5]].into_iter().cycle().take(levels);
    let slices: Vec<[usize; 3]> = [[1; 3]].into_iter().chain(tens).collect();
    let size = [0, 1, 2].map(|axis| slices.iter().map(|parts| parts[axis] as f64).product());
    let asset = Asset::from_box([0.0; 3], size, &BoxParams::default().slices(slices)).unwrap();
    (asset.anchored(&Anchor::Below { up: [0.0, 1.0, 0.0], height: 0.5 }).unwrap(), size)
}

/// The seconds for each small hit on the wall of an intact block, without and with rapier's next step.
fn hits((asset, size): &(Asset, [f64; 3])) -> [f64; 2] {
    let (mut rng, intact, mut seconds) = (fastrand::Rng::with_seed(0), Destructible::new(asset), [0.0; 2]);
    for _ in 0..HITS {
        let mut world = PhysicsWorld::new();
        let mut structure =
            Structure::new(&mut world, intact.clone(), Pose::IDENTITY, &StructureParams::default()).unwrap();
        world.step();
        let [x, y] = [0, 1].map(|axis| rng.usize(2..size[axis] as usize - 1) as f64);
        let start = Instant::now();
        structure.damage(&mut world, &Damage::radial([x, y, 0.5], 1.2, 1.2, 1.0).unwrap());
        seconds[0] += start.elapsed().as_secs_f64();
        world.step();
        seconds[1] += start.elapsed().as_secs_f64();
        assert_eq!(world.bodies.len(), 5, "each hit frees four chunks");
    }
    seconds.map(|sum| sum / HITS as f64)
}

fn main() {
    let blocks = [block(3), block(5)];
    let mut least = [[f64::MAX; 2]; 2];
    for _ in 0..12 {
        for (block, least) in blocks.iter().zip(&mut least) {
            let seconds = hits(block);
            *least = [0, 1].map(|kind| least[kind].min(seconds[kind]));
        }
    }
    let [hit, stepped] = [0, 1].map(|kind| least[1][kind] / least[0][kind]);
    println!(
        "A hit that frees four of 1,000 chunks takes {:.2} ms, with the update of the bodies.",
        1e3 * least[0][0]
    );
    println!("On 100,000 chunks it costs {hit:.1} times as much, or {stepped:.1} with rapier's next step.");

    let [small, large] =
        race([&mut job(|| Destructible::new(&block(4).0)), &mut job(|| Destructible::new(&block(5).0))]);
    println!("A box of 100,000 chunks takes {:.1} times as long to build as one of 10,000.", large / small);
    let mesh = shapes::ell().mesh();
    let build =
        |levels: usize| Asset::from_mesh(&mesh, &LevelParams::default().levels(vec![10; levels])).unwrap();
    let [small, large] = race([&mut job(|| build(3)), &mut job(|| build(4))]);
    println!("A mesh in 10,000 chunks takes {:.1} times as long to build as in 1,000.", large / small);
}
