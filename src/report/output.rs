//! Writes a report's files without ever replacing one that is not, byte for byte, an earlier report's.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use crate::atomic_file::replace;

pub const PAGE: &str = "index.html";
pub const CHARTS: &str = "charts";

/// Lists a digest of each file that a report wrote, so that the next can tell them from a user's.
const LEDGER: &str = "charts/.internlab";

/// A path within the report's folder, and its contents.
pub type File = (String, Vec<u8>);

fn entry(name: &str, contents: &[u8]) -> String {
    format!("{:016x} {name}", xxh3_64(contents))
}

/// Writes `files` into `folder`, or nothing if a user's file is in the way, and removes the charts
/// of an earlier report that this one lacks.
pub fn write(folder: &Path, files: &[File]) -> Result<()> {
    let ledger = fs::read_to_string(folder.join(LEDGER)).unwrap_or_default();
    let earlier: BTreeSet<_> = ledger.lines().map(str::to_owned).collect();
    let is_ours = |name: &str| {
        let path = folder.join(name);
        !path.is_symlink()
            && fs::read(path).is_ok_and(|contents| earlier.contains(&entry(name, &contents)))
    };
    for (name, _) in files {
        let path = folder.join(name);
        let absent = path.symlink_metadata().is_err_and(|error| {
            matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        });
        ensure!(
            absent || is_ours(name),
            "{path:?} was not written by internlab, or has been changed since, so nothing was replaced; \
             move it, or give --out another folder"
        );
    }

    let charts = folder.join(CHARTS);
    fs::create_dir_all(&charts).with_context(|| format!("cannot write to {folder:?}"))?;
    let current: BTreeSet<_> = files.iter().map(|(name, contents)| entry(name, contents)).collect();
    let lines = |entries: Vec<&String>| {
        entries.into_iter().flat_map(|entry| [entry, "\n"]).collect::<String>()
    };
    // Until all is written both sets are ours, so that a report cut short can be made again.
    replace(&folder.join(LEDGER), lines(earlier.union(&current).collect()).as_bytes())?;
    for (name, contents) in files {
        replace(&folder.join(name), contents)?;
    }
    for chart in fs::read_dir(&charts)? {
        let name = format!("{CHARTS}/{}", chart?.file_name().display());
        if files.iter().all(|(current, _)| *current != name) && is_ours(&name) {
            fs::remove_file(folder.join(name))?;
        }
    }
    replace(&folder.join(LEDGER), lines(current.iter().collect()).as_bytes())
}
