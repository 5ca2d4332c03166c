//! The jobs of the `memory` study.

use anyhow::Result;

use super::*;
use crate::contestants::Contestant;
use crate::measure::{Call, Measurement, Prepared, Series};
use crate::results::PlanKind;
use crate::studies::jobs::expected_time;
use crate::studies::{Case, Jobs, Plan};
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Synthetic};

const SMALLEST_SIZE: f64 = 100.0;

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    add_footprints(plan, jobs);

    let (names, sizes) = growth_axis(plan.synthetic_size(), plan.seed)?;
    let (mut lengths, mut bytes, mut done) = (names.names().map(str::len), 0, 0);
    for &size in &sizes {
        bytes += lengths.by_ref().take(size - std::mem::replace(&mut done, size)).sum::<usize>();
        jobs.fact(&Case::of(GROWTH).at(size as f64), TEXT_BYTES, bytes as f64);
    }
    let many = jobs.prepare(&names)?;
    for contestant in plan.contenders() {
        let growth = Measurement::Growth { series: series(sizes.clone(), &many), keep: true };
        jobs.measure(&Case::of(GROWTH), contestant, &many, growth);
    }
    add_empty(plan.contenders(), jobs)
}

pub(in crate::studies) fn add_footprints(plan: &Plan<'_>, jobs: &mut Jobs) {
    for input in &plan.inputs {
        let workload = &*input.whole;
        let case = input.case(FOOTPRINT).at(workload.size.distinct as f64);
        jobs.fact(&case, TEXT_BYTES, workload.distinct_bytes as f64);
        for threads in plan.threads_for_other_metrics(workload) {
            for contestant in plan.on_threads(threads) {
                let job = jobs.measure(
                    &case.threads(threads),
                    contestant,
                    workload,
                    Measurement::Footprint(Call::LOOP),
                );
                job.rounds(plan.info.kind.pick(1, 1, 3));
            }
        }
    }
}

pub(in crate::studies) fn add_empty<'r>(
    contestants: impl Iterator<Item = &'r Contestant>,
    jobs: &mut Jobs,
) -> Result<()> {
    let one = jobs.prepare(&Workload::from_names("one", ["first_name"])?)?;
    for contestant in contestants {
        let growth = Measurement::Growth { series: series(vec![0, 1], &one), keep: true };
        jobs.measure(&Case::of(EMPTY), contestant, &one, growth);
    }
    Ok(())
}

/// New names, and the counts of them at which a growing table is sampled: several in each
/// doubling, since a table is at its leanest just before it grows and its fattest just after.
pub(in crate::studies) fn growth_axis(kind: PlanKind, seed: u64) -> Result<(Workload, Vec<usize>)> {
    let names = kind.pick(200_000, 2_000_000, 10_000_000);
    let size =
        |step| (SMALLEST_SIZE * (f64::from(step) / kind.pick(4.0, 4.0, 12.0)).exp2()) as usize;
    let sizes = (0..).map(size).take_while(|&size| size < names).chain([names]).collect();
    Ok((AllNew { names, ..AllNew::default() }.generate(seed)?, sizes))
}

pub(in crate::studies) fn series(sizes: Vec<usize>, names: &Prepared) -> Series {
    Series {
        sizes,
        time_limit: std::time::Duration::from_secs(1) + expected_time(names.size, 1) * 3,
    }
}
