//! `internlab run`: check, measure, save, report.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValuesParser, RangedU64ValueParser};

use super::input::InputArgs;
use crate::Registry;
use crate::measure::child::{self, Interrupted};
use crate::measure::{can_pin, host};
use crate::printable::printable;
use crate::registry::Contestant;
use crate::report::{self, Constraints};
use crate::results::{PlanInfo, PlanKind, Role, RunInfo, RunWriter};
use crate::studies::{self, Agenda, Input, Plan, Schedule, Study};
use crate::workload::limits::MAX_THREADS;
use crate::workload::synthetic::DEFAULT_SEED;

/// The operations that `--quick` takes from each bundled workload, and from all named inputs.
const QUICK_OPERATIONS: (usize, usize) = (200_000, 1_000_000);

/// Check and measure the interners, print the ranking and write the report
///
/// With no input it uses the bundled workloads, and takes under five minutes on two cores. With
/// your own project it takes a minute or two, and longer past a few million identifiers. Ctrl-C
/// keeps the results so far.
#[derive(clap::Args, Debug)]
pub(super) struct Args {
    #[command(flatten)]
    input: InputArgs,
    /// A new or empty folder for the results [default: reports/run-DATE-TIME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Every study in under a minute, with a provisional ranking
    #[arg(long, conflicts_with = "full")]
    quick: bool,
    /// Millions of names, peers as shipped and wide sweeps; says first how long it will take
    #[arg(long)]
    full: bool,
    /// Only these contestants; `internlab list` names them
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    strategies: Vec<String>,
    /// Only these studies
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(studies::ALL.iter().map(|study| study.name)))]
    studies: Vec<String>,
    /// The thread counts, each at most 1024 [default: 1, and the cores up to 8; the contention
    /// study goes on past the cores]
    #[arg(long, value_name = "N,...", value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    /// The seed of the synthetic names and of the order of the rounds
    #[arg(long, default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    constraints: Constraints,
}

pub(super) fn thread_count() -> RangedU64ValueParser<usize> {
    (1..=MAX_THREADS as u64).into()
}

pub(super) fn run(args: &Args, registry: &Registry) -> Result<()> {
    let folder = args.out.clone().unwrap_or_else(new_folder);
    RunWriter::check_unused(&folder)?;
    let plan = plan(args, registry)?;
    let is_chosen = |study: &&Study| {
        args.studies.is_empty() || args.studies.iter().any(|name| name == study.name)
    };
    let mut agendas = Vec::new();
    for study in studies::ALL.iter().filter(is_chosen) {
        (study.jobs)(&plan, &mut agendas.push_mut((study.name, Agenda::default())).1)?;
    }
    if agendas.iter().all(|(_, agenda)| agenda.jobs.is_empty()) {
        bail!("these studies have nothing to measure with these strategies and threads");
    }

    let started = Instant::now();
    let mut writer = RunWriter::create(&folder, describe(&plan, &agendas))?;
    let outcome = measure(&plan, &agendas, &mut writer);
    writer.info_mut().seconds = started.elapsed().as_secs_f64();
    let run = writer.finish(outcome.is_err())?;
    drop((agendas, plan));

    match &outcome {
        Ok(()) => {}
        Err(_) if run.rows.is_empty() => return outcome,
        Err(error) if error.is::<Interrupted>() => {
            eprintln!("Interrupted. The {} rows so far are saved in {folder:?}.", run.rows.len());
        }
        Err(_) => return outcome,
    }
    let published = report::publish(std::slice::from_ref(&folder), &folder, &args.constraints);
    outcome.and(published)
}

/// A folder named for this moment that no other run has taken.
fn new_folder() -> PathBuf {
    let stem = jiff::Timestamp::now().strftime("reports/run-%Y-%m-%d-%H%M%S").to_string();
    let numbered = (2..).map(|number| format!("{stem}-{number}"));
    let mut candidates = std::iter::once(stem.clone()).chain(numbered).map(PathBuf::from);
    candidates.find(|folder| !folder.exists()).expect("the numbers never end")
}

fn plan<'r>(args: &Args, registry: &'r Registry) -> Result<Plan<'r>> {
    let kind = match (args.quick, args.full) {
        (true, _) => PlanKind::Quick,
        (_, true) => PlanKind::Full,
        _ => PlanKind::Default,
    };
    let named_contestants = !args.strategies.is_empty();
    let contestants = if named_contestants {
        registry.select(&args.strategies)?
    } else {
        let is_wanted = |c: &&Contestant| args.full || c.info().role != Role::AsShipped;
        registry.contestants().iter().filter(is_wanted).collect()
    };
    let mut threads = args.threads.clone();
    if threads.is_empty() {
        threads = studies::default_threads(kind);
    }
    threads.extend(args.constraints.for_threads.map(usize::from));
    ensure!(
        threads.iter().all(|&count| count <= MAX_THREADS),
        "the limit is {MAX_THREADS} threads"
    );

    let named_inputs = !args.input.is_empty();
    let workloads = if named_inputs {
        args.input.load(args.seed)?
    } else {
        studies::bundled_workloads(kind, args.seed)?
    };
    // From here on there are temporary files to remove.
    child::catch_interrupts();
    let (each, in_all) = QUICK_OPERATIONS;
    let quick_limit = if named_inputs { each.max(in_all / workloads.len()) } else { each };
    let limit = kind.pick(quick_limit, usize::MAX, usize::MAX);
    let inputs: Vec<_> =
        workloads.into_iter().map(|w| Input::new(w, limit)).collect::<Result<_>>()?;
    for input in inputs.iter().filter(|_| named_inputs) {
        let label = printable(&input.info.label);
        if let Some(all) = input.info.cut_from {
            eprintln!("{label}: --quick uses the first {limit} of its {all} operations");
        }
        if let Some(own) = input.whole.recorded_threads.filter(|_| !args.threads.is_empty()) {
            eprintln!("{label}: replayed on 1 thread and on the {own} that it recorded");
        }
    }
    let (seed, named_threads) = (args.seed, !args.threads.is_empty());
    Plan {
        registry,
        kind,
        seed,
        threads,
        named_threads,
        contestants,
        named_contestants,
        inputs,
        named_inputs,
    }
    .checked()
}

fn describe(plan: &Plan<'_>, agendas: &[(&str, Agenda)]) -> RunInfo {
    let contestants: Vec<_> = plan.contestants.iter().map(|c| c.info().clone()).collect();
    let hashers: Vec<_> = plan.registry.hashers().iter().map(|h| h.info().clone()).collect();
    let crates =
        contestants.iter().map(|c| &c.crate_name).chain(hashers.iter().map(|h| &h.crate_name));
    RunInfo {
        started: format!("{:.0}", jiff::Timestamp::now()),
        pinned: can_pin(),
        seed: plan.seed,
        plan: PlanInfo {
            kind: plan.kind,
            rounds: plan.rounds(),
            patterns: vec![crate::results::Pattern::Loop],
            sweeps: Vec::new(),
            named_contestants: contestants
                .iter()
                .filter(|_| plan.named_contestants)
                .map(|c| c.name.clone())
                .collect(),
            threads: plan.threads.clone(),
            studies: agendas.iter().map(|(study, _)| (*study).to_owned()).collect(),
        },
        machine: host::machine(),
        build: host::build(crates.flatten()),
        workloads: plan.inputs.iter().map(|input| input.info.clone()).collect(),
        contestants,
        hashers,
        ..RunInfo::default()
    }
}

fn measure(
    plan: &Plan<'_>,
    agendas: &[(&'static str, Agenda)],
    writer: &mut RunWriter,
) -> Result<()> {
    let mut schedule = Schedule::new(agendas.iter().map(|(_, agenda)| agenda), plan.seed);
    if !host::is_optimized() {
        eprintln!("This is a debug build, whose timings mean little; build with --release.");
    }
    let (contestants, workloads) = (plan.contestants.len(), plan.inputs.len());
    eprintln!(
        "Contestants: {contestants}. Workloads: {workloads}. This will take about {}.",
        schedule.time_left()
    );
    for (name, failure) in schedule.admit(&plan.contestants, plan.seed)? {
        let described = writer.info_mut().contestants.iter_mut().find(|info| info.name == *name);
        described.expect("it is in the plan").conformance_failure = Some(failure.clone());
    }
    for (study, agenda) in agendas {
        schedule.run(study, agenda, &mut |rows| writer.append(rows))?;
    }
    Ok(())
}
