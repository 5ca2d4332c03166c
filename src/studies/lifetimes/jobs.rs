//! The jobs of the `lifetimes` study.

use anyhow::Result;

use super::*;
use crate::measure::{InUse, Measurement, Prepared};
use crate::results::metrics::TEXT_BYTES;
use crate::studies::{Case, Jobs, Plan};
use crate::workload::synthetic::{Churn, Levels, Synthetic};
use crate::workload::{Profile, Workload};

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    let recorded: Vec<_> =
        plan.inputs.iter().filter_map(|input| input.with_releases.as_ref()).collect();
    for trace in &recorded {
        add_trace(plan, trace, jobs);
    }
    // Without these, `--must-free` would have nothing to go by.
    if recorded.is_empty() || !plan.chosen.inputs {
        for workload in synthetic(plan)? {
            jobs.described.push(Profile::of(&workload).into());
            let trace = jobs.keep(Prepared::with_releases(&workload)?);
            add_trace(plan, &trace, jobs);
        }
    }
    Ok(())
}

fn synthetic(plan: &Plan<'_>) -> Result<[Workload; 2]> {
    let is_taken = |label: &str| plan.inputs.iter().any(|input| input.info.label == label);
    let label =
        |kind: &str| if is_taken(kind) { format!("{kind} (synthetic)") } else { kind.to_owned() };
    let size = plan.synthetic_size();
    let churn = Churn { rows: size.pick(150_000, 600_000, 10_000_000), ..Churn::default() };
    let (levels, names, play) =
        size.pick((8, 5_000, 10_000), (10, 15_000, 25_000), (48, 40_000, 120_000));
    let levels = Levels { levels, names, play, engine: names / 4, ..Levels::default() };
    Ok([
        churn.generate(plan.seed)?.with_label(&label(Churn::KIND)),
        levels.generate(plan.seed)?.with_label(&label(Levels::KIND)),
    ])
}

fn add_trace(plan: &Plan<'_>, trace: &Prepared, jobs: &mut Jobs) {
    let in_use = InUse::of(&trace.file().load());
    let case = Case::of(RELEASES).workload(&trace.label).at(in_use.most_names as f64);
    jobs.fact(&case, TEXT_BYTES, in_use.most_bytes as f64);
    for (operations, bytes) in in_use.samples {
        jobs.fact(&case.moved_to(TIMELINE).at(operations as f64), TEXT_BYTES, bytes as f64);
    }

    let (size, charted) = (plan.synthetic_size(), plan.representatives());
    let others = plan.contenders().filter(|contestant| !contestant.info().role.is_floor());
    for contestant in others.chain(plan.floors()) {
        // The figures of those that free decide a recommendation; the rest show what growing costs.
        let can = contestant.info().abilities;
        let (timed, weighed, timelines) = if can.frees_unused || can.collects {
            (size.pick(3, 5, 10), 3, 3)
        } else {
            let is_charted = contestant.info().role.is_floor()
                || charted.iter().any(|other| other.name() == contestant.name());
            (size.pick(2, 3, 6), 1, is_charted.into())
        };
        for (measurement, rounds) in
            [(Measurement::LifetimeSpeed, timed), (Measurement::LifetimePausesAndMemory, weighed)]
        {
            let job = jobs.measure(&case, contestant, trace, measurement);
            job.series(TIMELINE).rounds(plan.rounds(rounds)).series_rounds = timelines;
        }
    }
}
