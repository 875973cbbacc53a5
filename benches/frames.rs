//! What cutting costs a game in one frame: `cargo bench --bench frames -- [MESH...]`.

use std::time::Instant;

use hullsmith::{FractureParams, Fracturer, Mesh, Piece, Plane, Result, SliceParams, slice};

const ROUNDS: usize = 3;

/// The milliseconds that `work` takes, and its result.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let (start, result) = (Instant::now(), work());
    (1e3 * start.elapsed().as_secs_f64(), result)
}

fn hulls(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.hulls().len()).sum()
}

/// The least time of each step over some rounds, and the number of hulls.
fn steps(mesh: &Mesh) -> Result<(Vec<f64>, usize)> {
    let (mut least, mut count) = (Vec::<f64>::new(), 0);
    for _ in 0..ROUNDS {
        let (time, fracturer) = timed(|| Fracturer::new(mesh, &FractureParams::default()));
        let (mut fracturer, mut times, mut is_complete) = (fracturer?, vec![time], false);
        while !is_complete {
            let (time, outcome) = timed(|| fracturer.step());
            times.push(time);
            is_complete = outcome?;
        }
        least.resize(times.len(), f64::MAX);
        least.iter_mut().zip(times).for_each(|(least, time)| *least = least.min(time));
        count = hulls(&fracturer.finish()?);
    }
    Ok((least, count))
}

/// The least time of one slanted cut through the middle, and the number of hulls.
fn sword_cut(mesh: &Mesh) -> Result<(f64, usize)> {
    let [low, high] = mesh.info().bounds;
    let plane = Plane::through([0, 1, 2].map(|axis| 0.5 * (low[axis] + high[axis])), [0.3, 0.8, 0.5])?;
    let (mut least, mut count) = (f64::MAX, 0);
    for _ in 0..ROUNDS {
        let (time, pieces) = timed(|| slice(mesh, &[plane], &SliceParams::default()));
        least = least.min(time);
        count = hulls(&pieces?);
    }
    Ok((least, count))
}

fn main() -> Result<()> {
    let mut paths: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if paths.is_empty() {
        paths = ["table.off", "gear.obj", "mug.obj", "knot.off"].map(|name| format!("data/{name}")).into();
    }
    println!(
        "mesh: longest step of 20 pieces, all its steps, its hulls; one cut, its hulls. Times are in ms."
    );
    for path in paths {
        let mesh = Mesh::load(&path)?;
        let ((steps, fracture_hulls), (cut, cut_hulls)) = (steps(&mesh)?, sword_cut(&mesh)?);
        let (longest, all) = (steps.iter().copied().fold(0.0, f64::max), steps.iter().sum::<f64>());
        println!("{path}: {longest:.2}, {all:.1}, {fracture_hulls}; {cut:.2}, {cut_hulls}");
    }
    Ok(())
}
