//! Bytes held by a table and its threads' handles.

use std::sync::{Barrier, Mutex, OnceLock};
use std::time::Instant;

use super::allocator::{self, Allocated};
use super::probe::{Bench, Series};
use super::{Calling, os};
use crate::results::catalog::metric::*;
use crate::results::{Failure, Row, Status};

pub(super) const METRICS: [&str; 4] = [LIVE_BYTES, PEAK_BYTES, ALLOCATIONS_COUNT, RESIDENT_BYTES];

/// Reads memory relative to when it was started. Reading allocates nothing.
struct Gauge {
    counting: bool,
    resident_before: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Reading {
    allocated: Option<Allocated>,
    resident_bytes: Option<usize>,
}

impl Gauge {
    fn start() -> Self {
        let counting = allocator::is_installed();
        os::release_freed_heap();
        let resident_before = os::resident_bytes();
        allocator::start();
        Self { counting, resident_before }
    }

    fn read(&self) -> Reading {
        let resident = os::resident_bytes().zip(self.resident_before);
        Reading {
            allocated: self.counting.then(allocator::read),
            resident_bytes: resident.map(|(now, before)| now.saturating_sub(before)),
        }
    }
}

impl Reading {
    fn rows(self, row: &Row) -> [Row; 4] {
        let fill = |metric, value: Option<usize>, why| match value {
            Some(value) => row.with(metric, value as f64),
            None => row.failed(metric, &Failure::new(Status::Unsupported, why)),
        };
        let counted = |metric, pick: fn(Allocated) -> usize| {
            fill(metric, self.allocated.map(pick), "the counting allocator is not installed")
        };
        [
            counted(LIVE_BYTES, |allocated| allocated.live_bytes),
            counted(PEAK_BYTES, |allocated| allocated.peak_bytes),
            counted(ALLOCATIONS_COUNT, |allocated| allocated.allocations),
            fill(RESIDENT_BYTES, self.resident_bytes, "not known on this system"),
        ]
    }
}

pub(super) fn footprint(bench: &Bench<'_>) -> Result<Vec<Row>, Failure> {
    let all_threads = Barrier::new(bench.parts.len());
    let reading = OnceLock::new();
    let mut table = bench.factory.prepare(bench.parts, 1);
    let gauge = Gauge::start();
    table.create();
    table.work(&|thread, worker| {
        all_threads.wait();
        worker.replay(&bench.parts[thread], Calling::Local);
        // Read while every thread still has its handle.
        all_threads.wait();
        reading.get_or_init(|| gauge.read());
    });
    let row = bench.check(&mut *table)?;
    std::mem::forget(table);
    Ok(reading.get().expect("a thread has read it").rows(&row).into())
}

pub(super) fn growth(bench: &Bench<'_>, series: &Series, keep: bool) -> Vec<Row> {
    let readings = Mutex::new(os::touched_buffer(series.sizes.len()));
    let mut table = bench.factory.prepare(bench.parts, 1);
    let deadline = Instant::now() + series.patience;
    let gauge = Gauge::start();
    table.create();
    table.work(&|_, worker| {
        let mut done = 0;
        for &size in series.sizes.iter().take_while(|_| Instant::now() < deadline) {
            for names in bench.parts[0].names[done..size].chunks(super::latency::BATCH) {
                worker.intern(names, Calling::Local);
                if !keep {
                    worker.forget();
                }
            }
            done = size;
            readings.lock().unwrap().push(gauge.read());
        }
    });
    std::mem::forget(table);
    let readings = readings.into_inner().unwrap();
    let measured = readings.iter().zip(&series.sizes);
    let rows = measured.flat_map(|(reading, &size)| reading.rows(&bench.row.at(size as f64)));
    rows.chain(series.given_up(readings.len(), bench.row, &METRICS)).collect()
}
