//! `internlab compare`: says what changed between two runs, and fails on a regression.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};

use crate::analysis::compare::Verdict;
use crate::studies::Study;

/// Say what changed beyond noise between two runs
///
/// Exits with 0 if nothing regressed, 1 on a regression, 2 on an error, and 3 if the runs are too
/// noisy or too unlike to tell.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// The folder of the earlier run
    old: PathBuf,
    /// The folder of the later run
    new: PathBuf,
    /// The least change that counts
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = parse_share)]
    threshold: f64,
    /// Print the comparison as JSON, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

fn parse_share(text: &str) -> Result<f64> {
    let percent = text.trim_end_matches('%').trim().parse().ok();
    let percent = percent.filter(|percent| (0.0..f64::INFINITY).contains(percent));
    Ok(percent.ok_or_else(|| anyhow!("give a percentage of zero or more, such as 10"))? / 100.0)
}

pub(super) fn run(args: &Args, studies: &[Study]) -> Result<ExitCode> {
    let verdict =
        crate::report::compare([&args.old, &args.new], studies, args.threshold, args.json)?;
    Ok(ExitCode::from(match verdict {
        Verdict::NoRegression => 0,
        Verdict::Regression => 1,
        Verdict::CannotTell => 3,
    }))
}
