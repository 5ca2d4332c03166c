//! What a study contributes to the page: questions, each with an answer, a chart and the numbers.

use super::cells::Cells;
use super::table::Table;
use crate::chart::Chart;

/// One question.
pub struct Figure {
    /// Names the chart's files and the page's anchor, so it is unique: `study-subject`.
    pub id: &'static str,
    pub question: &'static str,
    /// Computed from the rows, never written in advance.
    pub answer: String,
    /// Without a chart, the table is shown open.
    pub chart: Option<Chart>,
    pub table: Table,
}

/// Makes a figure from all the cells of a run, or nothing if the run did not measure its subject.
pub type Question = fn(&Cells) -> Option<Figure>;

/// A heading of the page and its questions, in order.
pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub introduction: &'static str,
    pub questions: &'static [Question],
}
