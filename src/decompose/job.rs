//! The caller's settings in the working frame, with the solid that they apply to.

use super::finish::hull_of;
use super::{Length, Params, Region, gauge::Gauge, part::Part, plan::Plan, wrap::Wrap};
use crate::Control;
use crate::geometry::{Bounds, Frame, HalfSpace, Vec3};
use crate::hull::Caps;
use crate::mesh::Inside;
use crate::solid::{SHEET_THICKNESS, Solid, Zone};

#[derive(Clone)]
pub(super) struct Job<'a> {
    pub gauge: Gauge<'a>,
    pub control: &'a Control,
    pub plan: Plan,
    pub caps: Caps,
    pub alpha: f64,
    pub beta: f64,
    pub world_axes: [Vec3; 3],
    pub disjoint: bool,
    /// Half-spaces that hold the solid, and that no hull may leave.
    pub fences: Vec<HalfSpace>,
    /// Whether to cut along flat faces alone, in search of an exact fit.
    pub flats_only: bool,
    /// What a hull is given where it would be flat.
    pub thickness: f64,
    /// The depth of the body that each hull gets after the fit, or zero.
    pub backing: f64,
}

impl<'a> Job<'a> {
    pub fn new(params: &Params, solid: &'a Solid, frame: &Frame, control: &'a Control) -> Self {
        let limit = params.limit(frame.scale);
        let zone = |(region, tolerance): &(Region, Length)| {
            let (Bounds { min, max }, radius) = region.rounded_box();
            let [min, max] = [min, max].map(|corner| (corner - frame.centre) / frame.scale);
            let zone = Zone {
                rotation: frame.rotation.transpose(),
                core: Bounds { min, max },
                radius: radius / frame.scale,
            };
            (zone, tolerance.share_of(frame.scale))
        };
        let gauge = Gauge {
            solid,
            limit,
            zones: params.regions.iter().map(zone).filter(|(_, finer)| *finer < limit).collect(),
        };
        Self {
            thickness: SHEET_THICKNESS.min(0.25 * gauge.finest()),
            gauge,
            backing: params.thickness.map_or(0.0, |thickness| thickness.share_of(frame.scale)),
            control,
            plan: Plan::of(params.effort),
            caps: params.caps(),
            alpha: params.alpha,
            beta: params.beta,
            world_axes: frame.world_axes(),
            disjoint: params.disjoint,
            flats_only: false,
            fences: Vec::new(),
        }
    }

    pub fn is_surface(&self) -> bool {
        self.gauge.solid.inside == Inside::Nothing
    }

    pub fn with_plan(&self, plan: Plan) -> Self {
        Self { plan, ..self.clone() }
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { gauge: self.gauge.scaled(factor), ..self.clone() }
    }

    /// Whether a part that fits will still do so within the caps. Roomy caps are taken on trust.
    pub fn can_finish(&self, part: &Part, wrap: &Wrap) -> bool {
        !self.caps.are_tight() || hull_of(self, part, &[], &wrap.polytope.faces).is_ok()
    }
}
