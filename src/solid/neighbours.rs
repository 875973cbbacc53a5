//! Which of the solid's triangles meet.

use rayon::prelude::*;

use super::Solid;
use crate::geometry::{Bounds, Vec3, triangle_distance};
use crate::mesh::{EdgeUse, edge_uses};

/// Where a soup piles many triangles on one spot, a few links are enough to hold them together.
const MOST_LINKS: usize = 4;

impl Solid {
    /// The pairs of triangles that share an edge, or where one's open edge is within `gap` of the other,
    /// as across a seam or a T-junction. The lower index is first.
    pub fn neighbours(&self, gap: f64) -> Vec<[u32; 2]> {
        let surface = self.surface();
        let uses = edge_uses(surface);
        let around = |uses: &[EdgeUse]| {
            let mut others: Vec<u32> = Vec::new();
            if let [only] = uses {
                let middle = only.ends.iter().map(|&end| surface.positions[end as usize]).sum::<Vec3>() * 0.5;
                self.tree.find(&Bounds::of([&middle]).grown(gap), |other| {
                    let is_near = other as u32 != only.triangle
                        && triangle_distance(&middle, &surface.corners(other)) <= gap;
                    others.extend(is_near.then_some(other as u32));
                    others.len() == MOST_LINKS
                });
            }
            let first = uses[0].triangle;
            others
                .into_iter()
                .chain(uses[1..].iter().map(|edge| edge.triangle))
                .map(move |other| [first.min(other), first.max(other)])
                .collect::<Vec<_>>()
        };
        let mut pairs: Vec<[u32; 2]> =
            uses.par_chunk_by(|a, b| a.ends == b.ends).flat_map_iter(around).collect();
        pairs.par_sort_unstable();
        pairs.dedup();
        pairs
    }
}
