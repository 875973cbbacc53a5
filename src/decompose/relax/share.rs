//! Shares fragments out among cells that nearly cover them. All of a fragment goes somewhere, so the
//! cover stays exact.

use std::sync::Arc;

use crate::decompose::model::{Cut, Fragment};
use crate::geometry::{EPSILON, HalfSpace, argmax};
use crate::solid::Solid;

/// A plane of a cell, and how much farther out it could lie before it let in a point to avoid.
pub(super) struct Side {
    pub plane: HalfSpace,
    pub room: f64,
}

pub(super) struct Sharing<'a> {
    pub solid: &'a Solid,
    pub cells: &'a [Vec<Side>],
}

/// A fragment and the cell that takes it.
pub(super) struct Share {
    pub cell: usize,
    pub fragment: Arc<Fragment>,
    /// Whether it lies in a gap between the cells.
    pub is_stray: bool,
}

impl Sharing<'_> {
    /// The fragment stays whole if it can, and in its `home` as far as it can, so that hulls grow least.
    pub fn share_out(&self, fragment: &Arc<Fragment>, home: Option<usize>) -> Vec<Share> {
        let mut shares = Vec::new();
        self.among(fragment, home, (0..self.cells.len()).collect(), &mut shares);
        shares
    }

    fn among(
        &self,
        fragment: &Arc<Fragment>,
        home: Option<usize>,
        mut cells: Vec<usize>,
        shares: &mut Vec<Share>,
    ) {
        let mut give = |cell, is_stray| shares.push(Share { cell, fragment: fragment.clone(), is_stray });
        let over = |plane: &HalfSpace| plane.height(&fragment.cloud.support(&plane.normal).1);
        let overhangs = |cell: usize| self.cells[cell].iter().map(|side| (side, over(&side.plane)));
        let holds = |&cell: &usize| overhangs(cell).all(|(_, height)| height <= 2.0 * EPSILON);
        if let Some(cell) = home.filter(holds) {
            return give(cell, false);
        }
        cells.retain(|&cell| self.cells[cell].iter().all(|side| over(&side.plane.flipped()) > -EPSILON));
        if let Some(cell) = cells.iter().copied().find(holds) {
            return give(cell, false);
        }
        cells.retain(|&cell| self.cells[cell].iter().all(|side| over(&side.plane.flipped()) > 2.0 * EPSILON));
        let highest = |cell: usize| argmax(overhangs(cell), |(_, height)| *height);
        let nearest =
            || argmax(cells.iter().copied(), |&cell| -highest(cell).map_or(0.0, |(_, height)| height));
        let host = home.filter(|home| cells.contains(home)).or_else(nearest);
        let Some((side, _)) = host.and_then(highest) else {
            let risk =
                |&cell: &usize| overhangs(cell).map(|(side, height)| height / side.room).fold(0.0, f64::max);
            return give(argmax(0..self.cells.len(), |cell| -risk(cell)).unwrap_or_default(), true);
        };
        let [inner, outer] = fragment.cut(self.solid, &Cut::at(side.plane)).map(|half| half.map(Arc::new));
        inner.inspect(|inner| self.among(inner, host, cells.clone(), shares));
        cells.retain(|&cell| Some(cell) != host);
        outer.inspect(|outer| self.among(outer, None, cells, shares));
    }
}
