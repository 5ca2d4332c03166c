//! A growing array of boxes, each set once, that is read with one load.
//!
//! It grows by copying its pointers. The oldest array that reaches an index owns the box there,
//! so threads that race to set it agree. A copy may lack a box that was set meanwhile, and is
//! repaired by the first reader who finds that.

use std::marker::PhantomData;
use std::ptr;

use super::{Chain, OnceBox};
use crate::sync::atomic::AtomicPtr;
use crate::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

const FIRST_LEN: usize = if cfg!(loom) { 1 } else { 4 };

pub(crate) struct Directory<T> {
    arrays: Chain<Box<[AtomicPtr<T>]>>,
    owns: PhantomData<OnceBox<T>>,
}

fn copy<T>(old: &[AtomicPtr<T>], len: usize) -> Box<[AtomicPtr<T>]> {
    let pointer =
        |index| old.get(index).map_or(ptr::null_mut(), |cell: &AtomicPtr<T>| cell.load(Acquire));
    (0..len).map(|index| AtomicPtr::new(pointer(index))).collect()
}

impl<T> Directory<T> {
    pub(crate) fn new() -> Self {
        Self { arrays: Chain::new(copy(&[], FIRST_LEN)), owns: PhantomData }
    }

    /// The value at `index`, unless it needs the repair that [`get`](Self::get) makes.
    #[inline(always)]
    pub(crate) fn peek(&self, index: usize) -> Option<&T> {
        // SAFETY: every pointer is null or a box that only `drop` frees.
        unsafe { self.arrays.current().get(index)?.load(Acquire).as_ref() }
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        self.peek(index).or_else(|| self.repair(index))
    }

    fn owner(&self, index: usize) -> Option<&AtomicPtr<T>> {
        self.arrays.iter().find_map(|cells| cells.get(index))
    }

    #[cold]
    fn repair(&self, index: usize) -> Option<&T> {
        let pointer = self.owner(index)?.load(Acquire);
        // SAFETY: as in `peek`.
        let value = unsafe { pointer.as_ref() }?;
        self.arrays.current()[index].store(pointer, Release);
        Some(value)
    }

    /// The value at `index`. Threads that race may each `make` one, and all but one are dropped.
    pub(crate) fn get_or_init(&self, index: usize, make: impl FnOnce() -> T) -> &T {
        self.get(index).unwrap_or_else(|| {
            self.arrays.extend_until(|cells| index < cells.len(), |old| copy(old, 2 * old.len()));
            let (owner, value) =
                (self.owner(index).expect("extended"), Box::into_raw(make().into()));
            if owner.compare_exchange(ptr::null_mut(), value, AcqRel, Acquire).is_err() {
                // SAFETY: it lost the race, so nobody else has seen it.
                drop(unsafe { Box::from_raw(value) });
            }
            self.get(index).expect("just set")
        })
    }

    /// The bytes of the arrays, without the boxes.
    pub(crate) fn memory_bytes(&self) -> usize {
        self.arrays.iter().map(|cells| size_of_val(&**cells)).sum()
    }
}

impl<T> Drop for Directory<T> {
    fn drop(&mut self) {
        let mut owned_from = 0;
        for cells in self.arrays.iter() {
            let pointers = cells[owned_from..].iter().map(|cell| cell.load(Relaxed));
            for pointer in pointers.filter(|pointer| !pointer.is_null()) {
                // SAFETY: it came from a box, has this one owner, and is no longer borrowed.
                drop(unsafe { Box::from_raw(pointer) });
            }
            owned_from = cells.len();
        }
    }
}
