//! Ragdolls of skinned figures, and how they fall in rapier.

use hullsmith::rapier_0_36::insert_ragdoll;
use hullsmith::rapier_0_36::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyHandle, Vector};
use hullsmith::scene::{Pose, Scene};
use hullsmith::skeleton::{Limb, Ragdoll, RagdollParams};
use hullsmith::{Length, Mesh, Params, ShapeKind, Warning, decompose};
use nalgebra::UnitQuaternion;
use serde_json::json;

use crate::figure::{KNEE, figure};
use crate::glb::Glb;
use crate::oracle::{assert_close, covers};

pub fn loaded(glb: Glb) -> Scene {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.glb"), glb.into_bytes()).unwrap();
    Scene::load(folder.path().join("a.glb")).unwrap()
}

fn limb<'a>(ragdoll: &'a Ragdoll, name: &str) -> &'a Limb {
    ragdoll.limbs().iter().find(|limb| limb.name == name).unwrap()
}

fn poses_of(world: &PhysicsWorld, bodies: &[RigidBodyHandle]) -> Vec<Pose> {
    let pose = |&body: &RigidBodyHandle| {
        let pose = world.bodies[body].position();
        Pose {
            position: pose.translation.to_array().map(f64::from),
            rotation: pose.rotation.to_array().map(f64::from),
        }
    };
    bodies.iter().map(pose).collect()
}

#[test]
fn limbs_share_the_solid_and_cover_the_skin_in_every_animation() {
    for seed in 0..3 {
        let scene = loaded(figure(seed));
        let ragdoll = Ragdoll::fit(&scene, &RagdollParams::default()).unwrap();
        assert_eq!(ragdoll.limbs().len(), 14, "fingers and toes are joined: {:?}", ragdoll.report().limbs);
        assert!(ragdoll.limbs().iter().all(|limb| limb.parts.hulls().len() == 1));
        let kinds =
            Vec::from_iter(ragdoll.limbs().iter().map(|limb| ShapeKind::of(limb.parts.primitives()[0])));
        assert!(kinds.contains(&ShapeKind::Capsule) && kinds.contains(&ShapeKind::Hull));

        let whole = decompose(&scene.meshes()[0], &Params::default().max_hulls(1)).unwrap().mass_properties();
        let (skin, parts) = ragdoll.posed(&scene, &ragdoll.rest_poses()).unwrap();
        assert_close(parts.mass_properties().volume, whole.volume, 1e-3);
        assert_close(parts.mass_properties().center[1], whole.center[1], 0.005);
        assert_close(parts.mass_properties().inertia[1][1], whole.inertia[1][1], 0.05);
        let [left, right] =
            ["thigh_l", "thigh_r"].map(|name| limb(&ragdoll, name).parts.mass_properties().volume);
        assert_close(left, right, 0.03);
        assert!(skin.positions().iter().all(|&point| covers(parts.hulls(), point.into(), 1e-5)));

        let names = Vec::from_iter(ragdoll.report().poses.iter().map(|pose| &*pose.name));
        assert_eq!(names, ["rest pose", "walk", "wave"]);
        assert!(
            ragdoll
                .report()
                .poses
                .iter()
                .all(|pose| (0.005..0.06).contains(&pose.error) && pose.uncovered < 0.003)
        );
        // Fitted to the rest pose alone, the colliders leave the skin standing out at the joints.
        let mut still = figure(seed);
        still.json["animations"] = json!([]);
        let sticks_out = |ragdoll: &Ragdoll| {
            let (skin, parts) =
                ragdoll.posed(&scene, &ragdoll.poses_in(&scene, "walk", 0.3).unwrap()).unwrap();
            skin.positions().iter().any(|&point| !covers(parts.hulls(), point.into(), 0.002))
        };
        let hulls =
            RagdollParams::default().fit(Params::default().max_hulls(1).tolerance(Length::Relative(0.002)));
        assert!(sticks_out(&Ragdoll::fit(&loaded(still), &hulls).unwrap()));
        assert!(!sticks_out(&Ragdoll::fit(&scene, &hulls).unwrap()));
    }
}

#[test]
fn joints_allow_what_the_animations_show_and_little_more() {
    for seed in 0..3 {
        let scene = loaded(figure(seed));
        let ragdoll = Ragdoll::fit(&scene, &RagdollParams::default().slack(5.0)).unwrap();
        let spans =
            limb(&ragdoll, "shin_l").joint.unwrap().limits.map(|[low, high]| high - low - 10f64.to_radians());
        assert!((spans[1] - KNEE).abs() < 0.03 && spans[0] < 0.1 && spans[2] < 0.03, "{spans:?}");
        for (name, step) in
            ["walk", "wave"].into_iter().flat_map(|name| (0..50).map(move |step| (name, step)))
        {
            let poses = ragdoll.poses_in(&scene, name, f64::from(step) / 50.0).unwrap();
            for (joint, pose) in
                ragdoll.limbs().iter().zip(&poses).filter_map(|(limb, pose)| Some((limb.joint?, pose)))
            {
                let angles = joint.angles(&poses[joint.parent], pose);
                assert!(
                    angles.iter().zip(joint.limits).all(|(angle, [low, high])| (low..high).contains(angle))
                );
            }
        }
    }
}

#[test]
fn a_figure_that_is_saved_in_action_and_stretches_gets_the_ragdoll_of_its_bind_pose() {
    let (mut glb, plain) = (figure(1), Ragdoll::fit(&loaded(figure(1)), &RagdollParams::default()).unwrap());
    let [thigh, shin] = ["thigh_l", "shin_l"].map(|name| limb(&plain, name).node);
    glb.json["nodes"][shin]["rotation"] = json!([0.6, 0.0, 0.0, 0.8]);
    glb.animation("stretch", "scale", &[(thigh, vec![[1.0; 3], [1.5; 3]])]);
    let ragdoll = Ragdoll::fit(&loaded(glb), &RagdollParams::default()).unwrap();
    for name in ["thigh_l", "foot_l"] {
        let [own, expected] = [&ragdoll, &plain].map(|ragdoll| limb(ragdoll, name));
        assert!((0..3).all(|axis| (own.pose.position[axis] - expected.pose.position[axis]).abs() < 1e-5));
        assert_close(own.parts.hulls()[0].volume(), expected.parts.hulls()[0].volume(), 0.25);
    }
    let poses = &ragdoll.report().poses;
    assert!(poses[1].name == "saved pose" && poses[4].name == "stretch" && poses[4].uncovered > 0.1);
}

#[test]
fn only_whole_words_make_a_bone_a_helper_and_an_animation_may_hide_the_figure() {
    let mut glb = figure(0);
    for node in glb.json["nodes"].as_array_mut().unwrap() {
        node["name"] =
            format!("Troll_{}", node["name"].as_str().unwrap().replace("forearm_l", "ArmRoll01")).into();
    }
    glb.animation("appear", "scale", &[(0, vec![[0.0; 3], [1.0; 3]])]);
    let limbs = Ragdoll::fit(&loaded(glb), &RagdollParams::default()).unwrap().report().limbs.clone();
    assert!(limbs.len() == 13 && !limbs.contains(&"Troll_ArmRoll01".into()), "{limbs:?}");
}

#[test]
fn blocks_that_touch_each_weigh_their_own_volume() {
    let (mut glb, block) =
        (Glb::new(), |low: f64, high: f64| crate::shapes::cuboid([low, 0.0, 0.0], [high, 3.0, 1.0]));
    let shape = block(-1.0, 1.0).with(block(1.0, 2.0)).with(block(-2.0, -1.0));
    let mesh = glb.mesh("blocks", &shape, "skin");
    let joints = glb.accessor((0..24).flat_map(|at| [at / 8, 0, 0, 0]).collect(), 24, 5121, "VEC4");
    let weights = glb.floats(&[[1.0, 0.0, 0.0, 0.0]; 24]);
    let attributes = &mut glb.json["meshes"][mesh]["primitives"][0]["attributes"];
    (attributes["JOINTS_0"], attributes["WEIGHTS_0"]) = (joints.into(), weights.into());
    glb.json["nodes"] = json!([{ "children": [1, 2, 3] }, {}, {}, { "mesh": mesh, "skin": 0 }]);
    glb.json["skins"] = json!([{ "joints": [0, 1, 2] }]);
    let ragdoll = Ragdoll::fit(&loaded(glb), &RagdollParams::default()).unwrap();
    assert_eq!(ragdoll.limbs().len(), 3);
    ragdoll
        .limbs()
        .iter()
        .zip([6.0, 3.0, 3.0])
        .for_each(|(limb, volume)| assert_close(limb.parts.mass_properties().volume, volume, 0.05));
}

#[test]
fn rules_and_settings_reach_the_limbs() {
    let scene = loaded(figure(0));
    let params = RagdollParams::default().join("SPINE").keep("toe_l").join("tail*");
    let params = params.bone("foot*", Params::default().shapes(&[ShapeKind::Box]).max_hulls(1));
    let ragdoll =
        Ragdoll::fit(&scene, &params.bone("hips", Params::default().tolerance(Length::Meters(0.006))))
            .unwrap();
    assert_eq!(ragdoll.limbs()[limb(&ragdoll, "chest").joint.unwrap().parent].name, "hips");
    assert_eq!(ShapeKind::of(limb(&ragdoll, "foot_r").parts.primitives()[0]), ShapeKind::Box);
    assert!(limb(&ragdoll, "hips").parts.hulls().len() > 1 && limb(&ragdoll, "toe_l").joint.is_some());
    assert!(ragdoll.report().poses.iter().all(|pose| pose.uncovered < 0.005));
    assert!(matches!(ragdoll.report().warnings[..], [Warning::IdleRule { .. }]));
    assert_eq!(Ragdoll::fit(&scene, &RagdollParams::default().max_limbs(6)).unwrap().limbs().len(), 6);

    let mut bare = Scene::default();
    bare.add_mesh(Mesh::new(&[[0, 0, 0], [1, 0, 0], [0, 1, 0]], &[[0, 1, 2]]).unwrap());
    assert!(
        Ragdoll::fit(&bare, &RagdollParams::default()).unwrap_err().to_string().contains("no skinned mesh")
    );
    assert!(ragdoll.poses_in(&bare, "walk", 0.0).is_err() && ragdoll.poses_in(&scene, "run", 0.0).is_err());
}

#[test]
fn a_rig_in_centimetres_with_loose_legs_and_a_hat_is_one_tree() {
    let (mut glb, plain) = (figure(0), Ragdoll::fit(&loaded(figure(0)), &RagdollParams::default()).unwrap());
    let index = |name: &str| limb(&plain, name).node;
    let (hips, thigh, head) = (index("hips"), limb(&plain, "thigh_l"), index("head"));
    glb.json["animations"] = json!([]);
    glb.json["nodes"][hips]["children"].as_array_mut().unwrap().retain(|child| *child != thigh.node);
    glb.json["nodes"][0]["children"].as_array_mut().unwrap().push(thigh.node.into());
    glb.json["nodes"][thigh.node]["translation"] = json!(thigh.pose.position);
    glb.json["nodes"][thigh.node]["rotation"] = json!(thigh.pose.rotation);
    glb.json["nodes"][0]["scale"] = json!([-0.01, 0.01, 0.01]);
    let hat = glb.mesh("hat", &crate::shapes::cuboid([-0.2; 3], [0.2; 3]), "felt");
    glb.child(head, json!({ "mesh": hat }));
    let ragdoll = Ragdoll::fit(&loaded(glb), &RagdollParams::default().least_share(0.002)).unwrap();
    assert_eq!(ragdoll.limbs()[limb(&ragdoll, "thigh_l").joint.unwrap().parent].name, "hips");
    let volume = |ragdoll: &Ragdoll, name| limb(ragdoll, name).parts.mass_properties().volume;
    assert_close(volume(&ragdoll, "shin_r"), 1e-6 * volume(&plain, "shin_r"), 0.06);
    assert!(volume(&ragdoll, "head") > 5e-6 * volume(&plain, "head"));
}

#[test]
fn a_ragdoll_starts_with_no_contact_of_its_own_and_comes_to_rest() {
    for seed in 0..3 {
        let scene = loaded(figure(seed));
        let ragdoll = Ragdoll::fit(&scene, &RagdollParams::default()).unwrap();
        for (at, poses) in [
            ragdoll.rest_poses(),
            ragdoll.poses_in(&scene, "walk", 0.2).unwrap(),
            ragdoll.poses_in(&scene, "wave", 0.7).unwrap(),
        ]
        .iter()
        .enumerate()
        {
            let tilt = UnitQuaternion::from_euler_angles(0.2 + 0.3 * at as f64, seed as f64, 0.1);
            let lift = Pose { position: [0.0, 0.6, 0.0], rotation: tilt.coords.into() };
            let (poses, mut world) =
                (Vec::from_iter(poses.iter().map(|pose| lift.times(pose))), PhysicsWorld::new());
            world.insert_collider(ColliderBuilder::cuboid(9.0, 1.0, 9.0).translation(Vector::NEG_Y), None);
            let bodies = insert_ragdoll(&mut world, &ragdoll, &poses, 70.0).unwrap();
            (0..5).for_each(|_| world.step());
            assert!(!world.contact_pairs().any(|pair| pair.has_any_active_contact()), "{seed} {at}");
            assert!(
                bodies.iter().all(|&body| world.bodies[body].angvel().length() < 0.01),
                "it falls as one"
            );
            assert_close(bodies.iter().map(|&body| f64::from(world.bodies[body].mass())).sum(), 70.0, 1e-4);

            (0..600).for_each(|_| world.step());
            assert!(bodies.iter().all(|&body| world.bodies[body].is_sleeping()), "{seed} {at}");
            let poses = poses_of(&world, &bodies);
            assert!(poses.iter().all(|pose| (0.0..0.6).contains(&pose.position[1])), "{seed} {at}");
            for (joint, pose) in
                ragdoll.limbs().iter().zip(&poses).filter_map(|(limb, pose)| Some((limb.joint?, pose)))
            {
                let (anchor, angles) =
                    (poses[joint.parent].times(&joint.in_parent), joint.angles(&poses[joint.parent], pose));
                assert!((0..3).all(|axis| (anchor.position[axis] - pose.position[axis]).abs() < 0.003));
                assert!(
                    angles
                        .iter()
                        .zip(joint.limits)
                        .all(|(angle, [low, high])| (low - 0.05..high + 0.05).contains(angle))
                );
            }
        }
    }
}
