//! The short way for a low-poly prop: an exact fit that is plainly the fewest hulls needs no fine grid.

use super::exact::exact_clusters;
use super::floor::floor;
use crate::decompose::context::Context;
use crate::decompose::model::{Cluster, Part};
use crate::decompose::primitives::are_boxes;
use crate::decompose::tuning::low_poly::{MOST_HULLS, MOST_TRIANGLES, SPACING};
use crate::geometry::{Bounds, Frame, near_pairs};
use crate::mesh::indices_close;
use crate::solid::{Detail, Inside, Solid, WIDEST_SEAL};
use crate::{Control, Mesh, Params, ShapeKind};

/// A coarse solid of `mesh`, its frame and its exact clusters, if no search could do better.
/// If N points are found of which no two can share a hull, an exact fit with N hulls is the best.
pub(crate) fn low_poly(
    mesh: &Mesh,
    bounds: &Bounds,
    params: &Params,
    control: &Control,
) -> Option<(Solid, Frame, Vec<Cluster>)> {
    // Holes, kept cavities and reach are judged on the grid.
    let is_plain = mesh.triangles().len() <= MOST_TRIANGLES
        && params.shapes.contains(&ShapeKind::Hull)
        && params.allows_a_coarse_grid()
        && indices_close(&mesh.joined_triangles(), mesh.positions().len());
    let detail = is_plain.then_some(Detail { spacing: SPACING, range: 0.0, ..Detail::COARSE })?;
    let (solid, frame) = Solid::of(mesh, bounds, Inside::Filled, detail);
    let context = Context::new(params, &solid, &frame, control);
    let (whole, most) = (Part::whole(&solid), params.max_hulls.unwrap_or(usize::MAX).min(MOST_HULLS));
    let fewest =
        Some(floor(&solid, &whole, context.tolerance.general, most + 1)).filter(|&fewest| fewest <= most)?;
    let clusters = exact_clusters(&context, fewest)?;
    let keeps_limits = |cluster: &Cluster| cluster.rough.polytope.points.len() <= context.limits.vertices;
    if !clusters.iter().all(keeps_limits) || may_seal_space(&clusters) {
        return None;
    }
    if !params.has_primitives() || are_boxes(params, &clusters) {
        return Some((solid, frame, clusters));
    }
    // Other primitives reach beyond the solid, and only a fine grid shows the pockets that they enclose.
    let (solid, frame) = Solid::of(mesh, bounds, Inside::Filled, params.detail(bounds.diagonal()));
    let context = Context::new(params, &solid, &frame, control);
    let clusters = exact_clusters(&context, fewest)?;
    Some((solid, frame, clusters))
}

/// Convex parts seal off space only if there are four, and some three of them meet.
fn may_seal_space(clusters: &[Cluster]) -> bool {
    let boxes = clusters.iter().map(|cluster| cluster.part.bounds).enumerate().collect();
    let pairs = near_pairs(boxes, 2.0 * WIDEST_SEAL);
    let meet = |a: usize, b: usize| pairs.contains(&[a, b]) || pairs.contains(&[b, a]);
    clusters.len() >= 4 && pairs.iter().any(|&[a, b]| (0..clusters.len()).any(|c| meet(a, c) && meet(b, c)))
}
