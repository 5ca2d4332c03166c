//! A box that is set once. Unlike `OnceLock`, it never makes one thread wait for another.

use std::marker::PhantomData;
use std::ptr;

use crate::sync::atomic::AtomicPtr;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

pub(crate) struct OnceBox<T>(AtomicPtr<T>, PhantomData<Box<T>>);

// SAFETY: the value is shared, and one that is set on any thread is dropped on the owner's.
unsafe impl<T: Send + Sync> Sync for OnceBox<T> {}

impl<T> OnceBox<T> {
    pub(crate) fn empty() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    pub(crate) fn holding(value: T) -> Self {
        Self(AtomicPtr::new(Box::into_raw(Box::new(value))), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> Option<&T> {
        // SAFETY: the pointer is null or a box that only `drop` frees.
        unsafe { self.0.load(Acquire).as_ref() }
    }

    /// Sets the value, or gives it back if another thread was first.
    pub(crate) fn set(&self, value: Box<T>) -> Result<(), Box<T>> {
        let value = Box::into_raw(value);
        match self.0.compare_exchange(ptr::null_mut(), value, AcqRel, Acquire) {
            Ok(_) => Ok(()),
            // SAFETY: it lost the race, so nobody else has seen it.
            Err(_) => Err(unsafe { Box::from_raw(value) }),
        }
    }

    /// The value. Threads that race may each `make` one, and all but one are dropped.
    pub(crate) fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        self.get().unwrap_or_else(|| {
            let _ = self.set(Box::new(make()));
            self.get().expect("just set")
        })
    }
}

impl<T> Drop for OnceBox<T> {
    fn drop(&mut self) {
        let value = self.0.load(Relaxed);
        if !value.is_null() {
            // SAFETY: it came from a box, and is no longer borrowed.
            drop(unsafe { Box::from_raw(value) });
        }
    }
}
