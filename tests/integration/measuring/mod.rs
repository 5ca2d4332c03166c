//! `run` and `scorecard`, and the files that a run saves.

mod refusals;
mod results;
mod runs;

use std::path::Path;
use std::process::Command;

/// The command with the words of `line` as its arguments. It works in `folder`, and keeps its
/// temporary files there.
fn internlab(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_internlab"));
    command.current_dir(folder).env("TMPDIR", folder).args(line.split_whitespace());
    command
}

fn entries(folder: &Path) -> Vec<String> {
    let name = |entry: std::io::Result<std::fs::DirEntry>| {
        entry.unwrap().file_name().into_string().unwrap()
    };
    let mut names: Vec<_> = std::fs::read_dir(folder).unwrap().map(name).collect();
    names.sort();
    names
}
