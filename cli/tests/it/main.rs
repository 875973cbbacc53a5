//! What ties the front ends and the docs together. What the command does is tested beside the library, in `tests/it`.
//!
//! The two tests share their name, so that `cargo test --test it` builds the command for both.

mod settings;
mod stubs;

use std::path::{Path, PathBuf};

fn in_the_root(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
