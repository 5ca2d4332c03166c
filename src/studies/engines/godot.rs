//! The jobs of questions 1 to 7, on Godot.

use anyhow::Result;
use internlab_strategies::godot::BUCKETS;

use super::{Calls, Design, Jobs, PASSES, Task, counts, row};
use crate::hashers::{Djb2, Hasher};
use crate::measure::{Prepared, Probe, Size};
use crate::results::Row;
use crate::results::engines::{experiment, variant};
use crate::studies::memory::series;
use crate::workload::Workload;
use crate::workload::synthetic::{AllNew, Synthetic};

const ENGINE: Design = Design::Godot { buckets: BUCKETS };

pub(super) fn add_jobs(jobs: &mut Jobs<'_>) -> Result<()> {
    small_operations(jobs);
    djb2_spread(jobs)?;
    fixed_buckets(jobs)?;
    throw_away_names(jobs)
}

fn small_operations(jobs: &mut Jobs<'_>) {
    // Mostly between powers of two, which are the worst case for the size of a buffer.
    let lengths: &[usize] = jobs.kind.pick(
        &[4, 12, 48, 192],
        &[4, 6, 12, 24, 48, 192, 768],
        &[4, 6, 7, 8, 12, 15, 16, 24, 31, 32, 48, 96, 192, 384, 768, 3072],
    );
    let depths: &[usize] =
        jobs.kind.pick(&[1, 4, 16], &[1, 2, 4, 8, 16], &[1, 2, 3, 4, 6, 8, 12, 16, 24, 32]);
    for (experiment, calls, sizes) in [
        (experiment::COMPARISON, Calls::Comparison, lengths),
        (experiment::MAP_KEYS, Calls::MapKeys, lengths),
        (experiment::UTF32, Calls::Strings, lengths),
        (experiment::STATIC_NAME, Calls::StaticName, &[]),
        (experiment::STORED_PATH, Calls::StoredPath, depths),
    ] {
        let task = Task::Calls { calls, sizes: sizes.to_vec(), seed: jobs.plan.seed };
        let size = Size { operations: 250_000 * sizes.len(), ..Size::default() };
        jobs.count(row(experiment, ""), task, calls.metrics(), size).rounds = jobs.timed_rounds();
    }
}

fn djb2_spread(jobs: &mut Jobs<'_>) -> Result<()> {
    let distinct = |names: &Workload| Workload::from_names(names.label(), names.vocabulary().names);
    let mut sets = vec![distinct(&jobs.api)?];
    let others = jobs.plan.inputs.iter().filter(|input| input.info.label != jobs.api.label());
    for input in others.take(jobs.kind.pick(2, 3, usize::MAX)) {
        sets.push(distinct(&input.sample.file().load())?);
    }
    let numbered = (0..100_000).map(|number| format!("Node{number}"));
    sets.push(Workload::from_names(variant::NUMBERED, numbered)?);
    let crafted = Djb2::collisions(jobs.kind.pick(1024, 2048, 8192)).expect("djb2 collides");
    sets.push(Workload::from_names(variant::COLLIDING, crafted)?);

    for names in sets {
        let row = row(experiment::DJB2_SPREAD, names.label());
        let names = jobs.agenda.prepare(&names)?;
        fill_buckets(jobs, &row, BUCKETS, &names);
    }
    Ok(())
}

fn fixed_buckets(jobs: &mut Jobs<'_>) -> Result<()> {
    let powers: &[u32] = jobs.kind.pick(
        &[12, 16, 17, 18],
        &[12, 14, 16, 17, 18, 19],
        &[10, 12, 14, 15, 16, 17, 18, 19, 20, 21],
    );
    for count in powers.iter().map(|power| 1 << power) {
        let names = AllNew { names: count, ..AllNew::default() }.generate(jobs.plan.seed)?;
        let names = jobs.agenda.prepare(&names)?;
        for (variant, buckets) in
            [(variant::FIXED_BUCKETS, BUCKETS), (variant::AMPLE_BUCKETS, count.max(BUCKETS))]
        {
            fill_buckets(jobs, &row(experiment::BUCKETS, variant), buckets, &names);
        }
    }
    Ok(())
}

/// Times `names`, which are distinct, in a table of `buckets`, and measures its chains.
fn fill_buckets(jobs: &mut Jobs<'_>, row: &Row, buckets: usize, names: &Prepared) {
    let row = row.at(names.size.distinct as f64);
    let task = Task::Chains { buckets, names: names.file() };
    jobs.count(row.clone(), task, &counts::CHAIN_METRICS, names.size);
    // Every link of a chain is a cache miss, which costs about as much as a whole intern.
    let links = names.size.distinct.pow(2) / buckets;
    jobs.probe(row, Design::Godot { buckets }, PASSES, names).size.operations += links;
}

fn throw_away_names(jobs: &mut Jobs<'_>) -> Result<()> {
    const SAMPLES: usize = 10;
    let count = jobs.kind.pick(50_000, 200_000, 1_000_000);
    let names = AllNew { names: count, ..AllNew::default() }.generate(jobs.plan.seed)?;
    let names = jobs.agenda.prepare(&names)?;
    for (variant, design) in [(variant::FREED, ENGINE), (variant::RETAINED, Design::GodotRetained)]
    {
        let sizes = (0..=SAMPLES).map(|sample| sample * count / SAMPLES).collect();
        let probe = Probe::Growth { series: series(sizes, &names), keep: false };
        jobs.probe(row(experiment::THROW_AWAY, variant), design, probe, &names);
    }
    Ok(())
}
