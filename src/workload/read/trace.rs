//! A CSV or TSV trace: a name in each row, with its thread and operation if they were recorded.

use anyhow::{bail, ensure};

use super::header::Header;
use super::rows::{Row, Rows};
use super::{Reading, error_at};
use crate::workload::{Builder, Op};

pub(super) fn read(text: &str, column: &str, delimiter: u8) -> anyhow::Result<Reading> {
    let header = Header::find(text, column, delimiter)?;
    let mut trace = Trace::new(&header);
    let mut rows = Rows::new(text, &header)?;
    while let Some(row) = rows.next()? {
        trace.add(&row).map_err(|cause| error_at(text, row.offset, cause))?;
    }
    let doubt = trace.doubt();

    let mut account = format!("read as a trace, with names in column {}", header.name + 1);
    for (column, what) in [(header.thread, "threads"), (header.op, "operations")] {
        if let Some(index) = column {
            account += &format!(", {what} in column {}", index + 1);
        }
    }
    let reading = Reading::new(trace.out, account)?;

    if let Some(cause) = doubt {
        bail!(error_at(text, Rows::new(text, &header)?.offset_of(0)?, cause));
    }
    Ok(reading)
}

/// The operations read so far.
struct Trace<'a> {
    header: &'a Header,
    out: Builder,
    thread_ids: foldhash::HashMap<String, u64>,
    rows: usize,
    /// How many names have no quotes, and how many of those are empty or have a space at an end.
    unquoted: usize,
    empty: usize,
    padded: usize,
    /// Whether threads go by numbers rather than names. The first row decides.
    numbered_threads: Option<bool>,
    /// Whether rows end in a delimiter that the header lacks. The first row decides.
    trailing_delimiter: Option<bool>,
}

impl<'a> Trace<'a> {
    fn new(header: &'a Header) -> Self {
        Self {
            header,
            out: Builder::default(),
            thread_ids: foldhash::HashMap::default(),
            rows: 0,
            unquoted: 0,
            empty: 0,
            numbered_threads: None,
            padded: 0,
            trailing_delimiter: None,
        }
    }

    fn add(&mut self, row: &Row<'_>) -> anyhow::Result<()> {
        let quoted = row.is_quoted(self.header.name)?;
        self.check_width(row)?;
        let name = row.cell(self.header.name, "name")?;
        let op = self.header.op.map(|column| parse_op(row.cell(column, "op")?)).transpose()?;
        let thread = self.header.thread.map(|column| self.thread_id(row.cell(column, "thread")?));
        self.rows += 1;
        if !quoted {
            self.unquoted += 1;
            self.empty += usize::from(name.is_empty());
            self.padded += usize::from(name.starts_with(' ') || name.ends_with(' '));
        }
        Ok(self.out.push(name, op.unwrap_or_default(), thread.transpose()?)?)
    }

    /// What is fine in one name, but in all of them is probably not meant.
    fn doubt(&self) -> Option<&'static str> {
        if self.empty == self.rows {
            Some("the name is empty in every row; choose another column with --column")
        } else if self.padded == self.unquoted && self.padded > 0 && self.header.headings.len() > 1
        {
            Some(
                "every name has a space beside its delimiter; remove the spaces, or quote the \
                 names if they are meant",
            )
        } else {
            None
        }
    }

    /// A cell under no heading is most likely the second half of an unquoted name.
    fn check_width(&mut self, row: &Row<'_>) -> anyhow::Result<()> {
        let (cells, headings) = (row.cells.len(), self.header.headings.len());
        let longer = cells > headings;
        let consistent = longer == *self.trailing_delimiter.get_or_insert(longer);
        ensure!(
            consistent && (headings..cells).all(|column| row.cells[column].is_empty()),
            "the row has {cells} fields, unlike the rows above it; put quotes around any name \
             with a {:?} in it",
            char::from(self.header.delimiter)
        );
        Ok(())
    }

    /// A thread is a number, a pointer or a name. A word among numbers is a total or a gap.
    fn thread_id(&mut self, cell: &str) -> anyhow::Result<u64> {
        let cell = cell.trim_ascii();
        if let Some(&id) = self.thread_ids.get(cell) {
            return Ok(id);
        }
        ensure!(!cell.is_empty(), "the thread is empty; give every row one, or drop the column");
        let numbered = cell.starts_with(|first: char| first.is_ascii_digit())
            || cell.bytes().all(|byte| byte.is_ascii_hexdigit());
        ensure!(
            numbered == *self.numbered_threads.get_or_insert(numbered),
            "the thread {cell:?} is unlike those above it; use all numbers or all names"
        );
        let id = self.thread_ids.len() as u64;
        self.thread_ids.insert(cell.to_owned(), id);
        Ok(id)
    }
}

fn parse_op(cell: &str) -> anyhow::Result<Op> {
    match Op::ALL.into_iter().find(|op| cell.trim_ascii().eq_ignore_ascii_case(op.as_str())) {
        Some(op) => Ok(op),
        None => bail!("the op is {cell:?}; write intern, find, resolve or release"),
    }
}
