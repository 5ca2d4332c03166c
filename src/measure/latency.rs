//! The times of single calls of `intern`.

use std::sync::Mutex;
use std::time::Instant;

use hdrhistogram::Histogram;

use super::crew::Stopwatch;
use super::probe::{Bench, Series};
use super::script::Part;
use super::{os, worker};
use crate::results::catalog::{experiment, metric::*};
use crate::results::{Failure, Row};

/// The names that a game might intern in one frame.
pub(super) const BATCH: usize = 1000;

pub(super) fn calls(bench: &Bench<'_>) -> Result<Vec<Row>, Failure> {
    let together = Stopwatch::new(bench.parts.len());
    let buffer = |part: &Part<'_>| Mutex::new(os::touched_buffer(part.names.len()));
    let times: Vec<_> = bench.parts.iter().map(buffer).collect();
    let mut table = bench.factory.prepare(bench.parts, 1);
    table.create();
    table.work(&|thread, worker| {
        let times = &mut times[thread].lock().unwrap();
        together.time(&mut || worker.time_each(&bench.parts[thread].names, times));
    });
    let row = bench.check(&mut *table)?;
    std::mem::forget(table);
    let times: Vec<_> = times.into_iter().map(|times| times.into_inner().unwrap()).collect();
    Ok(summary(&times, &row))
}

pub(super) fn timer(part: &Part<'_>, row: &Row) -> Vec<Row> {
    let mut times = os::touched_buffer(part.names.len());
    worker::time_calls(&part.names, &mut times, |_| ());
    summary(&[times], row)
}

pub(super) fn pauses(bench: &Bench<'_>, series: &Series) -> Result<Vec<Row>, Failure> {
    let names = &bench.parts[0].names;
    let times = Mutex::new(os::touched_buffer(names.len()));
    let mut table = bench.factory.prepare(bench.parts, 1);
    let deadline = Instant::now() + series.patience;
    table.create();
    table.work(&|_, worker| {
        let times = &mut times.lock().unwrap();
        for &size in series.sizes.iter().take_while(|_| Instant::now() < deadline) {
            worker.time_each(&names[times.len()..size], times);
        }
    });
    let times = times.into_inner().unwrap();
    let reached = series.sizes.partition_point(|&size| size <= times.len());

    let indexes = bench.parts[0].indexes[..times.len()].into();
    let done = [Part { names: names[..times.len()].to_vec(), indexes, ..Part::default() }];
    let row = bench.on(&done).check(&mut *table)?;
    std::mem::forget(table);

    let mut start = 0;
    let window = |&size: &usize| {
        let longest = times[std::mem::replace(&mut start, size)..size].iter().max();
        row.at(size as f64).with(MAX_NS, longest.copied().unwrap_or(0).into())
    };
    let mut rows: Vec<_> = series.sizes[..reached].iter().map(window).collect();
    rows.extend(series.given_up(reached, &row, &[MAX_NS]));
    let frame = Row { experiment: experiment::FRAME.into(), ..row.at(times.len() as f64) };
    match series.given_up(reached, &frame, &[WORST_BATCH_NS]).pop() {
        Some(given_up) => rows.push(given_up),
        None => rows.push(frame.with(WORST_BATCH_NS, worst_batch(&times) as f64)),
    }
    Ok(rows)
}

fn worst_batch(times: &[u32]) -> u64 {
    let total = |batch: &[u32]| batch.iter().copied().map(u64::from).sum();
    times.chunks(BATCH).map(total).max().unwrap_or(0)
}

/// The figures for the call times of each thread.
fn summary(threads: &[Vec<u32>], row: &Row) -> Vec<Row> {
    let mut histogram = Histogram::<u64>::new_with_max(u32::MAX.into(), 3).expect("valid bounds");
    let times = threads.iter().flatten().copied();
    times.clone().for_each(|time| histogram.saturating_record(time.into()));
    let longest = times.max().unwrap_or(0).into();
    // A bucket answers with its upper end, which can pass the longest time in it.
    let quantile = |share| histogram.value_at_quantile(share).min(longest);
    let worst_batch = threads.iter().map(|times| worst_batch(times)).max().unwrap_or(0);
    let figures = [
        (P50_NS, quantile(0.5)),
        (P99_NS, quantile(0.99)),
        (P999_NS, quantile(0.999)),
        (MAX_NS, longest),
        (WORST_BATCH_NS, worst_batch),
    ];
    figures.map(|(metric, nanoseconds)| row.with(metric, nanoseconds as f64)).into()
}
