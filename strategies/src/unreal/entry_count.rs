//! The pool-wide count of comparison entries.
//!
//! Origin: Unreal adds 0 or 1 to its count after every add that reaches a comparison shard. Adding
//! 0 is still an atomic write, so all threads contend for this cache line.

use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossbeam_utils::CachePadded;

pub(super) struct EntryCount {
    entries: CachePadded<AtomicUsize>,
    count_on_hits: bool,
    #[cfg(test)]
    writes: AtomicUsize,
}

impl EntryCount {
    pub(super) fn new(count_on_hits: bool) -> Self {
        Self {
            entries: CachePadded::default(),
            count_on_hits,
            #[cfg(test)]
            writes: AtomicUsize::new(0),
        }
    }

    #[inline]
    pub(super) fn record(&self, is_new: bool) {
        if is_new || self.count_on_hits {
            // The optimiser would turn the addition of a known 0 into a load.
            self.entries.fetch_add(black_box(usize::from(is_new)), Relaxed);
            #[cfg(test)]
            self.writes.fetch_add(1, Relaxed);
        }
    }

    pub(super) fn get(&self) -> usize {
        self.entries.load(Relaxed)
    }

    #[cfg(all(test, not(loom)))]
    pub(super) fn writes(&self) -> usize {
        self.writes.load(Relaxed)
    }
}
