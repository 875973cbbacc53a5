//! Which links of small chains are excluded, and what is said of their contacts.

use std::fs;

use fastrand::Rng;
use hullsmith::robot::{Reason, Report, Robot, RobotParams, Source};
use hullsmith::{Length, Params};

use crate::primitive_files::write_obj;
use crate::shapes::{Shape, blocks, cuboid};

/// Two links with a slide along x and then a turn about z between them. The second shape lies about its origin.
fn fit(shapes: [&Shape; 2], [low, high]: [f64; 2], collider: &str, params: &RobotParams) -> Report {
    let folder = tempfile::tempdir().unwrap();
    let link = |(name, shape): (&str, &Shape)| {
        write_obj(&folder.path().join(format!("{name}.obj")), shape);
        let visual = format!(r#"<visual><geometry><mesh filename="{name}.obj"/></geometry></visual>"#);
        format!(r#"<link name="{name}">{visual}{}</link>"#, if name == "a" { collider } else { "" })
    };
    let links: String = ["a", "c"].into_iter().zip(shapes).map(link).collect();
    let text = format!(
        r#"<robot name="r">{links}<link name="b"/>
        <joint name="slide" type="prismatic"><parent link="a"/><child link="b"/><limit lower="{low}" upper="{high}"/></joint>
        <joint name="turn" type="continuous"><parent link="b"/><child link="c"/><axis xyz="0 0 1"/></joint></robot>"#
    );
    fs::write(folder.path().join("r.urdf"), text).unwrap();
    Robot::fit(folder.path().join("r.urdf"), params).unwrap().report().clone()
}

fn reason(report: &Report) -> Option<Reason> {
    report.excluded.iter().find(|own| own.links == ["a", "c"]).map(|own| own.reason)
}

fn cube(half: f64) -> Shape {
    cuboid([-half; 3], [half; 3])
}

#[test]
fn only_links_that_meet_in_nearly_every_pose_are_excluded() {
    for seed in 0..6 {
        let (rng, params) = (&mut Rng::with_seed(seed), RobotParams::default());
        let half = 0.05 + 0.2 * rng.f64();
        let [large, pebble] = [half, 0.1 * half].map(cube);
        let reason = |other: &Shape, range: [f64; 2]| {
            reason(&fit([&large, other], range.map(|end| end * half), "", &params))
        };
        assert_eq!(reason(&large, [0.2, 1.0 + rng.f64()]), Some(Reason::Touching), "seed {seed}");
        assert_eq!(reason(&pebble, [0.0, 0.5]), Some(Reason::Enclosed), "seed {seed}");
        assert!(!fit([&large, &pebble], [0.0, 0.5 * half], "", &params).links[0].refined, "seed {seed}");
        // They touch at rest, or only at a zero that is outside the range.
        assert_eq!(reason(&large, [0.0, 4.0 + rng.f64()]), None, "seed {seed}");
        assert_eq!(reason(&large, [3.0, 4.0]), None, "seed {seed}");
    }
}

#[test]
fn a_pair_that_the_settings_cannot_part_is_excluded_with_a_warning() {
    let tray = blocks(&[[[-0.1; 3], [0.1; 3]]], &[[[-0.08; 3], [0.08, 0.08, 1.0]]]);
    let fit = |params| fit([&tray, &cube(0.01)], [0.0, 0.02], "", &params);
    let blunt = fit(RobotParams::default().link("a", Params::default().max_hulls(1)));
    assert_eq!((reason(&fit(RobotParams::default())), reason(&blunt)), (None, Some(Reason::Inseparable)));
    assert!(blunt.warnings.iter().any(|own| own.to_string().contains("the pair is excluded")));
}

#[test]
fn contacts_that_kept_colliders_miss_are_counted() {
    let short = r#"<collision><geometry><box size="0.15 0.2 0.2"/></geometry></collision>"#;
    let missed = |params| fit([&cube(0.1), &cube(0.01)], [0.095, 0.135], short, &params).missed_contacts;
    assert_eq!(missed(RobotParams::default()), 0);
    assert!((60..120).contains(&missed(RobotParams::default().source("a", Source::Kept))));
}

#[test]
fn rest_is_where_the_caller_puts_it() {
    let warnings = |params| fit([&cube(0.1), &cube(0.1)], [0.0, 1.0], "", &params).warnings.len();
    assert_eq!([RobotParams::default(), RobotParams::default().rest("slide", 0.5)].map(warnings), [1, 0]);
}

#[test]
fn the_default_tolerance_is_at_most_ten_millimetres() {
    let report = fit([&cube(1.0), &cube(0.1)], [2.0, 3.0], "", &RobotParams::default());
    let tolerances: Vec<f64> = report.links.iter().map(|link| link.tolerance).collect();
    assert!(tolerances[0] == 0.01 && (tolerances[2] - 0.004 * 3f64.sqrt()).abs() < 1e-9, "{tolerances:?}");
    assert_eq!("5mm,2%".parse::<Length>().unwrap(), Length::RelativeOrMeters(0.02, 0.005));
    assert!(["0,5%", "2%,3%", "2%,5mm,1mm", "2%,"].iter().all(|text| text.parse::<Length>().is_err()));
}

#[test]
fn visuals_in_other_units_or_axes_give_way_to_the_collider() {
    let collider = r#"<collision><geometry><box size="0.4 0.1 0.2"/></geometry></collision>"#;
    for (half, source) in [
        ([0.2, 0.05, 0.1], Source::Visual),
        ([0.22, 0.06, 0.1], Source::Visual),
        ([200.0, 50.0, 100.0], Source::Kept),
        ([0.2, 0.1, 0.05], Source::Kept),
    ] {
        let report = fit(
            [&cuboid(half.map(|own| -own), half), &cube(0.1)],
            [900.0, 901.0],
            collider,
            &RobotParams::default(),
        );
        assert_eq!(
            (report.links[0].source, report.warnings.len()),
            (source, usize::from(source == Source::Kept)),
            "{half:?}"
        );
    }
}
