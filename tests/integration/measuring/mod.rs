//! `run` and `scorecard`, and the files that a run saves.

mod failures;
mod formats;
mod refusals;
mod research;
mod results;
mod runs;

use std::path::Path;

use assert_cmd::prelude::*;
use internlab::results::Run;

use crate::internlab;

/// A quick run of one round into `folder/out`.
fn run(folder: &Path, options: &str) -> Run {
    internlab(folder, &format!("run --quick --rounds 1 --out out {options}")).assert().success();
    Run::read(&folder.join("out")).unwrap()
}

fn entries(folder: &Path) -> Vec<String> {
    let name = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.unwrap().file_name().into_string().unwrap()
    };
    let mut names: Vec<_> = std::fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}
