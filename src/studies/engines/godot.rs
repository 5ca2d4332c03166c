//! The jobs of questions 1 to 7, on Godot.

use anyhow::Result;
use internlab_strategies::godot::BUCKETS as ENGINE_BUCKETS;

use super::*;
use crate::hashers::{Djb2, Hasher};
use crate::measure::{Measurement, Prepared, Size};
use crate::studies::Case;
use crate::studies::memory::series;
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Synthetic};

const ENGINE: Design = Design::Godot { buckets: ENGINE_BUCKETS };

pub(super) fn add_jobs(planner: &mut Planner<'_>) -> Result<()> {
    small_operations(planner);
    djb2_spread(planner)?;
    fixed_buckets(planner)?;
    throw_away_names(planner)
}

fn small_operations(planner: &mut Planner<'_>) {
    // Mostly between powers of two, which are the worst case for the size of a buffer.
    let lengths: &[usize] = planner.kind.pick(
        &[4, 12, 48, 192],
        &[4, 6, 12, 24, 48, 192, 768],
        &[4, 6, 7, 8, 12, 15, 16, 24, 31, 32, 48, 96, 192, 384, 768, 3072],
    );
    let depths: &[usize] =
        planner.kind.pick(&[1, 4, 16], &[1, 2, 4, 8, 16], &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32]);
    for (experiment, calls, sizes) in [
        (COMPARISON, Calls::Comparison, lengths),
        (MAP_KEYS, Calls::MapKeys, lengths),
        (UTF32, Calls::Strings, lengths),
        (STATIC_NAME, Calls::StaticName, &[]),
        (STORED_PATH, Calls::StoredPath, depths),
    ] {
        let task = EngineTask::Calls { calls, sizes: sizes.to_vec(), seed: planner.plan.seed };
        let size = Size { operations: 250_000 * sizes.len(), ..Size::default() };
        let rounds = planner.timed_rounds();
        planner.jobs.task(&Case::of(experiment), &task, size).rounds(rounds);
    }
}

fn djb2_spread(planner: &mut Planner<'_>) -> Result<()> {
    let distinct = |names: &Workload| Workload::from_names(names.label(), names.vocabulary().names);
    let mut sets = vec![distinct(&planner.api)?];
    let others = planner.plan.inputs.iter().filter(|input| input.info.label != planner.api.label());
    for input in others.take(planner.kind.pick(2, 3, usize::MAX)) {
        sets.push(Workload::from_names(
            &input.info.label,
            input.sample.file().load().distinct_names(),
        )?);
    }
    let numbered = (0..100_000).map(|number| format!("Node{number}"));
    sets.push(Workload::from_names(NUMBERED.key, numbered)?);
    let crafted = Djb2::collisions(planner.kind.pick(1024, 2048, 8192)).expect("djb2 collides");
    sets.push(Workload::from_names(COLLIDING.key, crafted)?);

    for names in sets {
        let case = Case::of(DJB2_SPREAD).open_variant(names.label());
        let names = planner.jobs.prepare(&names)?;
        fill_buckets(planner, &case, ENGINE_BUCKETS, &names);
    }
    Ok(())
}

fn fixed_buckets(planner: &mut Planner<'_>) -> Result<()> {
    let powers: &[u32] = planner.kind.pick(
        &[12, 16, 17, 18],
        &[12, 14, 16, 17, 18, 19],
        &[10, 12, 14, 15, 16, 17, 18, 19, 20, 21],
    );
    for count in powers.iter().map(|power| 1 << power) {
        let names = AllNew { names: count, ..AllNew::default() }.generate(planner.plan.seed)?;
        let names = planner.jobs.prepare(&names)?;
        for (variant, buckets) in
            [(FIXED_BUCKETS, ENGINE_BUCKETS), (AMPLE_BUCKETS, count.max(ENGINE_BUCKETS))]
        {
            fill_buckets(planner, &Case::of(BUCKETS).variant(variant), buckets, &names);
        }
    }
    Ok(())
}

/// Times `names`, which are distinct, in a table of `buckets`, and measures its chains.
fn fill_buckets(planner: &mut Planner<'_>, case: &Case, buckets: usize, names: &Prepared) {
    let case = case.at(names.size.distinct as f64);
    let task = EngineTask::Chains { buckets, names: names.file() };
    planner.jobs.task(&case, &task, names.size).metrics(counts::CHAIN_COUNTS);
    // Every link of a chain is a cache miss, which costs about as much as a whole intern.
    let links = names.size.distinct.pow(2) / buckets;
    planner.measure(&case, Design::Godot { buckets }, BOTH_PASSES, names).size.operations += links;
}

fn throw_away_names(planner: &mut Planner<'_>) -> Result<()> {
    const SAMPLES: usize = 10;
    let count = planner.kind.pick(50_000, 200_000, 1_000_000);
    let names = AllNew { names: count, ..AllNew::default() }.generate(planner.plan.seed)?;
    let names = planner.jobs.prepare(&names)?;
    for (variant, design) in [(FREED, ENGINE), (RETAINED, Design::GodotRetained)] {
        let sizes = (0..=SAMPLES).map(|sample| sample * count / SAMPLES).collect();
        let measurement = Measurement::Growth { series: series(sizes, &names), keep: false };
        planner.measure(&Case::of(THROW_AWAY).variant(variant), design, measurement, &names);
    }
    Ok(())
}
