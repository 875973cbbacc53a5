//! Levels and ragdolls, from files and to files.

use std::fs;
use std::path::Path;

use hullsmith::scene::{Cache, Level, LevelParams, Scene};
use hullsmith::skeleton::{Ragdoll, RagdollParams};
use hullsmith::{Export, Hull, Mesh};
use serde_json::{Value, json};

use crate::command::{json_rows, run};
use crate::oracle::{assert_close, covers};

const YARD: &str = "DATA/../examples/scenes/yard.glb";

fn in_the_root(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn json_of(path: impl AsRef<Path>) -> Value {
    let bytes = fs::read(path).unwrap();
    serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize])
        .unwrap()
}

fn assert_same_points(one: &Mesh, other: &Mesh, slack: f64) {
    let is_near = |a: &[f64; 3], b: &[f64; 3]| (0..3).all(|axis| (a[axis] - b[axis]).abs() <= slack);
    assert_eq!(one.triangles().len(), other.triangles().len());
    assert!(one.positions().iter().all(|point| other.positions().iter().any(|own| is_near(own, point))));
}

#[test]
fn a_glb_is_its_source_with_colliders_added() {
    let (folder, source) = (tempfile::tempdir().unwrap(), in_the_root("examples/scenes/yard.glb"));
    json_rows(folder.path(), &format!("scene {YARD} -o a.glb --rule crate*=dynamic"));
    let (old, new) = (json_of(&source), json_of(folder.path().join("a.glb")));
    assert!(["materials", "animations"].iter().all(|key| old[key] == new[key]));
    for (old, new) in old["nodes"].as_array().unwrap().iter().zip(new["nodes"].as_array().unwrap()) {
        assert!(
            ["name", "mesh", "extras", "translation"]
                .iter()
                .all(|key| old[key].to_string().replace(".0", "") == new[key].to_string().replace(".0", ""))
        );
    }
    assert_same_points(
        &Mesh::load(&source).unwrap(),
        &Mesh::load(folder.path().join("a.glb")).unwrap(),
        1e-9,
    );
    let count = |kind: &str| {
        let nodes = new["nodes"].as_array().unwrap().iter();
        nodes.filter(|node| node["extensions"]["OMI_physics_body"]["motion"]["type"] == kind).count()
    };
    assert_eq!((count("dynamic"), count("kinematic")), (3, 1));
    let again = json_rows(folder.path(), "scene a.glb -o b.glb").remove(0);
    assert!(again["warnings"][0].as_str().unwrap().contains("already has colliders"));
}

#[test]
fn the_colliders_of_a_glb_stand_where_those_of_an_obj_do() {
    let folder = tempfile::tempdir().unwrap();
    for flags in [
        "--rule crate*=dynamic --rule arch=dynamic",
        "--engine unreal",
        "--engine godot --rule lift=static",
        "--scale 3",
    ] {
        json_rows(folder.path(), &format!("scene {YARD} -o a.glb {flags}"));
        json_rows(folder.path(), &format!("scene {YARD} -o a.obj {flags}"));
        // Each collider is made to show its shape's mesh, and nothing else shows.
        let (mut glb, bytes) = (crate::glb::Glb::new(), fs::read(folder.path().join("a.glb")).unwrap());
        glb.json = json_of(folder.path().join("a.glb"));
        glb.bytes =
            bytes[bytes.len() - glb.json["buffers"][0]["byteLength"].as_u64().unwrap() as usize..].into();
        let shapes = glb.json["extensions"]["OMI_physics_shape"]["shapes"].clone();
        for node in glb.json["nodes"].as_array_mut().unwrap() {
            let name = node["name"].as_str().unwrap();
            if !(name.starts_with("UCX_") || name.ends_with("-convcolonly")) {
                let shape = node["extensions"]["OMI_physics_body"]["collider"]["shape"].as_u64();
                node["mesh"] =
                    shape.map_or(Value::Null, |shape| shapes[shape as usize]["convex"]["mesh"].clone());
            }
        }
        assert_eq!(shapes.is_null(), flags.contains("engine"));
        let shown = Mesh::from_bytes("a.glb", &glb.into_bytes()).unwrap();
        assert_same_points(&shown, &Mesh::load(folder.path().join("a.obj")).unwrap(), 1e-4);
    }
    assert!(
        Mesh::load_objects(folder.path().join("a.obj"))
            .unwrap()
            .iter()
            .any(|(name, _)| name == "gate_0_3_hull_0")
    );
}

#[test]
fn a_glb_stays_whole_under_shear_and_with_several_scenes() {
    let (folder, mut glb) = (tempfile::tempdir().unwrap(), crate::glb::Glb::new());
    let mesh = glb.mesh("block", &crate::shapes::cuboid([0.0; 3], [1.0, 2.0, 3.0]), "oak");
    let top = glb.push("nodes", json!({ "scale": [2, 1, -1] }));
    let turned = glb.child(top, json!({ "rotation": [0, 0.28, 0, 0.96], "translation": [1, 2, 3] }));
    glb.child(turned, json!({ "name": "crate", "mesh": mesh }));
    let door = glb.child(turned, json!({ "name": "door", "mesh": mesh, "translation": [9, 0, 0] }));
    let post = glb.child(door, json!({ "name": "the post", "mesh": mesh, "translation": [9, 0, 0] }));
    glb.animation("open", "translation", &[(door, vec![[9.0, 0.0, 0.0], [9.0, 2.0, 0.0]])]);
    glb.push("scenes", json!({ "nodes": [top] }));
    fs::write(folder.path().join("a.glb"), glb.into_bytes()).unwrap();

    json_rows(folder.path(), "scene a.glb -o b.glb --rule crate=dynamic --rule *post=static --scale 2");
    let [old, new] = ["a.glb", "b.glb"].map(|name| Mesh::load(folder.path().join(name)).unwrap());
    assert_same_points(&old.scaled(2.0).unwrap(), &new, 1e-6);
    let scene = Scene::load(folder.path().join("b.glb")).unwrap();
    let is_below_the_door = |name: &str| {
        let own = scene.nodes().iter().position(|node| node.name == name).unwrap();
        std::iter::successors(Some(own), |&node| scene.nodes()[node].parent)
            .any(|node| scene.nodes()[node].name == "door")
    };
    assert!(is_below_the_door("door_body") && !is_below_the_door("the_post_body"));
    let json = json_of(folder.path().join("b.glb"));
    assert!(
        json["scenes"][1]["nodes"][0] == json["scenes"][0]["nodes"][0]
            && json["scenes"][1]["nodes"][0] != top
    );

    json_rows(folder.path(), "scene a.glb -o b.glb --engine unreal");
    let json = json_of(folder.path().join("b.glb"));
    assert!(json["nodes"][post]["children"].is_array() && json.to_string().contains("UCX_the post_00"));
}

#[test]
fn a_second_run_uses_the_cache_and_leaves_a_strangers_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, output) = (folder.path().join("a.hullsmith-cache"), folder.path().join("a.obj"));
    let counts = |flags: &str| {
        let row = json_rows(folder.path(), &format!("scene {YARD} -o a.obj{flags}")).remove(0);
        [&row["decomposed"], &row["cached"], &json!(row["warnings"].as_array().unwrap().len())]
            .map(|count| count.as_u64().unwrap())
    };
    let ([all, 0, 0], first) = (counts(""), fs::read(&output).unwrap()) else { panic!() };
    assert!(counts("") == [0, all, 0] && fs::read(&output).unwrap() == first);
    assert_eq!(counts(" --rule extras.detail:high=2cm"), [1, all - 1, 0]);
    assert_eq!(counts(" --no-cache"), [all, 0, 0]);
    fs::write(&cache, "my notes").unwrap();
    assert!(counts("") == [all, 0, 1] && fs::read(&cache).unwrap() == b"my notes");
}

#[test]
fn mistakes_are_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(in_the_root("examples/scenes/yard.glb"), folder.path().join("a.glb")).unwrap();
    for (line, cause) in [
        ("scene a.glb --rule crate=dinamic", "`dinamic` is not"),
        ("scene a.glb --rule crate", "'crate*=dynamic'"),
        ("scene a.glb --rule crate=--mass=-1", "positive"),
        ("scene a.glb --mass 3", "give it in a rule"),
        ("scene a.glb -o a.urdf", "must end in"),
        ("scene a.glb -o a.glb", "is an input"),
        ("scene a.glb --rule tile*=0", "object `tile_0_0`"),
        ("skeleton a.glb", "a.glb: it has no skinned mesh"),
    ] {
        let output = run(folder.path(), line);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
            "{line}: {output:?}"
        );
    }
}

#[test]
fn per_object_shares_the_hulls_of_copies() {
    let folder = tempfile::tempdir().unwrap();
    json_rows(folder.path(), &format!("decompose {YARD} --per-object -o a.json"));
    let stored: Vec<Value> =
        serde_json::from_slice(&fs::read(folder.path().join("a.json")).unwrap()).unwrap();
    let objects = Mesh::load_objects(in_the_root("examples/scenes/yard.glb")).unwrap();
    let mut volumes = Vec::new();
    for (own, (name, mesh)) in stored.iter().zip(&objects) {
        let parts: hullsmith::Decomposition = serde_json::from_value(own["decomposition"].clone()).unwrap();
        assert!(mesh.positions().iter().all(|&point| covers(parts.hulls(), point.into(), 1e-4)), "{name}");
        assert!(parts.error() <= 0.020_001 * mesh.info().diagonal, "{name}");
        if name.starts_with("urn") {
            volumes.push(Vec::from_iter(parts.hulls().iter().map(Hull::volume)));
        }
    }
    volumes[0]
        .iter()
        .zip(&volumes[1])
        .for_each(|(small, large)| assert_close(*large, small * 1.4f64.powi(3), 1e-12));
}

#[test]
fn every_kind_of_file_gives_a_glb_that_shows_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let names =
        ["rig.fbx", "meshopt-ext.glb", "meshopt-khr.glb", "draco-edgebreaker.glb", "../../data/table.off"];
    for source in names.map(|name| in_the_root("tests/exported").join(name)) {
        let (scene, path) = (Scene::load(&source).unwrap(), folder.path().join("a.glb"));
        Export::default()
            .save_level(&path, &scene, &Level::fit(&scene, &LevelParams::default()).unwrap())
            .unwrap();
        assert_same_points(&Mesh::load(&source).unwrap(), &Mesh::load(&path).unwrap(), 1e-5);
    }
    let (scene, path) =
        (Scene::load(in_the_root("tests/exported/rig.fbx")).unwrap(), folder.path().join("a.glb"));
    let ragdoll = Ragdoll::fit(&scene, &RagdollParams::default()).unwrap();
    Export::default().save_ragdoll(&path, &scene, &ragdoll).unwrap();
    let again = Ragdoll::fit(&Scene::load(&path).unwrap(), &RagdollParams::default()).unwrap();
    assert!(
        [&ragdoll, &again]
            .iter()
            .all(|own| own.limbs().len() == 2 && own.report().limbs.contains(&"Bone".into()))
    );
    assert_close(again.volume(), ragdoll.volume(), 1e-4);
}

/// Blender exported this: a post of 2 m, whose upper bone bends by one radian in one second.
#[test]
fn the_animation_of_an_fbx_limits_its_joint_and_reaches_the_glb() {
    let folder = tempfile::tempdir().unwrap();
    let (source, copy) = (in_the_root("tests/exported/bending.fbx"), folder.path().join("a.glb"));
    for path in [&source, &copy] {
        let scene = Scene::load(path).unwrap();
        let ragdoll = Ragdoll::fit(&scene, &RagdollParams::default().slack(0.0)).unwrap();
        let [low, high] = ragdoll.limbs()[1].joint.unwrap().limits[1];
        assert_close(high - low, 1.0, 0.01);
        assert_close(ragdoll.limbs()[1].pose.position[1], 1.0, 1e-5);
        assert_close(ragdoll.volume(), 2.0 * 0.2 * 0.2, 1e-4);
        assert_close(scene.animations().next().unwrap().1, 1.0, 1e-5);
        if *path == source {
            Export::default().save_ragdoll(&copy, &scene, &ragdoll).unwrap();
        }
    }
}

#[test]
fn a_glb_of_a_ragdoll_has_its_mass_and_its_joints() {
    let folder = tempfile::tempdir().unwrap();
    json_rows(
        folder.path(),
        "skeleton DATA/../examples/scenes/figure.glb -o a.glb --mass 70 --bone head=join",
    );
    let glb = json_of(folder.path().join("a.glb"));
    let (nodes, motion) = (glb["nodes"].as_array().unwrap(), "/extensions/OMI_physics_body/motion/mass");
    assert_close(nodes.iter().filter_map(|node| node.pointer(motion)?.as_f64()).sum(), 70.0, 1e-9);
    let joints: Vec<&Value> =
        nodes.iter().filter_map(|node| node.pointer("/extensions/OMI_physics_joint")).collect();
    assert_eq!(joints.len(), 12);
    for joint in joints {
        assert!(
            ["nodeA", "nodeB"]
                .iter()
                .all(|key| nodes[joint[key].as_u64().unwrap() as usize].pointer(motion).is_some())
        );
        let limit = &glb["extensions"]["OMI_physics_joint"]["constraints"]
            [joint["constraints"][2].as_u64().unwrap() as usize];
        assert!(limit["lowerLimit"].as_f64().unwrap() < 0.0 && limit["upperLimit"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn damaged_scenes_give_an_error_or_a_result() {
    fn leaves(value: &Value, path: String, found: &mut Vec<String>) {
        value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, own)| leaves(own, format!("{path}/{key}"), found));
        value
            .as_array()
            .into_iter()
            .flatten()
            .take(3)
            .enumerate()
            .for_each(|(at, own)| leaves(own, format!("{path}/{at}"), found));
        found.push(path);
    }
    let (folder, mut whole, mut paths) = (tempfile::tempdir().unwrap(), crate::glb::Glb::new(), Vec::new());
    let (path, output) = (folder.path().join("a.glb"), folder.path().join("b.glb"));
    let mesh = whole.mesh("limb", &crate::shapes::cuboid([0.0; 3], [1.0, 3.0, 1.0]), "skin");
    let joints = whole.accessor((0..8).flat_map(|at| [at % 2, 0, 0, 0]).collect(), 8, 5121, "VEC4");
    let weights = whole.floats(&[[1.0, 0.0, 0.0, 0.0]; 8]);
    let attributes = &mut whole.json["meshes"][mesh]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    whole.json["nodes"] = json!([{ "children": [1, 2], "scale": [1, 1, 1] }, { "rotation": [0, 0, 0, 1] }, { "mesh": 0, "skin": 0 }]);
    whole.json["skins"] = json!([{ "joints": [0, 1] }]);
    whole.json["extensions"] = json!({ "OMI_physics_shape": { "shapes": [] } });
    whole.animation("turn", "rotation", &[(1, vec![[0.0, 0.0, 0.0, 1.0], [0.6, 0.0, 0.0, 0.8]])]);
    leaves(&whole.json, String::new(), &mut paths);
    let (mut rng, mut outcomes) = (fastrand::Rng::with_seed(0), [0; 2]);
    for _ in 0..400 {
        let mut glb = crate::glb::Glb { json: whole.json.clone(), bytes: whole.bytes.clone() };
        let values = [
            json!(null),
            json!(0),
            json!(1),
            json!(2),
            json!(1e300),
            json!("x"),
            json!([]),
            json!({}),
            json!(4_000_000_000u32),
        ];
        *glb.json.pointer_mut(&paths[rng.usize(..paths.len() - 1)]).unwrap() = rng.choice(values).unwrap();
        let at = rng.usize(..glb.bytes.len());
        glb.bytes[at] = if rng.bool() { rng.u8(..) } else { glb.bytes[at] };
        fs::write(&path, glb.into_bytes()).unwrap();
        let result = Scene::load(&path).and_then(|scene| {
            Export::default()
                .output(
                    &output,
                    hullsmith::Content::Level(&scene, &Level::fit(&scene, &LevelParams::default())?),
                )?
                .to_files()?;
            let ragdoll = Ragdoll::fit(&scene, &RagdollParams::default())?;
            Export::default().output(&output, hullsmith::Content::Ragdoll(&scene, &ragdoll))?.to_files()
        });
        outcomes[usize::from(result.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 40), "{outcomes:?}");
}

#[test]
fn version_1_of_a_level_a_ragdoll_and_a_cache_opens() {
    let text = include_str!("../fixtures/level-v1.json");
    let level: Level = serde_json::from_str(text).unwrap();
    assert_eq!(Vec::from_iter(level.instances().iter().map(|own| own.nodes.len())), [64, 4, 1, 1, 1, 1]);
    assert_close(level.bodies()[0].density.unwrap() * level.bodies()[0].mass.volume, 20.0, 1e-9);
    assert!(serde_json::from_str::<Level>(&text.replacen("\"shape\":0", "\"shape\":99", 1)).is_err());

    let text = include_str!("../fixtures/ragdoll-v1.json");
    let ragdoll: Ragdoll = serde_json::from_str(text).unwrap();
    assert!(ragdoll.limbs().len() == 4 && ragdoll.limbs()[1].joint.is_some() && ragdoll.volume() > 0.03);
    assert!(serde_json::from_str::<Ragdoll>(&text.replacen("\"parent\":0", "\"parent\":3", 1)).is_err());
    assert_eq!(Cache::load(in_the_root("tests/fixtures/level-v1.hullsmith-cache")).unwrap().len(), 2);
}
