//! Lines split by white space, such as the output of `nm`: one numbered field of each.

use anyhow::{Context, ensure};

use super::header::bare;
use super::{Summary, Text, list, text};
use crate::workload::Builder;

/// The number of a field: 1 is the first, and -1 the last.
#[derive(Clone, Copy)]
pub(super) struct Field(isize);

impl Field {
    pub(super) fn parse(column: &str) -> Option<Self> {
        column.trim().parse().ok().map(Self)
    }

    fn of(self, line: &str) -> Option<&str> {
        let (mut fields, skipped) = (line.split_ascii_whitespace(), self.0.unsigned_abs() - 1);
        if self.0 > 0 { fields.nth(skipped) } else { fields.nth_back(skipped) }
    }
}

/// Refuses the number of a field for a trace, where it could match a cell below the header.
pub(super) fn check_is_heading(trace: &str, column: Option<&str>) -> anyhow::Result<()> {
    let Some(number) = column.filter(|column| Field::parse(column).is_some()) else {
        return Ok(());
    };
    let header = text::lines(text::trim_start(trace)).next().unwrap_or_default().1;
    ensure!(
        header.split([',', '\t', ';', '|']).any(|cell| bare(cell) == number),
        "in CSV, --column takes a heading and not a number; the first line is `{header:.200}`"
    );
    Ok(())
}

pub(super) fn read(text: Text, column: &str, out: &mut Builder) -> anyhow::Result<Summary> {
    let field = Field::parse(column).context(
        "a list has no headings; give --column the number of a field, or pass --format csv",
    )?;
    ensure!(field.0 != 0, "fields are numbered from 1, and -1 is the last");
    let (text, is_cut_off) = text.into_valid_lines()?;
    let (mut short, mut titles, mut split) = (0, 0, false);
    list::for_each_line(&text, |line| {
        let line = line.trim_ascii();
        let is_one_field = Field(2).of(line).is_none();
        split |= !is_one_field;
        match field.of(line) {
            // `nm` writes `main.o:` above each file's symbols.
            Some(_) if is_one_field && line.ends_with(':') => titles += 1,
            Some(name) => out.intern(name)?,
            None => short += usize::from(!line.is_empty()),
        }
        Ok(())
    })?;
    let mut summary = Summary::new(format!("read field {} of each line", field.0));
    summary.count("skipped {} with too few fields", short, "line");
    summary.count("skipped {} ending in a colon", titles, "title");
    summary.cut_off(is_cut_off);
    if !split {
        summary.clause("no line has white space to split at; for commas, pass --format csv");
    }
    Ok(summary)
}
