//! Finds a trace's header row, its delimiter and its columns.

use anyhow::{anyhow, ensure};
use csv::StringRecord;

use super::summary::listed;
use super::text::{self, BYTE_ORDER_MARK, error_at};
use crate::workload::Op;

/// The headings of a trace's optional columns, best first, without what is not a letter.
const THREAD: [&str; 6] = ["thread", "threadid", "tid", "threadname", "threads", "worker"];
const OP: [&str; 5] = ["op", "operation", "ops", "opcode", "action"];
const DELIMITERS: [u8; 4] = *b"|;\t,";
/// How many lines that are not blank may stand above the header.
const MAX_TITLE_LINES: usize = 20;
/// How many rows decide whether a column holds a trace's operations.
const SAMPLE_ROWS: usize = 10_000;

#[derive(Default)]
pub(super) struct Header {
    /// Where the row starts in the text.
    pub offset: usize,
    pub delimiter: u8,
    /// Whether a space follows each delimiter, as in `thread, op, name`.
    pub is_spaced: bool,
    pub headings: Vec<String>,
    pub name: usize,
    pub thread: Option<usize>,
    pub op: Option<usize>,
    /// Whether the file was written for another purpose, so that its threads may be anything.
    pub is_log: bool,
    /// Whether it is such a log, with operations of its own under a heading of ours.
    pub has_own_op: bool,
}

impl Header {
    /// The first row with the heading `chosen`, or else `name`. If it has no other heading, the
    /// delimiter is the `assumed` one.
    pub(super) fn find(text: &str, chosen: Option<&str>, assumed: u8) -> anyhow::Result<Self> {
        let column = bare(chosen.unwrap_or("name")).to_lowercase();
        // `name` is a common identifier, so a file with no header may well have it in a row.
        let mut above_rows = first_lines(text).take_while(|(_, line)| !is_row_of_trace(line));
        let found = above_rows.find_map(|(at, line)| {
            let headers = DELIMITERS.iter().filter_map(|&it| Self::parse(at, line, it, &column));
            headers.max_by_key(|header| (header.headings.len(), header.delimiter == assumed))
        });
        let mut header = found.ok_or_else(|| missing(text, &column))?;

        for wanted in [&column, THREAD[0], OP[0]] {
            let cause = format!("two columns are called `{wanted}`; rename one");
            let count = header.headings.iter().filter(|&heading| heading == wanted).count();
            ensure!(count < 2, error_at(text, header.offset, cause));
        }
        let mut above = first_lines(text).take_while(|&(at, _)| at < header.offset);
        let could_be_row = |(_, line)| {
            let cells = cells(line, header.delimiter);
            let is_name = |cell: &str| !cell.is_empty() && !cell.contains([' ', '#', '=']);
            cells.len() == header.headings.len() && is_name(&cells[header.name])
        };
        let cause = "this may be the header, but the lines above it look like names; put the \
            header first, or pass --format list if there is none";
        let is_certain = header.thread.or(header.op).is_some() || !above.any(could_be_row);
        ensure!(is_certain, error_at(text, header.offset, cause));
        header.find_operations(text, chosen.is_some())?;
        Ok(header)
    }

    fn parse(offset: usize, line: &str, delimiter: u8, column: &str) -> Option<Self> {
        let headings = cells(line, delimiter);
        let name = headings.iter().position(|heading| heading == column)?;
        let position = |wanted: &&str| {
            let mut letters = headings.iter().map(|it| it.replace(|c| !char::is_alphabetic(c), ""));
            letters.position(|it| it == *wanted).filter(|&at| at != name)
        };
        let (thread, op) = (THREAD.iter().find_map(position), OP.iter().find_map(position));
        let is_spaced = line.split(char::from(delimiter)).skip(1).all(|it| it.starts_with(' '));
        let is_spaced = is_spaced && name > 0;
        Some(Self { offset, delimiter, is_spaced, name, thread, op, headings, ..Self::default() })
    }

    /// A log may have an `op` of its own, which never says `intern`, and a trace may have any
    /// heading over its operations.
    fn find_operations(&mut self, text: &str, is_chosen: bool) -> csv::Result<()> {
        let mut rows: Vec<_> = self.rows(text)?.records().take(SAMPLE_ROWS).flatten().collect();
        rows.retain(|row| !self.is_blank_or_repeated(row, ""));
        let cells = |column| rows.iter().filter_map(move |row| row.get(column)).map(bare);
        let interns = |&column: &usize| cells(column).any(is_intern);
        let only_ops = |&column: &usize| cells(column).all(|cell| Op::named(cell).is_some());
        let known = 1 + self.op.iter().chain(&self.thread).count();
        let may_be_log = is_chosen || self.headings.len() > known;
        let is_ours = |op: &usize| !may_be_log || interns(op) || (!is_chosen && only_ops(op));
        let mut others = (0..self.headings.len()).filter(|&column| column != self.name);
        let op = self.op.filter(is_ours).or_else(|| others.find(|it| only_ops(it) && interns(it)));
        self.is_log = may_be_log && op.is_none();
        self.has_own_op = self.is_log && self.op.is_some();
        (self.op, self.thread) = (op, self.thread.filter(|_| !self.has_own_op));
        Ok(())
    }

    /// A reader of the rows below the header.
    pub(super) fn rows<'a>(&self, text: &'a str) -> csv::Result<csv::Reader<&'a [u8]>> {
        let mut reader = csv_reader(&text[self.offset..], self.delimiter);
        reader.read_record(&mut StringRecord::new()).map(|_| reader)
    }

    /// The header repeats where files were joined. In a trace of one column, though, `name` is a
    /// name, and so is a quoted blank.
    pub(super) fn is_blank_or_repeated(&self, row: &StringRecord, written: &str) -> bool {
        let is_alone = self.headings.len() == 1;
        if row.as_slice().trim_ascii_start().is_empty() {
            return !(is_alone && written.contains('"'));
        }
        let repeats = |(cell, heading): (&str, &String)| {
            bare(cell).chars().flat_map(char::to_lowercase).eq(heading.chars())
        };
        (!is_alone || written.starts_with(BYTE_ORDER_MARK))
            && row.iter().chain(std::iter::repeat("")).zip(&self.headings).all(repeats)
    }
}

/// A cell without what does not matter in a heading.
pub(super) fn bare(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | BYTE_ORDER_MARK))
}

pub(super) fn is_row_of_trace(line: &str) -> bool {
    let delimiters = DELIMITERS.map(char::from);
    line.contains(delimiters) && line.split(delimiters).any(is_intern)
}

fn is_intern(cell: &str) -> bool {
    Op::named(bare(cell)) == Some(Op::Intern)
}

pub(super) fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

fn first_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text::lines(text).filter(|(_, line)| !line.trim().is_empty()).take(MAX_TITLE_LINES + 1)
}

fn cells(line: &str, delimiter: u8) -> Vec<String> {
    let row = csv_reader(line, delimiter).records().next().and_then(Result::ok);
    row.unwrap_or_default().iter().map(|cell| bare(cell).to_lowercase()).collect()
}

/// Says what the headings are, and which line to add if they are really the first row.
fn missing(text: &str, column: &str) -> anyhow::Error {
    if text::looks_binary(text) {
        return anyhow!(text::NUL_BYTE);
    }
    let splits = first_lines(text).flat_map(|(at, l)| DELIMITERS.map(|it| (at, it, cells(l, it))));
    let filled = |cells: &[String]| cells.iter().filter(|cell| !cell.is_empty()).count();
    let widest = splits.min_by_key(|(.., cells)| std::cmp::Reverse(filled(cells)));
    let (at, delimiter, cells) = widest.unwrap_or_default();

    let op = cells.iter().position(|cell| Op::named(cell).is_some()).filter(|_| cells.len() > 1);
    let others = || (0..cells.len()).filter(|&index| Some(index) != op);
    let name = others().max_by_key(|&index| !cells[index].starts_with(char::is_numeric));
    let thread = op.and(others().rfind(|&index| Some(index) != name));
    let roles = [(name, column), (op, OP[0]), (thread, THREAD[0])];
    let role = |index| roles.iter().find(|role| role.0 == Some(index)).map_or("other", |it| it.1);
    let header: Vec<_> = (0..cells.len()).map(role).collect();
    let header = header.join(&char::from(delimiter).to_string());
    let cause = match op {
        Some(_) => "this is a row of a trace, with no header above it;".to_owned(),
        None => format!(
            "no column is called `{column}`; the headings are {}. Choose one with --column or, if \
             these are not headings,",
            listed(&cells)
        ),
    };
    error_at(text, at, format!("{cause} add the header line `{header}` at the top"))
}
