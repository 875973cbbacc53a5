//! Axis-aligned boxes.

use super::{Mat3, Vec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        min: Vec3::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Vec3::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    #[inline]
    pub fn of<'a>(points: impl IntoIterator<Item = &'a Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.with(point))
    }

    pub fn of_boxes(boxes: impl IntoIterator<Item = Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, |all, one| all.union(&one))
    }

    /// The box around the points after `rotation`.
    pub fn turned(points: &[Vec3], rotation: &Mat3) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, point| bounds.with(&(rotation * point)))
    }

    #[inline]
    pub fn with(&self, point: &Vec3) -> Self {
        self.union(&Self { min: *point, max: *point })
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            min: self.min.zip_map(&other.min, |a, b| if a < b { a } else { b }),
            max: self.max.zip_map(&other.max, |a, b| if a > b { a } else { b }),
        }
    }

    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    #[inline]
    pub fn diagonal(&self) -> f64 {
        self.size().norm()
    }

    pub fn contains(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    #[inline]
    pub fn holds(&self, point: &Vec3) -> bool {
        self.contains(&Self { min: *point, max: *point })
    }

    /// The distance between the boxes; zero if they meet.
    #[inline]
    pub fn gap(&self, other: &Self) -> f64 {
        (self.min - other.max).sup(&(other.min - self.max)).sup(&Vec3::zeros()).norm()
    }

    /// Zero, or a point near the box if that is so far away that `f32` could not resolve its shape.
    #[cfg(feature = "formats")]
    pub fn origin_for_f32(&self) -> Vec3 {
        let is_far = self.centre().amax() > 1000.0 * self.diagonal();
        if is_far { self.centre().cast::<f32>().cast() } else { Vec3::zeros() }
    }

    /// Bit `i` of `index` picks the high end of axis `i`.
    pub fn corner(&self, index: usize) -> Vec3 {
        Vec3::from_fn(|axis, _| if index >> axis & 1 == 1 { self.max[axis] } else { self.min[axis] })
    }
}

/// The pairs of names whose boxes are within `gap` of each other.
pub(crate) fn near_pairs(mut boxes: Vec<(usize, Bounds)>, gap: f64) -> Vec<[usize; 2]> {
    boxes.sort_by(|a, b| a.1.min.x.total_cmp(&b.1.min.x));
    let mut pairs = Vec::new();
    for (at, (a, bounds)) in boxes.iter().enumerate() {
        let later = boxes[at + 1..].iter().take_while(|(_, other)| other.min.x <= bounds.max.x + gap);
        pairs.extend(later.filter(|(_, other)| bounds.gap(other) <= gap).map(|(b, _)| [*a, *b]));
    }
    pairs
}
