//! The search for several hulls in one piece, a stage at a time.

use fastrand::Rng;

use super::hints::Hint;
use super::settings::PieceParams;
use crate::decompose::context::Context;
use crate::decompose::finish::{finish, in_world};
use crate::decompose::merge::merge;
use crate::decompose::model::{Cluster, Cut, Part};
use crate::decompose::pipeline;
use crate::decompose::split::split;
use crate::decompose::tuning::pipeline::HEADROOM;
use crate::geometry::{Bounds, Frame, HalfSpace};
use crate::slice::Body;
use crate::solid::Solid;
use crate::{Control, Error, Hull, Mesh, Params, Result};

pub(super) struct Search {
    mesh: Mesh,
    bounds: Bounds,
    solid: Solid,
    frame: Frame,
    stage: Stage,
}

enum Stage {
    Whole,
    Split(Vec<Cluster>),
    Merged(Vec<Cluster>),
}

impl Search {
    pub fn new(body: &Body, params: &Params) -> Self {
        let (mesh, bounds) = (body.bare(|point| *point).into_mesh(), body.bounds());
        let (solid, frame) =
            Solid::of_body(body, &bounds, params.inside(), params.piece_detail(bounds.diagonal()));
        Self { mesh, bounds, solid, frame, stage: Stage::Whole }
    }

    pub fn step(
        &mut self,
        walls: &[HalfSpace],
        settings: &PieceParams,
        control: &Control,
    ) -> Result<Option<Vec<Hull>>> {
        let (params, frame) = (&settings.params, &self.frame);
        let context = Context {
            outer_planes: walls.iter().map(|wall| frame.local_half(wall)).collect(),
            ..Context::new(params, &self.solid, frame, control)
        };
        let search = context.scaled(HEADROOM);
        let fit = match std::mem::replace(&mut self.stage, Stage::Whole) {
            Stage::Whole if !settings.is_quick => pipeline::fit(&context, params.max_hulls),
            Stage::Whole => {
                let clusters =
                    split(&search, self.first_parts(&settings.hints), usize::MAX, &mut Rng::with_seed(0));
                self.stage = Stage::Split(clusters.ok_or(Error::Cancelled)?);
                return Ok(None);
            }
            Stage::Split(clusters) => {
                self.stage = Stage::Merged(merge(&search, clusters));
                return Ok(None);
            }
            Stage::Merged(clusters) => finish(&context, clusters),
        };
        let hulls = fit.map_err(|failure| failure.in_world(frame))?.into_hulls();
        Ok(Some(in_world(hulls, &self.mesh, frame)))
    }

    /// The piece, cut wherever the middle of a hint lies in it.
    fn first_parts(&self, hints: &[Hint]) -> Vec<Part> {
        let mut parts = vec![Part::whole(&self.solid)];
        for hint in hints.iter().filter(|hint| self.bounds.holds(&hint.bounds.centre())) {
            let middle = self.frame.local(&hint.bounds.centre());
            if let Some(at) = parts
                .iter()
                .position(|part| part.bounds.holds(&middle))
                .filter(|_| self.solid.contains(&middle))
            {
                let halves =
                    parts.swap_remove(at).cut(&self.solid, &Cut::at(self.frame.local_half(&hint.plane)));
                parts.extend(halves.into_iter().filter(|half| !half.is_empty()));
            }
        }
        parts
    }
}
