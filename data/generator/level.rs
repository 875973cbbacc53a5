//! A walled yard of kit pieces. The kit is in units of two metres, and y is up.
#![allow(dead_code, reason = "each user takes only some of this")]

use std::f64::consts::{FRAC_1_SQRT_2, PI};

use serde_json::json;

use super::glb::Glb;
use super::shapes::{Block, Point, Shape, blocks, cuboid, lathe, sheet, tube};

/// The tiles along each side.
pub const TILES: usize = 8;
/// In metres: the middle of each doorway, and the way out through it. Each is 1 m wide and 2.1 m high.
pub const DOORWAYS: [([f64; 3], [f64; 3]); 4] = [
    ([6.0, 0.0, 0.0], [0.0, 0.0, -1.0]),
    ([6.0, 0.0, 14.0], [0.0, 0.0, 1.0]),
    ([0.0, 0.0, 6.0], [-1.0, 0.0, 0.0]),
    ([14.0, 0.0, 6.0], [1.0, 0.0, 0.0]),
];
/// In metres: the foot of the stairs, which rise along z to a deck that is 1 m high.
pub const STAIRS: [f64; 3] = [10.0, 0.0, 7.0];

pub fn tile() -> Shape {
    let square = sheet(1, 1, |row, column| Point::new(row as f64 - 0.5, 0.0, column as f64 - 0.5));
    let [a, b, c] = square.corners().next().unwrap();
    if (b - a).cross(&(c - a)).y > 0.0 { square } else { square.flipped(1) }
}

fn wall(openings: &[Block]) -> Shape {
    let merlons = [-0.4, 0.1].map(|x| [[x, 1.3, -0.1], [x + 0.3, 1.5, 0.1]]);
    blocks(&[[[-0.5, 0.0, -0.1], [0.5, 1.3, 0.1]], merlons[0], merlons[1]], openings)
}

pub fn gate() -> Shape {
    wall(&[[[-0.25, -1.0, -1.0], [0.25, 1.05, 1.0]]])
}

pub fn stairs() -> Shape {
    let step = |at: u32| [[-0.5, 0.0, f64::from(at) / 5.0 - 0.5], [0.5, f64::from(at + 1) / 10.0, 0.5]];
    blocks(&[0, 1, 2, 3, 4].map(step), &[])
}

pub fn urn() -> Shape {
    lathe(
        &[
            [0.0, 0.0],
            [0.15, 0.0],
            [0.06, 0.1],
            [0.25, 0.35],
            [0.2, 0.5],
            [0.16, 0.5],
            [0.18, 0.35],
            [0.0, 0.2],
        ],
        16,
    )
}

pub fn arch() -> Shape {
    tube(|along| Point::new(0.4 * (PI * along).cos(), 0.9 * (PI * along).sin(), 0.0), 0.05, 16, 8)
}

pub fn level() -> Glb {
    let mut glb = Glb::new();
    let top = glb.push("nodes", json!({ "name": "Yard", "scale": [2, 2, 2] }));
    let tree = lathe(&[[0.0, 0.0], [0.05, 0.0], [0.05, 0.4], [0.35, 0.4], [0.0, 1.6]], 10);
    let [tile, wall, gate, stairs, block, urn, arch, tree] = [
        ("tile", tile(), "flagstone"),
        ("wall", wall(&[]), "brick"),
        ("gate", gate(), "sandstone"),
        ("stairs", stairs(), "granite"),
        ("block", cuboid([-0.5, 0.0, -0.5], [0.5, 0.5, 0.5]), "oak"),
        ("urn", urn(), "clay"),
        ("arch", arch(), "iron"),
        ("tree", tree, "leaves"),
    ]
    .map(|(name, shape, material)| glb.mesh(name, &shape, material));
    let [floors, walls, props] =
        ["Floors", "Walls", "Props"].map(|name| glb.child(top, json!({ "name": name })));
    for (x, z) in (0..TILES * TILES).map(|at| (at % TILES, at / TILES)) {
        glb.child(floors, json!({ "name": format!("tile_{x}_{z}"), "mesh": tile, "translation": [x, 0, z] }));
    }
    for (side, at) in (0..4).flat_map(|side| (1..TILES - 1).map(move |at| (side, at))) {
        let (name, mesh) = if at == 3 { ("gate", gate) } else { ("wall", wall) };
        let across = side % 2 * (TILES - 1);
        let mut node =
            json!({ "name": format!("{name}_{side}_{at}"), "mesh": mesh, "translation": [at, 0, across] });
        if side >= 2 {
            (node["translation"], node["rotation"]) =
                (json!([across, 0, at]), json!([0, FRAC_1_SQRT_2, 0, FRAC_1_SQRT_2]));
        }
        // The far walls are mirror images.
        node["scale"] = json!([if across > 0 { -1 } else { 1 }, 1, 1]);
        glb.child(walls, node);
    }
    let mut prop = |name: &str, mesh: usize, place: [f64; 3], scale: [f64; 3]| {
        glb.child(props, json!({ "name": name, "mesh": mesh, "translation": place, "scale": scale }))
    };
    prop("stairs", stairs, [5.0, 0.0, 4.0], [1.0; 3]);
    for (at, [x, z]) in [[5.0, 5.0], [6.0, 5.0], [5.0, 6.0], [6.0, 6.0]].into_iter().enumerate() {
        prop(&format!("deck_{at}"), block, [x, 0.0, z], [1.0; 3]);
    }
    for (at, place) in [[1.0, 0.0, 5.5], [1.5, 0.0, 5.5], [1.25, 0.4, 5.5]].into_iter().enumerate() {
        prop(&format!("crate_{at}"), block, place, [0.4, 0.8, 0.4]);
    }
    prop("arch", arch, [4.0, 0.0, 1.2], [1.5, 1.2, 1.0]);
    prop("tree", tree, [1.0, 0.0, 4.2], [1.0; 3]);
    prop("far_tree-nocol", tree, [7.2, 0.0, 7.2], [0.8; 3]);
    let urns = [prop("urn_0", urn, [6.0, 0.5, 6.0], [1.0; 3]), prop("urn_1", urn, [6.0, 0.0, 1.0], [1.4; 3])];
    let lift = prop("lift", block, [3.9, 0.0, 6.0], [0.8, 0.1, 0.8]);
    urns.into_iter().for_each(|urn| glb.json["nodes"][urn]["extras"] = json!({ "detail": "high" }));
    glb.animation("rise", "translation", &[(lift, vec![[3.9, 0.0, 6.0], [3.9, 0.45, 6.0]])]);
    glb
}
