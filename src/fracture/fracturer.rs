//! A fracture as a list of small tasks, which may run one at a time or all at once.
//!
//! No task depends on another's timing, and each has a place in the order of the pieces, so the
//! result is the same either way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fastrand::Rng;
use rayon::prelude::*;

use super::colliders::Colliders;
use super::piece::{Lump, Origin};
use super::sites::{Territory, sites, territory};
use super::{FractureParams, Pattern, Piece, SliceParams};
use crate::geometry::{Bounds, HalfSpace, Vec3, argmax, random_direction, unit};
use crate::slice::{Carving, band_for};
use crate::{Control, Mesh, Result};

/// A fracture in progress, for callers that spread one over several frames.
///
/// ```
/// # let mesh = hullsmith::Mesh::new(&[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// use hullsmith::{FractureParams, Fracturer};
///
/// let mut fracturer = Fracturer::new(&mesh, &FractureParams::default().pieces(8))?;
/// while !fracturer.advance(std::time::Duration::from_millis(2))? {
///     // Draw a frame.
/// }
/// assert_eq!(fracturer.finish()?.len(), 8);
/// # Ok::<(), hullsmith::Error>(())
/// ```
pub struct Fracturer {
    tools: Tools,
    /// The last is next.
    tasks: Vec<Task>,
    /// Each with its place in the result.
    done: Vec<(Vec<u32>, Piece)>,
    separated: bool,
}

struct Tools {
    params: FractureParams,
    colliders: Option<Colliders>,
    band: f64,
    control: Control,
    /// How many pieces are finished, and about how many there will be.
    progress: (AtomicUsize, usize),
}

struct Task {
    place: Vec<u32>,
    work: Work,
}

enum Work {
    Start(Lump),
    /// Cut the largest piece by a random plane.
    Chop {
        pieces: Vec<Piece>,
        rng: Rng,
        failures: usize,
    },
    /// Halve a group of cells, and trim the carving to each half.
    Share(Carving, Origin, Vec<Territory>),
    /// Keep what is below the last of these walls.
    Carve(Carving, Origin, Vec<HalfSpace>),
    /// Cut by the last of these planes, and keep both sides.
    Cut(Lump, Vec<HalfSpace>),
    Fit(Piece),
    Done(Piece),
}

/// Cuts in a row that may fail to add a piece before the plane pattern gives up.
const MOST_FAILURES: usize = 64;

impl Fracturer {
    /// A fracture of `mesh` that has not begun.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn new(mesh: &Mesh, params: &FractureParams) -> Result<Self> {
        Self::of(Lump::of(mesh), params.clone(), Work::Start)
    }

    /// A further fracture of `piece`. At the depth limit it gives the piece back whole.
    ///
    /// # Errors
    ///
    /// If a setting is out of range.
    pub fn again(piece: &Piece, params: &FractureParams) -> Result<Self> {
        let start = |lump| {
            if piece.depth() < params.max_depth { Work::Start(lump) } else { Work::Done(piece.clone()) }
        };
        Self::of(piece.clone().into_lump(), params.clone(), start)
    }

    pub(super) fn slicing(lump: Lump, planes: Vec<HalfSpace>, slice: &SliceParams) -> Result<Self> {
        Self::of(lump, FractureParams::default().pieces(planes.len() + 1).slice(slice.clone()), |lump| {
            Work::Cut(lump, planes)
        })
    }

    fn of(lump: Lump, params: FractureParams, first: impl FnOnce(Lump) -> Work) -> Result<Self> {
        params.validate()?;
        let tools = Tools {
            colliders: Colliders::new(&params.slice, lump.origin.diagonal)?,
            band: band_for(&lump.mesh.bounds()),
            control: Control::new(),
            progress: (AtomicUsize::new(0), params.count()),
            params,
        };
        Ok(Self {
            tools,
            tasks: vec![Task { place: Vec::new(), work: first(lump) }],
            done: Vec::new(),
            separated: false,
        })
    }

    pub(crate) fn with_control(mut self, control: &Control) -> Self {
        self.tools.control = control.clone();
        self
    }

    /// Makes one cut, or fits one piece's hulls, and returns whether the fracture is complete.
    ///
    /// # Errors
    ///
    /// As [`fracture`](crate::fracture).
    pub fn step(&mut self) -> Result<bool> {
        match self.tasks.pop() {
            Some(Task { place, work: Work::Done(piece) }) => self.done.push((place, piece)),
            Some(task) => self.tasks.extend(self.tools.run(task)?),
            None if self.separated => {}
            None => {
                self.done.sort_by(|a, b| a.0.cmp(&b.0));
                let (places, mut pieces): (Vec<_>, Vec<_>) = self.done.drain(..).unzip();
                self.tools
                    .colliders
                    .iter()
                    .try_for_each(|colliders| colliders.separate(&mut pieces, &self.tools.control))?;
                self.tools.control.reach(1.0)?;
                (self.done, self.separated) = (places.into_iter().zip(pieces).collect(), true);
            }
        }
        Ok(self.separated)
    }

    /// Steps at least once, and until `budget` has passed. Returns whether the fracture is complete.
    ///
    /// # Errors
    ///
    /// As [`fracture`](crate::fracture).
    pub fn advance(&mut self, budget: Duration) -> Result<bool> {
        let start = Instant::now();
        while !self.step()? && start.elapsed() < budget {}
        Ok(self.separated)
    }

    /// Does all that is left, in the current rayon pool, and returns the pieces, largest first.
    ///
    /// # Errors
    ///
    /// As [`fracture`](crate::fracture).
    pub fn finish(mut self) -> Result<Vec<Piece>> {
        // Entering the pool once spares every task the hand-over from this thread.
        let tasks = std::mem::take(&mut self.tasks);
        self.tasks = rayon::scope(|_| self.tools.run_all(tasks))?;
        while !self.step()? {}
        let mut pieces: Vec<Piece> = self.done.into_iter().map(|(_, piece)| piece).collect();
        pieces.sort_by(|a, b| b.mass.volume.total_cmp(&a.mass.volume));
        Ok(pieces)
    }
}

impl Tools {
    /// Runs tasks, and those that follow from them, until only finished pieces are left.
    fn run_all(&self, mut tasks: Vec<Task>) -> Result<Vec<Task>> {
        while let [Task { work, .. }] = &tasks[..]
            && !matches!(work, Work::Done(_))
        {
            tasks = self.run(tasks.remove(0))?;
        }
        if tasks.len() < 2 {
            return Ok(tasks);
        }
        let results: Vec<_> =
            tasks.into_par_iter().with_max_len(1).map(|task| self.run_all(vec![task])).collect();
        Ok(results.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn run(&self, Task { place, work }: Task) -> Result<Vec<Task>> {
        self.control.check()?;
        let next = match work {
            Work::Start(lump) => vec![self.start(lump)],
            Work::Chop { pieces, rng, failures } => self.chop(pieces, rng, failures),
            Work::Share(carving, origin, cells) => self.share(carving, origin, cells),
            Work::Carve(carving, origin, walls) => self.carve(carving, origin, walls),
            Work::Cut(lump, mut planes) => match planes.pop() {
                Some(plane) => {
                    self.cut(lump, &plane).into_iter().map(|half| Work::Cut(half, planes.clone())).collect()
                }
                None => self.weigh(lump),
            },
            Work::Fit(mut piece) => {
                self.colliders.iter().try_for_each(|colliders| colliders.fit(&mut piece, &self.control))?;
                let (done, expected) = (self.progress.0.fetch_add(1, Relaxed) + 1, self.progress.1);
                self.control.reach(0.9 * (done as f32 / expected as f32).min(1.0))?;
                vec![Work::Done(piece)]
            }
            done @ Work::Done(_) => vec![done],
        };
        let branches = next.len() > 1;
        let task = |(index, work)| Task {
            place: place.iter().copied().chain(branches.then_some(index)).collect(),
            work,
        };
        Ok((0..).zip(next).map(task).collect())
    }

    fn weigh(&self, lump: Lump) -> Vec<Work> {
        lump.into_pieces(self.params.slice.islands).into_iter().map(Work::Fit).collect()
    }

    fn cut(&self, Lump { mesh, origin }: Lump, plane: &HalfSpace) -> Vec<Lump> {
        let halves = mesh.halves(plane, self.band, self.params.slice.cap.as_ref());
        let lump = |(mesh, wall): (Option<Mesh>, HalfSpace)| {
            Some(Lump { mesh: mesh?, origin: origin.clone().behind(&wall, halves.uncapped) })
        };
        halves.meshes.into_iter().zip(plane.both_sides()).filter_map(lump).collect()
    }

    fn carve(&self, carving: Carving, mut origin: Origin, mut walls: Vec<HalfSpace>) -> Vec<Work> {
        let cap = self.params.slice.cap.as_ref();
        while let Some(wall) = walls.pop() {
            if carving.reaches(&wall, self.band) {
                let Some((rest, open)) = carving.below(&wall, self.band) else { return Vec::new() };
                return vec![Work::Carve(rest, origin.behind(&wall, cap.map_or(0, |_| open)), walls)];
            }
            origin = origin.behind(&wall, 0);
        }
        self.weigh(Lump { mesh: carving.into_mesh(cap), origin })
    }

    fn start(&self, mut lump: Lump) -> Work {
        let FractureParams { pieces, pattern, seed, slice, .. } = &self.params;
        let mut rng = Rng::with_seed(*seed);
        lump.origin.depth += 1;
        if let Pattern::Planes { .. } = pattern {
            return Work::Chop { pieces: lump.into_pieces(slice.islands), rng, failures: 0 };
        }
        let (sites, bounds) = (sites(&lump.mesh, pattern, *pieces, &mut rng), lump.mesh.bounds());
        let cells = sites.par_iter().map(|site| territory(site, &sites, &bounds)).collect();
        Work::Share(Carving::new(lump.mesh), lump.origin, cells)
    }

    fn chop(&self, mut pieces: Vec<Piece>, mut rng: Rng, failures: usize) -> Vec<Work> {
        let (count, largest) = (pieces.len(), argmax(0..pieces.len(), |&index| pieces[index].mass.volume));
        let (Some(largest), Pattern::Planes { axes }, true) =
            (largest, &self.params.pattern, count < self.params.pieces && failures < MOST_FAILURES)
        else {
            return pieces.into_iter().map(Work::Fit).collect();
        };
        let piece = pieces.swap_remove(largest);
        // Of two random normals, the one along which the piece is longer leaves fewer slivers.
        let size = piece.mesh.bounds().size();
        let normals = [(); 2].map(|()| {
            unit(
                random_direction(&mut rng)
                    .zip_map(&Vec3::from(axes.map(f64::from)), |part, allowed| part * allowed),
            )
        });
        let normal = argmax(normals, |normal| normal.component_mul(&size).norm()).unwrap_or(normals[0]);
        let vertex = Vec3::from(piece.mesh.positions()[rng.usize(..piece.mesh.positions().len())]);
        let plane = HalfSpace::through(&Vec3::from(piece.mass.center).lerp(&vertex, 0.3 * rng.f64()), normal);
        let halves = self.cut(piece.into_lump(), &plane);
        pieces.extend(halves.into_iter().flat_map(|half| half.into_pieces(self.params.slice.islands)));
        let failures = if pieces.len() > count { 0 } else { failures + 1 };
        vec![Work::Chop { pieces, rng, failures }]
    }

    fn share(&self, carving: Carving, origin: Origin, mut cells: Vec<Territory>) -> Vec<Work> {
        if cells.len() <= 1 {
            return vec![Work::Carve(
                carving,
                origin,
                cells.pop().map(|cell| cell.walls).unwrap_or_default(),
            )];
        }
        let axis = Bounds::of(cells.iter().map(|cell| &cell.site)).size().imax();
        cells.sort_by(|a, b| a.site[axis].total_cmp(&b.site[axis]));
        let upper = cells.split_off(cells.len() / 2);
        let trimmed = |(cells, sign): (Vec<Territory>, f64)| {
            let bounds = cells
                .iter()
                .fold(Bounds::EMPTY, |all, cell| all.union(&cell.bounds))
                .grown(1e-3 * origin.diagonal);
            let plane =
                HalfSpace::through(if sign > 0.0 { &bounds.max } else { &bounds.min }, Vec3::ith(axis, sign));
            // The trim lies beyond every cell, so nothing of it is left in the pieces.
            Some(Work::Share(carving.below(&plane, self.band)?.0, origin.clone(), cells))
        };
        [(cells, 1.0), (upper, -1.0)].into_par_iter().filter_map(trimmed).collect()
    }
}
