//! The tables under the charts.

use plotters::style::RGBColor;

use super::tags::Tags;
use super::text::{interval, percent, with_interval};
use super::{labels, say};
use crate::analysis::{By, Cells};
use crate::results::Unit;
use crate::results::metrics::PASS_METRICS;

/// Columns of words, and then columns of numbers.
#[derive(Clone, Default)]
pub struct Table {
    pub(crate) headings: Vec<String>,
    pub(crate) word_columns: usize,
    pub(crate) rows: Vec<Row>,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub tags: Tags,
    pub cells: Vec<String>,
    /// The length, from 0 to 1, and the colour of a bar behind its first number.
    pub bar: Option<(f64, RGBColor)>,
}

impl Table {
    /// An empty table with these headings.
    pub fn new(words: &[&str], numbers: &[&str]) -> Self {
        let headings = words.iter().chain(numbers).map(|&heading| heading.to_owned()).collect();
        Self { headings, word_columns: words.len(), rows: Vec::new() }
    }

    /// A row for each combination of `keys` and a column for each metric. Whatever is not a key is
    /// averaged.
    pub fn of(cells: &Cells, keys: &[By]) -> Self {
        let metrics: Vec<_> =
            cells.groups(By::Metric).iter().filter_map(|it| Some(it.first()?.metric)).collect();
        let units = metrics.iter().map(|metric| {
            labels::quantity(cells, Some(metric))
                + if metric.unit == Unit::Nanoseconds { ", ns" } else { "" }
        });
        // Answers quote the mean of the two passes.
        let has_both_passes = metrics == PASS_METRICS;
        let mean = has_both_passes.then(|| "geometric mean of both".to_owned());
        let words = keys.iter().map(|key| labels::heading(cells, *key).to_owned());
        let mut table = Self {
            headings: words.chain(units).chain(mean).collect(),
            word_columns: keys.iter().take_while(|key| !matches!(key, By::X | By::Threads)).count(),
            rows: Vec::new(),
        };
        for group in cells.split(keys) {
            let (mut tags, mut texts) = (Tags::default(), Vec::new());
            for label in keys.iter().map(|key| labels::of(&group, *key, 0)) {
                tags = tags.or(label.tags);
                texts.push(label.text);
            }
            let columns = metrics.iter().map(|metric| group.metric(metric));
            texts
                .extend(columns.chain(has_both_passes.then(|| group.clone())).map(|it| entry(&it)));
            table.push_tagged(tags, texts);
        }
        table
    }

    /// What the signs after the contestants' names mean.
    pub(crate) fn signs(&self) -> String {
        labels::explain_signs(self.rows.iter().flat_map(|row| &row.cells).map(String::as_str))
    }

    /// Adds a row.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.push_tagged(Tags::default(), cells);
    }

    pub(crate) fn push_tagged(&mut self, tags: Tags, cells: impl IntoIterator<Item = String>) {
        self.rows.push(Row { tags, cells: cells.into_iter().collect(), bar: None });
    }
}

/// The value of `cells` with its interval, or why they have none.
pub(crate) fn entry(cells: &Cells) -> String {
    let is_share = cells.first().is_some_and(|cell| cell.metric.unit == Unit::Share);
    match cells.estimate() {
        Some(share) if is_share => interval(share, percent),
        Some(value) => with_interval(value),
        None => say::failure(cells).to_owned(),
    }
}

/// A number and the brackets that follow it, which the page sets smaller.
pub(crate) fn split_detail(cell: &str) -> Option<(&str, &str)> {
    let (value, detail) = cell.split_at(cell.find(" (")?);
    value.starts_with(|first: char| first.is_ascii_digit()).then_some((value, detail.trim_start()))
}
