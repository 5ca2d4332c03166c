//! `internlab scorecard`: `DefaultInterner` against its targets.

use std::io::Write;

use anyhow::Result;
use clap::value_parser;

use super::input::InputArgs;
use super::run::thread_count;
use crate::Registry;
use crate::measure::{child, host};
use crate::results::PlanKind;
use crate::scorecard::{self, Card, Part};
use crate::studies::{Input, Plan, Schedule};
use crate::workload::synthetic::DEFAULT_SEED;

/// Measure DefaultInterner against the best peer of each case, and against its targets
///
/// With no input it uses two workloads of source identifiers, JSON keys, mangled symbols and two
/// million new names, and takes about four minutes on two cores. It saves nothing.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// Only these groups of targets
    #[arg(
        long,
        value_name = "PART,...",
        value_delimiter = ',',
        default_value = "speed,memory,scale"
    )]
    only: Vec<Part>,
    /// Only these contestants, besides DefaultInterner
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    strategies: Vec<String>,
    /// The thread counts
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = thread_count())]
    #[arg(default_value = "1,2")]
    threads: Vec<usize>,
    /// The processes for each timing
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// The seed of the synthetic names and of the order of the rounds
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<()> {
    let named = registry.select(&args.strategies)?;
    let contestants = registry.contestants().iter().filter(|contestant| {
        let is_named = named.iter().any(|other| other.name() == contestant.name());
        contestant.info().is_default
            || is_named
            || (named.is_empty() && scorecard::takes_part(contestant))
    });
    let workloads = if args.input.is_empty() {
        scorecard::standard_workloads(args.seed)?
    } else {
        args.input.load(args.seed)?
    };
    child::catch_interrupts();
    let plan = Plan {
        registry,
        kind: PlanKind::Default,
        seed: args.seed,
        threads: args.threads.clone(),
        named_threads: true,
        contestants: contestants.collect(),
        named_contestants: !named.is_empty(),
        inputs: workloads.into_iter().map(|w| Input::new(w, usize::MAX)).collect::<Result<_>>()?,
        named_inputs: !args.input.is_empty(),
    }
    .checked()?;

    let agenda = scorecard::agenda(&plan, &args.only, args.rounds)?;
    let mut rows = Vec::new();
    let mut schedule = Schedule::new([&agenda], args.seed);
    schedule.admit(&plan.contestants, plan.seed)?;
    schedule.run("scorecard", &agenda, &mut |more| {
        rows.extend(more);
        Ok(())
    })?;
    drop(schedule);

    let (machine, build) = (host::machine(), host::build(std::iter::empty()));
    let out = &mut std::io::stdout();
    writeln!(
        out,
        "{}, {} cores; {}, {}\n",
        machine.cpu, machine.cores, build.compiler, build.flags
    )?;
    Ok(write!(out, "{}", Card::new(&plan, &rows))?)
}
