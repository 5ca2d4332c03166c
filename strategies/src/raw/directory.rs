//! A growing array of pointers, each set once, that is read with one load.
//!
//! It grows by copying. A pointer set in the old array during the copy is missing from the new
//! one, so a reader that finds nothing looks in the older arrays, and repairs the newest.

use std::ptr::{self, NonNull};
use std::time::Duration;

use super::Chain;
use crate::sync::atomic::AtomicPtr;
use crate::sync::atomic::Ordering::{Acquire, Release};

const FIRST_LEN: usize = if cfg!(loom) { 1 } else { 8 };

type Cells<T> = Box<[AtomicPtr<T>]>;

/// It neither owns nor reads what the pointers point to.
pub(crate) struct Directory<T>(Chain<Cells<T>>);

impl<T> Directory<T> {
    pub(crate) fn new() -> Self {
        Self(Chain::new(Self::copy(&[], FIRST_LEN)))
    }

    fn copy(old: &[AtomicPtr<T>], len: usize) -> Cells<T> {
        let pointer = |index| {
            old.get(index).map_or(ptr::null_mut(), |cell: &AtomicPtr<T>| cell.load(Acquire))
        };
        (0..len).map(|index| AtomicPtr::new(pointer(index))).collect()
    }

    /// The pointer at `index`, unless it needs the repair that [`get`](Self::get) makes.
    #[inline(always)]
    pub(crate) fn peek(&self, index: usize) -> Option<NonNull<T>> {
        NonNull::new(self.0.current().get(index)?.load(Acquire))
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<NonNull<T>> {
        self.peek(index).or_else(|| self.repair(index))
    }

    #[cold]
    fn repair(&self, index: usize) -> Option<NonNull<T>> {
        let pointer =
            self.0.iter().find_map(|cells| NonNull::new(cells.get(index)?.load(Acquire)))?;
        self.set(index, pointer);
        Some(pointer)
    }

    pub(crate) fn set(&self, index: usize, pointer: NonNull<T>) {
        loop {
            let cells = self.0.current();
            if let Some(cell) = cells.get(index) {
                return cell.store(pointer.as_ptr(), Release);
            }
            // The array is tiny beside what it points to, so racing copies cost little.
            cells.successor(Duration::ZERO, || Self::copy(cells, 2 * cells.len()));
            self.0.advance(cells);
        }
    }
}
