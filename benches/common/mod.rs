//! What the benchmarks share: parry as a peer, and timing side by side.
#![allow(dead_code, reason = "each benchmark takes only some of this")]

#[cfg(feature = "rapier-0_36")]
pub mod heap;
#[path = "../../data/generator/scenes.rs"]
pub mod scenes;
#[path = "../../data/generator/shapes.rs"]
pub mod shapes;

use std::hint::black_box;
use std::time::{Duration, Instant};

use hullsmith::Mesh;
use parry3d::math::Vector;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};

/// The meshes in the folder that the command line names, or else in `data/`.
#[cfg(feature = "formats")]
pub fn model_paths() -> Vec<std::path::PathBuf> {
    let named = std::env::args().skip(1).find(|argument| argument != "--bench");
    let entries =
        std::fs::read_dir(named.unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/data").into())).unwrap();
    let mut paths: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| Mesh::load(path).is_ok()).collect();
    paths.sort();
    paths
}

pub fn parry_points(mesh: &Mesh) -> Vec<Vector> {
    mesh.positions().iter().map(|point| point.map(|x| x as f32).into()).collect()
}

/// parry's VHACD at its defaults, as rapier's `convex_decomposition` runs it.
pub fn parry_vhacd(points: &[Vector], triangles: &[[u32; 3]]) -> Vec<(Vec<Vector>, Vec<[u32; 3]>)> {
    VHACD::decompose(&VHACDParameters::default(), points, triangles, true)
        .compute_exact_convex_hulls(points, triangles)
}

/// The least seconds that each job takes. They take turns, so that a busy machine slows them alike.
pub fn race<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (mut least, start) = ([f64::MAX; N], Instant::now());
    for round in 0..200 {
        if round >= 2 && start.elapsed() > Duration::from_millis(800) {
            break;
        }
        for (job, least) in jobs.iter_mut().zip(&mut least) {
            let start = Instant::now();
            job();
            *least = least.min(start.elapsed().as_secs_f64());
        }
    }
    least
}

/// A job for [`race`] whose result cannot be optimised away.
pub fn job<T>(mut work: impl FnMut() -> T) -> impl FnMut() {
    move || _ = black_box(work())
}
