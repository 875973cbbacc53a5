//! The parts of one body, some of which may be primitives.

use super::Primitive;
use crate::Hull;

#[derive(Clone, Copy, Default)]
pub(crate) struct Shapes<'a> {
    /// One for each part. That of a primitive is a polyhedron around it.
    pub hulls: &'a [Hull],
    /// One for each part, or else none if all are hulls.
    pub primitives: &'a [Option<Primitive>],
}

impl<'a> Shapes<'a> {
    pub fn iter(self) -> impl Iterator<Item = (&'a Hull, Option<Primitive>)> + Clone {
        self.hulls
            .iter()
            .enumerate()
            .map(move |(at, hull)| (hull, self.primitives.get(at).copied().flatten()))
    }

    /// The parts that really are hulls.
    pub fn true_hulls(self) -> impl Iterator<Item = &'a Hull> + Clone {
        self.iter().filter_map(|(hull, primitive)| primitive.is_none().then_some(hull))
    }
}

impl<'a> Shapes<'a> {
    #[cfg(feature = "formats")]
    pub fn of_hulls(hulls: &'a [Hull]) -> Self {
        Self { hulls, primitives: &[] }
    }

    #[cfg(feature = "formats")]
    pub fn kinds(self) -> impl Iterator<Item = super::ShapeKind> + Clone {
        self.iter().map(|(_, primitive)| super::ShapeKind::of(primitive))
    }

    /// The hulls, with a fine polyhedron for each primitive.
    pub fn fine_hulls(self) -> std::borrow::Cow<'a, [Hull]> {
        if self.primitives.iter().all(Option::is_none) {
            return self.hulls.into();
        }
        let fine = |(hull, primitive): (&Hull, Option<Primitive>)| {
            primitive.and_then(|shape| shape.fine_hull()).unwrap_or_else(|| hull.clone())
        };
        self.iter().map(fine).collect()
    }
}
