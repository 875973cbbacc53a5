//! How the pieces of one mesh are fitted.

use super::hints::{Hint, hints};
use crate::{Decomposition, Effort, Method, Params, Result};

/// The settings for all the pieces of one mesh.
pub(crate) struct PieceParams {
    /// With absolute lengths.
    pub params: Params,
    pub(super) hints: Vec<Hint>,
    /// Whether splitting and merging are enough, or the whole pipeline is to run.
    pub(super) is_quick: bool,
    /// Whether no more is asked than a tolerance and limits, so that the ways without voxels may be taken.
    pub(super) is_plain: bool,
}

impl PieceParams {
    /// For a mesh with this `diagonal`. A decomposition of it suggests where to cut.
    pub fn new(params: &Params, decomposition: Option<&Decomposition>, diagonal: f64) -> Result<Self> {
        let (mut supported, &Params { max_hulls, keep_cavities, disjoint, resolution, .. }) =
            (params.plain(), params);
        (supported.max_hulls, supported.keep_cavities) = (max_hulls, keep_cavities);
        (supported.disjoint, supported.resolution) = (disjoint, resolution);
        Ok(Self {
            params: params.absolute(diagonal)?.keep_cavities(true),
            is_plain: *params == supported,
            hints: decomposition.map(hints).unwrap_or_default(),
            is_quick: (params.effort == Effort::Fast || decomposition.is_some())
                && params.max_hulls.is_none()
                && params.method == Method::Solid,
        })
    }

    /// The distance that every hull keeps to, if that and the limits are all that the hulls promise.
    pub fn only_tolerance(&self) -> Option<f64> {
        (self.is_plain && self.params.max_hulls.is_none() && !self.params.disjoint)
            .then(|| self.params.tolerance.resolve(1.0))
    }
}
