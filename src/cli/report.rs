//! `internlab report`: draws the report from saved results.

use std::path::{Path, PathBuf};

use crate::report::{Constraints, publish};

/// Draws the report again from saved results, under new constraints or with several runs side by side
#[derive(clap::Args, Debug)]
#[command(mut_arg("for_threads", |option| option.visible_alias("threads")))]
pub(super) struct Args {
    /// Folders that `internlab run` wrote
    #[arg(required = true, value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// Where to write it [default: the run's own folder; for several, reports/side-by-side]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    constraints: Constraints,
}

pub(super) fn run(args: &Args) -> anyhow::Result<()> {
    let out = match (&args.out, &args.runs[..]) {
        (Some(out), _) | (None, [out]) => out,
        (None, _) => Path::new("reports/side-by-side"),
    };
    publish(&args.runs, out, &args.constraints)
}
