//! The `latency` study.

use anyhow::Result;

use crate::measure::{Entrant, Measurement, Probe};
use crate::results::Row;
use crate::results::catalog::{experiment, study::LATENCY};
use crate::studies::memory::{growth_axis, series};
use crate::studies::{Agenda, Job, Plan, Task};

/// Past this many operations, one round already sees every kind of pause many times.
const ONE_ROUND_IS_ENOUGH: usize = 4_000_000;

pub(super) fn add_jobs(plan: &Plan<'_>, agenda: &mut Agenda) -> Result<()> {
    // The longest call of a round may be the system's pause; the median of three seldom is.
    let rounds = plan.kind.pick(3, 3, 5);
    for input in &plan.inputs {
        let workload = &*input.whole;
        let rounds = if workload.size.operations > ONE_ROUND_IS_ENOUGH { 1 } else { rounds };
        for threads in plan.side_threads_for(workload) {
            for contestant in plan.on_threads(threads) {
                let row = input.row(LATENCY, experiment::CALLS, threads);
                agenda.measure(&row, contestant, workload, Probe::Calls, rounds);
            }
        }
    }

    let sample = &plan.inputs[0].sample;
    let (subject, probe) = (Entrant::Itself, Probe::Timer);
    agenda.jobs.push(Job {
        row: Row::new(LATENCY, experiment::TIMER),
        metrics: probe.metrics(),
        task: Task::Table(Measurement { subject, probe, workload: sample.file() }),
        rounds,
        size: sample.size,
        refusal: None,
    });

    let (names, sizes) = growth_axis(plan.sweeps(), plan.seed)?;
    let names = agenda.prepare(&names)?;
    for contestant in plan.contenders() {
        let probe = Probe::Pauses(series(sizes.clone(), &names));
        let rounds = plan.sweeps().pick(1, 1, 3);
        agenda.measure(&Row::new(LATENCY, experiment::PAUSES), contestant, &names, probe, rounds);
    }
    Ok(())
}
