//! How welded triangles hang together.

use super::Surface;

/// One triangle's use of an edge.
#[derive(Clone, Copy)]
pub(crate) struct EdgeUse {
    /// The edge's vertices, the lower first.
    pub ends: [u32; 2],
    pub triangle: u32,
    /// Whether the triangle runs from the lower vertex to the higher.
    pub rising: bool,
}

fn directed_edges(&[a, b, c]: &[u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Every use of an edge, sorted by edge.
pub(crate) fn edge_uses(surface: &Surface) -> Vec<EdgeUse> {
    // Placing each use by its lower vertex leaves only short runs to sort.
    let mut starts = vec![0; surface.positions.len() + 1];
    surface
        .triangles
        .iter()
        .flat_map(directed_edges)
        .for_each(|[from, to]| starts[from.min(to) as usize + 1] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let mut uses = vec![EdgeUse { ends: [0; 2], triangle: 0, rising: false }; 3 * surface.triangles.len()];
    for (triangle, vertices) in (0..).zip(&surface.triangles) {
        for [from, to] in directed_edges(vertices) {
            let next: &mut usize = &mut starts[from.min(to) as usize];
            uses[*next] = EdgeUse { ends: [from.min(to), from.max(to)], triangle, rising: from < to };
            *next += 1;
        }
    }
    uses.chunk_by_mut(|a, b| a.ends[0] == b.ends[0]).for_each(|run| run.sort_by_key(|edge| edge.ends[1]));
    uses
}

/// For each vertex, a sum that cancels if the triangles close around it.
fn balances(triangles: &[[u32; 3]], vertices: usize) -> Vec<u64> {
    let scrambled = |vertex: u32| {
        let mixed = (u64::from(vertex) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    };
    let mut balance = vec![0u64; vertices];
    for &[a, b, c] in triangles {
        let [for_a, for_b, for_c] = [scrambled(a), scrambled(b), scrambled(c)];
        for (vertex, next, previous) in [(a, for_b, for_c), (b, for_c, for_a), (c, for_a, for_b)] {
            balance[vertex as usize] = balance[vertex as usize].wrapping_add(next.wrapping_sub(previous));
        }
    }
    balance
}

pub(crate) fn indices_close(triangles: &[[u32; 3]], vertices: usize) -> bool {
    balances(triangles, vertices).iter().all(|&sum| sum == 0)
}

/// The directed edges that no triangle runs the other way, once for each unmatched use.
pub(crate) fn open_edges(surface: &Surface) -> Vec<[u32; 2]> {
    let balance = balances(&surface.triangles, surface.positions.len());
    if balance.iter().all(|&sum| sum == 0) {
        return Vec::new();
    }
    let edges = surface.triangles.iter().flat_map(directed_edges);
    unmatched(edges.filter(|edge| edge.iter().all(|&vertex| balance[vertex as usize] != 0)).collect())
}

pub(crate) fn ring_edges(ring: &[u32]) -> impl Iterator<Item = [u32; 2]> + Clone {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The directed edges that are left when those that run against each other cancel.
pub(crate) fn unmatched(mut edges: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    let ends = |&[from, to]: &[u32; 2]| [from.min(to), from.max(to)];
    edges.sort_unstable_by_key(|edge| u64::from(ends(edge)[0]) << 32 | u64::from(ends(edge)[1]));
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
pub(crate) fn loops(edges: &[[u32; 2]], points: usize) -> (Vec<Vec<u32>>, usize) {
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
