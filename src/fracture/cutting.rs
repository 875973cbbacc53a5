//! The cuts of a slice or a fracture, as a queue of small tasks.

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;

use super::lump::{Lump, Origin};
use super::params::{FractureParams, Pattern};
use super::patterns::{Territory, cells, crater};
use crate::geometry::{Bounds, HalfSpace, Vec3, argmax, random_direction, unit};
use crate::pace::Pace;
use crate::slice::{Body, Cap, Carving, band_for};
use crate::{Control, Region, Result};

/// Cuts in a row that may fail to add a piece before the plane pattern gives up.
const MOST_FAILURES: usize = 64;

/// A lump that the cuts left.
pub(super) struct Offcut {
    pub lump: Lump,
    /// Walls keep lumps of different cells apart.
    pub cell: usize,
    /// Whether it is outside the region that breaks, and so to be joined to its like again.
    pub is_spared: bool,
}

/// What becomes of a cell's content.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Loose,
    Spared,
    /// It is broken by the pattern.
    Shattered,
}

enum Task {
    /// Part the region that breaks from the rest.
    Crater(Arc<Carving>, Origin, Region),
    /// Lay the pattern over a carving that has no open cuts.
    Shatter(Arc<Carving>, Origin),
    /// Cut the largest lump by a random plane.
    Chop { lumps: Vec<Lump>, rng: Rng, failures: usize },
    /// Trim the carving to some cells, and then share it out between them.
    Share(Arc<Carving>, Origin, Option<HalfSpace>, Vec<(Territory, Fate)>),
    /// Keep what is below a plane, if given, and cut that by the planes from this one on.
    Slice(Arc<Carving>, Origin, Option<HalfSpace>, usize),
}

enum Outcome {
    Tasks(Vec<Task>),
    Cell(Vec<Lump>, Fate),
}

pub(super) struct Cutting {
    whole: (Arc<Carving>, Origin),
    planes: Vec<HalfSpace>,
    band: f64,
    tasks: VecDeque<Task>,
    cells: usize,
    pub offcuts: Vec<Offcut>,
}

/// What every task reads.
struct Cutter<'a> {
    params: &'a FractureParams,
    cap: &'a Cap,
    planes: &'a [HalfSpace],
    band: f64,
}

impl Cutting {
    /// Cuts by `planes` if they are given, and else by the pattern.
    pub fn new(body: Body, origin: Origin, planes: Option<Vec<HalfSpace>>, params: &FractureParams) -> Self {
        let band = band_for(&body.bounds());
        let whole = (Arc::new(Carving::new(body)), origin);
        let (carving, origin) = whole.clone();
        let first = match (&planes, params.region) {
            (Some(_), _) => Task::Slice(carving, origin, None, 0),
            // Bricks come out whole.
            (None, Some(region)) if !matches!(params.pattern, Pattern::Bricks { .. }) => {
                Task::Crater(carving, origin, region)
            }
            (None, _) => Task::Shatter(carving, origin),
        };
        Self {
            whole,
            planes: planes.unwrap_or_default(),
            band,
            tasks: [first].into(),
            cells: 0,
            offcuts: Vec::new(),
        }
    }

    /// The lump as it was before any cut.
    pub fn into_whole(self) -> Lump {
        Lump::new(self.whole.0.body().clone(), self.whole.1)
    }

    /// Works on, and returns whether all the cuts are made.
    pub fn step(
        &mut self,
        params: &FractureParams,
        cap: &Cap,
        pace: Pace,
        control: &Control,
    ) -> Result<bool> {
        let cutter = Cutter { params, cap, planes: &self.planes, band: self.band };
        for outcome in pace.run(&mut self.tasks, |task| control.check().and_then(|()| cutter.run(task))) {
            match outcome? {
                Outcome::Tasks(tasks) => self.tasks.extend(tasks),
                Outcome::Cell(lumps, fate) => {
                    let offcut = |lump| Offcut { lump, cell: self.cells, is_spared: fate == Fate::Spared };
                    self.offcuts.extend(lumps.into_iter().map(offcut));
                    self.cells += 1;
                }
            }
        }
        if !self.planes.is_empty() {
            // Only cutting shows how many pieces planes leave. Each round at most doubles them.
            let pieces = self.tasks.len() + self.offcuts.len();
            params.slice.check_slice(&self.whole.0.body().solid, self.planes.len(), pieces)?;
        }
        Ok(self.tasks.is_empty())
    }
}

impl Cutter<'_> {
    fn run(&self, task: Task) -> Result<Outcome> {
        let nothing = Outcome::Tasks(Vec::new());
        Ok(match task {
            Task::Crater(whole, origin, region) => {
                let (inner, outer) =
                    crater(&region, &whole.body().bounds(), &mut Rng::with_seed(self.params.seed));
                let spared = outer.into_iter().map(|cell| (cell, Fate::Spared));
                let cells = spared.chain(inner.map(|cell| (cell, Fate::Shattered))).collect();
                Outcome::Tasks(vec![Task::Share(whole, origin, None, cells)])
            }
            Task::Shatter(whole, origin) => Outcome::Tasks(vec![self.shatter(whole, origin)?]),
            Task::Chop { lumps, rng, failures } => self.chop(lumps, rng, failures),
            Task::Share(whole, origin, trim, cells) => {
                self.below(whole, trim).map_or(nothing, |carving| self.share(carving, origin, cells))
            }
            Task::Slice(whole, origin, wall, next) => {
                self.below(whole, wall).map_or(nothing, |carving| self.slice(carving, origin, next))
            }
        })
    }

    fn below(&self, whole: Arc<Carving>, plane: Option<HalfSpace>) -> Option<Arc<Carving>> {
        match plane {
            Some(plane) if whole.reaches(&plane, self.band) => whole.below(&plane, self.band).map(Arc::new),
            _ => Some(whole),
        }
    }

    fn lumps(&self, carving: Carving, origin: &Origin) -> Vec<Lump> {
        Lump::all_of(carving.capped(self.cap), origin, self.params.slice.islands)
    }

    fn slice(&self, carving: Arc<Carving>, mut origin: Origin, next: usize) -> Outcome {
        for (index, plane) in self.planes.iter().enumerate().skip(next) {
            let sides = plane.both_sides();
            match sides.iter().find(|side| !carving.reaches(side, self.band)) {
                Some(side) => origin = origin.behind(&[*side]),
                None => {
                    let half = |side| {
                        Task::Slice(carving.clone(), origin.clone().behind(&[side]), Some(side), index + 1)
                    };
                    return Outcome::Tasks(sides.map(half).into());
                }
            }
        }
        Outcome::Cell(self.lumps(Arc::unwrap_or_clone(carving), &origin), Fate::Loose)
    }

    fn shatter(&self, whole: Arc<Carving>, origin: Origin) -> Result<Task> {
        let body = whole.body();
        let FractureParams { pieces, pattern, seed, region, slice, .. } = self.params;
        let mut rng = Rng::with_seed(*seed);
        if let Pattern::Planes { .. } = pattern {
            return Ok(Task::Chop {
                lumps: Lump::all_of(body.clone(), &origin, slice.islands),
                rng,
                failures: 0,
            });
        }
        let cells = cells(body, pattern, *pieces, &mut rng)?;
        slice.check_memory(&body.solid, cells.len())?;
        let with_fate = |cell: Territory| {
            let is_outside = |region: Region| {
                let (core, radius) = region.rounded_box();
                core.gap(&Bounds::of([&cell.bounds.centre()])) > radius
            };
            let is_spared = matches!(pattern, Pattern::Bricks { .. }) && region.is_some_and(is_outside);
            (cell, if is_spared { Fate::Spared } else { Fate::Loose })
        };
        Ok(Task::Share(whole, origin, None, cells.into_iter().map(with_fate).collect()))
    }

    fn share(&self, carving: Arc<Carving>, origin: Origin, mut cells: Vec<(Territory, Fate)>) -> Outcome {
        if let [(cell, fate)] = &cells[..] {
            let Some(carving) = Arc::unwrap_or_clone(carving).within(&cell.walls, self.band) else {
                return Outcome::Tasks(Vec::new());
            };
            let origin = origin.behind(&cell.walls);
            if *fate != Fate::Shattered {
                return Outcome::Cell(self.lumps(carving, &origin), *fate);
            }
            let lumps = Lump::all_of(carving.capped(self.cap), &origin, false);
            return Outcome::Tasks(
                lumps
                    .into_iter()
                    .map(|lump| Task::Shatter(Arc::new(Carving::new(lump.body)), lump.origin))
                    .collect(),
            );
        }
        let centres = cells.iter().fold(Bounds::EMPTY, |all, (cell, _)| all.with(&cell.bounds.centre()));
        let axis = centres.size().imax();
        cells.sort_by(|(a, _), (b, _)| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
        let upper = cells.split_off(cells.len() / 2);
        let half = |(cells, sign): (Vec<(Territory, Fate)>, f64)| {
            let bounds = Bounds::of_boxes(cells.iter().map(|(cell, _)| cell.bounds));
            let bounds = bounds.grown(1e-3 * origin.diagonal);
            // The trim lies beyond every cell, so nothing of it is left in the pieces.
            let trim =
                HalfSpace::through(if sign > 0.0 { &bounds.max } else { &bounds.min }, Vec3::ith(axis, sign));
            Task::Share(carving.clone(), origin.clone(), Some(trim), cells)
        };
        let halves = [(cells, 1.0), (upper, -1.0)].into_iter().filter(|(cells, _)| !cells.is_empty());
        Outcome::Tasks(halves.map(half).collect())
    }

    fn chop(&self, mut lumps: Vec<Lump>, mut rng: Rng, failures: usize) -> Outcome {
        let count = lumps.len();
        let largest = argmax(0..count, |&index| lumps[index].mass.volume);
        let wants_more = count < self.params.pieces && failures < MOST_FAILURES;
        let (Some(largest), Pattern::Planes { axes }, true) = (largest, &self.params.pattern, wants_more)
        else {
            return Outcome::Cell(lumps, Fate::Loose);
        };
        let lump = lumps.swap_remove(largest);
        let plane = random_plane(&lump, axes, &mut rng);
        let whole = Carving::new(lump.body);
        let half = |side: HalfSpace| {
            let origin = lump.origin.clone().behind(&[side]);
            whole.below(&side, self.band).map_or_else(Vec::new, |carving| self.lumps(carving, &origin))
        };
        if plane.both_sides().iter().all(|side| whole.reaches(side, self.band)) {
            let (below, above) = rayon::join(|| half(plane), || half(plane.flipped()));
            lumps.extend(below.into_iter().chain(above));
        } else {
            lumps.extend(self.lumps(whole, &lump.origin));
        }
        let failures = if lumps.len() > count { 0 } else { failures + 1 };
        Outcome::Tasks(vec![Task::Chop { lumps, rng, failures }])
    }
}

/// A plane near the lump's centre of mass, whose normal has parts along `axes` only.
fn random_plane(lump: &Lump, axes: &[bool; 3], rng: &mut Rng) -> HalfSpace {
    // Of two random normals, the one along which the lump is longer leaves fewer slivers.
    let (size, allowed) = (lump.body.bounds().size(), Vec3::from(axes.map(f64::from)));
    let normals = [(); 2].map(|()| unit(random_direction(rng).component_mul(&allowed)));
    let normal = argmax(normals, |normal| normal.component_mul(&size).norm()).unwrap_or(normals[0]);
    let centre = Vec3::from(lump.mass.center);
    let vertex =
        lump.body.points().nth(rng.u32(..lump.body.points().count() as u32) as usize).unwrap_or(centre);
    HalfSpace::through(&centre.lerp(&vertex, 0.3 * rng.f64()), normal)
}
