//! Saves operations as a list or a trace, in a way that reads back exactly.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::format::{self, Format};
use super::read::list;
use super::{Op, Workload, limits};

const BUFFER_BYTES: usize = 1 << 16;
/// As many lines as the reader looks at to see whether a list is really something else.
const OPENING_NAMES: usize = 32;

impl Workload {
    /// Saves the workload to a new file: a trace if `path` ends in `.csv` or `.tsv`, and otherwise
    /// a list; gzipped if `.gz` follows. The file appears whole or not at all.
    ///
    /// # Errors
    /// If `path` exists or cannot be written, or a list could not hold the workload exactly.
    pub fn save(&self, path: &Path) -> anyhow::Result<()> {
        self.write_new_file(path).with_context(|| path.display().to_string())
    }

    fn write_new_file(&self, path: &Path) -> anyhow::Result<()> {
        let format = output_format(path)?;
        if format == Format::List {
            self.check_fits_a_list().context("a list cannot hold this; name the file `.csv`")?;
        }
        let draft = crate::draft::beside(path);
        let (file, draft) = draft.context("cannot write in its directory")?.into_parts();

        let mut output = Output::new(file, path);
        if format == Format::List {
            for name in self.names() {
                output.put(name.as_bytes())?;
                output.put(b"\n")?;
            }
        } else {
            let columns =
                Columns { format, thread: self.threads.is_some(), op: self.ops.is_some() };
            columns.write_header(&mut output)?;
            for (name, op, thread) in self.operations() {
                columns.write_row(&mut output, thread.unwrap_or(0), op, name)?;
            }
        }
        // Delimiters and quotes can make a file too large to read back.
        limits::check_size(self.len(), output.written)?;
        output.finish()?;
        Ok(draft.persist_noclobber(path).map_err(|refusal| refusal.error)?)
    }

    fn check_fits_a_list(&self) -> anyhow::Result<()> {
        ensure!(self.threads().is_none(), "it has threads");
        ensure!(self.ops().is_none(), "it has finds, resolves or releases");
        if let Some(index) = self.names().position(|name| !list::can_hold(name)) {
            bail!("name {} is blank, or has a line break, a NUL or a byte-order mark", index + 1);
        }
        let opening = self.names().take(OPENING_NAMES).collect::<Vec<_>>().join("\n");
        let is_plain = list::check_not_another_format(&opening).is_ok();
        ensure!(is_plain, "its first names would be taken for JSON or for a header");
        Ok(())
    }
}

/// The format in which a new file at `path` will be written.
///
/// # Errors
/// If something is already there, or the name would be read back as source or JSON.
pub(crate) fn output_format(path: &Path) -> anyhow::Result<Format> {
    ensure!(path.symlink_metadata().is_err(), "it already exists; choose a new name, or remove it");
    match Format::of_path(path).unwrap_or(Format::List) {
        format @ (Format::List | Format::Csv | Format::Tsv) if path != "-" => Ok(format),
        _ => bail!("name a file that ends in .txt, .csv or .tsv, with .gz after it if you wish"),
    }
}

/// The layout of a trace. The name comes last, where it is easiest to read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Columns {
    pub format: Format,
    pub thread: bool,
    pub op: bool,
}

impl Columns {
    pub(super) fn write_header(self, out: &mut Output) -> io::Result<()> {
        self.write_cells(out, "thread", "op", "name")
    }

    pub(super) fn write_row(
        self,
        out: &mut Output,
        thread: u16,
        op: Op,
        name: &str,
    ) -> io::Result<()> {
        self.write_cells(out, itoa::Buffer::new().format(thread), op.as_str(), name)
    }

    /// Unlike the `csv` crate's writer, this also quotes a name with a space at either end, which
    /// tells it from padding.
    fn write_cells(self, out: &mut Output, thread: &str, op: &str, name: &str) -> io::Result<()> {
        let delimiter = self.format.delimiter();
        for (wanted, cell) in [(self.thread, thread), (self.op, op)] {
            if wanted {
                out.put(cell.as_bytes())?;
                out.put(&[delimiter])?;
            }
        }
        let is_special = |byte| byte == delimiter || matches!(byte, b'"' | b'\n' | b'\r');
        if name.is_empty() || name.trim_ascii().len() < name.len() || name.bytes().any(is_special) {
            out.put(format!("\"{}\"", name.replace('"', "\"\"")).as_bytes())?;
        } else {
            out.put(name.as_bytes())?;
        }
        out.put(b"\n")
    }
}

/// A buffered file, gzipped if its name asks for that.
#[derive(Debug)]
pub(super) struct Output {
    writer: BufWriter<Sink>,
    /// The bytes so far, before compression.
    pub written: usize,
}

impl Output {
    pub(super) fn new(file: File, path: &Path) -> Self {
        let sink = if format::is_gzip(path) {
            Sink::Gzip(Box::new(GzEncoder::new(file, Compression::default())))
        } else {
            Sink::Plain(file)
        };
        Self { writer: BufWriter::with_capacity(BUFFER_BYTES, sink), written: 0 }
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len();
        self.writer.write_all(bytes)
    }

    /// Dropping does the same, but cannot report an error.
    pub(super) fn finish(self) -> io::Result<()> {
        if let Sink::Gzip(encoder) = self.writer.into_inner()? {
            encoder.finish()?;
        }
        Ok(())
    }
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
