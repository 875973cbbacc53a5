//! Slicing and fracture beside parry's `local_split`: `cargo bench --bench pieces`.

mod common;

use common::{job, parry_points, race, shapes};
use hullsmith::{FractureParams, Params, Plane, SliceParams, decompose, fracture, slice};
use parry3d::math::Vector;
use parry3d::shape::{TriMesh, TriMeshFlags};

fn main() {
    let mesh = shapes::knot(200).mesh();
    // parry caps only a mesh that is marked as oriented.
    let theirs =
        TriMesh::with_flags(parry_points(&mesh), mesh.triangles().to_vec(), TriMeshFlags::ORIENTED).unwrap();
    let normal = Vector::new(0.3, 0.8, 0.5).normalize();
    let (plane, bare) =
        (Plane::new(normal.to_array().map(f64::from), 0.1).unwrap(), SliceParams::default().colliders(None));
    let guided = SliceParams::default().decomposition(decompose(&mesh, &Params::default()).unwrap());
    let [hundred, thousand] =
        [100, 1000].map(|pieces| FractureParams::default().pieces(pieces).slice(guided.clone()));
    let [parry, ours, hundred, thousand] = race([
        &mut job(|| theirs.local_split(normal, 0.1, 1e-6)),
        &mut job(|| slice(&mesh, &[plane], &bare)),
        &mut job(|| fracture(&mesh, &hundred)),
        &mut job(|| fracture(&mesh, &thousand)),
    ]);
    println!("A knot of {} triangles; parry's slice takes {:.2} ms.", mesh.triangles().len(), 1e3 * parry);
    println!("One capped slice, with islands and mass, is {:.1} times as fast.", parry / ours);
    println!("100 Voronoi pieces with colliders cost {:.1} of parry's slices.", hundred / parry);
    println!("1,000 pieces cost {:.1} times as much as 100.", thousand / hundred);
}
