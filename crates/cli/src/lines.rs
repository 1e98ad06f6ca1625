//! Cuts a stream into lines of bounded length.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The lines of a stream that are not blank, each as soon as its end is read.
pub(crate) struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    /// In bytes.
    limit: usize,
    /// All up to the last line feed. Carriage returns may part it further.
    chunk: Vec<u8>,
    /// Where the next line starts in the chunk, if one does.
    rest: Option<usize>,
    /// Whether the stream stands within a line that was too long.
    is_cut: bool,
    count: u64,
}

pub(crate) struct Line {
    /// From 1.
    pub(crate) number: u64,
    /// `None` if it is longer than the limit.
    pub(crate) text: Option<Vec<u8>>,
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(source: R, limit: usize) -> Self {
        // A byte-order mark names the encoding, as when PowerShell writes UTF-16.
        let decoder = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source);
        let reader = BufReader::new(decoder);
        Self { reader, limit, chunk: Vec::new(), rest: None, is_cut: false, count: 0 }
    }

    pub(crate) fn read(&mut self) -> io::Result<Option<Line>> {
        loop {
            while let Some(start) = self.rest {
                let tail = &self.chunk[start..];
                let end = tail.iter().position(|&byte| byte == b'\r');
                (self.rest, self.count) = (end.map(|end| start + end + 1), self.count + 1);
                if let text @ [_, ..] = trim(&tail[..end.unwrap_or(tail.len())]) {
                    return Ok(Some(Line { number: self.count, text: Some(text.into()) }));
                }
            }
            if self.is_cut {
                self.reader.skip_until(b'\n')?;
            }
            self.chunk.clear();
            let mut bounded = self.reader.by_ref().take(self.limit as u64 + 1);
            if bounded.read_until(b'\n', &mut self.chunk)? == 0 {
                return Ok(None);
            }
            self.is_cut = self.chunk.len() > self.limit && !self.chunk.ends_with(b"\n");
            if self.is_cut {
                self.count += 1;
                return Ok(Some(Line { number: self.count, text: None }));
            }
            self.chunk.truncate(self.chunk.trim_ascii_end().len());
            self.rest = Some(0);
        }
    }
}

/// Files that were joined end to end have a byte-order mark at each join.
pub(crate) fn trim(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii()
}
