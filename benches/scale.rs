//! How time and memory grow, as ratios measured side by side: `cargo bench --bench scale [-- FOLDER]`.
//!
//! Memory is the peak resident size of a child process, which only Linux reports.

mod common;

use std::path::PathBuf;
use std::process::Command;

use common::heap::drop_heap;
use common::{job, parry_points, parry_vhacd, race, shapes};
use hullsmith::rapier_0_36::{collider, rapier3d::prelude::*};
use hullsmith::{Effort, Length, Mesh, Params, convex_hull, decompose, measure_parts};

fn at(share: f64) -> Params {
    Params::default().tolerance(Length::Relative(share))
}

/// Megabytes to decompose `model`, which is a path or the steps of a knot.
fn peak_megabytes(model: &str, share: f64) -> f64 {
    let child = Command::new(std::env::current_exe().unwrap())
        .args(["--peak", model, &share.to_string()])
        .output()
        .unwrap();
    String::from_utf8_lossy(&child.stdout).trim().parse().map_or(f64::NAN, |kilobytes: f64| kilobytes / 1e3)
}

fn print_own_peak(model: &str, share: f64) {
    let mesh = model.parse().map_or_else(|_| Mesh::load(model).unwrap(), |steps| shapes::knot(steps).mesh());
    decompose(&mesh, &at(share)).unwrap();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    println!("{}", status.split_whitespace().skip_while(|word| *word != "VmHWM:").nth(1).unwrap_or_default());
}

fn triangles() {
    println!("A knot, ever finer:\n  triangles  seconds  of parry's      MB");
    for steps in [200, 632, 2000] {
        let mesh = shapes::knot(steps).mesh();
        let points = parry_points(&mesh);
        let [ours, theirs] = race([
            &mut job(|| decompose(&mesh, &at(0.02))),
            &mut job(|| parry_vhacd(&points, mesh.triangles())),
        ]);
        println!(
            "{:>11} {ours:>8.3} {:>11.2} {:>7.0}",
            mesh.triangles().len(),
            ours / theirs,
            peak_megabytes(&steps.to_string(), 0.02)
        );
    }
}

/// Fast effort beside parry's VHACD, at the error that parry reaches.
fn beside_parry(paths: &[PathBuf]) {
    let logs = paths.iter().map(|path| {
        let mesh = Mesh::load(path).unwrap();
        let (theirs, params) = (parry_vhacd(&parry_points(&mesh), mesh.triangles()), at_parrys_error(&mesh));
        let (points, fast) = (parry_points(&mesh), params.effort(Effort::Fast));
        let [ours, parry] =
            race([&mut job(|| decompose(&mesh, &fast)), &mut job(|| parry_vhacd(&points, mesh.triangles()))]);
        [parry / ours, decompose(&mesh, &fast).unwrap().hulls().len() as f64 / theirs.len() as f64]
            .map(f64::ln)
    });
    let sums = logs.fold([0.0; 2], |sums, logs| [sums[0] + logs[0], sums[1] + logs[1]]);
    let [speed, hulls] = sums.map(|sum| (sum / paths.len() as f64).exp());
    println!("At parry's error, fast effort is {speed:.1} times as fast, with {hulls:.2} of its hulls.");
}

fn easy_meshes() {
    let ball = shapes::sphere(100).mesh();
    let [whole, hull] =
        race([&mut job(|| decompose(&ball, &at(0.02))), &mut job(|| convex_hull(ball.positions()))]);
    println!(
        "A sphere of {} triangles takes {:.2} of the time of its exact hull.",
        ball.triangles().len(),
        whole / hull
    );
    let props = [shapes::cuboid([0.0; 3], [1.0; 3]), shapes::table(), shapes::bricks(), shapes::knot(200)];
    let [mut cube, mut table, mut bricks, mut knot] =
        props.map(|shape| shape.mesh()).map(|mesh| job(move || decompose(&mesh, &at(0.02))));
    let [cube, table, bricks, knot] =
        race([&mut cube, &mut table, &mut bricks, &mut knot]).map(|time| 1e3 * time);
    println!(
        "A cube takes {cube:.2} ms, a table {table:.2} ms, bricks in mortar {bricks:.1} ms and the knot {knot:.1} ms."
    );
}

/// The default settings, with the error that parry reaches as the tolerance.
fn at_parrys_error(mesh: &Mesh) -> Params {
    let hulls: Vec<_> = parry_vhacd(&parry_points(mesh), mesh.triangles())
        .iter()
        .filter_map(|(points, _)| convex_hull(&points.iter().map(Vector::to_array).collect::<Vec<_>>()).ok())
        .collect();
    let found = measure_parts(mesh, &hulls, &[], &Params::default()).unwrap();
    at((found.error / found.diagonal).max(0.005))
}

/// rapier's time with our hulls over that with parry's, when ours are asked for parry's error.
fn step_ratio(mesh: &Mesh) -> f64 {
    let theirs = parry_vhacd(&parry_points(mesh), mesh.triangles());
    let (ours, origin) = collider(&decompose(mesh, &at_parrys_error(mesh)).unwrap(), 1.0).unwrap();
    let [low, high] = mesh.info().bounds.map(|corner| Vector::from(corner.map(|x| x as f32)));
    let pose = Pose::from_translation(-Vector::from(origin.map(|x| x as f32)));
    let theirs = theirs
        .into_iter()
        .filter_map(|(points, faces)| Some((pose, SharedShape::convex_mesh(points, &faces)?)));
    let theirs = ColliderBuilder::compound(theirs.collect());
    let run = |collider: &ColliderBuilder| drop_heap(collider, low.distance(high));
    let [ours, theirs] = race([&mut || run(&ours), &mut || run(&theirs)]);
    ours / theirs
}

fn models(paths: &[PathBuf]) {
    println!(
        "{:<20} {:>14} {:>11} {:>17} {:>11}",
        "", "1 thread / 2", "MB at 0.2%", "per hull 0.2%/2%", "rapier step"
    );
    let pools = [1, 2].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut logs = [0.0; 4];
    for path in paths {
        let mesh = Mesh::load(path).unwrap();
        let on = |pool: usize, share: f64| {
            pools[pool].install(|| decompose(&mesh, &at(share)).unwrap().hulls().len() as f64)
        };
        let (mut coarse_hulls, mut fine_hulls) = (0.0, 0.0);
        let [one, two] = race([&mut job(|| on(0, 0.02)), &mut || coarse_hulls = on(1, 0.02)]);
        let [fine] = race([&mut || fine_hulls = on(1, 0.002)]);
        let row = [
            one / two,
            peak_megabytes(&path.to_string_lossy(), 0.002),
            fine / fine_hulls / (two / coarse_hulls),
            step_ratio(&mesh),
        ];
        print_row(&path.file_name().unwrap_or_default().to_string_lossy(), row);
        logs.iter_mut().zip(row).for_each(|(sum, value)| *sum += value.ln());
    }
    let means = logs.map(|sum| (sum / paths.len() as f64).exp());
    print_row("geometric mean", means);
    let serial = 2.0 / means[0] - 1.0;
    let sixteen = 1.0 / (serial + (1.0 - serial) / 16.0);
    println!(
        "By Amdahl's law {serial:.2} of the work is serial, and 16 threads would be {sixteen:.1} times as fast as one."
    );
}

fn print_row(name: &str, [threads, megabytes, per_hull, step]: [f64; 4]) {
    println!("{name:<20} {threads:>14.2} {megabytes:>11.0} {per_hull:>17.2} {step:>11.2}");
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [flag, model, share] = &arguments[..]
        && flag == "--peak"
    {
        return print_own_peak(model, share.parse().unwrap());
    }
    triangles();
    easy_meshes();
    beside_parry(&common::model_paths());
    models(&common::model_paths());
}
