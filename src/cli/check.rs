//! `internlab check`: the conformance suite alone.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::Result;

use crate::printable::printable;
use crate::workload::synthetic::DEFAULT_SEED;
use crate::{Registry, conformance};

/// Check that interners give right answers, without timing them
///
/// One that is wrong, panics or hangs gets the rule that it broke and a small input that breaks it.
/// The exit status is then 1.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// The contestants to check; `internlab list` names them [default: all]
    #[arg(value_name = "STRATEGY", value_delimiter = ',')]
    strategies: Vec<String>,
    /// The seed of the random calls
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<ExitCode> {
    let contestants = if args.strategies.is_empty() {
        registry.contestants().iter().filter(|contestant| contestant.table.checked).collect()
    } else {
        registry.select(&args.strategies)?
    };
    let width = contestants.iter().map(|contestant| contestant.name().len()).max().unwrap_or(0);
    let out = &mut String::new();
    let breaches = conformance::check(&contestants, args.seed)?;
    for name in contestants.iter().map(|contestant| contestant.name()) {
        write!(out, "{:width$}  ", printable(name))?;
        match breaches.iter().find(|(faulty, _)| faulty.name() == name) {
            Some((_, breach)) => writeln!(out, "{}\n{breach}", breach.status().as_str())?,
            None => writeln!(out, "ok")?,
        }
    }
    let failures = breaches.len();
    writeln!(out, "\n{} passed, {failures} failed", contestants.len() - failures)?;
    super::verdict(out, failures > 0)
}
