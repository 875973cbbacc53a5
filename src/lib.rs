//! Turns any triangle mesh into a few convex hulls for a physics engine, with a measured error.
//!
//! ```
//! # #[cfg(feature = "formats")] {
//! use hullsmith::{Length, Mesh, Params, decompose};
//!
//! let mesh = Mesh::load("data/mug.obj")?;
//! let parts = decompose(&mesh, &Params::default().tolerance(Length::Absolute(0.003)))?;
//! assert!(parts.error() <= 0.003);
//! for hull in parts.hulls() {
//!     println!("{} vertices", hull.vertices().len());
//! }
//! # }
//! # Ok::<(), hullsmith::Error>(())
//! ```
//!
//! The hulls contain the mesh's solid, and no point of any hull is farther from that solid than the
//! tolerance. The mesh may be unwelded, open, inside out, two-sided or self-crossing. The result is
//! the same on every run, with any number of threads.
//!
//! [`slice()`] and [`fracture()`] cut a mesh into closed, textured pieces that have such hulls, and
//! [`destruct`] binds such pieces into structures that break where they are hit. [`scene`] gives a whole
//! level its colliders, and [`skeleton`] makes a ragdoll of a skinned character.
//!
//! # Features
//!
//! | Feature | Adds | Default |
//! |---|---|---|
//! | `serde` | Stored forms of settings and results | yes |
//! | `formats` | Reading and writing files, and previews | yes |
//! | `images` | Converting textures to PNG for the formats that need it | no |
//! | `robots` | Colliders for whole robots, from URDF and MJCF | yes |
//! | `fbx` | Reading FBX | no |
//! | `draco`, `meshopt` | Reading glTF that is compressed in these ways | no |
//! | `parry-0_31` | Shapes for parry 0.31 | yes |
//! | `rapier-0_36` | Colliders for rapier 0.36 | yes |

#[macro_use]
mod setters;

#[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
extern crate self as rayon;
#[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
mod serial;
#[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
use serial::{current_num_threads, join, prelude, scope};

mod arrays;
#[cfg(feature = "bindings")]
#[doc(hidden)]
pub mod bindings;
mod control;
mod decompose;
pub mod destruct;
mod error;
mod fracture;
mod geometry;
mod hull;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal;
#[cfg(feature = "formats")]
mod io;
mod measure;
mod mesh;
mod pace;
mod physics;
#[cfg(feature = "formats")]
mod preview;
mod primitive;
#[cfg(feature = "robots")]
pub mod robot;
pub mod scene;
#[cfg(feature = "bindings")]
#[doc(hidden)]
pub mod settings;
mod simd;
pub mod skeleton;
mod slice;
mod solid;
mod sources;
mod version;
mod voxel;
mod warning;

pub use control::Control;
#[cfg(feature = "stages")]
#[doc(hidden)]
pub use decompose::for_each_stage;
pub use decompose::{
    Decomposition, Effort, Engine, Length, Method, Params, Region, Unit, decompose, decompose_with,
};
pub use error::{Error, Result};
pub use fracture::{
    FractureParams, Fracturer, Pattern, Piece, Roughness, SliceParams, fracture, fracture_with, prepare,
    slice, slice_with,
};
pub use geometry::MassProperties;
pub use hull::{Hull, convex_hull, convex_hull_2d};
#[cfg(feature = "formats")]
pub use io::{Content, Export, Import, Materials, Output};
pub use measure::{Measurement, measure_parts};
pub use mesh::{Attribute, Mesh, MeshInfo};
#[cfg(feature = "parry-0_31")]
pub use physics::parry_0_31;
#[cfg(feature = "rapier-0_36")]
pub use physics::rapier_0_36;
#[cfg(feature = "formats")]
pub use preview::Preview;
pub use primitive::{Primitive, ShapeKind};
pub use slice::{Cap, Plane};
pub use warning::Warning;
