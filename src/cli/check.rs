//! `internlab check`: the conformance suite alone.

use std::fmt::Write;
use std::process::ExitCode;

use anyhow::Result;

use super::plugin::PluginArgs;
use crate::printable::printable;
use crate::process::interrupt;
use crate::results::Origin;
use crate::workload::synthetic::DEFAULT_SEED;
use crate::{Registry, contestants};

/// Check that interners give right answers, without timing them
///
/// For an interner that is wrong, panics or hangs, this prints the rule that it broke and a small
/// input that shows the fault. The exit status is then 1, unless `internlab list` shows the
/// interner as having a known fault.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    /// The contestants to check; `internlab list` names them [default: those given with --plugin,
    /// or else all]
    #[arg(value_name = "STRATEGY", value_delimiter = ',')]
    strategies: Vec<String>,
    #[command(flatten)]
    plugins: PluginArgs,
    /// The seed of the rule that makes random calls
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<ExitCode> {
    interrupt::catch();
    let entered = args.plugins.enter(registry)?;
    let registry = &entered.registry;
    let all = registry.contestants().iter().filter(|contestant| contestant.factory.checked);
    let chosen = if !args.strategies.is_empty() {
        registry.select(&args.strategies)?
    } else if entered.folder.is_some() {
        all.filter(|contestant| contestant.info().origin == Origin::Plugin).collect()
    } else {
        all.collect()
    };
    let width = chosen.iter().map(|contestant| contestant.name().len()).max().unwrap_or(0);
    let out = &mut String::new();
    let breaches = contestants::check(&chosen, args.seed)?;
    let (mut failed, mut known) = (0, 0);
    for contestant in &chosen {
        write!(out, "{:width$}  ", printable(contestant.name()))?;
        let breach = breaches.iter().find(|(faulty, _)| faulty.name() == contestant.name());
        let verdict = breach.map_or("ok", |(_, breach)| breach.status().as_str());
        if let Some(fault) = &contestant.info().known_fault {
            known += 1;
            let this_time = if breach.is_some() { verdict } else { "it did not show" };
            writeln!(out, "known fault ({}); this time: {this_time}", printable(fault))?;
        } else {
            failed += usize::from(breach.is_some());
            writeln!(out, "{verdict}")?;
        }
        breach.iter().try_for_each(|(_, breach)| writeln!(out, "{breach}"))?;
    }
    let known_faults =
        if known > 0 { format!(", {known} with a known fault") } else { String::new() };
    writeln!(out, "\n{} passed, {failed} failed{known_faults}", chosen.len() - failed - known)?;
    super::verdict(out, failed > 0)
}
