//! The caller's settings, resolved once into the working frame. The stages see only this.

use super::contact::Contact;
use super::fit::Tolerance;
use super::params::{Length, Params, Region};
use super::tuning::Plan;
use super::tuning::contact::LIFT;
use super::tuning::finish::CORNER_ALLOWANCE;
use crate::Control;
use crate::geometry::{Frame, HalfSpace, Vec3};
use crate::hull::{Cloud, Hull, HullLimits};
use crate::solid::Inside;
use crate::solid::{SHEET_THICKNESS, Scope, Solid};

/// The work aims this far under the tolerance, so that no change of units rounds the error over it.
const BELOW_ROUNDING: f64 = 1.0 - 1e-9;

#[derive(Clone)]
pub(crate) struct Context<'a> {
    pub tolerance: Tolerance<'a>,
    pub control: &'a Control,
    pub plan: Plan,
    pub limits: HullLimits,
    pub alpha: f64,
    pub beta: f64,
    pub world_axes: [Vec3; 3],
    pub disjoint: bool,
    /// Half-spaces that hold the solid, and that no hull may leave.
    pub outer_planes: Vec<HalfSpace>,
    /// Whether to cut along flat faces alone, in search of an exact fit.
    pub flat_faces_only: bool,
    /// What a hull is given where it would be flat.
    pub sheet_thickness: f64,
    /// The depth of the body that each hull gets after the fit, or zero.
    pub backing: f64,
    pub margin: f64,
    pub fewest_vertices: bool,
    /// Finished hulls stay behind these planes and faces where they can.
    pub contact: Option<&'a Contact>,
}

impl<'a> Context<'a> {
    pub fn new(params: &Params, solid: &'a Solid, frame: &Frame, control: &'a Control) -> Self {
        let margin = params.margin.map_or(0.0, |margin| margin.share_of(frame.scale));
        // The corners of a grown hull need some of the tolerance, but get no more than half.
        let less_corners =
            |tolerance: f64| (BELOW_ROUNDING * tolerance - CORNER_ALLOWANCE * margin).max(0.5 * tolerance);
        let general = less_corners(params.tolerance_share(frame.scale));
        let region = |(region, tolerance): &(Region, Length)| {
            let region = region.local(frame);
            // Any region overrides the reach, so then none may be dropped as too coarse.
            let coarsest = if params.reach.is_some() { BELOW_ROUNDING * general } else { general };
            (
                region.grown((1.0 + CORNER_ALLOWANCE) * margin),
                less_corners(tolerance.share_of(frame.scale)).min(coarsest),
            )
        };
        let tolerance = Tolerance {
            solid,
            general,
            scope: Scope::Everywhere,
            flat_faces: &[],
            mates: &[],
            regions: params.regions.iter().map(region).filter(|(_, finer)| *finer < general).collect(),
        };
        let plan = Plan::of(params.effort);
        Self {
            sheet_thickness: SHEET_THICKNESS.min(0.25 * tolerance.finest()),
            tolerance,
            backing: params.thickness.map_or(0.0, |thickness| thickness.share_of(frame.scale)),
            margin,
            fewest_vertices: params.fewest_vertices,
            contact: None,
            control,
            plan,
            limits: params.hull_limits(),
            alpha: params.alpha,
            beta: params.beta,
            world_axes: frame.world_axes(),
            disjoint: params.disjoint,
            flat_faces_only: false,
            outer_planes: Vec::new(),
        }
    }

    /// The same, with or without the promises of contact.
    pub fn with_contact(&self, contact: Option<&'a Contact>) -> Self {
        let flat_faces = contact.map_or(&[][..], |contact| &contact.flat_faces);
        Self { contact, tolerance: Tolerance { flat_faces, ..self.tolerance.clone() }, ..self.clone() }
    }

    /// Whether these hulls, which have no margin, rest where the solid does and stay off its flat faces.
    pub fn keep_contact(&self, hulls: &[Hull]) -> bool {
        let keeps = |contact: &Contact, cloud: Cloud| {
            contact.resting_planes.iter().all(|plane| plane.height(&cloud.support(&plane.normal).1) <= LIFT)
                && self.tolerance.faces_entered(&[&cloud], &[]).next().is_none()
        };
        self.contact.is_none_or(|contact| hulls.iter().all(|hull| keeps(contact, Cloud::new(&hull.points()))))
    }

    /// The farthest that the margin moves any point of a hull.
    pub fn growth(&self) -> f64 {
        (1.0 + CORNER_ALLOWANCE) * self.margin
    }

    /// Whether a search ends by relaxing. That leaves hulls which no plane parts.
    pub fn relaxes(&self) -> bool {
        !self.disjoint && self.plan.steps > 0
    }

    /// No hull strays as far as this tolerance, so something else stands in the way of one that does not fit.
    pub fn is_boundless(&self) -> bool {
        self.tolerance.finest() > 8.0 * (1.0 + self.margin)
    }

    pub fn is_surface(&self) -> bool {
        self.tolerance.solid.inside == Inside::Nothing
    }

    pub fn with_plan(&self, plan: Plan) -> Self {
        Self { plan, ..self.clone() }
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self { tolerance: self.tolerance.scaled(factor), ..self.clone() }
    }
}
