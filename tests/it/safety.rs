//! No file of the user's is lost, whoever saves and however the path is written.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use hullsmith::destruct::{Asset, LevelParams};
use hullsmith::robot::{Robot, RobotParams};
use hullsmith::{FractureParams, Mesh, Params, Preview, Roughness, decompose, fracture};
use tempfile::TempDir;

use crate::command::{hullsmith, json_rows};
use crate::looks::PICTURE;

const SOLID: &str = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const FAR: &str = "v 9 9 9\nv 10 9 9\nv 9 10 9\nf 1 2 3\n";

/// Models in several formats, each of which names other files.
fn models() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let put = |name: &str, bytes: &[u8]| {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    };
    let link = |name: &str| {
        let look = "<material name='m'><texture filename='skin.png'/></material>";
        format!(
            "<link name='{name}'><visual><geometry><mesh filename='crate.obj'/></geometry>{look}</visual></link>"
        )
    };
    let joint = "<joint name='j' type='continuous'><parent link='a'/><child link='b'/></joint>";
    let ply = "ply\nformat ascii 1.0\ncomment TextureFile scan.png\nelement vertex 3\nproperty float x\nproperty float y\n\
        property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n";
    let images = "<library_images><image><init_from>file:///C:/art/Paint%20Job.png</init_from></image></library_images>";
    let collada = include_str!("../../examples/arm/meshes/turret.dae");
    let gltf = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],"images":[{"uri":"art/my%20bark.png"}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}],
        "bufferViews":[{"buffer":0,"byteLength":36}],"buffers":[{"uri":"points.stl","byteLength":36}]}"#;
    let mjcf = "<mujoco><compiler texturedir='art'/><asset><texture file='sky.png'/><model file='part.xml'/></asset><worldbody/></mujoco>";
    for (name, text) in [
        ("crate.obj", format!("mtllib art/crate.mtl\nusemtl a\n{SOLID}")),
        ("art/crate.mtl", "newmtl a\nmap_Kd ../crate.png\nmap_Bump -bm 2 deep dents.png\n".into()),
        ("mate.obj", format!("mtllib mate.mtl\n{FAR}")),
        ("mate.mtl", "newmtl a\nmap_Kd mate.png\n".into()),
        ("scan.ply", ply.into()),
        ("turret.dae", collada.replacen("<library_geometries", &format!("{images}<library_geometries"), 1)),
        ("tree.gltf", gltf.into()),
        ("arm.urdf", format!("<robot name='r'>{}{}{joint}</robot>", link("a"), link("b"))),
        ("scene.xml", mjcf.into()),
        ("part.xml", "<mujoco><asset><texture file='part.png'/></asset><worldbody/></mujoco>".into()),
        ("own.mtl", "newmtl mine\n".into()),
        ("own_meshes/hull_0.obj", SOLID.into()),
        ("own_hulls/hull_0.stl", "solid mine\nendsolid\n".into()),
    ] {
        put(name, text.as_bytes());
    }
    put("points.stl", &[0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).concat());
    let images = "crate,art/deep dents,mate,scan,paint job,art/my bark,skin,art/sky,part,pine";
    images.split(',').for_each(|name| put(&format!("{name}.png"), &PICTURE[..64]));
    folder
}

pub fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let files = files.filter(|file| file.file_type().is_file() && file.file_name() != ".hullsmith-journal");
    files
        .map(|file| (file.path().strip_prefix(folder).unwrap().into(), fs::read(file.path()).unwrap()))
        .collect()
}

/// `~` in the `line` stands for a space within a word.
fn assert_refused(folder: &Path, line: &str, cause: &str) {
    let before = contents(folder);
    let mut words = line.split(' ').map(|word| word.replace('~', " "));
    let output = hullsmith(folder, &words.next().unwrap()).args(words).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(2) && said.contains(cause), "{line}: {said}");
    assert!(contents(folder) == before, "{line}");
}

#[test]
fn nothing_that_is_read_or_named_is_replaced() {
    let folder = models();
    for line in [
        "decompose crate.obj -o hulls.obj --preview crate.png",
        "decompose crate.obj --preview art/deep~dents.png",
        "decompose crate.obj -o new/../crate.obj",
        "decompose crate.obj --clear mate.obj --preview mate.png",
        "decompose scan.ply --preview scan.png",
        "decompose turret.dae --preview paint~job.png",
        "decompose tree.gltf --preview art/my~bark.png",
        "decompose tree.gltf -o points.stl",
        "fracture crate.obj -o p.glb --cap-image pine.png --preview pine.png",
        "fracture crate.obj -o p.glb --colliders crate.obj",
        "fracture crate.obj -o art/crate.obj",
        "fracture crate.obj -o mate.obj --clear mate.obj",
        "fracture crate.obj -o a.hsa --levels 2 --preview crate.png",
        "robot arm.urdf --preview skin.png",
        "robot arm.urdf --preview crate.png",
        "robot arm.urdf --link a=--clear~mate.obj --preview mate.png",
        "robot scene.xml --preview art/sky.png",
        "robot scene.xml --preview part.png",
        "robot scene.xml -o part.xml",
    ] {
        assert_refused(folder.path(), line, "is an input");
    }
}

#[test]
#[cfg(unix)]
fn links_hide_no_input_and_lead_no_write_elsewhere() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = models();
    let folder = folder.path();
    fs::create_dir(folder.join("links")).unwrap();
    for (link, target) in
        [("links/a.obj", "../crate.obj"), ("links/up", ".."), ("links/b.obj", "../mate.obj")]
    {
        symlink(target, folder.join(link)).unwrap();
    }
    for line in [
        "decompose links/a.obj -o crate.obj",
        "decompose links/a.obj --preview crate.png",
        "decompose crate.obj -o links/a.obj",
        "decompose crate.obj -o links/up/crate.obj",
    ] {
        assert_refused(folder, line, "is an input");
    }
    fs::set_permissions(folder.join("mate.obj"), fs::Permissions::from_mode(0o600)).unwrap();
    json_rows(folder, "decompose crate.obj -o links/b.obj");
    assert_eq!(fs::read_to_string(folder.join("mate.obj")).unwrap(), format!("mtllib mate.mtl\n{FAR}"));
    assert_eq!(folder.join("links/b.obj").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn the_library_knows_what_a_result_was_made_from() {
    let folder = models();
    let (at, before) = (|name: &str| folder.path().join(name), contents(folder.path()));
    let mesh = Mesh::load(at("crate.obj")).unwrap().scaled(2.0).unwrap();
    let parts = decompose(&mesh, &Params::default().clear(Mesh::load(at("mate.obj")).unwrap())).unwrap();
    let object = Mesh::load_objects(at("crate.obj")).unwrap().remove(0).1;
    let mut params = FractureParams::default().pieces(3);
    params.slice.roughness = Some(Roughness::default());
    let pieces = fracture(&object, &params).unwrap();
    let asset = Asset::from_mesh(&mesh, &LevelParams::default().levels(vec![2])).unwrap();
    let robot = Robot::fit(at("arm.urdf"), &RobotParams::default().samples(0)).unwrap();
    let export = hullsmith::Export::default();
    for outcome in [
        parts.save(at("crate.obj")),
        parts.save(at("mate.obj")),
        export.save_pieces(at("crate.obj"), &pieces[1..2]).map(drop),
        export.save_colliders(at("crate.obj"), &pieces).map(drop),
        export
            .clone()
            .input(at("scan.ply"))
            .input(at("points.stl"))
            .save(at("points.stl"), &mesh, &parts)
            .map(drop),
        asset.save(at("art/crate.mtl")),
        Preview::of_hulls([(&mesh, &parts)]).save(at("mate.png")),
        Preview::of_pieces(&pieces).save(at("crate.png")),
        robot.save(at("arm.urdf")).map(drop),
        robot.save_preview(at("crate.png")),
    ] {
        assert!(outcome.unwrap_err().to_string().contains("is an input"));
    }
    assert!(contents(folder.path()) == before);
}

#[test]
fn a_sidecar_replaces_only_what_hullsmith_wrote_and_nobody_changed() {
    let folder = models();
    let folder = folder.path();
    for line in [
        "fracture crate.obj -o own.obj",
        "decompose crate.obj -o own.urdf",
        "decompose crate.obj -o own.stl --file-per-hull",
    ] {
        assert_refused(folder, line, "is not as hullsmith wrote it");
    }
    for (line, again, sidecar) in [
        ("fracture crate.obj -o new/deep/a.obj", "--cap-color 1,0,0", "new/deep/a.mtl"),
        ("decompose crate.obj -o b.urdf", "--scale 2", "b_meshes/hull_0.obj"),
        ("decompose crate.obj -o c.stl --file-per-hull", "--scale 2", "c_hulls/hull_0.stl"),
        ("robot arm.urdf -o d.urdf", "--margin 1%", "d_meshes/a_hull_0.obj"),
        ("robot arm.urdf -o e.urdf", "--margin 1%", "e.srdf"),
    ] {
        json_rows(folder, &format!("{line} {again}"));
        json_rows(folder, line);
        let written = fs::read(folder.join(sidecar)).unwrap();
        fs::write(folder.join(sidecar), [&written[..], b"<!-- mine -->"].concat()).unwrap();
        assert_refused(folder, &format!("{line} {again}"), "is not as hullsmith wrote it");
    }
}

#[test]
fn the_outputs_of_one_job_come_together_and_never_replace_each_other() {
    let folder = models();
    let folder = folder.path();
    assert_refused(folder, "fracture crate.obj -o p.obj --colliders new/../P.OBJ", "the same file");
    assert_refused(
        folder,
        "slice crate.obj --plane=0,0,1,9 -o p_hulls/piece_0_hull_0.obj --colliders p.xml --file-per-hull",
        "the same file",
    );
    assert_refused(folder, "fracture crate.obj -o own.obj --colliders a.xml --preview a.png", "own.mtl");
    fs::create_dir(folder.join("taken.png")).unwrap();
    assert_refused(folder, "decompose crate.obj -o a.obj --preview taken.png", "not a regular file");
}
