//! Reads Wavefront OBJ.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::looks::{OPAQUE, full_scale, linear_color};
use crate::Attribute;
use crate::io::fault::Fault;
use crate::io::text::{self, quoted};

/// Statements that say nothing about polygons.
const IGNORED: &str = "vp l p s mtllib usemap maplib mg lod bevel c_interp d_interp shadow_obj trace_obj \
    cstype deg bmat step curv curv2 parm trim hole scrv sp end con ctech stech";

/// The indices of a position, a texture coordinate and a normal.
type Corner = (u32, Option<u32>, Option<u32>);

enum Statement {
    Object(String),
    Group(String),
    Material(String),
    Face { corners: std::ops::Range<usize>, line: usize },
}

/// Faces wait for the end of the file, as they may name vertices that come later.
#[derive(Default)]
struct Document {
    positions: Vec<[f64; 3]>,
    /// The colour after each position that has one, by its index.
    colors: Vec<(usize, [f64; 4])>,
    uvs: Vec<[f64; 2]>,
    normals: Vec<[f64; 3]>,
    corners: Vec<Corner>,
    statements: Vec<Statement>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let text = text::decode(bytes);
    let (mut document, mut lines, mut stranger) = (Document::default(), text::lines(&text), None);
    while let Some((line, whole)) = lines.next() {
        let mut content = std::borrow::Cow::from(text::uncommented(whole));
        // A Windows path may also end in a backslash.
        while content.ends_with('\\') && content.starts_with(['v', 'f', 'l']) {
            let next = lines.next().map_or("", |(_, next)| text::uncommented(next));
            content.to_mut().pop();
            content.to_mut().extend([" ", next]);
        }
        let mut words = content.split_whitespace();
        let Some(keyword) = words.next() else { continue };
        let rest = || name(&whole.trim_start()[keyword.len()..]);
        let unknown = || Fault::at(line, format!("{} is not an OBJ statement", quoted(keyword)));
        // Exporters write NaN for the normals of slivers, which is no reason to refuse the shape.
        let mut lenient = || words.next().and_then(|word| word.parse().ok()).unwrap_or(0.0);
        match keyword {
            "v" => document.read_vertex(words, line)?,
            "vt" => document.uvs.push([lenient(), 1.0 - lenient()]),
            "vn" => document.normals.push([lenient(), lenient(), lenient()]),
            "f" | "fo" => document.read_face(words, line, text.ends_with('\n'))?,
            "o" => document.statements.push(Statement::Object(rest())),
            "g" => document.statements.push(Statement::Group(rest())),
            "usemtl" => document.statements.push(Statement::Material(rest())),
            "surf" => return Err(Fault::at(line, "free-form surfaces are not read; export polygons")),
            _ if IGNORED.split(' ').any(|known| known == keyword) => {}
            // Skipping a mangled vertex or face would quietly change the shape.
            _ if is_mangled(keyword) => return Err(unknown()),
            _ => _ = stranger.get_or_insert_with(unknown),
        }
    }
    let builder = document.build()?;
    stranger.filter(|_| builder.triangles.is_empty()).map_or(Ok(builder), Err)
}

/// A `#` starts a comment here only if it stands alone, as names like `Material #25` are common.
pub(super) fn name(rest: &str) -> String {
    let is_apart = |at: usize| {
        rest[..at].ends_with(char::is_whitespace)
            && !rest[at + 1..].starts_with(|next: char| !next.is_whitespace())
    };
    let comment = rest.match_indices('#').map(|(at, _)| at).find(|&at| is_apart(at));
    rest[..comment.unwrap_or(rest.len())].trim().to_owned()
}

fn is_mangled(keyword: &str) -> bool {
    let keyword = keyword.trim_start_matches(|letter: char| !letter.is_alphanumeric());
    keyword.strip_prefix(['v', 'V', 'f', 'F']).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// An index that counts from 1, or back from the latest of `count`.
fn index(word: Option<&str>, count: usize) -> Option<u32> {
    let index: i64 = word?.parse().ok()?;
    u32::try_from(if index < 0 { count as i64 + index } else { index - 1 }).ok()
}

impl Document {
    fn read_vertex<'a>(
        &mut self,
        mut words: impl Iterator<Item = &'a str>,
        line: usize,
    ) -> Result<(), Fault> {
        self.positions.push(text::position(&mut words, line)?);
        // A fourth number alone is a weight, for free-form surfaces.
        let [red, green, blue, alpha] = [(); 4].map(|()| words.next().and_then(|word| word.parse().ok()));
        if let (Some(red), Some(green), Some(blue)) = (red, green, blue) {
            self.colors.push((self.positions.len() - 1, [red, green, blue, alpha.unwrap_or(OPAQUE)]));
        }
        Ok(())
    }

    /// The colour of each position, or nothing if none has one.
    fn position_colors(&self) -> Vec<[f64; 4]> {
        let full = full_scale(self.colors.iter().map(|(_, color)| color));
        let mut colors = vec![[1.0; 4]; if self.colors.is_empty() { 0 } else { self.positions.len() }];
        for (position, color) in &self.colors {
            colors[*position] = linear_color(color.map(|part| part / full));
        }
        colors
    }

    /// Old exporters write loose edges as faces. Unless the file `is_whole`, one may be a face that was cut short.
    fn read_face<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        line: usize,
        is_whole: bool,
    ) -> Result<(), Fault> {
        let first = self.corners.len();
        for word in words {
            let mut parts = word.split('/');
            let position = index(parts.next(), self.positions.len())
                .ok_or_else(|| Fault::at(line, format!("{} is not a valid index", quoted(word))))?;
            self.corners.push((
                position,
                index(parts.next(), self.uvs.len()),
                index(parts.next(), self.normals.len()),
            ));
        }
        match self.corners.len() - first {
            3.. => self.statements.push(Statement::Face { corners: first..self.corners.len(), line }),
            2 if is_whole => self.corners.truncate(first),
            _ => return Err(Fault::at(line, "a face needs at least three corners")),
        }
        Ok(())
    }

    /// A position keeps its index for the first corner that uses it, and is copied for each other.
    fn build(self) -> Result<Builder, Fault> {
        let (count, colors) = (self.positions.len(), self.position_colors());
        let mut builder = Builder { positions: self.positions, ..Builder::default() };
        let (mut vertices, mut copies) = (vec![None; count], FxHashMap::<Corner, u32>::default());
        let mut ring = Vec::new();
        for statement in self.statements {
            let (corners, line) = match statement {
                Statement::Face { corners, line } => (corners, line),
                Statement::Object(name) => {
                    builder.start_object(&name);
                    continue;
                }
                Statement::Group(name) => {
                    builder.start_group(name);
                    continue;
                }
                Statement::Material(name) => {
                    builder.use_material(&name);
                    continue;
                }
            };
            ring.clear();
            for &corner @ (position, ..) in &self.corners[corners] {
                let Some(first) = vertices[..count].get_mut(position as usize) else {
                    return Err(Fault::at(
                        line,
                        format!("a face uses vertex {}, but there are only {count}", u64::from(position) + 1),
                    ));
                };
                ring.push(if *first.get_or_insert(corner) == corner {
                    position
                } else {
                    *copies.entry(corner).or_insert_with(|| {
                        vertices.push(Some(corner));
                        builder.positions.push(builder.positions[position as usize]);
                        builder.positions.len() as u32 - 1
                    })
                });
            }
            builder.polygon(&ring).map_err(|fault| fault.on(line))?;
        }
        for (vertex, (position, uv, normal)) in
            vertices.into_iter().enumerate().filter_map(|(vertex, corner)| Some((vertex, corner?)))
        {
            colors
                .get(position as usize)
                .inspect(|color| builder.set_rows(&Attribute::Color, vertex, &[**color]));
            uv.and_then(|uv| self.uvs.get(uv as usize))
                .inspect(|uv| builder.set_rows(&Attribute::Uv(0), vertex, &[**uv]));
            normal
                .and_then(|normal| self.normals.get(normal as usize))
                .inspect(|normal| builder.set_rows(&Attribute::Normal, vertex, &[**normal]));
        }
        Ok(builder)
    }
}
