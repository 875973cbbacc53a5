//! Results that are made from other results: moved copies, and several as one.

use super::{Decomposition, Method};
use crate::geometry::Trs;
use crate::version::Version;
use crate::{MassProperties, Primitive};

impl Decomposition {
    pub(crate) fn empty() -> Self {
        Self {
            version: Version,
            tolerance: 0.0,
            error: 0.0,
            within_tolerance: false,
            margin: 0.0,
            sheet_thickness: 0.0,
            method: Method::Solid,
            thickness: 0.0,
            mass: MassProperties::sum([].into_iter()),
            hulls: Vec::new(),
            reach: None,
            idle_regions: Vec::new(),
            idle_mates: Vec::new(),
            primitives: Vec::new(),
            sources: Default::default(),
            loses_contact: false,
        }
    }

    /// The result for a moved, scaled or mirrored mesh. An uneven scale leaves only the hull around a primitive.
    pub(crate) fn transformed(&self, trs: &Trs) -> Self {
        let (linear, shift, scale) = (trs.linear(), trs.pose.translation.vector, trs.scale.amax());
        let moved = |shape: &Option<Primitive>| {
            shape.filter(|_| trs.is_even()).map(|shape| shape.moved(&(linear / scale), scale, &shift))
        };
        Self {
            tolerance: self.tolerance * scale,
            error: self.error * scale,
            margin: self.margin * scale,
            sheet_thickness: self.sheet_thickness * scale,
            thickness: self.thickness * scale,
            reach: self.reach.map(|radius| radius * scale),
            mass: self.mass.transformed(&linear, &shift),
            hulls: self.hulls.iter().map(|hull| hull.clone().moved(&linear, &shift)).collect(),
            primitives: self.primitives.iter().map(moved).collect(),
            idle_regions: self.idle_regions.clone(),
            idle_mates: self.idle_mates.clone(),
            sources: self.sources.clone(),
            ..*self
        }
    }

    /// All the parts of several results in one frame, with the sum of their masses and the worst of their figures.
    pub(crate) fn gathered(all: &[Self]) -> Self {
        let largest = |figure: fn(&Self) -> f64| all.iter().map(figure).fold(0.0, f64::max);
        Self {
            tolerance: largest(Self::tolerance),
            error: largest(Self::error),
            within_tolerance: all.iter().all(Self::within_tolerance),
            margin: largest(Self::margin),
            sheet_thickness: largest(Self::sheet_thickness),
            thickness: largest(Self::thickness),
            mass: MassProperties::sum(all.iter().map(Self::mass_properties)),
            hulls: all.iter().flat_map(Self::hulls).cloned().collect(),
            primitives: all.iter().flat_map(Self::primitives).copied().collect(),
            loses_contact: all.iter().any(|parts| parts.loses_contact),
            ..all.first().map_or_else(Self::empty, Self::clone)
        }
    }
}
