//! A directory: its files in order of name, read in parallel and joined in that order.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use rayon::prelude::*;

use super::{ReadOptions, Reading, counted, json, text};
use crate::workload::format::{self, Format};
use crate::workload::scan::Language;
use crate::workload::{Builder, Workload};

/// Limits are checked between batches, so a tree that is far too large is refused early.
const BATCH_FILES: usize = 512;
/// How many unreadable files the account names.
const NAMED_FAULTS: usize = 3;

pub(super) fn read(root: &Path, options: &ReadOptions) -> anyhow::Result<Reading> {
    let format =
        options.format.unwrap_or(if options.values { Format::Json } else { Format::Source });
    ensure!(
        matches!(format, Format::Source | Format::Json),
        "a directory is read as source or JSON; name each list or trace in it as its own input"
    );
    let mut faults = Vec::new();
    let (files, others): (Vec<_>, Vec<_>) =
        walk(root, &mut faults)?.into_iter().partition(|path| is_wanted(path, format, options));

    let mut out = Builder::default();
    let mut files_read = 0;
    for batch in files.chunks(BATCH_FILES) {
        let results: Vec<_> =
            batch.par_iter().map(|path| read_file(path, format, options)).collect();
        for (path, result) in batch.iter().zip(results) {
            match result {
                Ok(names) => {
                    out.append(&names)?;
                    files_read += 1;
                }
                Err(fault) => {
                    let path = path.strip_prefix(root).unwrap_or(path);
                    faults.push(format!("{}: {fault:#}", path.display()));
                }
            }
        }
    }

    let (kind, hint) = match format {
        Format::Json => ("JSON file", ""),
        _ if files.is_empty() => ("source file", "; `--format json` reads JSON files"),
        _ => ("source file", ""),
    };
    let skipped = others.len() + faults.len();
    let mut account = format!("read {}, skipped {skipped}{hint}", counted(files_read, kind));
    if !faults.is_empty() {
        account += &format!(" ({} of other kinds, {} unreadable)", others.len(), faults.len());
        account
            .extend(faults.iter().take(NAMED_FAULTS).map(|fault| format!("\n  skipped {fault}")));
    }
    Reading::new(out, account)
}

/// The regular files under `root` that are neither hidden nor ignored.
fn walk(root: &Path, faults: &mut Vec<String>) -> anyhow::Result<Vec<PathBuf>> {
    // Rules from above `root` count only inside its repository, and the user's own never, so that
    // a tree gives the same workload on every machine.
    let in_repository = root.canonicalize()?.ancestors().any(|folder| folder.join(".git").exists());
    let mut walker = ignore::WalkBuilder::new(root);
    walker.require_git(in_repository).parents(in_repository).git_global(false).git_exclude(false);
    let mut files = Vec::new();
    for entry in walker.sort_by_file_name(Ord::cmp).build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                files.push(entry.into_path());
            }
            Ok(_) => {}
            Err(fault) => faults.push(fault.to_string()),
        }
    }
    Ok(files)
}

fn is_wanted(path: &Path, format: Format, options: &ReadOptions) -> bool {
    let is_language = |wanted: &Language| {
        format::extension(path).is_some_and(|extension| wanted.extensions.contains(&&*extension))
    };
    Format::of_path(path) == Some(format) && options.language.is_none_or(is_language)
}

fn read_file(path: &Path, format: Format, options: &ReadOptions) -> anyhow::Result<Workload> {
    let bytes = text::read_bytes(text::open(path)?, path, format)?;
    let mut out = Builder::default();
    if format == Format::Json {
        json::read(&text::decode(&bytes, options.encoding)?, options.values, &mut out)?;
    } else {
        options.scan_source(&bytes, path, &mut out)?;
    }
    Ok(out.finish(""))
}
