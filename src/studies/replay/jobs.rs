//! The jobs of the `replay` study.

use anyhow::Result;

use super::*;
use crate::contestants::Contestant;
use crate::measure::{Call, Measurement};
use crate::results::{Pattern, PlanKind, Role};
use crate::studies::{Case, Input, Jobs, Plan};
use crate::workload::synthetic::{AllNew, Synthetic};

const OTHER_CALLS: [(Call, &Variant); 6] = [
    (Call::Str(Pattern::Lexer), STR_LEXER),
    (Call::Str(Pattern::Dependent), STR_DEPENDENT),
    (Call::Str(Pattern::Loop), STR_LOOP),
    (Call::Plain, PLAIN),
    (Call::Batch, BATCH),
    (Call::Column, COLUMN),
];

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    add_passes(plan, jobs);
    add_handles(plan, plan.contenders(), jobs)
}

/// Every contestant of `plan` on every input, in every pattern.
pub(in crate::studies) fn add_passes(plan: &Plan<'_>, jobs: &mut Jobs) {
    for input in &plan.inputs {
        for threads in plan.threads_for(&input.whole) {
            for contestant in plan.on_threads(threads) {
                add_case(plan, input, contestant, threads, jobs);
            }
        }
    }
}

/// The `passes` jobs of one contestant on one input, and any `ways-of-calling` jobs.
pub(in crate::studies) fn add_case(
    plan: &Plan<'_>,
    input: &Input,
    contestant: &Contestant,
    threads: usize,
    jobs: &mut Jobs,
) {
    let (workload, patterns) = (&*input.whole, &plan.info.patterns);
    let rounds = plan.rounds_for(workload);
    for &pattern in patterns {
        // Finding, resolving and dropping do not depend on the pattern, so they follow only one.
        let all_operations = patterns.last() == Some(&pattern)
            && plan.threads_for_other_metrics(workload).contains(&threads);
        let measurement = if all_operations {
            Measurement::AllOperations(pattern)
        } else {
            Measurement::Passes(Call::Range(pattern))
        };
        let case = input.case(PASSES).threads(threads).variant(pattern.variant());
        jobs.measure(&case, contestant, workload, measurement).rounds(rounds);
    }

    // Plain calls of the boundary control show what each call into C costs.
    if contestant.info().is_default
        || contestant.info().role == Role::Boundary
        || plan.info.kind == PlanKind::Full
    {
        for (call, variant) in OTHER_CALLS {
            let passes = Measurement::Passes(call);
            if patterns.contains(&call.pattern())
                && passes.is_in(contestant.factory.loop_set, workload)
            {
                let case = input.case(WAYS_OF_CALLING).threads(threads).variant(variant);
                jobs.measure(&case, contestant, workload, passes).rounds(rounds);
            }
        }
    }
}

pub(in crate::studies) fn add_handles<'r>(
    plan: &Plan<'_>,
    contestants: impl Iterator<Item = &'r Contestant>,
    jobs: &mut Jobs,
) -> Result<()> {
    let names =
        jobs.prepare(&AllNew { names: 10_000, ..AllNew::default() }.generate(plan.seed)?)?;
    for contestant in contestants {
        jobs.measure(&Case::of(HANDLE), contestant, &names, Measurement::Handles)
            .rounds(plan.rounds(3));
    }
    Ok(())
}
