//! Which of the solid's triangles meet.

use rayon::prelude::*;

use super::Solid;
use crate::geometry::{Bounds, Vec3, triangle_distance};
use crate::mesh::{EdgeUse, edge_uses};

/// Where a soup piles many triangles on one spot, a few links are enough to hold them together.
const MOST_LINKS: usize = 4;

impl Solid {
    /// The pairs of triangles that share an edge, or where one's open edge is within `gap` of the other,
    /// as across a seam or a T-junction. A pair may come twice.
    pub fn neighbours(&self, gap: f64) -> Vec<[u32; 2]> {
        let surface = self.surface();
        let uses = edge_uses(surface);
        let edges = uses.chunk_by(|a, b| a.ends == b.ends);
        let open: Vec<&EdgeUse> = edges.clone().filter(|uses| uses.len() == 1).flatten().collect();
        let beside = |edge: &&EdgeUse| {
            let middle = edge.ends.iter().map(|&end| surface.positions[end as usize]).sum::<Vec3>() * 0.5;
            let mut pairs = Vec::new();
            self.tree.find(&Bounds::of([&middle]).grown(gap), |other| {
                let is_near = other as u32 != edge.triangle
                    && triangle_distance(&middle, &surface.corners(other)) <= gap;
                pairs.extend(is_near.then_some([edge.triangle, other as u32]));
                pairs.len() == MOST_LINKS
            });
            pairs
        };
        let mut pairs: Vec<[u32; 2]> = open.par_iter().flat_map_iter(beside).collect();
        pairs.extend(edges.flat_map(|uses| uses.windows(2)).map(|pair| [pair[0].triangle, pair[1].triangle]));
        pairs
    }
}
