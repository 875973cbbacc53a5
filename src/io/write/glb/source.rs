//! A scene that is not from a glTF, as one: its nodes, meshes, skins and animations.

use std::io;

use serde_json::{Value, json};

use super::{Document, by_slot};
use crate::Materials;
use crate::geometry::{Mat4, Trs, Vec3, span};
use crate::io::host::{Host, push};
use crate::mesh::compact;
use crate::scene::Scene;
use crate::scene::animation::{Animation, Property};
use crate::scene::graph::Skin;

const FLOAT: u32 = 5126;

/// Each node keeps its index.
pub(super) fn host_of(scene: &Scene, materials: &Materials) -> io::Result<Host> {
    let (mut document, mut names) = (Document::new(materials), vec![""; scene.meshes.len()]);
    scene.nodes.iter().rev().for_each(|node| node.mesh.into_iter().for_each(|mesh| names[mesh] = &node.name));
    for (mesh, name) in scene.meshes.iter().zip(names) {
        document.add_mesh(name, mesh, &Vec3::zeros());
    }
    let mut host = document.finish(Vec::new())?;
    for (index, node) in scene.nodes.iter().enumerate() {
        let matrix = Mat4::from(node.transform);
        let mut own = match node.rest.or_else(|| Trs::of(&matrix)) {
            Some(trs) => placed(&node.name, &trs),
            None => json!({ "name": node.name, "matrix": matrix.as_slice() }),
        };
        node.extras.iter().for_each(|(key, value)| own["extras"][key] = value.as_str().into());
        if let Some(mesh) = node.mesh {
            own["mesh"] = mesh.into();
            node.skin
                .iter()
                .for_each(|skin| own["skin"] = host.add_skin(skin, mesh, &scene.meshes[mesh]).into());
        }
        host.push("nodes", own);
        match node.parent {
            Some(parent) => push(&mut host.json["nodes"][parent], "children", index.into()),
            None => push(&mut host.json["scenes"][0], "nodes", index.into()),
        };
    }
    scene.animations.iter().for_each(|animation| host.add_animation(animation));
    Ok(host)
}

/// A node, with only those parts of the transform that do something.
pub(super) fn placed(name: &str, trs: &Trs) -> Value {
    let mut node = json!({ "name": name });
    let parts: [(_, &[f64], &[f64]); 3] = [
        ("translation", trs.pose.translation.vector.as_slice(), &[0.0; 3]),
        ("rotation", trs.pose.rotation.coords.as_slice(), &[0.0, 0.0, 0.0, 1.0]),
        ("scale", trs.scale.as_slice(), &[1.0; 3]),
    ];
    for (key, values, plain) in parts {
        if values.iter().zip(plain).any(|(value, plain)| (value - plain).abs() > 1e-12) {
            node[key] = values.into();
        }
    }
    node
}

impl Host {
    /// `bytes` hold `count` rows of this type of component.
    pub(super) fn accessor(&mut self, bytes: &[u8], count: usize, component: u32, shape: &str) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "count": count, "type": shape }),
        )
    }

    /// Rows of `width` numbers. Positions and times must state their bounds, so all of their shapes do.
    pub(super) fn floats(&mut self, values: impl Iterator<Item = f64>, width: usize) -> usize {
        let values: Vec<f32> = values.map(|value| value as f32).collect();
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let index = self.accessor(&bytes, values.len() / width, FLOAT, shape);
        if width < 4 {
            let column =
                |at: usize| span(values.iter().skip(at).step_by(width).map(|&value| f64::from(value)));
            let (least, most): (Vec<f64>, Vec<f64>) = (0..width).map(column).unzip();
            let accessor = &mut self.json["accessors"][index];
            (accessor["min"], accessor["max"]) = (least.into(), most.into());
        }
        index
    }

    /// Gives the mesh at `index` its joints and weights, the four largest for each vertex, and returns the skin's index.
    fn add_skin(&mut self, skin: &Skin, index: usize, mesh: &crate::Mesh) -> usize {
        for (primitive, faces) in by_slot(mesh).into_values().enumerate() {
            let mut triangles: Vec<[u32; 3]> =
                faces.into_iter().map(|face| mesh.triangles[face as usize]).collect();
            let largest = |vertex: u32| {
                let mut own = skin.weights[vertex as usize].clone();
                own.sort_by(|a, b| b.1.total_cmp(&a.1));
                own.resize(4, (0, 0.0));
                Skin::normalised(own, 0)
            };
            let rows: Vec<(u32, f64)> =
                compact(&mut triangles, mesh.positions.len()).into_iter().flat_map(largest).collect();
            let joints: Vec<u8> = rows.iter().flat_map(|(joint, _)| (*joint as u16).to_le_bytes()).collect();
            let joints = self.accessor(&joints, rows.len() / 4, 5123, "VEC4");
            let weights = self.floats(rows.iter().map(|(_, weight)| *weight), 4);
            let attributes = &mut self.json["meshes"][index]["primitives"][primitive]["attributes"];
            (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
        }
        let binds = self.floats(skin.bones.iter().flat_map(|(_, bind)| bind.iter().copied()), 16);
        let joints: Vec<usize> = skin.bones.iter().map(|(node, _)| *node).collect();
        self.push("skins", json!({ "joints": joints, "inverseBindMatrices": binds }))
    }

    fn add_animation(&mut self, animation: &Animation) {
        let mut own = json!({ "name": animation.name });
        for track in &animation.tracks {
            let (path, width) = match track.property {
                Property::Translation => ("translation", 3),
                Property::Rotation => ("rotation", 4),
                Property::Scale => ("scale", 3),
            };
            let input = self.floats(track.keys.iter().map(|(time, _)| *time), 1);
            let output = self
                .floats(track.keys.iter().flat_map(|(_, value)| value.iter().take(width).copied()), width);
            let sampler = push(&mut own, "samplers", json!({ "input": input, "output": output }));
            push(
                &mut own,
                "channels",
                json!({ "sampler": sampler, "target": { "node": track.node, "path": path } }),
            );
        }
        self.push("animations", own);
    }
}
