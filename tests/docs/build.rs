//! Makes a test of each block of Rust, and of each block of commands, in the README and the manual.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// What the examples take for granted.
const GIVEN: &str = "let Given { mesh, mut world, body, origin, point, pose } = Given::new()?;";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=../../docs");
    let mut pages = vec![PathBuf::from("../../README.md")];
    for entry in fs::read_dir("../../docs")? {
        pages.push(entry?.path());
    }
    // Bevy's examples need Bevy, which its own crate builds.
    pages.retain(|page| page.extension() == Some("md".as_ref()) && !page.ends_with("bevy.md"));
    pages.sort();

    let mut tests = String::new();
    for page in pages {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        for (index, block) in fs::read_to_string(&page)?.split("```").skip(1).step_by(2).enumerate() {
            let body = match block.split_once('\n').map(|(language, text)| (language.trim(), text)) {
                Some(("rust", code)) => format!("{GIVEN}\n{code}"),
                Some(("sh", text)) => match commands(text).as_slice() {
                    [] => continue,
                    lines => format!("run(&{lines:?})?;"),
                },
                _ => continue,
            };
            writeln!(
                tests,
                "#[test]\nfn {name}_{index}() -> Outcome {{\nlet _folder = enter({block:?})?;\n{body}\nOk(())\n}}"
            )?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("blocks.rs"), tests)?)
}

/// The arguments of each line that runs the command.
fn commands(text: &str) -> Vec<&str> {
    let starts = ["hullsmith ", "cargo run --release -- "];
    text.lines().filter_map(|line| starts.iter().find_map(|start| line.strip_prefix(start))).collect()
}
