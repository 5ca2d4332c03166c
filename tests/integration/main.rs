//! The harness, through its public API and its command line.

mod adoption;
mod conformance;
mod engines;
mod measuring;
#[cfg(unix)]
mod plugins;
mod report;
mod workloads;

use std::path::Path;
use std::process::{Command, Output};

use internlab::Registry;
use internlab::results::Experiment;

/// The command with the words of `line` as its arguments. It works in `folder`, and keeps its
/// temporary files there.
fn internlab(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_internlab"));
    command.current_dir(folder).env("TMPDIR", folder).args(line.split_whitespace());
    command
}

/// A built-in experiment, by the keys that `results.csv` has for it.
fn experiment(study: &str, key: &str) -> &'static Experiment {
    Registry::builtin().experiments().find(|it| (it.study, it.key) == (study, key)).unwrap()
}

/// Runs an example through cargo, which knows where it is and whether it is up to date.
fn example(name: &str, args: &[&str]) -> Output {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--offline", "--example", name]);
    cargo.args(cfg!(not(debug_assertions)).then_some("--release"));
    cargo.arg("--").args(args).output().unwrap()
}
