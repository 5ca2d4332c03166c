//! Values lent to one thread at a time. When all are out the pool makes another, so nobody waits.
//!
//! A returned value goes to the next borrower, so the pool grows with the number of borrowers at
//! once and keeps nothing for a thread that has ended.

use std::cell::{Cell, UnsafeCell};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::Directory;
use crate::sync::Witness;
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicBool, AtomicUsize};

thread_local! {
    /// Where this thread last found a free value. Going back there keeps threads off each other's
    /// cache lines. It has no destructor, so it works inside other thread-locals' destructors.
    static FAVOURITE: Cell<usize> = const { Cell::new(0) };
}

#[repr(align(128))]
struct Entry<T> {
    lent: AtomicBool,
    tally: AtomicUsize,
    value: UnsafeCell<T>,
    witness: Witness,
}

pub(crate) struct Pool<T> {
    entries: Directory<Entry<T>>,
    len: AtomicUsize,
    owns: PhantomData<T>,
}

// SAFETY: as with a mutex, one thread at a time has a value.
unsafe impl<T: Send> Sync for Pool<T> {}

impl<T> Pool<T> {
    pub(crate) fn new() -> Self {
        Self { entries: Directory::new(), len: AtomicUsize::new(0), owns: PhantomData }
    }

    #[inline]
    fn entry(&self, index: usize) -> Option<&Entry<T>> {
        // SAFETY: entries are leaked boxes that only the pool's drop frees.
        self.entries.get(index).map(|entry| unsafe { entry.as_ref() })
    }

    #[inline]
    fn try_lease(&self, index: usize) -> Option<Lease<'_, T>> {
        let entry = self.entry(index)?;
        (!entry.lent.load(Relaxed) && !entry.lent.swap(true, Acquire)).then(|| Lease::new(entry))
    }

    #[inline]
    pub(crate) fn lease(&self) -> Lease<'_, T>
    where
        T: Default,
    {
        self.try_lease(FAVOURITE.get()).unwrap_or_else(|| {
            let (index, lease) = self.lease_first();
            // loom's threads share one real thread, and its runs must not depend on each other.
            if !cfg!(loom) {
                FAVOURITE.set(index);
            }
            lease
        })
    }

    /// The first value that is free, whichever thread asks, and its number.
    #[cold]
    pub(crate) fn lease_first(&self) -> (usize, Lease<'_, T>)
    where
        T: Default,
    {
        let free =
            (0..self.len.load(Relaxed)).find_map(|index| Some((index, self.try_lease(index)?)));
        free.unwrap_or_else(|| {
            let entry = NonNull::from(Box::leak(Box::new(Entry {
                lent: AtomicBool::new(true),
                tally: AtomicUsize::new(0),
                value: UnsafeCell::default(),
                witness: Witness::default(),
            })));
            let index = self.len.fetch_add(1, Relaxed);
            self.entries.set(index, entry);
            // SAFETY: as in `entry`.
            (index, Lease::new(unsafe { entry.as_ref() }))
        })
    }

    /// How often [`Lease::count`] has been called. Each value has its own counter, so counting
    /// writes nothing that is shared.
    pub(crate) fn tally(&self) -> usize {
        let entries = (0..self.len.load(Relaxed)).filter_map(|index| self.entry(index));
        entries.map(|entry| entry.tally.load(Relaxed)).sum()
    }
}

impl<T> Drop for Pool<T> {
    fn drop(&mut self) {
        for entry in (0..self.len.load(Relaxed)).filter_map(|index| self.entries.get(index)) {
            // SAFETY: each entry is a leaked box, listed once, and no lease outlives the pool.
            drop(unsafe { Box::from_raw(entry.as_ptr()) });
        }
    }
}

/// Sole use of one of a pool's values, until dropped.
pub(crate) struct Lease<'a, T>(&'a Entry<T>);

// SAFETY: a lease is a `&mut T` and two atomics.
unsafe impl<T: Send> Send for Lease<'_, T> {}

impl<'a, T> Lease<'a, T> {
    #[inline]
    fn new(entry: &'a Entry<T>) -> Self {
        entry.witness.write();
        Self(entry)
    }

    /// Adds one to the pool's tally.
    #[inline(always)]
    pub(crate) fn count(&mut self) {
        self.0.tally.store(self.0.tally.load(Relaxed) + 1, Relaxed);
    }
}

impl<T> Deref for Lease<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this lease set `lent`, so it is the only one on the entry.
        unsafe { &*self.0.value.get() }
    }
}

impl<T> DerefMut for Lease<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`.
        unsafe { &mut *self.0.value.get() }
    }
}

impl<T> Drop for Lease<'_, T> {
    #[inline]
    fn drop(&mut self) {
        self.0.witness.write();
        self.0.lent.store(false, Release);
    }
}
