//! The times of single calls of `intern`.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use hdrhistogram::Histogram;

use super::crew::Stopwatch;
use super::os::{self, ThreadUsage};
use super::probe::{Bench, Series};
use super::script::Part;
use crate::results::catalog::{experiment, metric::*};
use crate::results::{Failure, Row};

/// The names that a game might intern in one frame.
pub(super) const BATCH: usize = 1000;

/// A call that takes longer than this may have lost its core to another program.
const LONG_CALL: Duration = Duration::from_micros(10);

/// Reads the clock once between calls, and appends the nanoseconds between readings to `times`.
#[inline(never)]
pub(super) fn time_calls(names: &[&str], times: &mut Vec<u32>, mut call: impl FnMut(&str)) {
    let mut usage = os::thread_usage();
    let mut before = Instant::now();
    times.extend(names.iter().map(|name| {
        call(name);
        let after = Instant::now();
        let mut time = after - std::mem::replace(&mut before, after);
        if time > LONG_CALL {
            let earlier = std::mem::replace(&mut usage, os::thread_usage());
            time = earlier.zip(usage).map_or(time, |(earlier, now)| own_time(time, earlier, now));
            before = Instant::now();
        }
        u32::try_from(time.as_nanos()).unwrap_or(u32::MAX)
    }));
}

/// A long call's `time`, less what the scheduler gave to others since the previous long call. If
/// the thread went to sleep, as on a busy lock, the whole wait is the table's.
fn own_time(time: Duration, earlier: ThreadUsage, now: ThreadUsage) -> Duration {
    if now.sleeps != earlier.sleeps {
        return time;
    }
    let set_aside = (now.at - earlier.at).saturating_sub(now.running - earlier.running);
    time.saturating_sub(set_aside).max(LONG_CALL)
}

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
    time_calls(&part.names, &mut times, |_| ());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preemption_is_taken_out_of_a_pause_and_waiting_is_not() {
        let ms = Duration::from_millis;
        let start = ThreadUsage { at: Instant::now(), running: ms(0), sleeps: 0 };
        let later = |running, sleeps| ThreadUsage { at: start.at + ms(100), running, sleeps };
        assert_eq!(own_time(ms(32), start, later(ms(100), 0)), ms(32));
        assert_eq!(own_time(ms(32), start, later(ms(70), 0)), ms(2));
        assert_eq!(own_time(ms(32), start, later(ms(70), 1)), ms(32));
    }

    #[test]
    fn the_summary_covers_every_thread() {
        let mut slow = vec![10; 3 * BATCH];
        slow[BATCH..BATCH + 5].fill(900);
        let rows = summary(&[vec![10; BATCH], slow], &Row::default());
        let values: Vec<_> = rows.iter().filter_map(|row| row.value).collect();
        assert_eq!(values, [10.0, 10.0, 900.0, 900.0, 14_450.0]);
    }
}
