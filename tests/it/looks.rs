//! What the readers make of a model's colours and materials.

use std::path::Path;

use hullsmith::{Attribute, Import, Mesh};
use serde_json::{Value, json};

use crate::command::{json_rows, run};

pub const PICTURE: &[u8] = include_bytes!("../../docs/mug.png");
const OBJ: &str = "mtllib a.mtl\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nvt 0 0\nusemtl oak\n\
    f 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n";

pub fn folder_of(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

/// The JSON of a GLB that is made from `model`, and the material `oak` in it.
pub fn as_gltf(folder: &Path, model: &str) -> (Value, Value) {
    json_rows(folder, &format!("slice {model} -o out.glb --plane=0,0,1,9"));
    let bytes = std::fs::read(folder.join("out.glb")).unwrap();
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let root: Value = serde_json::from_slice(&bytes[20..][..length]).unwrap();
    let oak = root["materials"].as_array().unwrap().iter().find(|own| own["name"] == "oak").unwrap().clone();
    (root, oak)
}

#[test]
fn vertex_colours_come_in_linear_light_on_any_scale() {
    let ply = |kind: &str, names: &str, full: f64| {
        let properties: String = names.split(' ').map(|name| format!("property {kind} {name}\n")).collect();
        let alpha = if names.ends_with("alpha") { "0" } else { "" };
        format!(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n{properties}\
            element face 1\nproperty list uchar int vertex_indices\nend_header\n\
            0 0 0 {full} {} 0 {alpha}\n1 0 0 {full} {full} {full} {alpha}\n0 1 0 0 0 {full} {alpha}\n3 0 1 2\n",
            (full * 0.2) as f32
        )
    };
    let files = [
        ("a.obj", "v 0 0 0 1 0.2 0\nv 1 0 0\nv 0 1 0 0 0 1 1\nf 1 2 3".into()),
        ("a.obj", "v 0 0 0 255 51 0\nv 1 0 0 1\nv 0 1 0 0 0 255\nf 1 2 3".into()),
        ("a.ply", ply("uchar", "red green blue", 255.0)),
        ("a.ply", ply("ushort", "red green blue alpha", 65535.0)),
        ("a.ply", ply("float", "r g b", 1.0)),
        ("a.ply", ply("int", "diffuse_red diffuse_green diffuse_blue", 255.0)),
    ];
    for (name, text) in files {
        let mesh = Mesh::from_bytes(name, text.as_bytes()).unwrap();
        let found = mesh.attribute::<4>(&Attribute::Color).unwrap().as_flattened();
        let wanted = [1.0, 0.0331, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0];
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-4), "{text}");
    }
}

#[test]
fn a_library_gives_its_colour_and_opacity() {
    let cases = [
        ("Kd 0.5", [0.5, 0.5, 0.5, 1.0]),
        ("d -halo 0.25\nKd 1 0 0.5", [1.0, 0.0, 0.5, 0.25]),
        ("Tr 0.25", [1.0, 1.0, 1.0, 0.75]),
        ("kd 0\nTr 1", [0.0, 0.0, 0.0, 1.0]),
        ("d 0.5\nTr 0.25", [1.0, 1.0, 1.0, 0.5]),
    ];
    for (statements, color) in cases {
        let library = format!("newmtl oak\n{statements}\n");
        let folder = folder_of(&[("a.obj", OBJ.as_bytes()), ("a.mtl", library.as_bytes())]);
        let (_, oak) = as_gltf(folder.path(), "a.obj");
        assert_eq!(oak["pbrMetallicRoughness"]["baseColorFactor"], json!(color));
        assert_eq!(oak["alphaMode"] == "BLEND", color[3] < 1.0);
    }
}

#[test]
fn a_library_gives_its_tiling_and_a_webp_that_has_moved() {
    let library = b"newmtl oak\nmap_Kd -o 0.5 0.25 -s 4 2 1 -clamp on C:\\art\\bark.webp\n";
    let folder =
        folder_of(&[("a.obj", OBJ.as_bytes()), ("a.mtl", library), ("bark.webp", b"RIFF\0\0\0\0WEBP")]);
    let (root, oak) = as_gltf(folder.path(), "a.obj");
    let tiling = &oak["pbrMetallicRoughness"]["baseColorTexture"]["extensions"]["KHR_texture_transform"];
    // The top of the texture coordinates, which glTF counts from, lies 2.25 images above the bottom.
    assert_eq!((&tiling["scale"], &tiling["offset"]), (&json!([4.0, 2.0]), &json!([0.5, -1.25])));
    assert_eq!(
        root["textures"],
        json!([{ "sampler": 0, "extensions": { "EXT_texture_webp": { "source": 0 } } }])
    );
    assert_eq!(root["samplers"][0]["wrapT"], 33071);
    assert_eq!(root["extensionsRequired"], json!(["EXT_texture_webp"]));
}

#[test]
fn an_unreadable_library_or_image_gets_a_warning() {
    let folder = folder_of(&[("a.obj", OBJ.as_bytes())]);
    let said =
        || String::from_utf8(run(folder.path(), "fracture a.obj --pieces 2 -o out.glb").stderr).unwrap();
    assert_eq!(said().matches("a.mtl\" cannot be read").count(), 1, "{}", said());
    std::fs::write(folder.path().join("a.mtl"), "newmtl oak\nmap_Kd bark.png").unwrap();
    assert!(said().contains("bark.png\" cannot be read"));
    std::fs::write(folder.path().join("bark.png"), PICTURE).unwrap();
    assert!(!said().contains("cannot be read"));

    let gltf =
        json!({ "asset": { "version": "2.0" }, "images": [{ "uri": "bark.png" }, { "uri": "gone.png" }] });
    std::fs::write(folder.path().join("a.gltf"), gltf.to_string()).unwrap();
    let materials = Import::default().load_materials(folder.path().join("a.gltf")).unwrap();
    assert!(matches!(materials.warnings(), [only] if only.to_string().contains("gone.png")));
}
