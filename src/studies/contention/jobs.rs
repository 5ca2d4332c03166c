//! The jobs of the `contention` study.

use anyhow::Result;

use super::*;
use crate::measure::{Call, Measurement, Prepared};
use crate::process::host;
use crate::results::PlanKind;
use crate::studies::plan::doublings_to;
use crate::studies::round::Form;
use crate::studies::{Case, Jobs, Plan};
use crate::workload::Workload;
use crate::workload::limits::MAX_THREADS;
use crate::workload::synthetic::{Mixed, Overlap, Synthetic, Uniform, Zipf};

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    let (kind, threads) = (plan.info.kind, &plan.info.threads);
    let most_threads = *threads.last().expect("a plan has threads");

    let mut counts = threads.clone();
    if !plan.chosen.threads {
        counts.extend(doublings_to((2 * host::cores()).min(kind.pick(16, 16, MAX_THREADS))));
    }
    counts.sort_unstable();
    counts.dedup();
    let mut ends = vec![threads[0], most_threads];
    ends.dedup();
    for input in plan.inputs.iter().take(kind.pick(1, 2, usize::MAX)) {
        for &threads in &counts {
            add_point(
                plan,
                &input.case(SCALING).threads(threads),
                &input.sample,
                kind.pick(3, 5, 10),
                jobs,
            );
        }
        for &threads in &ends {
            for contestant in plan.on_threads(threads).filter(|c| c.counting.is_some()) {
                let case = input.case(EVENTS).threads(threads);
                jobs.measure(&case, contestant, &input.sample, Measurement::Events)
                    .form(Form::Counting);
            }
        }
    }

    let size = plan.synthetic_size();
    for (experiment, x, workload) in points(size, most_threads, plan.seed)? {
        let (case, workload) =
            (Case::of(experiment).threads(most_threads).at(x), jobs.prepare(&workload)?);
        add_point(plan, &case, &workload, size.pick(2, 5, 6), jobs);
    }
    Ok(())
}

/// Shared tables at one point, and as an upper bound, private tables of the fastest designs.
fn add_point(plan: &Plan<'_>, case: &Case, workload: &Prepared, rounds: u32, jobs: &mut Jobs) {
    let rounds = plan.rounds(rounds);
    for contestant in plan.representatives() {
        let info = contestant.info();
        if info.concurrent {
            jobs.measure(case, contestant, workload, Measurement::Passes(Call::LOOP))
                .rounds(rounds);
        }
        if (info.is_default || !info.concurrent) && !info.abilities.process_wide {
            jobs.measure(&case.variant(UNSHARED), contestant, workload, Measurement::Unshared)
                .rounds(rounds);
        }
    }
}

/// Each point of each experiment that makes its own names, with its workload.
fn points(
    kind: PlanKind,
    threads: usize,
    seed: u64,
) -> Result<Vec<(&'static Experiment, f64, Workload)>> {
    let ops = kind.pick(100_000, 150_000, 1_000_000);
    // Contended times scatter widely, so short of `--full` the time goes to rounds, not to points.
    let values = |few: &'static [f64], full| kind.pick(few, few, full).iter().copied();
    let mut points = Vec::new();
    for skew in values(&[0.0, 1.0, 2.0], &[0.0, 0.4, 0.8, 1.0, 1.2, 1.6, 2.0, 3.0]) {
        let workload = Zipf { names: ops / 10, skew, ops, ..Zipf::default() };
        points.push((SKEW, skew, workload.generate(seed)?));
    }
    for hot in values(&[2.0, 64.0, 4096.0], &[2.0, 4.0, 8.0, 16.0, 64.0, 256.0, 1024.0, 4096.0]) {
        let workload = Uniform { names: hot as usize, ops, ..Uniform::default() };
        points.push((HOT_NAMES, hot, workload.generate(seed)?));
    }
    for common in values(&[0.0, 0.5, 1.0], &[0.0, 0.25, 0.5, 0.75, 1.0]) {
        let workload = Overlap { threads, common, names: ops / 20, ops, ..Overlap::default() };
        points.push((OVERLAP, common, workload.generate(seed)?));
    }
    for new in values(&[0.0, 0.25, 1.0], &[0.0, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 1.0]) {
        points.push((NEW_NAMES, new, Mixed { new, ops, ..Mixed::default() }.generate(seed)?));
    }
    Ok(points)
}
