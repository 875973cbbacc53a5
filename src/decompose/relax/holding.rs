//! What each cell of an attempt holds of the solid, and whether its hull is proved.

use std::sync::Arc;

use rayon::prelude::*;

use super::share::{Share, Sharing, Side};
use crate::decompose::fit::{Misfit, Tolerance};
use crate::decompose::model::{Cluster, Fragment, Part};

#[derive(Default)]
pub(super) struct Holding {
    pub fragments: Vec<Arc<Fragment>>,
    pub proof: Proof,
    /// How often the cell had moved when the fragments were last shared out.
    pub moves: usize,
}

#[derive(Default)]
pub(super) enum Proof {
    /// The fragments are those of the member that the cell was made around.
    Unchanged,
    /// They lie within some that fit.
    Shrunk,
    Fits(Box<Cluster>),
    #[default]
    Open,
}

impl Holding {
    fn part(&self) -> Part {
        self.fragments.iter().cloned().collect()
    }

    /// The cluster of its fragments, unless it is unchanged or empty.
    pub fn into_cluster(self, tolerance: &Tolerance) -> Option<Cluster> {
        match self.proof {
            Proof::Fits(cluster) => Some(*cluster),
            Proof::Shrunk if !self.fragments.is_empty() => Some(Cluster::trusted(tolerance, self.part())),
            _ => None,
        }
    }
}

/// Takes the fragments of the `stale` holdings, and the `homeless` ones, to the cells with these `sides`. Returns
/// those that no cell holds, which go to the nearest.
pub(super) fn share_out(
    tolerance: &Tolerance,
    holdings: &mut [Holding],
    sides: &[Vec<Side>],
    stale: Vec<usize>,
    homeless: Vec<Arc<Fragment>>,
) -> Vec<Arc<Fragment>> {
    let mut given: Vec<_> = homeless.into_iter().map(|fragment| (fragment, None)).collect();
    for cell in stale {
        given.extend(holdings[cell].fragments.drain(..).map(|fragment| (fragment, Some(cell))));
    }
    let sharing = Sharing { solid: tolerance.solid, cells: sides };
    let shared: Vec<_> =
        given.par_iter().map(|(fragment, home)| sharing.share_out(fragment, *home)).collect();
    let mut strays = Vec::new();
    for ((_, home), shares) in given.iter().zip(shared) {
        if let Some(home) = *home
            && shares.iter().any(|share| share.cell != home || shares.len() > 1)
            && !matches!(holdings[home].proof, Proof::Open)
        {
            holdings[home].proof = Proof::Shrunk;
        }
        for Share { cell, fragment, is_stray } in shares {
            strays.extend(is_stray.then(|| fragment.clone()));
            holdings[cell].fragments.push(fragment);
            if Some(cell) != *home {
                holdings[cell].proof = Proof::Open;
            }
        }
    }
    strays
}

/// Proves the holdings that have grown, and returns those whose hulls do not fit.
pub(super) fn prove(tolerance: &Tolerance, holdings: &mut [Holding]) -> Vec<(usize, Misfit)> {
    let is_open =
        |(_, own): &(usize, &mut Holding)| matches!(own.proof, Proof::Open) && !own.fragments.is_empty();
    let open: Vec<_> = holdings.iter_mut().enumerate().filter(is_open).collect();
    let misfit = |(cell, holding): (usize, &mut Holding)| {
        let proved =
            Cluster::of(tolerance, holding.part()).map(|cluster| holding.proof = Proof::Fits(cluster.into()));
        Some((cell, proved.err()?))
    };
    open.into_par_iter().with_max_len(1).filter_map(misfit).collect()
}
