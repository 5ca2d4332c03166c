//! The sortable tables under the charts.

use super::cells::{By, Cells};
use super::labels;
use crate::analysis::stats::Estimate;
use crate::chart::tags::Tags;
use crate::chart::text::number;

#[derive(Clone, Default)]
pub struct Table {
    pub headings: Vec<String>,
    /// How many columns, from the left, hold words. The rest hold numbers.
    pub word_columns: usize,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Default)]
pub struct TableRow {
    pub tags: Tags,
    pub cells: Vec<String>,
}

impl Table {
    /// An empty table, with columns of words and then columns of numbers.
    pub fn new(words: &[&str], numbers: &[&str]) -> Self {
        let headings = words.iter().chain(numbers).map(|&heading| heading.to_owned()).collect();
        Self { headings, word_columns: words.len(), rows: Vec::new() }
    }

    pub fn push(&mut self, tags: Tags, cells: impl IntoIterator<Item = String>) {
        self.rows.push(TableRow { tags, cells: cells.into_iter().collect() });
    }
}

/// `12.3 (11.9–13.0)`: the value first, which is what the page sorts by.
pub fn with_interval(estimate: Estimate) -> String {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(number);
    if low == high { value } else { format!("{value} ({low}–{high})") }
}

impl Cells<'_> {
    /// A row for each combination of `keys` and a column for each metric.
    pub fn table(&self, keys: &[By]) -> Table {
        let metrics: Vec<_> =
            self.groups(By::Metric).into_iter().map(|(metric, _)| metric).collect();
        let headings = keys.iter().map(|key| key.heading().to_owned());
        let mut table = Table {
            headings: headings.chain(metrics.iter().map(|metric| labels::metric(metric))).collect(),
            word_columns: keys
                .iter()
                .take_while(|key| !matches!(key, By::X(_) | By::Threads))
                .count(),
            rows: Vec::new(),
        };
        let split = |groups: Vec<Self>, key: &By| {
            groups.iter().flat_map(|group| group.groups(*key)).map(|(_, group)| group).collect()
        };
        for group in keys.iter().fold(vec![self.clone()], split) {
            let mut row = TableRow::default();
            for &key in keys {
                let label = group.label(key, 0);
                row.tags = row.tags.or(label.tags);
                row.cells.push(label.text);
            }
            row.cells.extend(metrics.iter().map(|metric| {
                let cells = group.metric(metric);
                let failure = || cells.failure().map_or("", |cell| cell.status.as_str()).to_owned();
                cells.estimate().map_or_else(failure, with_interval)
            }));
            table.rows.push(row);
        }
        table
    }
}
