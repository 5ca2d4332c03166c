//! The jobs of questions 8 to 12, on Unreal.

use anyhow::Result;
use internlab_strategies::unreal::{Name, PreservedName};

use super::*;
use crate::measure::{Call, Measurement, Prepared, Series};
use crate::process::host;
use crate::studies::Case;
use crate::studies::memory::series;
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Synthetic, Uniform};

const FIRST_SIZE: usize = 1000;
/// Enough to show how the bytes per name jump at each resize.
const SIZES_PER_DOUBLING: usize = 4;

pub(super) fn add_jobs(planner: &mut Planner<'_>) -> Result<()> {
    // An unoptimised build on a busy machine would give up before the larger sizes.
    let count = FIRST_SIZE << if host::is_optimized() { planner.kind.pick(7, 10, 12) } else { 4 };
    let new = AllNew { names: count, ..AllNew::default() }.generate(planner.plan.seed)?;
    let (many, api) = (planner.jobs.prepare(&new)?, planner.jobs.prepare(&planner.api)?);
    let size =
        |step| (FIRST_SIZE as f64 * (step as f64 / SIZES_PER_DOUBLING as f64).exp2()) as usize;
    let growth = series((0_usize..).map(size).take_while(|&size| size <= count).collect(), &many);

    hash_bits(planner)?;
    slot_size(planner, &many, &growth);
    shards(planner)?;
    numbers(planner, &api)?;
    letter_case(planner, &api, &many, &growth);
    Ok(())
}

fn hash_bits(planner: &mut Planner<'_>) -> Result<()> {
    let slots = planner.kind.pick(1 << 13, 1 << 15, 1 << 18);
    let loads: &[f64] = planner.kind.pick(
        &[0.2, 0.45, 0.75, 0.9],
        &[0.15, 0.3, 0.45, 0.6, 0.75, 0.85, 0.9],
        &[0.1, 0.2, 0.3, 0.45, 0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9],
    );
    let names = AllNew { names: 2 * slots, ..AllNew::default() }.generate(planner.plan.seed)?;
    let names = planner.jobs.prepare(&names)?;
    for (variant, slot, header) in [
        (BOTH_BITS, true, true),
        (SLOT_BITS, true, false),
        (HEADER_BITS, false, true),
        (NO_BITS, false, false),
    ] {
        let bits = HashBits { slot, header };
        let task = EngineTask::LookUps { bits, slots, loads: loads.to_vec(), names: names.file() };
        let case = Case::of(HASH_BITS).variant(variant);
        planner.jobs.task(&case, &task, names.size).size.operations *= 30;
    }
    Ok(())
}

fn slot_size(planner: &mut Planner<'_>, names: &Prepared, growth: &Series) {
    // Every shard resizes once as the names double, so each point has a pause.
    let doublings: Vec<_> = growth.sizes.iter().copied().step_by(SIZES_PER_DOUBLING).collect();
    for (variant, design) in
        [(COMPACT_SLOTS, Design::Unreal), (HASHED_SLOTS, Design::UnrealHashedSlots)]
    {
        let case = Case::of(SLOT_SIZE).variant(variant);
        planner.measure(&case.at(names.size.distinct as f64), design, BOTH_PASSES, names);
        planner.measure(
            &case,
            design,
            Measurement::Growth { series: growth.clone(), keep: true },
            names,
        );
        planner.measure(
            &case.at(names.size.distinct as f64),
            design,
            Measurement::Pauses(series(doublings.clone(), names)),
            names,
        );
    }
}

fn shards(planner: &mut Planner<'_>) -> Result<()> {
    let threads = *planner.plan.info.threads.last().expect("a plan has threads");
    let ops = planner.kind.pick(60_000, 150_000, 2_000_000);
    let counts: &[usize] = planner.kind.pick(
        &[1, 16, 256],
        &[1, 4, 16, 256],
        &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024],
    );
    // Contended times scatter widely, so by default the time goes to rounds, not to points.
    let rounds =
        planner.plan.rounds(if host::is_optimized() { planner.kind.pick(3, 7, 10) } else { 1 });
    for (experiment, names) in [(SHARDS, 10_000), (SHARDS_HOT, 2)] {
        let names = Uniform { names, ops, ..Uniform::default() }.generate(planner.plan.seed)?;
        let names = planner.jobs.prepare(&names)?;
        let case = |variant| Case::of(experiment).variant(variant).threads(threads);
        for &shards in counts {
            for (variant, read_first, count_on_hits) in [
                (WRITE_LOCK, false, true),
                (READ_FIRST, true, true),
                (UNCOUNTED_HITS, false, false),
            ] {
                let design = Design::UnrealSharded { shards, read_first, count_on_hits };
                planner
                    .measure(&case(variant).at(shards as f64), design, BOTH_PASSES, &names)
                    .rounds(rounds);
            }
            let design = Design::UnrealShardedCounting { shards };
            planner.measure(
                &case(WRITE_LOCK).at(shards as f64),
                design,
                Measurement::Events,
                &names,
            );
        }
        let task = EngineTask::HottestShard { shard_counts: counts.to_vec(), names: names.file() };
        let job = planner.jobs.task(&case(WRITE_LOCK), &task, names.size);
        job.metrics(&[HOTTEST_SHARD_SHARE]).size.operations *= counts.len();
    }
    Ok(())
}

fn numbers(planner: &mut Planner<'_>, api: &Prepared) -> Result<()> {
    let actors = (0..planner.kind.pick(100_000, 500_000, 4_000_000)).map(|n| format!("Actor_{n}"));
    let actors = planner.jobs.prepare(&Workload::from_names("actors", actors)?)?;
    for (experiment, names) in [(NUMBERS, &*actors), (NUMBERS_RARE, api)] {
        time_and_memory(planner, &Case::of(experiment).variant(SPLIT), Design::Unreal, names);
        time_and_memory(
            planner,
            &Case::of(experiment).variant(WHOLE),
            Design::UnrealWholeNumbers,
            names,
        );
    }
    Ok(())
}

fn letter_case(planner: &mut Planner<'_>, api: &Prepared, many: &Prepared, growth: &Series) {
    for (variant, design, symbol_bytes) in [
        (FIRST_SPELLING, Design::Unreal, size_of::<Name>()),
        (PRESERVING, Design::UnrealPreserving, size_of::<PreservedName>()),
    ] {
        let on_api = Case::of(CASE).variant(variant);
        time_and_memory(planner, &on_api, design, api);
        planner.jobs.fact(&on_api.at(api.size.distinct as f64), SYMBOL_BYTES, symbol_bytes as f64);
        let measurement = Measurement::Growth { series: growth.clone(), keep: true };
        planner.measure(&Case::of(CASE_GROWTH).variant(variant), design, measurement, many);
    }
}

fn time_and_memory(planner: &mut Planner<'_>, case: &Case, design: Design, names: &Prepared) {
    for measurement in [BOTH_PASSES, Measurement::Footprint(Call::LOOP)] {
        planner.measure(&case.at(names.size.distinct as f64), design, measurement, names);
    }
}
