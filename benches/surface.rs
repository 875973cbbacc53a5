//! The surface method on terrain, beside parry's VHACD: `cargo bench --bench surface`.

mod common;

use common::{job, parry_points, parry_vhacd, race, shapes};
use hullsmith::{Method, Params, decompose};

fn main() {
    let ([small, large, huge], params) = (
        [71, 224, 708].map(|steps| shapes::terrain(steps).mesh()),
        Params::default().method(Method::Surface),
    );
    let points = parry_points(&large);
    let [small, large, huge, parry] = race([
        &mut job(|| decompose(&small, &params).unwrap()),
        &mut job(|| decompose(&large, &params).unwrap()),
        &mut job(|| decompose(&huge, &params).unwrap()),
        &mut job(|| parry_vhacd(&points, large.triangles())),
    ]);
    println!("100,000 triangles take {large:.2} s, which is {:.2} of parry's time.", large / parry);
    println!(
        "That is {:.1} times the time of 10,000, and 1,000,000 take {:.1} times it.",
        large / small,
        huge / large
    );
}
