//! The times of single calls of `intern`.

use std::sync::Mutex;

use hdrhistogram::Histogram;

use super::call_times::{FRAME_BATCH, time_calls};
use super::parts::Part;
use super::setup::Setup;
use super::{Reading, Series};
use crate::process::os;
use crate::results::Failure;
use crate::results::metrics::*;

pub(super) fn calls(setup: &Setup<'_>) -> Result<Vec<Reading>, Failure> {
    let together = setup.stopwatch();
    let buffer = |part: &Part<'_>| Mutex::new(os::touched_buffer(part.names.len()));
    let times: Vec<_> = setup.parts.iter().map(buffer).collect();
    let mut table = setup.factory.prepare(setup.parts, 1);
    table.create();
    table.work(&|thread, worker| {
        let times = &mut times[thread].lock().unwrap();
        together.time(&mut || worker.full().time_each(setup.parts[thread].names, times));
    });
    let times: Vec<_> = times.into_iter().map(|times| times.into_inner().unwrap()).collect();
    setup.finish(table, summary(&times))
}

pub(super) fn timer(calls: usize) -> Vec<Reading> {
    let mut times = os::touched_buffer(calls);
    time_calls(calls, &mut times, |_| ());
    summary(&[times]).into()
}

pub(super) fn pauses(setup: &Setup<'_>, series: &Series) -> Result<Vec<Reading>, Failure> {
    let Part { names, indexes, .. } = &setup.parts[0];
    let times = Mutex::new(os::touched_buffer(names.len()));
    let mut table = setup.factory.prepare(setup.parts, 1);
    table.create();
    table.work(&|_, worker| {
        let times = &mut times.lock().unwrap();
        for size in series.sizes_in_time() {
            worker.full().time_each(names.slice(times.len()..size), times);
        }
    });
    let times = times.into_inner().unwrap();
    let reached = series.sizes.partition_point(|&size| size <= times.len());

    let mut start = 0;
    let longest_since_previous = |&size: &usize| {
        let longest = times[std::mem::replace(&mut start, size)..size].iter().max();
        Reading::new(MAX_NS, longest.copied().unwrap_or(0).into()).at(size as f64)
    };
    let mut readings: Vec<_> = series.sizes[..reached].iter().map(longest_since_previous).collect();
    readings.extend(series.given_up(reached, MAX_NS));
    readings.push(match series.given_up(reached, WORST_BATCH_NS) {
        Some(given_up) => Reading { x: None, ..given_up },
        None => Reading::new(WORST_BATCH_NS, worst_batch(&times) as f64),
    });
    Setup { parts: &[Part::of_interns(*names, indexes, 0..times.len())], ..*setup }
        .finish(table, readings)
}

fn worst_batch(times: &[u32]) -> u64 {
    let total = |batch: &[u32]| batch.iter().copied().map(u64::from).sum();
    times.chunks(FRAME_BATCH).map(total).max().unwrap_or(0)
}

/// The figures for the call times of each thread.
fn summary(threads: &[Vec<u32>]) -> [Reading; 5] {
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
    figures.map(|(metric, nanoseconds)| Reading::new(metric, nanoseconds as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_summary_covers_every_thread() {
        let mut slow = vec![10; 3 * FRAME_BATCH];
        slow[FRAME_BATCH..FRAME_BATCH + 5].fill(900);
        let values = summary(&[vec![10; FRAME_BATCH], slow]).map(|reading| reading.value.unwrap());
        assert_eq!(values, [10.0, 10.0, 900.0, 900.0, 14_450.0]);
    }
}
