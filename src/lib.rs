//! Turns any triangle mesh into a few convex hulls.

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod control;
mod decompose;
mod error;
mod geometry;
mod hull;
#[cfg(feature = "formats")]
mod io;
mod measure;
mod mesh;
mod physics;
mod simd;
mod slice;
mod solid;
mod version;
mod voxel;

pub use control::Control;
#[cfg(feature = "stages")]
#[doc(hidden)]
pub use decompose::for_each_stage;
pub use decompose::{Decomposition, Effort, Length, Params, Region, decompose, decompose_with};
pub use error::{Error, Result};
pub use geometry::MassProperties;
pub use hull::{Hull, convex_hull, convex_hull_2d};
pub use measure::{Measurement, measure};
pub use mesh::{Mesh, MeshInfo};
#[cfg(feature = "parry-0_31")]
pub use physics::parry_0_31;
#[cfg(feature = "rapier-0_36")]
pub use physics::rapier_0_36;
