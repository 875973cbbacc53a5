//! Polyhedra around primitives, for programs and formats that know only hulls.

use rayon::prelude::*;

use super::{Primitive, ShapeKind};
use crate::Hull;
use crate::geometry::{Axes, EPSILON, Vec3, unit};
use crate::hull::{HullLimits, Simplifier};

/// With these a cylinder has the 64 vertices that a hull may have by default, and strays by 0.5% of its radius.
const SIDES: usize = 32;

/// A hull within the `limits` around each shape, or else the middle of a shape that has none.
pub(crate) fn polyhedra(shapes: &[Primitive], limits: &HullLimits) -> Result<Vec<Hull>, Vec3> {
    let limits = HullLimits { aspect: f64::INFINITY, ..*limits };
    let within_limits = |shape: &Primitive| {
        let points = shape.outer_points();
        let whole = (points.len() <= limits.vertices).then(|| Hull::around(&points, EPSILON)).flatten();
        whole.filter(|hull| limits.allow(hull)).or_else(|| {
            limits.enclose(&Simplifier::new(&points, &Axes::of_points(&points)), &[], |at| shape.height(at))
        })
    };
    // All spheres share one.
    let is_sphere = |shape: &Primitive| shape.kind == ShapeKind::Sphere;
    let sphere =
        shapes.iter().find(|shape| is_sphere(shape)).and_then(|shape| shape.normalised(within_limits));
    let around = |shape: &Primitive| {
        let hull = if is_sphere(shape) { sphere.clone() } else { shape.normalised(within_limits) };
        hull.map(|hull| shape.place(hull))
    };
    let hulls: Vec<Option<Hull>> = shapes.par_iter().map(around).collect();
    hulls.into_iter().zip(shapes).map(|(hull, shape)| hull.ok_or(shape.centre)).collect()
}

impl Primitive {
    /// A polyhedron that strays by under 1% of the radius, with a vertex at each tip. It keeps no limits.
    pub(crate) fn fine_hull(&self) -> Option<Hull> {
        self.normalised(|shape| Hull::around(&shape.outer_points(), EPSILON)).map(|hull| self.place(hull))
    }

    pub(crate) fn diameter(&self) -> f64 {
        2.0 * Vec3::from(self.half_extents()).norm()
    }

    /// Builds a hull for the shape as it is in its own axes, with a diameter of one.
    fn normalised(&self, build: impl Fn(&Self) -> Option<Hull>) -> Option<Hull> {
        let axes = nalgebra::Matrix3::identity();
        build(&Self { kind: self.kind, centre: Vec3::zeros(), axes, size: self.size / self.diameter() })
    }

    /// Brings such a hull to the shape's place and size.
    fn place(&self, hull: Hull) -> Hull {
        hull.mapped(|point| self.placed(&(point * self.diameter())))
    }

    /// Points whose hull holds the shape.
    fn outer_points(&self) -> Vec<Vec3> {
        if self.kind == ShapeKind::Box {
            return self.corners().into();
        }
        let mut circle = vec![Vec3::x(), Vec3::y(), -Vec3::x(), -Vec3::y()];
        while circle.len() < SIDES {
            let edges = circle.iter().zip(circle.iter().cycle().skip(1));
            circle = edges.flat_map(|(from, to)| [*from, unit(from + to)]).collect();
        }
        let widening = 2.0 / (circle[0] + circle[1]).norm();
        let (radius, end) = (self.size.x * widening, Vec3::z() * self.size.z);
        let top: Vec<Vec3> = if self.kind == ShapeKind::Cylinder {
            circle.iter().map(|way| way * radius + end).collect()
        } else {
            let rings = circle[..SIDES / 4]
                .iter()
                .flat_map(|latitude| circle.iter().map(|way| way * latitude.x + Vec3::z() * latitude.y));
            rings.chain([Vec3::z()]).map(|way| way * (radius * widening) + end).collect()
        };
        top.iter().flat_map(|point| [self.placed(point), self.placed(&-point)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::primitive::tests::examples;

    #[test]
    fn a_polyhedron_holds_its_shape_within_any_limits() {
        for vertices in [4, 7, 16, 64, 1000] {
            let hulls = polyhedra(&examples(), &HullLimits::of_vertices(vertices)).unwrap();
            for (hull, shape) in hulls.iter().zip(examples()) {
                assert!(hull.vertices().len() <= vertices);
                assert!(hull.planes().iter().all(|plane| shape.over(plane) < 4.0 * EPSILON), "{shape:?}");
                assert!(vertices < 64 || hull.volume() < 1.15 * shape.volume(), "{shape:?}");
            }
        }
    }
}
