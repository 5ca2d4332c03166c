//! The bump allocator that holds every entry of a pool.
//!
//! ```text
//! EntryId: │ block: 13 bits │ offset: 16 bits │      address = blocks[block] + offset * STRIDE
//! ```
//!
//! Invariants:
//! - Blocks start zeroed, and never move or go away before the pool does.
//! - Bytes before `end` are never written again without `&mut`. Bytes after it are written only
//!   under the lock, and never read. So any id, even another pool's, is safe to look up.
//!
//! Origin: Unreal's name entry allocator, which trusts its ids and has no check against `end`.

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

use crossbeam_utils::CachePadded;

use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicPtr, AtomicU32};
use crate::sync::{Mutex, lock_observed};
use crate::{InternError, Observer};

const OFFSET_BITS: u32 = 16;
const STEPS_PER_BLOCK: u32 = 1 << OFFSET_BITS;
pub(super) const ID_BITS: u32 = 29;
pub(super) const MAX_BLOCKS: usize = 1 << (ID_BITS - OFFSET_BITS);

/// The number by which an [`Observer`] knows the entry allocator's lock. Shards count up from 0.
pub const ALLOCATOR_LOCK: usize = usize::MAX;

/// Where an entry lies in its pool. Ids rise in the order that entries were added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct EntryId(pub(super) u32);

impl EntryId {
    /// The entry `None`, which every pool has.
    pub const NONE: Self = Self(0);

    /// The id as a number: 13 bits of block, then 16 of offset.
    pub const fn to_u32(self) -> u32 {
        self.0
    }

    #[inline]
    fn block(self) -> usize {
        (self.0 >> OFFSET_BITS) as usize
    }

    #[inline]
    fn offset(self) -> usize {
        (self.0 % STEPS_PER_BLOCK) as usize
    }
}

/// Append-only bytes, addressed in steps of `stride`. The lock also guards a tally `T`.
pub(super) struct Blocks<T> {
    blocks: Box<[AtomicPtr<u8>]>,
    stride: usize,
    /// The id that follows the last entry.
    end: CachePadded<AtomicU32>,
    tally: CachePadded<Mutex<T>>,
}

impl<T: Default + Copy> Blocks<T> {
    pub(super) fn new(max_blocks: usize, stride: usize) -> Self {
        assert!(max_blocks <= MAX_BLOCKS && matches!(stride, 2 | 4));
        Self {
            blocks: (0..max_blocks).map(|_| AtomicPtr::new(ptr::null_mut())).collect(),
            stride,
            end: CachePadded::new(AtomicU32::new(0)),
            tally: CachePadded::new(Mutex::new(T::default())),
        }
    }

    /// Takes `len` bytes, has `fill` write them, and then makes them readable.
    #[inline]
    pub(super) fn append(
        &self,
        len: usize,
        observer: &impl Observer,
        fill: impl FnOnce(EntryId, &mut [u8], &mut T),
    ) -> Result<EntryId, InternError> {
        let steps = len.div_ceil(self.stride);
        assert!((1..=STEPS_PER_BLOCK as usize).contains(&steps));
        let mut tally = lock_observed(&self.tally, ALLOCATOR_LOCK, observer);

        let mut id = EntryId(self.end.load(Relaxed));
        if id.offset() + steps > STEPS_PER_BLOCK as usize {
            id.0 = id.0.next_multiple_of(STEPS_PER_BLOCK);
        }
        let place = self.blocks.get(id.block()).ok_or(InternError::OutOfBytes)?;
        let mut block = place.load(Relaxed);
        if block.is_null() {
            block = self.new_block().as_ptr();
            place.store(block, Relaxed);
        }
        // SAFETY: the range is inside the block and not before `end`, and we hold the lock.
        let bytes =
            unsafe { std::slice::from_raw_parts_mut(block.add(id.offset() * self.stride), len) };
        fill(id, bytes, &mut tally);
        self.end.store(id.0 + steps as u32, Release);
        Ok(id)
    }

    #[cold]
    fn new_block(&self) -> NonNull<u8> {
        let layout = self.block_layout();
        // SAFETY: the layout's size is not zero.
        NonNull::new(unsafe { alloc::alloc_zeroed(layout) })
            .unwrap_or_else(|| alloc::handle_alloc_error(layout))
    }

    /// The finished bytes from `id` to the end of its block, if there are any.
    #[inline]
    fn finished(&self, id: EntryId) -> Option<*mut [u8]> {
        let steps = self.end.load(Acquire).checked_sub(id.0).filter(|&steps| steps > 0)?;
        let steps = (steps as usize).min(STEPS_PER_BLOCK as usize - id.offset());
        // Every block that starts before `end` was stored before `end` was.
        let block = self.blocks.get(id.block())?.load(Relaxed);
        let start = block.wrapping_add(id.offset() * self.stride);
        Some(ptr::slice_from_raw_parts_mut(start, steps * self.stride))
    }

    /// The bytes from `id` onwards: its entry, and whatever follows in the same block.
    #[inline]
    pub(super) fn bytes_from(&self, id: EntryId) -> Option<&[u8]> {
        // SAFETY: finished bytes are allocated and initialised, and change only through `&mut`.
        self.finished(id).map(|bytes| unsafe { &*bytes })
    }

    pub(super) fn bytes_from_mut(&mut self, id: EntryId) -> Option<&mut [u8]> {
        // SAFETY: finished bytes are allocated and initialised, and `&mut self` excludes readers.
        self.finished(id).map(|bytes| unsafe { &mut *bytes })
    }

    pub(super) fn tally(&self) -> T {
        *self.tally.lock()
    }

    /// The bytes handed out, with the unused tails of full blocks.
    pub(super) fn used_bytes(&self) -> usize {
        self.end.load(Relaxed) as usize * self.stride
    }
}

impl<T> Blocks<T> {
    fn block_layout(&self) -> Layout {
        Layout::from_size_align(self.stride << OFFSET_BITS, self.stride).expect("a valid stride")
    }
}

impl<T> Drop for Blocks<T> {
    fn drop(&mut self) {
        let blocks = self.blocks.iter().map(|block| block.load(Relaxed));
        for block in blocks.take_while(|block| !block.is_null()) {
            // SAFETY: `new_block` allocated it with this layout.
            unsafe { alloc::dealloc(block, self.block_layout()) };
        }
    }
}

#[cfg(all(test, loom))]
mod loom_tests {
    use super::*;
    use crate::Unobserved;
    use crate::sync::Arc;

    #[test]
    fn a_guessed_id_races_the_append_that_opens_its_block() {
        loom::model(|| {
            let blocks = Arc::new(Blocks::<()>::new(1, 2));
            let writer = loom::thread::spawn({
                let blocks = blocks.clone();
                move || blocks.append(2, &Unobserved, |_, bytes, ()| bytes.fill(7)).unwrap()
            });
            if let Some(bytes) = blocks.finished(EntryId(0)) {
                assert!(!bytes.is_null());
                assert_eq!(blocks.bytes_from(EntryId(0)), Some(&[7, 7][..]));
            }
            writer.join().unwrap();
        });
    }
}
