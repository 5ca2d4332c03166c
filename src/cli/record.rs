//! `internlab record`: saves any input as a list or a trace.

use std::path::PathBuf;

use anyhow::Context;

use super::input::InputArgs;
use crate::printable::{notify, printable};
use crate::process::interrupt::{self, Interrupted};
use crate::workload::synthetic::DEFAULT_SEED;
use crate::workload::{Builder, output_format};

/// Save any input as a list of names or as a trace
///
/// A trace is a CSV file with a row for each operation, which can also say its thread and its kind.
/// Several inputs are joined end to end.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// The file to make: .csv or .tsv for a trace, .txt for a list, then .gz to compress it. It
    /// must not exist
    #[arg(short, long, visible_alias = "out", value_name = "FILE")]
    output: PathBuf,
    /// Replace each name with a random one of the same length
    #[arg(long)]
    anonymize: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let path = args.output.display().to_string();
    // Before the inputs, since standard input cannot be read again after a refusal.
    output_format(&args.output).context(path.clone())?;

    let mut workloads = args.input.load(DEFAULT_SEED)?;
    let mut workload = if workloads.len() == 1 {
        workloads.remove(0)
    } else {
        let mut joined = Builder::default();
        workloads.into_iter().try_for_each(|part| joined.append(&part))?;
        joined.finish("joined")
    };
    if args.anonymize {
        workload = workload.anonymized();
    }
    // From here on there is an unfinished file to remove.
    interrupt::catch();
    workload.save_while(&args.output, || Ok(Interrupted::check()?))?;
    notify(format_args!("{}: wrote {} operations", printable(&path), workload.len()));
    Ok(())
}
