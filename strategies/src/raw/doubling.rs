//! An array that doubles without moving, by adding a part as large as all before it.

use std::marker::PhantomData;
use std::ptr;

use super::OnceBox;
use crate::sync::atomic::Ordering::{Acquire, Release};
use crate::sync::atomic::{AtomicPtr, AtomicUsize};

pub(crate) struct Doubling<T> {
    /// One less than the length, which is a power of two.
    mask: AtomicUsize,
    /// For each highest set bit of an index, where element 0 would lie if its part reached back.
    origins: [AtomicPtr<T>; 32],
    first: Part<T>,
    owns: PhantomData<T>,
}

struct Part<T> {
    elements: Vec<T>,
    next: OnceBox<Part<T>>,
}

impl<T: Default> Part<T> {
    fn new(len: usize) -> Self {
        Self { elements: (0..len).map(|_| T::default()).collect(), next: OnceBox::empty() }
    }
}

impl<T: Default> Doubling<T> {
    pub(crate) fn new(len: usize) -> Self {
        assert!(len.is_power_of_two() && (2..=1 << 31).contains(&len));
        let first = Part::<T>::new(len);
        let origins = std::array::from_fn(|bit| {
            let origin = if 1 << bit < len { first.elements.as_ptr() } else { ptr::null() };
            AtomicPtr::new(origin.cast_mut())
        });
        Self { mask: AtomicUsize::new(len - 1), origins, first, owns: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.mask.load(Acquire) + 1
    }

    /// The element at `index`, wrapped to the length.
    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> &T {
        let index = index & self.mask.load(Acquire);
        let origin = self.origins[(index as u32 | 1).ilog2() as usize].load(Acquire);
        // SAFETY: the part that holds every index under the mask was set before the mask was.
        unsafe { &*origin.wrapping_add(index) }
    }

    pub(crate) fn double(&self) {
        let (len, mut part, mut end) = (self.len(), &self.first, self.first.elements.len());
        while end <= len {
            part = part.next.get_or_init(|| Part::new(end));
            end *= 2;
        }
        let origin = part.elements.as_ptr().wrapping_sub(len);
        self.origins[len.ilog2() as usize].store(origin.cast_mut(), Release);
        self.mask.fetch_max(2 * len - 1, Release);
    }
}
