//! Everything that reads saved results: the page and its charts, the ranking, the recommendation
//! and the comparison of two runs.
//!
//! It reads `results.csv` and `run.json` alone, and knows no contestant by name. Rows are gathered
//! into `cells`, each of the `studies` puts its questions to them, and `page` lays out the answers.

mod appendix;
mod cells;
mod compare;
mod constraints;
mod engines;
mod labels;
mod output;
mod overview;
mod page;
mod plots;
mod queries;
mod ranking;
mod recommendation;
mod scores;
mod section;
mod studies;
mod table;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub use crate::chart::register_font;
use crate::printable::printable;
use crate::results::Run;
use cells::Cells;
pub use compare::Comparison;
pub use constraints::Constraints;
use ranking::Ranking;
use recommendation::Recommendation;
use section::Section;

/// The page's sections after the first screen, in order.
const SECTIONS: &[Section] = &[
    studies::workloads::SECTION,
    studies::replay::SECTION,
    studies::hashing::SECTION,
    studies::contention::SECTION,
    studies::events::SECTION,
    studies::memory::SECTION,
    studies::latency::SECTION,
    engines::SECTION,
    appendix::SECTION,
];

/// One run, and what follows from it under a user's constraints.
struct Findings<'a> {
    /// Tells the run from the others on the page; empty if it is alone.
    name: String,
    cells: Cells<'a>,
    ranking: Ranking<'a>,
    recommendation: Recommendation,
}

/// Writes the report of the runs saved in `folders` into `out`, and prints
/// each run's ranking and recommendation, and the page's path.
///
/// # Errors
/// If a run cannot be read, or if writing would replace a user's file or another run's report.
pub fn publish(folders: &[impl AsRef<Path>], out: &Path, constraints: &Constraints) -> Result<()> {
    let folders: Vec<_> = folders.iter().map(AsRef::as_ref).collect();
    let runs: Vec<_> = folders.iter().map(|folder| Run::read(folder)).collect::<Result<_>>()?;
    let is_own_folder =
        matches!(folders[..], [only] if only.canonicalize().ok() == out.canonicalize().ok());
    ensure!(
        is_own_folder || !out.join("run.json").exists(),
        "{out:?} holds a run, and is kept for that run's own report; give --out another folder"
    );

    let findings = runs.iter().zip(&folders).zip(1..).map(|((run, folder), number)| {
        let cells = Cells::of(run);
        let ranking = Ranking::of(&cells, constraints);
        let recommendation = Recommendation::of(&cells, &ranking, constraints);
        let last_part = folder.components().next_back().into_iter().collect::<PathBuf>();
        let name = if runs.len() > 1 {
            format!("run {number} ({})", last_part.display())
        } else {
            String::new()
        };
        Findings { name, cells, ranking, recommendation }
    });
    let findings: Vec<_> = findings.collect();
    output::write(out, &page::files(&findings)?)?;

    let mut terminal = std::io::stdout().lock();
    for Findings { name, cells, ranking, recommendation } in &findings {
        let heading = format!("{name}: {}", appendix::machine(cells.info));
        writeln!(
            terminal,
            "{}\n\n{ranking}{recommendation}",
            printable(heading.trim_start_matches(": "))
        )?;
    }
    Ok(writeln!(terminal, "Report: {}", printable(&out.join(output::PAGE).to_string_lossy()))?)
}
