//! Pushing the faces that hulls share into each other, so that nothing slips between them.

use super::{Hull, HullLimits, Simplifier};
use crate::error::require;
use crate::geometry::{
    Axes, Bounds, EPSILON, Frame, HalfSpace, Vec3, clip_to_all, near_pairs, ring_area_vector,
};
use crate::{Error, Result};

/// Hulls touch across a gap or an overlap of this share of their diagonal, which is twice what `disjoint` allows.
const TOUCHING: f64 = 2e-4;

/// The `hulls`, each grown by `depth` over the patches where it touches another, within `max_vertices`.
pub fn extrude(hulls: &[Hull], depth: f64, max_vertices: usize) -> Result<Vec<Hull>> {
    require(depth >= 0.0 && depth.is_finite(), "depth", "must be finite and not negative")?;
    require(max_vertices >= 4, "max_vertices", "must be at least 4")?;
    let frame = Frame::around(&Bounds::of_boxes(hulls.iter().map(|hull| Bounds::of(&hull.points()))));
    let local: Vec<Hull> = hulls.iter().map(|hull| hull.clone().mapped(|point| frame.local(point))).collect();
    let mut added = vec![Vec::new(); hulls.len()];
    let boxes = local.iter().map(|hull| Bounds::of(&hull.points())).enumerate().collect();
    for [a, b] in near_pairs(boxes, TOUCHING) {
        added[a].extend(pushed_patches(&local[a], &local[b], depth / frame.scale));
        added[b].extend(pushed_patches(&local[b], &local[a], depth / frame.scale));
    }
    let grown = |(index, added): (usize, Vec<Vec3>)| {
        if added.is_empty() && hulls[index].vertices.len() <= max_vertices {
            return Ok(hulls[index].clone());
        }
        let hull = around(&[local[index].points(), added].concat(), max_vertices);
        let problem = || Error::argument("max_vertices", format!("hull {index} cannot keep to so few"));
        hull.map(|hull| hull.mapped(|point| frame.world(point))).ok_or_else(problem)
    };
    added.into_iter().enumerate().map(grown).collect()
}

/// The corners of each patch of `hull` that `other` lies against, moved out by `depth`.
fn pushed_patches(hull: &Hull, other: &Hull, depth: f64) -> Vec<Vec3> {
    let corners = other.points();
    let walls: Vec<HalfSpace> = other.planes().iter().map(|plane| plane.raised(TOUCHING)).collect();
    let faces = hull.polygons().zip(hull.planes());
    let facing = faces.filter(|(_, plane)| corners.iter().all(|corner| plane.height(corner) > -TOUCHING));
    let pushed = |(polygon, plane): (&[u32], HalfSpace)| {
        let patch = clip_to_all(hull.ring(polygon), &walls);
        // Hulls that meet only along an edge leave a strip about as wide as the gap.
        let is_wide = ring_area_vector(&patch).norm() > 4.0 * TOUCHING * Bounds::of(&patch).diagonal();
        patch.into_iter().filter(move |_| is_wide).map(move |corner| corner + plane.normal * depth)
    };
    facing.flat_map(pushed).collect()
}

fn around(points: &[Vec3], max_vertices: usize) -> Option<Hull> {
    let whole = Hull::around(points, EPSILON)?;
    if whole.vertices.len() <= max_vertices {
        return Some(whole);
    }
    let simplifier = Simplifier::new(points, &Axes::of_points(points));
    HullLimits::of_vertices(max_vertices).enclose(&simplifier, &[], whole.height())
}
