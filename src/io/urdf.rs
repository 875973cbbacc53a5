//! Writes URDF: one link, whose hulls are OBJ files in a folder beside it.

use std::io::{self, Write};

use super::export::Body;
use super::mjcf::{inertia, spaced};

pub(super) fn write(out: &mut dyn Write, body: &Body, folder: &str, density: f64) -> io::Result<()> {
    let Body { name, mass, hulls, .. } = body;
    let [xx, yy, zz, xy, xz, yz] = inertia(mass, density).map(|value| format!("{value:?}"));
    // Simulators take a link of this name for the world itself.
    let link = if name == "world" { "world_link" } else { name };
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<robot name=\"{name}\">")?;
    writeln!(out, "  <link name=\"{link}\">\n    <inertial>")?;
    writeln!(out, "      <origin xyz=\"{}\" rpy=\"0 0 0\"/>", spaced(mass.center))?;
    writeln!(out, "      <mass value=\"{:?}\"/>", mass.volume * density)?;
    writeln!(
        out,
        "      <inertia ixx=\"{xx}\" ixy=\"{xy}\" ixz=\"{xz}\" iyy=\"{yy}\" iyz=\"{yz}\" izz=\"{zz}\"/>"
    )?;
    writeln!(out, "    </inertial>")?;
    for (name, _) in hulls {
        writeln!(out, "    <collision name=\"{name}\">")?;
        writeln!(out, "      <geometry><mesh filename=\"{folder}/{name}.obj\"/></geometry>")?;
        writeln!(out, "    </collision>")?;
    }
    writeln!(out, "  </link>\n</robot>")
}
