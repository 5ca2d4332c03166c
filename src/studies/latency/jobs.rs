//! The jobs of the `latency` study.

use anyhow::Result;

use super::*;
use crate::measure::Measurement;
use crate::results::Role;
use crate::studies::memory::{growth_axis, series};
use crate::studies::{Case, Jobs, Plan};

/// Past this many operations, one round already sees every kind of pause many times.
const ONE_ROUND_IS_ENOUGH: usize = 4_000_000;

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    // The longest call of a round may be the system's pause; the median of three seldom is.
    let rounds = plan.info.kind.pick(3, 3, 5);
    for input in &plan.inputs {
        let workload = &*input.whole;
        let rounds =
            plan.rounds(if workload.size.operations > ONE_ROUND_IS_ENOUGH { 1 } else { rounds });
        for threads in plan.threads_for_other_metrics(workload) {
            for contestant in plan.on_threads(threads) {
                jobs.measure(
                    &input.case(CALLS).threads(threads),
                    contestant,
                    workload,
                    Measurement::Calls,
                )
                .rounds(rounds);
            }
        }
    }

    for floor in plan.on_threads(1).filter(|contestant| contestant.info().role == Role::Floor) {
        let job = jobs.measure(&Case::of(TIMER), floor, &plan.inputs[0].sample, Measurement::Timer);
        // It calls no table, so its rows are no contestant's.
        job.rounds(plan.rounds(rounds)).case.row.strategy.clear();
    }

    let (names, mut sizes) = growth_axis(plan.synthetic_size(), plan.seed)?;
    // Each point covers the calls since the one before, so half as many miss nothing.
    sizes = sizes.rchunks(2).rev().map(|pair| pair[pair.len() - 1]).collect();
    let (case, names) = (Case::of(FRAME).at(names.len() as f64), jobs.prepare(&names)?);
    let rounds = plan.rounds(plan.synthetic_size().pick(2, 3, 5));
    for contestant in plan.contenders() {
        let pauses = Measurement::Pauses(series(sizes.clone(), &names));
        jobs.measure(&case, contestant, &names, pauses).series(PAUSES).rounds(rounds);
    }
    Ok(())
}
