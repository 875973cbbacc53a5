//! Reads, fits and writes a robot: `cargo +nightly fuzz run robots`, with URDF and MJCF files as the corpus.
#![no_main]

use hullsmith::robot::{Robot, RobotParams};
use hullsmith::{Effort, Length, Params};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("in.xml"), bytes).unwrap();
    std::fs::write(path("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
        .unwrap();
    std::fs::write(path("b.xml"), "<mujoco><body><joint/><geom size='1'/></body></mujoco>").unwrap();

    let coarse =
        Params::default().tolerance(Length::Relative(1.0)).effort(Effort::Fast).resolution(8).max_hulls(2);
    if let Ok(robot) = Robot::fit(path("in.xml"), &RobotParams::default().fit(coarse).samples(1)) {
        for output in ["out/out.urdf", "out/out.xml", "out/out.xrdf"] {
            _ = robot.save(path(output));
        }
    }
});
