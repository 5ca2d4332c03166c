//! A CSV or TSV file: a trace, with threads and operations, or any log with a column of names.

use anyhow::{Context, ensure};
use csv::StringRecord;
use internlab_strategies::recorder::trace::write_quoted;

use super::header::{Header, bare, csv_reader};
use super::summary::listed;
use super::text::{BYTE_ORDER_MARK, error_at};
use super::{Summary, Text};
use crate::workload::limits::{LimitError, MAX_THREADS};
use crate::workload::{Builder, Op};

pub(super) fn read(
    text: Text,
    column: Option<&str>,
    delimiter: u8,
    out: &mut Builder,
) -> anyhow::Result<Summary> {
    let (text, mut is_cut_off) = text.into_valid_lines()?;
    let header = Header::find(&text, column, delimiter)?;
    let (mut reader, offset) = (header.rows(&text)?, header.offset);
    let skips_empty = column.is_some() && header.is_log;
    let mut trace = Trace { header, skips_empty, ..Trace::default() };

    let mut cells = StringRecord::new();
    let mut end = offset + reader.position().byte() as usize;
    while reader.read_record(&mut cells)? {
        let start = std::mem::replace(&mut end, offset + reader.position().byte() as usize);
        let written = text[start..end].trim_start_matches(['\r', '\n']);
        let start = end - written.len();
        // A row starts with a byte-order mark where another file was appended.
        let (marked, written) = (written, written.trim_start_matches(BYTE_ORDER_MARK));
        if written.len() < marked.len() {
            csv_reader(written, trace.header.delimiter).read_record(&mut cells)?;
        }
        if trace.header.is_blank_or_repeated(&cells, marked) {
            continue;
        } else if end == text.len() && trace.is_cut_off(&cells, written) {
            is_cut_off = true;
        } else {
            trace.add(&cells, written, out).map_err(|cause| error_at(&text, start, cause))?;
        }
    }
    // What is fine in one name is probably not meant in all of them.
    let cause = "the name is empty in every row; choose another column with --column";
    ensure!(trace.empty < trace.rows.max(1), cause);
    let cause = "every name has a space beside its delimiter; remove the spaces, or quote the \
        names if they are meant";
    ensure!(trace.padded < trace.unquoted.max(1) || trace.header.headings.len() == 1, cause);

    let Header { headings, name, thread, op, .. } = trace.header;
    let mut summary = Summary::new(format!("read names from `{}`", headings[name]));
    for (column, what) in [(thread, "threads"), (op, "operations")] {
        column.inspect(|&at| summary.clause(&format!("{what} from `{}`", headings[at])));
    }
    let ignored = (0..headings.len()).filter(|&at| ![Some(name), thread, op].contains(&Some(at)));
    let ignored = listed(ignored.map(|at| &headings[at]).filter(|it| !it.is_empty()));
    if !ignored.is_empty() {
        summary.clause(&format!("ignored {ignored}"));
    }
    summary.count("skipped {} with no name", if skips_empty { trace.empty } else { 0 }, "row");
    summary.cut_off(is_cut_off);
    Ok(summary)
}

/// What the rows so far were like.
#[derive(Default)]
struct Trace {
    header: Header,
    skips_empty: bool,
    /// The number of cells in the first row.
    width: Option<usize>,
    threads: foldhash::HashMap<String, u64>,
    /// Whether threads go by numbers rather than names. The first row decides.
    numbered_threads: Option<bool>,
    rows: usize,
    /// How many names have no quotes, and how many of those are empty or have a space at an end.
    unquoted: usize,
    empty: usize,
    padded: usize,
    rewritten: Vec<u8>,
}

impl Trace {
    fn add(&mut self, row: &StringRecord, written: &str, out: &mut Builder) -> anyhow::Result<()> {
        let is_misquoted = self.header.is_spaced && row.iter().any(|cell| cell.starts_with(" \""));
        ensure!(!is_misquoted, "a quote must come right after its delimiter; remove the space");
        // A cell under no heading is most likely the second half of an unquoted name, unless every
        // row ends in a delimiter.
        let (headings, width) = (self.header.headings.len(), *self.width.get_or_insert(row.len()));
        ensure!(
            (row.len() > headings) == (width > headings)
                && row.iter().skip(headings).all(str::is_empty),
            "the row has {} fields, unlike the rows above it; put quotes around any name with a \
             {:?} in it",
            row.len(),
            char::from(self.header.delimiter)
        );
        let is_quoted = self.is_name_quoted(row, written).context(
            "a quote is not closed where its field ends; put the whole field in quotes, and \
             double each quote inside it",
        )?;
        let cell = |column| row.get(column).unwrap_or_default();
        let mut name =
            row.get(self.header.name).context("the row ends before its name; complete it")?;
        self.rows += 1;
        if !is_quoted {
            name = name.strip_prefix(' ').filter(|_| self.header.is_spaced).unwrap_or(name);
            self.unquoted += 1;
            self.empty += usize::from(name.is_empty());
            self.padded += usize::from(name.starts_with(' ') || name.ends_with(' '));
            if name.is_empty() && self.skips_empty {
                return Ok(());
            }
        }
        let thread = self.header.thread.map(|at| self.thread_id(cell(at))).transpose()?;
        if thread == Some(MAX_THREADS as u64) {
            ensure!(self.header.is_log, LimitError::Threads);
            self.header.thread = None;
            out.forget_threads();
        }
        let op = self.header.op.map_or(Ok(Op::Intern), |at| parse_op(cell(at)))?;
        Ok(out.push(name, op, self.header.thread.and(thread))?)
    }

    /// `None` if writing the row again would not give `written`. The `csv` crate forgives a stray
    /// quote, by dropping it or by reading on to the next one, and either would lose names.
    fn is_name_quoted(&mut self, row: &StringRecord, written: &str) -> Option<bool> {
        let (mut rest, mut is_quoted) = (written.as_bytes(), false);
        for (column, cell) in row.iter().enumerate() {
            let mut length = cell.len();
            if rest.starts_with(b"\"") {
                is_quoted |= column == self.header.name;
                self.rewritten.clear();
                write_quoted(cell, &mut self.rewritten);
                length = rest.starts_with(&self.rewritten).then_some(self.rewritten.len())?;
            }
            rest = rest.get(length + 1..).unwrap_or_default();
        }
        Some(is_quoted)
    }

    /// Whether the file's last row stops short, as it may if a program is still writing it.
    fn is_cut_off(&mut self, row: &StringRecord, written: &str) -> bool {
        let Some(width) = self.width.filter(|_| !written.contains(['\r', '\n'])) else {
            return false;
        };
        let last = row.len() - 1;
        row.len() < width
            || self.is_name_quoted(row, written).is_none()
            || (Some(last) == self.header.op && parse_op(&row[last]).is_err())
            || (last == self.header.name && written.ends_with(char::from(self.header.delimiter)))
    }

    /// A thread is a number, a pointer or a name. In a trace, a word among numbers is a total.
    fn thread_id(&mut self, cell: &str) -> anyhow::Result<u64> {
        let cell = cell.trim_ascii();
        if let Some(&id) = self.threads.get(cell) {
            return Ok(id);
        }
        let numbered = cell.starts_with(|first: char| first.is_ascii_digit())
            || cell.bytes().all(|byte| byte.is_ascii_hexdigit());
        let is_alike = numbered == *self.numbered_threads.get_or_insert(numbered);
        let is_log = self.header.is_log;
        ensure!(is_log || !cell.is_empty(), "the thread is empty; fill it in, or drop the column");
        let cause = "is unlike those above; use all numbers or all names";
        ensure!(is_log || is_alike, "the thread {cell:?} {cause}");
        let id = self.threads.len() as u64;
        Ok(*self.threads.entry(cell.to_owned()).or_insert(id))
    }
}

fn parse_op(cell: &str) -> anyhow::Result<Op> {
    let advice = "write intern, find, resolve or release. If this is a log with operations of its \
        own, rename that column";
    let op = Op::named(cell).or_else(|| Op::named(bare(cell)));
    op.with_context(|| format!("the op is {cell:?}; {advice}"))
}
