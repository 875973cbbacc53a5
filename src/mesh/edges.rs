//! How welded triangles hang together.

use super::Surface;
use crate::geometry::DisjointSets;

/// One triangle's use of an edge.
#[derive(Clone, Copy)]
pub(super) struct EdgeUse {
    /// The edge's vertices, the lower first.
    pub ends: [u32; 2],
    pub triangle: u32,
    /// Whether the triangle runs from the lower vertex to the higher.
    pub rising: bool,
}

fn directed_edges(&[a, b, c]: &[u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Every use of the edges whose ends are both `wanted`, sorted by edge.
pub(super) fn edge_uses(surface: &Surface, wanted: impl Fn(u32) -> bool) -> Vec<EdgeUse> {
    let mut uses = Vec::new();
    for (triangle, vertices) in (0..).zip(&surface.triangles) {
        for [from, to] in directed_edges(vertices) {
            if wanted(from) && wanted(to) {
                uses.push(EdgeUse { ends: [from.min(to), from.max(to)], triangle, rising: from < to });
            }
        }
    }
    uses.sort_unstable_by_key(|edge| {
        (u64::from(edge.ends[0]) << 32 | u64::from(edge.ends[1]), edge.triangle)
    });
    uses
}

/// The directed edges that no triangle runs the other way, once for each unmatched use.
pub(crate) fn open_edges(surface: &Surface) -> Vec<[u32; 2]> {
    // Around a closed vertex these sums cancel, so only the rims need sorting.
    let scrambled = |vertex: u32| {
        let mixed = (u64::from(vertex) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
    };
    let mut balance = vec![0u64; surface.positions.len()];
    for [from, to] in surface.triangles.iter().flat_map(directed_edges) {
        balance[from as usize] = balance[from as usize].wrapping_add(scrambled(to));
        balance[to as usize] = balance[to as usize].wrapping_sub(scrambled(from));
    }
    let mut open = Vec::new();
    for uses in edge_uses(surface, |vertex| balance[vertex as usize] != 0).chunk_by(|a, b| a.ends == b.ends) {
        let surplus: isize = uses.iter().map(|edge| if edge.rising { 1 } else { -1 }).sum();
        let [low, high] = uses[0].ends;
        open.extend(std::iter::repeat_n(
            if surplus > 0 { [low, high] } else { [high, low] },
            surplus.unsigned_abs(),
        ));
    }
    open
}

/// The shell of each vertex, and the number of shells. A shell is joined by shared vertices.
pub(crate) fn shells(surface: &Surface) -> (Vec<u32>, usize) {
    let mut sets = DisjointSets::new(surface.positions.len());
    for &[a, b, c] in &surface.triangles {
        sets.join(a, b);
        sets.join(a, c);
    }
    sets.into_labels()
}
