//! A sidecar's first line, which shows that Hullsmith wrote it and that it is unchanged.
//!
//! The line is a comment: `hullsmith`, the seal's version, the extension of the output that the sidecar belongs
//! to, and the XXH3 of all that follows. Carriage returns do not count, as git may add them.

use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use crate::io::file::extension;

const START: &str = "hullsmith 1 ";
/// The extension of a level's cache.
pub(in crate::io) const CACHE: &str = "hullsmith-cache";

/// `content` after its seal, if the format of `path` has comments. A binary STL gets it as its header.
pub(super) fn sealed(path: &Path, owner: &str, content: Vec<u8>) -> Vec<u8> {
    match line(path, owner, &content) {
        Some(line) => [line.as_bytes(), b"\n", &content].concat(),
        None => content,
    }
}

/// The extension of the output that a sidecar belongs to, if its seal is unbroken.
pub(super) fn owner(path: &Path, bytes: &[u8]) -> Option<String> {
    let (first, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')?);
    let first = str::from_utf8(first).ok()?.trim_end_matches('\r');
    let owner = first.split_once(START)?.1.split(' ').next()?;
    (line(path, owner, &rest[1..])? == first).then(|| owner.into())
}

/// The content of a cache, after its seal.
pub(in crate::io) fn closed(content: Vec<u8>) -> Vec<u8> {
    sealed(&Path::new("a").with_extension(CACHE), CACHE, content)
}

/// The content of a cache whose seal is unbroken.
pub(in crate::io) fn opened(bytes: &[u8]) -> Option<&[u8]> {
    owner(&Path::new("a").with_extension(CACHE), bytes)?;
    bytes.splitn(2, |&byte| byte == b'\n').nth(1)
}

fn line(path: &Path, owner: &str, content: &[u8]) -> Option<String> {
    let mut hash = Xxh3::new();
    content.split(|&byte| byte == b'\r').for_each(|part| hash.update(part));
    let seal = format!("{START}{owner} {:016x}", hash.digest());
    match &*extension(path) {
        "obj" | "mtl" | CACHE => Some(format!("# {seal}")),
        "srdf" => Some(format!("<!-- {seal} -->")),
        "stl" => Some(format!("{seal:79}")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_with_any_line_ends_and_no_change() {
        let (path, text) = (Path::new("a.mtl"), include_str!("../../../tests/fixtures/seal-v1.mtl"));
        assert_eq!(owner(path, text.as_bytes()).as_deref(), Some("obj"));
        assert!(owner(path, text.replace('\n', "\r\n").as_bytes()).is_some());
        for changed in [text.replace("Kd", "Ka"), text.replacen('\n', " mine\n", 1), format!("{text}# mine")]
        {
            assert_eq!(owner(path, changed.as_bytes()), None);
        }
    }
}
