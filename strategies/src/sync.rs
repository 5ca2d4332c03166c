//! The atomics and locks that we ship, swapped under `cfg(loom)` so that loom checks the same code.

use std::ops::DerefMut;

use crate::Observer;

#[cfg(not(loom))]
#[cfg_attr(not(feature = "engines"), expect(unused_imports))]
pub(crate) use {parking_lot::Mutex, std::sync::Arc, std::sync::atomic};

#[cfg(loom)]
#[cfg_attr(not(feature = "engines"), expect(unused_imports))]
pub(crate) use {loom::sync::Arc, loom::sync::atomic, model::Mutex};

/// Takes `mutex`, and tells `observer` that it is lock number `number`.
#[inline(always)]
pub(crate) fn lock_observed<'a, T, O: Observer>(
    mutex: &'a Mutex<T>,
    number: usize,
    observer: &O,
) -> impl DerefMut<Target = T> + use<'a, T, O> {
    if !O::ACTIVE {
        return mutex.lock();
    }
    let guard = mutex.try_lock();
    observer.record_lock(number, guard.is_none());
    guard.unwrap_or_else(|| mutex.lock())
}

/// Stands for plain memory that atomics guard, so that loom sees races on it. Otherwise nothing.
#[derive(Default)]
pub(crate) struct Witness(#[cfg(loom)] loom::cell::UnsafeCell<()>);

// SAFETY: it holds no data, and loom reports any race on it.
#[cfg(loom)]
unsafe impl Sync for Witness {}

impl Witness {
    #[inline(always)]
    pub(crate) fn read(&self) {
        #[cfg(loom)]
        self.0.with(|_| ());
    }

    #[inline(always)]
    pub(crate) fn write(&self) {
        #[cfg(loom)]
        self.0.with_mut(|_| ());
    }
}

/// A place in a lock-free insert or growth where a test can stop a thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// The text is in place, and the symbol not yet in the index.
    Staged,
    /// The symbol is in the index, and not yet committed.
    Indexed,
    /// A segment is sealed, and not yet copied.
    Sealed,
    /// A segment's halves are filled, and have not yet replaced it.
    Copied,
}

#[cfg(test)]
thread_local! {
    /// What this thread does at each checkpoint.
    pub(crate) static AT_CHECKPOINT: std::cell::OnceCell<Box<dyn Fn(Step)>> = const { std::cell::OnceCell::new() };
}

#[inline(always)]
pub(crate) fn checkpoint(_step: Step) {
    #[cfg(test)]
    AT_CHECKPOINT.with(|action| action.get().map(|action| action(_step)));
}

#[cfg(loom)]
mod model {
    use loom::sync::MutexGuard;

    /// loom's mutex with the methods of parking_lot's.
    #[derive(Debug, Default)]
    pub(crate) struct Mutex<T>(loom::sync::Mutex<T>);

    impl<T> Mutex<T> {
        pub(crate) fn new(value: T) -> Self {
            Self(loom::sync::Mutex::new(value))
        }

        pub(crate) fn lock(&self) -> MutexGuard<'_, T> {
            self.0.lock().unwrap()
        }

        pub(crate) fn try_lock(&self) -> Option<MutexGuard<'_, T>> {
            self.0.try_lock().ok()
        }
    }
}
