//! Slicing and fracture: closed, textured pieces with mass and colliders.

mod colliders;
mod fracturer;
mod params;
mod piece;
mod sites;

pub use fracturer::Fracturer;
pub use params::{FractureParams, Pattern, SliceParams};
pub use piece::Piece;

use self::piece::Lump;
use crate::error::require;
use crate::{Control, Mesh, Plane, Result};

/// Cuts `mesh` by every one of `planes`, and returns the pieces, largest first.
///
/// A closed mesh gives closed pieces. A plane that misses leaves the mesh whole.
///
/// ```
/// use hullsmith::{Mesh, Plane, SliceParams, slice};
///
/// let mesh = Mesh::new(&[[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]], &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// let plane = Plane::new([0.0, 0.0, 1.0], 1.0)?;
/// let pieces = slice(&mesh, &[plane], &SliceParams::default())?;
/// let tip = pieces[1].mass_properties();
/// assert!(plane.height(tip.center) > 0.0 && (tip.volume - 1.0 / 6.0).abs() < 1e-12);
/// # Ok::<(), hullsmith::Error>(())
/// ```
///
/// # Errors
///
/// If a setting is out of range, there are over 1,000 planes, or hulls cannot be made as
/// [`decompose`](crate::decompose) would say.
pub fn slice(mesh: &Mesh, planes: &[Plane], params: &SliceParams) -> Result<Vec<Piece>> {
    slice_with(mesh, planes, params, &Control::new())
}

/// As [`slice()`], with progress and cancelling.
///
/// # Errors
///
/// Those of [`slice()`], and [`Error::Cancelled`](crate::Error::Cancelled).
pub fn slice_with(
    mesh: &Mesh,
    planes: &[Plane],
    params: &SliceParams,
    control: &Control,
) -> Result<Vec<Piece>> {
    slicer(Lump::of(mesh), planes, params)?.with_control(control).finish()
}

fn slicer(lump: Lump, planes: &[Plane], params: &SliceParams) -> Result<Fracturer> {
    require(planes.len() <= 1000, "planes", "there may be at most 1,000")?;
    // Halving the list at each step keeps the tasks shallow, if the planes are in order.
    let mut order: Vec<usize> = (0..planes.len()).collect();
    order.sort_by_key(|index| (index + 1).trailing_zeros());
    Fracturer::slicing(lump, order.into_iter().map(|index| planes[index].0).collect(), params)
}

/// Breaks `mesh` into pieces, largest first. [`Fracturer`] does the same a step at a time.
///
/// # Errors
///
/// If a setting is out of range, or hulls cannot be made as [`decompose`](crate::decompose) would say.
pub fn fracture(mesh: &Mesh, params: &FractureParams) -> Result<Vec<Piece>> {
    Fracturer::new(mesh, params)?.finish()
}

/// As [`fracture`], with progress and cancelling.
///
/// # Errors
///
/// Those of [`fracture`], and [`Error::Cancelled`](crate::Error::Cancelled).
pub fn fracture_with(mesh: &Mesh, params: &FractureParams, control: &Control) -> Result<Vec<Piece>> {
    Fracturer::new(mesh, params)?.with_control(control).finish()
}

impl Piece {
    /// As [`slice()`], with hulls that also keep out of those of this piece's former neighbours.
    ///
    /// # Errors
    ///
    /// As [`slice()`].
    pub fn slice(&self, planes: &[Plane], params: &SliceParams) -> Result<Vec<Self>> {
        slicer(self.clone().into_lump(), planes, params)?.finish()
    }

    /// Breaks the piece further, unless it is at the depth limit.
    ///
    /// # Errors
    ///
    /// As [`fracture`].
    pub fn fracture(&self, params: &FractureParams) -> Result<Vec<Self>> {
        Fracturer::again(self, params)?.finish()
    }
}
