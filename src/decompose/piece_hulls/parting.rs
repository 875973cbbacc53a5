//! Parts the hulls of pieces that no cut keeps apart, such as a shaft and the bore around it.
//!
//! Where two hulls overlap, the one whose solid is farther away is cut by the plane that touches that
//! solid there. Its parts stay within it, so they keep every promise that it kept. Pieces that cannot be
//! parted so with a few dozen hulls, and sheets that lie close to another piece, become one piece.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{RTree, RTreeObject};

use super::enclose::exact_hull;
use crate::geometry::{
    Axes, Bounds, DisjointSets, EPSILON, Frame, HalfSpace, Vec3, argmax, span, to_triangle, unit,
};
use crate::hull::{Cell, Hull, HullLimits};
use crate::pace::Pace;
use crate::slice::{Body, Cap, Carving};
use crate::solid::Nearness;

/// Vertices this near a cut lie in it, so that a cut along a noisy face leaves no film behind.
const BAND: f64 = 8.0 * EPSILON;
/// An overlap shallower than this share of the diagonal is left, as pieces may all but touch.
const HARMLESS: f64 = 4e-4;
/// A body is not parted further once it has gained this many hulls, or been cut in this many rounds.
const MOST_GAINED: usize = 96;
const MOST_ROUNDS: usize = 64;
/// With more points than this many times the limit on vertices, their own hull is not tried.
const WORTH_TRYING: usize = 4;

/// A body with its hulls. Those of one owner may overlap.
pub(crate) struct Owned<'a> {
    pub owner: usize,
    pub body: &'a Body,
    pub hulls: Vec<Hull>,
}

/// What became of a body.
pub(crate) struct Parted {
    pub hulls: Vec<Hull>,
    /// The first of the owners that its own was joined with.
    pub owner: usize,
    /// Whether a hull still overlaps another owner's, as it may only if none was to be changed.
    pub overlaps: bool,
}

pub(crate) struct Parting {
    frame: Frame,
    /// `None` if overlaps are only to be found.
    limits: Option<HullLimits>,
    solids: Vec<Solid>,
    owners: DisjointSets,
    /// A hull that was cut leaves an empty slot.
    hulls: Vec<Option<Entry>>,
    /// The box of each slot.
    boxes: RTree<GeomWithData<Rectangle<[f64; 3]>, usize>>,
    /// Hulls to compare with those before them.
    unchecked: VecDeque<usize>,
    /// Pairs of hulls that overlap, each with a point in both.
    overlaps: Vec<([usize; 2], Vec3)>,
    /// Solids that are about to be measured to.
    unmeasured: VecDeque<usize>,
    /// Hulls to cut, each with a point that it must leave.
    cuts: VecDeque<(Entry, Vec3)>,
}

struct Solid {
    owner: usize,
    body: Body,
    /// Its hulls as they were given.
    given: Vec<Hull>,
    /// How many it has now, and the rounds in which some were cut.
    count: usize,
    rounds: usize,
    nearness: Option<Nearness>,
}

impl Solid {
    fn may_be_cut(&self) -> bool {
        !self.body.solid.triangles.is_empty()
            && self.rounds < MOST_ROUNDS
            && self.count < self.given.len() + MOST_GAINED
    }
}

struct Entry {
    solid: usize,
    hull: Hull,
    planes: Vec<HalfSpace>,
    bounds: Bounds,
    /// What the hull must cover, if that is not yet all of the solid within it.
    content: Option<Body>,
}

impl Entry {
    fn new(solid: usize, hull: Hull, content: Option<Body>) -> Self {
        Self { solid, planes: hull.planes(), bounds: Bounds::of(&hull.points()), hull, content }
    }

    fn rectangle(&self) -> Rectangle<[f64; 3]> {
        Rectangle::from_corners(self.bounds.min.into(), self.bounds.max.into())
    }
}

impl Parting {
    /// For bodies in a mesh with this `diagonal`, whose owners are numbered from zero. Without `limits`, no hull
    /// is changed.
    pub fn new(bodies: Vec<Owned>, diagonal: f64, limits: Option<HullLimits>) -> Self {
        let bounds = Bounds::of_boxes(bodies.iter().map(|own| own.body.bounds()));
        let frame = Frame { scale: diagonal, ..Frame::around(&bounds) };
        let solid = |Owned { owner, body, hulls: given }| {
            let body = body.bare(|point| frame.local(point));
            Solid { owner, body, given, count: 0, rounds: 0, nearness: None }
        };
        let mut parting = Self {
            frame,
            limits,
            owners: DisjointSets::new(bodies.len()),
            solids: bodies.into_iter().map(solid).collect(),
            hulls: Vec::new(),
            boxes: RTree::new(),
            unchecked: VecDeque::new(),
            overlaps: Vec::new(),
            unmeasured: VecDeque::new(),
            cuts: VecDeque::new(),
        };
        parting.restore(&(0..parting.solids.len()).collect::<Vec<_>>());
        parting
    }

    fn add(&mut self, entry: Entry) {
        self.solids[entry.solid].count += 1;
        self.boxes.insert(GeomWithData::new(entry.rectangle(), self.hulls.len()));
        self.unchecked.push_back(self.hulls.len());
        self.hulls.push(Some(entry));
    }

    /// Gives some solids, which are in order, the hulls that they came with.
    fn restore(&mut self, solids: &[usize]) {
        for slot in &mut self.hulls {
            slot.take_if(|entry| solids.binary_search(&entry.solid).is_ok());
        }
        for &solid in solids {
            self.solids[solid].count = 0;
            for hull in self.solids[solid].given.clone() {
                self.add(Entry::new(solid, hull.mapped(|point| self.frame.local(point)), None));
            }
        }
    }

    /// Works on, and returns whether there is no more to do.
    pub fn step(&mut self, pace: Pace) -> bool {
        let (hulls, boxes, solids) = (&self.hulls, &self.boxes, &self.solids);
        if let Some(limits) = self.limits.filter(|_| !self.cuts.is_empty()) {
            let cut = |(entry, point): (Entry, Vec3)| cut_away(entry, &point, solids, &limits);
            pace.run(&mut self.cuts, cut).into_iter().flatten().for_each(|entry| self.add(entry));
            if self.cuts.is_empty() {
                // A sliver that is thinner than rounding has nothing left once it is cut.
                let lost: Vec<usize> =
                    (0..self.solids.len()).filter(|&at| self.solids[at].count == 0).collect();
                lost.iter().for_each(|&solid| self.solids[solid].rounds = MOST_ROUNDS);
                self.restore(&lost);
            }
        } else if !self.unchecked.is_empty() {
            let overlaps = |slot: usize| {
                let Some(ours) = &hulls[slot] else { return Vec::new() };
                let near =
                    boxes.locate_in_envelope_intersecting(ours.rectangle().envelope()).map(|own| own.data);
                let overlap = |other: usize| {
                    let theirs = hulls[other]
                        .as_ref()
                        .filter(|own| solids[own.solid].owner != solids[ours.solid].owner)?;
                    Some(([other, slot], shared_point(ours, theirs)?))
                };
                near.filter(|&other| other < slot).filter_map(overlap).collect()
            };
            self.overlaps.extend(pace.run(&mut self.unchecked, overlaps).concat());
            if self.unchecked.is_empty() && self.limits.is_some() {
                self.join_inseparable();
                self.list_unmeasured();
            }
        } else if !self.unmeasured.is_empty() {
            for (solid, nearness) in
                pace.run(&mut self.unmeasured, |solid| (solid, Nearness::new(&solids[solid].body)))
            {
                self.solids[solid].nearness = Some(nearness);
            }
        } else if self.overlaps.is_empty() || self.limits.is_none() {
            return true;
        } else {
            self.choose_cuts();
        }
        false
    }

    fn solids_of(&self, pair: [usize; 2]) -> Option<[usize; 2]> {
        Some([self.hulls[pair[0]].as_ref()?.solid, self.hulls[pair[1]].as_ref()?.solid])
    }

    /// Joins the owners of hulls that overlap but may not be cut. What was cut off them is then given back.
    fn join_inseparable(&mut self) {
        let pairs = self.overlaps.iter().filter_map(|(pair, _)| self.solids_of(*pair));
        let stuck: Vec<[usize; 2]> =
            pairs.filter(|pair| pair.iter().any(|&at| !self.solids[at].may_be_cut())).collect();
        for pair in &stuck {
            self.owners.join(self.solids[pair[0]].owner as u32, self.solids[pair[1]].owner as u32);
        }
        self.solids.iter_mut().for_each(|solid| solid.owner = self.owners.root(solid.owner as u32) as usize);
        let mut cut = stuck.concat();
        cut.sort_unstable();
        cut.dedup();
        cut.retain(|&solid| std::mem::take(&mut self.solids[solid].rounds) > 0);
        self.restore(&cut);
        let are_rivals = |[one, other]: [usize; 2]| self.solids[one].owner != self.solids[other].owner;
        let overlaps = self.overlaps.iter().filter(|(pair, _)| self.solids_of(*pair).is_some_and(are_rivals));
        self.overlaps = overlaps.copied().collect();
    }

    fn overlapping_solids(&self) -> impl Iterator<Item = usize> {
        self.overlaps.iter().filter_map(|(pair, _)| self.solids_of(*pair)).flatten()
    }

    fn list_unmeasured(&mut self) {
        let solids: BTreeSet<usize> = self.overlapping_solids().collect();
        self.unmeasured = solids.into_iter().filter(|&solid| self.solids[solid].nearness.is_none()).collect();
    }

    fn choose_cuts(&mut self) {
        let mut worst = BTreeMap::<usize, (f64, Vec3)>::new();
        for (pair, point) in std::mem::take(&mut self.overlaps) {
            let gap = |slot: usize| {
                let nearness =
                    self.hulls[slot].as_ref().and_then(|entry| self.solids[entry.solid].nearness.as_ref());
                (slot, nearness.map_or(0.0, |nearness| nearness.gap(&point, 0.0)))
            };
            if let Some((slot, gap)) = argmax(pair.map(gap), |(_, gap)| *gap)
                && worst.get(&slot).is_none_or(|(known, _)| gap > *known)
            {
                worst.insert(slot, (gap, point));
            }
        }
        let cut = |(slot, (_, point)): (usize, _)| Some((self.hulls[slot].take()?, point));
        self.cuts = worst.into_iter().filter_map(cut).collect();
        self.cuts.iter().for_each(|(entry, _)| self.solids[entry.solid].count -= 1);
        let solids: BTreeSet<usize> = self.cuts.iter().map(|(entry, _)| entry.solid).collect();
        solids.into_iter().for_each(|solid| self.solids[solid].rounds += 1);
    }

    /// What became of each body.
    pub fn finish(self) -> Vec<Parted> {
        let bare = |solid: &Solid| Parted { hulls: Vec::new(), owner: solid.owner, overlaps: false };
        let mut bodies: Vec<Parted> = self.solids.iter().map(bare).collect();
        self.overlapping_solids().for_each(|solid| bodies[solid].overlaps = true);
        for Entry { solid, hull, .. } in self.hulls.into_iter().flatten() {
            bodies[solid].hulls.push(hull.mapped(|point| self.frame.world(point)));
        }
        bodies
    }
}

/// A point of one hull that is harmfully deep in the other, if there is any.
fn shared_point(ours: &Entry, theirs: &Entry) -> Option<Vec3> {
    let shared =
        Bounds { min: ours.bounds.min.sup(&theirs.bounds.min), max: ours.bounds.max.inf(&theirs.bounds.max) };
    if shared.size().min() <= 0.0 || is_beside(ours, theirs) || is_beside(theirs, ours) {
        return None;
    }
    point_deep_in(ours, theirs, &shared).or_else(|| point_deep_in(theirs, ours, &shared))
}

/// Whether a face of `one` has all of `other` beyond it, or nearly.
fn is_beside(one: &Entry, other: &Entry) -> bool {
    let corners = other.hull.vertices();
    one.planes.iter().any(|plane| corners.iter().all(|&corner| plane.height(&corner.into()) > -HARMLESS))
}

/// A point of `guest` that is harmfully deep in `host`. Any such is within `bounds`.
fn point_deep_in(host: &Entry, guest: &Entry, bounds: &Bounds) -> Option<Vec3> {
    let shrunk = host.planes.iter().map(|plane| plane.raised(-HARMLESS));
    let mut cell = Cell::new(bounds);
    for plane in shrunk.chain(guest.planes.iter().copied()) {
        if !cell.corners.iter().all(|corner| corner.is_within(&plane)) {
            cell = cell.clipped(&plane);
        }
    }
    (!cell.corners.is_empty()).then(|| cell.centre())
}

/// Hulls within that of `entry` that cover what it must, and leave `point` or move away from it.
fn cut_away(entry: Entry, point: &Vec3, solids: &[Solid], limits: &HullLimits) -> Vec<Entry> {
    let Entry { solid, hull, planes, bounds, content } = entry;
    let carved = || {
        // The box makes the first cuts, which are the dearest, take off the most.
        let sides =
            |axis: Vec3| [HalfSpace::through(&bounds.max, axis), HalfSpace::through(&bounds.min, -axis)];
        let walls: Vec<HalfSpace> =
            [Vec3::x(), Vec3::y(), Vec3::z()].into_iter().flat_map(sides).chain(planes).collect();
        Some(Carving::new(solids[solid].body.clone()).within(&walls, BAND)?.capped(&Cap::default()))
    };
    let Some(content) = content.or_else(carved) else { return Vec::new() };
    let Some(way) = argmax(content.faces().map(|face| to_triangle(point, &face)), |way| -way.norm_squared())
    else {
        return Vec::new();
    };
    let plane = match way.norm() > BAND {
        true => HalfSpace::through(&(point + way), unit(-way)),
        false => halving(&content.points().collect::<Vec<_>>()),
    };
    let mut entries = Vec::new();
    divide(content, &hull, &plane, limits, &mut |hull, content| {
        entries.push(Entry::new(solid, hull, Some(content)))
    });
    entries
}

/// The plane across the middle of the points' longest extent.
fn halving(points: &[Vec3]) -> HalfSpace {
    let normal = Axes::widest(points);
    let (low, high) = span(points.iter().map(|point| normal.dot(point)));
    HalfSpace { normal, offset: 0.5 * (low + high) }
}

/// Emits the islands of `content` on both sides of `plane`, each with a hull within `outer`.
fn divide(
    content: Body,
    outer: &Hull,
    plane: &HalfSpace,
    limits: &HullLimits,
    emit: &mut dyn FnMut(Hull, Body),
) {
    let content = Carving::new(content);
    for side in plane.both_sides() {
        let clipped = std::cell::LazyCell::new(|| outer.clone().clipped(&side.raised(BAND)));
        let Some(half) = content.below(&side, BAND) else { continue };
        for island in half.capped(&Cap::default()).islands(1.0) {
            let points: Vec<Vec3> = island.points().collect();
            let is_small = points.len() <= limits.vertices.saturating_mul(WORTH_TRYING);
            match (is_small.then(|| exact_hull(&points, limits)).flatten(), &clipped) {
                (Some(hull), _) => emit(hull, island),
                (None, clipped) => match &**clipped {
                    Some(hull) if limits.allow(hull) => emit(hull.clone(), island),
                    Some(hull) if Bounds::of(&points).diagonal() > 8.0 * BAND => {
                        divide(island, hull, &halving(&points), limits, emit)
                    }
                    // What is left is no larger than rounding.
                    _ => {}
                },
            }
        }
    }
}
