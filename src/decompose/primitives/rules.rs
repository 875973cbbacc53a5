//! What a primitive must keep to, and the test of that.

use fastrand::Rng;

use super::tuning::wrap::PROBES;
use crate::ShapeKind;
use crate::decompose::contact::Contact;
use crate::decompose::context::Context;
use crate::decompose::fit::{Tolerance, Verdict};
use crate::decompose::tuning::contact::LIFT;
use crate::geometry::{HalfSpace, Vec3};
use crate::primitive::{Primitive, Step};

/// Shapes are given to it as they are before the margin.
#[derive(Clone)]
pub(super) struct Rules<'a> {
    /// The kinds of primitive, cheapest first.
    pub kinds: Vec<ShapeKind>,
    pub tolerance: Tolerance<'a>,
    /// The tolerance for shapes with their margin.
    widened: Tolerance<'a>,
    pub contact: Option<&'a Contact>,
    pub margin: f64,
    pub sheet_thickness: f64,
}

impl<'a> Rules<'a> {
    /// The rules at `factor` times the tolerance.
    pub fn new(context: &Context<'a>, shapes: &[ShapeKind], factor: f64) -> Self {
        let is_asked = |kind: &ShapeKind| *kind != ShapeKind::Hull && shapes.contains(kind);
        let tolerance = context.tolerance.scaled(factor);
        Self {
            kinds: ShapeKind::ALL.iter().copied().filter(is_asked).collect(),
            widened: tolerance.widened(context.growth()),
            tolerance,
            contact: context.contact,
            margin: context.margin,
            sheet_thickness: context.sheet_thickness,
        }
    }

    pub fn loose(&self) -> Self {
        Self { contact: None, ..self.clone() }
    }

    /// About how far `shape` strays, in tolerances.
    pub fn rough_share(&self, shape: &Primitive) -> f64 {
        let (shape, rng) = (shape.grown(self.margin), &mut Rng::with_seed(0));
        shape
            .probes(PROBES, rng)
            .map(|probe| self.widened.share_at(&shape.placed(&probe)))
            .fold(0.0, f64::max)
    }

    /// A cheap test that names no shape wrongly, but misses some that do not fit.
    pub fn plainly_refuses(&self, shape: &Primitive) -> bool {
        let (shape, rng) = (shape.grown(self.margin), &mut Rng::with_seed(0));
        shape.probes(PROBES, rng).any(|probe| self.widened.is_plainly_exceeded(&shape.placed(&probe)))
    }

    /// Whether `shape` keeps every promise. It may stand `rounding` over planes, as it rounds off facets.
    pub fn allow(&self, shape: &Primitive, rounding: f64) -> bool {
        !self.plainly_refuses(shape)
            && self.crossed_planes(shape, rounding).next().is_none()
            && !self.enters_a_mate(shape)
            && self.fits(shape)
    }

    /// Whether `shape` is within the tolerance. Its surface is proved, and its inside is searched.
    pub fn fits(&self, shape: &Primitive) -> bool {
        let shape = shape.grown(self.margin);
        let judge = |triangle: &[Vec3; 3], sag: f64| match self.widened.judge(triangle, sag) {
            Verdict::Fits => Step::Pass,
            Verdict::Tight(_) => Step::Refine,
            Verdict::Fails(_) => Step::Stop,
        };
        let bounds = shape.bounds();
        shape.walk(judge) && self.widened.pocket(&[bounds.min, bounds.max], |at| shape.height(at)).is_none()
    }

    pub fn enters_a_mate(&self, shape: &Primitive) -> bool {
        let mut obstacles = self.tolerance.mates.iter().flat_map(|mate| &mate.obstacle);
        obstacles.any(|mate| mate.entering(&|way| shape.support(way), &shape.bounds(), &[]).is_some())
    }

    /// The resting planes and flat faces that `shape` stands over, by more than `rounding`.
    pub fn crossed_planes(&self, shape: &Primitive, rounding: f64) -> impl Iterator<Item = &HalfSpace> {
        let is_crossed = move |plane: &HalfSpace, lift: f64| shape.over(plane) > lift + rounding;
        self.contact.into_iter().flat_map(move |contact| {
            let faces = contact.flat_faces.iter().filter(move |face| {
                is_crossed(&face.plane, face.lift)
                    && face.clearance.as_ref().is_none_or(|lines| {
                        lines.entering(&|way| shape.support(way), &shape.bounds(), &[]).is_some()
                    })
            });
            faces
                .map(|face| &face.plane)
                .chain(contact.resting_planes.iter().filter(move |at| is_crossed(at, LIFT)))
        })
    }
}
