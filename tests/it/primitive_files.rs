//! Primitives in the command and in files. `tests/engines` loads those in the engines themselves.

use std::fs;
use std::path::Path;

use hullsmith::robot::{Robot, RobotParams};
use hullsmith::{Mesh, Params, ShapeKind};
use serde_json::{Value, json};

use crate::command::{json_rows, run};
use crate::oracle::assert_close;
use crate::primitives::assortment;
use crate::shapes::{Point, Shape, cuboid};

pub fn write_obj(path: &Path, shape: &Shape) {
    let vertices = shape.positions.iter().map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    let faces = shape.triangles.iter().map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1));
    fs::write(path, vertices.chain(faces).collect::<String>()).unwrap();
}

pub fn exported(folder: &Path, flags: &str) -> Value {
    write_obj(&folder.join("all.obj"), &assortment());
    let line = format!("decompose all.obj --units m --shapes hull,box,sphere,capsule,cylinder {flags}");
    json_rows(folder, &line).remove(0)
}

#[test]
fn a_format_says_which_kinds_it_lacks() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, lacking) in [
        ("-o out.xml", &[][..]),
        ("-o out.json", &[]),
        ("-o out.usda", &[]),
        ("-o out.urdf", &["capsule"]),
        ("-o out.obj", &["sphere", "capsule", "box", "cylinder"]),
        ("-o out.glb --engine unreal", &["cylinder"]),
    ] {
        let row = exported(folder.path(), flags);
        assert_eq!(row["shapes"], json!({ "box": 1, "sphere": 1, "capsule": 1, "cylinder": 1, "hull": 1 }));
        let warnings = row["warnings"].as_array().unwrap();
        assert_eq!(warnings.len(), lacking.len(), "{warnings:?}");
        assert!(
            warnings.iter().zip(lacking).all(|(text, kind)| text.to_string().contains(&format!("no {kind}")))
        );
    }
    let [round, polyhedra] = ["json", "obj"]
        .map(|format| json_rows(folder.path(), &format!("measure all.obj out.{format}")).remove(0));
    assert!(round["missing"] == 0.0 && polyhedra["missing"] == 0.0);
    assert!(round["vertices"] == 4 && round["excess"].as_f64() < polyhedra["excess"].as_f64());
    assert_eq!(folder.path().join("out_meshes").read_dir().unwrap().count(), 1);
    assert_eq!(run(folder.path(), "decompose all.obj --shapes box,cone").status.code(), Some(2));
}

#[test]
fn unreal_gets_its_names_and_meshes_that_it_can_measure() {
    let folder = tempfile::tempdir().unwrap();
    exported(folder.path(), "-o out.obj --engine unreal --max-vertices 6");
    let objects = Mesh::load_objects(folder.path().join("out.obj")).unwrap();
    let points = |prefix: &str| {
        let named = objects.iter().filter(|(name, _)| name.starts_with(prefix));
        named.flat_map(|(_, mesh)| mesh.positions()).map(|&at| Point::from(at)).collect::<Vec<_>>()
    };
    assert_eq!((points("UBX_all_").len(), points("UCX_all_").len()), (8, 6 + 4));
    assert!(points("USP_all_").len() > 100);
    points("USP_all_").iter().for_each(|point| assert_close(point.norm(), 1.005, 0.005));
    let tips = points("UCP_all_");
    let length = tips.iter().flat_map(|a| tips.iter().map(move |b| (a - b).norm())).fold(0.0, f64::max);
    assert_close(length, 6.0, 0.005);
}

#[test]
fn a_mirrored_link_gets_mirrored_primitives() {
    let folder = tempfile::tempdir().unwrap();
    let brick = cuboid([1.0, 0.0, 0.0], [2.0, 0.5, 0.2]).turned(0.5);
    write_obj(&folder.path().join("brick.obj"), &brick);
    let link = |name: &str, scale: &str| {
        format!(
            "<link name='{name}'><visual><geometry><mesh filename='brick.obj' scale='{scale}'/></geometry></visual></link>"
        )
    };
    let joint = "<joint name='j' type='fixed'><parent link='left'/><child link='right'/></joint>";
    let path = folder.path().join("pair.urdf");
    fs::write(
        &path,
        format!("<robot name='pair'>{}{}{joint}</robot>", link("left", "1 1 1"), link("right", "-1 1 1")),
    )
    .unwrap();
    let robot =
        Robot::fit(&path, &RobotParams::default().fit(Params::default().shapes(&[ShapeKind::Box]))).unwrap();
    for (name, sign) in [("left", 1.0), ("right", -1.0)] {
        let Some([Some(found)]) = robot.primitives(name) else { panic!("{name} is not one primitive") };
        let turn = nalgebra::UnitQuaternion::new_normalize(found.quaternion().into());
        for &[x, y, z] in &brick.positions {
            let local = turn.inverse() * (Point::new(sign * x, y, z) - Point::from(found.center()));
            assert!((local.abs() - Point::from(found.half_extents())).norm() < 1e-6);
        }
    }
}
