//! The robot in spheres, for motion planners: cuRobo's YAML, and XRDF for cuMotion.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::{Value, json};

use super::colliders::Colliders;
use super::model::{Model, Motion, Shape};
use super::report::Source;
use crate::io::file::{folder_of, real, real_folder, relative};
use crate::io::quoted;
use crate::{Error, Primitive, Result, ShapeKind};

/// A URDF has no such limits, so these are the ones that the planners' own tools start from.
const ACCELERATION: f64 = 10.0;
const JERK: f64 = 500.0;

pub(super) struct Planner<'a> {
    model: &'a Model,
    spheres: BTreeMap<&'a str, Vec<Value>>,
    ignored: BTreeMap<&'a str, Vec<&'a str>>,
    /// The joints that a planner moves, each with its position at rest.
    joints: Vec<(&'a str, f64)>,
}

impl<'a> Planner<'a> {
    pub fn new(
        model: &'a Model,
        colliders: &Colliders,
        ignored: &[[usize; 2]],
        rest: &[f64],
    ) -> Result<Self> {
        let mut this = Self { model, spheres: BTreeMap::new(), ignored: BTreeMap::new(), joints: Vec::new() };
        for (link, collider) in model.links.iter().zip(&colliders.by_link) {
            let Some(collider) = collider else { continue };
            let old = |own: &Shape| {
                Some(
                    json!({ "center": own.pose.translation.vector.as_slice(), "radius": own.sphere_radius()? }),
                )
            };
            let new = |(_, own): (_, Option<Primitive>)| {
                own.filter(|own| own.kind() == ShapeKind::Sphere)
                    .map(|own| json!({ "center": own.center(), "radius": own.radius() }))
            };
            let spheres: Option<_> = match collider.source {
                Source::Kept => link.collisions.iter().map(old).collect(),
                _ => collider.shapes().iter().map(new).collect(),
            };
            let problem =
                || format!("must be spheres alone for a planner, and link {} has others", quoted(&link.name));
            this.spheres.insert(&link.name, spheres.ok_or_else(|| Error::argument("shapes", problem()))?);
        }
        for &[first, second] in ignored {
            this.ignored.entry(&model.links[first].name).or_default().push(&model.links[second].name);
        }
        let moved =
            model.joints().zip(rest).filter(|(own, _)| matches!(own.motion, Motion::Hinge | Motion::Slide));
        this.joints =
            moved.filter(|(own, _)| own.mimic.is_none()).map(|(own, at)| (&*own.name, *at)).collect();
        Ok(this)
    }

    /// The last link of the longest chain of links, which is most often the tool's frame.
    fn tool(&self) -> &str {
        let mut depths = Vec::<usize>::new();
        self.model
            .links
            .iter()
            .for_each(|link| depths.push(link.parent.map_or(0, |parent| depths[parent] + 1)));
        self.model.links.iter().zip(depths).max_by_key(|(_, depth)| *depth).map_or("", |(link, _)| &link.name)
    }

    fn for_each_joint(&self, value: f64) -> Vec<f64> {
        vec![value; self.joints.len()]
    }

    /// For the robot in the file `urdf`, which is named from the folder of `output`.
    pub fn curobo(&self, urdf: &Path, output: &Path) -> String {
        let (names, rest): (Vec<_>, Vec<_>) = self.joints.iter().copied().unzip();
        let (urdf, folder) = (real_folder(urdf), real(folder_of(output)));
        yaml(&json!({ "robot_cfg": { "kinematics": {
            "urdf_path": relative(&urdf, &folder),
            "asset_root_path": relative(folder_of(&urdf), &folder),
            "base_link": self.model.links[0].name,
            "ee_link": self.tool(),
            "collision_link_names": Vec::from_iter(self.spheres.keys()),
            "collision_spheres": self.spheres,
            "collision_sphere_buffer": 0.0,
            "self_collision_ignore": self.ignored,
            "self_collision_buffer": BTreeMap::from_iter(self.spheres.keys().map(|link| (link, 0.0))),
            "cspace": {
                "joint_names": names,
                "retract_config": rest,
                "null_space_weight": self.for_each_joint(1.0),
                "cspace_distance_weight": self.for_each_joint(1.0),
                "max_acceleration": ACCELERATION,
                "max_jerk": JERK,
            },
        }}}))
    }

    pub fn xrdf(&self) -> String {
        yaml(&json!({
            "format": "xrdf",
            "format_version": 1.0,
            "default_joint_positions": BTreeMap::from_iter(self.joints.iter().copied()),
            "cspace": {
                "joint_names": Vec::from_iter(self.joints.iter().map(|(name, _)| name)),
                "acceleration_limits": self.for_each_joint(ACCELERATION),
                "jerk_limits": self.for_each_joint(JERK),
            },
            "tool_frames": [self.tool()],
            "collision": { "geometry": "spheres" },
            "self_collision": { "geometry": "spheres", "ignore": self.ignored },
            "geometry": { "spheres": { "spheres": self.spheres } },
        }))
    }
}

/// A map with a line for each entry. All text is quoted as in JSON, which YAML reads too.
fn yaml(map: &Value) -> String {
    let indented = |text: String| text.lines().map(|line| format!("\n  {line}")).collect::<String>();
    let entry = |(key, value): (&String, &Value)| {
        let value = match value {
            Value::Object(entries) if !entries.is_empty() => indented(yaml(value)),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                indented(items.iter().map(|item| format!("- {}\n", inline(item))).collect())
            }
            _ => format!(" {}", inline(value)),
        };
        format!("{}:{value}\n", json!(key))
    };
    map.as_object().into_iter().flatten().map(entry).collect()
}

fn inline(value: &Value) -> String {
    match value {
        // PyYAML takes `1e-5` for text, so no number has an exponent.
        Value::Number(number) => {
            number.as_f64().filter(|own| own.fract() != 0.0).map_or(number.to_string(), |own| own.to_string())
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(inline)).join(", ")),
        Value::Object(all) => format!(
            "{{{}}}",
            Vec::from_iter(all.iter().map(|(key, own)| format!("{key}: {}", inline(own)))).join(", ")
        ),
        _ => value.to_string(),
    }
}
