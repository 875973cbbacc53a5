//! What the packages for C and JavaScript need beyond the library. It is not part of the stable API.

#[cfg(feature = "formats")]
pub use crate::io::{HeldFiles, extension, write::ContentKind};
use crate::{Control, Decomposition, Hull};

/// The hulls that rapier.js needs within `parts`, for faces of over four corners.
pub fn feet(parts: &Decomposition) -> Vec<Hull> {
    crate::physics::feet::feet(parts.shapes(), &parts.mass_properties().center.into())
}

/// A control that tells `listener` of each rise in the progress, on the thread that works.
pub fn control_heard_by(listener: fn(f32)) -> Control {
    Control::heard_by(listener)
}

/// The JSON that the viewer shows.
#[cfg(feature = "formats")]
pub fn preview_scene(preview: &crate::Preview, title: &str) -> String {
    preview.scene(title)
}

/// What `output` calls its hulls, in their order.
#[cfg(feature = "formats")]
pub fn hull_names(output: &crate::Output) -> crate::Result<Vec<String>> {
    output.hull_names()
}
