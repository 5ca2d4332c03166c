//! From a file to its text, within the limits.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{bail, ensure};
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
    let mut start = Vec::new();
    file.by_ref().take(GZIP_MAGIC.len() as u64).read_to_end(&mut start)?;
    let file = start.as_slice().chain(file);
    if start != GZIP_MAGIC {
        let misnamed = format::is_gzip(path) && !start.is_empty();
        ensure!(!misnamed, "it is not gzip; if it is already unpacked, take `.gz` off its name");
        return read_within_limits(file, format);
    }
    read_within_limits(MultiGzDecoder::new(BufReader::new(file)), format).map_err(|error| {
        if error.is::<io::Error>() {
            error.context("the gzip data is cut off or damaged; copy or record the file again")
        } else {
            error
        }
    })
}

/// Stops as soon as the bytes so far must pass a limit, so that an endless input is refused early.
fn read_within_limits(mut file: impl Read, format: Format) -> anyhow::Result<Vec<u8>> {
    let one_name_a_line = !matches!(format, Format::Source | Format::Json);
    let mut bytes = Vec::new();
    let mut lines = 0;
    while file.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut bytes)? == CHUNK_BYTES {
        ensure!(bytes.len() <= MAX_TEXT_BYTES, LimitError::TextBytes);
        if one_name_a_line {
            let chunk = &bytes[bytes.len() - CHUNK_BYTES..];
            if memchr::memchr2(b'\n', b'\r', chunk).is_none() {
                let line = memchr::memchr_iter(b'\n', &bytes).count() + 1;
                bail!("line {line}: {}", LimitError::NameBytes);
            }
            lines += memchr::memchr_iter(b'\n', chunk).count();
            ensure!(lines <= MAX_OPERATIONS + 1, LimitError::Operations);
        }
    }
    ensure!(bytes.len() <= MAX_TEXT_BYTES, LimitError::TextBytes);
    Ok(bytes)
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
