//! Wavefront OBJ.

use std::io::{self, Write};

use super::text::{self, quoted};
use super::{Builder, Fault};
use crate::Hull;

/// Statements that say nothing about the surface.
const IGNORED: &str =
    "vt vn vp l p s g mtllib usemtl usemap maplib mg lod bevel c_interp d_interp shadow_obj trace_obj";
const FREE_FORM: &str = "cstype deg bmat step curv curv2 surf parm trim hole scrv sp end con ctech stech";

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let text = text::decode(bytes);
    let mut builder = Builder::default();
    let mut faces = Faces::default();
    let mut lines = text::lines(&text);
    let mut stranger = None;
    while let Some((line, content)) = lines.next() {
        let mut content = std::borrow::Cow::from(text::uncommented(content));
        // A Windows path may also end in a backslash.
        while content.ends_with('\\') && content.starts_with(['v', 'f', 'l']) {
            let next = lines.next().map_or("", |(_, next)| text::uncommented(next));
            content.to_mut().pop();
            content.to_mut().extend([" ", next]);
        }
        let mut words = content.split_whitespace();
        let listed = |list: &str, keyword: &str| list.split(' ').any(|known| known == keyword);
        match words.next() {
            None => {}
            Some("v") => builder.positions.push(text::position(&mut words, line)?),
            Some("f") => faces.read(words, builder.positions.len(), line)?,
            Some("o") => faces.statements.push(Statement::Object(content[1..].trim().to_owned())),
            Some(keyword) if listed(IGNORED, keyword) => {}
            Some("surf") => return Err(Fault::at(line, "free-form surfaces are not read; export polygons")),
            Some(keyword) if listed(FREE_FORM, keyword) => {}
            // Skipping a mangled vertex or face would quietly change the shape.
            Some(keyword) if is_mangled(keyword) => {
                return Err(Fault::at(line, format!("{} is not an OBJ statement", quoted(keyword))));
            }
            Some(keyword) => {
                _ = stranger.get_or_insert_with(|| {
                    Fault::at(line, format!("{} is not an OBJ statement", quoted(keyword)))
                })
            }
        }
    }
    faces.add_to(&mut builder)?;
    stranger.filter(|_| builder.triangles.is_empty()).map_or(Ok(builder), Err)
}

fn is_mangled(keyword: &str) -> bool {
    let keyword = keyword.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    keyword.strip_prefix(['v', 'V', 'f', 'F']).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

enum Statement {
    Object(String),
    Face { corners: std::ops::Range<usize>, line: usize },
}

/// Faces wait for the end of the file, as they may name vertices that come later.
#[derive(Default)]
struct Faces {
    statements: Vec<Statement>,
    corners: Vec<u32>,
}

impl Faces {
    fn read<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        vertices: usize,
        line: usize,
    ) -> Result<(), Fault> {
        let first = self.corners.len();
        for word in words {
            self.corners.push(index(word.split('/').next().unwrap_or(word), vertices, line)?);
        }
        if self.corners.len() < first + 3 {
            return Err(Fault::at(line, "a face needs at least three corners"));
        }
        self.statements.push(Statement::Face { corners: first..self.corners.len(), line });
        Ok(())
    }

    fn add_to(self, builder: &mut Builder) -> Result<(), Fault> {
        for statement in self.statements {
            match statement {
                Statement::Object(name) => builder.start_object(&name),
                Statement::Face { corners, line } => {
                    let (ring, count) = (&self.corners[corners], builder.positions.len());
                    if let Some(index) = ring.iter().find(|&&index| index as usize >= count) {
                        return Err(Fault::at(
                            line,
                            format!(
                                "a face uses vertex {}, but there are only {count}",
                                u64::from(*index) + 1
                            ),
                        ));
                    }
                    builder.polygon(ring).map_err(|fault| fault.on(line))?;
                }
            }
        }
        Ok(())
    }
}

/// An index that counts from 1, or back from the latest of `count`.
fn index(word: &str, count: usize, line: usize) -> Result<u32, Fault> {
    let resolved =
        word.parse::<i64>().ok().map(|index| if index < 0 { count as i64 + index } else { index - 1 });
    resolved
        .and_then(|index| u32::try_from(index).ok())
        .ok_or_else(|| Fault::at(line, format!("{} is not a valid index", quoted(word))))
}

pub(super) fn write_hulls<'a>(
    out: &mut dyn Write,
    hulls: impl Iterator<Item = (String, &'a Hull)>,
) -> io::Result<()> {
    let mut first = 1;
    for (name, hull) in hulls {
        writeln!(out, "o {name}")?;
        hull.vertices().iter().try_for_each(|[x, y, z]| writeln!(out, "v {x:?} {y:?} {z:?}"))?;
        for triangle in hull.triangles() {
            let [a, b, c] = triangle.map(|corner| first + corner as usize);
            writeln!(out, "f {a} {b} {c}")?;
        }
        first += hull.vertices().len();
    }
    Ok(())
}
