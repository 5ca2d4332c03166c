//! A value that is replaced by successors while readers, who take no lock, may still hold it.
//!
//! Every value lives as long as the chain, so a reference to one never dangles.

use std::ptr;

use super::OnceBox;
use crate::sync::atomic::AtomicPtr;
use crate::sync::atomic::Ordering::{AcqRel, Acquire};

pub(crate) struct Chain<T> {
    current: AtomicPtr<Link<T>>,
    first: OnceBox<Link<T>>,
}

/// The value comes first, so that its address needs no addition.
#[repr(C)]
struct Link<T> {
    value: T,
    next: OnceBox<Link<T>>,
}

impl<T> Chain<T> {
    pub(crate) fn new(value: T) -> Self {
        let first = OnceBox::holding(Link { value, next: OnceBox::empty() });
        let current = ptr::from_ref(first.get().expect("just set")).cast_mut();
        Self { current: AtomicPtr::new(current), first }
    }

    #[inline(always)]
    fn link(&self) -> &Link<T> {
        // SAFETY: `current` is always one of this chain's links.
        unsafe { &*self.current.load(Acquire) }
    }

    #[inline(always)]
    pub(crate) fn current(&self) -> &T {
        &self.link().value
    }

    /// Replaces the current value with its `successor` until it is `enough`.
    pub(crate) fn extend_until(&self, enough: impl Fn(&T) -> bool, successor: impl Fn(&T) -> T) {
        loop {
            let link = self.link();
            if enough(&link.value) {
                return;
            }
            let make = || Link { value: successor(&link.value), next: OnceBox::empty() };
            let [old, new] = [link, link.next.get_or_init(make)].map(ptr::from_ref);
            let _ = self.current.compare_exchange(old.cast_mut(), new.cast_mut(), AcqRel, Acquire);
        }
    }

    /// Every value, oldest first.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        std::iter::successors(self.first.get(), |link| link.next.get()).map(|link| &link.value)
    }
}
