//! Hulls for the pieces of a larger mesh, which must stay on their sides of the cuts that made them.

mod enclose;
mod hints;
mod inherit;
mod kernel;
mod parting;
mod search;
mod settings;
mod single;

pub(crate) use inherit::Descent;
pub(crate) use parting::{Owned, Parting};
pub(crate) use settings::PieceParams;

use self::inherit::inherited;
use self::search::Search;
use self::single::single_hull;
use crate::geometry::HalfSpace;
use crate::slice::Body;
use crate::{Control, Hull, Result};

/// The work on hulls that cover one piece, with its cavities empty.
#[derive(Default)]
pub(crate) struct Fitting(Option<Box<Search>>);

impl Fitting {
    /// Works on, and returns the hulls once they are found. They stay behind `walls`. Every call must
    /// be given the same piece.
    pub fn step(
        &mut self,
        body: &Body,
        walls: &[HalfSpace],
        descent: Option<&Descent>,
        settings: &PieceParams,
        control: &Control,
    ) -> Result<Option<Vec<Hull>>> {
        control.check()?;
        if let Some(search) = &mut self.0 {
            return search.step(walls, settings, control);
        }
        if let Some(hull) = single_hull(body, walls, settings) {
            return Ok(Some(vec![hull]));
        }
        if let Some(hulls) = descent.and_then(|descent| inherited(descent, body, walls, &settings.params)) {
            return Ok(Some(hulls));
        }
        self.0 = Some(Box::new(Search::new(body, &settings.params)));
        Ok(None)
    }
}
