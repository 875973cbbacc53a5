//! Geomview's Object File Format, as text.

use super::text::{self, quoted};
use super::{Builder, Fault};

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let text = text::decode(bytes);
    let mut lines = text::lines(&text)
        .map(|(line, content)| (line, text::uncommented(content)))
        .filter(|(_, content)| !content.is_empty());
    let mut last_line = 1;
    let mut next = |wanted: &dyn Fn() -> String| {
        let found =
            lines.next().ok_or_else(|| Fault::at(last_line, format!("the file ends before {}", wanted())))?;
        last_line = found.0;
        Ok::<_, Fault>(found)
    };

    // The keyword is optional, and the counts may follow it with no space between.
    let (mut line, mut header) = next(&|| "its header".into())?;
    if let Some((prefix, rest)) = header.split_once("OFF") {
        if !prefix.chars().all(|letter| "STCN".contains(letter)) || rest.contains("BINARY") {
            return Err(Fault::at(
                line,
                format!("{} is not read; only three-dimensional text OFF is", quoted(header)),
            ));
        }
        (line, header) = if rest.trim().is_empty() { next(&|| "the counts".into())? } else { (line, rest) };
    }
    let mut words = header.split_whitespace();
    let vertices = text::count(words.next(), "`OFF` or the number of vertices", line)?;
    let faces = text::count(words.next(), "the number of faces", line)?;

    let mut builder = Builder::default();
    for vertex in 1..=vertices {
        let (line, content) = next(&|| format!("vertex {vertex} of {vertices}"))?;
        builder.positions.push(text::position(&mut content.split_whitespace(), line)?);
    }
    for face in 1..=faces {
        let (line, content) = next(&|| format!("face {face} of {faces}"))?;
        let mut words = content.split_whitespace();
        let corners = text::count(words.next(), "the number of a face's corners", line)?;
        let index =
            |_| Ok(u32::try_from(text::count(words.next(), "a vertex index", line)?).unwrap_or(u32::MAX));
        builder
            .polygon(&(0..corners).map(index).collect::<Result<Vec<u32>, Fault>>()?)
            .map_err(|fault| fault.on(line))?;
    }
    match lines.next() {
        // Edges may follow the faces, but more faces mean that the count is wrong.
        Some((line, content)) if content.split_whitespace().count() > 3 => {
            Err(Fault::at(line, format!("the header counts {faces} faces, but more follow")))
        }
        _ => Ok(builder),
    }
}
