//! XML as a tree that knows where each part stands in the text, so that a file can be edited in place.
//!
//! Prefixes need no declaration, as many robots' files have none. No entity is expanded but XML's own
//! five, and an `&` that starts none is a plain letter. Those are also the rules in ROS and MuJoCo.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::fault::Fault;
use super::text::{self, quoted};

/// Elements are walked by recursion, which this keeps within the stack.
pub(crate) const MOST_DEPTH: usize = 500;

#[derive(Default)]
pub(crate) struct Element {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// Which of a model's files it is in.
    pub file: usize,
    pub line: usize,
    pub span: Range<usize>,
    /// What lies between its two tags, unless it is written as one.
    pub inner: Option<Range<usize>>,
}

pub(crate) struct Attribute {
    pub name: String,
    pub value: String,
    /// What lies between the quotes.
    #[cfg_attr(not(feature = "robots"), allow(dead_code))]
    pub span: Range<usize>,
}

/// The text of a file, whose declaration then names UTF-8, whatever it was in.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let text = text::decode(bytes);
    let Ok(Event::Decl(declaration)) = Reader::from_str(&text).read_event() else { return text.into() };
    let Some(Ok(label)) = declaration.encoding() else { return text.into() };
    match encoding_rs::Encoding::for_label(label.as_bytes()).filter(|&named| named != encoding_rs::UTF_8) {
        Some(named) => named.output_encoding().decode(bytes).0.replacen(&*label, "UTF-8", 1),
        None => text.into(),
    }
}

/// The top element of `text`, which is the model's file of index `file`.
pub(crate) fn parse(text: &str, file: usize) -> Result<Element, Fault> {
    if text.starts_with('\u{feff}') {
        return Err(Fault::at(1, "the file has two byte order marks"));
    }
    let (mut reader, mut open, mut line) = (Reader::from_str(text), Vec::<Element>::new(), 1);
    reader.config_mut().allow_dangling_amp = true;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| Fault::at(line, format!("bad XML: {error}")))?;
        let span = start..reader.buffer_position() as usize;
        let new = |tag: &BytesStart| {
            let attributes = attributes(tag, text).map_err(|fault| fault.on(line))?;
            let name = tag.name().0.into();
            Ok::<_, Fault>(Element { name, attributes, file, line, span: span.clone(), ..Element::default() })
        };
        let closed = match event {
            Event::Start(_) if open.len() == MOST_DEPTH => {
                return Err(Fault::at(line, format!("elements are nested over {MOST_DEPTH} deep")));
            }
            Event::Start(tag) => {
                open.push(new(&tag)?);
                None
            }
            Event::Empty(tag) => Some(new(&tag)?),
            Event::End(_) => open.pop().map(|element| Element {
                inner: Some(element.span.end..span.start),
                span: element.span.start..span.end,
                ..element
            }),
            Event::Eof => {
                let wanted =
                    open.last().map_or("any XML element".into(), |last| quoted(&format!("</{}>", last.name)));
                return Err(Fault::at(line, format!("the file ends before {wanted}")));
            }
            _ => None,
        };
        match (closed, open.last_mut()) {
            (Some(element), Some(parent)) => parent.children.push(element),
            (Some(top), None) => return Ok(top),
            (None, _) => {}
        }
        line += text.as_bytes()[span].iter().filter(|&&byte| byte == b'\n').count();
    }
}

fn attributes(tag: &BytesStart, text: &str) -> Result<Vec<Attribute>, Fault> {
    let mut all = Vec::new();
    for found in tag.attributes() {
        let found = found.map_err(|error| Fault::new(format!("bad XML: {error}")))?;
        let escaped =
            quick_xml::events::attributes::Attribute { value: with_entities(&found.value).into(), ..found };
        let value = escaped.normalized_value(XmlVersion::Implicit1_0).map_err(|error| {
            Fault::new(format!(
                "{} cannot be read, as entities are not expanded: {error}",
                quoted(found.key.0)
            ))
        })?;
        // The value is borrowed from the text, so its address tells its place.
        let start = found.value.as_ptr().addr() - text.as_ptr().addr();
        all.push(Attribute {
            name: found.key.0.into(),
            value: value.into(),
            span: start..start + found.value.len(),
        });
    }
    Ok(all)
}

/// `value`, with each `&` that starts no entity written as one.
fn with_entities(value: &str) -> String {
    let is_entity = |rest: &str| {
        let after = rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || "#_".contains(letter));
        after.len() < rest.len() && after.starts_with(';')
    };
    let part = |(index, part)| {
        [
            if index == 0 {
                ""
            } else if is_entity(part) {
                "&"
            } else {
                "&amp;"
            },
            part,
        ]
    };
    value.split('&').enumerate().flat_map(part).collect()
}

impl Element {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|own| own.name == name).map(|own| &*own.value)
    }

    pub fn require(&self, name: &str) -> Result<&str, Fault> {
        self.get(name).ok_or_else(|| self.fault(format!("lacks `{name}`")))
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn require_child(&self, name: &str) -> Result<&Self, Fault> {
        self.child(name).ok_or_else(|| self.fault(format!("lacks `<{name}>`")))
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl DoubleEndedIterator<Item = &'a Self> + Clone {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// This element and all within it, in the order of the text.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children.iter().rev());
            Some(next)
        })
    }

    /// The finite numbers in `words`, which are from this element.
    pub fn numbers(&self, words: &str) -> Result<Vec<f64>, Fault> {
        let number = |word: &str| match self.any_number(word)? {
            value if value.is_finite() => Ok(value),
            _ => Err(self.fault(format!("holds {}, which is not finite", quoted(word)))),
        };
        // Where there are spaces, a comma within a word may be a decimal one.
        let is_list = !words.trim().contains(char::is_whitespace) && words.matches(',').count() > 1;
        let words = words.split(|letter: char| letter.is_whitespace() || (is_list && letter == ','));
        words.filter(|word| !word.trim_matches(',').is_empty()).map(number).collect()
    }

    /// Simulators read a number up to its end, and ignore stray marks after it.
    fn any_number(&self, word: &str) -> Result<f64, Fault> {
        let bare = word.trim_end_matches(|mark: char| mark.is_ascii_punctuation() || mark == 'f');
        word.parse()
            .or(bare.parse())
            .or_else(|_| text::number(word, self.line))
            .map_err(|fault| fault.of_file(self.file))
    }

    /// The numbers of the attribute `name`, which may be infinite, if it is there.
    #[cfg(feature = "robots")]
    pub fn limits<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>, Fault> {
        let Some(words) = self.get(name) else { return Ok(None) };
        let limits: Vec<f64> =
            words.split_whitespace().map(|word| self.any_number(word)).collect::<Result<_, _>>()?;
        let limits = limits.try_into().ok().filter(|own: &[f64; N]| !own.iter().any(|limit| limit.is_nan()));
        limits.map_or_else(|| self.exactly(words), Ok).map(Some)
    }

    /// As [`numbers`](Self::numbers), where there must be `N`.
    pub fn exactly<const N: usize>(&self, words: &str) -> Result<[f64; N], Fault> {
        let wrong = |_| self.fault(format!("needs {N} numbers in place of {}", quoted(words)));
        self.numbers(words)?.try_into().map_err(wrong)
    }

    /// The numbers of the attribute `name`, if it is there.
    #[cfg(feature = "robots")]
    pub fn array<const N: usize>(&self, name: &str) -> Result<Option<[f64; N]>, Fault> {
        self.get(name).map(|words| self.exactly(words)).transpose()
    }

    #[cfg(feature = "robots")]
    pub fn number(&self, name: &str) -> Result<Option<f64>, Fault> {
        Ok(self.array(name)?.map(|[value]| value))
    }

    #[cfg(feature = "robots")]
    pub fn child_number(&self, child: &str, name: &str) -> Result<Option<f64>, Fault> {
        self.child(child).map_or(Ok(None), |own| own.number(name))
    }

    pub fn fault(&self, problem: impl AsRef<str>) -> Fault {
        Fault::at(self.line, format!("{} {}", quoted(&format!("<{}>", self.name)), problem.as_ref()))
            .of_file(self.file)
    }
}
