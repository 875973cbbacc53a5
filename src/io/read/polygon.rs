//! Triangles for a file's polygons, in their own plane. However a polygon crosses itself, it gets at
//! most two triangles for each corner.

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::geometry::{Vec3, area_vector, tangents, unit};

/// Triangles within the outline that `points` start with. At each index in `holes`, the ring of a hole
/// starts, which may run either way.
pub(super) fn triangulate(points: &[Vec3], holes: &[usize]) -> Vec<[usize; 3]> {
    let fan = (2..holes.first().copied().unwrap_or(points.len())).map(|last| [0, last - 1, last]);
    let facing = |triangle: &[usize; 3]| area_vector(&triangle.map(|corner| points[corner]));
    let normal = unit(fan.clone().map(|triangle| facing(&triangle)).sum());
    if holes.is_empty() && fan.clone().all(|triangle| facing(&triangle).dot(&normal) >= 0.0) {
        return fan.collect();
    }
    let [u, v] = tangents(&normal);
    let flat = points.iter().map(|point| [u.dot(point), v.dot(point)]);
    // Ear clipping drops corners that line up between holes, which would leave cracks.
    let triangles =
        (!holes.is_empty()).then(|| delaunay(flat.clone(), holes)).flatten().unwrap_or_else(|| {
            let mut corners: Vec<usize> = Vec::new();
            earcut::Earcut::new().earcut(flat, holes, &mut corners);
            corners.as_chunks().0.to_vec()
        });
    let forward =
        |[a, b, c]: [usize; 3]| if facing(&[a, b, c]).dot(&normal) < 0.0 { [a, c, b] } else { [a, b, c] };
    triangles.into_iter().map(forward).collect()
}

/// The triangles that lie within an odd number of rings, unless edges cross.
fn delaunay(points: impl Iterator<Item = [f64; 2]>, holes: &[usize]) -> Option<Vec<[usize; 3]>> {
    let mut mesh = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let vertices: Vec<_> = points
        .map(|point| mesh.insert(spade::mitigate_underflow(point.into())).ok())
        .collect::<Option<_>>()?;
    let mut corners = vec![0; mesh.num_vertices()];
    vertices.iter().enumerate().for_each(|(corner, vertex)| corners[vertex.index()] = corner);

    let mut is_border = vec![false; mesh.num_undirected_edges()];
    for ends in [&[0], holes, &[vertices.len()]].concat().windows(2) {
        let ring = &vertices[ends[0]..ends[1]];
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)).filter(|(from, to)| from != to) {
            let edges = Some(mesh.try_add_constraint(from, to)).filter(|edges| !edges.is_empty())?;
            edges.iter().for_each(|edge| is_border[edge.as_undirected().index()] ^= true);
        }
    }

    let (mut triangles, mut is_seen) = (Vec::new(), vec![false; mesh.num_all_faces()]);
    let mut waiting: Vec<_> = mesh.convex_hull().map(|edge| (edge.rev(), false)).collect();
    while let Some((edge, was_inside)) = waiting.pop() {
        let Some(face) = edge.face().as_inner() else { continue };
        if !std::mem::replace(&mut is_seen[face.index()], true) {
            let is_inside = was_inside != is_border[edge.as_undirected().index()];
            triangles.extend(is_inside.then(|| face.vertices().map(|vertex| corners[vertex.index()])));
            waiting.extend([edge.next(), edge.prev()].map(|other| (other.rev(), is_inside)));
        }
    }
    Some(triangles)
}
