//! What a study contributes to the page: questions, each with an answer, a chart and the numbers.

use super::{Chart, Table};
use crate::analysis::Cells;

/// One question, answered.
pub struct Figure {
    /// Names the chart's files and the page's anchor, so it is unique: `study-subject`.
    pub id: &'static str,
    /// Its heading.
    pub question: &'static str,
    /// Computed from the rows, never written in advance. Each line is a paragraph.
    pub answer: String,
    /// Without a chart, the table is shown open.
    pub chart: Option<Chart>,
    /// The numbers.
    pub table: Table,
}

/// Makes a figure from all the cells of a run, or nothing if the run did not measure its subject.
pub type Question = fn(&Cells) -> Option<Figure>;

/// A study's part of the page.
#[derive(Clone, Copy, Debug)]
pub struct Section {
    /// Its heading.
    pub title: &'static str,
    /// What was measured, and the terms that its figures use.
    pub introduction: &'static str,
    /// The first that has an answer opens the section and gives its conclusion; the rest are folded.
    pub questions: &'static [Question],
}
