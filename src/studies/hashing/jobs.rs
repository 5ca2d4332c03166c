//! The jobs of the `hashing` study.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::*;
use crate::contestants::{Contestant, HasherEntry};
use crate::measure::{Call, Measurement, Reading, Size, WorkloadFile};
use crate::results::{Failure, PlanKind};
use crate::studies::{Case, Child, Jobs, Plan, Task};
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Length, Synthetic};

/// Some work on one hasher.
#[derive(Serialize, Deserialize)]
pub(super) struct HashTask {
    hasher: String,
    work: Work,
}

#[derive(Serialize, Deserialize)]
enum Work {
    ByLength { lengths: Vec<usize>, seed: u64 },
    OnWorkload(WorkloadFile),
    Quality(WorkloadFile),
    Avalanche { seed: u64 },
    Passes { table: String, names: WorkloadFile },
    Flood { table: String, names: WorkloadFile, crafted: bool },
}

impl Task for HashTask {
    fn run(self, child: &Child<'_>) -> Result<Vec<Reading>, Failure> {
        let hasher =
            child.roster.hasher_named(&self.hasher).expect("the parent has the same registry");
        let in_table = |table: &str, measurement: Measurement, names| {
            let found = (hasher.tables)().into_iter().find(|(name, _)| *name == table);
            measurement.run(&found.expect("the parent has the same registry").1, names, 1)
        };
        Ok(match &self.work {
            Work::ByLength { lengths, seed } => {
                child.timed(|| speed::by_length(hasher, lengths, *seed))
            }
            Work::OnWorkload(file) => {
                vec![child.timed(|| speed::on_names(hasher, &Vec::from_iter(file.load().names())))]
            }
            Work::Quality(file) => quality::on_names(hasher, &file.load().distinct_names()),
            Work::Avalanche { seed } => quality::avalanche(hasher, *seed),
            Work::Passes { table, names } => {
                in_table(table, Measurement::Passes(Call::LOOP), names)?
            }
            Work::Flood { table, names, crafted } => {
                let metric = flood_metric(*crafted)[0].key;
                let passes = in_table(table, Measurement::FirstPass, names)?;
                passes.into_iter().map(|pass| Reading { metric: metric.into(), ..pass }).collect()
            }
        })
    }
}

fn flood_metric(crafted: bool) -> &'static [&'static Metric] {
    if crafted { &[CRAFTED_NS] } else { &[ORDINARY_NS] }
}

fn add<'j>(
    jobs: &'j mut Jobs,
    hasher: &HasherEntry,
    case: &Case,
    work: Work,
    size: Size,
) -> &'j mut crate::studies::Job {
    let hasher = hasher.info.name.clone();
    jobs.task(&case.open_variant(&hasher), &HashTask { hasher, work }, size)
}

pub(super) fn add_jobs(plan: &Plan<'_>, jobs: &mut Jobs) -> Result<()> {
    let rounds = plan.rounds(plan.info.kind.pick(2, 3, 6));
    let lengths = match plan.info.kind {
        PlanKind::Full => (1..=32).chain([40, 48, 64, 96, 128, 192, 256, 512, 1024]).collect(),
        _ => vec![1, 2, 4, 7, 8, 12, 16, 17, 24, 32, 48, 64, 128, 256, 1024],
    };
    let mut collisions = Vec::new();
    for input in &plan.inputs {
        let names = input.whole.file().load().distinct_names().len();
        let case = collisions.push_mut(input.case(COLLISIONS).at(names as f64));
        for (metric, pairs) in quality::ideal_collisions(names) {
            jobs.fact(&case.variant(IDEAL), metric, pairs);
        }
    }

    for hasher in plan.roster.hashers() {
        let (small, seed) = (Size { operations: 400_000, ..Size::default() }, plan.seed);
        add(
            jobs,
            hasher,
            &Case::of(BY_LENGTH),
            Work::ByLength { lengths: lengths.clone(), seed },
            small,
        )
        .rounds(rounds);
        add(jobs, hasher, &Case::of(AVALANCHE), Work::Avalanche { seed }, small);
        for (input, case) in plan.inputs.iter().zip(&collisions) {
            add(jobs, hasher, case, Work::Quality(input.whole.file()), input.whole.size)
                .series(SPREAD);
            let sample = &input.sample;
            add(
                jobs,
                hasher,
                &input.case(ON_WORKLOAD),
                Work::OnWorkload(sample.file()),
                sample.size,
            )
            .rounds(rounds);
        }
        add_table_jobs(plan, hasher, jobs)?;
    }
    Ok(())
}

/// The hasher's column of the matrix, and what crafted collisions do to a table that uses it.
fn add_table_jobs(plan: &Plan<'_>, hasher: &HasherEntry, jobs: &mut Jobs) -> Result<()> {
    let takes_hasher =
        |table: &&Contestant| (hasher.tables)().iter().any(|(name, _)| *name == table.name());
    let tables: Vec<_> = plan.on_threads(1).filter(takes_hasher).collect();
    let size = plan.synthetic_size();
    let rounds = plan.rounds(size.pick(2, 3, 6));

    for input in plan.inputs.iter().take(plan.info.kind.pick(1, 1, usize::MAX)) {
        for table in &tables {
            let work = Work::Passes { table: table.name().into(), names: input.sample.file() };
            add(jobs, hasher, &input.case(MATRIX), work, input.sample.size)
                .contestant(table)
                .rounds(rounds);
        }
    }

    let counts: &[usize] =
        size.pick(&[128, 512, 2048], &[64, 256, 1024, 4096], &[64, 256, 1024, 4096, 16_384]);
    for &count in counts {
        let Some(crafted) = (hasher.collisions)(count) else { break };
        let ordinary =
            AllNew { names: count, length: Length::Fixed(crafted[0].len()) }.generate(plan.seed)?;
        for (crafted, names) in
            [(true, Workload::from_names("crafted", crafted)?), (false, ordinary)]
        {
            let names = jobs.prepare(&names)?;
            // Each crafted name is compared with those before it, at a fraction of an intern's cost.
            let work_done = Size {
                operations: count + if crafted { count * count / 16 } else { 0 },
                ..names.size
            };
            for table in tables.iter().take(size.pick(1, 1, usize::MAX)) {
                let work = Work::Flood { table: table.name().into(), names: names.file(), crafted };
                let job = add(jobs, hasher, &Case::of(FLOODING).at(count as f64), work, work_done);
                job.contestant(table).metrics(flood_metric(crafted)).rounds(rounds);
            }
        }
    }
    Ok(())
}
