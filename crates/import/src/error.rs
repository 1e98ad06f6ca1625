//! What went wrong with a file, and where.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The most characters of a line that an error repeats.
const MOST_QUOTED: usize = 160;

/// Why a file or a description was refused. Its text names the file, the line and the value, as
/// far as they are known.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ImportError {
    path: Option<PathBuf>,
    /// The number of the line, from 1, and what it says.
    line: Option<(usize, String)>,
    cause: String,
}

impl ImportError {
    /// The file at fault, if the input was a file.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line.as_ref().map(|(number, _)| *number)
    }

    pub(crate) fn new(cause: impl Display) -> Self {
        Self { path: None, line: None, cause: cause.to_string() }
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// The same, unless it names a file already.
    pub(crate) fn or_in_file(self, path: &Path) -> Self {
        if self.path.is_some() { self } else { self.in_file(path) }
    }

    /// Says what the cause is about, such as `joint "elbow"`.
    pub(crate) fn about(self, subject: impl Display) -> Self {
        Self { cause: format!("{subject}: {}", self.cause), ..self }
    }

    /// Points at the line of `text` that has this index, from 0.
    pub(crate) fn on_line(self, text: &str, index: usize) -> Self {
        self.quoting(text.lines().nth(index).unwrap_or_default(), index)
    }

    /// Points at the line with this index, and repeats `said` up to the end of that line.
    pub(crate) fn quoting(self, said: &str, index: usize) -> Self {
        let mut said = said.trim_start().chars().take_while(|c| *c != '\n');
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let mut quote: String = said.by_ref().take(MOST_QUOTED).map(printable).collect();
        quote.extend(said.next().filter(|_| quote.chars().count() == MOST_QUOTED).map(|_| '…'));
        Self { line: Some((index + 1, quote.trim_end().into())), ..self }
    }
}

impl Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        match &self.line {
            Some((number, quote)) => write!(f, "line {number}: {}\n    {quote}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl From<instep_shapes::ShapeError> for ImportError {
    fn from(error: instep_shapes::ShapeError) -> Self {
        Self::new(error)
    }
}

/// The index, from 0, of the line that holds the byte at `offset`.
pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count()
}
