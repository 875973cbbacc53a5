//! A level in USD. Each shape is a class, and its instances refer to that.

use std::io::{self, Write};

use super::{identifier, open_rigid_body, write_parts};
use crate::geometry::{Rigid, Trs};
use crate::io::names::Names;
use crate::io::write::layout::Layout;
use crate::io::write::scene::Scene;

/// Leaves the model's definition open.
pub(super) fn write(
    out: &mut dyn Write,
    scene: &Scene,
    layout: &Layout,
    model: &str,
    colours: &mut dyn Iterator<Item = [f32; 3]>,
    hull_names: &mut Vec<String>,
) -> io::Result<()> {
    writeln!(out, "def Xform \"{model}\"\n{{\nclass Scope \"Shapes\"\n{{")?;
    let mut names = Names::default();
    let shapes: Vec<String> = scene.bodies.iter().map(|body| names.unique(&identifier(&body.name))).collect();
    let mut parts = vec![Vec::new(); shapes.len()];
    for ((body, name), parts) in scene.bodies.iter().zip(&shapes).zip(&mut parts) {
        writeln!(out, "def Xform \"{name}\"\n{{")?;
        write_parts(out, scene, body, colours, parts)?;
        writeln!(out, "}}")?;
    }
    writeln!(out, "}}")?;
    let mut names = Names::default();
    ["Shapes", "Looks"].into_iter().for_each(|name| _ = names.unique(name));
    let named = layout.placements.iter().map(|own| (&own.name, names.unique(&identifier(&own.name))));
    let instances: rustc_hash::FxHashMap<&String, String> = named.collect();
    for own in &layout.placements {
        hull_names.extend(parts[own.shape].iter().map(|part| format!("{}/{part}", instances[&own.name])));
    }
    for (at, placements) in layout.by_mover().into_iter().enumerate() {
        let mover = at.checked_sub(1).map(|mover| &layout.movers[mover]);
        if let Some(mover) = mover {
            open_rigid_body(
                out,
                &names.unique(&identifier(&format!("{}_body", mover.name))),
                &scene.inertial_of_mover(mover)?,
            )?;
            writeln!(out, "    bool physics:kinematicEnabled = {}", !mover.is_dynamic)?;
            write_transform(out, &mover.pose.into())?;
        }
        for own in placements {
            let (name, shape) = (&instances[&own.name], &scene.bodies[own.shape]);
            // A visual's material lies outside its class, where an instance's bindings may not point.
            let is_instance = shape.meshes.is_empty();
            let source = format!("prepend inherits = </{model}/Shapes/{}>", shapes[own.shape]);
            writeln!(out, "def Xform \"{name}\" (\n    instanceable = {is_instance}\n    {source}\n)\n{{")?;
            write_transform(
                out,
                &own.trs.then(&mover.map_or(Rigid::identity(), |mover| mover.pose.inverse())),
            )?;
            writeln!(out, "}}")?;
        }
        if mover.is_some() {
            writeln!(out, "}}")?;
        }
    }
    Ok(())
}

fn write_transform(out: &mut dyn Write, Trs { pose, scale }: &Trs) -> io::Result<()> {
    let (shift, turn) = (pose.translation, pose.rotation);
    writeln!(out, "    double3 xformOp:translate = {:?}", (shift.x, shift.y, shift.z))?;
    writeln!(out, "    quatd xformOp:orient = {:?}", (turn.w, turn.i, turn.j, turn.k))?;
    writeln!(out, "    double3 xformOp:scale = {:?}", (scale.x, scale.y, scale.z))?;
    writeln!(
        out,
        r#"    uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:orient", "xformOp:scale"]"#
    )
}
