//! Each piece's hulls, kept out of each other.
//!
//! The cuts keep most pieces apart. Islands have no cut between them, so where their hulls meet the
//! tolerance is made finer until they do not.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::{Piece, SliceParams};
use crate::decompose::hulls_within;
use crate::geometry::{Bounds, Frame, HalfSpace};
use crate::mesh::{is_closed, weld};
use crate::{Control, Hull, Length, Params, Region, Result};

/// An overlap shallower than this share of the diagonal is left, as islands may all but touch.
const HARMLESS: f64 = 4e-4;
const MOST_REFINEMENTS: i32 = 5;

pub(super) struct Colliders {
    /// With absolute lengths.
    params: Params,
    guides: Vec<(Bounds, Vec<HalfSpace>)>,
}

impl Colliders {
    pub fn new(slice: &SliceParams, diagonal: f64) -> Result<Option<Self>> {
        let Some(params) = &slice.colliders else { return Ok(None) };
        let guide = |hull: &Hull| (Bounds::of(&hull.points()), hull.planes());
        let guides = slice.decomposition.iter().flat_map(|parts| parts.hulls()).map(guide).collect();
        Ok(Some(Self { params: params.absolute(diagonal)?, guides }))
    }

    pub fn fit(&self, piece: &mut Piece, control: &Control) -> Result<()> {
        self.fit_with(piece, &self.params, control)
    }

    fn fit_with(&self, piece: &mut Piece, params: &Params, control: &Control) -> Result<()> {
        piece.hulls = hulls_within(
            &piece.mesh,
            params,
            &piece.origin.walls().collect::<Vec<_>>(),
            &self.guides,
            &control.silent(),
        )?;
        Ok(())
    }

    /// Refits the pieces whose hulls overlap.
    pub fn separate(&self, pieces: &mut [Piece], control: &Control) -> Result<()> {
        if self.params.margin.is_some() || self.params.max_hulls.is_some() {
            return Ok(());
        }
        let mut settings = vec![self.params.clone(); pieces.len()];
        for round in 1..=MOST_REFINEMENTS {
            let known: Vec<usize> = settings.iter().map(|params| params.regions.len()).collect();
            for (pair, overlap) in overlaps(pieces) {
                let finer = (self.params.tolerance.resolve(1.0) * 0.4f64.powi(round))
                    .max(HARMLESS * pieces[pair[0]].origin.diagonal);
                let Bounds { min, max } = overlap.grown(2.0 * finer);
                let region = (Region::Box { min: min.into(), max: max.into() }, Length::Absolute(finer));
                pair.into_iter().for_each(|piece| settings[piece].regions.push(region));
            }
            let changed: Vec<_> = pieces
                .iter_mut()
                .zip(&settings)
                .zip(known)
                .filter(|((_, params), known)| params.regions.len() > *known)
                .collect();
            if changed.is_empty() {
                break;
            }
            changed
                .into_par_iter()
                .map(|((piece, params), _)| self.fit_with(piece, params, control))
                .collect::<Vec<_>>()
                .into_iter()
                .collect::<Result<()>>()?;
        }
        Ok(())
    }
}

/// The pairs of pieces whose hulls overlap, with a box around each overlap.
fn overlaps(pieces: &[Piece]) -> Vec<([usize; 2], Bounds)> {
    let around = |hull: &Hull| Bounds::of(&hull.points());
    let mut boxes: Vec<(usize, &Hull, Bounds)> = pieces
        .iter()
        .enumerate()
        .flat_map(|(index, piece)| piece.hulls.iter().map(move |hull| (index, hull, around(hull))))
        .collect();
    boxes.sort_by(|a, b| a.2.min.x.total_cmp(&b.2.min.x));
    let (boxes, openness) = (&boxes, &vec![OnceLock::new(); pieces.len()]);
    let is_open = move |index: usize| {
        let mesh = &pieces[index].mesh;
        *openness[index].get_or_init(|| !is_closed(&weld(mesh, &Frame::around(&mesh.bounds()))))
    };
    let with_later = |at: usize| {
        let (a, ours, bounds) = boxes[at];
        let later = boxes[at + 1..].iter().take_while(move |other| other.2.min.x < bounds.max.x);
        later.filter(move |other| other.0 != a && other.2.gap(&bounds) == 0.0).filter_map(
            move |&(b, theirs, _)| {
                let scale = pieces[a].origin.diagonal;
                let parts = |wall: HalfSpace| {
                    theirs.vertices().iter().all(|&vertex| wall.height(&vertex.into()) > -HARMLESS * scale)
                };
                // The solids of open pieces may themselves overlap, and no fit would part them.
                if pieces[a].origin.walls().any(parts) || is_open(a) || is_open(b) {
                    return None;
                }
                let [ours, theirs] =
                    [ours, theirs].map(|hull| hull.clone().mapped(|point| (point - bounds.min) / scale));
                let common = theirs
                    .planes()
                    .iter()
                    .try_fold(ours, |hull, plane| hull.clipped(&plane.raised(-HARMLESS)))?;
                Some(([a, b], around(&common.mapped(|point| point * scale + bounds.min))))
            },
        )
    };
    (0..boxes.len()).into_par_iter().flat_map_iter(with_later).collect()
}
