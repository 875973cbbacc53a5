//! The outline that a cut leaves open, as loops of distinct points.

use rustc_hash::FxHashMap;

use crate::Mesh;
use crate::geometry::{HalfSpace, Side, Vec3};

pub(super) struct Section {
    pub points: Vec<Vec3>,
    /// For each point, a vertex of the mesh that is there.
    pub vertices: Vec<u32>,
    /// Anticlockwise around the solid, as seen from above.
    pub loops: Vec<Vec<u32>>,
    /// The number of outlines that do not close.
    pub open: usize,
}

/// A key that is equal for equal positions.
pub(crate) fn position_key(position: &[f64; 3]) -> [u64; 3] {
    // Adding zero makes the two zeros one.
    position.map(|coordinate| (coordinate + 0.0).to_bits().rotate_left(29))
}

impl Section {
    /// The outline in `plane` of a mesh that lies below it.
    pub fn of(mesh: &Mesh, plane: &HalfSpace, band: f64) -> Self {
        let (mut points, mut vertices, mut known) = (Vec::new(), Vec::new(), FxHashMap::default());
        let name = |(vertex, position): (u32, &[f64; 3])| {
            (Side::of(plane.height(&(*position).into()), band) == Side::On).then(|| {
                *known.entry(position_key(position)).or_insert_with(|| {
                    points.push(Vec3::from(*position));
                    vertices.push(vertex);
                    points.len() as u32 - 1
                })
            })
        };
        let names: Vec<Option<u32>> = (0..).zip(mesh.positions()).map(name).collect();
        let mut edges = Vec::new();
        for [a, b, c] in mesh.triangles().iter().map(|triangle| triangle.map(|vertex| names[vertex as usize]))
        {
            edges.extend([(b, a), (c, b), (a, c)].into_iter().filter_map(|(from, to)| Some([from?, to?])));
        }
        let (loops, open) = join(unmatched(edges), points.len());
        Self { points, vertices, loops, open }
    }
}

/// The directed edges that are left when those that run against each other cancel.
pub(super) fn unmatched(mut edges: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    let ends = |&[from, to]: &[u32; 2]| [from.min(to), from.max(to)];
    edges.sort_unstable_by_key(ends);
    let mut left = Vec::new();
    for uses in edges.chunk_by(|a, b| ends(a) == ends(b)) {
        let surplus: isize = uses.iter().map(|[from, to]| to.cmp(from) as isize).sum();
        let [low, high] = ends(&uses[0]);
        left.extend(std::iter::repeat_n(
            if surplus > 0 { [low, high] } else { [high, low] },
            surplus.unsigned_abs(),
        ));
    }
    left
}

/// The edges as loops that visit no point twice, and the number of chains that do not close.
pub(super) fn join(edges: Vec<[u32; 2]>, points: usize) -> (Vec<Vec<u32>>, usize) {
    // The edges that leave each point are a linked list.
    let (mut first, mut next, mut surplus) =
        (vec![None; points], vec![None; edges.len()], vec![0isize; points]);
    for (edge, &[from, to]) in edges.iter().enumerate() {
        next[edge] = first[from as usize].replace(edge);
        surplus[from as usize] += 1;
        surplus[to as usize] -= 1;
    }
    let (mut loops, mut path, mut place) = (Vec::new(), Vec::new(), vec![None; points]);
    for start in 0..points as u32 {
        place[start as usize] = Some(0);
        path.push(start);
        while let Some(&at) = path.last() {
            let Some(edge) = first[at as usize] else {
                place[at as usize] = None;
                path.pop();
                continue;
            };
            first[at as usize] = next[edge];
            let to = edges[edge][1];
            if let Some(index) = place[to as usize] {
                loops.push(path[index..].to_vec());
                path.drain(index + 1..).for_each(|point| place[point as usize] = None);
            } else {
                place[to as usize] = Some(path.len());
                path.push(to);
            }
        }
    }
    (loops, surplus.into_iter().map(|surplus| surplus.max(0) as usize).sum())
}
