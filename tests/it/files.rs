//! Files as exporters write them, and files that are broken.

use hullsmith::{Attribute, Error, Mesh};

use crate::compressed::PACKED;
use crate::fbx::RIG;
use crate::oracle::assert_close;

pub fn load(name: &str, bytes: impl AsRef<[u8]>) -> hullsmith::Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    Mesh::load(folder.path().join(name))
}

const SQUARE: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";
const SQUARE_OBJ: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const PLY_HEADER: &str = "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
const FLOATS: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];

/// A unit square in every format and dialect.
pub fn squares() -> Vec<(&'static str, Vec<u8>)> {
    let obj = format!("{SQUARE_OBJ}f 1 2 3 4\n");
    let facet = |third: &str| {
        format!(
            "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 1 0\nvertex {third} 0\nendloop\nendfacet\n"
        )
    };
    let texts = [
        ("plain.obj", obj.clone()),
        ("UPPER.OBJ", format!("\u{feff}{}", obj.replace('\n', "\r\n"))),
        ("old-mac.obj", obj.replace('\n', "\r")),
        (
            "busy.obj",
            format!(
                "mtllib a b.mtl\n{}vt 0 0\nvn 0 0 1\nl 1 2\nf -4/1/1 -3//1 \\\n -2/1 -1 # quad",
                SQUARE_OBJ.replace('\n', " .5 .5 .5\n")
            ),
        ),
        ("faces-first.obj", format!("f 1 2 3 4\n{SQUARE_OBJ}")),
        ("outline.obj", format!("{SQUARE_OBJ}fo 1 2 3 4\n")),
        ("free.off", "OFF 4 1\n0\n0 0 0 1 0 0\n1 1\n0 0 1 0\n4 0 1\n2 3 1 0 0\n".into()),
        ("free-colours.off", format!("COFF\n4 1 0\n{}\n4 0 1 2 3\n", SQUARE.replace('\n', " 1 0 0 1 "))),
        ("one-line.off", format!("OFF 4 2 0 {}3 0 1 2 3 0 2 3", SQUARE.replace('\n', " "))),
        ("plain.off", format!("OFF\n4 1 0\n\n{SQUARE}4 0 1 2 3\n")),
        (
            "glued.off",
            format!("# a note\n  COFF4 1 0\n{}4 0 1 2 3 255 0 0\n", SQUARE.replace('\n', " 1 0 0 1\n")),
        ),
        ("bare.off", format!("4 1 4\n{SQUARE}4 0 1 2 3\n")),
        (
            "text.stl",
            format!("solid empty\nendsolid\nSOLID a b\n{}{}endsolid a b\n", facet("1 0"), facet("0 1")),
        ),
        ("text.ply", format!("ply\nformat ascii 1.0\ncomment x\n{PLY_HEADER}{SQUARE}4 0 1 2 3\n")),
    ];
    let mut files: Vec<_> = texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect();
    files.push(("utf16.obj", format!("\u{feff}{obj}").encode_utf16().flat_map(u16::to_le_bytes).collect()));
    let header = format!("ply\nformat binary_big_endian 1.0\n{PLY_HEADER}").replace('\n', "\r\n");
    files.push((
        "big.ply",
        [
            header.as_bytes(),
            FLOATS.map(f32::to_be_bytes).as_flattened(),
            &[4],
            [0, 1, 2, 3].map(i32::to_be_bytes).as_flattened(),
        ]
        .concat(),
    ));
    let floats = FLOATS.map(f32::to_le_bytes);
    let header =
        format!("ply\nformat binary_little_endian 1.0\n{PLY_HEADER}").replace("uchar int", "uint64 int64");
    let face = [4, 0, 1, 2, 3].map(i64::to_le_bytes);
    files.push(("wide.ply", [header.as_bytes(), floats.as_flattened(), face.as_flattened()].concat()));
    let record = |corners: [usize; 3]| {
        [&[0; 12][..], &corners.map(|corner| floats[3 * corner..][..3].concat()).concat(), &[0; 2]].concat()
    };
    files.push((
        "binary.stl",
        [
            format!("{:80}", "solid but binary").into_bytes(),
            2u32.to_le_bytes().into(),
            record([0, 1, 2]),
            record([0, 2, 3]),
        ]
        .concat(),
    ));
    files.push(("fan.glb", glb(&scene("", r#""componentType":5126"#), floats.as_flattened())));
    let quantized = FLOATS.map(|value| (value as u16 * u16::MAX).to_le_bytes());
    let extensions =
        r#""extensionsRequired":["KHR_mesh_quantization","KHR_texture_basisu"],"textures":[{}],"#;
    files.push((
        "quantized.glb",
        glb(
            &scene(extensions, r#""componentType":5123,"normalized":true"#).replace("48", "24"),
            quantized.as_flattened(),
        ),
    ));
    files
}

fn scene(extra: &str, component: &str) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},{extra}"scenes":[{{"nodes":[0]}}],"nodes":[{{"children":[1],"scale":[-2,1,1]}},{{"mesh":0,"scale":[0.5,1,1]}}],
        "meshes":[{{"primitives":[{{"mode":6,"attributes":{{"POSITION":0}}}}]}}],"accessors":[{{"bufferView":0,"count":4,"type":"VEC3",{component}}}],
        "bufferViews":[{{"buffer":0,"byteLength":48}}],"buffers":[{{"byteLength":48}}]}}"#
    )
}

fn glb(json: &str, blob: &[u8]) -> Vec<u8> {
    let (json, word) = (format!("{json:width$}", width = json.len().next_multiple_of(4)), |value: usize| {
        (value as u32).to_le_bytes()
    });
    [
        b"glTF",
        &word(2)[..],
        &word(28 + json.len() + blob.len()),
        &word(json.len()),
        b"JSON",
        json.as_bytes(),
        &word(blob.len()),
        b"BIN\0",
        blob,
    ]
    .concat()
}

#[test]
fn every_dialect_gives_the_same_square() {
    for (name, bytes) in squares() {
        let info = load(name, bytes).unwrap_or_else(|error| panic!("{error}")).info();
        assert_eq!((info.area, info.triangles, info.diagonal), (1.0, 2, 2f64.sqrt()), "{name}");
    }
}

#[test]
fn a_concave_polygon_keeps_its_area() {
    let mesh = load(
        "u.obj",
        "v 0 0 0\nv 3 0 0\nv 3 0 2\nv 2 0 2\nv 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nf 1 2 3 4 5 6 7 8\n",
    )
    .unwrap();
    assert_close(mesh.info().area, 5.0, 1e-12);
}

#[test]
fn an_obj_keeps_whole_names_and_shades_faces_without_normals() {
    let faces =
        "o a#1 # a note\nusemtl Material #25\nf 1//1 2//1 3//1\nusemtl Material #26\nf 1 3 4\nf 1 4 5\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.obj");
    std::fs::write(&path, format!("{SQUARE_OBJ}v 0 0 1\nvn 0 1 0\n{faces}")).unwrap();
    let (name, mesh) = Mesh::load_objects(path).unwrap().remove(0);
    assert_eq!(name, "a#1");
    assert_eq!(mesh.material_names(), ["Material #25", "Material #26"]);
    let normals = mesh.attribute::<3>(&Attribute::Normal).unwrap();
    let found: Vec<_> =
        mesh.triangles().iter().map(|face| face.map(|vertex| normals[vertex as usize])).collect();
    assert_eq!(found, [[[0.0, 1.0, 0.0]; 3], [[0.0, 0.0, 1.0]; 3], [[1.0, 0.0, 0.0]; 3]]);
}

#[test]
fn a_bad_file_names_its_line_and_cause() {
    let cases = [
        ("a.obj", "v 0 0 0\nv nan 0 0\n".into(), Some(2), "not finite"),
        ("a.obj", "v 0,5 0 0\n".into(), Some(1), "decimal point"),
        ("a.obj", format!("{SQUARE_OBJ}f 1 2 9\n"), Some(5), "vertex 9"),
        ("a.obj", format!("{SQUARE_OBJ}f 1 2 0\n"), Some(5), "not a valid index"),
        ("a.obj", format!("{SQUARE_OBJ}f 1 2 3\nf 1 3"), Some(6), "three corners"),
        ("a.obj", "<!DOCTYPE html>\n".into(), Some(1), "not an OBJ statement"),
        ("a.obj", SQUARE_OBJ.into(), None, "no triangles"),
        ("a.off", "OFF\n4000000000 4000000000 0\n0 0 0\n".into(), Some(3), "vertex 2 of 4000000000"),
        ("a.off", format!("OFF\n4 1 0\n{SQUARE}3 0 1 2\n3 0 2 3\n"), Some(8), "more follow"),
        ("a.off", "version https://git-lfs.github.com/spec/v1\n".into(), Some(1), "Git LFS"),
        ("a.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n".into(), Some(4), "ends before"),
        ("a.stl", format!("{:80}\u{7f}\u{7f}\u{7f}\0", ""), None, "the file holds 0"),
        ("a.stl", "\0".repeat(80), None, "ends after 80 bytes"),
        ("a.obj", "\0".repeat(80), Some(1), "binary data is not"),
        ("a.off", "OFF\n4 1 0\n0 0\n1 0 0\n1 1 0\n0 1 0\n4 3 0 1 2\n".into(), Some(3), "three coordinates"),
        ("a.ply", format!("ply\nformat ascii 1.0\n{PLY_HEADER}0 0 0\n"), Some(10), "vertex 2 of 4"),
        ("a.gltf", scene("", r#""componentType":5126"#).replace("[1]", "[0]"), None, "own ancestor"),
        ("a.max", String::new(), None, "extension"),
    ];
    for (name, text, expected_line, expected_cause) in cases {
        let Err(Error::BadFile { path, line, cause, .. }) = load(name, &text) else {
            panic!("{text} was read")
        };
        assert!(
            path.ends_with(name) && line == expected_line && cause.contains(expected_cause),
            "{line:?}: {cause}"
        );
    }
}

#[test]
fn damaged_files_are_read_or_refused_by_name() {
    let mut rng = fastrand::Rng::with_seed(0);
    let packed = PACKED.map(|(name, bytes)| (name, bytes.to_vec()));
    for (name, bytes) in squares().into_iter().chain(packed).chain([("rig.fbx", RIG.to_vec())]) {
        for round in 0..200 {
            let mut bytes = bytes.clone();
            let at = rng.usize(..bytes.len());
            match round % 3 {
                0 => bytes.truncate(at),
                1 => bytes[at] = rng.u8(..),
                _ => bytes[at] = b"0123456789-\n"[rng.usize(..12)],
            }
            assert!(
                load(name, bytes).map_or_else(
                    |error| error.to_string().contains(name),
                    |mesh| !mesh.triangles().is_empty()
                )
            );
        }
    }
}

/// One triangle, shown at each of `count` places that are read from its own corners.
fn instanced(count: u64) -> String {
    format!(
        r#"{{"asset":{{"version":"2.0"}},"meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "nodes":[{{"mesh":0,"scale":[2,2,2],"extensions":{{"EXT_mesh_gpu_instancing":{{"attributes":{{"TRANSLATION":1}}}}}}}}],
        "accessors":[{{"bufferView":0,"componentType":5121,"count":3,"type":"VEC3"}},
            {{"bufferView":0,"componentType":5121,"count":{count},"type":"VEC3"}}],
        "bufferViews":[{{"buffer":0,"byteLength":9}}],
        "buffers":[{{"byteLength":9,"uri":"data:application/octet-stream;base64,AAAAAQAAAAEA"}}]}}"#
    )
}

#[test]
fn instances_are_placed_and_too_many_are_refused_unread() {
    let info = Mesh::from_bytes("a.gltf", instanced(3).as_bytes()).unwrap().info();
    assert_eq!((info.triangles, info.area, info.bounds[1]), (3, 6.0, [4.0, 4.0, 0.0]));
    let refusal = Mesh::from_bytes("a.gltf", instanced(1 << 40).as_bytes()).unwrap_err().to_string();
    assert!(refusal.contains("with its instances"), "{refusal}");
}
