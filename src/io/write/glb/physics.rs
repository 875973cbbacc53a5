//! Bodies and shapes by `OMI_physics_body` and `OMI_physics_shape`, as Godot reads them.
//!
//! Godot ignores `inertiaOrientation`, so a body's node is turned to its principal axes, and its children back.

use std::f64::consts::FRAC_1_SQRT_2;
use std::io;

use gltf::json::{Index, Node, Root, extensions};
use nalgebra::{Isometry3, Quaternion, UnitQuaternion};
use serde_json::{Value, json};

use super::{node, origin_for};
use crate::geometry::{Bounds, Mat3, Vec3};
use crate::io::write::inertial::Inertial;
use crate::io::write::scene::{Body, Scene};
use crate::{Primitive, ShapeKind};

pub(in crate::io::write) const BODY: &str = "OMI_physics_body";
pub(super) const SHAPE: &str = "OMI_physics_shape";

/// Products of inertia under this share of the least moment are noise, which must not turn a round body.
const NEGLIGIBLE: f64 = 1e-4;

pub(super) struct Motion {
    /// The pose of the body's node.
    pub frame: Isometry3<f64>,
    pub properties: Value,
}

impl Motion {
    pub fn of(scene: &Scene, body: &Body) -> io::Result<Self> {
        let boxes = body.colliders.iter().map(|collider| Bounds::of(&collider.hull.points()));
        let bounds = Bounds::of_boxes(boxes.chain(body.meshes.iter().map(|(_, mesh)| mesh.bounds())));
        let origin = origin_for(&bounds, body)?;
        if scene.export.static_body {
            return Ok(Self { frame: origin.into(), properties: json!({ "type": "static" }) });
        }
        Ok(Self::dynamic(&scene.inertial(body)?, origin))
    }

    pub fn dynamic(inertial: &Inertial, origin: Vec3) -> Self {
        let diagonal = inertial.tensor.diagonal();
        let (moments, axes) = match (inertial.tensor - Mat3::from_diagonal(&diagonal)).amax() {
            product if product < NEGLIGIBLE * diagonal.min() => (diagonal, UnitQuaternion::identity()),
            _ => inertial.principal(),
        };
        let properties = json!({
            "type": "dynamic",
            "mass": inertial.mass,
            "centerOfMass": (axes.inverse() * (inertial.center - origin)).as_slice(),
            "inertiaDiagonal": moments.as_slice(),
        });
        Self { frame: Isometry3::from_parts(origin.into(), axes), properties }
    }

    pub fn node(self, name: &str, children: Vec<Index<Node>>) -> Node {
        Node {
            children: Some(children),
            ..extended(node(name, &self.frame), json!({ "motion": self.properties }))
        }
    }
}

/// A node with the shape of this index. Outside a body, Godot makes a static one for it.
pub(super) fn collider(name: &str, pose: &Isometry3<f64>, shape: usize) -> Node {
    extended(node(name, pose), json!({ "collider": { "shape": shape } }))
}

fn extended(node: Node, properties: Value) -> Node {
    let others = [(BODY.into(), properties)].into_iter().collect();
    Node { extensions: Some(extensions::scene::Node { others }), ..node }
}

/// A primitive's shape, and its pose in the `frame` of its body.
pub(super) fn shape_of(shape: &Primitive, frame: &Isometry3<f64>) -> (Value, Isometry3<f64>) {
    let (radius, length) = (shape.radius(), 2.0 * shape.half_length());
    let size = match shape.kind {
        ShapeKind::Box => json!({ "size": shape.half_extents().map(|half| 2.0 * half) }),
        ShapeKind::Sphere => json!({ "radius": radius }),
        // Godot measures a capsule from tip to tip.
        ShapeKind::Capsule => json!({ "radius": radius, "height": length + 2.0 * radius }),
        _ => json!({ "radius": radius, "height": length }),
    };
    let mut turn = UnitQuaternion::new_normalize(shape.quaternion().into());
    if matches!(shape.kind, ShapeKind::Capsule | ShapeKind::Cylinder) {
        // These run along y there, and along z here.
        turn *= UnitQuaternion::new_unchecked(Quaternion::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0, 0.0));
    }
    let (kind, pose) =
        (shape.kind.to_string(), Isometry3::from_parts(Vec3::from(shape.center()).into(), turn));
    (json!({ "type": kind, &kind: size }), frame.inv_mul(&pose))
}

/// Lists the `shapes` and the extensions, if any node has physics.
pub(super) fn declare(root: &mut Root, shapes: Vec<Value>) {
    if root.nodes.iter().any(|node| node.extensions.is_some()) {
        root.extensions_used.push(BODY.into());
    }
    if !shapes.is_empty() {
        root.extensions_used.push(SHAPE.into());
        root.extensions.get_or_insert_default().others.insert(SHAPE.into(), json!({ "shapes": shapes }));
    }
}
