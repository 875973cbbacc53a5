//! Adapters for physics engines, each named by the version that it serves.

#[cfg(feature = "bindings")]
pub(crate) mod feet;
#[cfg(feature = "parry-0_31")]
pub mod parry_0_31;
#[cfg(feature = "rapier-0_36")]
pub mod rapier_0_36;
