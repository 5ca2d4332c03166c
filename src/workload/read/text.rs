//! From a file to its text, within the limits.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use encoding_rs::Encoding;
use flate2::read::MultiGzDecoder;

use crate::workload::format;
use crate::workload::limits::{LimitError, MAX_NAME_BYTES, MAX_OPERATIONS, MAX_TEXT_BYTES};

pub(super) const BYTE_ORDER_MARK: char = '\u{feff}';
pub(super) const NUL_BYTE: &str = "it has a NUL byte, so it is binary, or UTF-16 without a \
    byte-order mark; for that, pass --encoding utf-16le";

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// More than the longest name can fill, even as UTF-16 with every character a doubled quote.
const CHUNK_BYTES: usize = 8 * MAX_NAME_BYTES;
/// Enough to read most source files in one system call.
const FIRST_READ_BYTES: usize = 1 << 16;
/// An input gets more memory than this only once it is known to fit the limits.
const TRUSTED_BYTES: usize = 1 << 30;
/// As far as git looks for a NUL.
const BINARY_TEST_BYTES: usize = 8000;

/// A whole input, decoded.
pub(super) struct Text {
    /// With any byte-order mark still in it, and U+FFFD for bytes that were not valid.
    pub text: String,
    pub malformed: bool,
    encoding: &'static Encoding,
}

/// Opens a file, unless its size alone rules it out.
pub(super) fn open(path: &Path) -> anyhow::Result<File> {
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= MAX_TEXT_BYTES as u64, LimitError::TextBytes);
    Ok(file)
}

impl Text {
    /// Reads `file`, unpacked if it is gzip, in the encoding of its byte-order mark, or else
    /// `encoding`, or else UTF-8.
    pub(super) fn read(
        file: impl Read,
        path: &Path,
        one_name_per_line: bool,
        encoding: Option<&'static Encoding>,
    ) -> anyhow::Result<Self> {
        let bytes = unpack(file, path, one_name_per_line)?;
        let marked = Encoding::for_bom(&bytes).map(|(marked, _)| marked);
        let encoding = marked.or(encoding).unwrap_or(encoding_rs::UTF_8);
        let (text, malformed) = match encoding.decode_without_bom_handling(&bytes) {
            (Cow::Owned(text), malformed) => (text, malformed),
            (Cow::Borrowed(_), _) => (String::from_utf8(bytes)?, false),
        };
        Ok(Self { text, malformed, encoding })
    }

    pub(super) fn is_blank(&self) -> bool {
        trim_start(&self.text).is_empty()
    }

    pub(super) fn into_valid(self) -> anyhow::Result<String> {
        if !self.malformed {
            return Ok(self.text);
        }
        let cause = format!(
            "this is not valid {}; name the file's encoding, as in --encoding windows-1252",
            self.encoding.name()
        );
        Err(error_at(&self.text, self.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0), cause))
    }

    /// The same, but without a last line that stops in the middle of a character, as a log's may.
    /// Also says whether there was one.
    pub(super) fn into_valid_lines(mut self) -> anyhow::Result<(String, bool)> {
        let whole = self.text.strip_suffix(char::REPLACEMENT_CHARACTER).filter(|_| self.malformed);
        let whole = whole.filter(|whole| !whole.contains(char::REPLACEMENT_CHARACTER));
        let Some(last_break) = whole.and_then(|whole| whole.rfind(['\n', '\r'])) else {
            return Ok((self.into_valid()?, false));
        };
        self.text.truncate(last_break + 1);
        Ok((self.text, true))
    }
}

fn unpack(mut file: impl Read, path: &Path, one_name_per_line: bool) -> anyhow::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
    let file = start.as_slice().chain(file);
    if start != GZIP_MAGIC {
        let misnamed = format::is_gzip(path) && !start.is_empty();
        ensure!(!misnamed, "it is not gzip; if it is already unpacked, take `.gz` off its name");
        return read_within_limits(file, one_name_per_line, "it cannot be read");
    }
    let unpacked = MultiGzDecoder::new(file.take(MAX_TEXT_BYTES as u64));
    let damaged = "the gzip data is cut off or damaged; copy or record the file again";
    read_within_limits(unpacked, one_name_per_line, damaged)
}

/// Reads to the end, but stops as soon as the bytes so far must pass a limit.
fn read_within_limits(
    mut file: impl Read,
    one_name_per_line: bool,
    unreadable: &'static str,
) -> anyhow::Result<Vec<u8>> {
    let (mut bytes, mut overflow) = (Vec::with_capacity(FIRST_READ_BYTES), Overflow::default());
    let mut lines = 0;
    loop {
        let read = file.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes);
        let read = read.context(unreadable)?;
        ensure!(bytes.len() + overflow.length <= MAX_TEXT_BYTES, LimitError::TextBytes);
        if read < CHUNK_BYTES {
            return overflow.put_before(bytes).context("it does not fit in memory");
        }
        if one_name_per_line {
            let chunk = &bytes[bytes.len() - read..];
            let has_line_end = memchr::memchr2(b'\n', b'\r', chunk).is_some();
            ensure!(has_line_end, "line {}: {}", lines + 1, LimitError::NameBytes);
            lines += memchr::memchr_iter(b'\n', chunk).count();
            ensure!(lines <= MAX_OPERATIONS + 1, LimitError::Operations);
        }
        if overflow.length + bytes.len() >= TRUSTED_BYTES {
            let folder = || format!("cannot write to {}", std::env::temp_dir().display());
            overflow.take_from(&mut bytes).with_context(folder)?;
        }
    }
}

/// A temporary file with no name, which holds a very long input until its end is known.
#[derive(Default)]
struct Overflow {
    file: Option<File>,
    length: usize,
}

impl Overflow {
    fn take_from(&mut self, bytes: &mut Vec<u8>) -> io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        self.file.insert(file).write_all(bytes)?;
        self.length += bytes.len();
        bytes.clear();
        bytes.shrink_to(2 * CHUNK_BYTES);
        Ok(())
    }

    fn put_before(self, end: Vec<u8>) -> io::Result<Vec<u8>> {
        let Some(mut file) = self.file else { return Ok(end) };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(self.length + end.len())?;
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        bytes.extend(end);
        Ok(bytes)
    }
}

pub(super) fn looks_binary(text: &str) -> bool {
    text.as_bytes()[..text.len().min(BINARY_TEST_BYTES)].contains(&0)
}

/// `text` without white space and byte-order marks at its start.
pub(super) fn trim_start(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == BYTE_ORDER_MARK)
}

/// The byte that ends the lines of `text`: a line feed, unless there is none, as on old Macs.
pub(super) fn line_end(text: &str) -> u8 {
    if text.contains('\n') { b'\n' } else { b'\r' }
}

/// Each line and its offset, without its ending or the byte-order mark of a file that starts there.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    let ends = memchr::memchr_iter(line_end(text), text.as_bytes()).chain([text.len()]);
    ends.filter_map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        let line = text.get(start..end).filter(|_| start < text.len())?;
        let line = line.trim_start_matches(BYTE_ORDER_MARK);
        Some((end - line.len(), line.trim_end_matches('\r')))
    })
}

/// An error that names the line of `text` on which byte `offset` lies.
pub(super) fn error_at(text: &str, offset: usize, cause: impl std::fmt::Display) -> anyhow::Error {
    let before = &text.as_bytes()[..offset];
    let line = memchr::memchr_iter(line_end(text), before).count() + 1;
    anyhow!("line {line}: {cause}")
}
