//! XML elements to be written. Every value is escaped on the way in.

use std::fmt::{self, Debug, Display};
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesStart, BytesText, Event};

#[derive(Clone)]
#[must_use]
pub(crate) struct Tag {
    start: BytesStart<'static>,
    /// `None` if it is written as one tag.
    children: Option<Vec<Tag>>,
    /// XML that was read, and is written in the element's place.
    verbatim: Option<String>,
}

impl Tag {
    pub fn new(name: &'static str) -> Self {
        Self { start: BytesStart::new(name), children: None, verbatim: None }
    }

    #[cfg(feature = "robots")]
    pub fn verbatim(xml: &str) -> Self {
        Self { verbatim: Some(xml.into()), ..Self::new("") }
    }

    pub fn named(tag: &'static str, name: &str) -> Self {
        Self::new(tag).with("name", name)
    }

    pub fn with(mut self, name: &str, value: impl Display) -> Self {
        self.start.push_attribute((name, &*value.to_string()));
        self
    }

    /// With those of the attributes that there are.
    pub fn with_all(self, attributes: impl IntoIterator<Item = (impl AsRef<str>, impl Display)>) -> Self {
        attributes.into_iter().fold(self, |tag, (name, value)| tag.with(name.as_ref(), value))
    }

    pub fn with_those_of(mut self, other: &Self) -> Self {
        self.start.extend_attributes(other.start.attributes().flatten());
        self
    }

    pub fn numbers<T: Debug>(self, name: &str, numbers: impl IntoIterator<Item = T>) -> Self {
        self.with(name, spaced(numbers))
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.get_or_insert_default().extend(children);
        self
    }

    /// An element that holds the `children`, if there are any.
    pub fn section(name: &'static str, children: Vec<Self>) -> Option<Self> {
        (!children.is_empty()).then(|| Self::new(name).holding(children))
    }

    /// Writes each element on a line of its own.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.events(&mut Writer::new_with_indent(&mut *out, ' ', 2))?;
        writeln!(out)
    }

    fn events<W: Write>(&self, writer: &mut Writer<W>) -> io::Result<()> {
        if let Some(xml) = &self.verbatim {
            return writer.write_event(Event::Text(BytesText::from_escaped(&**xml)));
        }
        let Some(children) = &self.children else {
            return writer.write_event(Event::Empty(self.start.borrow()));
        };
        writer.write_event(Event::Start(self.start.borrow()))?;
        children.iter().try_for_each(|child| child.events(writer))?;
        writer.write_event(Event::End(self.start.to_end()))
    }
}

/// On one line, or with `{:#}` on a line for each element.
impl Display for Tag {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut bytes = Vec::new();
        let written = match formatter.alternate() {
            true => self.write(&mut bytes),
            false => self.events(&mut Writer::new(&mut bytes)),
        };
        written.map_err(|_| fmt::Error)?;
        formatter.write_str(&String::from_utf8_lossy(&bytes))
    }
}

/// Numbers with spaces between, each with every bit.
pub(crate) fn spaced<T: Debug>(numbers: impl IntoIterator<Item = T>) -> String {
    numbers.into_iter().map(|number| format!("{number:?}")).collect::<Vec<_>>().join(" ")
}
