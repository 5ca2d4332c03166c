//! A value that is replaced by successors while readers, who take no lock, may still hold it.
//!
//! Every link lives as long as the chain, so a reference to one never dangles.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::time::{Duration, Instant};

use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use crate::sync::atomic::{AtomicPtr, AtomicU32};

pub(crate) struct Chain<T> {
    first: NonNull<Link<T>>,
    current: AtomicPtr<Link<T>>,
    owns: PhantomData<T>,
}

// SAFETY: the chain owns its values.
unsafe impl<T: Send> Send for Chain<T> {}
// SAFETY: values are shared, and one made on any thread is dropped on the owner's.
unsafe impl<T: Send + Sync> Sync for Chain<T> {}

/// One value of a [`Chain`], borrowed from it.
pub(crate) struct Link<T> {
    value: T,
    next: AtomicPtr<Link<T>>,
    /// How many threads have asked for a successor that was not there.
    askers: AtomicU32,
}

impl<T> Chain<T> {
    pub(crate) fn new(value: T) -> Self {
        let first = Link::leak(value);
        Self { first, current: AtomicPtr::new(first.as_ptr()), owns: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn current(&self) -> &Link<T> {
        // SAFETY: `current` is always one of this chain's links.
        unsafe { &*self.current.load(Acquire) }
    }

    /// Whether `link` has been replaced.
    #[inline]
    pub(crate) fn has_passed(&self, link: &Link<T>) -> bool {
        !ptr::eq(self.current(), link)
    }

    /// Replaces `link` with its successor, and says whether this call did so.
    pub(crate) fn advance(&self, link: &Link<T>) -> bool {
        let (old, new) = (ptr::from_ref(link).cast_mut(), link.next.load(Acquire));
        !new.is_null() && self.current.compare_exchange(old, new, AcqRel, Acquire).is_ok()
    }

    /// Every value, oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Link<T>> {
        // SAFETY: `first` lives as long as the chain.
        std::iter::successors(Some(unsafe { self.first.as_ref() }), |link| link.next())
    }
}

impl<T> Drop for Chain<T> {
    fn drop(&mut self) {
        let mut link = self.first.as_ptr();
        while !link.is_null() {
            // SAFETY: each link came from `leak`, is reached once, and is no longer borrowed.
            link = unsafe { Box::from_raw(link) }.next.load(Relaxed);
        }
    }
}

impl<T> Link<T> {
    fn leak(value: T) -> NonNull<Self> {
        let (next, askers) = (AtomicPtr::new(ptr::null_mut()), AtomicU32::new(0));
        NonNull::from(Box::leak(Box::new(Self { value, next, askers })))
    }

    fn next(&self) -> Option<&Self> {
        // SAFETY: a successor lives as long as the chain that `self` is borrowed from.
        unsafe { self.next.load(Acquire).as_ref() }
    }

    /// The value that is to replace this one, made by `make` if there is none yet.
    ///
    /// If every thread that arrived together made its own, memory would spike by their number. If
    /// they all waited for the first, stopping it would stop them. So the nth to arrive waits n
    /// times `patience`, and only then makes its own.
    pub(crate) fn successor(&self, patience: Duration, make: impl FnOnce() -> T) -> &T {
        if let Some(next) = self.next() {
            return next;
        }
        let rank = if cfg!(loom) { 0 } else { self.askers.fetch_add(1, Relaxed) };
        let deadline = (rank > 0).then(|| Instant::now() + patience * rank);
        while deadline.is_some_and(|deadline| Instant::now() < deadline) {
            std::thread::yield_now();
            if let Some(next) = self.next() {
                return next;
            }
        }
        let ours = Self::leak(make()).as_ptr();
        if self.next.compare_exchange(ptr::null_mut(), ours, AcqRel, Acquire).is_err() {
            // SAFETY: ours lost the race, so nobody else has seen it.
            drop(unsafe { Box::from_raw(ours) });
        }
        self.next().expect("just set")
    }
}

impl<T> Deref for Link<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}
