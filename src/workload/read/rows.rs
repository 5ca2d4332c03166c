//! Splits a trace into rows and cells, more strictly than the `csv` crate does alone.

use anyhow::{Context, ensure};
use csv::StringRecord;

use super::header::Header;

pub(super) fn csv_reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The rows below the header, without the empty ones and repeats of the header.
pub(super) struct Rows<'a> {
    text: &'a str,
    header: &'a Header,
    reader: csv::Reader<&'a [u8]>,
    cells: StringRecord,
}

pub(super) struct Row<'a> {
    pub offset: usize,
    /// The row as it is written, with its line ending.
    written: &'a str,
    pub cells: &'a StringRecord,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, header: &'a Header) -> csv::Result<Self> {
        let mut reader = csv_reader(&text[header.offset..], header.delimiter);
        let mut cells = StringRecord::new();
        reader.read_record(&mut cells)?;
        Ok(Self { text, header, reader, cells })
    }

    pub(super) fn next(&mut self) -> csv::Result<Option<Row<'_>>> {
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

    pub(super) fn offset_of(mut self, index: usize) -> csv::Result<usize> {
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
    pub(super) fn cell(&self, column: usize, heading: &str) -> anyhow::Result<&str> {
        self.cells
            .get(column)
            .with_context(|| format!("the row ends before its {heading}; complete it"))
    }

    /// Whether the cell in `column` is quoted. This also refuses the stray quotes that the `csv`
    /// crate forgives, by dropping them or by reading on to the end of the file.
    pub(super) fn is_quoted(&self, column: usize) -> anyhow::Result<bool> {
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
