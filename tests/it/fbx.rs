//! FBX files.

use hullsmith::Mesh;

/// From Blender 5.0, with z up. `block` is a cube of 1 m around the origin, with an embedded image.
/// `mirrored` shows the same mesh twice as wide, 3 m along x. `limb` is a cube around (0, 5, 0.5), whose top
/// a bone lifts by 1 m.
pub const RIG: &[u8] = include_bytes!("../exported/rig.fbx");

#[cfg(not(feature = "fbx"))]
#[test]
fn the_missing_feature_is_named() {
    assert!(Mesh::from_bytes("a.fbx", RIG).unwrap_err().to_string().contains("`fbx` feature"));
}

#[cfg(all(feature = "fbx", feature = "cli"))]
mod read {
    use hullsmith::Attribute;
    use serde_json::json;

    use super::{Mesh, RIG};
    use crate::looks::{PICTURE, as_gltf, folder_of};

    /// In inches, with z up: a square of two materials, in a node that is moved by its parent and its own geometric offset.
    const TEXT: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension:  { FBXVersion: 7400 }
GlobalSettings:  { Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "UpAxisSign", "int", "Integer", "",1
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "CoordAxis", "int", "Integer", "",0
    P: "CoordAxisSign", "int", "Integer", "",1
    P: "UnitScaleFactor", "double", "Number", "",2.54
} }
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *12 { a: 0,0,0,100,0,0,100,100,0,0,100,0 }
        PolygonVertexIndex: *6 { a: 0,1,-3,0,2,-4 }
        LayerElementUV: 0 {
            MappingInformationType: "ByVertice"
            ReferenceInformationType: "Direct"
            UV: *8 { a: 0,0.25,1,0.25,1,1,0,1 }
        }
        LayerElementMaterial: 0 {
            MappingInformationType: "ByPolygon"
            ReferenceInformationType: "IndexToDirect"
            Materials: *2 { a: 0,1 }
        }
    }
    Model: 2, "Model::parent", "Null" { Properties70:  { P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100 } }
    Model: 3, "Model::square", "Mesh" { Properties70:  { P: "GeometricTranslation", "Vector3D", "Vector", "",100,0,0 } }
    Model: 4, "Model::twin", "Mesh" { Properties70:  { P: "Visibility", "Visibility", "", "A",0 } }
    Material: 5, "Material::oak", "" { Properties70:  { P: "Opacity", "double", "Number", "",0.5 } }
    Material: 6, "Material::oak", "" { Properties70:  { P: "DiffuseColor", "Color", "", "A",1,0,0 } }
    Texture: 7, "Texture::bark", "" {
        Properties70:  { P: "Scaling", "Vector", "", "A",4,2,1 }
        RelativeFilename: "..\art\bark.png"
    }
    NodeAttribute: 8, "NodeAttribute::", "LodGroup" { }
}
Connections:  {
    C: "OO",2,0
    C: "OO",3,2
    C: "OO",4,2
    C: "OO",1,3
    C: "OO",1,4
    C: "OO",5,3
    C: "OO",6,3
    C: "OP",7,5, "DiffuseColor"
}
"#;

    fn read(text: &str) -> hullsmith::Result<Mesh> {
        Mesh::from_bytes("a.fbx", text.as_bytes())
    }

    fn assert_bounds(mesh: &Mesh, wanted: [f64; 6]) {
        let found = mesh.info().bounds;
        assert!(found.as_flattened().iter().zip(wanted).all(|(a, b)| (a - b).abs() < 1e-5), "{found:?}");
    }

    #[test]
    fn a_text_file_comes_in_metres_with_y_up() {
        let mesh = read(TEXT).unwrap();
        assert_bounds(&mesh, [2.54, 2.54, -2.54, 5.08, 2.54, 0.0]);
        assert_eq!(
            (mesh.material_names(), mesh.materials()),
            (&["oak".into(), "oak_1".into()][..], &[0, 1][..])
        );
        assert_eq!(mesh.attribute(&Attribute::Uv(0)).unwrap()[0], [0.0, 0.75]);
    }

    #[test]
    fn only_visible_nodes_and_the_finest_level_count() {
        let both = TEXT.replace("\"A\",0 }", "\"A\",1 }");
        assert_eq!(read(&both).unwrap().triangles().len(), 4);
        let levels = both.replace("C: \"OO\",2,0", "C: \"OO\",2,0\nC: \"OO\",8,2");
        assert_eq!(read(&levels).unwrap(), read(TEXT).unwrap());
    }

    #[test]
    fn instances_and_skins_are_placed_and_face_outward() {
        let folder = folder_of(&[("a.fbx", RIG)]);
        let objects = Mesh::load_objects(folder.path().join("a.fbx")).unwrap();
        assert_eq!(objects.len(), 3);
        for (name, wanted) in [
            ("block", [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5]),
            ("mirrored", [2.0, -0.5, -0.5, 4.0, 0.5, 0.5]),
            ("limb", [-0.5, 0.0, -5.5, 0.5, 2.0, -4.5]),
        ] {
            let (_, mesh) = objects.iter().find(|(own, _)| own == name).unwrap();
            assert_bounds(mesh, wanted);
            assert_eq!(mesh.positions().len(), 24);
            let normals = mesh.attribute::<3>(&Attribute::Normal).unwrap();
            let center = nalgebra::Vector3::from_fn(|axis, _| (wanted[axis] + wanted[axis + 3]) / 2.0);
            for face in mesh.triangles() {
                let [a, b, c] = face.map(|vertex| nalgebra::Vector3::from(mesh.positions()[vertex as usize]));
                let facing = (b - a).cross(&(c - a)).normalize();
                assert!(facing.dot(&(a - center)) > 0.0, "{name}");
                assert!(
                    facing.dot(&nalgebra::Vector3::from(normals[face[0] as usize]).cast()) > 0.999,
                    "{name}"
                );
            }
        }
    }

    #[test]
    fn a_material_keeps_its_image_whether_embedded_or_beside_it() {
        let folder = folder_of(&[("a.fbx", TEXT.as_bytes()), ("rig.fbx", RIG), ("bark.png", PICTURE)]);
        let (root, oak) = as_gltf(folder.path(), "a.fbx");
        let surface = &oak["pbrMetallicRoughness"];
        assert_eq!(surface["baseColorFactor"], json!([1.0, 1.0, 1.0, 0.5]));
        assert_eq!(
            surface["baseColorTexture"]["extensions"]["KHR_texture_transform"]["scale"],
            json!([4.0, 2.0])
        );
        assert_eq!(
            root["materials"][1]["pbrMetallicRoughness"]["baseColorFactor"],
            json!([1.0, 0.0, 0.0, 1.0])
        );

        let (root, oak) = as_gltf(folder.path(), "rig.fbx");
        assert_eq!(oak["pbrMetallicRoughness"]["baseColorTexture"], json!({ "index": 0 }));
        assert_eq!((&root["images"][0]["mimeType"], oak.get("alphaMode")), (&json!("image/png"), None));
    }

    #[test]
    fn an_image_that_it_names_is_never_replaced() {
        let text = TEXT.replace("\"DiffuseColor\"\n", "\"NormalMap\"\n");
        let folder = folder_of(&[("a.fbx", text.as_bytes()), ("bark.png", PICTURE)]);
        let said =
            crate::command::run(folder.path(), "slice a.fbx --plane=0,0,1,9 -o a.glb --preview bark.png")
                .stderr;
        assert!(String::from_utf8(said).unwrap().contains("is an input"));
        assert!(std::fs::read(folder.path().join("bark.png")).unwrap() == PICTURE);
    }

    #[test]
    fn a_bad_file_names_its_cause() {
        let cases = [
            (
                TEXT.replace("0,100,0 }", "0,1e99,0 }"),
                "face 1 of `square` uses a vertex that is missing or not finite",
            ),
            (TEXT.replace("0,2,-4", "0,2,-9"), "damaged"),
            (TEXT[..TEXT.find("0,2,-4").unwrap()].into(), "bad FBX"),
            ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n".into(), "bad FBX"),
            (String::new(), "empty"),
        ];
        for (text, cause) in cases {
            let said = read(&text).unwrap_err().to_string();
            assert!(said.contains(cause), "{said}");
        }
    }
}
