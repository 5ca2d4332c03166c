//! Counts of what a table does, which explain its timings and carry over to other machines.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

/// One step of a table's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// A bucket, slot or chain link was examined.
    Probe,
    /// A stored entry was read to check a candidate, before its text.
    EntryRead,
    /// A stored text was compared with the name.
    TextComparison,
    /// A lock was taken.
    LockAcquisition,
    /// A lock was busy when asked for.
    LockWait,
    /// A compare-and-swap lost a race.
    CasRetry,
    /// A per-thread cache had the answer.
    CacheHit,
    /// A byte of stored text was hashed again, in a resize.
    ByteRehashed,
}

impl Event {
    /// Every event.
    pub const ALL: [Self; 8] = [
        Self::Probe,
        Self::EntryRead,
        Self::TextComparison,
        Self::LockAcquisition,
        Self::LockWait,
        Self::CasRetry,
        Self::CacheHit,
        Self::ByteRehashed,
    ];
}

/// Receives a table's [`Event`]s, as they happen and on the thread where they happen.
pub trait Observer {
    /// False where reports are thrown away, so that a table can skip the work of making them.
    const ACTIVE: bool = true;

    /// `event` happened `times` times.
    fn record(&self, event: Event, times: usize);

    /// The table's lock number `lock` was taken, after a wait if `waited`.
    #[inline]
    fn record_lock(&self, _lock: usize, waited: bool) {
        self.record(Event::LockAcquisition, 1);
        self.record(Event::LockWait, usize::from(waited));
    }

    /// The totals so far, if this observer keeps any.
    fn counts(&self) -> Option<EventCounts> {
        None
    }
}

/// The default observer, which compiles to nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unobserved;

impl Observer for Unobserved {
    const ACTIVE: bool = false;

    #[inline(always)]
    fn record(&self, _: Event, _: usize) {}
}

/// An observer that counts every event. It slows the table, so do not use it for timing.
#[derive(Debug, Default)]
pub struct Counting {
    totals: [AtomicU64; Event::ALL.len()],
    acquisitions_by_lock: Mutex<HashMap<usize, u64>>,
}

impl Observer for Counting {
    fn record(&self, event: Event, times: usize) {
        self.totals[event as usize].fetch_add(times as u64, Relaxed);
    }

    fn record_lock(&self, lock: usize, waited: bool) {
        self.record(Event::LockAcquisition, 1);
        self.record(Event::LockWait, usize::from(waited));
        *self.acquisitions_by_lock.lock().entry(lock).or_default() += 1;
    }

    fn counts(&self) -> Option<EventCounts> {
        Some(EventCounts {
            totals: self.totals.each_ref().map(|total| total.load(Relaxed)),
            hottest_lock: self.acquisitions_by_lock.lock().values().copied().max().unwrap_or(0),
        })
    }
}

/// What a [`Counting`] observer has seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EventCounts {
    totals: [u64; Event::ALL.len()],
    hottest_lock: u64,
}

impl EventCounts {
    /// How often `event` happened.
    pub fn get(&self, event: Event) -> u64 {
        self.totals[event as usize]
    }

    /// The share of all acquisitions that went to the busiest lock, if any lock was taken.
    pub fn hottest_lock_share(&self) -> Option<f64> {
        let all = self.get(Event::LockAcquisition);
        (all > 0).then(|| self.hottest_lock as f64 / all as f64)
    }
}
