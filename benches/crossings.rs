//! How the cost of a fracture grows with the crossings of its shells: `cargo bench --bench crossings`.

mod common;

use common::shapes::{Shape, cuboid};
use common::{job, race};
use hullsmith::{FractureParams, Mesh, fracture};

/// This many upright bars, each of which crosses as many level ones.
fn fence(bars: u32) -> Mesh {
    let end = f64::from(bars) - 0.5;
    let pair = |at: f64| {
        cuboid([at, -0.5, 0.0], [at + 0.1, end, 0.1]).with(cuboid([-0.5, at, 0.08], [end, at + 0.1, 0.18]))
    };
    (0..bars).map(f64::from).map(pair).fold(Shape::default(), Shape::with).mesh()
}

fn main() {
    let ([small, large], params) = ([25, 79].map(fence), FractureParams::default());
    let [few, many] = race([&mut job(|| fracture(&small, &params)), &mut job(|| fracture(&large, &params))]);
    println!("A fence of 6,241 crossings costs {:.1} times as much as one of 625.", many / few);
}
