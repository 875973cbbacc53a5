//! What each output format keeps of a model's look and its physics, and what it says of the rest.

use std::fs;
use std::path::Path;

use hullsmith::{Attribute, Import, Mesh};
use nalgebra::{Isometry3, Matrix3, Quaternion, UnitQuaternion, Vector3};
use serde_json::{Value, json};

use crate::command::json_rows;
use crate::looks::{PICTURE, folder_of};
use crate::oracle::assert_close;
use crate::primitive_files::{exported, write_obj};
use crate::shapes::{Point, cuboid};

const PNG: &[u8] = include_bytes!("../fixtures/orange.png");
const JPEG: &[u8] = include_bytes!("../fixtures/orange.jpeg");
const WEBP: &[u8] = include_bytes!("../fixtures/orange.webp");
const FACES: &str = "v 0 0 0 1 0.2 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nvt 0.25 0.5\nusemtl oak\nf 1/1 3/1 2/1\nf 1/1 2/1 4/1\n\
    usemtl glass\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n";

/// A folder with `a.glb`, which has vertex colours, this image tiled, and a clear material.
fn textured(image: &[u8]) -> tempfile::TempDir {
    let library = b"newmtl oak\nmap_Kd -s 2 3 -o 0.5 0 bark\nnewmtl glass\nKd 0 0.5 1\nd 0.25\n";
    let model = format!("mtllib a.mtl\n{FACES}");
    let folder = folder_of(&[("a.obj", model.as_bytes()), ("a.mtl", library), ("bark", image)]);
    json_rows(folder.path(), "slice a.obj -o a.glb --plane=0,0,1,9");
    folder
}

fn warnings(folder: &Path, line: &str) -> Vec<String> {
    serde_json::from_value(json_rows(folder, line)[0]["warnings"].take()).unwrap()
}

fn glb(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap();
    serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize])
        .unwrap()
}

/// The text between `start` and the next `end`.
fn between<'a>(text: &'a str, start: &str, end: char) -> &'a str {
    text.split_once(start).unwrap_or_else(|| panic!("no {start} in {text}")).1.split(end).next().unwrap()
}

fn assert_orange(image: &Path, may_be_jpeg: bool) {
    let bytes = fs::read(image).unwrap();
    if may_be_jpeg && bytes == JPEG {
        return;
    }
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
    let mut pixels = [0; 8 * 8 * 3];
    reader.next_frame(&mut pixels).unwrap();
    let [.., red, green, blue] = pixels;
    assert!(red.abs_diff(200) < 3 && green.abs_diff(100) < 3 && blue < 3);
}

#[test]
fn every_format_keeps_the_image_its_tiling_and_the_opacity() {
    for image in [PNG, JPEG, WEBP] {
        let folder = textured(image);
        let at = |name: &str| folder.path().join(name);
        let written = |line: &str, name: &str| {
            json_rows(folder.path(), line);
            fs::read_to_string(at(name)).unwrap()
        };
        let library = written("slice a.glb -o p.obj --plane=0,0,1,9", "p.mtl");
        assert!(library.contains("newmtl glass\nKd 0 0.5 1\nd 0.25\n"));
        assert_orange(&at(between(&library, "map_Kd ", '\n')), true);
        let pieces = Mesh::load(at("p.obj")).unwrap();
        let uvs = pieces.attribute::<2>(&Attribute::Uv(0)).unwrap();
        for (triangle, &slot) in pieces.triangles().iter().zip(pieces.materials()) {
            let is_oak = pieces.material_names()[slot as usize] == "oak";
            assert_eq!(uvs[triangle[0] as usize], if is_oak { [1.0, -0.5] } else { [0.25, 0.5] });
        }
        assert!(fs::read_to_string(at("p.obj")).unwrap().contains("v 0.0 0.0 0.0 1.00000 0.20000 0.00000\n"));

        for source in ["a.glb", "a.obj"] {
            let mjcf = written(&format!("decompose {source} --visual -o m.xml"), "m.xml");
            assert!(mjcf.contains("texcoord=\"1.0 -0.5 ") && mjcf.contains("rgba=\"0.0 0.5 1.0 0.25\""));
            assert_orange(&at(between(&mjcf, "file=\"", '"')), false);

            let usd = written(&format!("decompose {source} --visual -o m.usda"), "m.usda");
            assert!(usd.contains("primvars:st = [(1.0, 1.5), ") && usd.contains("inputs:opacity = 0.25"));
            assert_orange(&at(between(&usd, "@./", '@')), true);

            let library =
                written(&format!("decompose {source} --visual -o m.urdf"), "m_meshes/materials.mtl");
            assert_orange(&at("m_meshes").join(between(&library, "map_Kd ", '\n')), true);
            let oak = fs::read_to_string(at("m_meshes/a_visual_1.obj")).unwrap();
            assert!(oak.contains("vt 1 1.5\n") && oak.contains("usemtl oak\n") && !oak.contains("glass"));
            assert_eq!(
                Import::default().load_materials(at("m_meshes/a_visual_1.obj")).unwrap().warnings(),
                []
            );

            json_rows(folder.path(), &format!("decompose {source} --visual -o m.glb"));
            let (old, new) = (glb(&at("a.glb")), glb(&at("m.glb")));
            assert!((0..2).all(|index| old["materials"][index] == new["materials"][index]));
            assert_eq!(
                (&old["textures"], &old["extensionsUsed"]),
                (&new["textures"], &new["extensionsUsed"])
            );
        }
    }
}

#[test]
fn what_a_format_leaves_out_is_a_warning() {
    let folder = textured(PNG);
    let mut root = glb(&folder.path().join("a.glb"));
    let bytes = fs::read(folder.path().join("a.glb")).unwrap();
    let blob = &bytes[bytes.len() - root["buffers"][0]["byteLength"].as_u64().unwrap() as usize..];
    root["buffers"][0]["uri"] = "a.bin".into();
    root["materials"][0]["normalTexture"] =
        root["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"].clone();
    root["materials"][0]["occlusionTexture"] = json!({ "index": 0 });
    root["materials"][1]["extensions"] = json!({ "KHR_materials_ior": { "ior": 1.3 } });
    root["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33071 }]);
    root["textures"][0]["sampler"] = 0.into();
    fs::write(folder.path().join("a.bin"), blob).unwrap();
    fs::write(folder.path().join("a.gltf"), root.to_string()).unwrap();
    for (line, expected) in [
        ("decompose a.gltf --visual -o m.glb", &[][..]),
        ("decompose a.gltf -o m.xml", &[]),
        (
            "decompose a.gltf --visual -o m.xml",
            &["clamping", "KHR_materials_ior", "normal maps", "occlusion maps", "vertex colours"],
        ),
        ("decompose a.gltf --visual -o m.usda", &["KHR_materials_ior", "occlusion maps that are tiled"]),
        ("decompose a.gltf --visual --mass 2 -o m.stl", &["`mass`", "`visual`"]),
        ("decompose a.gltf --static-body -o m.urdf", &["`static_body`"]),
        ("fracture a.gltf -o p.obj", &["KHR_materials_ior", "occlusion maps"]),
        ("fracture a.gltf -o p.json", &["materials' looks"]),
        ("fracture a.gltf -o p.glb --free-joint", &["`free_joint`"]),
        ("fracture a.gltf -o p.glb --free-joint --colliders p.xml", &[]),
    ] {
        let found = warnings(folder.path(), line);
        let is_as_expected = found.iter().zip(expected).all(|(text, part)| text.contains(part));
        assert!(is_as_expected && found.len() == expected.len(), "{line}: {found:?}");
    }
}

#[test]
fn a_folder_is_done_again_when_only_an_image_changes() {
    let folder = textured(PNG);
    let status = || {
        json_rows(folder.path(), "decompose . -o out --format mjcf --visual --include a.obj")[0]["status"]
            .take()
    };
    assert_eq!([status(), status()], ["done", "skipped"]);
    fs::write(folder.path().join("bark"), PICTURE).unwrap();
    assert_eq!(status(), "done");
}

fn numbers<const N: usize>(list: &Value, default: [f64; N]) -> [f64; N] {
    std::array::from_fn(|index| list[index].as_f64().unwrap_or(default[index]))
}

fn pose(node: &Value) -> Isometry3<f64> {
    let turn =
        UnitQuaternion::new_normalize(Quaternion::from(numbers(&node["rotation"], [0.0, 0.0, 0.0, 1.0])));
    Isometry3::from_parts(numbers(&node["translation"], [0.0; 3]).into(), turn)
}

#[test]
fn godot_gets_the_whole_inertia_from_the_diagonal_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..6 {
        let brick = cuboid([1.0, 0.0, 0.0], [2.0 + rng.f64(), 0.5, 0.2]).turned(3.0 * rng.f64());
        write_obj(&folder.path().join("brick.obj"), &brick);
        let row =
            json_rows(folder.path(), "decompose brick.obj -o b.glb --physics --visual --density 1").remove(0);
        let root = glb(&folder.path().join("b.glb"));
        let body = root["nodes"].as_array().unwrap().last().unwrap();
        let (motion, frame) = (&body["extensions"]["OMI_physics_body"]["motion"], pose(body));
        let turn = frame.rotation.to_rotation_matrix();
        let tensor = turn
            * Matrix3::from_diagonal(&numbers(&motion["inertiaDiagonal"], [0.0; 3]).into())
            * turn.transpose();
        let wanted = Matrix3::from([0, 1, 2].map(|index| numbers(&row["inertia"][index], [0.0; 3])));
        assert!(
            (tensor - wanted).norm() < 1e-5 * wanted.norm() && motion.get("inertiaOrientation").is_none()
        );
        let centre = frame.transform_point(&numbers(&motion["centerOfMass"], [0.0; 3]).into());
        assert!((centre.coords - Vector3::from(numbers(&row["center"], [0.0; 3]))).norm() < 1e-5);
        // The children are turned back, so nothing has moved.
        let bounds = |name: &str| Mesh::load(folder.path().join(name)).unwrap().info().bounds.concat();
        assert!(bounds("b.glb").iter().zip(bounds("brick.obj")).all(|(new, old)| (new - old).abs() < 1e-5));
    }
}

#[test]
fn godot_gets_native_primitives_in_moving_and_static_bodies() {
    let folder = tempfile::tempdir().unwrap();
    exported(folder.path(), "-o all.json");
    let parts = Import::default().load_parts(folder.path().join("all.json")).unwrap().1;
    for (flags, kind) in
        [("--physics", json!("dynamic")), ("--static-body", json!("static")), ("--engine godot", Value::Null)]
    {
        assert_eq!(exported(folder.path(), &format!("-o all.glb {flags}"))["warnings"], json!([]));
        let root = glb(&folder.path().join("all.glb"));
        let nodes = root["nodes"].as_array().unwrap();
        let body = nodes.iter().find(|node| node["name"] == "all_body").unwrap_or(&Value::Null);
        assert_eq!(body["extensions"]["OMI_physics_body"]["motion"]["type"], kind);
        for (index, part) in parts.iter().enumerate().filter_map(|(index, part)| Some((index, (*part)?))) {
            let node = nodes.iter().find(|node| node["name"] == format!("{}_{index}", part.kind())).unwrap();
            let shape = node["extensions"]["OMI_physics_body"]["collider"]["shape"].as_u64().unwrap();
            let size =
                &root["extensions"]["OMI_physics_shape"]["shapes"][shape as usize][part.kind().to_string()];
            let (radius, place) = (size["radius"].as_f64().unwrap_or(0.0), pose(body) * pose(node));
            let height = size["height"].as_f64().unwrap_or(2.0 * radius);
            let sides = numbers(&size["size"], [2.0 * radius, height, 2.0 * radius]);
            assert!((place.translation.vector - Point::from(part.center())).norm() < 1e-5);
            for (axis, half) in part.axes().into_iter().zip(part.half_extents()) {
                let local = place.rotation.inverse() * Point::from(axis);
                assert_close(local.abs().dot(&Point::from(sides)), 2.0 * half, 1e-5);
            }
        }
    }
}
