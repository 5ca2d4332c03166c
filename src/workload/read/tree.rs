//! A directory: its files in order of name, read in parallel and joined in that order.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use rayon::prelude::*;

use super::foreign::{self, NotSource};
use super::summary::{Summary, counted};
use super::walk::{self, Listing, Status};
use super::{ReadOptions, ReadOutcome, Text, json, text};
use crate::workload::format::{self, Format};
use crate::workload::scan::Language;
use crate::workload::{Builder, Workload};

/// Limits are checked between batches, so a tree that is far too large is refused early.
const BATCH_FILES: usize = 512;
/// How many unreadable files, and how many other kinds of file, the summary names.
const NAMED_FAULTS: usize = 10;
const NAMED_KINDS: usize = 6;
/// The summary names a file that gives more than one in this many of the operations.
const DOMINANT_PART: usize = 5;

pub(super) fn read(root: &Path, options: &ReadOptions) -> anyhow::Result<ReadOutcome> {
    let format =
        options.format.unwrap_or(if options.values { Format::Json } else { Format::Source });
    ensure!(
        matches!(format, Format::Source | Format::Json),
        "a directory is read as source or JSON; name each list or trace in it as its own input"
    );
    options.check_format(format, true)?;
    let listing = walk::list(root, options)?;

    let mut tally = Tally { faults: listing.faults.clone(), ..Tally::default() };
    let mut files = Vec::new();
    for (path, status) in &listing.files {
        match (status, is_wanted(path, format, options)) {
            (Status::Included, true) => files.push(path),
            (Status::Included, false) => {
                let kind = format::extension(path).map(|extension| format!(".{extension}"));
                *tally
                    .other_kinds
                    .entry(kind.unwrap_or("with no extension".into()))
                    .or_default() += 1;
            }
            (Status::SymbolicLink, _) if path.is_dir() => tally.left_out.push((path, *status)),
            (_, true) => tally.left_out.push((path, *status)),
            (_, false) => {}
        }
    }

    let read_batch = |batch: &[&PathBuf]| -> Vec<_> {
        batch.par_iter().map(|path| read_file(path, format, options)).collect()
    };
    let (mut out, mut batches) = (Builder::default(), files.chunks(BATCH_FILES).peekable());
    let mut results = batches.peek().map(|batch| read_batch(batch)).unwrap_or_default();
    while let Some(batch) = batches.next() {
        // Joining is one thread's work, so the others read ahead meanwhile.
        let join = || {
            batch.iter().zip(results).try_for_each(|(path, result)| {
                tally.add(path.strip_prefix(root).unwrap_or(path), result, &mut out)
            })
        };
        let next = batches.peek().copied().unwrap_or_default();
        let (joined, next_results) = rayon::join(join, || read_batch(next));
        joined?;
        results = next_results;
    }
    ReadOutcome::new(out, &tally.summary(format, &listing))
}

fn is_wanted(path: &Path, format: Format, options: &ReadOptions) -> bool {
    let is_language = |wanted: &Language| {
        format::extension(path).is_some_and(|extension| wanted.extensions.contains(&&*extension))
    };
    Format::of_path(path) == Some(format) && options.language.is_none_or(is_language)
}

/// The file's names, and whether any of its records were skipped.
fn read_file(
    path: &Path,
    format: Format,
    options: &ReadOptions,
) -> anyhow::Result<(Workload, bool)> {
    let text = Text::read(text::open(path)?, path, false, options.encoding)?;
    let mut out = Builder::default();
    let skipped = if format == Format::Json {
        json::read(text, options.wanted_from_json(), &mut out)?.has_counts()
    } else {
        let language = options.language_of(path)?;
        foreign::check_source(&text.text, path, language)?;
        super::scan_source(&text, path, language, &mut out)?;
        false
    };
    Ok((out.finish(""), skipped))
}

/// What became of a tree's files.
#[derive(Default)]
struct Tally<'a> {
    /// Each file that was read, and how many names it gave.
    operations: Vec<(&'a Path, usize)>,
    with_skipped_lines: usize,
    other_kinds: BTreeMap<String, usize>,
    /// For each thing that files turned out to be, their number and the first of them.
    not_source: BTreeMap<&'static str, (usize, &'a Path)>,
    faults: Vec<String>,
    /// Files that would have been read.
    left_out: Vec<(&'a Path, Status)>,
}

impl<'a> Tally<'a> {
    fn add(
        &mut self,
        path: &'a Path,
        result: anyhow::Result<(Workload, bool)>,
        out: &mut Builder,
    ) -> anyhow::Result<()> {
        match result {
            Ok((names, has_skipped_lines)) => {
                out.append(&names)?;
                self.operations.push((path, names.len()));
                self.with_skipped_lines += usize::from(has_skipped_lines);
            }
            Err(fault) => match fault.downcast_ref::<NotSource>() {
                Some(other) => self.not_source.entry(other.actual()).or_insert((0, path)).0 += 1,
                None => self.faults.push(format!("{}: {fault:#}", path.display())),
            },
        }
        Ok(())
    }

    fn summary(&self, format: Format, listing: &Listing) -> Summary {
        let kind = if format == Format::Json { "JSON file" } else { "source file" };
        let skipped = self.other_kinds.values().sum::<usize>()
            + self.not_source.values().map(|&(count, _)| count).sum::<usize>()
            + self.faults.len();
        let read = counted(self.operations.len(), kind);
        let mut summary = Summary::new(format!("read {read}, skipped {skipped}"));
        summary.count(
            "{} had a cut-off line, or records with no such value",
            self.with_skipped_lines,
            "file",
        );
        if format == Format::Source
            && self.operations.is_empty()
            && self.other_kinds.contains_key(".json")
        {
            summary.clause("`--format json` reads JSON files");
        }
        self.describe_skipped(&mut summary);
        self.describe_left_out(listing, kind, &mut summary);
        for pattern in &listing.idle_patterns {
            summary.detail(&format!("--exclude {pattern} matches no file"));
        }
        let total: usize = self.operations.iter().map(|&(_, operations)| operations).sum();
        for &(path, operations) in &self.operations {
            if operations * DOMINANT_PART > total && self.operations.len() > 1 {
                summary.detail(&format!(
                    "{} gives {:.0}% of the operations; if it is minified or generated, --exclude it",
                    path.display(),
                    100.0 * operations as f64 / total as f64
                ));
            }
        }
        summary
    }

    fn describe_skipped(&self, summary: &mut Summary) {
        let mut kinds: Vec<_> = self.other_kinds.iter().collect();
        kinds.sort_by_key(|&(_, count)| Reverse(count));
        let named: Vec<_> =
            kinds.iter().take(NAMED_KINDS).map(|(kind, n)| format!("{n} {kind}")).collect();
        if !named.is_empty() {
            let more = if kinds.len() > NAMED_KINDS { " and more" } else { "" };
            summary.detail(&format!("skipped files of other kinds: {}{more}", named.join(", ")));
        }
        for (actual, (count, first)) in &self.not_source {
            let files = counted(*count, "file");
            summary.detail(&format!(
                "skipped {files} found to be {actual}, such as {}",
                first.display()
            ));
        }
        for fault in self.faults.iter().take(NAMED_FAULTS) {
            summary.detail(&format!("skipped {fault}"));
        }
        if self.faults.len() > NAMED_FAULTS {
            summary.detail(&format!(
                "skipped {} more that could not be read",
                self.faults.len() - NAMED_FAULTS
            ));
        }
    }

    fn describe_left_out(&self, listing: &Listing, kind: &str, summary: &mut Summary) {
        for (status, noun, reason) in [
            (Status::Excluded, kind.to_owned(), " because of --exclude"),
            (
                Status::Ignored,
                format!("ignored {kind}"),
                "; --no-ignore overrides .gitignore and .ignore",
            ),
            (Status::Hidden, format!("hidden {kind}"), ""),
            (Status::SymbolicLink, "symbolic link".to_owned(), ""),
        ] {
            let mut files = self.left_out.iter().filter(|&&(_, it)| it == status);
            let Some((first, _)) = files.next() else { continue };
            summary.detail(&format!("left out {}{reason}", counted(1 + files.count(), &noun)));
            if status == Status::Ignored
                && self.operations.is_empty()
                && let Some(rule) = listing.rule_that_ignores(first)
            {
                summary.detail(&format!("the rule {rule} hides {}", first.display()));
            }
        }
    }
}
