//! Colliders for a whole level. Each mesh is decomposed once, and its instances share the hulls.
//!
//! ```
//! # #[cfg(feature = "formats")] {
//! use hullsmith::scene::{Level, LevelParams, Role, Rule, Scene};
//!
//! let scene = Scene::load("examples/scenes/yard.glb")?;
//! let level = Level::fit(&scene, &LevelParams::default().rule(Rule::new("crate*").role(Role::Dynamic)))?;
//! assert!(level.report().error <= 0.05);
//! # }
//! # Ok::<(), hullsmith::Error>(())
//! ```

pub(crate) mod animation;
mod cache;
mod congruence;
mod fit;
pub(crate) mod graph;
mod join;
mod level;
mod members;
pub(crate) mod pose;
mod rules;
mod settings;
pub(crate) mod sharing;
mod sides;

pub use cache::Cache;
pub use graph::{Node, Scene};
pub use level::{Body, Instance, Level, LevelReport};
pub use pose::Pose;
pub use rules::{LevelParams, Role, Rule};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use sharing::decompose_objects;
