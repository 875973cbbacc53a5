//! The hard limits on one hull, and the tightest hull found within them.

use super::collapse::collapsed;
use super::{Hull, Simplifier};
use crate::geometry::{EPSILON, HalfSpace, Vec3, argmax};

/// A face that may have this many corners is simplified to them. That strays less than a fold.
const ROUND_ENOUGH: usize = 16;
/// With fewer vertices than this, where each goes matters enough to choose them by collapsing edges.
const FEW_VERTICES: usize = 32;
/// The vertices that are collapsed away. More cost time, and fewer leave little choice.
const SPARE_VERTICES: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct HullLimits {
    pub vertices: usize,
    pub polygons: usize,
    /// Counted in the faces that an engine makes.
    pub face_vertices: usize,
    /// The most that a hull may reach from its centre of mass, over the least. Only `allow` looks at it.
    pub aspect: f64,
    /// Whether to collapse edges even where the vertices are many.
    pub collapses: bool,
}

impl HullLimits {
    pub fn of_vertices(vertices: usize) -> Self {
        Self {
            vertices,
            polygons: usize::MAX,
            face_vertices: usize::MAX,
            aspect: f64::INFINITY,
            collapses: false,
        }
    }

    /// Whether the limits are so low that they, more than the shape, decide how large a hull can be.
    pub fn are_tight(&self) -> bool {
        self.vertices < FEW_VERTICES || self.polygons < 48 || self.face_vertices < 4
    }

    /// Whether large faces are folded into roofs.
    pub fn fold_faces(&self) -> bool {
        self.face_vertices < ROUND_ENOUGH
    }

    /// Whether the vertices are few, and nothing else is in the way.
    pub fn are_met_by_collapsing(&self) -> bool {
        (self.collapses || self.vertices < FEW_VERTICES)
            && self.allow_triangles()
            && self.face_vertices >= ROUND_ENOUGH.min(self.vertices)
    }

    /// Whether there are polygons enough for a hull of triangles with all the vertices.
    fn allow_triangles(&self) -> bool {
        2 * self.vertices.min(1 << 20) - 4 <= self.polygons
    }

    /// Whether a box is allowed. If not, hardly any hull can lie flush with a plane.
    pub fn allow_a_box(&self) -> bool {
        self.vertices >= 8 && self.polygons >= 6 && self.face_vertices >= 4
    }

    /// A hull within the limits that holds the simplifier's points and stays behind `planes`. `harm` is
    /// the cost of reaching a point, as a length.
    pub fn enclose(
        &self,
        points: &Simplifier,
        planes: &[HalfSpace],
        harm: impl Fn(&Vec3) -> f64,
    ) -> Option<Hull> {
        if self.are_met_by_collapsing()
            && let Some(hull) = self.collapsed(points, planes, &harm)
        {
            // With vertices enough for a round shape, lifting may spread them more evenly.
            let lifted = (self.vertices >= ROUND_ENOUGH && !self.collapses)
                .then(|| self.lifted(points, planes))
                .flatten();
            let worst = |hull: &Hull| hull.points().iter().map(&harm).fold(0.0, f64::max);
            return argmax([hull].into_iter().chain(lifted), |hull| -worst(hull));
        }
        let lifted = self.lifted(points, planes);
        if lifted.is_some() && self.allow_triangles() && !self.are_tight() {
            return lifted;
        }
        argmax(lifted.into_iter().chain(self.carved(points, planes)), |hull| -hull.volume())
    }

    fn collapsed(
        &self,
        points: &Simplifier,
        planes: &[HalfSpace],
        harm: impl Fn(&Vec3) -> f64,
    ) -> Option<Hull> {
        let mut start = points.lift(self.vertices + SPARE_VERTICES, planes);
        if planes.iter().any(|plane| start.iter().any(|point| plane.height(point) > EPSILON)) {
            start = Hull::around(&start, points.rounding)?.behind(planes)?.points();
        }
        let few = collapsed(start, self.vertices, planes, 0.25 * points.rounding, harm)?;
        Hull::around(&few, points.rounding).filter(|hull| self.overshoot(hull) == 0)
    }

    fn lifted(&self, points: &Simplifier, planes: &[HalfSpace]) -> Option<Hull> {
        // Triangles alone take two polygons for each vertex.
        let by_polygons =
            if self.face_vertices == 3 { self.polygons / 2 + 2 } else { self.polygons.saturating_mul(2) };
        let (mut budget, mut misses) = (self.vertices.min(by_polygons), 0);
        while budget >= 4 {
            let vertices = points.lift(budget, planes);
            let hull = self.shaped(&vertices, points.rounding, planes);
            match hull.as_ref().map_or(1, |hull| self.overshoot(hull)) {
                0 => return hull,
                // A face that stays one corner too large says little about how many vertices must go.
                over => {
                    budget = vertices.len().min(budget).checked_sub((over << (misses / 2)).min(budget / 4))?
                }
            }
            misses = (misses + 1).min(16);
        }
        None
    }

    fn carved(&self, points: &Simplifier, planes: &[HalfSpace]) -> Option<Hull> {
        let mut cuts = self.polygons.min(self.vertices / 2 + 2).min(256);
        let most_corners =
            if self.face_vertices == 3 { self.vertices.min(self.polygons / 2 + 2) } else { self.vertices };
        loop {
            let corners = points.carve(planes, cuts, most_corners);
            let hull = self.shaped(&corners, points.rounding, planes)?;
            match self.overshoot(&hull) {
                0 => return Some(hull),
                over => {
                    cuts = cuts.min(corners.len() / 2 + 2).checked_sub(over.clamp(cuts / 8, cuts / 4 + 1))?
                }
            }
        }
    }

    /// The hull of `vertices`, with its large faces folded, behind `planes`.
    fn shaped(&self, vertices: &[Vec3], rounding: f64, planes: &[HalfSpace]) -> Option<Hull> {
        let mut hull = Hull::around(vertices, rounding)?;
        if self.fold_faces() {
            hull = hull.folded(self.face_vertices, rounding)?;
        }
        hull.behind(planes)
    }

    pub fn allow(&self, hull: &Hull) -> bool {
        self.overshoot(hull) == 0 && !self.is_too_oblong(hull)
    }

    pub fn is_too_oblong(&self, hull: &Hull) -> bool {
        self.aspect.is_finite() && {
            let (_, [least, most]) = hull.radii();
            most >= self.aspect * least
        }
    }

    /// Zero within the limits; otherwise about how many vertices must go.
    fn overshoot(&self, hull: &Hull) -> usize {
        let vertices = hull.vertices().len().saturating_sub(self.vertices);
        let polygons = hull.polygons().len().saturating_sub(self.polygons).div_ceil(2);
        let may_have_large_face = hull.vertices().len() > self.face_vertices;
        let corners =
            if may_have_large_face { hull.largest_face().saturating_sub(self.face_vertices) } else { 0 };
        vertices.max(polygons).max(corners)
    }
}
