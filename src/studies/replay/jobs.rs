//! The `replay` study: every contestant on every workload.

use anyhow::{Result, ensure};

use crate::measure::{Calling, Prepared, Probe};
use crate::registry::Contestant;
use crate::results::catalog::{experiment, study::REPLAY, variant};
use crate::results::{PlanKind, Row};
use crate::studies::{Agenda, Input, Job, Plan};
use crate::workload::synthetic::{AllNew, Synthetic};

/// One round of the `passes` experiment, in a fresh process: a row for each of its metrics, with a
/// value or a status. This is how `cargo bench` reaches the timed loop.
///
/// The program must call [`serve_if_child`](crate::cli::serve_if_child) first thing in `main`.
///
/// # Errors
/// If no process can be started, or `contestant` cannot run on `threads` threads.
pub fn once(contestant: &Contestant, workload: &Prepared, threads: usize) -> Result<Vec<Row>> {
    let can_run = threads == 1 || (threads > 1 && contestant.info().concurrent);
    ensure!(can_run, "{} cannot run on {threads} threads", contestant.name());
    let row =
        Row { workload: workload.label.clone(), threads, ..Row::new(REPLAY, experiment::PASSES) };
    let job = Job::table(&row, contestant, workload, Probe::Replay);
    Ok(job.attempt(0)?.unwrap_or_else(|failure| job.failed(0, &failure)))
}

pub(super) fn add_jobs(plan: &Plan<'_>, agenda: &mut Agenda) -> Result<()> {
    for input in &plan.inputs {
        for threads in plan.threads_for(&input.whole) {
            for contestant in plan.on_threads(threads) {
                add_case(plan, input, contestant, threads, input.rounds(plan.rounds()), agenda);
            }
        }
    }
    add_handle_jobs(plan.contenders(), plan.seed, agenda)
}

/// The `passes` job of one case, and any `ways-of-calling` jobs.
pub(crate) fn add_case(
    plan: &Plan<'_>,
    input: &Input,
    contestant: &Contestant,
    threads: usize,
    rounds: u32,
    agenda: &mut Agenda,
) {
    let workload = &*input.whole;
    let row = Row { variant: "loop".into(), ..input.row(REPLAY, experiment::PASSES, threads) };
    let all_operations = plan.side_threads_for(workload).contains(&threads);
    let probe = if all_operations { Probe::Replay } else { Probe::Passes(Calling::Local) };
    agenda.measure(&row, contestant, workload, probe, rounds);

    let all_ways = contestant.info().is_default || plan.kind == PlanKind::Full;
    if all_ways && !workload.has_finds && !workload.has_resolves {
        for (calling, variant) in
            [(Calling::Plain, variant::PLAIN), (Calling::Batch, variant::BATCH)]
        {
            let row = input.row(REPLAY, experiment::WAYS_OF_CALLING, threads);
            let row = Row { variant: variant.into(), ..row };
            agenda.measure(&row, contestant, workload, Probe::Passes(calling), rounds);
        }
    }
}

pub(crate) fn add_handle_jobs<'r>(
    contestants: impl Iterator<Item = &'r Contestant>,
    seed: u64,
    agenda: &mut Agenda,
) -> Result<()> {
    let names = agenda.prepare(&AllNew { names: 10_000, ..AllNew::default() }.generate(seed)?)?;
    for contestant in contestants {
        agenda.measure(
            &Row::new(REPLAY, experiment::HANDLE),
            contestant,
            &names,
            Probe::Handles,
            3,
        );
    }
    Ok(())
}
