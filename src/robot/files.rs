//! The XML files of one robot, and edits that leave every other byte of them as it is.

use std::ops::Range;
use std::path::{Path, PathBuf};

use quick_xml::escape::escape;

use crate::io::write::tag::Tag;
use crate::io::xml::{self, Element};
use crate::io::{Fault, read_file};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Files(Vec<File>);

struct File {
    path: PathBuf,
    text: String,
    /// What is written out: all of the main file, and what lies within the top element of another.
    content: Range<usize>,
    /// The file and the span of the element that includes it.
    included_at: Option<(usize, Range<usize>)>,
}

impl Files {
    /// Reads the main file, or the one that `include` stands for, and returns its top element.
    pub fn open(&mut self, path: &Path, include: Option<&Element>) -> Result<Element> {
        let text = xml::decode(&read_file(path)?);
        let top = xml::parse(&text, self.0.len()).map_err(|fault| fault.in_file(path))?;
        let content = if include.is_some() { top.inner.clone().unwrap_or_default() } else { 0..text.len() };
        let included_at = include.map(|element| (element.file, element.span.clone()));
        self.0.push(File { path: path.into(), text, content, included_at });
        Ok(top)
    }

    /// Puts `text` in the place of the main file's, and returns its top element.
    pub fn rewrite(&mut self, text: String) -> Result<Element> {
        let top = xml::parse(&text, 0).map_err(|fault| self.blame(fault))?;
        (self.0[0].content, self.0[0].text) = (0..text.len(), text);
        Ok(top)
    }

    /// The element as it is written.
    pub fn text(&self, element: &Element) -> &str {
        &self.0[element.file].text[element.span.clone()]
    }

    pub fn path(&self, file: usize) -> &Path {
        &self.0[file].path
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|file| &*file.path)
    }

    /// Names the file that a fault is in.
    pub fn blame(&self, fault: Fault) -> Error {
        let path = self.path(fault.file);
        fault.in_file(path)
    }
}

pub(super) struct Edits<'a> {
    files: &'a Files,
    /// For each file, the spans to replace and what replaces them.
    changes: Vec<Vec<(Range<usize>, String)>>,
}

impl<'a> Edits<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, changes: vec![Vec::new(); files.0.len()] }
    }

    /// The line break and the indentation before `element`, or nothing if it does not start its line.
    fn lead(&self, element: &Element) -> &'a str {
        let before = &self.files.0[element.file].text[..element.span.start];
        let unindented = before.trim_end_matches([' ', '\t']);
        let previous_line = unindented.strip_suffix("\r\n").or(unindented.strip_suffix('\n'));
        previous_line.map_or("", |previous| &before[previous.len()..])
    }

    pub fn set(&mut self, element: &Element, name: &str, value: &str) {
        let change = match element.attributes.iter().find(|own| own.name == name) {
            Some(old) => (old.span.clone(), escape(value).into()),
            None => {
                let after_name = element.span.start + "<".len() + element.name.len();
                let end = element.attributes.last().map_or(after_name, |last| last.span.end + "\"".len());
                (end..end, format!(" {name}=\"{}\"", escape(value)))
            }
        };
        self.changes[element.file].push(change);
    }

    pub fn remove(&mut self, element: &Element) {
        let start = element.span.start - self.lead(element).len();
        self.changes[element.file].push((start..element.span.end, String::new()));
    }

    /// Puts `tags` after `element`, each on one line, indented as it is.
    pub fn insert_after(&mut self, element: &Element, tags: impl IntoIterator<Item = Tag>) {
        let (lead, end) = (self.lead(element), element.span.end);
        let text = tags.into_iter().map(|tag| format!("{lead}{tag}")).collect();
        self.changes[element.file].push((end..end, text));
    }

    /// Puts `tags` at the end of `element`, which has children.
    pub fn append(&mut self, element: &Element, tags: impl IntoIterator<Item = Tag>) {
        let (text, inner) = (&self.files.0[element.file].text, element.inner.clone().unwrap_or_default());
        let end = inner.start + text[inner].trim_end().len();
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let own = element.children.iter().rfind(|child| child.file == element.file);
        let lead = own.map_or(newline, |child| self.lead(child));
        let block: String = tags.into_iter().map(|tag| format!("{tag:#}")).collect();
        let added = block.lines().map(|line| format!("{lead}{line}")).collect();
        self.changes[element.file].push((end..end, added));
    }

    /// The edited text, with each included file in the place of the element that names it.
    pub fn finish(mut self) -> String {
        let mut edited = String::new();
        // A file is opened after the one that includes it, so the main file comes last here.
        for (index, file) in self.files.0.iter().enumerate().rev() {
            let mut changes = std::mem::take(&mut self.changes[index]);
            changes.sort_by_key(|(span, _)| (span.start, span.end));
            let mut done = file.content.start;
            edited = String::new();
            for (span, text) in changes {
                // An edit inside a span that another edit removed is dropped.
                if span.start >= done {
                    edited.extend([&file.text[done..span.start], &text]);
                    done = span.end;
                }
            }
            edited += &file.text[done..file.content.end];
            if let Some((parent, span)) = file.included_at.clone() {
                self.changes[parent].push((span, edited.trim().into()));
            }
        }
        edited
    }
}
