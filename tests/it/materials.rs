//! Pieces in files keep the look of their source.

use std::path::Path;

use serde_json::{Value, json};

use crate::command::{json_rows, run};
use crate::oracle::assert_close;

const PICTURE: &[u8] = include_bytes!("../../docs/mug.png");
const TETRAHEDRON: &str = "mtllib art/old oak.mtl\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nvt 0 0\nvt 1 0.5\nusemtl oak\n\
    f 1/1 3/1 2/1\nf 1/1 2/1 4/2\nf 1/1 4/2 3/1\nf 2/1 3/1 4/2\n";

fn folder_with_a_model() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    ["art", "out"].iter().for_each(|name| std::fs::create_dir(folder.path().join(name)).unwrap());
    let library = b"newmtl oak\nKd 0.5 0.25 0\nNs 40\nmap_Kd -s 2 2 old bark.png\n";
    for (name, content) in
        [("in.obj", TETRAHEDRON.as_bytes()), ("art/old oak.mtl", library), ("art/old bark.png", PICTURE)]
    {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    folder
}

/// A GLB's JSON and its blob.
fn chunks(path: &Path) -> (Value, Vec<u8>) {
    let bytes = std::fs::read(path).unwrap();
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    (serde_json::from_slice(&bytes[20..end]).unwrap(), bytes[end + 8..].to_vec())
}

fn material<'a>(root: &'a Value, name: &str) -> &'a Value {
    root["materials"].as_array().unwrap().iter().find(|material| material["name"] == name).unwrap()
}

fn image_of<'a>((root, blob): &'a (Value, Vec<u8>), name: &str) -> &'a [u8] {
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let texture =
        &root["textures"][index(&material(root, name)["pbrMetallicRoughness"]["baseColorTexture"]["index"])];
    let view = &root["bufferViews"][index(&root["images"][index(&texture["source"])]["bufferView"])];
    &blob[index(&view["byteOffset"])..][..index(&view["byteLength"])]
}

#[test]
fn an_obj_keeps_its_library() {
    let folder = folder_with_a_model();
    json_rows(folder.path(), "fracture in.obj -o out/bits.obj --cap-color 1,0,0");
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    assert!(read("out/bits.obj").starts_with("mtllib bits.mtl\n"));
    let oak = "newmtl oak\nKd 0.5 0.25 0\nNs 40\nmap_Kd -s 2 2 ../art/old bark.png\n";
    assert_eq!(read("out/bits.mtl").split_once('\n').unwrap().1, format!("newmtl inside\nKd 1 0 0\n{oak}"));

    std::fs::copy(folder.path().join("out/bits.obj"), folder.path().join("out/again.obj")).unwrap();
    let refusal = run(folder.path(), "fracture out/again.obj -o out/bits.obj --cap-color 0,1,0");
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("bits.mtl is an input"));
}

#[test]
fn a_glb_keeps_its_materials_and_has_pivots_and_masses() {
    let folder = folder_with_a_model();
    json_rows(folder.path(), "slice in.obj -o whole.glb --plane=0,0,1,9");
    let (mut root, blob) = chunks(&folder.path().join("whole.glb"));
    root["samplers"] = json!([{ "magFilter": 9728 }]);
    root["textures"][0]["sampler"] = 0.into();
    root["materials"][0]["extensions"] = json!({ "KHR_materials_ior": { "ior": 1.3 } });
    root["extensionsUsed"] = json!(["KHR_materials_ior", "KHR_lights_punctual"]);
    root["buffers"][0]["uri"] = "whole.bin".into();
    std::fs::write(folder.path().join("whole.bin"), blob).unwrap();
    std::fs::write(folder.path().join("whole.gltf"), root.to_string()).unwrap();
    std::fs::write(folder.path().join("cap.png"), [PICTURE, b"cap"].concat()).unwrap();

    json_rows(
        folder.path(),
        "slice whole.gltf -o bits.glb --plane=0,0,1,1 --cap-image cap.png --density 600",
    );
    let file @ (bits, _) = &chunks(&folder.path().join("bits.glb"));
    assert_eq!((material(bits, "oak"), &bits["samplers"]), (material(&root, "oak"), &root["samplers"]));
    assert_eq!(bits["extensionsUsed"], json!(["KHR_materials_ior"]));
    assert!(image_of(file, "oak") == PICTURE && image_of(file, "inside").ends_with(b"cap"));
    let tip = &bits["nodes"][1];
    assert_eq!(tip["translation"], json!([0.25, 0.25, 1.25]));
    assert_close(tip["extras"]["mass"].as_f64().unwrap(), 100.0, 1e-6);
    assert_close(
        hullsmith::Mesh::load(folder.path().join("bits.glb")).unwrap().info().bounds[1][2],
        2.0,
        1e-6,
    );
}
