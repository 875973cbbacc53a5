//! A folder of meshes, converted whole or in several goes.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use serde_json::Value;

use crate::command::{DATA, hullsmith, run};
use crate::safety::contents;

fn tetrahedron(height: usize) -> String {
    format!("v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 {height}\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
}

fn put(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

/// The exit status, and the status of each input.
fn statuses(folder: &Path, line: &str) -> (i32, BTreeMap<String, String>) {
    let output = run(folder, &format!("{line} --json"));
    let row = |line: &str| {
        let row: Value = serde_json::from_str(line).unwrap();
        [&row["input"], &row["status"]].map(|text| text.as_str().unwrap().replace('\\', "/")).into()
    };
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap().lines().map(row).collect())
}

#[test]
fn a_killed_run_ends_as_an_unbroken_one_does() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for index in 0..500 {
        let text = if index % 50 == 7 { "v 0 0\n".into() } else { tetrahedron(1 + index) };
        put(folder, &format!("in/{}/{index}.obj", index % 7), &text);
    }
    let line = |output: &str| {
        format!("decompose in -o {output} --format urdf --units m --effort fast --resolution 8")
    };
    assert_eq!(statuses(folder, &line("whole")).0, 1);

    let mut child = hullsmith(folder, &line("parts")).stdout(Stdio::piped()).spawn().unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(rows.by_ref().take(250).count(), 250);
    child.kill().unwrap();
    child.wait().unwrap();

    let (status, rows) = statuses(folder, &line("parts"));
    let count = |wanted: &str| rows.values().filter(|status| *status == wanted).count();
    assert!(status == 1 && rows.len() == 500 && count("failed") == 10 && count("skipped") >= 240);
    let whole = contents(&folder.join("whole"));
    assert!(whole.len() == 2 * 490 && whole == contents(&folder.join("parts")));
}

#[test]
fn only_what_changed_is_done_again() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    ["a", "b", "c"].iter().for_each(|name| put(folder, &format!("in/{name}.obj"), &tetrahedron(5)));
    let done = |options: &str| {
        let (status, rows) = statuses(folder, &format!("decompose in -o in/out{options}"));
        assert_eq!((status, rows.len()), (0, 3));
        rows.into_iter().filter(|(_, status)| status == "done").map(|(input, _)| input).collect::<Vec<_>>()
    };
    assert_eq!((done("").len(), done("").len()), (3, 0));
    put(folder, "in/a.obj", &tetrahedron(6));
    fs::remove_file(folder.join("in/out/c.obj")).unwrap();
    assert_eq!(done(""), ["in/a.obj", "in/c.obj"]);
    assert_eq!(done(" --max-vertices 64").len(), 0);
    assert_eq!(done(" --tolerance 3%").len(), 3);
}

#[test]
fn no_output_replaces_another_or_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    put(folder, "in/a.obj", &tetrahedron(1));
    put(folder, "in/a.obj.obj", &tetrahedron(2));
    put(folder, "in/._a.obj", "a resource fork");
    fs::copy(Path::new(DATA).join("table.off"), folder.join("in/A.off")).unwrap();
    assert_eq!(statuses(folder, "decompose in -o out --format mjcf").0, 0);
    let names: Vec<_> = contents(&folder.join("out")).into_keys().collect();
    assert_eq!(names, ["A.off.xml", "a.obj.2.xml", "a.obj.xml"].map(PathBuf::from));

    put(folder, "in/b.obj", &tetrahedron(3));
    put(folder, "in/in/b.obj", &tetrahedron(4));
    let before = contents(&folder.join("in"));
    assert_eq!(
        ["in/.", "in/in"].map(|output| statuses(folder, &format!("decompose in -o {output}")).0),
        [2, 2]
    );
    assert_eq!(statuses(folder, "decompose in -o .").1["in/in/b.obj"], "failed");
    assert_eq!(before, contents(&folder.join("in")));
}

#[test]
fn a_file_in_the_output_folder_is_replaced_only_if_a_run_wrote_it() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    ["a", "b", "c"].iter().for_each(|name| put(folder, &format!("in/{name}.obj"), &tetrahedron(5)));
    put(folder, "out/a.obj", "the user's own");
    let outcomes = |options: &str| {
        Vec::from_iter(statuses(folder, &format!("decompose in -o out{options}")).1.into_values())
    };
    assert_eq!(outcomes(""), ["failed", "done", "done"]);
    put(folder, "out/b.obj", "edited");
    assert_eq!(outcomes(" --scale 2"), ["failed", "failed", "done"]);
    let kept = ["a", "b"].map(|name| fs::read_to_string(folder.join(format!("out/{name}.obj"))).unwrap());
    assert_eq!(kept, ["the user's own", "edited"]);
}

#[test]
fn a_run_takes_a_filter_and_names_its_models_apart_and_those_that_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for name in
        ["cup/model.obj", "jug/Model.obj", "jug/lid.obj", "old/lid2.obj", "jug/source.blend", "notes.txt"]
    {
        put(folder, &format!("in/{name}"), &tetrahedron(5));
    }
    let line = "decompose in -o out --format mjcf --exclude old/*";
    let said = String::from_utf8(run(folder, line).stderr).unwrap();
    assert!(said.contains("source.blend: this format cannot be read") && !said.contains("notes"));
    let model = |text: Vec<u8>| String::from_utf8(text).unwrap().split('"').nth(1).unwrap().to_owned();
    let names: Vec<String> = contents(&folder.join("out")).into_values().map(model).collect();
    assert_eq!(names, ["cup_model", "jug_Model", "lid"]);
    let (_, rows) = statuses(folder, &format!("{line} --include MODEL.* --exclude jug/*"));
    assert_eq!(Vec::from_iter(rows), [("in/cup/model.obj".into(), "skipped".into())]);
}

#[test]
fn a_slow_file_costs_only_its_own_row() {
    let folder = tempfile::tempdir().unwrap();
    let line = "decompose DATA -o out --tolerance 0.05% --effort best --time-limit 0.001";
    let output = run(folder.path(), line);
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(
        output.status.code() == Some(1) && report.contains("knot.off: not finished within the time limit")
    );
    assert_eq!(report.lines().count(), crate::shapes::models().len() + 1);
}
