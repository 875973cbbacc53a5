//! A mesh that is cut down to one convex cell, and capped only at the end.
//!
//! Until then each cap is its bare outline. Cutting an outline adds a few points, where cutting its
//! triangles would add one for each, and a cap that a later cut removes is never triangulated.

use super::section::{Section, position_key};
use super::{Cap, cut::share};
use crate::Mesh;
use crate::geometry::{HalfSpace, Side, Vec3};

#[derive(Clone)]
pub(crate) struct Carving {
    /// If the cell lies wholly in the solid, this is one vertex, for the caps to take colours from.
    mesh: Mesh,
    outlines: Vec<Outline>,
}

/// Closed loops in a plane, anticlockwise around the solid.
#[derive(Clone)]
struct Outline {
    plane: HalfSpace,
    edges: Vec<[Vec3; 2]>,
}

impl Carving {
    pub fn new(mesh: Mesh) -> Self {
        Self { mesh, outlines: Vec::new() }
    }

    /// Whether some of the carving is outside `side`.
    pub fn reaches(&self, side: &HalfSpace, band: f64) -> bool {
        (!self.mesh.triangles.is_empty() && self.mesh.reaches(side, band))
            || self.outlines.iter().flat_map(|own| &own.edges).any(|[from, _]| side.height(from) > band)
    }

    /// The part below `plane`, if any, and the number of outlines that the cut leaves open.
    pub fn below(&self, plane: &HalfSpace, band: f64) -> Option<(Self, usize)> {
        if !self.reaches(&plane.flipped(), band) {
            return None;
        }
        let ([faces], extra) = self.mesh.faces_beside(plane, band);
        let mut mesh = self.mesh.rebuilt(faces, &extra);
        if mesh.positions.is_empty() {
            mesh = self.mesh.first_vertex();
        }
        let mut outlines: Vec<_> = self.outlines.iter().filter_map(|own| own.below(plane, band)).collect();
        let lies_in_plane = |edge: &&[Vec3; 2]| edge.iter().all(|end| plane.height(end).abs() <= band);
        let seams = outlines.iter().flat_map(|own| &own.edges).filter(lies_in_plane);
        let section = Section::of(&mesh, seams.map(|&[from, to]| [to, from]), plane, band);
        let edges: Vec<_> = section.edges().collect();
        if !edges.is_empty() {
            outlines.push(Outline { plane: *plane, edges });
        }
        Some((Self { mesh, outlines }, section.open))
    }

    pub fn into_mesh(mut self, cap: Option<&Cap>) -> Mesh {
        let Some(cap) = cap else { return self.mesh };
        let is_bare = self.mesh.triangles.is_empty();
        for Outline { plane, edges } in self.outlines {
            let section = Section::around(edges);
            cap.attach(&mut self.mesh, &section, &section.triangles(&plane), &plane);
        }
        if is_bare { self.mesh.part(0..self.mesh.triangles.len() as u32) } else { self.mesh }
    }
}

impl Outline {
    fn below(&self, plane: &HalfSpace, band: f64) -> Option<Self> {
        let side = |point: &Vec3| Side::of(plane.height(point), band);
        if !self.edges.iter().any(|[from, _]| side(from) == Side::Below) {
            return None;
        }
        // The slicer's very arithmetic, so that the outline still meets the triangles.
        let crossing = |below: Vec3, above: Vec3| below + (above - below) * share(plane, &below, &above);
        let (mut edges, mut ends) = (Vec::with_capacity(self.edges.len() + 2), Vec::new());
        for &[from, to] in &self.edges {
            let edge = match (side(&from), side(&to)) {
                (Side::Below, Side::Above) => [from, crossing(from, to)],
                (Side::Above, Side::Below) => [crossing(to, from), to],
                (Side::Below, _) | (_, Side::Below) => [from, to],
                _ => continue,
            };
            ends.extend((side(&from) != Side::Below).then_some((edge[0], -1)));
            ends.extend((side(&to) != Side::Below).then_some((edge[1], 1)));
            edges.push(edge);
        }
        // Along the cut, each stretch is walked as often as the loops wind around it.
        let along = self.plane.normal.cross(&plane.normal);
        let order = |point: &Vec3| position_key(&(*point).into());
        ends.sort_by(|(a, _), (b, _)| along.dot(a).total_cmp(&along.dot(b)).then(order(a).cmp(&order(b))));
        let mut winding = 0isize;
        for pair in ends.windows(2) {
            let [(from, step), (to, _)] = [pair[0], pair[1]];
            winding += step;
            let times = if from == to { 0 } else { winding.unsigned_abs() };
            edges.extend(std::iter::repeat_n(if winding > 0 { [from, to] } else { [to, from] }, times));
        }
        Some(Self { plane: self.plane, edges })
    }
}
