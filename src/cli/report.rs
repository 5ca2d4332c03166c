//! `internlab report`: draws the report from saved results.

use std::path::{Path, PathBuf};

use crate::report::{Options, publish};
use crate::studies::Study;

/// Draw the report again from saved results, for another question or with several runs side by side
#[derive(clap::Args, Debug)]
#[command(mut_arg("for_threads", |option| option.visible_alias("threads")))]
pub(super) struct Args {
    /// Folders that `internlab run` wrote
    #[arg(required = true, value_name = "DIR")]
    runs: Vec<PathBuf>,
    /// Where to write it [default: the run's own folder; for several, reports/side-by-side]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Judge by this workload; give it again for more [default: all]
    #[arg(long, value_name = "LABEL")]
    workload: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub(super) fn run(args: &Args, studies: &[Study]) -> anyhow::Result<()> {
    let out = match (&args.out, &args.runs[..]) {
        (Some(out), _) | (None, [out]) => out,
        (None, _) => Path::new("reports/side-by-side"),
    };
    let mut options = args.options.clone();
    options.criteria.workloads.clone_from(&args.workload);
    publish(&args.runs, out, studies, &options)
}
