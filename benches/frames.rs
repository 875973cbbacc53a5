//! What cutting costs a game in one frame: `cargo bench --bench frames -- [MESH...]`.

use std::time::Instant;

use hullsmith::{FractureParams, Fracturer, Mesh, Params, Piece, Plane, Result, SliceParams, prepare, slice};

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

/// The least time of one slanted `cut` through the middle of the mesh, and the number of hulls.
fn sword_cut(mesh: &Mesh, cut: impl Fn(&[Plane]) -> Result<Vec<Piece>>) -> Result<String> {
    let [low, high] = mesh.info().bounds;
    let plane = Plane::through([0, 1, 2].map(|axis| 0.5 * (low[axis] + high[axis])), [0.3, 0.8, 0.5])?;
    let (mut least, mut count) = (f64::MAX, 0);
    for _ in 0..ROUNDS {
        let (time, pieces) = timed(|| cut(&[plane]));
        least = least.min(time);
        count = hulls(&pieces?);
    }
    Ok(format!("{least:.2}, {count}"))
}

fn main() -> Result<()> {
    let mut paths: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with("--")).collect();
    if paths.is_empty() {
        paths = ["table.off", "gear.obj", "mug.obj", "knot.off"].map(|name| format!("data/{name}")).into();
    }
    println!(
        "mesh: longest step of 20 pieces, all its steps, its hulls; then the time and the hulls of one cut"
    );
    println!("of the mesh, of the prepared body, and with one hull to a piece. Times are in ms.");
    let usual = SliceParams::default();
    let debris = usual.clone().colliders(Some(Params::default().max_hulls(1)));
    for path in paths {
        let mesh = Mesh::load(&path)?;
        let ((steps, fracture_hulls), body) = (steps(&mesh)?, prepare(&mesh, &usual)?);
        let (longest, all) = (steps.iter().copied().fold(0.0, f64::max), steps.iter().sum::<f64>());
        let cuts = [
            sword_cut(&mesh, |planes| slice(&mesh, planes, &usual))?,
            sword_cut(&mesh, |planes| body.slice(planes, &usual))?,
            sword_cut(&mesh, |planes| slice(&mesh, planes, &debris))?,
        ];
        println!("{path}: {longest:.2}, {all:.1}, {fracture_hulls}; {}", cuts.join("; "));
    }
    Ok(())
}
