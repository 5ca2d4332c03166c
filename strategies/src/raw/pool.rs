//! Values lent to one thread at a time. When all are out the pool makes another, so nobody waits.
//!
//! A returned value goes to the next borrower, so the pool grows with the number of borrowers at
//! once and keeps nothing for a thread that has ended.

use std::cell::{Cell, UnsafeCell};
use std::ops::{Deref, DerefMut};

use super::{Directory, Ref};
use crate::sync::Witness;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicBool, AtomicUsize};

/// Threads whose numbers differ by this share a hint.
const HINTS: usize = if cfg!(loom) { 1 } else { 32 };

/// A small number for this thread.
#[inline]
fn thread_number() -> usize {
    static THREADS: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(1);
    // It has no destructor, so it works inside other thread-locals' destructors.
    thread_local!(static NUMBER: Cell<usize> = const { Cell::new(0) });
    if NUMBER.get() == 0 {
        NUMBER.set(THREADS.fetch_add(1, Relaxed));
    }
    NUMBER.get()
}

#[repr(align(128))]
struct Entry<T, S> {
    lent: AtomicBool,
    index: usize,
    status: S,
    value: UnsafeCell<T>,
    witness: Witness,
}

// SAFETY: as with a mutex, one thread at a time has the value.
unsafe impl<T: Send, S: Sync> Sync for Entry<T, S> {}

/// Each value `T` comes with a status `S`, which any thread may read.
pub(crate) struct Pool<T, S = ()> {
    entries: Directory<Entry<T, S>>,
    len: AtomicUsize,
    /// Where the search for a free value starts, so that it skips those that are lent for long.
    first_free: AtomicUsize,
    /// Where each thread last found one. Going back keeps threads off each other's cache lines.
    hints: [AtomicUsize; HINTS],
}

impl<T: Default, S: Default> Pool<T, S> {
    pub(crate) fn new() -> Self {
        Self {
            entries: Directory::new(),
            len: AtomicUsize::new(0),
            first_free: AtomicUsize::new(0),
            hints: std::array::from_fn(|_| AtomicUsize::new(0)),
        }
    }

    #[inline]
    fn try_lease<'a>(&'a self, entry: &'a Entry<T, S>) -> Option<Lease<'a, T, S>> {
        (!entry.lent.load(Relaxed) && !entry.lent.swap(true, Acquire)).then(|| self.lend(entry))
    }

    #[inline]
    fn lend<'a>(&'a self, entry: &'a Entry<T, S>) -> Lease<'a, T, S> {
        entry.witness.write();
        Lease { entry: Ref::new(entry), first_free: Ref::new(&self.first_free) }
    }

    #[inline(always)]
    fn hint(&self) -> &AtomicUsize {
        &self.hints[thread_number() % HINTS]
    }

    /// The value that this thread had last, if it is free.
    #[inline(always)]
    pub(crate) fn lease_again(&self) -> Option<Lease<'_, T, S>> {
        self.try_lease(self.entries.peek(self.hint().load(Relaxed))?)
    }

    #[inline]
    pub(crate) fn lease(&self) -> Lease<'_, T, S> {
        self.lease_again().unwrap_or_else(|| {
            let lease = self.lease_first();
            self.hint().store(lease.entry.index, Relaxed);
            lease
        })
    }

    /// The first value that is free, whichever thread asks.
    #[cold]
    pub(crate) fn lease_first(&self) -> Lease<'_, T, S> {
        let start = self.first_free.load(Relaxed);
        let free = (start..self.len.load(Relaxed))
            .find_map(|index| self.try_lease(self.entries.get(index)?));
        let lease = free.unwrap_or_else(|| {
            let index = self.len.fetch_add(1, Relaxed);
            self.lend(self.entries.get_or_init(index, || Entry {
                lent: AtomicBool::new(true),
                index,
                status: S::default(),
                value: UnsafeCell::default(),
                witness: Witness::default(),
            }))
        });
        // A value that is returned during the search would be skipped from then on, so the search
        // is shortened only where it is long.
        if lease.entry.index > start + 2 * HINTS {
            let _ = self.first_free.compare_exchange(start, lease.entry.index, Relaxed, Relaxed);
        }
        lease
    }

    pub(crate) fn statuses(&self) -> impl Iterator<Item = &S> {
        (0..self.len.load(Relaxed)).filter_map(|index| Some(&self.entries.get(index)?.status))
    }

    /// The bytes of the pool's own allocations.
    pub(crate) fn memory_bytes(&self) -> usize {
        self.entries.memory_bytes() + self.len.load(Relaxed) * size_of::<Entry<T, S>>()
    }
}

/// Sole use of one of a pool's values, until dropped.
pub(crate) struct Lease<'a, T, S = ()> {
    entry: Ref<'a, Entry<T, S>>,
    first_free: Ref<'a, AtomicUsize>,
}

impl<'a, T, S> Lease<'a, T, S> {
    #[inline(always)]
    pub(crate) fn status(&self) -> &'a S {
        &self.entry.get().status
    }
}

impl<T, S> Deref for Lease<'_, T, S> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this lease set `lent`, so it is the only one on the entry.
        unsafe { &*self.entry.value.get() }
    }
}

impl<T, S> DerefMut for Lease<'_, T, S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.entry.value.get() }
    }
}

impl<T, S> Drop for Lease<'_, T, S> {
    #[inline]
    fn drop(&mut self) {
        self.entry.witness.write();
        self.entry.lent.store(false, Release);
        if self.entry.index < self.first_free.load(Relaxed) {
            self.first_free.fetch_min(self.entry.index, Relaxed);
        }
    }
}
