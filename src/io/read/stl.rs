//! STL, binary and text.

use super::builder::Builder;
use crate::io::fault::Fault;
use crate::io::text;

const HEADER: usize = 84;
const RECORD: usize = 50;

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let count = bytes
        .get(HEADER - 4..)
        .and_then(<[u8]>::first_chunk)
        .map(|count| u32::from_le_bytes(*count) as usize);
    let records = bytes.get(HEADER..).unwrap_or_default().as_chunks::<RECORD>().0;
    // Binary files may also begin with `solid`, so their length is what tells.
    if let Some(count) = count.filter(|&count| count <= records.len()) {
        return binary(if count == 0 { records } else { &records[..count] });
    }
    let text = text::decode(bytes);
    if !text.contains('\0') {
        return ascii(&text);
    }
    Err(Fault::new(match count {
        Some(count) => format!("the header counts {count} triangles, but the file holds {}", records.len()),
        None => format!("the file ends after {} bytes, within the {HEADER} of a binary header", bytes.len()),
    }))
}

fn binary(records: &[[u8; RECORD]]) -> Result<Builder, Fault> {
    let mut builder = Builder::default();
    for record in records {
        let (floats, first) = (record[12..].as_chunks().0, builder.positions.len() as u32);
        builder.positions.extend(
            [0, 3, 6].map(|at| [0, 1, 2].map(|axis| f64::from(f32::from_le_bytes(floats[at + axis])))),
        );
        builder.polygon(&[first, first + 1, first + 2])?;
    }
    Ok(builder)
}

fn ascii(text: &str) -> Result<Builder, Fault> {
    let mut builder = Builder::default();
    let (mut ring, mut last_line, mut open) = (Vec::new(), 1, false);
    for (line, content) in text::lines(text) {
        let mut words = content.split_whitespace();
        while let Some(word) = words.next() {
            last_line = line;
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
            if is("vertex") {
                ring.push(builder.positions.len() as u32);
                builder.positions.push(text::position(&mut words, line)?);
            } else if is("endloop") {
                if ring.len() < 3 {
                    return Err(Fault::at(line, "a facet needs three vertices"));
                }
                builder.polygon(&std::mem::take(&mut ring)).map_err(|fault| fault.on(line))?;
            } else if is("normal") {
                words.nth(2);
            } else if is("solid") || is("endsolid") {
                open = is("solid");
                let name: Vec<&str> = words.by_ref().take_while(|word| *word != "facet").collect();
                if open {
                    builder.start_object(&name.join(" "));
                }
            } else if is("color") || word.starts_with('#') {
                break;
            } else if !["facet", "outer", "loop", "endfacet", "\u{1a}"].into_iter().any(is) {
                return Err(Fault::at(line, format!("{} is not an STL keyword", text::quoted(word))));
            }
        }
    }
    if open || !ring.is_empty() {
        return Err(Fault::at(last_line, "the file ends before `endsolid`"));
    }
    Ok(builder)
}
