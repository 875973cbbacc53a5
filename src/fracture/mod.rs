//! Slicing and fracture: closed, textured pieces with mass and colliders.
//!
//! A mesh is prepared as a closed body, cut into lumps, and tidied. Each lump then gets its hulls.

mod colliders;
mod contacts;
mod cutting;
mod finish;
mod fracturer;
mod joining;
mod lump;
mod params;
mod patterns;
mod piece;
mod preparation;
mod relief;
#[cfg(feature = "serde")]
mod stored;
mod union;

pub(crate) use contacts::{CutFace, contacts};
pub use fracturer::Fracturer;
pub use params::{FractureParams, Pattern, Roughness, SliceParams};
pub use piece::Piece;

use crate::{Control, Error, Mesh, Plane, Result};

/// Cuts `mesh` by every one of `planes`, and returns the pieces, largest first.
///
/// The pieces are closed, whether or not the mesh is. A plane that misses leaves the mesh whole.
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
/// If a setting is out of range, there are over 1,000 planes, the pieces would be over 100,000 or not
/// fit the memory limit, or hulls cannot be made as [`decompose`](crate::decompose) would say.
pub fn slice(mesh: &Mesh, planes: &[Plane], params: &SliceParams) -> Result<Vec<Piece>> {
    slice_with(mesh, planes, params, &Control::new())
}

/// As [`slice()`], with progress and cancelling.
///
/// # Errors
///
/// Those of [`slice()`], and [`Error::Cancelled`].
pub fn slice_with(
    mesh: &Mesh,
    planes: &[Plane],
    params: &SliceParams,
    control: &Control,
) -> Result<Vec<Piece>> {
    Fracturer::slicing(mesh, planes, params)?.with_control(control).finish()
}

/// The whole of `mesh` as one closed piece with hulls, so that a later cut pays only for itself.
///
/// [`Piece::slice`] keeps the hulls that a cut leaves alone, and clips the others. So the effort that is spent
/// here, ahead of time or on another thread, also gives the pieces fewer hulls.
///
/// ```
/// # let mesh = hullsmith::Mesh::new(&[[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]], &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
/// use hullsmith::{Plane, SliceParams, prepare};
///
/// let body = prepare(&mesh, &SliceParams::default())?;
/// let halves = body.slice(&[Plane::new([0.0, 0.0, 1.0], 1.0)?], &SliceParams::default())?;
/// assert_eq!(halves.len(), 2);
/// # Ok::<(), hullsmith::Error>(())
/// ```
///
/// # Errors
///
/// As [`slice()`].
pub fn prepare(mesh: &Mesh, params: &SliceParams) -> Result<Piece> {
    let mut fracturer = Fracturer::slicing(mesh, &[], &params.flat().islands(false))?;
    fracturer.is_preparing = true;
    fracturer.finish()?.pop().ok_or(Error::EmptyMesh)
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
/// Those of [`fracture`], and [`Error::Cancelled`].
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
        Fracturer::slicing_again(self, planes, params)?.finish()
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
