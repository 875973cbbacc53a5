//! Winds a welded surface consistently, with no face repeated.
//!
//! Each patch keeps the side that most of its area had. Two-sided sheets stay two-sided.

use rustc_hash::FxHashSet;

use super::{Surface, edges::edge_uses, open_edges};
use crate::geometry::{DisjointSets, EPSILON, area_vector};

/// Returns the edges that are still open.
pub(crate) fn orient(surface: &mut Surface) -> Vec<[u32; 2]> {
    let mut open = open_edges(surface);
    if !open.is_empty() && drop_repeats(surface) {
        open = open_edges(surface);
    }
    if has_conflicts(&open) {
        agree_with_neighbours(surface);
        open = open_edges(surface);
    }
    open
}

/// Two triangles that run an edge the same way leave it open twice. A plain hole never does.
fn has_conflicts(open: &[[u32; 2]]) -> bool {
    open.windows(2).any(|pair| pair[0] == pair[1])
}

/// The triangle rotated to start at its lowest vertex.
pub(crate) fn canonical(&[a, b, c]: &[u32; 3]) -> [u32; 3] {
    [a, b, c].min([b, c, a]).min([c, a, b])
}

/// Drops copies of a triangle that face the same way, and returns whether there were any.
fn drop_repeats(surface: &mut Surface) -> bool {
    let count = surface.triangles.len();
    let mut seen = FxHashSet::with_capacity_and_hasher(count, Default::default());
    surface.triangles.retain(|triangle| seen.insert(canonical(triangle)));
    surface.triangles.len() < count
}

/// Flips the smaller area in each patch of triangles that meet two to an edge.
fn agree_with_neighbours(surface: &mut Surface) {
    // Item 2t stands for triangle t as it is, and 2t + 1 for its mirror.
    let mut sets = DisjointSets::new(2 * surface.triangles.len());
    for uses in edge_uses(surface).chunk_by(|a, b| a.ends == b.ends) {
        if let [a, b] = uses {
            let (first, second) = (2 * a.triangle, 2 * b.triangle + u32::from(a.rising == b.rising));
            // A Möbius band cannot agree everywhere; one seam stays.
            if sets.root(first) != sets.root(second ^ 1) {
                sets.join(first, second);
                sets.join(first ^ 1, second ^ 1);
            }
        }
    }
    let (labels, count) = sets.into_labels();
    let mut areas = vec![0.0; count];
    for (corners, label) in surface.iter().zip(labels.iter().step_by(2)) {
        areas[*label as usize] += area_vector(&corners).norm();
    }
    for (triangle, pair) in surface.triangles.iter_mut().zip(labels.chunks(2)) {
        if (areas[pair[0] as usize], pair[1]) < (areas[pair[1] as usize], pair[0]) {
            triangle.swap(1, 2);
        }
    }
}

/// The outer side of a two-sided sheet, made of these `members` of a surface, if it closes on itself.
pub(crate) fn one_side_if_closed(surface: &Surface, members: &[usize]) -> Option<Vec<[u32; 3]>> {
    let both = members.iter().map(|&triangle| canonical(&surface.triangles[triangle]));
    let mut triangles: Vec<_> = both.filter(|[_, b, c]| b < c).collect();
    let vertices = super::surface::compact(&mut triangles, surface.positions.len());
    let positions = vertices.iter().map(|&vertex| surface.positions[vertex as usize]).collect();
    let mut side = Surface { positions, triangles };
    drop_repeats(&mut side);
    agree_with_neighbours(&mut side);
    let volume = side.iter().map(|[a, b, c]| a.dot(&b.cross(&c))).sum::<f64>() / 6.0;
    let outward = |&[a, b, c]: &[u32; 3]| if volume > 0.0 { [a, b, c] } else { [a, c, b] };
    (open_edges(&side).is_empty() && volume.abs() > 0.1 * EPSILON * side.area()).then(|| {
        side.triangles.iter().map(|own| outward(own).map(|vertex| vertices[vertex as usize])).collect()
    })
}
