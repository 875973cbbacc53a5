//! A ragdoll for a skinned character: a body for each large bone, and joints that bend as its animations do.
//!
//! ```
//! # #[cfg(feature = "formats")] {
//! use hullsmith::scene::Scene;
//! use hullsmith::skeleton::{Ragdoll, RagdollParams};
//!
//! let ragdoll = Ragdoll::fit(&Scene::load("examples/scenes/figure.glb")?, &RagdollParams::default())?;
//! for limb in ragdoll.limbs() {
//!     println!("{}: {:?}", limb.name, limb.parts.primitives());
//! }
//! # }
//! # Ok::<(), hullsmith::Error>(())
//! ```

mod bones;
mod figure;
mod fit;
mod frames;
pub(crate) mod joint;
mod params;
mod patch;
mod ragdoll;
mod shapes;
mod touching;

pub use joint::Joint;
pub use params::RagdollParams;
pub use ragdoll::{Limb, PoseError, Ragdoll, RagdollReport};
