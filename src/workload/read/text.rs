//! From a file to its text, within the limits.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::ensure;
use encoding_rs::Encoding;
use flate2::bufread::MultiGzDecoder;

use super::error_at;
use crate::workload::format::{self, Format};
use crate::workload::limits::{LimitError, MAX_NAME_BYTES, MAX_OPERATIONS, MAX_TEXT_BYTES};

pub(super) const NUL_BYTE: &str = "it has a NUL byte, so it is binary, or UTF-16 without a \
    byte-order mark; for that, pass --encoding utf-16le";

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// More than the longest name can fill, even as UTF-16 with every character a doubled quote.
const CHUNK_BYTES: usize = 8 * MAX_NAME_BYTES;
/// Real traces unpack to less than this many times their size.
const USUAL_EXPANSION: usize = 32;
/// As far as git looks for a NUL.
const BINARY_TEST_BYTES: usize = 8000;

/// Opens a file, unless its size alone rules it out.
pub(super) fn open(path: &Path) -> anyhow::Result<File> {
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= MAX_TEXT_BYTES as u64, LimitError::TextBytes);
    Ok(file)
}

/// All the bytes of `file`, unpacked if they are gzip.
pub(super) fn read_bytes(
    mut file: impl Read,
    path: &Path,
    format: Format,
) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes != GZIP_MAGIC {
        let misnamed = format::is_gzip(path) && !bytes.is_empty();
        ensure!(!misnamed, "it is not gzip; if it is already unpacked, take `.gz` off its name");
        let text = read_within_limits(bytes.as_slice().chain(file), format, usize::MAX)?;
        return Ok(text.unwrap_or_default());
    }
    file.take(MAX_TEXT_BYTES as u64).read_to_end(&mut bytes)?;
    let unpack = |room| {
        read_within_limits(MultiGzDecoder::new(&bytes[..]), format, room).map_err(|error| {
            if error.is::<io::Error>() {
                error.context("the gzip data is cut off or damaged; copy or record the file again")
            } else {
                error
            }
        })
    };
    // A file that swells beyond belief gets its memory only once it is known to fit the limits.
    match unpack(bytes.len().saturating_mul(USUAL_EXPANSION))? {
        Some(text) => Ok(text),
        None => Ok(unpack(usize::MAX)?.unwrap_or_default()),
    }
}

/// Reads to the end, but stops as soon as the bytes so far must pass a limit. Whole chunks past
/// `room` are only checked, and then there is nothing to return.
fn read_within_limits(
    mut file: impl Read,
    format: Format,
    room: usize,
) -> anyhow::Result<Option<Vec<u8>>> {
    let one_name_a_line = !matches!(format, Format::Source | Format::Json);
    let mut bytes = Vec::new();
    let (mut total, mut lines) = (0, 0);
    loop {
        let read = file.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)?;
        total += read;
        ensure!(total <= MAX_TEXT_BYTES, LimitError::TextBytes);
        if read < CHUNK_BYTES {
            return Ok((bytes.len() == total).then_some(bytes));
        }
        if one_name_a_line {
            let chunk = &bytes[bytes.len() - read..];
            let has_line_end = memchr::memchr2(b'\n', b'\r', chunk).is_some();
            ensure!(has_line_end, "line {}: {}", lines + 1, LimitError::NameBytes);
            lines += memchr::memchr_iter(b'\n', chunk).count();
            ensure!(lines <= MAX_OPERATIONS + 1, LimitError::Operations);
        }
        if total > room {
            bytes.clear();
        }
    }
}

/// The text of `bytes`, in the encoding of their byte-order mark, or else `encoding`, or else UTF-8.
pub(super) fn decode<'a>(
    bytes: &'a [u8],
    encoding: Option<&'static Encoding>,
) -> anyhow::Result<Cow<'a, str>> {
    let (text, used, malformed) = encoding.unwrap_or(encoding_rs::UTF_8).decode(bytes);
    if malformed {
        let cause = format!(
            "this is not valid {}; name the file's encoding, as in --encoding windows-1252",
            used.name()
        );
        return Err(error_at(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0), cause));
    }
    Ok(text)
}

pub(super) fn looks_binary(text: &str) -> bool {
    text.as_bytes()[..text.len().min(BINARY_TEST_BYTES)].contains(&0)
}

/// The byte that ends the lines of `text`: a line feed, unless there is none, as on old Macs.
pub(super) fn line_end(text: &str) -> u8 {
    if text.contains('\n') { b'\n' } else { b'\r' }
}

/// Each line without its ending, and its offset.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    let ends = memchr::memchr_iter(line_end(text), text.as_bytes()).chain([text.len()]);
    ends.filter_map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        (start < text.len()).then(|| (start, text[start..end].trim_end_matches('\r')))
    })
}
