//! A fracture as a list of small tasks, which may run one at a time or all at once.
//!
//! No task depends on another's timing, and each has a place in the order of the pieces, so the
//! result is the same either way.

use std::time::{Duration, Instant};

use fastrand::Rng;
use rayon::prelude::*;

use super::colliders::Colliders;
use super::piece::Lump;
use super::sites::{Territory, sites, territory};
use super::{FractureParams, Pattern, Piece, SliceParams};
use crate::geometry::{Bounds, HalfSpace, Vec3, argmax, random_direction, unit};
use crate::slice::{Keep, band_for};
use crate::{Mesh, Result};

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
    /// Halve a group of cells, and trim the lump to each half.
    Share(Lump, Vec<Territory>),
    /// Cut by the last of these walls, and keep what `Keep` says.
    Cut(Lump, Vec<HalfSpace>, Keep),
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
        Self::of(lump, FractureParams::default().slice(slice.clone()), |lump| {
            Work::Cut(lump, planes, Keep::Both)
        })
    }

    fn of(lump: Lump, params: FractureParams, first: impl FnOnce(Lump) -> Work) -> Result<Self> {
        params.validate()?;
        let tools = Tools {
            colliders: Colliders::new(&params.slice, lump.origin.diagonal)?,
            band: band_for(&lump.mesh.bounds()),
            params,
        };
        Ok(Self {
            tools,
            tasks: vec![Task { place: Vec::new(), work: first(lump) }],
            done: Vec::new(),
            separated: false,
        })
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
                self.tools.colliders.iter().try_for_each(|colliders| colliders.separate(&mut pieces))?;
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
        self.tasks = self.tools.run_all(std::mem::take(&mut self.tasks))?;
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
        let next = match work {
            Work::Start(lump) => vec![self.start(lump)],
            Work::Chop { pieces, rng, failures } => self.chop(pieces, rng, failures),
            Work::Share(lump, cells) => self.share(&lump, cells),
            Work::Cut(lump, mut walls, keep) => match walls.pop() {
                Some(wall) => self
                    .cut(lump, &wall, keep)
                    .into_iter()
                    .map(|half| Work::Cut(half, walls.clone(), keep))
                    .collect(),
                None => lump.into_pieces(self.params.slice.islands).into_iter().map(Work::Fit).collect(),
            },
            Work::Fit(mut piece) => {
                self.colliders.iter().try_for_each(|colliders| colliders.fit(&mut piece))?;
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

    fn cut(&self, Lump { mesh, origin }: Lump, plane: &HalfSpace, keep: Keep) -> Vec<Lump> {
        let halves = mesh.halves(plane, self.band, self.params.slice.cap.as_ref(), keep);
        let lump = |(mesh, wall): (Option<Mesh>, HalfSpace)| {
            let mut origin = origin.clone();
            origin.walls.push((wall.normal.into(), wall.offset));
            origin.uncapped += halves.uncapped;
            Some(Lump { mesh: mesh?, origin })
        };
        halves
            .meshes
            .into_iter()
            .zip(plane.both_sides())
            .take(if keep == Keep::Both { 2 } else { 1 })
            .filter_map(lump)
            .collect()
    }

    fn start(&self, mut lump: Lump) -> Work {
        let FractureParams { pieces, pattern, seed, slice, .. } = &self.params;
        let mut rng = Rng::with_seed(*seed);
        lump.origin.depth += 1;
        if let Pattern::Planes { .. } = pattern {
            return Work::Chop { pieces: lump.into_pieces(slice.islands), rng, failures: 0 };
        }
        let (sites, bounds) = (sites(&lump.mesh, pattern, *pieces, &mut rng), lump.mesh.bounds());
        Work::Share(lump, sites.par_iter().map(|site| territory(site, &sites, &bounds)).collect())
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
        let halves = self.cut(piece.into_lump(), &plane, Keep::Both);
        pieces.extend(halves.into_iter().flat_map(|half| half.into_pieces(self.params.slice.islands)));
        let failures = if pieces.len() > count { 0 } else { failures + 1 };
        vec![Work::Chop { pieces, rng, failures }]
    }

    fn share(&self, lump: &Lump, mut cells: Vec<Territory>) -> Vec<Work> {
        if cells.len() <= 2 {
            let walls = if cells.is_empty() {
                vec![Vec::new()]
            } else {
                cells.into_iter().map(|cell| cell.walls).collect()
            };
            return walls.into_iter().map(|walls| Work::Cut(lump.clone(), walls, Keep::Below)).collect();
        }
        let axis = Bounds::of(cells.iter().map(|cell| &cell.site)).size().imax();
        cells.sort_by(|a, b| a.site[axis].total_cmp(&b.site[axis]));
        let upper = cells.split_off(cells.len() / 2);
        let trimmed = |(cells, sign): (Vec<Territory>, f64)| {
            let bounds = cells
                .iter()
                .fold(Bounds::EMPTY, |all, cell| all.union(&cell.bounds))
                .grown(1e-3 * lump.origin.diagonal);
            let plane =
                HalfSpace::through(if sign > 0.0 { &bounds.max } else { &bounds.min }, Vec3::ith(axis, sign));
            // The trim lies beyond every cell, so nothing of it is left in the pieces.
            let mesh = lump
                .mesh
                .clone()
                .halves(&plane, self.band, self.params.slice.cap.as_ref(), Keep::Below)
                .meshes
                .into_iter()
                .next()??;
            Some(Work::Share(Lump { mesh, origin: lump.origin.clone() }, cells))
        };
        [(cells, 1.0), (upper, -1.0)].into_iter().filter_map(trimmed).collect()
    }
}
