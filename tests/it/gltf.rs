//! What the glTF specification asks of a reader.

use std::fs;

use base64::Engine;
use hullsmith::{Attribute, Import, Mesh};
use serde_json::{Value, json};

const TRIANGLE: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

/// A scene of one triangle, whose positions are accessor 0.
fn triangle() -> Value {
    let mut file = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [], "bufferViews": [], "buffers": [],
    });
    add_floats(&mut file, "VEC3", 3, &TRIANGLE);
    file
}

fn push(list: &mut Value, item: Value) -> usize {
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

fn add_accessor(file: &mut Value, component: u32, shape: &str, count: usize, bytes: &[u8]) -> usize {
    let uri = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes));
    let buffer = push(&mut file["buffers"], json!({ "byteLength": bytes.len(), "uri": uri }));
    let view = push(&mut file["bufferViews"], json!({ "buffer": buffer, "byteLength": bytes.len() }));
    let accessor = json!({ "bufferView": view, "componentType": component, "count": count, "type": shape });
    push(&mut file["accessors"], accessor)
}

fn add_floats(file: &mut Value, shape: &str, count: usize, values: &[f32]) -> usize {
    add_accessor(
        file,
        5126,
        shape,
        count,
        &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )
}

fn read(file: &Value) -> hullsmith::Result<Mesh> {
    Mesh::from_bytes("a.gltf", file.to_string().as_bytes())
}

#[test]
fn a_skinned_mesh_follows_its_morph_and_its_joints_and_not_its_node() {
    let mut file = triangle();
    let joints = add_accessor(&mut file, 5121, "VEC4", 3, &[0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0]);
    let weights =
        add_floats(&mut file, "VEC4", 3, &[1.0, 0.0, 0.0, 0.0, 0.5, 0.5, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]);
    let halving = [0.5, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 1.0];
    let unbinding = add_floats(&mut file, "MAT4", 2, &[halving; 2].concat());
    let shifts = add_floats(&mut file, "VEC3", 3, &TRIANGLE);
    file["meshes"][0] = json!({ "weights": [1.0], "primitives": [{
        "attributes": { "POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights },
        "targets": [{ "POSITION": shifts }],
    }] });
    file["skins"] = json!([{ "joints": [1, 2], "inverseBindMatrices": unbinding }]);
    file["nodes"] = json!([
        { "mesh": 0, "skin": 0, "scale": [100, 100, 100] },
        { "scale": [0.25, 0.25, 0.25], "children": [2] },
        { "translation": [0, 0, 8] },
    ]);
    file["scenes"][0]["nodes"] = json!([0, 1]);
    assert_eq!(read(&file).unwrap().positions(), [[0.0, 0.0, 0.0], [0.25, 0.0, 1.0], [0.0, 0.25, 2.0]]);

    file["skins"][0]["joints"] = json!([1]);
    assert!(read(&file).unwrap_err().to_string().contains("uses joint 1"));
}

#[test]
fn a_nodes_morph_weights_win_over_its_meshs() {
    let mut file = triangle();
    let zeros = push(&mut file["accessors"], json!({ "componentType": 5126, "count": 3, "type": "VEC3" }));
    file["meshes"][0]["primitives"][0]["targets"] = json!([{ "POSITION": 0 }, { "POSITION": zeros }]);
    file["meshes"][0]["weights"] = json!([0.5, 1.0]);
    assert_eq!(read(&file).unwrap().positions()[1], [1.5, 0.0, 0.0]);
    file["nodes"][0]["weights"] = json!([2.0, 1.0]);
    assert_eq!(read(&file).unwrap().positions()[1], [3.0, 0.0, 0.0]);
}

#[test]
fn an_integer_may_be_written_as_any_whole_number() {
    let text =
        triangle().to_string().replace(":0", ":0.0").replace("[0]", "[0e0]").replace(":5126", ":5.126e3");
    let read = |text: String| Mesh::from_bytes("a.gltf", text.as_bytes());
    assert_eq!(read(text.replace(":3", ":3.0").replace("3.06", "36.0")).unwrap().info().area, 0.5);
    assert!(read(text.replace(":3,", ":3.5,")).unwrap_err().to_string().contains("3.5"));
}

#[test]
fn empty_scenes_and_accessors_are_valid() {
    let mut file = triangle();
    push(&mut file["scenes"], json!({ "name": "empty" }));
    let zeros = push(&mut file["accessors"], json!({ "componentType": 5126, "count": 3, "type": "VEC2" }));
    file["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = zeros.into();
    assert_eq!(read(&file).unwrap().attribute(&Attribute::Uv(0)).unwrap(), [[0.0; 2]; 3]);

    file["accessors"][0] = json!({ "componentType": 5126, "count": 50_000_000, "type": "VEC3" });
    assert!(read(&file).unwrap_err().to_string().contains("no data for them"));
}

#[test]
fn an_unknown_required_extension_is_refused_by_name() {
    let mut file = triangle();
    file["extensionsRequired"] = json!(["KHR_materials_unlit", "EXT_texture_webp", "KHR_node_visibility"]);
    file["nodes"] = json!([
        { "mesh": 0, "children": [1] },
        { "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } },
        { "mesh": 0 },
    ]);
    assert_eq!(read(&file).unwrap().triangles().len(), 1);
    push(&mut file["extensionsRequired"], "CESIUM_RTC".into());
    assert!(read(&file).unwrap_err().to_string().contains("CESIUM_RTC"));
}

#[test]
fn transforms_keep_their_precision() {
    let (mut file, far) = (triangle(), 4_000_000.123);
    file["nodes"] = json!([
        { "children": [1], "translation": [far, 0, 0] },
        { "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, far, 0, 1] },
    ]);
    assert_eq!(read(&file).unwrap().positions()[0], [far, far, 0.0]);
}

#[test]
fn primitives_keep_their_own_materials_and_get_normals() {
    let mut file = triangle();
    let normals = add_floats(&mut file, "VEC3", 3, &[[0.0, 1.0, 0.0]; 3].concat());
    let tangents = add_floats(&mut file, "VEC4", 3, &[[1.0, 0.0, 0.0, 1.0]; 3].concat());
    file["materials"] =
        json!([{ "name": "oak" }, { "name": "oak" }, { "name": "oak_1" }, { "name": "default" }]);
    let mut primitives: Vec<Value> =
        (0..4).map(|material| json!({ "attributes": { "POSITION": 0 }, "material": material })).collect();
    primitives.push(json!({ "attributes": { "POSITION": 0, "NORMAL": normals, "TANGENT": tangents } }));
    file["meshes"][0]["primitives"] = primitives.into();

    let mesh = read(&file).unwrap();
    assert_eq!(mesh.materials(), [0, 1, 2, 3, 4]);
    let normals = mesh.attribute::<3>(&Attribute::Normal).unwrap();
    assert_eq!((normals[0], normals[14]), ([0.0, 0.0, 1.0], [0.0, 1.0, 0.0]));
    let [x, y, z, sign] = mesh.attribute::<4>(&Attribute::Tangent).unwrap()[0];
    assert_eq!((x.hypot(y), z, sign), (1.0, 0.0, 1.0));
}

#[test]
fn a_buffer_outside_the_models_folder_needs_permission() {
    let folder = tempfile::tempdir().unwrap();
    let (outside, model) = (folder.path().join("own.bin"), folder.path().join("model/a.gltf"));
    fs::create_dir_all(folder.path().join("model/data")).unwrap();
    fs::write(&outside, TRIANGLE.map(f32::to_le_bytes).concat()).unwrap();
    fs::copy(&outside, folder.path().join("model/data/a b.bin")).unwrap();
    let mut escapes = vec!["../own.bin", "data/%2E%2E/%2E%2E/own.bin", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.path().join("model/link.bin")).unwrap();
        escapes.push("link.bin");
    }
    let load = |uri: &str, import: Import| {
        let mut file = triangle();
        file["buffers"][0]["uri"] = uri.into();
        fs::write(&model, file.to_string()).unwrap();
        import.load(&model)
    };
    assert!(load("data/a%20b.bin", Import::default()).is_ok());
    for uri in escapes {
        assert!(load(uri, Import::default()).unwrap_err().to_string().contains("outside the model's folder"));
        assert!(load(uri, Import::default().outside_files(true)).is_ok());
    }
}
