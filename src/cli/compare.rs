//! `internlab compare`: says what changed between two runs, and fails on a regression.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};

use crate::report::Comparison;
use crate::results::Run;

/// Says which contestants changed beyond noise between two runs; exits with 1 on a regression
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// The folder of the earlier run
    old: PathBuf,
    /// The folder of the later run
    new: PathBuf,
    /// The least change that counts
    #[arg(long, value_name = "PERCENT", default_value = "10", value_parser = parse_share)]
    threshold: f64,
}

fn parse_share(text: &str) -> Result<f64> {
    let percent = text.trim_end_matches('%').trim().parse().ok();
    let percent = percent.filter(|percent| (0.0..f64::INFINITY).contains(percent));
    Ok(percent.ok_or_else(|| anyhow!("give a percentage of zero or more, such as 10"))? / 100.0)
}

pub(super) fn run(args: &Args) -> Result<ExitCode> {
    let comparison =
        Comparison::of(&Run::read(&args.old)?, &Run::read(&args.new)?, args.threshold)?;
    super::verdict(&comparison, comparison.regressed())
}
