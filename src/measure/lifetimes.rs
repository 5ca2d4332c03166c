//! A trace with releases, replayed on one thread by a program that holds each symbol in a slot.
//!
//! Releasing empties the slot. That drops a reference-counted symbol; a table that collects is
//! handed the full slots from time to time; any other keeps growing.

use std::ops::Range;
use std::sync::Mutex;

use super::call_times::{FRAME_BATCH, time_calls};
use super::check::{self, Spelling};
use super::factory::TimedTable;
use super::loops::HeldStep;
use super::memory::{Coverage, Gauge, Usage};
use super::names::Names;
use super::setup::marked;
use super::{Factory, Loaded, Reading};
use crate::process::os;
use crate::results::metrics::*;
use crate::results::{Failure, Metric};
use crate::workload::Op;

const SAMPLES: usize = 20;
/// What is given at each sample, as well as for the whole trace.
pub(super) const SAMPLED: &[&Metric] = &[MAX_NS, LIVE_BYTES, RESIDENT_BYTES];
/// A collection waits for at least this many new names.
const FEWEST_NEW_NAMES: usize = 1024;

/// The operations after which a trace of `operations` is sampled. Each stretch is whole batches.
fn sample_points(operations: usize) -> impl Iterator<Item = usize> {
    let stretch = operations.div_ceil(SAMPLES).next_multiple_of(FRAME_BATCH);
    (stretch..operations).step_by(stretch).chain([operations])
}

/// The names that a trace with releases is using, which no table could free.
#[derive(Debug, Default)]
pub(crate) struct InUse {
    /// The operations so far and the bytes of text, at each sample.
    pub samples: Vec<(usize, usize)>,
    pub most_names: usize,
    pub most_bytes: usize,
}

impl InUse {
    pub fn of(workload: &Loaded) -> Self {
        let columns = workload.columns();
        let mut ends = sample_points(columns.names.len()).peekable();
        let mut holders = vec![0_u32; workload.file.vocabulary];
        let (mut found, mut names, mut bytes) = (Self::default(), 0, 0);
        for (position, &index) in columns.indexes.iter().enumerate() {
            let (count, length) =
                (&mut holders[index as usize], columns.names.range(position).len());
            match (columns.op(position), *count) {
                (Op::Intern, 0) => (*count, names, bytes) = (1, names + 1, bytes + length),
                (Op::Release, 1) => (*count, names, bytes) = (0, names - 1, bytes - length),
                (Op::Intern, _) => *count += 1,
                (Op::Release, _) => *count -= 1,
                (Op::Find | Op::Resolve, _) => {}
            }
            found.most_names = found.most_names.max(names);
            found.most_bytes = found.most_bytes.max(bytes);
            found.samples.extend(ends.next_if_eq(&(position + 1)).map(|end| (end, bytes)));
        }
        found
    }
}

/// A trace in terms of slots, which are reused, so that there are as many as symbols held at once.
struct Trace<'w> {
    names: Names<'w>,
    steps: Vec<HeldStep>,
    /// For each slot, the position of the intern whose symbol it holds at the end.
    held_at_end: Vec<Option<u32>>,
}

impl<'w> Trace<'w> {
    /// A program whose table has no `find` interns the name instead, into a slot kept for that.
    fn of(workload: &'w Loaded, can_find: bool) -> Self {
        let columns = workload.columns();
        let count = columns.names.len();
        let (mut steps, mut held_at_end) =
            (Vec::with_capacity(count), Vec::with_capacity(count + 1));
        let (mut sources, mut free) = (columns.symbol_sources.iter(), Vec::with_capacity(count));
        held_at_end.extend((!can_find).then_some(None));
        for position in 0..count {
            let mut source_slot = || match sources.next().map(|&source| steps[source as usize]) {
                Some(HeldStep::Intern(slot)) => slot,
                _ => unreachable!("each resolve and release names an earlier intern"),
            };
            let step = match columns.op(position) {
                Op::Intern => {
                    let slot = free.pop().unwrap_or(held_at_end.len() as u32);
                    held_at_end.resize(held_at_end.len().max(slot as usize + 1), None);
                    held_at_end[slot as usize] = Some(position as u32);
                    HeldStep::Intern(slot)
                }
                Op::Find if can_find => HeldStep::Find,
                Op::Find => {
                    held_at_end[0] = Some(position as u32);
                    HeldStep::Intern(0)
                }
                Op::Resolve => HeldStep::Resolve(source_slot()),
                Op::Release => {
                    let slot = *free.push_mut(source_slot());
                    held_at_end[slot as usize] = None;
                    HeldStep::Release(slot)
                }
            };
            steps.push(step);
        }
        // Freeing a large block changes how malloc serves the contestant.
        free.leak();
        Self { names: columns.names, steps, held_at_end }
    }
}

/// How far a replay has come.
struct Progress {
    /// The operations done.
    done: usize,
    /// The nanoseconds of each stride since the previous sample. A collection counts towards the
    /// stride that called for it.
    times: Vec<u32>,
    /// How many names the table may store before it is collected.
    limit: usize,
    samples: Vec<Sample>,
}

struct Sample {
    operations: Range<usize>,
    total_nanoseconds: u64,
    longest_stride: u32,
    usage: Usage,
}

struct Replayed {
    samples: Vec<Sample>,
    coverage: Coverage,
    /// Whether spellings were merged.
    merged: bool,
}

impl Progress {
    fn sample(&mut self, gauge: Option<&Gauge>) {
        self.samples.push(Sample {
            operations: self.samples.last().map_or(0, |last| last.operations.end)..self.done,
            total_nanoseconds: self.times.iter().copied().map(u64::from).sum(),
            longest_stride: self.times.drain(..).max().unwrap_or(0),
            usage: gauge.map(Gauge::read).unwrap_or_default(),
        });
    }
}

/// Replays `workload`, reading the clock every `stride` operations.
fn replay(
    factory: &Factory,
    workload: &Loaded,
    stride: usize,
    weigh: bool,
) -> Result<Replayed, Failure> {
    let Trace { names, steps, held_at_end } = &Trace::of(workload, factory.abilities.find);
    let ends: Vec<_> = sample_points(steps.len()).collect();
    // As in most collectors, the table may double between collections. Marking visits every slot,
    // so a program with many slots collects less often.
    let limit_after =
        |survivors: usize| survivors + survivors.max(held_at_end.len() / 8).max(FEWEST_NEW_NAMES);
    let (times, samples) =
        (os::touched_buffer(ends[0] / stride + 3), os::touched_buffer(ends.len()));
    let progress = Mutex::new(Progress { done: 0, times, limit: limit_after(0), samples });
    let mut table = factory.prepare(&[], 0);
    table.add_thread(0, 0, held_at_end.len());

    let gauge = weigh.then(Gauge::start);
    table.create();
    while progress.lock().unwrap().done < steps.len() {
        table.work(&|_, worker| {
            let (worker, progress) = (worker.full(), &mut *progress.lock().unwrap());
            if progress.done > 0 {
                progress.limit = limit_after(worker.names_stored());
            }
            while let Some(&end) = ends.get(progress.samples.len()) {
                if progress.done == end {
                    progress.sample(gauge.as_ref());
                    continue;
                }
                let batch = progress.done..end.min(progress.done + FRAME_BATCH);
                worker.time_held(
                    names.slice(batch.clone()),
                    &steps[batch.clone()],
                    stride,
                    &mut progress.times,
                );
                progress.done = batch.end;
                if factory.abilities.collects
                    && batch.end < steps.len()
                    && worker.names_stored() >= progress.limit
                {
                    return charge_to_last(&mut progress.times, &mut || worker.close());
                }
            }
        });
        let progress = &mut *progress.lock().unwrap();
        if progress.done < steps.len() {
            charge_to_last(&mut progress.times, &mut || table.collect_garbage());
        }
    }
    let coverage = gauge.map_or(Coverage::Whole, |gauge| gauge.coverage());
    let merged = factory.checked && check_survivors(&mut *table, *names, held_at_end)?;
    std::mem::forget(table);
    Ok(Replayed { samples: progress.into_inner().unwrap().samples, coverage, merged })
}

/// Does `work`, and adds its time to the last of `times`.
fn charge_to_last(times: &mut Vec<u32>, work: &mut dyn FnMut()) {
    time_calls(1, times, |_| work());
    let extra = times.pop().expect("just timed");
    times.last_mut().into_iter().for_each(|last| *last = last.saturating_add(extra));
}

fn check_survivors(
    table: &mut dyn TimedTable,
    names: Names<'_>,
    held: &[Option<u32>],
) -> Result<bool, Failure> {
    table.freeze();
    let mut merged = false;
    for (slot, position) in held.iter().enumerate() {
        let Some(name) = position.map(|position| names.get(position as usize)) else { continue };
        match table.held_spelling(slot, name) {
            Spelling::Wrong => return Err(check::wrong("the wrong text for", name)),
            spelling => merged |= spelling == Spelling::Merged,
        }
    }
    Ok(merged)
}

pub(super) fn speed(factory: &Factory, workload: &Loaded) -> Result<Vec<Reading>, Failure> {
    let Replayed { samples, merged, .. } = replay(factory, workload, FRAME_BATCH, false)?;
    let per_operation = |samples: &[Sample]| {
        let time: u64 = samples.iter().map(|sample| sample.total_nanoseconds).sum();
        let operations: usize = samples.iter().map(|sample| sample.operations.len()).sum();
        Reading::new(OPERATION_NS, time.max(1) as f64 / operations as f64)
    };
    let series = samples.chunks(1).map(|one| per_operation(one).at(one[0].operations.end as f64));
    let totals = [per_operation(&samples), Reading::new(WORST_BATCH_NS, longest(&samples))];
    Ok(marked(series.chain(totals), merged))
}

pub(super) fn pauses_and_memory(
    factory: &Factory,
    workload: &Loaded,
) -> Result<Vec<Reading>, Failure> {
    let Replayed { samples, coverage, merged } = replay(factory, workload, 1, true)?;
    let readings = |samples: &[Sample]| {
        let most = samples.iter().map(|sample| sample.usage).fold(Usage::default(), Usage::max);
        most.readings(coverage).into_iter().chain([Reading::new(MAX_NS, longest(samples))])
    };
    let at_end = |one: &[Sample]| {
        let end = one[0].operations.end as f64;
        let is_sampled =
            |reading: &Reading| SAMPLED.iter().any(|metric| metric.key == reading.metric);
        readings(one).filter(is_sampled).map(move |reading| reading.at(end))
    };
    Ok(marked(samples.chunks(1).flat_map(at_end).chain(readings(&samples)), merged))
}

fn longest(samples: &[Sample]) -> f64 {
    samples.iter().map(|sample| sample.longest_stride).max().unwrap_or(0).into()
}
