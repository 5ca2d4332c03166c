//! Bytes held by a table and its threads' handles.

use std::sync::{Barrier, Mutex, OnceLock};

use super::allocator::{self, Allocated};
use super::call_times::FRAME_BATCH;
use super::passes::replays;
use super::setup::Setup;
use super::{Call, Reading, Series, native_memory};
use crate::process::os;
use crate::results::Failure;
use crate::results::metrics::*;

/// Reads memory relative to when it was started. Reading allocates nothing.
pub(super) struct Gauge {
    counting: bool,
    resident_before: Option<usize>,
}

/// What a [`Gauge`] read.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    allocated: Option<Allocated>,
    resident_bytes: Option<usize>,
}

/// How much of a table's memory the counting allocator saw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Coverage {
    Whole,
    Partial,
}

impl Gauge {
    pub fn start() -> Self {
        native_memory::count_mapped_pages();
        let counting = allocator::is_installed();
        os::release_freed_heap();
        let resident_before = os::resident_bytes();
        allocator::start();
        Self { counting, resident_before }
    }

    pub fn read(&self) -> Usage {
        native_memory::count_mapped_pages();
        let resident = os::resident_bytes().zip(self.resident_before);
        Usage {
            allocated: self.counting.then(allocator::read),
            resident_bytes: resident.map(|(now, before)| now.saturating_sub(before)),
        }
    }

    /// Whether the counter accounts for what is resident. It does not if the table maps memory
    /// itself, has large statics, or goes past the global allocator. This returns freed heap to the
    /// system, so it comes after the last reading.
    pub fn coverage(&self) -> Coverage {
        /// The most that malloc adds to a block, in its header and rounding.
        const BLOCK_OVERHEAD: usize = 32;
        /// Stack, thread-locals and partly used pages. Unoptimised code has much larger stack frames.
        const SLACK: usize = if cfg!(debug_assertions) { 256 << 10 } else { 96 << 10 };
        os::release_freed_heap();
        let Usage { allocated: Some(counted), resident_bytes: Some(resident) } = self.read() else {
            return Coverage::Whole;
        };
        let explained = counted.peak_bytes
            + counted.peak_bytes / 4
            + BLOCK_OVERHEAD * counted.peak_blocks
            + SLACK;
        if resident > explained { Coverage::Partial } else { Coverage::Whole }
    }

    /// Stops measuring, so that the harness can start threads. Gives the function that resumes.
    fn suspend(self) -> impl Fn() -> Self + Sync {
        allocator::set_counting(false);
        let so_far = self.read().resident_bytes;
        move || {
            let resident_before =
                os::resident_bytes().zip(so_far).map(|(now, so_far)| now.saturating_sub(so_far));
            allocator::set_counting(true);
            Self { resident_before, ..self }
        }
    }
}

impl Usage {
    /// The greater of each figure.
    pub fn max(self, other: Self) -> Self {
        let live = self.allocated.iter().chain(&other.allocated).map(|of| of.live_bytes).max();
        Self {
            // The peak and the number of allocations only grow.
            allocated: other
                .allocated
                .zip(live)
                .map(|(later, live_bytes)| Allocated { live_bytes, ..later }),
            resident_bytes: self.resident_bytes.max(other.resident_bytes),
        }
    }

    pub fn readings(self, coverage: Coverage) -> [Reading; 4] {
        let known = |metric, value: Option<usize>, why_not| match value {
            Some(value) => Reading::new(metric, value as f64),
            None => Reading::unsupported(metric, why_not),
        };
        let counted = |metric, pick: fn(Allocated) -> usize| match coverage {
            Coverage::Whole => {
                known(metric, self.allocated.map(pick), "the counting allocator is not installed")
            }
            Coverage::Partial => Reading::unsupported(
                metric,
                "it holds memory that the counting allocator cannot see",
            ),
        };
        [
            counted(LIVE_BYTES, |allocated| allocated.live_bytes),
            counted(PEAK_BYTES, |allocated| allocated.peak_bytes),
            counted(ALLOCATIONS_COUNT, |allocated| allocated.allocations),
            known(RESIDENT_BYTES, self.resident_bytes, "not known on this system"),
        ]
    }
}

pub(super) fn footprint(setup: &Setup<'_>, call: Call) -> Result<Vec<Reading>, Failure> {
    let all_threads = Barrier::new(setup.parts.len());
    let (resumed, usage) = (OnceLock::new(), OnceLock::new());
    let replays = replays(setup.parts, call);
    let mut table = setup.factory.prepare(setup.parts, 1);
    let gauge = Gauge::start();
    table.create();
    let resume = gauge.suspend();
    table.work(&|thread, worker| {
        all_threads.wait();
        let gauge = resumed.get_or_init(&resume);
        replays[thread](worker);
        // Read while every thread still has its handle.
        all_threads.wait();
        usage.get_or_init(|| (gauge.read(), gauge.coverage()));
    });
    let (usage, coverage) = usage.into_inner().expect("a thread has read it");
    setup.finish(table, usage.readings(coverage))
}

pub(super) fn growth(setup: &Setup<'_>, series: &Series, keep: bool) -> Vec<Reading> {
    let samples = Mutex::new(os::touched_buffer(series.sizes.len()));
    let mut table = setup.factory.prepare(setup.parts, 1);
    let gauge = Gauge::start();
    table.create();
    table.work(&|_, worker| {
        let mut done = 0;
        for size in series.sizes_in_time() {
            for first in (done..size).step_by(FRAME_BATCH) {
                worker.intern(setup.parts[0].names.slice(first..size.min(first + FRAME_BATCH)));
                if !keep {
                    worker.forget_after(0);
                }
            }
            done = size;
            samples.lock().unwrap().push(gauge.read());
        }
    });
    let coverage = gauge.coverage();
    std::mem::forget(table);
    let samples = samples.into_inner().unwrap();
    let at_size = |(usage, &size): (&Usage, _)| {
        usage.readings(coverage).map(|reading| reading.at(size as f64))
    };
    let given_up =
        MEMORY_METRICS.iter().filter_map(|metric| series.given_up(samples.len(), metric));
    samples.iter().zip(&series.sizes).flat_map(at_size).chain(given_up).collect()
}
