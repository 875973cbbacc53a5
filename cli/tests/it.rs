//! The command's own words. What it does is tested beside the library, in `tests/it`.
//!
//! The two tests share their name, so that `cargo test --test it` builds the command for both.

use std::process::Command;

#[test]
fn the_command_gives_its_name_and_version() {
    let output = Command::new(env!("CARGO_BIN_EXE_hullsmith")).arg("--version").output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout).trim(),
        concat!("hullsmith ", env!("CARGO_PKG_VERSION"))
    );
}
