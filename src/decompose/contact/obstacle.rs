//! Triangles that no hull may enter, or come near.

use crate::geometry::{Bounds, EPSILON, HalfSpace, Padded, Separation, Vec3, area_vector, separation, unit};
use crate::mesh::Surface;
use crate::solid::Tree;

pub(crate) struct Obstacle {
    tree: Tree,
    /// For each vertex, how far hulls must stay from it.
    radii: Vec<f64>,
    widest: f64,
    pub bounds: Bounds,
    /// How far a hull may overlap them, for rounding.
    overlap: f64,
}

impl Obstacle {
    /// `None` if there are no triangles. They need have no area.
    pub fn new(triangles: Vec<Padded>, overlap: f64) -> Option<Self> {
        let radii: Vec<f64> = triangles.iter().flat_map(|triangle| triangle.radii).collect();
        let widest = radii.iter().copied().reduce(f64::max)?;
        let surface = Surface::soup(triangles.into_iter().map(|triangle| triangle.corners));
        let bounds = Bounds::of(&surface.positions).grown(widest);
        Some(Self { tree: Tree::new(surface), radii, widest, bounds, overlap })
    }

    fn triangle(&self, index: usize) -> Padded {
        let radii = self.tree.surface.triangles[index].map(|vertex| self.radii[vertex as usize]);
        Padded { corners: self.tree.surface.corners(index), radii }
    }

    /// A plane between one of the triangles and the convex set near `start` that `support` describes.
    pub fn separation(
        &self,
        support: &impl Fn(&Vec3) -> Vec3,
        start: &Vec3,
        triangle: &Padded,
    ) -> Option<Separation> {
        let mut found = separation(support, start, triangle, self.overlap);
        // A set that touches only the triangle's edge is parted from it by a neighbour's plane.
        if found.is_none() && self.overlap > EPSILON {
            self.tree.find(&Bounds::of(&triangle.corners).grown(self.overlap), |neighbour| {
                let normal = -unit(area_vector(&self.tree.surface.corners(neighbour)));
                let plane = HalfSpace::through(&support(&normal), normal);
                let gap = plane.height(&triangle.support(&-normal));
                found =
                    (normal != Vec3::zeros() && gap >= -self.overlap).then_some(Separation { plane, gap });
                found.is_some()
            });
        }
        found
    }

    /// A triangle that enters the convex set within `bounds` whose farthest points `support` gives.
    /// The set lies behind the `known` planes.
    ///
    /// Each plane that parts the set from one triangle rules out all the others behind it, so a few
    /// settle the matter.
    pub fn entering(
        &self,
        support: &impl Fn(&Vec3) -> Vec3,
        bounds: &Bounds,
        known: &[HalfSpace],
    ) -> Option<Padded> {
        // A little more than the overlap makes sure that a triangle which was parted is ruled out.
        let widened = |plane: &HalfSpace| plane.raised(self.widest - 1.01 * self.overlap);
        let mut planes: Vec<HalfSpace> = known.iter().map(widened).collect();
        loop {
            let mut is_open = |index: usize| {
                let triangle = self.triangle(index);
                let clears =
                    |plane: &HalfSpace| plane.height(&triangle.support(&-plane.normal)) >= -self.widest;
                !planes.iter().rev().any(clears)
            };
            let triangle =
                self.triangle(self.tree.find_within(&planes, &bounds.grown(self.widest), &mut is_open)?);
            match self.separation(support, &bounds.centre(), &triangle) {
                Some(found) => planes.push(widened(&found.plane)),
                None => return Some(triangle),
            }
        }
    }
}
