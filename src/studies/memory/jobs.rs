//! The `memory` study.

use anyhow::Result;

use crate::measure::{Prepared, Probe, Series};
use crate::registry::Contestant;
use crate::results::catalog::{experiment, metric::TEXT_BYTES, study::MEMORY};
use crate::results::{PlanKind, Row};
use crate::studies::job::expected_time;
use crate::studies::{Agenda, Plan};
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Synthetic};

const SMALLEST_SIZE: f64 = 100.0;
const CHURN_SAMPLES: usize = 10;

pub(super) fn add_jobs(plan: &Plan<'_>, agenda: &mut Agenda) -> Result<()> {
    for input in &plan.inputs {
        let workload = &*input.whole;
        let row = |threads| {
            input.row(MEMORY, experiment::FOOTPRINT, threads).at(workload.size.distinct as f64)
        };
        agenda.facts.push(row(1).with(TEXT_BYTES, workload.distinct_bytes as f64));
        for threads in plan.side_threads_for(workload) {
            for contestant in plan.on_threads(threads) {
                let rounds = plan.kind.pick(1, 1, 3);
                agenda.measure(&row(threads), contestant, workload, Probe::Footprint, rounds);
            }
        }
    }

    let (names, sizes) = growth_axis(plan.sweeps(), plan.seed)?;
    let growth = Row::new(MEMORY, experiment::GROWTH);
    let (mut lengths, mut bytes, mut done) = (names.names().map(str::len), 0, 0);
    for &size in &sizes {
        bytes += lengths.by_ref().take(size - std::mem::replace(&mut done, size)).sum::<usize>();
        agenda.facts.push(growth.at(size as f64).with(TEXT_BYTES, bytes as f64));
    }
    let many = agenda.prepare(&names)?;
    let thrown_away =
        agenda.prepare(&names.prefix(plan.sweeps().pick(100_000, 200_000, 1_000_000)))?;
    let step = thrown_away.size.operations / CHURN_SAMPLES;
    for contestant in plan.contenders() {
        let probe = Probe::Growth { series: series(sizes.clone(), &many), keep: true };
        agenda.measure(&growth, contestant, &many, probe, 1);
        let sizes = (1..=CHURN_SAMPLES).map(|sample| sample * step).collect();
        let probe = Probe::Growth { series: series(sizes, &thrown_away), keep: false };
        agenda.measure(&Row::new(MEMORY, experiment::CHURN), contestant, &thrown_away, probe, 1);
    }
    add_empty_jobs(plan.contenders(), agenda)
}

pub(crate) fn add_empty_jobs<'r>(
    contestants: impl Iterator<Item = &'r Contestant>,
    agenda: &mut Agenda,
) -> Result<()> {
    let one = agenda.prepare(&Workload::from_names("one", ["first_name"])?)?;
    for contestant in contestants {
        let probe = Probe::Growth { series: series(vec![0, 1], &one), keep: true };
        agenda.measure(&Row::new(MEMORY, experiment::EMPTY), contestant, &one, probe, 1);
    }
    Ok(())
}

/// New names, and the counts of them at which a growing table is sampled: several in each
/// doubling, since a table is at its leanest just before it grows and its fattest just after.
pub(crate) fn growth_axis(kind: PlanKind, seed: u64) -> Result<(Workload, Vec<usize>)> {
    let names = kind.pick(200_000, 2_000_000, 10_000_000);
    let size =
        |step| (SMALLEST_SIZE * (f64::from(step) / kind.pick(4.0, 5.0, 12.0)).exp2()) as usize;
    let sizes = (0..).map(size).take_while(|&size| size < names).chain([names]).collect();
    Ok((AllNew { names, ..AllNew::default() }.generate(seed)?, sizes))
}

pub(crate) fn series(sizes: Vec<usize>, names: &Prepared) -> Series {
    Series { sizes, patience: std::time::Duration::from_secs(1) + expected_time(names.size) * 3 }
}
