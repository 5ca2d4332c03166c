//! Findings and figures as the terminal shows them.

use std::path::Path;

use comfy_table::{CellAlignment, presets};

use super::advice::{Advice, if_freeing};
use super::standings::{Standings, single_threaded};
use super::{Findings, appendix};
use crate::analysis::{Cell, Cells};
use crate::chart::{Figure, Table, say};
use crate::printable::printable;
use crate::results::{ContestantInfo, Status};
use crate::studies::Study;
use crate::studies::sweep::SWEEP_TIME;

/// `table` in columns, and then an empty line.
pub(super) fn table(table: &Table) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(presets::NOTHING).set_header(table.headings.iter().map(|it| heading(it)));
    grid.add_rows(table.rows.iter().map(|row| row.cells.iter().map(|cell| printable(cell))));
    for (index, column) in grid.column_iter_mut().enumerate() {
        let is_words = index < table.word_columns;
        column.set_padding((0, 2)).set_cell_alignment(if is_words {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    if table.rows.is_empty() { String::new() } else { grid.trim_fmt() + "\n\n" }
}

/// A long heading takes two lines, which keeps the ranking narrow.
fn heading(text: &str) -> String {
    let mut text = printable(text);
    let middle =
        text.match_indices(' ').map(|(at, _)| at).min_by_key(|at| at.abs_diff(text.len() / 2));
    if let Some(at) = middle.filter(|_| text.len() > 13) {
        text.replace_range(at..=at, "\n");
    }
    text
}

/// `command` with the folder that this program was built from, if it is still there. The page
/// keeps the placeholder, since it may be sent to somebody else.
fn with_local_path(command: &str) -> String {
    let source = env!("CARGO_MANIFEST_DIR");
    match shlex::try_quote(source) {
        Ok(quoted) if Path::new(source).join("strategies").is_dir() => {
            command.replace("path/to/internlab", &quoted)
        }
        _ => command.to_owned(),
    }
}

/// Each of `texts` on a line of its own, and then an empty line.
pub(super) fn paragraph(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let lines: String = texts.into_iter().map(|text| printable(text.as_ref()) + "\n").collect();
    if lines.is_empty() { lines } else { lines + "\n" }
}

pub(super) fn figure(figure: Figure) -> String {
    paragraph([figure.question]) + &table(&figure.table) + &paragraph(figure.answer.lines())
}

/// The answers to a sweep, and then the ranking or, if there is none, each study's conclusion.
pub(super) fn findings(run: &Findings, studies: &[Study]) -> String {
    let heading = format!("{}: {}", run.name, appendix::source(run.cells.info));
    let answers = studies.iter().flat_map(|study| {
        let was_run = run.cells.info.plan.studies.iter().any(|name| name == study.name);
        let shown = if study.name == SWEEP_TIME.study {
            usize::MAX
        } else {
            usize::from(was_run && !run.has_ranking())
        };
        study.figures.questions.iter().filter_map(|question| question(&run.cells)).take(shown)
    });
    let answers = answers.map(|it| paragraph([it.question].into_iter().chain(it.answer.lines())));
    let ranking = run.has_ranking().then(|| ranking(run));
    [paragraph([heading.trim_start_matches(": ")]), paragraph(causes(&run.cells))]
        .into_iter()
        .chain(answers)
        .chain(ranking)
        .collect()
}

/// The first fault of each contestant, with its cause. A time-out counts if the user entered it.
fn causes(run: &Cells) -> Vec<String> {
    let cause = |who: &ContestantInfo| {
        let is_fault = |cell: &&Cell| match cell.status {
            Status::TimedOut => run.info.is_users(who),
            status => matches!(status, Status::Wrong | Status::Crashed),
        };
        let (status, place, note) = match &who.conformance_failure {
            Some(failure) => (failure.status, "conformance suite".to_owned(), &*failure.note),
            None => {
                let cell = run.iter().filter(is_fault).find(|cell| cell.contestant == who.name)?;
                let on = if cell.workload.is_empty() { "" } else { " on " };
                (
                    cell.status,
                    format!("{} study{on}{}", cell.experiment.study, cell.workload),
                    cell.note,
                )
            }
        };
        let note = note.lines().next().map(|line| format!(": {line}")).unwrap_or_default();
        Some(format!("{} {} in the {place}{note}", who.name, say::status(status)))
    };
    run.info.contestants.iter().filter_map(cause).collect()
}

/// The ranking, and below it, where it stays in view, the recommendation.
fn ranking(run: &Findings) -> String {
    let standings = Standings::of(&run.ranking, run.cells.info);
    let advice = Advice::of(&run.recommendation, &run.ranking, run.criteria);
    let alone =
        run.one_thread_ranking.as_ref().filter(|_| run.has_own_single_threaded()).map(|alone| {
            let alone = Standings::of(alone, run.cells.info).table;
            paragraph(["On one thread, with the single-threaded tables:"])
                + &table(&alone)
                + &paragraph(Some(alone.signs()).filter(|it| !it.is_empty()))
                + &paragraph(
                    standings.table.rows.first().map(|_| "Among those that threads can share:"),
                )
        });
    [
        alone.unwrap_or_default(),
        table(&standings.table),
        paragraph(&standings.notes),
        paragraph(advice.ruled_out.iter().map(|(name, why)| format!("Ruled out {name}: {why}."))),
        paragraph(&advice.doubts),
        paragraph([&(advice.verdict + ".")].into_iter().chain(&advice.grounds)),
        table(&advice.margins),
        paragraph(&advice.consequences),
        paragraph(
            advice.dependency.iter().map(|command| format!("    {}", with_local_path(command))),
        ),
        paragraph(advice.adoption.iter().map(|line| format!("    {line}"))),
        paragraph(run.if_freeing.as_ref().and_then(if_freeing)),
        paragraph(run.one_thread_ranking.iter().flat_map(|alone| single_threaded(run, alone))),
    ]
    .concat()
}
