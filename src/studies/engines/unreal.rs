//! The jobs of questions 8 to 12, on Unreal.

use anyhow::Result;
use internlab_strategies::unreal::{Name, PreservedName};

use super::{Design, HashBits, Jobs, PASSES, Task, counts, row};
use crate::measure::{Prepared, Probe, Series};
use crate::results::Row;
use crate::results::engines::{experiment, metric::HANDLE_BYTES, variant};
use crate::studies::memory::series;
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Synthetic, Uniform};

const FIRST_SIZE: usize = 1000;
/// Enough to show the sawtooth of growth.
const SIZES_A_DOUBLING: usize = 4;

pub(super) fn add_jobs(jobs: &mut Jobs<'_>) -> Result<()> {
    let count = FIRST_SIZE << jobs.kind.pick(7, 10, 12);
    let new = AllNew { names: count, ..AllNew::default() }.generate(jobs.plan.seed)?;
    let (many, api) = (jobs.agenda.prepare(&new)?, jobs.agenda.prepare(&jobs.api)?);
    let size = |step| (FIRST_SIZE as f64 * (step as f64 / SIZES_A_DOUBLING as f64).exp2()) as usize;
    let growth = series((0_usize..).map(size).take_while(|&size| size <= count).collect(), &many);

    hash_bits(jobs, &new)?;
    slot_size(jobs, &many, &growth);
    shards(jobs)?;
    numbers(jobs, &api)?;
    case(jobs, &api, &many, &growth);
    Ok(())
}

fn hash_bits(jobs: &mut Jobs<'_>, new: &Workload) -> Result<()> {
    let slots = jobs.kind.pick(1 << 13, 1 << 15, 1 << 18);
    let loads: &[f64] = jobs.kind.pick(
        &[0.2, 0.45, 0.75, 0.9],
        &[0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 0.9],
        &[0.1, 0.2, 0.3, 0.45, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9],
    );
    let names = jobs.agenda.prepare(&new.prefix(2 * slots))?;
    for (variant, slot, header) in [
        (variant::BOTH_BITS, true, true),
        (variant::SLOT_BITS, true, false),
        (variant::HEADER_BITS, false, true),
        (variant::NO_BITS, false, false),
    ] {
        let bits = HashBits { slot, header };
        let task = Task::LookUps { bits, slots, loads: loads.to_vec(), names: names.file() };
        let row = row(experiment::HASH_BITS, variant);
        jobs.count(row, task, &counts::LOOK_UP_METRICS, names.size).size.operations *= 30;
    }
    Ok(())
}

fn slot_size(jobs: &mut Jobs<'_>, names: &Prepared, growth: &Series) {
    // Every shard grows once in a doubling, so each point has a pause.
    let doublings: Vec<_> = growth.sizes.iter().copied().step_by(SIZES_A_DOUBLING).collect();
    for (variant, design) in [
        (variant::COMPACT_SLOTS, Design::Unreal),
        (variant::HASHED_SLOTS, Design::UnrealHashedSlots),
    ] {
        let row = row(experiment::SLOT_SIZE, variant);
        jobs.probe(row.at(names.size.distinct as f64), design, PASSES, names);
        jobs.probe(
            row.clone(),
            design,
            Probe::Growth { series: growth.clone(), keep: true },
            names,
        );
        jobs.probe(row, design, Probe::Pauses(series(doublings.clone(), names)), names);
    }
}

fn shards(jobs: &mut Jobs<'_>) -> Result<()> {
    let threads = *jobs.plan.threads.last().expect("a plan has threads");
    let ops = jobs.kind.pick(60_000, 150_000, 2_000_000);
    let counts: &[usize] = jobs.kind.pick(
        &[1, 16, 256],
        &[1, 4, 16, 64, 256, 1024],
        &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024],
    );
    for (experiment, names) in [(experiment::SHARDS, 10_000), (experiment::SHARDS_HOT, 2)] {
        let names = Uniform { names, ops, ..Uniform::default() }.generate(jobs.plan.seed)?;
        let names = jobs.agenda.prepare(&names)?;
        for &shards in counts {
            for (variant, read_first) in [(variant::WRITE_LOCK, false), (variant::READ_FIRST, true)]
            {
                let row = Row { threads, ..row(experiment, variant).at(shards as f64) };
                jobs.probe(row, Design::UnrealSharded { shards, read_first }, PASSES, &names);
            }
            let row = Row { threads, ..row(experiment, variant::WRITE_LOCK).at(shards as f64) };
            jobs.probe(row, Design::UnrealShardedCounting { shards }, Probe::Events, &names);
        }
    }
    Ok(())
}

fn numbers(jobs: &mut Jobs<'_>, api: &Prepared) -> Result<()> {
    let actors = (0..jobs.kind.pick(100_000, 500_000, 4_000_000)).map(|n| format!("Actor_{n}"));
    let actors = jobs.agenda.prepare(&Workload::from_names("actors", actors)?)?;
    for (experiment, names) in [(experiment::NUMBERS, &*actors), (experiment::NUMBERS_RARE, api)] {
        time_and_weigh(jobs, &row(experiment, variant::SPLIT), Design::Unreal, names);
        time_and_weigh(jobs, &row(experiment, variant::WHOLE), Design::UnrealWholeNumbers, names);
    }
    Ok(())
}

fn case(jobs: &mut Jobs<'_>, api: &Prepared, many: &Prepared, growth: &Series) {
    for (variant, design, handle_bytes) in [
        (variant::FIRST_SPELLING, Design::Unreal, size_of::<Name>()),
        (variant::PRESERVING, Design::UnrealPreserving, size_of::<PreservedName>()),
    ] {
        let on_api = row(experiment::CASE, variant);
        time_and_weigh(jobs, &on_api, design, api);
        let handle = on_api.at(api.size.distinct as f64).with(HANDLE_BYTES, handle_bytes as f64);
        jobs.agenda.facts.push(handle);
        let probe = Probe::Growth { series: growth.clone(), keep: true };
        jobs.probe(row(experiment::CASE_GROWTH, variant), design, probe, many);
    }
}

fn time_and_weigh(jobs: &mut Jobs<'_>, row: &Row, design: Design, names: &Prepared) {
    for probe in [PASSES, Probe::Footprint] {
        jobs.probe(row.at(names.size.distinct as f64), design, probe, names);
    }
}
