//! `internlab run`: turns the options into a plan.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::RangedU64ValueParser;

use super::input::InputArgs;
use super::plugin::PluginArgs;
use crate::Registry;
use crate::contestants::Contestant;
use crate::printable::{notify, printable};
use crate::process::interrupt;
use crate::report::{self, Options};
use crate::results::{PlanInfo, PlanKind, SweepInfo};
use crate::run::Destination;
use crate::studies::{self, Chosen, Input, Plan, sweep};
use crate::workload::limits::MAX_THREADS;
use crate::workload::synthetic::DEFAULT_SEED;

const MOST_SWEEP_VALUES: usize = 64;
/// The operations that `--quick` takes from each bundled workload, and from all named inputs.
const QUICK_OPERATIONS: (usize, usize) = (200_000, 1_000_000);

/// Check and measure the interners, print the ranking and write the report
///
/// With no input it uses the bundled workloads. It first says how long it will take, and Ctrl-C
/// keeps the results so far.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// A new or empty folder for the results [default: reports/run-DATE-TIME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Take a short first look, with fewer names and rounds. The ranking is provisional
    #[arg(long, conflicts_with = "full")]
    quick: bool,
    /// Measure much more: millions of names, every contestant in every study, and the published
    /// crates with their default hashers too
    #[arg(long)]
    full: bool,
    /// Measure only these contestants (interners); `internlab list` names them
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    strategies: Vec<String>,
    #[command(flatten)]
    plugins: PluginArgs,
    /// Run only these studies (groups of measurements); `internlab list` names them
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    studies: Vec<String>,
    /// The numbers of threads, each at most 1024 [default: 1, and the number of cores up to 8; the
    /// contention study also uses more threads than cores]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    /// How many times each timing is repeated, each time in a fresh process [default: depends on
    /// --quick, --full and the length of the input]
    #[arg(long, value_name = "N", value_parser = round_count())]
    rounds: Option<u32>,
    /// Measure one contestant at several values of a parameter, such as
    /// sharded:shards=1,4,16,64. No other study runs unless --studies names it
    #[arg(long = "sweep", value_name = "NAME:PARAMETER=N,...")]
    sweeps: Vec<String>,
    /// Allow the saved results to quote names from your inputs: the ten most common, and any in the
    /// message of a crash or a wrong answer
    #[arg(long)]
    show_names: bool,
    /// The seed of the synthetic names and of the order of the rounds
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    options: Options,
}

pub(super) fn thread_count() -> RangedU64ValueParser<usize> {
    (1..=MAX_THREADS as u64).into()
}

pub(super) fn round_count() -> RangedU64ValueParser<u32> {
    (1..=1000).into()
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<()> {
    let destination = Destination::new(args.out.as_deref(), "run")?;
    let entered = args.plugins.enter(registry)?;
    let registry = &entered.registry;
    crate::run::run(plan(args, registry)?, registry.studies(), destination, |folder| {
        report::publish(&[folder], folder, registry.studies(), &args.options)
    })
}

fn plan<'r>(args: &Args, registry: &'r Registry) -> Result<Plan<'r>> {
    let kind = match (args.quick, args.full) {
        (true, _) => PlanKind::Quick,
        (_, true) => PlanKind::Full,
        _ => PlanKind::Default,
    };
    let mut threads =
        if args.threads.is_empty() { studies::default_threads(kind) } else { args.threads.clone() };
    threads.extend(args.options.criteria.for_threads.map(usize::from));
    ensure!(
        threads.iter().all(|&count| count <= MAX_THREADS),
        "the limit is {MAX_THREADS} threads"
    );

    let mut sweeps: Vec<SweepInfo> = Vec::new();
    for text in &args.sweeps {
        let sweep = parse_sweep(text, registry).with_context(|| format!("--sweep {text}"))?;
        let name = &sweep.strategy;
        ensure!(
            sweeps.iter().all(|other| other.strategy != *name),
            "a run can sweep `{name}` only once"
        );
        sweeps.push(sweep);
    }
    let named: Vec<_> =
        registry.select(&args.strategies)?.iter().map(|c| c.name().to_owned()).collect();
    let only_sweeps = !sweeps.is_empty() && args.studies.is_empty();
    let contestants = registry.with_controls(|contestant: &Contestant| {
        let name = contestant.name();
        named.iter().chain(sweeps.iter().map(|sweep| &sweep.strategy)).any(|wanted| wanted == name)
            || (named.is_empty() && !only_sweeps && contestant.is_in(kind))
    });
    // The bundled workloads are many, so each needs fewer rounds.
    let info = PlanInfo {
        kind,
        rounds: args.rounds.unwrap_or(kind.pick(2, if args.input.is_empty() { 3 } else { 5 }, 8)),
        threads,
        studies: chosen_studies(args, registry)?,
        patterns: args.options.criteria.patterns.clone(),
        named_contestants: named,
        sweeps,
    };
    let chosen = Chosen {
        threads: !args.threads.is_empty(),
        inputs: !args.input.is_empty(),
        rounds: args.rounds.is_some(),
    };
    let inputs = inputs(args, kind)?;
    Plan {
        info,
        seed: args.seed,
        inputs,
        roster: registry,
        contestants,
        chosen,
        scorecard: Vec::new(),
    }
    .checked()
}

fn chosen_studies(args: &Args, registry: &Registry) -> Result<Vec<String>> {
    let known: Vec<_> = registry.studies().iter().map(|study| study.name).collect();
    let mut named: Vec<_> = args.studies.iter().map(|name| name.trim()).collect();
    for name in &named {
        ensure!(known.contains(name), "unknown study `{name}`; choose from {}", known.join(", "));
    }
    named.extend(args.sweeps.first().map(|_| sweep::SWEEP_TIME.study));
    Ok(known
        .into_iter()
        .filter(|study| named.is_empty() || named.contains(study))
        .map(Into::into)
        .collect())
}

fn parse_sweep(text: &str, registry: &Registry) -> Result<SweepInfo> {
    let parts = text.split_once(':').and_then(|(name, rest)| Some((name, rest.split_once('=')?)));
    let (name, (key, values)) = parts.context("write it as in sharded:shards=1,4,16,64")?;
    let contestant = registry.named(name)?;
    let parameter = contestant.parameter_named(key.trim())?;
    let parse = |value: &str| {
        value.trim().parse().ok().with_context(|| format!("`{value}` is not a whole number"))
    };
    let mut values: Vec<usize> = values.split(',').map(parse).collect::<Result<_>>()?;
    values.sort_unstable();
    values.dedup();
    ensure!(values.len() <= MOST_SWEEP_VALUES, "the limit is {MOST_SWEEP_VALUES} values");
    for &value in &values {
        (parameter.factory)(value).with_context(|| format!("{key}={value}"))?;
    }
    Ok(SweepInfo {
        strategy: contestant.name().into(),
        parameter: parameter.key.clone(),
        label: parameter.label.clone(),
        values,
    })
}

fn inputs(args: &Args, kind: PlanKind) -> Result<Vec<Input>> {
    let are_named = !args.input.is_empty();
    let workloads = if are_named {
        args.input.load(args.seed)?
    } else {
        studies::bundled_workloads(kind, args.seed)?
    };
    // Until here Ctrl-C had nothing to save, and must be able to end a read from the terminal.
    interrupt::catch();
    let (each, in_all) = QUICK_OPERATIONS;
    let quick_limit = if are_named { each.max(in_all / workloads.len()) } else { each };
    let limit = kind.pick(quick_limit, usize::MAX, usize::MAX);
    let inputs: Vec<_> = workloads
        .into_iter()
        .map(|w| Input::new(if args.show_names { w.disclosed() } else { w }, limit))
        .collect::<Result<_>>()?;
    for input in inputs.iter().filter(|_| are_named) {
        let label = printable(&input.info.label);
        if let Some(all) = input.info.cut_from {
            notify(format_args!("{label}: --quick uses the first {limit} of its {all} operations"));
        }
    }
    Ok(inputs)
}
