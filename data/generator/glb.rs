//! Just enough of a glTF writer for the level and the figure.
#![allow(dead_code, reason = "each user takes only some of this")]

use serde_json::{Value, json};

use super::shapes::Shape;

pub struct Glb {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Glb {
    /// Its first node is the one at the top of its scene.
    pub fn new() -> Self {
        let json = json!({ "asset": { "version": "2.0" }, "scene": 0, "scenes": [{ "nodes": [0] }] });
        Self { json, bytes: Vec::new() }
    }

    pub fn push(&mut self, key: &str, item: Value) -> usize {
        append(&mut self.json[key], item)
    }

    pub fn child(&mut self, parent: usize, node: Value) -> usize {
        let index = self.push("nodes", node);
        append(&mut self.json["nodes"][parent]["children"], index.into());
        index
    }

    pub fn accessor(&mut self, bytes: Vec<u8>, count: usize, component: u32, kind: &str) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        let view = self.push("bufferViews", view);
        self.push(
            "accessors",
            json!({ "bufferView": view, "count": count, "componentType": component, "type": kind }),
        )
    }

    pub fn floats<const N: usize>(&mut self, rows: &[[f64; N]]) -> usize {
        let bytes = rows.as_flattened().iter().flat_map(|&value| (value as f32).to_le_bytes()).collect();
        let index = self.accessor(
            bytes,
            rows.len(),
            5126,
            ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).unwrap_or(&"MAT4"),
        );
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = |at: usize| rows.iter().map(|row| row[at] as f32).reduce(pick);
            self.json["accessors"][index][key] = json!((0..N).map(bound).collect::<Vec<_>>());
        }
        index
    }

    /// A mesh with a material of its own.
    pub fn mesh(&mut self, name: &str, shape: &Shape, material: &str) -> usize {
        let positions = self.floats(&shape.positions);
        let indices =
            shape.triangles.as_flattened().iter().flat_map(|&index| (index as u16).to_le_bytes()).collect();
        let indices = self.accessor(indices, 3 * shape.triangles.len(), 5123, "SCALAR");
        let material = self.push("materials", json!({ "name": material }));
        let faces =
            json!({ "attributes": { "POSITION": positions }, "indices": indices, "material": material });
        self.push("meshes", json!({ "name": name, "primitives": [faces] }))
    }

    /// An animation of one second, in which each node's property takes these values at even steps.
    pub fn animation<const N: usize>(&mut self, name: &str, path: &str, tracks: &[(usize, Vec<[f64; N]>)]) {
        let mut animation = json!({ "name": name });
        for (node, values) in tracks {
            let times: Vec<[f64; 1]> =
                (0..values.len()).map(|at| [at as f64 / (values.len() - 1) as f64]).collect();
            let sampler = json!({ "input": self.floats(&times), "output": self.floats(values) });
            let sampler = append(&mut animation["samplers"], sampler);
            append(
                &mut animation["channels"],
                json!({ "sampler": sampler, "target": { "node": node, "path": path } }),
            );
        }
        self.push("animations", animation);
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.bytes.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.bytes.len()), b"BIN\0", &self.bytes].concat()
    }
}

fn append(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let items = list.as_array_mut().unwrap();
    items.push(item);
    items.len() - 1
}
