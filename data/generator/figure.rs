//! A skinned figure of about 1.7 m, with its arms out, a walk and a wave. It faces along z, and y is up.
#![allow(dead_code, reason = "each user takes only some of this")]

use std::f64::consts::TAU;

use nalgebra::{Isometry3, UnitQuaternion};
use serde_json::json;

use super::glb::Glb;
use super::shapes::{Point, implicit};

/// A bone's name, its parent's, its two ends and the radius of the flesh around it. Those that end in `_l` have a twin.
type Row = (&'static str, &'static str, [f64; 3], [f64; 3], f64);

const BONES: [Row; 11] = [
    ("hips", "", [0.0, 0.9, 0.0], [0.0, 0.94, 0.0], 0.125),
    ("spine", "hips", [0.0, 1.03, 0.0], [0.0, 1.17, 0.0], 0.125),
    ("chest", "spine", [0.0, 1.26, 0.0], [0.0, 1.34, 0.0], 0.135),
    ("head", "chest", [0.0, 1.5, 0.0], [0.0, 1.63, 0.01], 0.085),
    ("upper_arm_l", "chest", [0.17, 1.39, 0.0], [0.44, 1.39, 0.0], 0.055),
    ("forearm_l", "upper_arm_l", [0.44, 1.39, 0.0], [0.7, 1.39, 0.0], 0.045),
    ("finger_l", "forearm_l", [0.73, 1.39, 0.0], [0.77, 1.39, 0.0], 0.03),
    ("thigh_l", "hips", [0.1, 0.87, 0.0], [0.12, 0.5, 0.0], 0.075),
    ("shin_l", "thigh_l", [0.12, 0.5, 0.0], [0.13, 0.11, 0.0], 0.055),
    ("foot_l", "shin_l", [0.13, 0.06, 0.0], [0.13, 0.05, 0.12], 0.048),
    ("toe_l", "foot_l", [0.13, 0.04, 0.16], [0.13, 0.04, 0.18], 0.03),
];
/// The most radians that a knee bends in the walk.
pub const KNEE: f64 = 1.2;

struct Bone {
    name: String,
    parent: String,
    ends: [Point; 2],
    radius: f64,
    /// In the bind pose.
    world: Isometry3<f64>,
}

impl Bone {
    fn distance(&self, point: Point) -> f64 {
        let (offset, along) = (point - self.ends[0], self.ends[1] - self.ends[0]);
        (offset - along * (offset.dot(&along) / along.norm_squared()).clamp(0.0, 1.0)).norm() - self.radius
    }
}

/// Each seed gives another build, and other axes to the bones.
fn bones(seed: u64) -> Vec<Bone> {
    let (mut rng, mut bones) = (fastrand::Rng::with_seed(seed), Vec::new());
    for (name, parent, start, end, radius) in BONES {
        let radius = radius * (0.9 + 0.2 * rng.f64());
        for (side, suffix) in
            [(1.0, "_l"), (-1.0, "_r")].into_iter().take(1 + usize::from(name.ends_with("_l")))
        {
            let ends = [start, end].map(|[x, y, z]| Point::new(side * x, y, z));
            let world = Isometry3::new(ends[0], Point::from_fn(|_, _| 4.0 * rng.f64() - 2.0));
            let [name, parent] = [name, parent].map(|own| own.replace("_l", suffix));
            bones.push(Bone { name, parent, ends, radius, world });
        }
    }
    bones
}

/// The turn of a bone in the figure's axes, at a `phase` of the animation.
fn turn(animation: &str, bone: &str, phase: f64) -> UnitQuaternion<f64> {
    let side = if bone.ends_with("_r") { -1.0 } else { 1.0 };
    let swing = side * (TAU * phase).sin();
    let [x, y, z] = match (animation, bone.trim_end_matches("_l").trim_end_matches("_r")) {
        ("walk", "thigh") => [0.6 * swing - 0.2, 0.0, 0.0],
        ("walk", "shin") => [KNEE * 0.5 * (1.0 + swing), 0.0, 0.0],
        ("walk", "upper_arm") => [0.0, 0.5 * swing, -1.1 * side],
        ("walk", "forearm") => [0.0, -side * (0.6 + 0.4 * swing), 0.0],
        ("walk", "spine" | "head") => [0.1, 0.2 * swing, 0.0],
        ("wave", "upper_arm") => [0.0, 0.0, 0.6 * side],
        ("wave", "forearm") => [0.0, -side * (0.8 + 0.7 * swing), 0.0],
        ("wave", "chest") => [0.2 * swing, 0.0, 0.1 * swing],
        _ => [0.0; 3],
    };
    UnitQuaternion::from_euler_angles(x, y, z)
}

pub fn figure(seed: u64) -> Glb {
    let (bones, middle) = (bones(seed), Point::new(0.0, 0.87, 0.0));
    let flesh = |point: Point| {
        -0.012 * bones.iter().map(|bone| (-bone.distance(point + middle) / 0.012).exp()).sum::<f64>().ln()
    };
    let skin = implicit(0.92, 56, flesh).moved(middle.into());
    let (mut joints, mut weights) = (Vec::new(), Vec::new());
    for &point in &skin.positions {
        let weigh = |(at, bone): (usize, &Bone)| (at as u8, (-bone.distance(point.into()) / 0.015).exp());
        let mut own: Vec<(u8, f64)> = bones.iter().enumerate().map(weigh).collect();
        own.sort_by(|a, b| b.1.total_cmp(&a.1));
        joints.extend(own[..4].iter().map(|(joint, _)| joint));
        weights
            .push([0, 1, 2, 3].map(|at| own[at].1 / own[..4].iter().map(|(_, weight)| weight).sum::<f64>()));
    }

    let mut glb = Glb::new();
    let top = glb.push("nodes", json!({ "name": "Figure" }));
    let parent_of = |bone: &Bone| bones.iter().position(|own| own.name == bone.parent);
    let above = |bone: &Bone| parent_of(bone).map_or(Isometry3::identity(), |at| bones[at].world);
    for bone in &bones {
        let local = above(bone).inv_mul(&bone.world);
        let node = json!({
            "name": bone.name, "translation": local.translation.vector.as_slice(), "rotation": local.rotation.coords.as_slice(),
        });
        glb.child(parent_of(bone).map_or(top, |at| at + 1), node);
    }
    let mesh = glb.mesh("skin", &skin, "skin");
    let (joints, weights) = (glb.accessor(joints, weights.len(), 5121, "VEC4"), glb.floats(&weights));
    let attributes = &mut glb.json["meshes"][mesh]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    let bind = |bone: &Bone| <[f64; 16]>::try_from(bone.world.inverse().to_homogeneous().as_slice()).unwrap();
    let binds = glb.floats(&bones.iter().map(bind).collect::<Vec<_>>());
    glb.push("skins", json!({ "joints": Vec::from_iter(1..=bones.len()), "inverseBindMatrices": binds }));
    glb.child(top, json!({ "name": "skin", "mesh": mesh, "skin": 0 }));
    for name in ["walk", "wave"] {
        let track = |(at, bone): (usize, &Bone)| {
            let key = |step| {
                above(bone).rotation.inverse()
                    * turn(name, &bone.name, f64::from(step) / 16.0)
                    * bone.world.rotation
            };
            (at + 1, (0..=16).map(|step| <[f64; 4]>::from(key(step).coords)).collect())
        };
        glb.animation(name, "rotation", &bones.iter().enumerate().map(track).collect::<Vec<_>>());
    }
    glb
}
