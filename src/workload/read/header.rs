//! Finds a trace's header row, its delimiter and its columns.

use anyhow::{anyhow, bail};

use super::{error_at, rows, text};

pub(super) const NAME: &str = "name";
const THREAD: &str = "thread";
const OP: &str = "op";

const DELIMITERS: [u8; 4] = [b',', b'\t', b';', b'|'];
/// How many lines that are not blank may stand above the header.
const MAX_TITLE_LINES: usize = 20;
/// How much of a line an error quotes.
const QUOTED_CHARS: usize = 80;

/// A trace's header row.
#[derive(Debug)]
pub(super) struct Header {
    /// Where the row starts in the text.
    pub offset: usize,
    pub delimiter: u8,
    /// The headings, trimmed and in lower case.
    pub headings: Vec<String>,
    pub name: usize,
    pub thread: Option<usize>,
    pub op: Option<usize>,
}

impl Header {
    /// The first row with a heading `column`. With only one heading, `delimiter` is assumed.
    pub(super) fn find(text: &str, column: &str, delimiter: u8) -> anyhow::Result<Self> {
        let column = column.trim().to_lowercase();
        let found =
            first_lines(text).find_map(|(at, line)| Self::parse(at, line, &column, delimiter));
        let Some(header) = found else { return Err(missing(text, &column)) };

        for wanted in [&column, THREAD, OP] {
            if header.headings.iter().filter(|&heading| heading == wanted).count() > 1 {
                let cause = format!("two columns are called `{wanted}`; rename one");
                return Err(error_at(text, header.offset, cause));
            }
        }
        // `name` is a common identifier, so a file with no header may well have it in a row.
        let mut above = first_lines(text).take_while(|&(at, _)| at < header.offset);
        if !header.is_unmistakable() && above.any(|(_, line)| header.could_be_row(line)) {
            bail!(error_at(
                text,
                header.offset,
                "this may be the header, but the lines above it look like names; put the header \
                 first, or pass --format list if there is none"
            ));
        }
        Ok(header)
    }

    fn parse(offset: usize, line: &str, column: &str, assumed: u8) -> Option<Self> {
        let with_delimiter = |delimiter| {
            let headings = cells(line, delimiter);
            let position = |wanted: &str| headings.iter().position(|heading| heading == wanted);
            let name = position(column)?;
            let other = |wanted| position(wanted).filter(|&index| index != name);
            Some(Self { offset, delimiter, name, thread: other(THREAD), op: other(OP), headings })
        };
        let candidates = DELIMITERS.into_iter().filter_map(with_delimiter);
        candidates.max_by_key(|header| (header.headings.len(), header.delimiter == assumed))
    }

    /// Whether no row of names could look like this header.
    pub(super) fn is_unmistakable(&self) -> bool {
        self.thread.is_some() || self.op.is_some()
    }

    fn could_be_row(&self, line: &str) -> bool {
        let cells = cells(line, self.delimiter);
        let is_title = |cell: &str| cell.is_empty() || cell.contains([' ', '#', '=']);
        cells.len() == self.headings.len() && !is_title(&cells[self.name])
    }
}

/// Whether `text` has, near its top, a header that could not be a name.
pub(super) fn starts_a_trace(text: &str) -> bool {
    first_lines(text)
        .filter_map(|(at, line)| Header::parse(at, line, NAME, b','))
        .any(|header| header.is_unmistakable())
}

fn first_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text::lines(text).filter(|(_, line)| !line.trim().is_empty()).take(MAX_TITLE_LINES + 1)
}

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let mut reader = rows::csv_reader(line, delimiter);
    let row = reader.records().next().and_then(Result::ok).unwrap_or_default();
    let is_decoration = |c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}');
    row.iter().map(|cell| cell.trim_matches(is_decoration).to_lowercase()).collect()
}

fn missing(text: &str, column: &str) -> anyhow::Error {
    if text::looks_binary(text) {
        return anyhow!(text::NUL_BYTE);
    }
    let (at, line) = first_lines(text).next().unwrap_or_default();
    let line: String = line.chars().take(QUOTED_CHARS).collect();
    let cause = format!(
        "no column is called `{column}` in {line:?} or the lines below; choose one with --column, \
         or pass --format list if there is no header"
    );
    error_at(text, at, cause)
}
