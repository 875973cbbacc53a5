//! A fracture as stages of small tasks, which may run one at a time or all at once.
//!
//! No task depends on another's timing, and each has a place in the order of the pieces, so the
//! result is the same either way.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::colliders::{Group, Parent};
use super::cutting::{Cutting, Offcut};
use super::joining::{Draft, grouped};
use super::lump::Origin;
use super::params::{FractureParams, SliceParams};
use super::piece::Piece;
use super::preparation::{Preparation, Prepared};
use super::relief::Relief;
use crate::decompose::PieceParams;
use crate::error::require;
use crate::geometry::{Bounds, HalfSpace};
use crate::pace::Pace;
use crate::slice::Body;
use crate::solid::Detail;
use crate::{Cap, Control, Error, Mesh, Plane, Result};

/// The progress once the cuts are made.
const CUT: f32 = 0.3;

/// A fracture or a slice in progress, for callers that spread one over several frames.
///
/// ```
/// # let mesh = hullsmith::Mesh::new(&[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// use hullsmith::{FractureParams, Fracturer};
///
/// let mut fracturer = Fracturer::new(&mesh, &FractureParams::default().pieces(8))?;
/// let mut pieces = Vec::new();
/// while !fracturer.advance(std::time::Duration::from_millis(2))? {
///     pieces.extend(fracturer.take_finished());
///     // Draw a frame.
/// }
/// pieces.extend(fracturer.finish()?);
/// assert_eq!(pieces.len(), 8);
/// # Ok::<(), hullsmith::Error>(())
/// ```
pub struct Fracturer {
    params: FractureParams,
    /// If given, these make the cuts in place of the pattern.
    planes: Option<Vec<HalfSpace>>,
    cap: Cap,
    colliders: Option<PieceParams>,
    parent: Option<Parent>,
    diagonal: f64,
    control: Control,
    stage: Stage,
    /// The caller's mesh, if it had to be rebuilt. It is drawn if nothing comes off it.
    source: Option<Mesh>,
    /// Whether to keep the rebuilt mesh instead, so that it can be cut later.
    pub(super) is_preparing: bool,
    relief: Option<Relief>,
    /// How many pieces are finished, and how many there will be.
    progress: (AtomicUsize, usize),
    finished: Vec<Piece>,
}

enum Stage {
    Preparing(Box<Preparation>),
    Cutting(Cutting),
    Drafting(VecDeque<Vec<Offcut>>, Vec<Draft>),
    /// Measuring the room for rough faces.
    Surveying(VecDeque<usize>, Vec<Draft>),
    Fitting(VecDeque<Group>),
    Complete,
    /// With the error's message.
    Failed(String),
}

impl Fracturer {
    /// A fracture of `mesh` that has not begun.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the work would not fit the memory limit.
    pub fn new(mesh: &Mesh, params: &FractureParams) -> Result<Self> {
        Self::of_mesh(mesh, None, params.clone())
    }

    /// A further fracture of `piece`. At the depth limit it gives the piece back whole.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn again(piece: &Piece, params: &FractureParams) -> Result<Self> {
        let mut fracturer = Self::of_piece(piece, None, params.clone())?;
        if piece.depth() >= params.max_depth {
            fracturer.stage = Stage::Complete;
            fracturer.finished.push(piece.clone());
        }
        Ok(fracturer)
    }

    /// A [`slice`](crate::slice()) of `mesh` that has not begun.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if there are over 1,000 planes.
    pub fn slicing(mesh: &Mesh, planes: &[Plane], params: &SliceParams) -> Result<Self> {
        let (planes, params) = ordered(planes, params)?;
        Self::of_mesh(mesh, Some(planes), params)
    }

    /// The same for a [`Piece::slice`].
    ///
    /// # Errors
    ///
    /// As [`slicing`](Self::slicing).
    pub fn slicing_again(piece: &Piece, planes: &[Plane], params: &SliceParams) -> Result<Self> {
        let (planes, params) = ordered(planes, params)?;
        Self::of_piece(piece, Some(planes), params)
    }

    fn of_mesh(mesh: &Mesh, planes: Option<Vec<HalfSpace>>, params: FractureParams) -> Result<Self> {
        let own = mesh.without_unused_vertices();
        let bounds = own.points().fold(Bounds::EMPTY, |bounds, point| bounds.with(&point));
        let depth = u32::from(planes.is_none());
        let origin = Origin { diagonal: bounds.diagonal(), depth, walls: Vec::new(), sheet_weight: 0.0 };
        let mut fracturer = Self::idle(mesh, origin.diagonal, planes, params)?;
        fracturer.stage = Stage::Preparing(Preparation::new(own, &bounds, origin));
        Ok(fracturer)
    }

    fn of_piece(piece: &Piece, planes: Option<Vec<HalfSpace>>, params: FractureParams) -> Result<Self> {
        let depth = piece.depth().saturating_add(u32::from(planes.is_none()));
        let origin = Origin { depth, ..piece.origin.clone() };
        let mut fracturer = Self::idle(&piece.mesh, origin.diagonal, planes, params)?;
        let asked = fracturer.colliders.as_ref().and_then(PieceParams::only_tolerance);
        // The many small pieces of a fracture get fewer hulls if they are fitted from nothing.
        if fracturer.planes.is_some() && piece.tolerance.zip(asked).is_some_and(|(kept, asked)| kept <= asked)
        {
            fracturer.parent = Some(Parent { hulls: piece.hulls.clone(), walls: origin.walls.len() });
        }
        fracturer.stage = match piece.lump() {
            Some(lump) => fracturer.cutting(lump.body, origin),
            None => Stage::Preparing(Preparation::new(
                piece.mesh.without_unused_vertices(),
                &piece.mesh.bounds(),
                origin,
            )),
        };
        Ok(fracturer)
    }

    fn idle(
        mesh: &Mesh,
        diagonal: f64,
        planes: Option<Vec<HalfSpace>>,
        mut params: FractureParams,
    ) -> Result<Self> {
        params.validate()?;
        params.slice = params.slice.in_mesh_units()?;
        params.slice.check_memory(mesh, params.count())?;
        let SliceParams { colliders, decomposition, .. } = &params.slice;
        let colliders = colliders.as_ref().map(|own| PieceParams::new(own, decomposition.as_ref(), diagonal));
        Ok(Self {
            colliders: colliders.transpose()?,
            cap: params.slice.working_cap(),
            params,
            planes,
            parent: None,
            diagonal,
            control: Control::new(),
            stage: Stage::Complete,
            source: None,
            is_preparing: false,
            relief: None,
            progress: (AtomicUsize::new(0), 0),
            finished: Vec::new(),
        })
    }

    pub(crate) fn with_control(mut self, control: &Control) -> Self {
        self.control = control.clone();
        self
    }

    /// Does one small task, such as cutting out a cell or fitting a hull, and returns whether the
    /// fracture is complete.
    ///
    /// # Errors
    ///
    /// As [`fracture`](crate::fracture). After an error, every later call fails too.
    pub fn step(&mut self) -> Result<bool> {
        self.step_at(Pace::OneTask)
    }

    /// Steps at least once, and until `budget` has passed. Returns whether the fracture is complete. Bare
    /// WebAssembly has no clock, so there this is one step.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn advance(&mut self, budget: Duration) -> Result<bool> {
        if cfg!(all(target_family = "wasm", target_os = "unknown")) {
            return self.step();
        }
        let start = Instant::now();
        loop {
            let is_complete = self.step()?;
            if is_complete || start.elapsed() >= budget {
                return Ok(is_complete);
            }
        }
    }

    /// Takes out the pieces that are finished so far. No later step changes them.
    pub fn take_finished(&mut self) -> Vec<Piece> {
        std::mem::take(&mut self.finished)
    }

    /// Does all that is left, in the current rayon pool, and returns the pieces that have not been
    /// taken, largest first.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn finish(mut self) -> Result<Vec<Piece>> {
        // Entering the pool once spares every task the hand-over from this thread.
        rayon::scope(|_| {
            while !self.step_at(Pace::AllWaiting)? {}
            Ok::<(), Error>(())
        })?;
        self.finished.sort_by(|a, b| b.mass.volume.total_cmp(&a.mass.volume));
        Ok(self.finished)
    }

    fn step_at(&mut self, pace: Pace) -> Result<bool> {
        if let Stage::Failed(message) = &self.stage {
            return Err(Error::argument("fracturer", format!("an earlier step failed: {message}")));
        }
        let stage = std::mem::replace(&mut self.stage, Stage::Complete);
        match self.control.check().and_then(|()| self.after(stage, pace)) {
            Ok(next) => self.stage = next,
            Err(error) => {
                self.stage = Stage::Failed(error.to_string());
                return Err(error);
            }
        }
        Ok(matches!(self.stage, Stage::Complete))
    }

    /// Works on `stage`, and returns it or the next.
    fn after(&mut self, stage: Stage, pace: Pace) -> Result<Stage> {
        Ok(match stage {
            Stage::Preparing(preparation) => match preparation.step(&self.cap, self.opening(), pace) {
                Prepared::Not(preparation) => Stage::Preparing(preparation),
                Prepared::Ready(ready) => {
                    let (body, origin, source) = *ready;
                    self.source = source.filter(|_| !self.is_preparing);
                    self.cutting(body, origin)
                }
            },
            Stage::Cutting(mut cutting) => {
                match cutting.step(&self.params, &self.cap, pace, &self.control)? {
                    true => self.drafting(cutting)?,
                    false => Stage::Cutting(cutting),
                }
            }
            Stage::Drafting(mut waiting, mut drafts) => {
                drafts.extend(pace.run(&mut waiting, Draft::new));
                if waiting.is_empty() { self.surveying(drafts)? } else { Stage::Drafting(waiting, drafts) }
            }
            Stage::Surveying(mut waiting, drafts) => {
                if let Some(relief) = &mut self.relief {
                    let surveys =
                        pace.run(&mut waiting, |draft| relief.survey(drafts[draft].lump(), &self.cap));
                    surveys.into_iter().for_each(|survey| relief.record(survey));
                }
                if waiting.is_empty() { self.fitting(drafts) } else { Stage::Surveying(waiting, drafts) }
            }
            Stage::Fitting(groups) => self.fit(groups, pace)?,
            Stage::Complete | Stage::Failed(_) => stage,
        })
    }

    /// The widest opening of a shell that is inside out, and not a room.
    fn opening(&self) -> f64 {
        let tolerance = |own: &PieceParams| own.params.tolerance.share_of(self.diagonal);
        self.colliders.as_ref().map_or(Detail::COARSE.opening, tolerance)
    }

    fn cutting(&mut self, whole: Body, origin: Origin) -> Stage {
        Stage::Cutting(Cutting::new(whole, origin, self.planes.take(), &self.params))
    }

    fn drafting(&mut self, mut cutting: Cutting) -> Result<Stage> {
        let offcuts = std::mem::take(&mut cutting.offcuts);
        self.control.reach(CUT)?;
        let pieces = grouped(offcuts, self.params.least_volume(self.diagonal), self.params.slice.islands);
        if pieces.len() > 1 {
            self.source = None;
            return Ok(Stage::Drafting(pieces.into(), Vec::new()));
        }
        let whole = cutting.into_whole();
        if whole.body.triangle_count() == 0 {
            return Err(Error::EmptyMesh);
        }
        Ok(self.fitting(vec![Draft::whole(whole)]))
    }

    fn surveying(&mut self, drafts: Vec<Draft>) -> Result<Stage> {
        let Some(roughness) = &self.params.slice.roughness else { return Ok(self.fitting(drafts)) };
        self.relief = Some(Relief::new(roughness, drafts.iter().map(Draft::lump), &self.cap)?);
        Ok(Stage::Surveying((0..drafts.len()).collect(), drafts))
    }

    fn fitting(&mut self, drafts: Vec<Draft>) -> Stage {
        self.progress.1 = drafts.len();
        Stage::Fitting(Group::all_of(drafts, self.colliders.as_ref()))
    }

    fn fit(&mut self, mut groups: VecDeque<Group>, pace: Pace) -> Result<Stage> {
        for outcome in pace.run(&mut groups, |group| self.advance_group(group, pace)) {
            match outcome? {
                Ok(pieces) => self.finished.extend(pieces),
                Err(unfinished) => groups.push_front(unfinished),
            }
        }
        if !groups.is_empty() {
            return Ok(Stage::Fitting(groups));
        }
        if let Some(source) = self.source.take() {
            let whole = self.finished.pop();
            self.finished.extend(whole.map(|piece| piece.drawn_as(source)));
        }
        self.control.reach(1.0).map(|()| Stage::Complete)
    }

    /// The group's pieces, or the group if it needs more steps.
    fn advance_group(&self, mut group: Group, pace: Pace) -> Result<Result<Vec<Piece>, Group>> {
        let fitted = loop {
            match group.step(self.colliders.as_ref(), self.parent.as_ref(), pace, &self.control.silent())? {
                Some(fitted) => break fitted,
                None if pace == Pace::OneTask => return Ok(Err(group)),
                None => {}
            }
        };
        let done = self.progress.0.fetch_add(fitted.len(), Relaxed);
        self.control.reach(CUT + (1.0 - CUT) * done as f32 / self.progress.1 as f32)?;
        let piece = |(draft, hulls, overlaps): (Draft, _, _)| {
            let piece = self.params.slice.finish(draft.into_lump(), self.relief.as_ref());
            // Hulls stay on the flat cut, so they do not cover a rough piece as it is drawn.
            let is_as_fitted = self.relief.is_none() && piece.solid_triangles.is_some();
            let tolerance =
                self.colliders.as_ref().filter(|_| is_as_fitted).and_then(PieceParams::only_tolerance);
            Piece { tolerance, ..piece.with_hulls(hulls, overlaps) }
        };
        Ok(Ok(fitted.into_iter().map(piece).collect()))
    }
}

/// The planes in the order in which they cut, and the settings as those of a fracture.
fn ordered(planes: &[Plane], params: &SliceParams) -> Result<(Vec<HalfSpace>, FractureParams)> {
    require(planes.len() <= 1000, "planes", "there may be at most 1,000")?;
    // Halving the list at each step keeps the tasks shallow, if the planes are in order.
    let mut order: Vec<usize> = (0..planes.len()).collect();
    order.sort_by_key(|index| std::cmp::Reverse((index + 1).trailing_zeros()));
    let params = FractureParams::default().pieces(planes.len() + 1).slice(params.clone());
    Ok((order.into_iter().map(|index| planes[index].0).collect(), params))
}
