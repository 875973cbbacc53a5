//! Whole robots. `tests/engines` drives them in the simulators themselves.

use std::fs;
use std::path::Path;

use hullsmith::robot::{Reason, Robot, RobotParams, Source};
use hullsmith::{Hull, Length, Mesh, Params, measure_parts};
use serde_json::Value;
use tempfile::TempDir;

use crate::command::{hullsmith, json_rows, run};
use crate::oracle::{assert_close, total_volume};

const ARM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/arm");

fn arm_text() -> String {
    fs::read_to_string(format!("{ARM}/urdf/arm.urdf")).unwrap()
}

/// A folder with the package `arm` in it, whose URDF holds `text`.
fn package(text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    ["urdf", "meshes"]
        .iter()
        .for_each(|name| fs::create_dir_all(folder.path().join("arm").join(name)).unwrap());
    for mesh in Path::new(ARM).join("meshes").read_dir().unwrap().map(Result::unwrap) {
        fs::copy(mesh.path(), folder.path().join("arm/meshes").join(mesh.file_name())).unwrap();
    }
    fs::write(folder.path().join("arm/urdf/arm.urdf"), text).unwrap();
    folder
}

fn fit(params: RobotParams) -> Robot {
    Robot::fit(format!("{ARM}/urdf/arm.urdf"), &params).unwrap()
}

fn link<'a>(report: &'a Value, name: &str) -> &'a Value {
    report["links"].as_array().unwrap().iter().find(|link| link["name"] == name).unwrap()
}

#[test]
fn each_link_is_covered_within_its_own_tolerance() {
    let robot = fit(RobotParams::default());
    let mesh = |name: &str| Mesh::load(format!("{ARM}/meshes/{name}")).unwrap();
    let finger = mesh("finger.obj");
    let mirrored: Vec<[f64; 3]> = finger.positions().iter().map(|&[x, y, z]| [x, -y, z]).collect();
    let mirrored = Mesh::new(&mirrored, finger.triangles()).unwrap();
    for (name, mesh) in [
        ("turret", mesh("turret.dae")),
        ("boom", mesh("boom.obj")),
        ("finger_left", finger),
        ("finger_right", mirrored),
    ] {
        let found = measure_parts(&mesh, robot.hulls(name).unwrap(), &[], &Params::default()).unwrap();
        assert!(found.missing < 1e-7 && found.excess < 0.021 * found.diagonal, "{name}: {found:?}");
    }
    // The base is a mesh in millimetres and a box.
    assert_close(total_volume(robot.hulls("base").unwrap()), 4.47e-4 + 8.5e-5, 0.02);
    assert_eq!(robot.hulls("palm"), Some(&[][..]));
    let from_collisions = fit(RobotParams::default().from_collisions(true));
    let sources: Vec<Source> =
        from_collisions.report().links.iter().map(|link| link.source).take(3).collect();
    assert_eq!(sources, [Source::Kept, Source::Collision, Source::Visual]);
}

#[test]
fn adjacent_links_are_excluded_and_those_that_only_seem_to_touch_are_parted() {
    let reason = |robot: &Robot, links: [&str; 2]| {
        robot
            .report()
            .excluded
            .iter()
            .find(|exclusion| exclusion.links == links)
            .map(|exclusion| exclusion.reason)
    };
    // Loose hulls span the flat faces between the teeth.
    let (robot, fingers) =
        (fit(RobotParams::default().fit(Params::default().loose(true))), ["finger_left", "finger_right"]);
    assert_eq!(reason(&robot, ["base", "turret"]), Some(Reason::Adjacent));
    // The boom lies on the base only at rest.
    assert_eq!(reason(&robot, ["base", "boom"]), None);
    assert_eq!(reason(&robot, fingers), None);
    let refined = robot.report().links.iter().filter(|link| link.refined).map(|link| &link.name);
    assert_eq!(refined.collect::<Vec<_>>(), fingers);

    let blunt = fit(RobotParams::default().link("finger*", Params::default().max_hulls(1)));
    assert_eq!((reason(&blunt, fingers), blunt.report().warnings.len()), (None, 0));
    assert!(blunt.report().false_contacts > 0 && robot.report().false_contacts == 0);
}

#[test]
fn false_contacts_are_counted_over_the_joints_ranges() {
    // The fingers start apart, and their teeth mesh over the first half of the range.
    let text = arm_text()
        .replace("0 -0.0001 0.01", "0 0.0059 0.01")
        .replace(r#"lower="0" upper="0.025""#, r#"lower="-0.00305" upper="-0.00275""#);
    let folder = package(&text);
    let count = |tolerance: f64| {
        let params = RobotParams::default()
            .samples(600)
            .link("finger*", Params::default().loose(true).tolerance(Length::Absolute(tolerance)));
        let report = Robot::fit(folder.path().join("arm/urdf/arm.urdf"), &params).unwrap().report().clone();
        report
            .false_pairs
            .iter()
            .find(|pair| pair.links == ["finger_left", "finger_right"])
            .map_or(0, |pair| pair.poses)
    };
    assert!((260..340).contains(&count(0.003)), "{}", count(0.003));
    assert_eq!(count(0.0003), 0);
}

#[test]
fn only_the_colliders_and_the_paths_change() {
    let odd = "<!-- café --><gazebo><sensor:contact  name='a &amp; b'/></gazebo>\n</robot>";
    let text = arm_text().replace("</robot>", odd).replace('\n', "\r\n");
    let folder = package(&text);
    let first = json_rows(folder.path(), "robot arm/urdf/arm.urdf -o out/deep/arm.urdf").remove(0);
    let written = fs::read_to_string(folder.path().join("out/deep/arm.urdf")).unwrap();
    let rest = |text: &str| {
        let kept = text
            .split("<collision")
            .map(|part| part.split_once("</collision>").map_or(part, |(_, after)| after).trim_end());
        kept.collect::<String>().replace("../../arm/", "").replace("package://arm/", "").replace("../", "")
    };
    assert_eq!(rest(&written), rest(&text));
    assert_eq!(fs::read_to_string(folder.path().join("arm/urdf/arm.urdf")).unwrap(), text);
    let srdf = fs::read_to_string(folder.path().join("out/deep/arm.srdf")).unwrap();
    assert!(srdf.contains(r#"link1="base" link2="turret" reason="Adjacent""#));

    let hulls = Hull::load_all(folder.path().join("out/deep/arm_meshes/boom_hull_0.obj")).unwrap();
    assert_eq!(hulls.len(), 1);
    for (input, output) in [("out/deep/arm.urdf", "again.xml"), ("again.xml", "out/again.xml")] {
        let again = json_rows(folder.path(), &format!("robot {input} -o {output}")).remove(0);
        assert_close(
            link(&again, "boom")["tolerance"].as_f64().unwrap(),
            link(&first, "boom")["tolerance"].as_f64().unwrap(),
            1e-6,
        );
    }
}

#[test]
fn a_link_takes_the_general_settings_and_then_its_own() {
    let folder = package(&arm_text());
    let mut command = hullsmith(
        folder.path(),
        "robot arm/urdf/arm.urdf --json --tolerance 1mm --max-vertices 8 --samples 0",
    );
    command.args([
        "--link",
        "finger*=0.2mm",
        "--link",
        "turret=5% --max-hulls 1",
        "--link",
        "ba?e=--max-vertices 64",
    ]);
    let report: Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    let number = |name: &str, key: &str| link(&report, name)[key].as_f64().unwrap();
    assert_eq!(
        [number("boom", "tolerance"), number("finger_right", "tolerance"), number("base", "tolerance")],
        [1e-3, 2e-4, 1e-3]
    );
    assert_eq!([number("turret", "hulls"), number("turret", "vertices")], [1.0, 8.0]);
    assert!(number("base", "vertices") > 8.0 * number("base", "hulls"));
}

#[test]
fn a_link_may_keep_its_colliders_or_have_a_source_of_its_own() {
    let folder = package(&arm_text());
    let mut command = hullsmith(folder.path(), "robot arm/urdf/arm.urdf -o out.urdf --json --link base=keep");
    let report = command.args(["--link", "turret=--from collision --max-hulls 2"]).output().unwrap().stdout;
    let report: Value = serde_json::from_slice(&report).unwrap();
    let sources = ["base", "turret", "boom"].map(|name| link(&report, name)["source"].clone());
    assert_eq!(
        (sources, &link(&report, "turret")["hulls"]),
        (["kept", "collision", "visual"].map(Value::from), &2.into())
    );
    assert!(
        fs::read_to_string(folder.path().join("out.urdf")).unwrap().contains("<cylinder radius=\"0.06\"")
    );
}

#[test]
fn a_larger_budget_is_kept_and_lowers_the_largest_error() {
    let errors = [6, 9, 14, 24].map(|budget| {
        let robot = fit(RobotParams::default().budget(budget).samples(0));
        // The palm keeps its box.
        assert!(robot.report().hulls < budget);
        robot.report().links.iter().map(|link| link.error).fold(0.0, f64::max)
    });
    assert!(errors.is_sorted_by(|a, b| a >= b) && errors[3] < 0.2 * errors[0], "{errors:?}");
    let refusal = Robot::fit(format!("{ARM}/urdf/arm.urdf"), &RobotParams::default().budget(5)).unwrap_err();
    assert!(refusal.to_string().contains("at least 6"), "{refusal}");
}

#[test]
fn a_package_is_found_by_the_flag_or_by_ros() {
    let folder = package("");
    let folder = folder.path();
    fs::create_dir_all(folder.join("prefix/share")).unwrap();
    fs::create_dir_all(folder.join("far/away")).unwrap();
    fs::rename(folder.join("arm"), folder.join("prefix/share/arm")).unwrap();
    fs::write(folder.join("prefix/share/arm/meshes/none.stl"), "solid a\nendsolid a\n").unwrap();
    let placeholder = r#"<link name="tool"><visual><geometry><mesh filename="package://arm/meshes/none.stl"/></geometry></visual></link>"#;
    let boom = format!("file://{}", folder.join("prefix/share/arm/meshes/boom.obj").display());
    let text = arm_text().replace("../meshes/boom.obj", &boom).replace(r#"<link name="tool"/>"#, placeholder);
    fs::write(folder.join("far/away/arm.urdf"), text).unwrap();
    let attempt = |flags: &str, variable: &str, value: &str| {
        let mut command = hullsmith(folder, &format!("robot far/away/arm.urdf{flags}"));
        String::from_utf8(command.env_clear().env(variable, value).output().unwrap().stderr).unwrap()
    };
    assert!(
        attempt("", "UNRELATED", "prefix").contains("arm.urdf:8: cannot find package://arm/meshes/base.stl")
    );
    assert_eq!(attempt(" --package-path prefix", "UNRELATED", ""), "");
    assert_eq!(attempt("", "ROS_PACKAGE_PATH", "prefix/share/arm"), "");
    assert_eq!(attempt(" -o far/b.urdf --package far", "AMENT_PREFIX_PATH", "prefix"), "");
    let written = fs::read_to_string(folder.join("far/b.urdf")).unwrap();
    assert!(
        written.contains("package://arm/meshes/base.stl")
            && written.contains("package://far/b_meshes/base_hull_0.obj")
    );
}

#[test]
fn a_sloppy_file_gives_the_same_hulls_as_a_clean_one() {
    let hulls = |text: &str| {
        let folder = package(text);
        let boom = folder.path().join("arm/meshes/boom.obj");
        fs::write(&boom, fs::read_to_string(&boom).unwrap() + "f 1 2\n").unwrap();
        let robot = Robot::fit(folder.path().join("arm/urdf/arm.urdf"), &RobotParams::default()).unwrap();
        ["base", "boom"].map(|link| robot.hulls(link).unwrap().to_vec())
    };
    let clean = fit(RobotParams::default());
    for (from, to) in [
        ("0.15 0 0.0425", "0.15, 0, 0.0425"),
        ("0.15 0 0.0425", "0.15,0,0.0425"),
        ("0.15 0 0.0425", "0.15 0 0.0425} 0"),
        ("0.001 0.001 0.001", "0.001 0.001 0.001 1"),
        ("../meshes/boom.obj", "..\\meshes\\boom.obj"),
        ("../meshes/boom.obj", "package:///meshes/boom.obj"),
        ("lower=\"-1.5\" upper=\"1.5\"", "lower=\"-inf\" upper=\"inf\""),
        ("name=\"arm\"", "name=\"arm & hand\""),
    ] {
        let found = hulls(&arm_text().replace(from, to));
        assert!(
            arm_text().contains(from) && found == ["base", "boom"].map(|link| clean.hulls(link).unwrap()),
            "{to}"
        );
    }
}

#[test]
fn a_link_whose_collisions_gazebo_numbers_for_a_sensor_keeps_them() {
    let contact = "<contact><collision>turret_fixed_joint_lump__foot_collision_1</collision></contact>";
    let sensor =
        format!(r#"<gazebo reference="foot"><sensor type="contact">{contact}</sensor></gazebo></robot>"#);
    let folder = package(&arm_text().replace("</robot>", &sensor));
    let report = json_rows(folder.path(), "robot arm/urdf/arm.urdf").remove(0);
    assert_eq!(["base", "turret"].map(|name| &link(&report, name)["source"]), ["visual", "kept"]);
}

#[test]
fn a_bad_robot_names_its_cause_and_nothing_is_replaced() {
    let folder = package(&arm_text());
    let folder = folder.path();
    let refusal = |line: &str| {
        let output = run(folder, &format!("robot {line}"));
        assert!(matches!(output.status.code(), Some(1 | 2)), "{line}: {output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    let laughs = r#"<!DOCTYPE robot [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><robot name="&b;"/>"#;
    let edited = |from: &str, to: &str| arm_text().replacen(from, to, 1);
    let cases = [
        (
            edited("<gazebo", "<xacro:include filename=\"a\"/><gazebo"),
            "xacro arm/urdf/bad.urdf -o bad_expanded.urdf",
        ),
        (edited("0 0 0.04", "0 0 ${height}"), "bad.urdf:23: `<origin>` is xacro"),
        (edited("0 0 0.04", "0 0 0,04"), "bad.urdf:23: `0,04` is not a number"),
        (edited("0 0 0.04", "0 0 nan"), "not finite"),
        (edited("<child link=\"turret", "<child link=\"tower"), "`tower`, which is no link"),
        (edited("<parent link=\"base", "<parent link=\"palm"), "loop of joints"),
        (edited("<gazebo", "<link name=\"stray\"/><gazebo"), "second root"),
        (edited("</robot>", ""), "ends before `</robot>`"),
        (laughs.into(), "entities are not expanded"),
        ("<a>".repeat(100_000), "nested over 500 deep"),
        ("<sdf/>".into(), "neither"),
        (r#"<mujoco><include file="bad.urdf"/></mujoco>"#.into(), "included already"),
        (r#"<mujoco><worldbody><geom class="x"/></worldbody></mujoco>"#.into(), "unknown class `x`"),
    ];
    for (text, cause) in cases {
        fs::write(folder.join("arm/urdf/bad.urdf"), text).unwrap();
        let said = refusal("arm/urdf/bad.urdf -o out.xml");
        assert!(said.contains(cause), "{said}");
    }
    for depth in 0..40 {
        fs::write(
            folder.join(format!("{depth}.xml")),
            format!(r#"<mujoco><include file="{}.xml"/></mujoco>"#, depth + 1),
        )
        .unwrap();
    }
    fs::write(folder.join("own.srdf"), "<robot/>").unwrap();
    assert!(refusal("0.xml").contains("only 32 deep"));
    assert!(refusal("arm/urdf/arm.urdf --link elbow=1mm").contains("no link's name matches `elbow`"));
    assert!(refusal("arm/urdf/arm.urdf -o arm/urdf/../urdf/arm.urdf").contains("never replaced"));
    assert!(refusal("arm/urdf/arm.urdf -o own.urdf").contains("never replaced"));
    assert!(!folder.join("out.xml").exists() && !folder.join("own.urdf").exists());
}

#[test]
fn an_mjcf_without_meshes_comes_out_as_it_went_in() {
    let text = "<mujoco>\n <worldbody>\n  <body><geom size='1'/><body><joint/><geom size='1'/></body></body>\n </worldbody>\n</mujoco>\n";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.xml"), text).unwrap();
    json_rows(folder.path(), "robot in.xml -o out/out.xml");
    assert_eq!(fs::read_to_string(folder.path().join("out/out.xml")).unwrap(), text);
    assert_eq!(run(folder.path(), "robot in.xml -o out.urdf").status.code(), Some(2));
}
