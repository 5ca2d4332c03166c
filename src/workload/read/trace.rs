//! A CSV or TSV trace: a name in each row, with its thread and operation if they were recorded.

use anyhow::{Context, bail, ensure};
use csv::StringRecord;

use super::header::Header;
use super::{Reading, error_at};
use crate::workload::{Builder, Op, Workload};

pub(super) fn read(text: &str, column: &str, delimiter: u8) -> anyhow::Result<Reading> {
    let header = Header::find(text, column, delimiter)?;
    let mut trace = Trace::new(&header);
    let mut rows = Rows::new(text, &header)?;
    while let Some(row) = rows.next()? {
        trace.add(&row).map_err(|cause| error_at(text, row.offset, cause))?;
    }
    let (rows_read, padded) = (trace.rows, trace.padded);

    let mut account = format!("read as a trace, with names in column {}", header.name + 1);
    for (column, what) in [(header.thread, "threads"), (header.op, "operations")] {
        if let Some(index) = column {
            account += &format!(", {what} in column {}", index + 1);
        }
    }
    let reading = Reading::new(trace.out, account)?;

    let fault = if padded == rows_read && header.headings.len() > 1 {
        let cause = "every name has a space beside its delimiter; remove the spaces, or quote the \
            names if they are meant";
        Some((0, cause))
    } else {
        let cause = "this resolves a name that no earlier row interns; record from the start of \
            the program, or add the intern";
        first_early_resolve(&reading.workload).map(|index| (index, cause))
    };
    match fault {
        Some((index, cause)) => {
            Err(error_at(text, Rows::new(text, &header)?.offset_of(index)?, cause))
        }
        None => Ok(reading),
    }
}

pub(super) fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The rows below the header, without the empty ones and repeats of the header.
struct Rows<'a> {
    text: &'a str,
    header: &'a Header,
    reader: csv::Reader<&'a [u8]>,
    cells: StringRecord,
}

struct Row<'a> {
    offset: usize,
    /// The row as it is written, with its line ending.
    written: &'a str,
    cells: &'a StringRecord,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, header: &'a Header) -> csv::Result<Self> {
        let mut reader = csv_reader(&text[header.offset..], header.delimiter);
        let mut cells = StringRecord::new();
        reader.read_record(&mut cells)?;
        Ok(Self { text, header, reader, cells })
    }

    fn next(&mut self) -> csv::Result<Option<Row<'_>>> {
        loop {
            let start = self.offset();
            if !self.reader.read_record(&mut self.cells)? {
                return Ok(None);
            }
            let end = self.offset();
            let written = self.text[start..end].trim_start_matches(['\r', '\n']);
            if !self.is_empty(written) && !self.repeats_header() {
                return Ok(Some(Row { offset: end - written.len(), written, cells: &self.cells }));
            }
        }
    }

    fn offset_of(mut self, index: usize) -> csv::Result<usize> {
        for _ in 0..index {
            self.next()?;
        }
        Ok(self.next()?.map_or(0, |row| row.offset))
    }

    fn offset(&self) -> usize {
        self.header.offset + self.reader.position().byte() as usize
    }

    /// A lone quoted cell is a name even if it is blank: that is how the empty name is written.
    fn is_empty(&self, written: &str) -> bool {
        self.cells.as_slice().trim_ascii_start().is_empty()
            && !(self.header.headings.len() == 1 && written.starts_with('"'))
    }

    /// As happens where traces are joined end to end.
    fn repeats_header(&self) -> bool {
        let repeats = |column: usize| {
            let cell = self.cells.get(column).unwrap_or_default().trim_start_matches('\u{feff}');
            cell.trim_ascii().eq_ignore_ascii_case(&self.header.headings[column])
        };
        self.header.op.or(self.header.thread).is_some_and(repeats) && repeats(self.header.name)
    }
}

impl Row<'_> {
    fn cell(&self, column: usize, heading: &str) -> anyhow::Result<&str> {
        self.cells
            .get(column)
            .with_context(|| format!("the row ends before its {heading}; complete it"))
    }

    /// Whether the cell in `column` is quoted. This also refuses the stray quotes that the `csv`
    /// crate forgives, by dropping them or by reading on to the end of the file.
    fn is_quoted(&self, column: usize) -> anyhow::Result<bool> {
        if !self.written.as_bytes().contains(&b'"') {
            return Ok(false);
        }
        let mut rest = self.written.as_bytes();
        let mut quoted = false;
        for (index, cell) in self.cells.iter().enumerate() {
            let mut length = cell.len();
            if let [b'"', inside @ ..] = rest {
                let mut inside = inside.iter().copied();
                let same = cell.bytes().all(|byte| {
                    inside.next() == Some(byte) && (byte != b'"' || inside.next() == Some(b'"'))
                });
                ensure!(
                    same && inside.next() == Some(b'"'),
                    "a quote is not closed where its field ends; put the whole field in quotes, \
                     and double each quote inside it"
                );
                length = rest.len() - inside.len();
                quoted |= index == column;
            }
            rest = rest.get(length + 1..).unwrap_or_default();
        }
        Ok(quoted)
    }
}

/// The operations read so far.
struct Trace<'a> {
    header: &'a Header,
    out: Builder,
    thread_ids: foldhash::HashMap<String, u64>,
    rows: usize,
    /// The rows whose unquoted name starts or ends with a space.
    padded: usize,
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
        self.padded += usize::from(!quoted && (name.starts_with(' ') || name.ends_with(' ')));
        Ok(self.out.push(name, op.unwrap_or_default(), thread.transpose()?)?)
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

    /// Any text will do for a thread: a number, a pointer, a name.
    fn thread_id(&mut self, cell: &str) -> anyhow::Result<u64> {
        let cell = cell.trim_ascii();
        if let Some(&id) = self.thread_ids.get(cell) {
            return Ok(id);
        }
        ensure!(!cell.is_empty(), "the thread is empty; give every row one, or drop the column");
        let id = self.thread_ids.len() as u64;
        self.thread_ids.insert(cell.to_owned(), id);
        Ok(id)
    }
}

fn parse_op(cell: &str) -> anyhow::Result<Op> {
    match Op::ALL.into_iter().find(|op| cell.trim_ascii().eq_ignore_ascii_case(op.as_str())) {
        Some(op) => Ok(op),
        None => bail!("the op is {cell:?}; write intern, find or resolve"),
    }
}

/// The index of the first resolve of a name that has not been interned by then.
fn first_early_resolve(workload: &Workload) -> Option<usize> {
    let ops = workload.ops().filter(|ops| ops.contains(&Op::Resolve))?;
    let mut interned = foldhash::HashSet::default();
    workload.names().zip(ops).position(|(name, op)| {
        if *op == Op::Intern {
            interned.insert(name);
        }
        *op == Op::Resolve && !interned.contains(name)
    })
}
