//! A level or a ragdoll in MJCF. Instances are geoms that share a mesh, and a ball joint with limits is three hinges.

use std::io;

use super::{FORMAT, Geom, body_name, inertial};
use crate::geometry::{Rigid, Turn, Vec3};
use crate::io::names::Names;
use crate::io::write::layout::{Layout, Mover};
use crate::io::write::scene::{Scene, in_model};
use crate::io::write::tag::Tag;
use crate::scene::Pose;
use crate::skeleton::joint::{Joint, hinge_angles};

/// A hinge's rotor has this share of its limb's inertia, which keeps three hinges in one place well conditioned.
const ARMATURE: f64 = 0.1;
/// How quickly a hinge slows its limb, for each second, and the radians for each second squared that its friction takes.
const DAMPING: f64 = 10.0;
const FRICTION: f64 = 10.0;
/// The impedance of a hinge's friction. With MuJoCo's default, a limb sags about three times as fast.
const FIRM: &str = "0.99 0.99 0.001";

/// What stands in the `<worldbody>`. `geoms` has those of each shape.
pub(super) fn world(scene: &Scene, layout: &Layout, geoms: &[Vec<Geom>]) -> io::Result<Vec<Tag>> {
    let (model, holds, mut names) = (&scene.name, (FORMAT.holds)(&scene.export), Names::default());
    // What is in the world, and then in each mover.
    let mut contents = Vec::new();
    for (at, placements) in layout.by_mover().into_iter().enumerate() {
        let frame = at.checked_sub(1).map_or(Rigid::identity(), |mover| layout.movers[mover].pose);
        let mut content = Vec::new();
        for own in placements {
            let (shape, pose) =
                (in_model(model, &scene.bodies[own.shape].name), frame.inv_mul(&own.trs.pose));
            let mut colliders = scene.names_in(own, &holds).into_iter();
            for geom in &geoms[own.shape] {
                let visual = || own.name.clone() + geom.name.strip_prefix(&shape).unwrap_or_default();
                let name = in_model(model, &colliders.next().unwrap_or_else(visual));
                content.push(geom.placed(&names.unique(&name), &pose));
            }
        }
        contents.push(content);
    }
    let mut children = vec![Vec::new(); contents.len()];
    for (at, mover) in layout.movers.iter().enumerate().rev() {
        let (name, weight) = (body_name(model, &mover.name), scene.inertial_of_mover(mover)?);
        let parent = mover.joint.map(|joint| (joint, &layout.movers[joint.parent]));
        let pose = parent.map_or(mover.pose, |(_, parent)| parent.pose.inv_mul(&mover.pose));
        let turn = pose.rotation;
        let body = Tag::named("body", &name)
            .numbers("pos", &pose.translation.vector)
            .numbers("quat", [turn.w, turn.i, turn.j, turn.k]);
        let body = match parent {
            Some((joint, parent)) => body.holding(hinges(&name, &joint, parent, mover, scene.density)),
            None if mover.is_dynamic => body.holding([Tag::new("freejoint")]),
            None => body.with("mocap", true),
        };
        let below = std::mem::take(&mut children[at + 1]).into_iter().rev();
        let body =
            body.holding([inertial(&weight)]).holding(std::mem::take(&mut contents[at + 1])).holding(below);
        children[mover.joint.map_or(0, |joint| joint.parent + 1)].push(body);
    }
    Ok(contents.swap_remove(0).into_iter().chain(children.swap_remove(0).into_iter().rev()).collect())
}

/// The hinges are at zero at rest, so their axes are as those before them have turned by then.
fn hinges(name: &str, joint: &Joint, parent: &Mover, limb: &Mover, density: f64) -> Vec<Tag> {
    let rest = hinge_angles(&joint.turn(&Pose::of(&parent.pose), &Pose::of(&limb.pose)));
    let back = |axis: Vec3, angle: f64| {
        let (sin, cos) = libm::sincos(-0.5 * angle);
        Turn::new_unchecked((axis * sin).push(cos).into())
    };
    let (untwisted, unlifted) = (back(Vec3::x(), rest[2]), back(Vec3::z(), rest[1]));
    let axes =
        [("bend", untwisted * unlifted * Vec3::y()), ("lift", untwisted * Vec3::z()), ("twist", Vec3::x())];
    let inertia = limb.mass.mean_moment() * density;
    let hinge = |(at, (role, axis)): (usize, (&str, Vec3))| {
        Tag::named("joint", &format!("{name}_{role}"))
            .numbers("axis", &(joint.in_limb.rigid() * axis))
            .numbers("range", joint.hinge_limits[at].map(|limit| limit - rest[at]))
            .numbers("damping", [DAMPING * inertia])
            .numbers("frictionloss", [FRICTION * inertia])
            .with("solimpfriction", FIRM)
            .numbers("armature", [ARMATURE * inertia])
    };
    axes.into_iter().enumerate().map(hinge).collect()
}

pub(super) fn contact(model: &str, layout: &Layout) -> Option<Tag> {
    let exclude = |pair: &[usize; 2]| {
        let [one, other] = pair.map(|at| body_name(model, &layout.movers[at].name));
        Tag::new("exclude").with("body1", one).with("body2", other)
    };
    Tag::section("contact", layout.excluded.iter().map(exclude).collect())
}
