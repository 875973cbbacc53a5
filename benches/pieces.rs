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
    let parry = &mut job(|| theirs.local_split(normal, 0.1, 1e-6));
    let (hundred, thousand) =
        (&mut job(|| fracture(&mesh, &hundred)), &mut job(|| fracture(&mesh, &thousand)));
    // Each pair has a race of its own, so that a slow job leaves the quick ones enough rounds.
    let ratio = |[first, second]: [f64; 2]| first / second;
    println!("A knot of {} triangles.", mesh.triangles().len());
    let speed = ratio(race([parry, &mut job(|| slice(&mesh, &[plane], &bare))]));
    println!("One capped slice, with islands and mass, is {speed:.1} times as fast as parry's.");
    println!(
        "100 Voronoi pieces with colliders cost {:.1} of parry's slices.",
        ratio(race([hundred, parry]))
    );
    println!("1,000 pieces cost {:.1} times as much as 100.", ratio(race([thousand, hundred])));
}
