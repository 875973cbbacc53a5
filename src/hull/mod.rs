//! Convex hulls: building them, clipping them and simplifying them outward.

mod cell;
mod clip;
mod cloud;
mod collapse;
#[cfg(feature = "cli")]
pub(crate) mod extrude;
mod fold;
mod inner;
mod limits;
mod partition;
mod planar;
mod polytope;
mod quickhull;
mod reshape;
mod simplify;

pub(crate) use cell::{Cell, CellCorner};
pub(crate) use cloud::Cloud;
pub(crate) use inner::{Overhang, SHARP, inner_hull, overhang, raise};
pub(crate) use limits::HullLimits;
pub(crate) use planar::{outline, outline_along};
pub(crate) use polytope::Polytope;
use polytope::Simplex;
pub(crate) use reshape::thickened;
pub(crate) use simplify::Simplifier;

use crate::geometry::{Bounds, EPSILON, HalfSpace, Mat3, Moments, Vec3, area_vector, ring_area_vector, unit};
use crate::mesh::{check_coordinates, check_count};
use crate::{Error, Result};

/// A closed convex polyhedron with a volume, wound counter-clockwise as seen from outside.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "stored::Unchecked"))]
pub struct Hull {
    vertices: Vec<[f64; 3]>,
    triangles: Vec<[u32; 3]>,
    polygons: Vec<Vec<u32>>,
}

impl Hull {
    /// The corners.
    pub fn vertices(&self) -> &[[f64; 3]] {
        &self.vertices
    }

    /// The surface as triangles.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The same surface as convex polygons, one for each flat face.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.polygons.iter().map(Vec::as_slice)
    }

    /// The enclosed volume.
    pub fn volume(&self) -> f64 {
        let apex = Vec3::from(self.vertices[0]);
        self.faces().map(|corners| area_vector(&corners).dot(&(corners[0] - apex))).sum::<f64>() / 3.0
    }

    /// The hull of `points`, less corners that stand out by under `rounding`; `None` if flat.
    pub(crate) fn around(points: &[Vec3], rounding: f64) -> Option<Self> {
        let shape = quickhull::quickhull(points, rounding)?;
        Some(Self {
            vertices: shape.sources.iter().map(|&source| points[source].into()).collect(),
            triangles: shape.polytope.faces.iter().map(|face| face.corners).collect(),
            polygons: shape.polygons(),
        })
    }

    pub(crate) fn points(&self) -> Vec<Vec3> {
        self.vertices.iter().map(|&vertex| vertex.into()).collect()
    }

    pub(crate) fn faces(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.vertices[corner as usize].into()))
    }

    pub(crate) fn ring(&self, polygon: &[u32]) -> Vec<Vec3> {
        polygon.iter().map(|&corner| self.vertices[corner as usize].into()).collect()
    }

    /// One half-space for each polygon. Each touches the hull, even where a sliver's normal is off.
    pub(crate) fn planes(&self) -> Vec<HalfSpace> {
        let points = self.points();
        let plane =
            |polygon: &[u32]| HalfSpace::tangent(&points, unit(ring_area_vector(&self.ring(polygon))));
        self.polygons().map(plane).collect()
    }

    /// The centre of mass, and the least and the greatest distance from there to the surface.
    pub(crate) fn radii(&self) -> (Vec3, [f64; 2]) {
        let mut moments = Moments::default();
        self.faces().for_each(|corners| moments.add_cone(corners));
        let centre = moments.centre();
        let farthest = self.points().iter().map(|point| (point - centre).norm()).fold(0.0, f64::max);
        (centre, [-self.height()(&centre), farthest])
    }

    /// A function that is negative inside, and at most the distance outside.
    pub(crate) fn height(&self) -> impl Fn(&Vec3) -> f64 {
        let planes = std::cell::OnceCell::new();
        move |point| {
            planes
                .get_or_init(|| self.planes())
                .iter()
                .map(|plane| plane.height(point))
                .fold(f64::MIN, f64::max)
        }
    }

    /// The hull under a map that keeps it convex and does not mirror it.
    pub(crate) fn mapped(mut self, map: impl Fn(&Vec3) -> Vec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = map(&(*vertex).into()).into());
        self
    }

    /// The hull under an affine map, which may mirror it.
    pub(crate) fn moved(mut self, linear: &Mat3, shift: &Vec3) -> Self {
        if linear.determinant() < 0.0 {
            self.triangles.iter_mut().for_each(|triangle| triangle.reverse());
            self.polygons.iter_mut().for_each(|polygon| polygon.reverse());
        }
        self.mapped(|point| linear * point + shift)
    }
}

/// The convex hull of `f32` or `f64` points.
///
/// The hull's vertices are input points. Repeated points do no harm, and a point that stands out of
/// a face or an edge by less than a millionth of the set's diagonal is not a vertex.
///
/// ```
/// let corners = (0..8).map(|i| [i & 1, i >> 1 & 1, i >> 2].map(f64::from));
/// let points: Vec<_> = corners.chain([[0.5, 0.5, 1.0], [0.5, 0.0, 0.0]]).collect();
/// let hull = hullsmith::convex_hull(&points)?;
/// assert_eq!((hull.vertices().len(), hull.polygons().len()), (8, 6));
/// # Ok::<(), hullsmith::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Flat`] if the points lie in one plane; [`convex_hull_2d`] serves those.
/// [`Error::BadCoordinate`] if one is not finite.
pub fn convex_hull<T: Copy + Into<f64>>(points: &[[T; 3]]) -> Result<Hull> {
    let (points, rounding) = checked(points.iter().map(|point| point.map(T::into)).collect())?;
    Hull::around(&points, rounding).ok_or(Error::Flat)
}

/// The indices of the corners of the convex hull of points in a plane, counter-clockwise.
///
/// Collinear points give their two ends, and equal points give one.
///
/// ```
/// let mut ring = hullsmith::convex_hull_2d(&[[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [0.0, 2.0], [0.5, 0.5]])?;
/// ring.sort();
/// assert_eq!(ring, [0, 2, 3]);
/// # Ok::<(), hullsmith::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::BadCoordinate`] if a point is not finite.
pub fn convex_hull_2d<T: Copy + Into<f64>>(points: &[[T; 2]]) -> Result<Vec<usize>> {
    let (points, rounding) = checked(points.iter().map(|&[x, y]| [x.into(), y.into(), 0.0]).collect())?;
    Ok(outline(&points.iter().map(Vec3::xy).collect::<Vec<_>>(), rounding))
}

/// The points, and the length below which they differ only by rounding.
fn checked(points: Vec<[f64; 3]>) -> Result<(Vec<Vec3>, f64)> {
    check_count("points", points.len())?;
    check_coordinates(&points)?;
    let points: Vec<Vec3> = points.into_iter().map(Vec3::from).collect();
    let rounding = 0.25 * EPSILON * Bounds::of(&points).diagonal();
    Ok((points, rounding))
}

#[cfg(feature = "serde")]
mod stored;
