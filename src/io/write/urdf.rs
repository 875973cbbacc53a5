//! Writes URDF: one link, whose meshes are OBJ files in a folder beside it.

use std::io::{self, Write};

use super::format::{ContentKind, Format, Holds};
use super::inertial::Inertial;
use super::look::Role;
use super::scene::{Collider, Scene, in_model};
use super::tag::Tag;
use super::{mtl, obj, package};
use crate::geometry::{Bounds, Mat3, Vec3};
use crate::io::disk::{Folder, Sidecars};
use crate::{Hull, Primitive, ShapeKind};

pub(super) const FORMAT: Format = Format {
    name: "URDF",
    extensions: &["urdf"],
    kinds: &[ContentKind::Hulls],
    up: Some([0.0, 0.0, 1.0]),
    settings: &["mass", "visual", "package"],
    holds: |export| Holds {
        bodies: true,
        primitives: ShapeKind::ALL,
        splits_capsules: true,
        mesh_with_hulls: export.visual,
        attribute: obj::holds_attribute,
        materials: mtl::support(false),
        ..Holds::HULLS_ONLY
    },
    write,
};

fn write(scene: &Scene, out: &mut dyn Write, sidecars: &mut Sidecars) -> io::Result<()> {
    let (model, body) = (&scene.name, &scene.bodies[0]);
    let mut elements = vec![inertial(&scene.inertial(body)?)];
    let prefix = package::uri_prefix(&scene.path, scene.export.package.as_deref());
    let folder = sidecars.folder(Folder::Meshes);
    let library = mtl::Library::add(scene, sidecars, &format!("{folder}/"), "materials");
    // Simulators show one material for each file.
    for part in body.meshes.iter().flat_map(|(name, mesh)| scene.looks.parts(name, mesh)) {
        let (name, centre) = (&part.name, part.mesh.bounds().origin_for_f32());
        let library = library.as_ref().filter(|_| part.look.is_some());
        let file = obj::mesh_file(name, &part.mesh, &centre, library)?;
        let file = prefix.clone() + &sidecars.add(format!("{folder}/{name}.obj"), file);
        // A colour here would hide the image in some viewers, and MuJoCo reads no other.
        let material = part.look.filter(|look| look.map(Role::Color).is_none()).map(|look| {
            Tag::named("material", &in_model(model, &look.name))
                .holding([Tag::new("color").numbers("rgba", look.color)])
        });
        elements
            .push(of_mesh(Tag::named("visual", &in_model(model, name)), &centre, &file).holding(material));
    }
    for Collider { name, hull, primitive } in &body.colliders {
        let start = |ending: &str| Tag::named("collision", &(in_model(model, name) + ending));
        elements.extend(collisions(&start, name, (hull, *primitive), &prefix, sidecars)?);
        sidecars.hull_names.push(in_model(model, name));
    }
    // Simulators take a link of this name for the world itself.
    let link = Tag::named("link", if model == "world" { "world_link" } else { model });
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
    Tag::named("robot", model).holding([link.holding(elements)]).write(out)
}

pub(crate) fn inertial(inertial: &Inertial) -> Tag {
    let entries = inertial.entries().map(|entry| format!("{entry:?}"));
    Tag::new("inertial").holding([
        origin(&inertial.center, [0.0; 3]),
        Tag::new("mass").numbers("value", [inertial.mass]),
        Tag::new("inertia").with_all(["ixx", "iyy", "izz", "ixy", "ixz", "iyz"].into_iter().zip(entries)),
    ])
}

/// The `<collision>` elements of a part, each as `start` makes it with an ending for its name. A hull goes in the
/// sidecar `<file>.obj`, whose path gets the `prefix`.
pub(crate) fn collisions(
    start: &dyn Fn(&str) -> Tag,
    file: &str,
    (hull, primitive): (&Hull, Option<Primitive>),
    prefix: &str,
    sidecars: &mut Sidecars,
) -> io::Result<Vec<Tag>> {
    if let Some(shape) = primitive {
        return Ok(of_primitive(start, &shape));
    }
    let (folder, centre) = (sidecars.folder(Folder::Meshes), Bounds::of(&hull.points()).origin_for_f32());
    let path = sidecars.add(format!("{folder}/{file}.obj"), obj::hull_file(file, hull, &centre)?);
    Ok(vec![of_mesh(start(""), &centre, &format!("{prefix}{path}"))])
}

fn origin(position: &Vec3, angles: [f64; 3]) -> Tag {
    Tag::new("origin").numbers("xyz", position).numbers("rpy", angles)
}

fn of_mesh(element: Tag, centre: &Vec3, file: &str) -> Tag {
    let geometry = Tag::new("geometry").holding([Tag::new("mesh").with("filename", file)]);
    element.holding([origin(centre, [0.0; 3]), geometry])
}

fn of_primitive(start: &dyn Fn(&str) -> Tag, shape: &Primitive) -> Vec<Tag> {
    let (radius, length) = (shape.radius(), 2.0 * shape.half_length());
    let element = |suffix: &str, along: f64, geometry: Tag| {
        let origin = origin(&shape.placed(&(Vec3::z() * (along * length))), roll_pitch_yaw(&shape.axes));
        start(suffix).holding([origin, Tag::new("geometry").holding([geometry])])
    };
    let sphere = Tag::new("sphere").numbers("radius", [radius]);
    let cylinder = Tag::new("cylinder").numbers("radius", [radius]).numbers("length", [length]);
    match shape.kind {
        ShapeKind::Box => vec![element("", 0.0, Tag::new("box").numbers("size", &(shape.size * 2.0)))],
        ShapeKind::Sphere => vec![element("", 0.0, sphere)],
        ShapeKind::Capsule => {
            vec![
                element("", 0.0, cylinder),
                element("_top", 0.5, sphere.clone()),
                element("_bottom", -0.5, sphere),
            ]
        }
        _ => vec![element("", 0.0, cylinder)],
    }
}

/// The yaw is taken out first, so the roll makes up for it where the pitch is a right angle and the yaw is noise.
fn roll_pitch_yaw(rotation: &Mat3) -> [f64; 3] {
    let yaw = rotation.m21.atan2(rotation.m11);
    let rest = nalgebra::Rotation3::from_euler_angles(0.0, 0.0, -yaw).matrix() * rotation;
    [(-rest.m23).atan2(rest.m22), (-rest.m31).atan2(rest.m11), yaw].map(|angle| angle + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    use std::f64::consts::FRAC_PI_2;

    use nalgebra::Rotation3;

    #[test]
    fn the_angles_give_the_rotation_back_at_any_pitch() {
        for pitch in [0.0, 0.7, FRAC_PI_2, -FRAC_PI_2, FRAC_PI_2 - 1e-9, 3.0] {
            let turn = Rotation3::new(Vec3::new(0.3, 0.1, 0.2));
            let rotation = Rotation3::from_euler_angles(0.4, pitch, -2.0) * turn * turn.inverse();
            let [roll, pitch, yaw] = roll_pitch_yaw(rotation.matrix());
            assert!(
                (Rotation3::from_euler_angles(roll, pitch, yaw).matrix() - rotation.matrix()).amax() < 1e-14
            );
        }
    }
}
