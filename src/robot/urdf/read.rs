//! Reads a URDF's links, joints and shapes.

use std::path::PathBuf;

use nalgebra::{UnitQuaternion, UnitVector3};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::geometry::{Vec3, tangents};
use crate::io::xml::Element;
use crate::io::{Fault, quoted};
use crate::robot::files::Files;
use crate::robot::model::{Geometry, Joint, Link, Mimic, Model, Motion, Pose, Shape};
use crate::robot::paths::Finder;
use crate::robot::primitives::Primitive;

/// What writing needs besides the model.
pub(crate) struct Urdf {
    /// For each link, the places of its element and of its joint's among the robot's children.
    pub places: Vec<(usize, Option<usize>)>,
    /// The file that each name of a mesh or a texture stands for, if it was found.
    pub found: FxHashMap<String, PathBuf>,
}

pub(crate) fn read(
    robot: &Element,
    files: &Files,
    package_paths: &[PathBuf],
) -> Result<(Model, Urdf), Fault> {
    let compiler = robot.child("mujoco").and_then(|mujoco| mujoco.child("compiler"));
    let finder = Finder::new(files.path(0), compiler, package_paths);
    let (mut links, mut places) = (Vec::new(), Vec::new());
    for Branch { link: place, joint: joint_place, parent } in tree(robot)? {
        let element = &robot.children[place];
        let shapes = |tag| {
            element
                .all(tag)
                .filter_map(|own| shape(own, robot, &finder).transpose())
                .collect::<Result<_, _>>()
        };
        let joint = joint_place.map(|place| &robot.children[place]);
        links.push(Link {
            name: element.require("name")?.into(),
            parent,
            pose: joint.map_or(Ok(Pose::identity()), origin)?,
            joints: joint.map_or(Ok(Vec::new()), joints)?,
            visuals: shapes("visual")?,
            collisions: shapes("collision")?,
            meaning: meaning(element, robot, files),
            masks: None,
        });
        places.push((place, joint_place));
    }
    let files = robot.descendants().filter(|element| ["mesh", "texture"].contains(&&*element.name));
    let names = files.filter_map(|element| element.get("filename"));
    let found = names.filter_map(|name| Some((name.to_owned(), finder.find(name).ok()?))).collect();
    let name = robot.get("name").unwrap_or("robot").into();
    Ok((Model { name, links, ..Model::default() }, Urdf { places, found }))
}

/// What a `<collision>` says besides its name and its shape, for programs such as Drake and PyBullet.
pub(super) fn extensions<'a>(
    collision: &'a Element,
    files: &'a Files,
) -> (Vec<(&'a str, &'a str)>, Vec<&'a str>) {
    let attributes = collision.attributes.iter().filter(|own| !["name", "concave"].contains(&&*own.name));
    let children =
        collision.children.iter().filter(|own| !["origin", "geometry", "material"].contains(&&*own.name));
    (attributes.map(|own| (&*own.name, &*own.value)).collect(), children.map(|own| files.text(own)).collect())
}

/// Why hulls could not behave as the colliders of `link` do, if they could not.
fn meaning(link: &Element, robot: &Element, files: &Files) -> Option<String> {
    // Gazebo names a collision after its link, and numbers it among all those that fixed joints hold together.
    let starts = ["_collision", "_fixed_joint_lump__"]
        .map(|ending| format!("{}{ending}", link.get("name").unwrap_or_default()));
    let is_read = |gazebo: &Element| {
        let mut names = gazebo
            .all("sensor")
            .filter_map(|sensor| sensor.child("contact"))
            .flat_map(|own| own.all("collision"));
        names.any(|name| {
            gazebo.get("reference") == link.get("name")
                || starts
                    .iter()
                    .any(|start| files.text(name).split('>').any(|own| own.trim().starts_with(start)))
        })
    };
    let all: Vec<_> = link.all("collision").map(|own| extensions(own, files)).collect();
    if !all.is_empty() && robot.all("gazebo").any(is_read) {
        Some("a sensor of Gazebo's reads their contacts by name".into())
    } else {
        all.windows(2).any(|pair| pair[0] != pair[1]).then(|| "they differ in their extensions".into())
    }
}

struct Branch {
    link: usize,
    joint: Option<usize>,
    /// Its index in the list of branches.
    parent: Option<usize>,
}

/// The links, depth first from the root.
fn tree(robot: &Element) -> Result<Vec<Branch>, Fault> {
    let with_places =
        |tag: &'static str| robot.children.iter().enumerate().filter(move |(_, own)| own.name == tag);
    let mut by_name = FxHashMap::default();
    for (place, link) in with_places("link") {
        if by_name.insert(link.require("name")?, place).is_some() {
            return Err(
                link.fault(format!("has the name {} of an earlier link", quoted(link.require("name")?)))
            );
        }
    }
    let (mut children, mut has_parent) = (FxHashMap::<usize, Vec<_>>::default(), FxHashSet::default());
    let mut joint_names = FxHashSet::default();
    for (place, joint) in with_places("joint") {
        let end = |tag: &str| {
            let end = joint.require_child(tag)?;
            let name = end.require("link")?;
            by_name
                .get(name)
                .copied()
                .ok_or_else(|| end.fault(format!("names {}, which is no link", quoted(name))))
        };
        if !joint_names.insert(joint.require("name")?) {
            return Err(joint.fault("has the name of an earlier joint"));
        }
        if !has_parent.insert(end("child")?) {
            return Err(joint.fault("gives its child a second parent"));
        }
        children.entry(end("parent")?).or_default().push((end("child")?, place));
    }
    let mut roots = with_places("link").filter(|(place, _)| !has_parent.contains(place));
    let (root, _) = roots.next().ok_or_else(|| robot.fault("has no link to be its root"))?;
    if let Some((_, other)) = roots.next() {
        return Err(other
            .fault(format!("{} is a second root, as no joint leads to it", quoted(other.require("name")?))));
    }
    let (mut waiting, mut branches) = (vec![Branch { link: root, joint: None, parent: None }], Vec::new());
    while let Some(branch) = waiting.pop() {
        for (link, joint) in children.remove(&branch.link).unwrap_or_default().into_iter().rev() {
            waiting.push(Branch { link, joint: Some(joint), parent: Some(branches.len()) });
        }
        branches.push(branch);
    }
    match children.into_values().flatten().map(|(_, joint)| joint).min() {
        Some(joint) => Err(robot.children[joint].fault("is in or below a loop of joints")),
        None => Ok(branches),
    }
}

/// The pose that the `<origin>` of `element` gives.
pub(crate) fn origin(element: &Element) -> Result<Pose, Fault> {
    let Some(origin) = element.child("origin") else { return Ok(Pose::identity()) };
    // PyBullet ignores any further numbers, and some of its robots have them.
    let first_three = |name| {
        let words = origin.get(name).unwrap_or("0 0 0");
        origin.numbers(words)?.first_chunk().map_or_else(|| origin.exactly::<3>(words), |own| Ok(*own))
    };
    let [roll, pitch, yaw] = first_three("rpy")?;
    let rotation = match origin.array("quat_xyzw")? {
        Some(numbers) => {
            UnitQuaternion::try_new(numbers.into(), 0.0).ok_or_else(|| origin.fault("has no rotation"))?
        }
        None => UnitQuaternion::from_euler_angles(roll, pitch, yaw),
    };
    Ok(Pose::from_parts(first_three("xyz")?.into(), rotation))
}

fn joints(joint: &Element) -> Result<Vec<Joint>, Fault> {
    let (name, kind) = (joint.require("name")?, joint.require("type")?);
    let axis = || {
        let given = joint.child("axis").map_or(Ok(None), |axis| axis.array("xyz"))?;
        UnitVector3::try_new(given.map_or(Vec3::x(), Vec3::from), 0.0)
            .ok_or_else(|| joint.fault("has an axis of zero"))
    };
    let motion = match kind {
        "fixed" => return Ok(Vec::new()),
        "floating" => return Ok(vec![Joint::new(name, Motion::Free, Vec3::z_axis())]),
        "spherical" => return Ok(vec![Joint::new(name, Motion::Ball, Vec3::z_axis())]),
        "planar" => {
            let [u, v] = tangents(&*axis()?).map(UnitVector3::new_normalize);
            let slides = [("u", u), ("v", v)]
                .map(|(end, axis)| Joint::new(&format!("{name}_{end}"), Motion::Slide, axis));
            return Ok(slides.into_iter().chain([Joint::new(name, Motion::Hinge, axis()?)]).collect());
        }
        "revolute" | "continuous" => Motion::Hinge,
        "prismatic" => Motion::Slide,
        _ => return Err(joint.fault(format!("has the unknown type {}", quoted(kind)))),
    };
    let mut own = Joint::new(name, motion, axis()?);
    if let Some(limit) = joint.child("limit").filter(|_| kind != "continuous") {
        let [[lower], [upper]] =
            [limit.limits("lower")?, limit.limits("upper")?].map(|end| end.unwrap_or([0.0]));
        // Exporters leave both at zero for a joint that has no limits.
        own.range = (lower < upper && (lower.is_finite() || upper.is_finite())).then_some([lower, upper]);
    }
    if let Some(mimic) = joint.child("mimic") {
        let (factor, offset) =
            (mimic.number("multiplier")?.unwrap_or(1.0), mimic.number("offset")?.unwrap_or(0.0));
        own.mimic = Some(Mimic { leader: mimic.require("joint")?.into(), factor, offset });
    }
    Ok(vec![own])
}

/// The shape of a `<visual>` or a `<collision>`, if it has one of a known kind.
fn shape(element: &Element, robot: &Element, finder: &Finder) -> Result<Option<Shape>, Fault> {
    let Some(kind) = element.child("geometry").and_then(|geometry| geometry.children.first()) else {
        return Ok(None);
    };
    let number = |name: &str| Ok::<_, Fault>(kind.exactly::<1>(kind.require(name)?)?[0].abs());
    let primitive = match &*kind.name {
        "mesh" => None,
        "box" => Some(Primitive::Box {
            half_sides: Vec3::from(kind.exactly::<3>(kind.require("size")?)?).abs() / 2.0,
        }),
        "sphere" => Some(Primitive::Ellipsoid { radii: Vec3::repeat(number("radius")?) }),
        "cylinder" => {
            Some(Primitive::Cylinder { radius: number("radius")?, half_length: number("length")? / 2.0 })
        }
        "capsule" => {
            Some(Primitive::Capsule { radius: number("radius")?, half_length: number("length")? / 2.0 })
        }
        _ => return Ok(None),
    };
    let geometry = match primitive {
        Some(primitive) => Geometry::Primitive(primitive),
        None if kind.require("filename")?.trim().is_empty() => return Ok(None),
        None => finder.find(kind.require("filename")?).map_or_else(Geometry::Missing, Geometry::File),
    };
    let scale = match kind.numbers(kind.get("scale").filter(|_| primitive.is_none()).unwrap_or("1"))?[..] {
        [all] => Vec3::repeat(all),
        [x, y, z, ..] => Vec3::new(x, y, z),
        _ => return Err(kind.fault("needs three numbers as its `scale`")),
    };
    Ok(Some(Shape {
        scale,
        pose: origin(element)?,
        name: element.get("name").filter(|name| !name.is_empty()).map(String::from),
        color: materials(element, robot).find_map(|material| material.child("color")?.array("rgba").ok()?),
        texture: materials(element, robot)
            .find_map(|own| finder.find(own.child("texture")?.get("filename")?).ok()),
        ..Shape::new(geometry, kind)
    }))
}

/// A visual's own material, and then the robot's of the same name.
fn materials<'a>(visual: &'a Element, robot: &'a Element) -> impl Iterator<Item = &'a Element> {
    visual.child("material").into_iter().flat_map(|own| {
        [own]
            .into_iter()
            .chain(robot.all("material").filter(|material| material.get("name") == own.get("name")))
    })
}
