//! XML files as trees of elements that know their file and line.
//!
//! Robot files are written for TinyXML, so many are not well-formed: they use prefixes that nobody
//! declared, put `--` in comments, and have text before the declaration or after the root. A
//! validating parser refuses those, and an event parser does not. Entities are never defined or
//! fetched.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::errors::{Error, IllFormedError, SyntaxError};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use crate::ImportError;

/// The most elements in a file.
const MAX_ELEMENTS: usize = 1 << 20;

#[derive(Debug)]
struct Source {
    path: Option<PathBuf>,
    text: String,
}

/// An element, with all that is within it.
#[derive(Clone, Debug)]
pub(crate) struct Element {
    /// With its prefix, if it has one.
    pub(crate) tag: String,
    pub(crate) children: Vec<Element>,
    /// `None` if they are malformed, which matters only to a reader that asks for one.
    attributes: Option<Vec<(String, String)>>,
    text: String,
    source: Arc<Source>,
    /// Where it starts: the byte, and the index of the line.
    start: (usize, usize),
}

impl Element {
    /// The first element of a text. `path` is for errors, and for finding the files that it names.
    pub(crate) fn parse(
        text: &str,
        path: Option<&Path>,
        max_depth: usize,
    ) -> Result<Self, ImportError> {
        let text = text.trim_start_matches('\u{feff}');
        let source = Arc::new(Source { path: path.map(Path::to_owned), text: text.to_owned() });
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        let (mut open, mut count, mut start) = (Vec::<Self>::new(), 0, (0, 0));
        loop {
            let offset = reader.buffer_position() as usize;
            let passed = &text.as_bytes()[start.0..offset];
            start = (offset, start.1 + passed.iter().filter(|byte| **byte == b'\n').count());
            let refuse = |cause: String| Err(source.error(start, cause));
            match (reader.read_event(), open.last_mut()) {
                (Ok(Event::Start(_)), _) if count == MAX_ELEMENTS => {
                    return refuse(format!("there are more elements than the limit of {count}"));
                }
                (Ok(Event::Start(tag)), _) => {
                    if open.len() == max_depth {
                        return refuse(format!(
                            "elements nest deeper than the limit of {max_depth}"
                        ));
                    }
                    open.push(Self::opened(&tag, &source, start));
                    count += 1;
                }
                (Ok(Event::End(_)), _) => match (open.pop(), open.last_mut()) {
                    (Some(closed), Some(parent)) => parent.children.push(closed),
                    (root, _) => return root.ok_or_else(|| source.error(start, "it is not XML")),
                },
                (Ok(Event::Text(part)), Some(parent)) => parent.text += &lossy(&part),
                (Ok(Event::CData(part)), Some(parent)) => parent.text += &lossy(&part),
                (Ok(Event::GeneralRef(name)), Some(parent)) => {
                    parent.text += &unescaped(&format!("&{};", lossy(&name)));
                }
                (Ok(Event::Eof), _) => {
                    return match open.first() {
                        Some(root) => {
                            refuse(format!("the file ends without a whole <{}> element", root.tag))
                        }
                        None => refuse("the file is not XML: it has no element".into()),
                    };
                }
                (Ok(_), _) => {}
                (Err(error), _) => return refuse(explain(&error)),
            }
        }
    }

    fn opened(tag: &BytesStart<'_>, source: &Arc<Source>, start: (usize, usize)) -> Self {
        // The parser's own check for repeated keys takes quadratic time.
        let mut attributes = tag.attributes();
        let pairs = attributes
            .with_checks(false)
            .map(|pair| pair.ok().map(|pair| (lossy(pair.key.0), unescaped(&lossy(&pair.value)))));
        Self {
            tag: lossy(tag.name().0),
            children: Vec::new(),
            attributes: pairs.collect(),
            text: String::new(),
            source: Arc::clone(source),
            start,
        }
    }

    /// The file that it is in.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.source.path.as_deref()
    }

    /// The text directly within it, without the space around that.
    pub(crate) fn text(&self) -> &str {
        self.text.trim()
    }

    /// Its children with a tag.
    pub(crate) fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> + Clone {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// Its first child with a tag.
    pub(crate) fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Itself and all that is within it, in no particular order.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|next| pending.extend(&next.children)))
    }

    /// The value of an attribute.
    pub(crate) fn attribute(&self, key: &str) -> Result<Option<&str>, ImportError> {
        let Self { tag, attributes, .. } = self;
        let Some(attributes) = attributes else {
            return Err(self.error(format!("each attribute of <{tag}> must read key=\"value\"")));
        };
        let mut values = attributes.iter().filter(|pair| pair.0 == key).map(|pair| &*pair.1);
        match (values.next(), values.next()) {
            (value, None) => Ok(value),
            _ => Err(self.error(format!("<{tag}> has `{key}` twice"))),
        }
    }

    /// The value of an attribute that must be there.
    pub(crate) fn required(&self, key: &str) -> Result<&str, ImportError> {
        self.attribute(key)?.ok_or_else(|| self.error(format!("<{}> needs `{key}`", self.tag)))
    }

    /// About how many bytes its opening tag has.
    pub(crate) fn tag_bytes(&self) -> usize {
        let attributes = self.attributes.iter().flatten();
        self.tag.len() + attributes.map(|(key, value)| key.len() + value.len() + 4).sum::<usize>()
    }

    pub(crate) fn set_attribute(&mut self, key: &str, value: &str) {
        if let Some(attributes) = &mut self.attributes {
            attributes.retain(|pair| pair.0 != key);
            attributes.push((key.to_owned(), value.to_owned()));
        }
    }

    /// Counted from 1.
    pub(crate) fn line(&self) -> usize {
        self.start.1 + 1
    }

    /// An error that points at its line.
    pub(crate) fn error(&self, cause: impl Display) -> ImportError {
        self.source.error(self.start, cause)
    }
}

impl Source {
    fn error(&self, (offset, line): (usize, usize), cause: impl Display) -> ImportError {
        let rest = self.text.get(offset..).unwrap_or_default();
        let error = ImportError::new(cause).quoting(rest, line);
        self.path.iter().fold(error, |error, path| error.in_file(path))
    }
}

fn lossy(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Text with an entity that is unknown, or with a bare `&`, stands for itself.
fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

fn explain(error: &Error) -> String {
    match error {
        Error::IllFormed(IllFormedError::MismatchedEndTag { expected, found }) => {
            format!("expected </{expected:.64}>, but found </{found:.64}>")
        }
        Error::IllFormed(IllFormedError::UnmatchedEndTag(tag)) => {
            format!("</{tag:.64}> closes nothing")
        }
        Error::Syntax(SyntaxError::UnclosedComment) => "this comment never ends".into(),
        Error::Syntax(
            SyntaxError::UnclosedSingleQuotedAttributeValue
            | SyntaxError::UnclosedDoubleQuotedAttributeValue,
        ) => "a quote in this tag is never closed".into(),
        Error::Syntax(SyntaxError::InvalidBangMarkup) | Error::IllFormed(_) => {
            "this tag is not XML".into()
        }
        _ => "this tag never ends".into(),
    }
}
