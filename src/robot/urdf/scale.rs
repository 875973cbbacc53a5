//! Multiplies every length in a URDF. Its masses stay as they are.

use crate::io::Fault;
use crate::io::write::tag::spaced;
use crate::io::xml::Element;
use crate::robot::files::{Edits, Files};

/// The text of `robot` at `factor` times its size.
pub(crate) fn scaled(robot: &Element, files: &Files, factor: f64) -> Result<String, Fault> {
    let mut edits = Edits::new(files);
    let slide = |joint: &Element| if joint.get("type") == Some("prismatic") { factor } else { 1.0 };
    for owner in robot.all("link").chain(robot.all("joint")) {
        for element in owner.descendants() {
            let leader = || robot.all("joint").find(|joint| joint.get("name") == element.get("joint"));
            for own in &element.attributes {
                let by = match (&*element.name, &*own.name) {
                    ("origin", "xyz") | ("box", "size") | ("mesh", "scale") | (_, "radius" | "length") => {
                        factor
                    }
                    ("inertia", "ixx" | "ixy" | "ixz" | "iyy" | "iyz" | "izz") => factor * factor,
                    ("limit", "lower" | "upper" | "velocity") | ("mimic", "offset") => slide(owner),
                    ("safety_controller", "soft_lower_limit" | "soft_upper_limit") => slide(owner),
                    ("mimic", "multiplier") => slide(owner) / leader().map_or(1.0, slide),
                    _ => continue,
                };
                let numbers = element.limits::<1>(&own.name).ok().flatten().map(Vec::from);
                let numbers = numbers.map_or_else(|| element.numbers(&own.value), Ok)?;
                edits.set(element, &own.name, &spaced(numbers.iter().map(|number| number * by)));
            }
            if element.name == "mesh" && element.get("scale").is_none() {
                edits.set(element, "scale", &spaced([factor; 3]));
            }
        }
    }
    Ok(edits.finish())
}
