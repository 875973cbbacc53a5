//! Each stage alone, and the whole beside parry's VHACD: `cargo bench --features stages --bench stages`.

mod common;

use common::{parry_points, parry_vhacd, shapes};
use criterion::Criterion;
use hullsmith::{Effort, Params, convex_hull, decompose, for_each_stage};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for (name, shape) in shapes::models() {
        let (mesh, mut group) = (shape.mesh(), criterion.benchmark_group(name));
        let points = parry_points(&mesh);
        for_each_stage(&mesh, &Params::default(), |stage, run| {
            _ = group.bench_function(stage, |bencher| bencher.iter(run))
        })
        .expect("the model decomposes");
        group.bench_function("quickhull", |bencher| bencher.iter(|| convex_hull(mesh.positions())));
        group.bench_function("parry quickhull", |bencher| {
            bencher.iter(|| parry3d::transformation::convex_hull(&points))
        });
        for (label, effort) in [("whole, fast", Effort::Fast), ("whole", Effort::Default)] {
            group.bench_function(label, |bencher| {
                bencher.iter(|| decompose(&mesh, &Params::default().effort(effort)))
            });
        }
        group
            .bench_function("parry VHACD", |bencher| bencher.iter(|| parry_vhacd(&points, mesh.triangles())));
    }
    criterion.final_summary();
}
