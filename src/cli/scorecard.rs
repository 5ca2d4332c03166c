//! `internlab scorecard`: `DefaultInterner` against its targets.

use std::path::PathBuf;

use anyhow::Result;

use super::input::InputArgs;
use super::plugin::PluginArgs;
use super::run::{round_count, thread_count};
use crate::Registry;
use crate::process::interrupt;
use crate::report;
use crate::results::{Pattern, PlanInfo, PlanKind};
use crate::run::Destination;
use crate::studies::{Chosen, Input, Plan, ScorecardPart, scorecard};
use crate::workload::synthetic::DEFAULT_SEED;

/// Measure the library's DefaultInterner against this project's targets for it
///
/// Most targets are a lead over the fastest rival, which is chosen separately for each workload,
/// pass, call pattern and number of threads. With no input it uses five workloads: Rust and Python
/// identifiers, JSON keys, mangled symbols and two million new names. It saves its results as `run`
/// does.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// A new or empty folder for the results [default: reports/scorecard-DATE-TIME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Measure only these call patterns, which are the work that surrounds each call [default: all]
    #[arg(long = "pattern", value_name = "NAME,...", value_delimiter = ',')]
    patterns: Vec<Pattern>,
    /// Measure only these groups of targets
    #[arg(
        long,
        value_name = "PART,...",
        value_delimiter = ',',
        default_value = "speed,memory,pauses,scale"
    )]
    only: Vec<ScorecardPart>,
    /// Compare with only these contestants; `internlab list` names them
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    strategies: Vec<String>,
    #[command(flatten)]
    plugins: PluginArgs,
    /// The numbers of threads
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = thread_count())]
    #[arg(default_value = "1,2")]
    threads: Vec<usize>,
    /// How many times each timing is repeated, each time in a fresh process [default: 5, or 3 on a
    /// long input]
    #[arg(long, value_name = "N", value_parser = round_count())]
    rounds: Option<u32>,
    /// The seed of the synthetic names and of the order of the rounds
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    /// Print the targets as JSON, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<()> {
    let destination = Destination::new(args.out.as_deref(), "scorecard")?;
    let entered = args.plugins.enter(registry)?;
    let registry = &entered.registry;
    let named: Vec<_> =
        registry.select(&args.strategies)?.iter().map(|c| c.name().to_owned()).collect();
    let contestants = registry.with_controls(|contestant| {
        scorecard::has_target(contestant)
            || named.iter().any(|name| name == contestant.name())
            || (named.is_empty() && scorecard::is_standard_rival(contestant))
    });
    let workloads = if args.input.is_empty() {
        scorecard::standard_workloads(args.seed)?
    } else {
        args.input.load(args.seed)?
    };
    interrupt::catch();
    let plan = Plan {
        info: PlanInfo {
            kind: PlanKind::Default,
            rounds: args.rounds.unwrap_or(5),
            threads: args.threads.clone(),
            studies: vec![scorecard::SCALE.study.into()],
            patterns: args.patterns.clone(),
            named_contestants: named,
            sweeps: Vec::new(),
        },
        seed: args.seed,
        inputs: workloads.into_iter().map(|w| Input::new(w, usize::MAX)).collect::<Result<_>>()?,
        roster: registry,
        contestants,
        chosen: Chosen {
            threads: true,
            inputs: !args.input.is_empty(),
            rounds: args.rounds.is_some(),
        },
        scorecard: args.only.clone(),
    };
    crate::run::run(plan.checked()?, registry.studies(), destination, |folder| {
        report::scorecard(folder, registry.studies(), args.json)
    })
}
