//! What users read: the page and its charts, the terminal's text, and the same findings as JSON.
//!
//! It reads `results.csv` and `run.json` alone, and knows no contestant by name. The
//! [`analysis`](crate::analysis) decides, each study's figures answer its questions, and this module
//! puts the outcome into words and lays it out.

mod advice;
mod appendix;
mod comparison;
mod findings;
mod output;
mod overview;
mod packed;
mod page;
mod standings;
mod terminal;
mod views;
mod workloads;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::analysis::compare::{Comparison, Verdict};
use crate::analysis::{Cells, Criteria};
pub use crate::chart::register_font;
use crate::printable::printable;
use crate::results::{Experiment, Run};
use crate::studies::{Study, scorecard};
use findings::Findings;

/// What a report is judged by, and how it is printed.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// Print the ranking and the recommendation as JSON, and nothing else, on standard output
    #[arg(long)]
    pub json: bool,
    /// What to judge by, and what the recommended interner must satisfy.
    #[command(flatten)]
    pub criteria: Criteria,
}

/// Writes the report of the runs saved in `folders` into `out`, with the figures of `studies`, and
/// prints each run's ranking and recommendation, and the page's path.
///
/// # Errors
/// If a run cannot be read, if it lacks a workload or pattern that `options` name, or if writing
/// would replace a user's file or another run's report.
pub fn publish(
    folders: &[impl AsRef<Path>],
    out: &Path,
    studies: &[Study],
    options: &Options,
) -> Result<()> {
    let folders: Vec<_> = folders.iter().map(AsRef::as_ref).collect();
    let runs: Vec<_> = folders.iter().map(|folder| read(folder, studies)).collect::<Result<_>>()?;
    let is_own_folder =
        matches!(folders[..], [only] if only.canonicalize().ok() == out.canonicalize().ok());
    ensure!(
        is_own_folder || !out.join("run.json").exists(),
        "{out:?} holds a run, and is kept for that run's own report; give --out another folder"
    );

    let findings = runs.iter().zip(&folders).zip(1..).map(|((run, folder), number)| {
        let last_part = folder.components().next_back().into_iter().collect::<PathBuf>();
        let name = (runs.len() > 1).then(|| format!("run {number} ({})", last_part.display()));
        let cells = Cells::of(run, experiments(studies));
        Findings::of(run, cells, folder, name.unwrap_or_default(), &options.criteria)
    });
    let findings: Vec<_> = findings.collect::<Result<_>>()?;
    output::write(out, &page::files(&findings, studies)?)?;

    let page = printable(&out.join(output::PAGE).to_string_lossy());
    match (options.json, &findings[..]) {
        (true, [only]) => print_json(only),
        (true, several) => print_json(&several),
        (false, all) => print(&format!(
            "{}Report: {page}\n",
            all.iter().map(|run| terminal::findings(run, studies)).collect::<String>()
        )),
    }
}

/// Prints how `DefaultInterner` stands against its targets in the run saved in `folder`.
///
/// # Errors
/// If the run cannot be read.
pub fn scorecard(folder: &Path, studies: &[Study], json: bool) -> Result<()> {
    let run = read(folder, studies)?;
    let cells = Cells::of(&run, experiments(studies));
    if json {
        let targets = scorecard::targets(&cells);
        return print_json(
            &serde_json::json!({ "provisional": run.info.is_provisional(), "targets": targets }),
        );
    }
    // The targets come last, where a terminal leaves them in view.
    let figures = scorecard::QUESTIONS.iter().rev().filter_map(|question| question(&cells));
    let figures = figures.chain(appendix::failures(&cells).filter(|it| !it.table.rows.is_empty()));
    print(&format!(
        "{}\n\n{}",
        printable(&appendix::source(&run.info)),
        figures.map(terminal::figure).collect::<String>()
    ))
}

/// Prints what changed between the runs saved in `old` and `new` by more than the share `threshold`.
pub(crate) fn compare(
    [old, new]: [&Path; 2],
    studies: &[Study],
    threshold: f64,
    json: bool,
) -> Result<Verdict> {
    let (old, new) = (read(old, studies)?, read(new, studies)?);
    let found = Comparison::of(&old, &new, &experiments(studies).collect::<Vec<_>>(), threshold);
    if json {
        print_json(&found)
    } else {
        print(&comparison::text(&found, [&old.info, &new.info]))
    }?;
    Ok(found.verdict)
}

fn read(folder: &Path, studies: &[Study]) -> Result<Run> {
    let run = Run::read(folder)?;
    run.check_values(experiments(studies)).with_context(|| format!("cannot use {folder:?}"))?;
    Ok(run)
}

fn experiments(studies: &[Study]) -> impl Iterator<Item = &'static Experiment> {
    studies.iter().flat_map(|study| study.experiments).copied()
}

fn print_json(value: &impl Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// A reader that leaves early, as `head` does, has all that it wants.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
