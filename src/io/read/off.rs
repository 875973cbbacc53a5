//! Geomview's Object File Format, as text.

use std::fmt::Arguments;

use super::builder::Builder;
use crate::io::fault::Fault;
use crate::io::text::{self, quoted};

/// How the numbers are spread over lines.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A line for each vertex and each face. Many files put a colour there that the keyword does not announce.
    Lines,
    /// The format's own rule: a line break counts only as the end of a face's colour.
    Free,
    /// No line break counts, and no face has a colour.
    Stream,
}

pub(super) fn read(bytes: &[u8]) -> Result<Builder, Fault> {
    let text = text::decode(bytes);
    // The counts settle which layout a file has. If it has none, the usual one explains best.
    let attempt = |layout| Reader::new(&text, layout).read();
    attempt(Layout::Lines)
        .or_else(|fault| attempt(Layout::Free).or_else(|_| attempt(Layout::Stream)).map_err(|_| fault))
}

struct Reader<'a> {
    layout: Layout,
    lines: Box<dyn Iterator<Item = (usize, &'a str)> + 'a>,
    line: usize,
    /// What is left of that line.
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, layout: Layout) -> Self {
        let lines = text::lines(text).map(|(line, content)| (line, text::uncommented(content)));
        Self { layout, lines: Box::new(lines.filter(|(_, content)| !content.is_empty())), line: 1, rest: "" }
    }

    /// Moves to the next line if this one is used up, and says whether any word is left.
    fn has_more(&mut self) -> bool {
        if self.rest.is_empty()
            && let Some(next) = self.lines.next()
        {
            (self.line, self.rest) = next;
        }
        !self.rest.is_empty()
    }

    fn start(&mut self, what: Arguments) -> Result<(), Fault> {
        if self.has_more() {
            Ok(())
        } else {
            Err(Fault::at(self.line, format!("the file ends before {what}")))
        }
    }

    fn word(&mut self) -> Option<&'a str> {
        if self.layout != Layout::Lines {
            self.has_more();
        }
        let (word, rest) = self.rest.split_once(char::is_whitespace).unwrap_or((self.rest, ""));
        self.rest = rest.trim_start();
        Some(word).filter(|word| !word.is_empty())
    }

    fn count(&mut self, what: &str) -> Result<usize, Fault> {
        text::count(self.word(), what, self.line)
    }

    /// Skips the rest of the line, or else this many `numbers`.
    fn skip(&mut self, numbers: usize) {
        match self.layout {
            Layout::Lines => self.rest = "",
            _ => (0..numbers).for_each(|_| _ = self.word()),
        }
    }

    /// Reads the keyword, if there is one, and returns how many numbers follow each position.
    fn keyword(&mut self) -> Result<usize, Fault> {
        self.start(format_args!("its header"))?;
        // The counts may follow with no space between.
        let Some((prefix, rest)) = self.rest.split_once("OFF") else { return Ok(0) };
        if !prefix.chars().all(|letter| "STCN".contains(letter)) || rest.contains("BINARY") {
            let cause = format!("{} is not read; only three-dimensional text OFF is", quoted(self.rest));
            return Err(Fault::at(self.line, cause));
        }
        self.rest = rest.trim_start();
        let extras = [("ST", 2), ("C", 4), ("N", 3)];
        Ok(extras.iter().filter(|(mark, _)| prefix.contains(mark)).map(|(_, numbers)| numbers).sum())
    }

    fn read(mut self) -> Result<Builder, Fault> {
        let extras = self.keyword()?;
        self.start(format_args!("the counts"))?;
        let vertices = self.count("`OFF` or the number of vertices")?;
        let faces = self.count("the number of faces")?;
        self.skip(1);

        let mut builder = Builder::default();
        for vertex in 1..=vertices {
            self.start(format_args!("vertex {vertex} of {vertices}"))?;
            let line = self.line;
            builder.positions.push(text::position(&mut std::iter::from_fn(|| self.word()), line)?);
            self.skip(extras);
            if vertex == vertices && self.line != line && !self.rest.is_empty() {
                return Err(Fault::at(line, "the last vertex takes its numbers from a face"));
            }
        }
        for face in 1..=faces {
            self.start(format_args!("face {face} of {faces}"))?;
            let ring = self.face()?;
            builder.polygon(&ring).map_err(|fault| fault.on(self.line))?;
        }
        // Edges may follow the faces, but more faces mean that the count is wrong.
        if self.has_more() && (self.layout != Layout::Lines || self.rest.split_whitespace().count() > 3) {
            return Err(Fault::at(self.line, format!("the header counts {faces} faces, but more follow")));
        }
        Ok(builder)
    }

    fn face(&mut self) -> Result<Vec<u32>, Fault> {
        let corners = self.count("the number of a face's corners")?;
        if corners < 3 && self.layout != Layout::Lines {
            return Err(Fault::at(self.line, "a face needs at least three corners"));
        }
        let index = |_| Ok(u32::try_from(self.count("a vertex index")?).unwrap_or(u32::MAX));
        let ring = (0..corners).map(index).collect();
        if self.layout != Layout::Stream {
            self.rest = "";
        }
        ring
    }
}
