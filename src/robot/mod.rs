//! Colliders for a whole robot, from its URDF or MJCF.
//!
//! ```
//! use hullsmith::robot::{Robot, RobotParams};
//! # let folder = tempfile::tempdir().unwrap();
//! # let output = folder.path().join("arm.xml");
//!
//! let robot = Robot::fit("examples/arm/urdf/arm.urdf", &RobotParams::default())?;
//! robot.save(output)?;
//! assert!(robot.report().links.iter().all(|link| link.error <= link.tolerance));
//! # Ok::<(), hullsmith::Error>(())
//! ```
//!
//! Each link keeps the promises of [`decompose`](crate::decompose()). All lengths are in metres.

mod budget;
mod colliders;
mod contact;
mod convert;
mod description;
mod files;
pub(crate) mod fitted;
mod meshes;
mod mjcf;
mod model;
mod params;
mod paths;
mod planner;
mod posture;
mod primitives;
mod report;
mod sources;
mod succession;
mod target;
mod urdf;

pub use fitted::{Robot, Saved};
pub use params::RobotParams;
pub use report::{Exclusion, FalseContact, LinkReport, Reason, Report, Source};
