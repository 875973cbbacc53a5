//! A piece's hulls from those of the piece that it was cut from.
//!
//! A hull that lies well away from the cuts and from other islands still fits. Any other is clipped, and is proved
//! again where it may have leaned on what is gone. If that fails, it is made anew around what it holds.

use rayon::prelude::*;

use super::enclose::hull_around;
use crate::Params;
use crate::geometry::{Bounds, EPSILON, Frame, HalfSpace, Vec3, clip_to_all, mean, unit};
use crate::hull::{Hull, HullLimits};
use crate::slice::Body;
use crate::solid::Nearness;

/// How often one hull may be divided before a search of the whole piece is the better way.
const DEEPEST: usize = 5;

/// What a piece is cut from, and how.
pub(crate) struct Descent<'a> {
    /// They cover the parent, and fit it within the tolerance.
    pub hulls: &'a [Hull],
    /// The walls that the parent did not have.
    pub cuts: Vec<HalfSpace>,
    /// The bounding boxes of the other islands near the piece.
    pub rivals: Vec<Bounds>,
}

struct Heir {
    body: Body,
    nearness: Nearness,
    walls: Vec<HalfSpace>,
    limits: HullLimits,
    tolerance: f64,
}

/// Hulls behind `walls` that cover the body and fit it, unless some of the parent's cannot be made to.
pub(super) fn inherited(
    descent: &Descent,
    body: &Body,
    walls: &[HalfSpace],
    params: &Params,
) -> Option<Vec<Hull>> {
    if !body.sheets.triangles.is_empty() || !descent.cuts.iter().all(|cut| walls.contains(cut)) {
        return None;
    }
    let (bounds, distance) = (body.bounds(), params.tolerance.resolve(1.0));
    let frame = Frame::around(&bounds);
    let local = |walls: &[HalfSpace]| walls.iter().map(|wall| frame.local_half(wall)).collect::<Vec<_>>();
    let (body, cuts) = (body.bare(|point| frame.local(point)), local(&descent.cuts));
    let heir = Heir {
        nearness: Nearness::new(&body).narrowly(),
        body,
        walls: local(walls),
        limits: params.hull_limits(),
        tolerance: distance / frame.scale,
    };
    let shares = |hull: &Hull| {
        let own = Bounds::of(&hull.points());
        let has_rival = descent.rivals.iter().any(|rival| rival.gap(&own) <= distance);
        let clipped = (own.gap(&bounds) == 0.0).then(|| hull.clone().mapped(|point| frame.local(point)));
        match clipped.and_then(|hull| hull.behind(&cuts)).filter(|hull| heir.is_in(hull)) {
            Some(hull) if heir.limits.allow(&hull) && heir.fits(&hull, &cuts, has_rival) => Some(vec![hull]),
            Some(hull) => heir.remade(hull, &heir.walls, DEEPEST),
            None => Some(Vec::new()),
        }
    };
    let shares: Option<Vec<_>> = descent.hulls.par_iter().with_max_len(1).map(shares).collect();
    let mut hulls = shares?.concat();
    hulls.sort_by_cached_key(|hull| std::cmp::Reverse(hull.volume().to_bits()));
    // Hulls overlap, so a cut may leave of one only what another holds too.
    let mut kept: Vec<(Hull, Vec<HalfSpace>)> = Vec::new();
    for hull in hulls {
        let points = hull.points();
        let holds = |plane: &HalfSpace| points.iter().all(|point| plane.height(point) <= EPSILON);
        if !kept.iter().any(|(_, planes)| planes.iter().all(holds)) {
            kept.push((hull.clone(), hull.planes()));
        }
    }
    let hulls: Vec<Hull> =
        kept.into_iter().map(|(hull, _)| hull.mapped(|point| frame.world(point))).collect();
    Some(hulls).filter(|hulls| !hulls.is_empty())
}

impl Heir {
    /// The parts of the body's triangles that lie within `hull` once that is grown by `margin`.
    fn faces_in(&self, hull: &Hull, margin: f64) -> impl Iterator<Item = Vec<Vec3>> {
        let planes: Vec<HalfSpace> = hull.planes().iter().map(|plane| plane.raised(margin)).collect();
        let bounds = Bounds::of(&hull.points()).grown(margin.abs());
        let near = self.body.faces().filter(move |face| Bounds::of(face).gap(&bounds) == 0.0);
        near.map(move |face| clip_to_all(face.into(), &planes)).filter(|ring| !ring.is_empty())
    }

    /// Whether `hull` holds some of the body.
    fn is_in(&self, hull: &Hull) -> bool {
        self.nearness.holds(&mean(&hull.points())) || self.faces_in(hull, -EPSILON).next().is_some()
    }

    /// Whether a hull that fits the parent fits the body. Only another island or the far side of a cut can have
    /// been what it was near to.
    fn fits(&self, hull: &Hull, cuts: &[HalfSpace], has_rival: bool) -> bool {
        let fits = |hull: &Hull| self.nearness.excess(hull, self.tolerance).is_none();
        if has_rival {
            return fits(hull);
        }
        cuts.iter().map(|cut| cut.raised(-self.tolerance).flipped()).all(|band| {
            !hull.points().iter().any(|point| band.height(point) < 0.0)
                || hull.clone().clipped(&band).is_none_or(|within| fits(&within))
        })
    }

    /// Hulls behind `walls` that fit, and cover the body within `outer`.
    fn remade(&self, outer: Hull, walls: &[HalfSpace], depth: usize) -> Option<Vec<Hull>> {
        let mut points: Vec<Vec3> = self.faces_in(&outer, EPSILON).flatten().collect();
        points.extend(outer.points().into_iter().filter(|corner| self.nearness.holds(corner)));
        let hull = hull_around(
            Some(points).filter(|points| !points.is_empty())?,
            walls,
            &self.limits,
            self.tolerance,
        )?;
        let Some(excess) = self.nearness.excess(&hull, self.tolerance) else { return Some(vec![hull]) };
        let (foot, mut hulls) = (self.nearness.project(&excess), Vec::new());
        // Half way, the cut passes through empty space.
        for side in HalfSpace::through(&foot.lerp(&excess, 0.5), unit(excess - foot)).both_sides() {
            if let Some(half) = outer.clone().clipped(&side).filter(|half| self.is_in(half)) {
                hulls.extend(self.remade(half, &[walls, &[side]].concat(), depth.checked_sub(1)?)?);
            }
        }
        Some(hulls)
    }
}
