//! Writes the files that `internlab` reads. [`Recorder`](super::Recorder) is built on this, and so
//! can be the recording code of a table that does not implement [`Interner`](crate::Interner).

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::limits::{self, LimitError, MAX_NAME_BYTES};

const BUFFER_BYTES: usize = 1 << 16;

/// What is asked of the interner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Op {
    /// Add the name if it is new.
    #[default]
    Intern,
    /// Look the name up without adding it.
    Find,
    /// Turn the symbol of a name interned earlier back into text.
    Resolve,
    /// Give up the symbol from one earlier intern of the name.
    Release,
}

impl Op {
    /// Every operation, in order of discriminant.
    pub const ALL: [Self; 4] = [Self::Intern, Self::Find, Self::Resolve, Self::Release];

    /// The word for this operation in a trace's `op` column.
    #[inline]
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Intern => "intern",
            Self::Find => "find",
            Self::Resolve => "resolve",
            Self::Release => "release",
        }
    }

    /// The operation that `word` stands for, in any case.
    #[inline]
    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|op| word.eq_ignore_ascii_case(op.as_str()))
    }

    /// Whether this takes the symbol from an earlier intern, rather than a name.
    #[inline]
    pub fn takes_symbol(self) -> bool {
        matches!(self, Self::Resolve | Self::Release)
    }
}

/// What each line of a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// The name alone, with no header or quotes. It must not be blank or have a line break.
    List,
    /// A row of CSV, below a header. The name comes last, where it is easiest to read.
    Trace {
        /// A comma or a tab.
        delimiter: u8,
        /// Whether there is a `thread` column.
        threads: bool,
        /// Whether there is an `op` column.
        ops: bool,
    },
}

/// A list or a trace that is being written.
#[derive(Debug)]
pub struct Writer {
    output: BufWriter<Sink>,
    layout: Layout,
    line: Vec<u8>,
    operations: usize,
    /// The bytes so far, before compression.
    bytes: usize,
}

impl Writer {
    /// Starts writing to `file`, with gzip if `path`, its eventual name, ends in `.gz`.
    ///
    /// # Errors
    /// If the header cannot be written.
    pub fn new(file: File, path: &Path, layout: Layout) -> io::Result<Self> {
        let sink = if is_gzip(path) {
            Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
        } else {
            Sink::Plain(file)
        };
        let output = BufWriter::with_capacity(BUFFER_BYTES, sink);
        let mut writer = Self { output, layout, line: Vec::new(), operations: 0, bytes: 0 };
        if layout != Layout::List {
            writer.write_line("thread", "op", "name")?;
        }
        Ok(writer)
    }

    /// Adds an operation. What the layout has no column for is left out.
    ///
    /// # Errors
    /// If the write fails, or the file would pass one of the [`limits`] and so be unreadable.
    pub fn write(&mut self, thread: u16, op: Op, name: &str) -> io::Result<()> {
        if name.len() > MAX_NAME_BYTES {
            return Err(io::Error::other(LimitError::NameBytes));
        }
        self.operations += 1;
        self.write_line(thread, op.as_str(), name)
    }

    /// Completes the file. Dropping the writer does the same, but cannot report an error.
    ///
    /// # Errors
    /// If the last bytes cannot be written.
    pub fn finish(self) -> io::Result<()> {
        if let Sink::Gzip(encoder) = self.output.into_inner()? {
            encoder.finish()?;
        }
        Ok(())
    }

    fn write_line(
        &mut self,
        thread: impl std::fmt::Display,
        op: &str,
        name: &str,
    ) -> io::Result<()> {
        let line = &mut self.line;
        line.clear();
        let mut is_quoted = false;
        if let Layout::Trace { delimiter, threads, ops } = self.layout {
            if threads {
                write!(line, "{thread}")?;
                line.push(delimiter);
            }
            if ops {
                line.extend(op.as_bytes());
                line.push(delimiter);
            }
            is_quoted = needs_quotes(name, delimiter);
        }
        if is_quoted {
            write_quoted(name, line);
        } else {
            line.extend(name.as_bytes());
        }
        line.push(b'\n');
        self.bytes += line.len();
        limits::check_size(self.operations, self.bytes).map_err(io::Error::other)?;
        self.output.write_all(line)
    }
}

/// Beyond what CSV requires, quotes tell a space at either end from padding, and a byte-order mark
/// from the start of another file.
fn needs_quotes(name: &str, delimiter: u8) -> bool {
    name.is_empty()
        || name.starts_with('\u{feff}')
        || name.trim_ascii().len() < name.len()
        || name.bytes().any(|byte| byte == delimiter || matches!(byte, b'"' | b'\n' | b'\r'))
}

/// Appends `text` as a quoted field of CSV.
#[inline]
pub fn write_quoted(text: &str, out: &mut Vec<u8>) {
    out.push(b'"');
    for &byte in text.as_bytes() {
        if byte == b'"' {
            out.push(byte);
        }
        out.push(byte);
    }
    out.push(b'"');
}

/// Whether the name ends in `.gz`.
pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

/// The extension in lower case, looking past a final `.gz`.
pub fn extension(path: &Path) -> Option<String> {
    let path = if is_gzip(path) { Path::new(path.file_stem()?) } else { path };
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

#[derive(Debug)]
enum Sink {
    Plain(File),
    Gzip(Box<GzEncoder<File>>),
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(file) => file.flush(),
            Self::Gzip(encoder) => encoder.flush(),
        }
    }
}
