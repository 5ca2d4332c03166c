//! The `hashing` study. A row's variant is its hasher.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{quality, speed};
use crate::Registry;
use crate::measure::{Calling, Entrant, Probe, Size, WorkloadFile, on_pinned_threads};
use crate::registry::HasherEntry;
use crate::results::catalog::{experiment, metric::*, study::HASHING};
use crate::results::{Failure, PlanKind, Row};
use crate::studies::{Agenda, Job, Plan};
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Length, Synthetic};

/// Work on the hasher that a row names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Task {
    ByLength { lengths: Vec<usize>, seed: u64 },
    OnWorkload(WorkloadFile),
    Quality(WorkloadFile),
    Avalanche { seed: u64 },
}

impl Task {
    pub fn run(&self, row: &Row, registry: &Registry) -> Result<Vec<Row>, Failure> {
        let hasher = registry.hasher_named(&row.variant).expect("the parent's registry");
        match self {
            Self::ByLength { lengths, seed } => {
                on_pinned_threads(1, || Ok(speed::by_length(hasher, lengths, *seed, row)))
            }
            Self::OnWorkload(file) => {
                on_pinned_threads(1, || Ok(vec![speed::on_workload(hasher, &file.load(), row)]))
            }
            Self::Quality(file) => Ok(quality::on_names(hasher, &file.load(), row)),
            Self::Avalanche { seed } => Ok(quality::avalanche(hasher, *seed, row)),
        }
    }
}

pub(super) fn add_jobs(plan: &Plan<'_>, agenda: &mut Agenda) -> Result<()> {
    let rounds = plan.kind.pick(2, 3, 6);
    let lengths = match plan.kind {
        PlanKind::Full => (1..=32).chain([40, 48, 64, 96, 128, 192, 256, 512, 1024]).collect(),
        _ => vec![1, 2, 4, 7, 8, 12, 16, 17, 24, 32, 48, 64, 128, 256, 1024],
    };
    let mut vocabularies = Vec::new();
    for input in &plan.inputs {
        let whole = input.whole.file().load();
        let names = whole.vocabulary().names;
        let row = input.row(HASHING, experiment::COLLISIONS, 1).at(names.len() as f64);
        agenda.facts.extend(quality::ideal_collisions(names.len(), &row));
        vocabularies.push((row, agenda.prepare(&Workload::from_names(whole.label(), names)?)?));
    }

    for hasher in plan.registry.hashers() {
        let mut add = |row: Row, task, metrics, rounds, size| {
            let row = Row { variant: hasher.info().name.clone(), ..row };
            let task = crate::studies::Task::Hash(task);
            agenda.jobs.push(Job { row, task, metrics, rounds, size, refusal: None });
        };
        let small = Size { operations: 400_000, ..Size::default() };
        let task = Task::ByLength { lengths: lengths.clone(), seed: plan.seed };
        add(Row::new(HASHING, experiment::BY_LENGTH), task, &[HASH_NS], rounds, small);
        let task = Task::Avalanche { seed: plan.seed };
        add(Row::new(HASHING, experiment::AVALANCHE), task, &[BIAS_SHARE], 1, small);
        for (input, (row, names)) in plan.inputs.iter().zip(&vocabularies) {
            let metrics = &[COLLISIONS_64_PAIRS, COLLISIONS_32_PAIRS];
            add(row.clone(), Task::Quality(names.file()), metrics, 1, names.size);
            let row = input.row(HASHING, experiment::ON_WORKLOAD, 1);
            add(row, Task::OnWorkload(input.sample.file()), &[HASH_NS], rounds, input.sample.size);
        }
        add_table_jobs(plan, hasher, agenda)?;
    }
    Ok(())
}

/// The hasher's column of the matrix, and what crafted collisions do to a table that uses it.
fn add_table_jobs(plan: &Plan<'_>, hasher: &HasherEntry, agenda: &mut Agenda) -> Result<()> {
    let name = &hasher.info().name;
    let takes_hasher = |strategy| plan.registry.table_with_hasher(strategy, name).is_some();
    let tables: Vec<_> = plan.on_threads(1).filter(|c| takes_hasher(c.name())).collect();
    let rounds = plan.sweeps().pick(2, 3, 6);

    for input in plan.inputs.iter().take(plan.kind.pick(1, 1, usize::MAX)) {
        let row = Row { variant: name.clone(), ..input.row(HASHING, experiment::MATRIX, 1) };
        for table in &tables {
            let job =
                agenda.measure(&row, table, &input.sample, Probe::Passes(Calling::Local), rounds);
            job.on_twin(Entrant::WithHasher(name.clone()));
        }
    }

    let counts: &[usize] = plan.sweeps().pick(
        &[128, 512, 2048],
        &[64, 256, 1024, 4096],
        &[64, 256, 1024, 4096, 16_384],
    );
    for &count in counts {
        let Some(crafted) = (hasher.collisions)(count) else { break };
        let length = Length::Fixed(crafted[0].len());
        let ordinary = AllNew { names: count, length }.generate(plan.seed)?;
        let row = Row {
            variant: name.clone(),
            ..Row::new(HASHING, experiment::FLOODING).at(count as f64)
        };
        for (crafted, names) in
            [(true, Workload::from_names("crafted", crafted)?), (false, ordinary)]
        {
            let names = agenda.prepare(&names)?;
            for table in tables.iter().take(plan.sweeps().pick(1, 1, usize::MAX)) {
                let job = agenda.measure(&row, table, &names, Probe::Flood { crafted }, rounds);
                job.on_twin(Entrant::WithHasher(name.clone()));
                if crafted {
                    // Each name is compared with those before it, at a fraction of an intern's cost.
                    job.size.operations += count * count / 16;
                }
            }
        }
    }
    Ok(())
}
