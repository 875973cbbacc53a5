//! Planes, boxes, axes and polygons: the arithmetic that every stage shares.

mod axes;
mod bounds;
mod frame;
mod moments;
mod nearest;
mod plane;
mod polygon;
mod random;
mod separation;
mod sets;
mod triangle;
mod trs;

pub(crate) use axes::Axes;
pub(crate) use bounds::{Bounds, near_pairs};
pub(crate) use frame::Frame;
pub use moments::MassProperties;
pub(crate) use moments::Moments;
#[cfg(feature = "formats")]
pub(crate) use moments::principal_axes;
pub(crate) use nearest::nearest_above;
pub(crate) use plane::{HalfSpace, Side};
pub(crate) use polygon::{Corner, clip_polygon, clip_to_all, ring_area_vector, split_polygon};
pub(crate) use random::{random_direction, random_in, random_index, shuffle};
pub(crate) use separation::{Padded, Separation, separation};
pub(crate) use sets::DisjointSets;
pub(crate) use triangle::{
    area_vector, corners, segment_crosses, segment_distance, to_triangle, triangle_distance, upward_crossing,
};
pub(crate) use trs::Trs;

pub(crate) type Vec3 = nalgebra::Vector3<f64>;
pub(crate) type Mat3 = nalgebra::Matrix3<f64>;
pub(crate) type Mat4 = nalgebra::Matrix4<f64>;
pub(crate) type Rigid = nalgebra::Isometry3<f64>;
pub(crate) type Turn = nalgebra::UnitQuaternion<f64>;

/// Lengths below this share of a mesh's diagonal are rounding, not shape. It is about ten times
/// the noise of `f32` coordinates, which most files store.
pub(crate) const EPSILON: f64 = 1e-6;

/// `vector` at unit length, or zero if it has no direction.
#[inline]
pub(crate) fn unit(vector: Vec3) -> Vec3 {
    let length = vector.norm();
    if length > 0.0 { vector * (1.0 / length) } else { Vec3::zeros() }
}

pub(crate) fn mean(points: &[Vec3]) -> Vec3 {
    points.iter().sum::<Vec3>() / points.len().max(1) as f64
}

/// Two unit vectors that form a right-handed basis with the unit vector `normal`.
pub(crate) fn tangents(normal: &Vec3) -> [Vec3; 2] {
    let first = unit(normal.cross(&Vec3::ith(normal.iamin(), 1.0)));
    [first, normal.cross(&first)]
}

/// The first item with the largest key.
#[inline]
pub(crate) fn argmax<T>(items: impl IntoIterator<Item = T>, mut key: impl FnMut(&T) -> f64) -> Option<T> {
    let mut best = None;
    for item in items {
        let value = key(&item);
        if best.as_ref().is_none_or(|(_, most)| value > *most) {
            best = Some((item, value));
        }
    }
    best.map(|(item, _)| item)
}

/// The lowest and the highest of `values`.
#[inline]
pub(crate) fn span(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}
