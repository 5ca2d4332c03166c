//! A shared reference that can be stored beside the `Arc` that keeps its target alive.

use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;

/// A plain reference would not do there: in an argument it promises to outlive the whole call,
/// even one that drops the `Arc`.
pub(crate) struct Ref<'a, T>(NonNull<T>, PhantomData<&'a T>);

// SAFETY: this is a `&T`.
unsafe impl<T: Sync> Send for Ref<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Ref<'_, T> {}

impl<'a, T> Ref<'a, T> {
    #[inline(always)]
    pub(crate) fn new(target: &'a T) -> Self {
        Self(NonNull::from(target), PhantomData)
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> &'a T {
        // SAFETY: it was made from a `&'a T`.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Deref for Ref<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.get()
    }
}
