//! The command, run as a user runs it.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/data");

/// Runs a command line in `folder`. `DATA` in it stands for the models' folder.
pub fn hullsmith(folder: &Path, line: &str) -> Command {
    // Cargo puts the workspace's programs one folder above the tests.
    let program = std::env::current_exe().unwrap().parent().unwrap().with_file_name("hullsmith");
    let mut command = Command::new(program);
    command.current_dir(folder).args(line.split(' ').map(|word| word.replace("DATA", DATA)));
    command
}

pub fn run(folder: &Path, line: &str) -> Output {
    hullsmith(folder, line).output().unwrap()
}

pub fn json_rows(folder: &Path, line: &str) -> Vec<Value> {
    let output = run(folder, &format!("{line} --json"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn measure_confirms_what_decompose_wrote() {
    let folder = tempfile::tempdir().unwrap();
    for output in ["hulls.obj", "hulls.json"] {
        let said =
            json_rows(folder.path(), &format!("decompose DATA/mug.obj -o {output} --tolerance 3%")).remove(0);
        let found = json_rows(folder.path(), &format!("measure DATA/mug.obj {output}")).remove(0);
        assert_eq!((&found["hulls"], &found["vertices"]), (&said["hulls"], &said["vertices"]));
        crate::oracle::assert_close(found["error"].as_f64().unwrap(), said["error"].as_f64().unwrap(), 0.05);
        assert!(found["missing"].as_f64().unwrap() < 1e-6);
        assert!((0.03..0.5).contains(&found["concavity"].as_f64().unwrap()), "{found}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_vector_instructions() {
    let folder = tempfile::tempdir().unwrap();
    for model in ["mug.obj", "creature.obj"] {
        let bytes = |threads: u32, variable: &str| {
            let line = format!("decompose DATA/{model} -o hulls.json --threads {threads}");
            assert!(hullsmith(folder.path(), &line).env(variable, "1").output().unwrap().status.success());
            std::fs::read(folder.path().join("hulls.json")).unwrap()
        };
        assert!(bytes(1, "UNRELATED") == bytes(3, "HULLSMITH_NO_SIMD"));
    }
}

#[test]
fn info_and_bench_give_a_row_for_each_mesh() {
    let rows = json_rows(Path::new(DATA), "info table.off knot.off");
    assert_eq!(
        (rows.len(), &rows[0]["bounds"][1], &rows[1]["open_edges"]),
        (2, &serde_json::json!([1.6, 0.76, 0.9]), &0.into())
    );
    let rows = json_rows(Path::new(DATA), "bench . --effort fast");
    assert_eq!((rows.len(), &rows[4]["hulls"]), (crate::shapes::models().len(), &5.into()));
}

#[test]
fn failures_have_their_status_and_lose_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("bad.obj", "v 0 0\n"), ("old.obj", "kept"), ("good.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")];
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let cases = [
        ("decompose bad.obj -o old.obj", 1, "bad.obj:1: a vertex needs"),
        ("decompose missing.obj -o old.obj", 1, "missing.obj"),
        ("decompose good.obj -o old.obj --tolerance 1e-9", 1, "finest"),
        ("decompose good.obj -o ./good.obj", 2, "never replaced"),
        ("decompose good.obj -o old.obj --tolerance wide", 2, "`wide`"),
        ("decompose good.obj -o old.obj --max-hulls 0", 2, "max_hulls"),
        ("decompose good.obj -o new.fbx", 2, "must end in"),
    ];
    for (line, status, message) in cases {
        let output = run(folder.path(), line);
        assert!(
            output.status.code() == Some(status) && String::from_utf8_lossy(&output.stderr).contains(message),
            "{line}: {output:?}"
        );
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), files.len());
    assert!(
        files.iter().all(|(name, text)| std::fs::read_to_string(folder.path().join(name)).unwrap() == *text)
    );
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_is_lost_is_a_failure() {
    for line in ["info table.off gear.obj --json", "decompose table.off", "--version", "decompose --help"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = hullsmith(Path::new(DATA), line).stdout(full).output().unwrap();
        let complaints = String::from_utf8(output.stderr).unwrap().matches("standard output").count();
        assert_eq!((output.status.code(), complaints), (Some(1), 1), "{line}");
    }
}

#[test]
fn the_report_names_the_reach_and_an_idle_mate_and_no_mate_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let far = "v 9 9 9\nv 10 9 9\nv 9 10 9\nf 1 2 3\n";
    std::fs::write(folder.path().join("far.obj"), far).unwrap();
    let row = json_rows(folder.path(), "decompose DATA/gear.obj --reach 0.5 --clear far.obj -o hulls.obj")
        .remove(0);
    assert_eq!(row["reach"], 0.5);
    assert!(row["warnings"][0].as_str().unwrap().starts_with("mate 0 touches nothing"));
    let measured = json_rows(folder.path(), "measure DATA/gear.obj hulls.obj --reach 0.5").remove(0);
    assert!(
        measured["reach"] == 0.5
            && measured["excess"].as_f64().unwrap() < 1.1 * row["tolerance"].as_f64().unwrap()
    );

    assert!(!run(folder.path(), "decompose DATA/gear.obj --clear far.obj -o far.obj").status.success());
    assert_eq!(std::fs::read_to_string(folder.path().join("far.obj")).unwrap(), far);
    let refused =
        run(folder.path(), "fracture DATA/gear.obj -o pieces.obj --colliders hulls.obj --reach 0.5");
    assert!(String::from_utf8_lossy(&refused.stderr).contains("reach: is for a whole mesh"));
}
