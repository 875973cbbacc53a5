//! A level or a ragdoll as its source scene with more nodes: bodies and colliders, and joints by `OMI_physics_joint`.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use serde_json::{Value, json};

use super::holds;
use super::physics::{BODY, Motion, SHAPE, shape_of};
use super::source::{host_of, placed};
use crate::Content;
use crate::geometry::{EPSILON, Mat4, Rigid, Trs};
use crate::io::host::{Host, push};
use crate::io::write::format::Holds;
use crate::io::write::layout::{Layout, Mover, Placement};
use crate::io::write::scene::{Collider, Scene};
use crate::scene::Pose;

const JOINT: &str = "OMI_physics_joint";
/// Bones are often scaled unevenly by a few parts in ten thousand. A node below one ignores that much shear.
const SLIGHT_SHEAR: f64 = 1e-3;

/// What the nodes of one collider have in common in all the instances: their pose in the shape, and one property.
struct Template {
    pose: Rigid,
    key: &'static str,
    value: Value,
}

struct Graft<'a> {
    host: Host,
    source: &'a crate::scene::Scene,
    scene: &'a Scene<'a>,
    holds: Holds,
    /// Each of the source's nodes in the world of the file.
    worlds: Vec<Mat4>,
    /// Whether an animation moves each, or one above it.
    is_moved: Vec<bool>,
    /// The nodes at the top of the scene.
    tops: Vec<Value>,
}

pub(super) fn added_to(source: &crate::scene::Scene, layout: &Layout, scene: &Scene) -> io::Result<Host> {
    let host = match &source.original.host {
        Some(host) => Host::clone(host),
        None => host_of(source, &scene.export.materials)?,
    };
    let (conversion, holds) = (scene.conversion.to_homogeneous(), holds(&scene.export));
    let worlds = source.worlds().into_iter().map(|world| conversion * world).collect();
    let is_animated = source.animated();
    let is_moved = source.with_descendants(|node, _| is_animated[node]);
    let mut graft = Graft { host, source, scene, holds, worlds, is_moved, tops: Vec::new() };
    let tops = (0..source.nodes.len()).filter(|&node| source.nodes[node].parent.is_none());
    graft.tops = tops.filter_map(|node| graft.origin(node)).map(Value::from).collect();
    if conversion * source.top() != Mat4::identity() {
        let mut top = placed(&scene.name, &Trs::near(&(conversion * source.top())));
        top["children"] = std::mem::take(&mut graft.tops).into();
        graft.tops = vec![graft.host.push("nodes", top).into()];
    }

    let shapes: Vec<Vec<Template>> = scene
        .bodies
        .iter()
        .map(|body| body.colliders.iter().map(|own| graft.template(own)).collect())
        .collect();
    let movers = if graft.holds.bodies { &layout.movers[..] } else { &[] };
    let bodies = graft.add_movers(movers)?;
    for own in &layout.placements {
        let body = own.mover.and_then(|mover| bodies.get(mover));
        graft.add_colliders(own, &shapes[own.shape], body);
    }
    for (at, mover) in movers.iter().enumerate() {
        graft.add_joint(mover, bodies[at].0, movers, &bodies);
    }
    for [one, other] in
        layout.excluded.iter().filter_map(|pair| Some([bodies.get(pair[0])?.0, bodies.get(pair[1])?.0]))
    {
        push(&mut graft.host.json["nodes"][one]["extras"], "excluded", other.into());
        push(&mut graft.host.json["nodes"][other]["extras"], "excluded", one.into());
    }
    let Graft { mut host, tops, .. } = graft;
    match host.json["scene"].as_u64().unwrap_or(0) as usize {
        index if host.json["scenes"][index].is_object() => host.json["scenes"][index]["nodes"] = tops.into(),
        _ => host.json["scenes"] = json!([{ "nodes": tops }]),
    }
    list_only_roots(&mut host.json);
    Ok(host)
}

/// A file's other scenes may list a node that has gained a parent. They get its root instead.
fn list_only_roots(json: &mut Value) {
    let mut parents = BTreeMap::new();
    for (index, node) in (0u64..).zip(json["nodes"].as_array().into_iter().flatten()) {
        parents.extend(
            node["children"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|child| Some((child.as_u64()?, index))),
        );
    }
    // A damaged file may have a cycle outside its default scene.
    let root = |node: u64| {
        std::iter::successors(Some(node), |own| parents.get(own).copied()).take(parents.len() + 1).last()
    };
    for scene in json["scenes"].as_array_mut().into_iter().flatten() {
        if let Some(nodes) = scene.get_mut("nodes").and_then(Value::as_array_mut) {
            let mut seen = BTreeSet::new();
            *nodes = nodes
                .iter()
                .filter_map(|node| root(node.as_u64()?))
                .filter(|&own| seen.insert(own))
                .map(Value::from)
                .collect();
        }
    }
}

impl Graft<'_> {
    /// The index in the file of one of the source's nodes. An instance in a list of them has none.
    fn origin(&self, node: usize) -> Option<usize> {
        if self.source.original.host.is_some() { self.source.nodes[node].origin } else { Some(node) }
    }

    /// The node of the file, at or near the source's `node`, that carries something at `world`, and where that is in its frame.
    fn carrier(&mut self, name: &str, node: Option<usize>, world: &Trs) -> (Option<usize>, Trs) {
        let carries =
            |node: usize| Some((self.origin(node)?, self.worlds[node].try_inverse()? * world.matrix()));
        let Some((parent, local)) = node.and_then(|node| self.source.lineage(node).find_map(carries)) else {
            return (None, *world);
        };
        let (parent, trs) = self.unsheared(name, parent, &local, SLIGHT_SHEAR);
        (Some(parent), trs)
    }

    /// A parent and a transform for what is at `local` below `parent`. No node may shear, so that takes one more.
    fn unsheared(&mut self, name: &str, parent: usize, local: &Mat4, slight: f64) -> (usize, Trs) {
        if Trs::near(local).shear_in(local) <= slight {
            return (parent, Trs::near(local));
        }
        let [outer, inner] = Trs::pair(local);
        (self.add(Some(parent), placed(&format!("{name}_frame"), &outer)), inner)
    }

    fn add(&mut self, parent: Option<usize>, node: Value) -> usize {
        let index = self.host.push("nodes", node);
        match parent {
            Some(parent) => _ = push(&mut self.host.json["nodes"][parent], "children", index.into()),
            None => self.tops.push(index.into()),
        }
        index
    }

    fn body(&mut self, name: &str, trs: &Trs, motion: Value) -> Value {
        self.host.declare(BODY);
        let mut node = placed(&format!("{name}_body"), trs);
        node["extensions"][BODY]["motion"] = motion;
        node
    }

    fn template(&mut self, Collider { name, hull, primitive }: &Collider) -> Template {
        let (shape, pose) = match primitive.filter(|_| !self.holds.primitives.is_empty()) {
            Some(primitive) => shape_of(&primitive, &Rigid::identity()),
            None => {
                let positions = self.host.floats(hull.vertices().as_flattened().iter().copied(), 3);
                let indices: Vec<u8> =
                    hull.triangles().as_flattened().iter().flat_map(|own| own.to_le_bytes()).collect();
                let indices = self.host.accessor(&indices, indices.len() / 4, 5125, "SCALAR");
                let faces = json!({ "attributes": { "POSITION": positions }, "indices": indices });
                let mesh = self.host.push("meshes", json!({ "name": name, "primitives": [faces] }));
                if !self.holds.bodies {
                    return Template { pose: Rigid::identity(), key: "mesh", value: mesh.into() };
                }
                (json!({ "type": "convex", "convex": { "mesh": mesh } }), Rigid::identity())
            }
        };
        self.host.declare(BODY);
        let shape = self.host.push_extended(SHAPE, "shapes", shape);
        Template { pose, key: "extensions", value: json!({ BODY: { "collider": { "shape": shape } } }) }
    }

    /// Each mover's node, and its pose in the world.
    fn add_movers(&mut self, movers: &[Mover]) -> io::Result<Vec<(usize, Rigid)>> {
        let (mut bodies, mut taken) = (Vec::new(), BTreeMap::new());
        for mover in movers {
            let (pose, motion) = match mover.is_dynamic {
                true => {
                    let motion = Motion::dynamic(&self.scene.inertial_of_mover(mover)?, Default::default());
                    (mover.pose * motion.frame, motion.properties)
                }
                false => (mover.pose, json!({ "type": "kinematic" })),
            };
            // A loose prop must move with its body, so the body goes above it. A limb's goes below its bone.
            let is_loose = mover.is_dynamic && matches!(self.scene.content, Content::Level(..));
            let above = self.source.nodes[mover.node].parent;
            let (parent, local) =
                self.carrier(&mover.name, if is_loose { above } else { Some(mover.node) }, &pose.into());
            let node = self.body(&mover.name, &local, motion);
            let body = self.add(parent, node);
            if let Some(own) = self.origin(mover.node).filter(|_| is_loose) {
                // This node undoes the body's pose, so that the prop keeps its own transform.
                let top = self.scene.conversion.to_homogeneous() * self.source.top();
                let back = pose.inverse().to_homogeneous() * above.map_or(top, |above| self.worlds[above]);
                let (body, back) = self.unsheared(&mover.name, body, &back, EPSILON);
                taken.insert(own, (body, placed(&format!("{}_origin", mover.name), &back)));
            }
            bodies.push((body, pose));
        }
        let stays = |child: &Value| child.as_u64().is_none_or(|index| !taken.contains_key(&(index as usize)));
        self.tops.retain(stays);
        for node in
            self.host.json["nodes"].as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut)
        {
            node.get_mut("children")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|children| children.retain(stays));
            node.retain(|key, value| key != "children" || value.get(0).is_some());
        }
        for (own, (body, mut origin)) in taken {
            origin["children"] = json!([own]);
            self.add(Some(body), origin);
        }
        Ok(bodies)
    }

    fn add_colliders(&mut self, own: &Placement, templates: &[Template], body: Option<&(usize, Rigid)>) {
        let (mut parent, mut trs) = match body {
            Some((node, pose)) => (Some(*node), own.trs.then(&pose.inverse())),
            None => {
                // What a rule holds still must not hang from what an animation moves.
                let is_still = |node: &usize| own.mover.is_some() || !self.is_moved[*node];
                self.carrier(&own.name, own.node.filter(is_still), &own.trs)
            }
        };
        if self.holds.bodies && body.is_none() {
            let node = self.body(&own.name, &trs, json!({ "type": "static" }));
            (parent, trs) = (Some(self.add(parent, node)), Rigid::identity().into());
        }
        for (template, name) in templates.iter().zip(self.scene.names_in(own, &self.holds)) {
            let mut node = placed(&name, &Trs::near(&(trs.matrix() * template.pose.to_homogeneous())));
            node[template.key] = template.value.clone();
            self.add(parent, node);
        }
    }

    /// The extension has one frame for both bodies, so the limits count from the saved pose.
    fn add_joint(&mut self, mover: &Mover, node: usize, movers: &[Mover], bodies: &[(usize, Rigid)]) {
        let Some(joint) = mover.joint else { return };
        let saved = joint.angles(&Pose::of(&movers[joint.parent].pose), &Pose::of(&mover.pose));
        let turn = |axis: usize| {
            let [low, high] = joint.limits[axis].map(|limit| limit - saved[axis]);
            json!({ "angularAxes": [axis], "lowerLimit": low, "upperLimit": high })
        };
        let constraints = [json!({ "linearAxes": [0, 1, 2] })].into_iter().chain((0..3).map(turn));
        let constraints: Vec<usize> =
            constraints.map(|own| self.host.push_extended(JOINT, "constraints", own)).collect();
        let mut own = placed(&format!("{}_joint", mover.name), &(mover.pose * joint.in_limb.rigid()).into());
        own["extensions"][JOINT] =
            json!({ "constraints": constraints, "nodeA": bodies[joint.parent].0, "nodeB": node });
        self.add(None, own);
    }
}
