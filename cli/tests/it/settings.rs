//! Every setting reaches the command and, through the same text, C, Python and JavaScript.

use std::process::Command;

use hullsmith::settings::{Job, Kind, Setting, Settings};
use hullsmith::{FractureParams, Params, SliceParams};

fn given(pairs: &[(&str, Option<&str>)]) -> Settings {
    let mut settings = Settings::default();
    pairs.iter().for_each(|(key, text)| settings.set(key, *text));
    settings
}

#[test]
fn the_command_has_a_flag_for_every_setting() {
    for (job, subcommand) in Job::ALL.into_iter().zip(["decompose", "slice", "fracture"]) {
        let help =
            Command::new(env!("CARGO_BIN_EXE_hullsmith")).args([subcommand, "--help"]).output().unwrap();
        let help = String::from_utf8(help.stdout).unwrap();
        let entries = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
        let flags: Vec<&str> = entries.flat_map(|line| line.split(' ').take(2)).collect();
        for Setting { name, flag, .. } in job.settings() {
            // The command makes colliders if it is given a file for them.
            let flag = if name == "colliders" { name } else { &flag };
            assert!(flags.contains(&&*format!("--{flag}")), "{subcommand} lacks --{flag}");
        }
    }
}

#[test]
fn the_defaults_are_the_librarys() {
    let (none, limit) = (Settings::default(), Params::default().memory_limit);
    assert_eq!(none.decompose().unwrap(), Params::default());
    assert_eq!(
        none.fracture().unwrap(),
        FractureParams::default().slice(SliceParams::default().memory_limit(limit))
    );
}

/// A value that is no setting's default.
fn example(kind: Kind, default: Option<&str>) -> String {
    match kind {
        Kind::Switch => (default != Some("true")).to_string(),
        Kind::Count | Kind::Seed | Kind::Number => "33".into(),
        Kind::Numbers(count) => vec!["3"; count].join(","),
        Kind::Length => "3%".into(),
        Kind::Direction | Kind::Text | Kind::Material | Kind::Mesh => "x".into(),
        Kind::Word(words) | Kind::Words(words) => {
            words.iter().rfind(|word| Some(**word) != default).unwrap().to_string()
        }
        Kind::Tuple(parts) => {
            parts.iter().map(|(_, kind)| example(*kind, None)).collect::<Vec<_>>().join(",")
        }
    }
}

#[test]
fn every_setting_changes_what_the_library_is_given() {
    for setting in Job::Fracture.settings().into_iter().filter(|setting| setting.kind != Kind::Mesh) {
        let needed: &[_] = match setting.name {
            "thickness" => &[("method", Some("surface"))],
            "rough_scale" => &[("rough", Some("1%"))],
            "axes" => &[("pattern", Some("planes"))],
            "up" => &[("bricks", Some("1,1,1"))],
            "engine" => &[("max_vertices", Some("999"))],
            _ => &[],
        };
        let text = if setting.name == "engine" {
            "physx".into()
        } else {
            example(setting.kind, setting.default.as_deref())
        };
        let by_name = (setting.name, Some(&*text));
        let by_flag = (&*setting.flag, (setting.kind != Kind::Switch).then_some(&*text));
        let [by_name, by_flag] =
            [by_name, by_flag].map(|own| given(&[needed, &[own]].concat()).fracture().unwrap());
        assert!(by_name == by_flag && by_name != given(needed).fracture().unwrap(), "{}", setting.name);
    }
}

#[test]
fn the_words_that_a_setting_lists_are_those_that_it_takes() {
    for setting in Job::Fracture.settings() {
        let (Kind::Word(words) | Kind::Words(words)) = setting.kind else { continue };
        assert!(words.iter().all(|word| (setting.check)(word).is_ok()), "{}", setting.name);
        let refusal = (setting.check)("?").unwrap_err().replace(" or ", ", ");
        assert_eq!(refusal, format!("`?` is not {}", words.join(", ")));
    }
}

#[test]
fn mistakes_are_refused_by_name() {
    for (pairs, cause) in [
        (&[("tolerence", Some("1%"))][..], "tolerence"),
        (&[("max-hulls", Some("many"))], "max_hulls: `many`"),
        (&[("max-hulls", None)], "max_hulls: needs a value"),
        (&[("no-caps", Some("false"))], "takes no value"),
        (&[("memory_limit", Some("2147483648"))], "in MiB"),
        (&[("rough-scale", Some("1%"))], "needs rough"),
        (&[("wood", Some("1,0,0")), ("site", Some("0,0,0"))], "at most one"),
        (&[("bricks", Some("1,1,1")), ("pieces", Some("3"))], "pieces:"),
    ] {
        let refusal = given(pairs).fracture().unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(given(&[("pieces", Some("3"))]).slice().is_err());
}
