//! Where a hull may be: within the tolerance of the solid, and out of the places that must stay clear.

use std::cell::LazyCell;

use crate::decompose::contact::{FlatFace, Mate, Obstacle};
use crate::geometry::{Bounds, HalfSpace, Padded, Vec3, area_vector, argmax, to_triangle, unit};
use crate::hull::Cloud;
use crate::solid::{Excess, LocalRegion, Scope, Solid};

#[derive(Clone)]
pub(crate) struct Tolerance<'a> {
    pub solid: &'a Solid,
    pub general: f64,
    /// Regions with finer tolerances of their own.
    pub regions: Vec<(LocalRegion, f64)>,
    /// Where the general tolerance holds.
    pub scope: Scope<'a>,
    pub flat_faces: &'a [FlatFace],
    pub mates: &'a [Mate],
}

/// Why a hull does not fit.
pub(crate) struct Misfit {
    pub excess: Excess,
    /// The normal of the face that holds the point, unless it is inside the hull.
    pub facing: Option<Vec3>,
    /// If the hull enters an obstacle, a plane that has the obstacle on its far side.
    pub remedy: Option<HalfSpace>,
    pub entered: Option<Entered>,
}

/// The kind of obstacle that a hull enters.
pub(crate) enum Entered {
    /// The space over the flat face with this index.
    Face(usize),
    /// This triangle of a mate.
    Mate(Box<Padded>),
}

impl Misfit {
    pub fn on_face(excess: Excess, normal: Vec3) -> Self {
        Self { excess, facing: Some(normal), remedy: None, entered: None }
    }
}

/// Where a hull enters an obstacle.
pub(crate) struct Intrusion<'a> {
    pub obstacle: &'a Obstacle,
    pub triangle: Padded,
    /// It has the obstacle on its far side.
    pub plane: HalfSpace,
}

pub(crate) enum Verdict {
    Fits,
    /// The face may fit, but not with that much room to spare.
    Tight(Excess),
    Fails(Excess),
}

impl Tolerance<'_> {
    pub fn scaled(&self, factor: f64) -> Self {
        let regions = self.regions.iter().map(|&(region, distance)| (region, distance * factor)).collect();
        Self { general: self.general * factor, regions, ..*self }
    }

    /// The tolerances with `distance` added to each. Regions shrink by as much, since a grown hull reaches
    /// that far into one from outside it. The flat faces are no longer kept clear.
    pub fn widened(&self, distance: f64) -> Self {
        let widen = |&(region, own): &(LocalRegion, f64)| (region.grown(-distance), own + distance);
        let regions = self.regions.iter().map(widen).collect();
        Self { general: self.general + distance, regions, flat_faces: &[], ..*self }
    }

    pub fn finest(&self) -> f64 {
        self.regions.iter().map(|(_, distance)| *distance).fold(self.general, f64::min)
    }

    /// Whether points of the solid within `bounds` are so close that their hull is near enough unseen.
    pub fn is_tiny(&self, bounds: &Bounds) -> bool {
        bounds.diagonal() < 0.5 * self.finest()
    }

    pub fn at(&self, point: &Vec3) -> f64 {
        let holding =
            self.regions.iter().filter(|(region, distance)| region.distance(point) <= 0.2 * distance);
        holding.map(|(_, distance)| *distance).fold(self.general, f64::min)
    }

    /// Whether the triangle, and whatever stands within `room` of it, is near enough to the solid.
    pub fn judge(&self, triangle: &[Vec3; 3], room: f64) -> Verdict {
        let regions = self.regions.iter().map(|(region, distance)| (Scope::Region(region), *distance));
        for (scope, distance) in [(self.scope, self.general)].into_iter().chain(regions) {
            let cramped = room > 0.6 * distance;
            if cramped && !matches!(scope, Scope::Region(region) if !region.may_meet(triangle)) {
                return Verdict::Tight(Excess { point: triangle[0], distance: 0.0 });
            }
            if !cramped && let Some(excess) = self.solid.find_excess(triangle, distance - room, scope) {
                let hopeless = excess.distance > distance || room < 0.004 * distance;
                return if hopeless { Verdict::Fails(excess) } else { Verdict::Tight(excess) };
            }
        }
        Verdict::Fits
    }

    /// A cheap test that never names a point wrongly, but misses some that are too far.
    #[inline]
    pub fn is_plainly_exceeded(&self, point: &Vec3) -> bool {
        self.solid.is_plainly_beyond(point, self.general) && self.scope.ceiling(point) > self.general
    }

    /// Whether `point` seems to be in a mate, or just over a flat face.
    #[inline]
    pub fn is_kept_clear(&self, point: &Vec3) -> bool {
        self.flat_faces.iter().any(|face| face.clearance.is_some() && face.is_under(point))
            || self.mates.iter().any(|mate| mate.contains(point))
    }

    /// About how far `point` is from the solid, in the tolerance that holds there.
    #[inline]
    pub fn share_at(&self, point: &Vec3) -> f64 {
        let allowed = self.at(point);
        let mut distance = self.solid.estimate(point, allowed);
        if let Scope::Reach(reach) = self.scope
            && allowed == self.general
        {
            distance = distance.min(reach.depth(point));
        }
        let share = distance / allowed;
        if share < 2.0 && self.is_kept_clear(point) { 2.0 } else { share }
    }

    /// Makes `shares` the same for many points, whose fourth coordinates are zero.
    pub fn shares_at(&self, points: &[[f32; 4]], shares: &mut Vec<f32>) {
        shares.clear();
        let is_uniform = self.regions.is_empty() && self.flat_faces.is_empty() && self.mates.is_empty();
        if is_uniform && matches!(self.scope, Scope::Everywhere) && self.solid.resolves(self.general) {
            self.solid.rough_distances(points, shares);
            shares.iter_mut().for_each(|share| *share *= self.general.recip() as f32);
        } else {
            shares.extend(
                points
                    .iter()
                    .map(|&[x, y, z, _]| self.share_at(&Vec3::from([x, y, z].map(f64::from))) as f32),
            );
        }
    }

    /// A pocket of space, too far from the solid, that the hull of `corners` encloses.
    pub fn pocket(&self, corners: &[Vec3], height: impl Fn(&Vec3) -> f64) -> Option<Excess> {
        self.solid.peaks_within(self.finest(), Bounds::of(corners), height).find(|peak| {
            let allowed = self.at(&peak.point);
            peak.distance > allowed && (allowed < self.general || self.scope.ceiling(&peak.point) > allowed)
        })
    }

    /// Whether the hull of the clouds stays out of the mates, and off the flat faces.
    pub fn stays_clear(&self, clouds: &[&Cloud]) -> Result<(), Misfit> {
        let Some(Intrusion { triangle, plane, .. }) = self.entered(clouds, &[]) else { return Ok(()) };
        let centre = clouds[0].bounds().centre();
        let excess =
            Excess { point: centre + to_triangle(&centre, &triangle.corners), distance: self.general };
        let face = self.flat_faces.iter().position(|face| face.plane == plane);
        let entered = Some(face.map_or_else(|| Entered::Mate(triangle.into()), Entered::Face));
        Err(Misfit { excess, facing: Some(plane.normal), remedy: Some(plane), entered })
    }

    /// An obstacle that the hull of the clouds enters. The hull lies behind the `known` planes.
    pub fn entered(&self, clouds: &[&Cloud], known: &[HalfSpace]) -> Option<Intrusion<'_>> {
        self.faces_entered(clouds, known).next().or_else(|| {
            let bounds = LazyCell::new(|| bounds_of(clouds));
            self.mates.iter().flat_map(|mate| &mate.obstacle).find_map(|obstacle| {
                let triangle = obstacle.entering(&support_of(clouds), &bounds, known)?;
                let normal = -unit(area_vector(&triangle.corners));
                let plane = HalfSpace::through(&triangle.support(&-normal), normal);
                Some(Intrusion { obstacle, triangle, plane })
            })
        })
    }

    /// The same for each flat face that the hull stands over.
    pub fn faces_entered(
        &self,
        clouds: &[&Cloud],
        known: &[HalfSpace],
    ) -> impl Iterator<Item = Intrusion<'_>> {
        let (support, bounds) = (support_of(clouds), LazyCell::new(|| bounds_of(clouds)));
        self.flat_faces.iter().filter_map(move |&FlatFace { plane, lift, ref clearance, .. }| {
            let near = clearance.as_ref().filter(|clearance| clearance.bounds.gap(&bounds) == 0.0);
            let obstacle = near.filter(|_| plane.height(&support(&plane.normal)) > lift)?;
            Some(Intrusion { obstacle, triangle: obstacle.entering(&support, &bounds, known)?, plane })
        })
    }
}

fn bounds_of(clouds: &[&Cloud]) -> Bounds {
    Bounds::of_boxes(clouds.iter().map(|cloud| cloud.bounds()))
}

fn support_of(clouds: &[&Cloud]) -> impl Fn(&Vec3) -> Vec3 {
    |direction| {
        let farthest = clouds.iter().map(|cloud| cloud.support(direction).1);
        argmax(farthest, |point| direction.dot(point)).unwrap_or_default()
    }
}
