//! One hull around some points that keeps the limits and fits.

use rayon::prelude::*;

use crate::decompose::context::Context;
use crate::decompose::fit::{Intrusion, RoughHull, Tolerance, Verdict};
use crate::decompose::model::Part;
use crate::decompose::tuning::contact::LIFT;
use crate::decompose::tuning::finish::{QUICK_TRIMS, ROUND, TRIMS, hopeless};
use crate::geometry::{Axes, Bounds, EPSILON, HalfSpace, Vec3};
use crate::hull::{Cloud, Hull, HullLimits, Simplifier, thickened};
use crate::solid::Excess;

/// What a finished hull must keep to.
#[derive(Clone)]
pub(super) struct Enclosure<'a> {
    pub tolerance: Tolerance<'a>,
    pub limits: HullLimits,
    /// The hull stays behind these.
    pub planes: Vec<HalfSpace>,
    /// Tangent planes across these are known to fit.
    pub normals: Vec<Vec3>,
}

impl<'a> Enclosure<'a> {
    /// What a hull of these `points` must keep to.
    pub fn new(context: &Context<'a>, points: &[Vec3], normals: &[Vec3]) -> Self {
        let mut planes = context.outer_planes.clone();
        if let Some(contact) = context.contact {
            let near = Bounds::of(points).grown(context.tolerance.general);
            let faces = contact
                .flat_faces
                .iter()
                .filter(|face| face.clearance.as_ref().is_none_or(|lines| lines.bounds.gap(&near) == 0.0));
            let resting = contact.resting_planes.iter().map(|plane| (plane, LIFT));
            for (plane, lift) in resting.chain(faces.map(|face| (&face.plane, face.lift))) {
                // A sheet's thickness, or a face that is not quite flat, stands a little over the plane.
                let over = HalfSpace::tangent(points, plane.normal).offset - plane.offset;
                let is_known = |known: &HalfSpace| {
                    known.normal.dot(&plane.normal) > 1.0 - 1e-9 && known.offset <= plane.offset + lift
                };
                if over <= lift && !planes.iter().any(is_known) {
                    planes.push(plane.raised(over.max(0.0)));
                }
            }
        }
        Self {
            tolerance: context.tolerance.clone(),
            limits: context.limits,
            planes,
            normals: normals.to_vec(),
        }
    }

    pub fn with_limits(&self, limits: HullLimits) -> Self {
        Self { limits, ..self.clone() }
    }

    pub fn behind(&self, planes: impl IntoIterator<Item = HalfSpace>) -> Self {
        let mut narrower = self.clone();
        narrower.planes.extend(planes);
        narrower
    }

    /// The hull, or a point near where there can be none. The points must have a volume.
    pub fn around(&self, points: &[Vec3]) -> Result<Hull, Vec3> {
        // Collapsing is slow with many vertices, but it alone can place them between many planes.
        let collapsing = self.with_limits(HullLimits { collapses: true, ..self.limits });
        let may_help = collapsing.limits.are_met_by_collapsing() && !self.limits.are_met_by_collapsing();
        self.around_within(points, TRIMS)
            .or_else(|near| if may_help { collapsing.around_within(points, QUICK_TRIMS) } else { Err(near) })
    }

    /// The same, in at most this many `tries`.
    fn around_within(&self, points: &[Vec3], tries: usize) -> Result<Hull, Vec3> {
        let simplifier = Simplifier::new(points, &Axes::of_points(points));
        let (mut planes, mut trouble) = (self.planes.clone(), points[0]);
        let harm = |point: &Vec3| self.tolerance.share_at(point) * self.tolerance.general;
        for _ in 0..tries {
            let hull = self.limits.enclose(&simplifier, &planes, harm).ok_or(trouble)?;
            let excesses = self.excesses(&hull);
            let known = planes.len();
            self.add_planes_against_obstacles(&hull, &simplifier, &mut planes)?;
            if excesses.is_empty() && planes.len() == known {
                return Ok(hull);
            }
            for excess in excesses {
                trouble = excess.point;
                if planes[known..].iter().all(|plane| plane.height(&trouble) <= 0.0) {
                    planes.push(
                        simplifier.plane_against(&trouble, self.normals.iter().copied()).ok_or(trouble)?,
                    );
                }
            }
        }
        Err(trouble)
    }

    /// Adds to the `planes`, which `hull` is behind, until they cut off all of it that enters an obstacle.
    fn add_planes_against_obstacles(
        &self,
        hull: &Hull,
        points: &Simplifier,
        planes: &mut Vec<HalfSpace>,
    ) -> Result<(), Vec3> {
        let mut rest = hull.clone();
        while let Some(Intrusion { obstacle, triangle, .. }) =
            self.tolerance.entered(&[&Cloud::new(&rest.points())], planes)
        {
            let support = |direction: &Vec3| points.support(direction);
            let found =
                obstacle.separation(&support, &points.centre, &triangle).ok_or(triangle.corners[0])?;
            // Half way leaves room for the simplifier, and clears the triangle's neighbours too.
            let plane = found.plane.raised(0.5 * found.gap.max(0.0));
            planes.push(plane);
            rest = rest.clipped(&plane).ok_or(triangle.corners[0])?;
        }
        Ok(())
    }

    /// Whether `hull`, which is behind the planes, keeps the limits, fits, and enters no obstacle.
    pub fn allows(&self, hull: &Hull) -> bool {
        self.limits.allow(hull)
            && self.tolerance.entered(&[&Cloud::new(&hull.points())], &self.planes).is_none()
            && self.excesses(hull).is_empty()
    }

    /// A point that is too far from the solid on each face that has one, the worst first.
    fn excesses(&self, hull: &Hull) -> Vec<Excess> {
        let failure = |face: [Vec3; 3]| match self.tolerance.judge(&face, 0.0) {
            Verdict::Fits => None,
            Verdict::Tight(excess) | Verdict::Fails(excess) => Some(excess),
        };
        let mut found: Vec<Excess> =
            hull.faces().collect::<Vec<_>>().into_par_iter().with_min_len(16).filter_map(failure).collect();
        found.extend(self.tolerance.pocket(&hull.points(), hull.height()));
        found.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        found
    }
}

/// The points that a part's hull must hold: its own, with the sheet thickness where they are flat.
pub(super) fn points_of(context: &Context, part: &Part) -> Vec<Vec3> {
    let points = part.points();
    let (axes, front) = (Axes::of_points(&points), context.is_surface().then(|| part.front()).flatten());
    let thick = thickened(points, &axes, context.sheet_thickness, front);
    // Beside a mate there may be no room for more than the least that a hull can have.
    let is_cramped = !context.tolerance.mates.is_empty()
        && context.tolerance.entered(&[&Cloud::new(&thick)], &[]).is_some();
    if is_cramped { thickened(part.points(), &axes, 10.0 * EPSILON, front) } else { thick }
}

/// Whether a part that fits will still do so within the limits. Roomy limits are taken on trust unless the
/// part is very round. With a margin the grown hull is divided instead.
pub(crate) fn can_finish(context: &Context, part: &Part, rough: &RoughHull) -> bool {
    let is_round = rough.polytope.points.len() as f64 > ROUND * context.limits.vertices as f64;
    if !(context.limits.are_tight() || is_round) || context.margin > 0.0 {
        return true;
    }
    let collapses = context.limits.are_met_by_collapsing();
    if collapses && rough.polytope.points.len() > hopeless(context.limits.vertices) {
        return false;
    }
    let (points, normals) = (points_of(context, part), rough.normals());
    let tries = if collapses || !context.limits.are_tight() { QUICK_TRIMS } else { TRIMS };
    let succeeds =
        |context: &Context| Enclosure::new(context, &points, &normals).around_within(&points, tries).is_ok();
    // Where contact is in the way even of a small part, cutting finer is no help.
    let may_lose_contact =
        context.contact.is_some() && part.bounds.diagonal() < 4.0 * context.tolerance.general;
    succeeds(context) || (may_lose_contact && succeeds(&context.with_contact(None)))
}
