//! The jobs of the `sweep` study.

use anyhow::Result;

use super::*;
use crate::measure::{Call, Measurement};
use crate::studies::round::Form;
use crate::studies::{Jobs, Plan, replay};

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    if plan.info.sweeps.is_empty() {
        return Ok(());
    }
    let has_replay = plan.info.studies.iter().any(|study| study == replay::PASSES.study);
    for input in &plan.inputs {
        let workload = &*input.whole;
        for threads in plan.threads_for(workload) {
            for contestant in plan.on_threads(threads) {
                // Its time is subtracted from the swept contestant's.
                if contestant.info().role.is_floor() && !has_replay {
                    replay::add_case(plan, input, contestant, threads, jobs);
                }
                let Some(sweep) =
                    plan.info.sweeps.iter().find(|sweep| sweep.strategy == contestant.name())
                else {
                    continue;
                };
                for &value in &sweep.values {
                    let form = || Form::Tuned(sweep.parameter.clone(), value);
                    let case =
                        |experiment| input.case(experiment).threads(threads).at(value as f64);
                    for &pattern in &plan.info.patterns {
                        let (case, passes) = (
                            case(SWEEP_TIME).variant(pattern.variant()),
                            Measurement::Passes(Call::Range(pattern)),
                        );
                        jobs.measure(&case, contestant, workload, passes)
                            .form(form())
                            .rounds(plan.rounds_for(workload));
                    }
                    jobs.measure(
                        &case(SWEEP_MEMORY),
                        contestant,
                        workload,
                        Measurement::Footprint(Call::LOOP),
                    )
                    .form(form());
                }
            }
        }
    }
    Ok(())
}
