//! Replaces each `<include>` by the content of its file.

use std::path::Path;

use crate::Result;
use crate::io::file::real;
use crate::io::xml::{Element, MOST_DEPTH};
use crate::io::{folder_of, quoted};
use crate::robot::files::Files;

const MOST_NESTED: usize = 32;

pub(crate) fn expand_includes(top: &mut Element, files: &mut Files) -> Result<()> {
    expand(top, files, 0, 0)
}

/// `element` lies within `depth` elements, and within `nested` includes.
fn expand(element: &mut Element, files: &mut Files, depth: usize, nested: usize) -> Result<()> {
    for mut child in std::mem::take(&mut element.children) {
        if depth >= MOST_DEPTH {
            return Err(files.blame(child.fault(format!("is nested over {MOST_DEPTH} deep"))));
        }
        if child.name == "include" {
            let mut included = open(&child, files, nested)?;
            expand(&mut included, files, depth, nested + 1)?;
            element.children.append(&mut included.children);
        } else {
            expand(&mut child, files, depth + 1, nested)?;
            element.children.push(child);
        }
    }
    Ok(())
}

fn open(include: &Element, files: &mut Files, nested: usize) -> Result<Element> {
    let name = include.require("file").map_err(|fault| files.blame(fault))?;
    let refusal = |problem: &str| files.blame(include.fault(format!("names {}, {problem}", quoted(name))));
    let candidates = [0, include.file].map(|file| folder_of(files.path(file)).join(name.replace('\\', "/")));
    let path: &Path =
        candidates.iter().find(|path| path.is_file()).ok_or_else(|| refusal("which cannot be found"))?;
    // MuJoCo has this rule too. It ends loops, and keeps the model no larger than its files.
    if files.paths().any(|known| real(known) == real(path)) {
        return Err(refusal("which is included already"));
    }
    if nested == MOST_NESTED {
        return Err(refusal(&format!("but includes may nest only {MOST_NESTED} deep")));
    }
    files.open(path, Some(include))
}
